// What every fragment of a near blade knows of it, in one flat varying.

struct SwardFace {
    vec3 side;
    float coarseness;  // its veins have gone by a half, and its texture by 1
    vec2 size;         // its length and width in metres, to 3%
    uint marks;        // 0 for a plain face
};

// A blade's marks are 12 bits: a seed, and the number of its surface in DrawUniforms.
uint sward_seed_of(uint marks) { return marks & 63u; }
uint sward_surface_of(uint marks) { return marks >> 6; }

// Young shoots and dyed blades have neither a torn tip nor a dry one.
bool sward_is_fresh(uint seed) { return seed < fresh_blade_seeds; }

vec4 sward_blade_draws(uint seed) {
    uint bits = (seed + 1u) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    return unpackUnorm4x8(bits ^ (bits >> 13));
}

uvec2 sward_pack_face(SwardFace face) {
    uint size = packHalf2x16(face.size);
    return uvec2(packSnorm4x8(vec4(face.side, face.coarseness)), face.marks | (size & 0x7fe0u) << 7 | (size & 0x7fe00000u) << 1);
}

SwardFace sward_unpack_face(uvec2 words) {
    vec4 first = unpackSnorm4x8(words.x);
    return SwardFace(first.xyz, first.w, unpackHalf2x16((words.y >> 7 & 0x7fe0u) | (words.y >> 1 & 0x7fe00000u)), words.y & 0xfffu);
}
