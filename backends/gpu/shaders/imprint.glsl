// A texel of a trample map. All zeros is grass that stands.

struct Imprint {
    vec2 push;        // a direction in the ground's plan
    float underside;  // of the trampler, above the map's origin
    float height;     // of the trampler, from there to its top
    float trail;      // from 0 to 1. It falls steadily until the grass has recovered.
    vec2 spring;      // a damped oscillation as a complex number, whose real part adds to the trail's bend
};

Imprint unpack_imprint(uvec4 texel) {
    return Imprint(unpackSnorm4x8(texel.x).xy, uintBitsToFloat(texel.y), unpackHalf2x16(texel.x).y,
                   uintBitsToFloat(texel.z), unpackHalf2x16(texel.w));
}

uvec4 pack_imprint(Imprint imprint) {
    return uvec4(packSnorm4x8(vec4(imprint.push, 0.0, 0.0)) | packHalf2x16(vec2(0.0, imprint.height)),
                 floatBitsToUint(imprint.underside), floatBitsToUint(imprint.trail), packHalf2x16(imprint.spring));
}

// Bends run from 0 for upright to 1 for flat. Even trodden blades lift a little once the foot has gone.
float bend_at_rest(float trail) { return 0.85 * smoothstep(0.0, 0.8, trail); }

// Below 0 while released blades swing past upright.
float bend_of(Imprint imprint) { return bend_at_rest(imprint.trail) + imprint.spring.x; }
