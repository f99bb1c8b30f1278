// A plant as the shaping pass leaves it for the vertex shaders. All that is the same for its vertices is worked out
// once, in compute.

#include "layout.glsl"

// A blade is the quadratic curve root, root + size * a, root + size * b, with `side` across it.
// A mesh has `a` as its up axis and `side` as its x axis, is scaled by `size`, and bends about `b` by its length
// times max_tilt radians. Its stems and heads swell by 1 / length(a), and are at least `width` wide.
struct Pose {
    vec3 root;
    float size;
    float width;
    vec3 a;
    vec3 b;
    vec3 side;
    float sunlight;
};

// Every field is from 0 to 1, but for the normal.
struct Finish {
    vec3 root_colour;  // of a mesh: half its tint
    vec3 tip_colour;   // of a mesh: a flat colour, from the ground and the condition
    vec3 ground_normal;
    float occlusion;
    float translucency;
    float morph;     // towards the next level of detail
    float farness;   // how far its light has become the field's
    float flatness;  // beyond a farness of 1, how far its normal has become the ground's
    float sheen;
    float roughness;
    float roundness;  // of a mesh: 1 if this is the level that is fading in
    float taper;      // of a mesh: how much it takes that flat colour
    float left;       // the share of a blade's outline, or of a mesh's height, that has not been cut off
    float glow;       // of embers
};

const float max_tilt = 2.2;

// A root is measured from the camera, so the last five bits of its coordinates move it by a hundredth of a pixel at
// most. They hold what a Finish's own words have no room for.
uvec3 spare_bits_of(Finish finish) {
    uint bits = uint(round(finish.left * 255.0)) | uint(round(clamp(finish.glow, 0.0, 1.0) * 63.0)) << 8 |
                uint(finish.ground_normal.y < 0.0) << 14;
    return (uvec3(bits) >> uvec3(0u, 5u, 10u)) & 31u;
}

void pack_pose(Pose pose, uvec3 spare_bits, out uvec4 first, out uvec4 second) {
    first = uvec4(((floatBitsToUint(pose.root) + 16u) & ~31u) | spare_bits, packHalf2x16(vec2(pose.size, pose.width)));
    second = uvec4(packSnorm2x16(pose.a.xy), packSnorm2x16(vec2(pose.a.z, pose.b.x)), packSnorm2x16(pose.b.yz),
                   packSnorm4x8(vec4(pose.side, pose.sunlight)));
}

Pose unpack_pose(uvec4 first, uvec4 second) {
    vec2 sizes = unpackHalf2x16(first.w);
    vec2 middle = unpackSnorm2x16(second.y);
    vec4 last = unpackSnorm4x8(second.w);
    return Pose(uintBitsToFloat(first.xyz & ~31u), sizes.x, sizes.y, vec3(unpackSnorm2x16(second.x), middle.x),
                vec3(middle.y, unpackSnorm2x16(second.z)), last.xyz, last.w);
}

// Colours are stored as square roots, which spends the 8 bits where the eye notices.
uvec4 pack_finish(Finish finish) {
    return uvec4(packUnorm4x8(vec4(sqrt(max(finish.root_colour, 0.0)), finish.occlusion)),
                 packUnorm4x8(vec4(sqrt(max(finish.tip_colour, 0.0)), finish.translucency)),
                 packUnorm4x8(vec4(finish.ground_normal.xz * 0.5 + 0.5, finish.morph, (finish.farness + 0.25 * finish.flatness) * 0.8)),
                 packUnorm4x8(vec4(finish.sheen, finish.roughness, finish.roundness, finish.taper)));
}

// `first` is the first word of its pose.
Finish unpack_finish(uvec4 words, uvec4 first) {
    uint bits = (first.x & 31u) | (first.y & 31u) << 5 | (first.z & 31u) << 10;
    vec4 root = unpackUnorm4x8(words.x);
    vec4 tip = unpackUnorm4x8(words.y);
    vec4 far = unpackUnorm4x8(words.z);
    vec4 rest = unpackUnorm4x8(words.w);
    vec2 plan = far.xy * 2.0 - 1.0;
    float up = sqrt(max(1.0 - dot(plan, plan), 0.0));
    return Finish(root.rgb * root.rgb, tip.rgb * tip.rgb, vec3(plan.x, bits >> 14 != 0u ? -up : up, plan.y), root.a, tip.a,
                  far.z, min(far.w * 1.25, 1.0), max(far.w * 5.0 - 4.0, 0.0), rest.x, rest.y, rest.z, rest.w,
                  unpackUnorm4x8(bits).x, float((bits >> 8) & 63u) / 63.0);
}

// In a blade, the last word of the finish has five bits for each of its four fields, and three of the blade's marks (see
// blade_face.glsl). A pose has none to spare: its last bits keep slow motion smooth.
const uint mark_bits = 0x07070707u;

uint with_marks(uint word, uint marks) {
    uint halves = (marks | marks << 10) & 0x003f003fu;
    return packUnorm4x8(unpackUnorm4x8(word) * (31.0 / 255.0)) << 3 | ((halves | halves << 5) & mark_bits);
}

// Returns the marks, and puts those four fields right.
uint take_marks(uint word, inout Finish finish) {
    vec4 rest = unpackUnorm4x8(word & ~mark_bits) * (255.0 / 248.0);
    finish.sheen = rest.x;
    finish.roughness = rest.y;
    finish.roundness = rest.z;
    finish.taper = rest.w;
    uint halves = (word & 0x00070007u) | (word >> 5 & 0x00380038u);
    return (halves | halves >> 10) & 0xfffu;
}

// Turns `v` by the shortest rotation that takes the unit vector `from` to `to`.
vec3 swing(vec3 v, vec3 from, vec3 to) {
    return v + 2.0 * dot(v, from) * to - (from + to) * (dot(v, from + to) / max(1.0 + dot(from, to), 1e-3));
}

// Up, tilted towards `tilt` by its length in radians.
vec3 tilted(vec2 tilt) {
    float angle = max(length(tilt), 1e-4);
    vec2 plan = tilt * (sin(angle) / angle);
    return vec3(plan.x, cos(angle), plan.y);
}
