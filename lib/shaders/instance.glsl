// Decodes Sward's packed instance (a uvec4) as sward::decode and sward::transform_of do. GLSL 3.30 or later.

// The fields of sward::PatchFrame that decoding needs.
struct SwardFrame {
    float cell_size;
    vec2 slope_unit;
    vec2 scale;  // least, greatest
    float align_to_normal;
    bool random_yaw;
};

const uint sward_stream_yaw = 1u;
const uint sward_stream_scale = 2u;
const uint sward_stream_tint = 3u;
const uint sward_stream_phase = 4u;
const uint sward_stream_rank = 5u;
const uint sward_stream_variant = 6u;

uint sward_mix32(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

// From 0 up to 1.
float sward_draw(uvec4 instance, uint stream) {
    return float(sward_mix32((instance.w & 0xffffff00u) | stream) >> 8) * (1.0 / 16777216.0);
}

// Which of a mesh's `count` variants it shows, as sward::variant_of.
uint sward_variant(uvec4 instance, uint count) {
    return (sward_mix32((instance.w & 0xffffff00u) | sward_stream_variant) >> 8) * count >> 24;
}

// In metres from the patch's datum.
vec3 sward_root(uvec4 instance, float cell_size) {
    vec2 plan = (vec2(instance.x & 0xffffu, instance.x >> 16) + 0.5) * (cell_size / 65536.0);
    return vec3(plan.x, float(int(instance.y) >> 4) * (1.0 / 4096.0), plan.y);
}

vec3 sward_ground_normal(uvec4 instance, vec2 slope_unit) {
    vec2 gradient = vec2(int(instance.z << 16) >> 16, int(instance.z) >> 16) * float(1u << (instance.y & 15u));
    return normalize(vec3(-gradient.x * slope_unit.x, 1.0, -gradient.y * slope_unit.y));
}

float sward_weight(uvec4 instance) { return float(instance.w & 0xffu) * (1.0 / 255.0); }

// In radians about +y.
float sward_yaw(uvec4 instance, SwardFrame frame) {
    return frame.random_yaw ? sward_draw(instance, sward_stream_yaw) * 6.283185307 : 0.0;
}

float sward_scale(uvec4 instance, SwardFrame frame) {
    return mix(frame.scale.x, frame.scale.y, sward_draw(instance, sward_stream_scale));
}

// The yaw, then the lean to the ground's normal.
mat3 sward_rotation(uvec4 instance, SwardFrame frame) {
    vec3 up = normalize(mix(vec3(0, 1, 0), sward_ground_normal(instance, frame.slope_unit), frame.align_to_normal));
    float k = 1.0 / (1.0 + up.y);
    vec3 x = vec3(1.0 - up.x * up.x * k, -up.x, -up.x * up.z * k);
    vec3 z = vec3(-up.x * up.z * k, -up.z, 1.0 - up.z * up.z * k);
    float yaw = sward_yaw(instance, frame);
    return mat3(x * cos(yaw) - z * sin(yaw), up, x * sin(yaw) + z * cos(yaw));
}

// From the plant's own space to the datum's.
vec3 sward_place(uvec4 instance, SwardFrame frame, vec3 vertex) {
    return sward_root(instance, frame.cell_size) + sward_rotation(instance, frame) * vertex * sward_scale(instance, frame);
}
