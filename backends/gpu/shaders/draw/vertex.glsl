// What blades' and meshes' vertices share. Light is worked out here rather than for each fragment: blades are a few pixels
// wide and overlap many times, so there are far fewer vertices than fragments.

#include "draw/common.glsl"
#include "plant.glsl"

layout(std430, SWARD_STORAGE(0)) readonly restrict buffer SwardPlants { uvec4 plants[]; };

struct ShapedPlant {
    Pose pose;
    Pose before;  // the same as `pose` if the camera has no previous frame
    Finish finish;
    uint marked;  // for take_marks
};

ShapedPlant shaped_plant(uint index) {
    uint word = index * sward_view.stride;
    uint before = sward_view.stride > plant_words ? word + plant_words : word;
    return ShapedPlant(unpack_pose(plants[word], plants[word + 1u]), unpack_pose(plants[before], plants[before + 1u]),
                       unpack_finish(plants[word + 2u], plants[word]), plants[word + 2u].w);
}

vec3 to_eye_from(vec3 position) { return normalize(sward_view.eye.xyz - position * sward_view.eye.w); }

// Returns the clip position.
vec4 emit_position(vec3 position, vec3 previous) {
    vec4 clip = sward_view.view_projection * vec4(position, 1.0);
    sward_v_position = position;
    sward_v_current = clip.xyw;
    sward_v_previous = (sward_view.previous_view_projection * vec4(previous, 1.0)).xyw;
    return clip + vec4(sward_view.jitter * clip.w, 0.0, 0.0);
}

// `normal` is on the eye's side. `along` runs from 0 at the root to 1 at the top. `across` crosses a leaf's veins,
// which spread its highlight into a band, or is 0. `closeness` is 1 for a blade that is large enough on screen to be lit
// almost wholly by its own normal.
void emit_light(vec3 normal, vec3 across, vec3 to_eye, float along, Finish finish, float sunlight, float closeness) {
    vec3 to_sun = sward_view.to_sun;
    float facing = dot(normal, to_sun);
    float nearness = 1.0 - finish.farness;
    vec2 canopy = sward_canopy(finish.ground_normal, to_eye, to_sun);
    // Close up a leaf is lit by its own normal, softened by the light that its neighbours scatter.
    vec2 leaf = vec2(max(facing * 0.85 + 0.2, 0.0), max(0.25 - facing, 0.0) * (0.5 + 1.5 * canopy.y));
    vec2 direct = mix(canopy * (1.0 + 0.3 * nearness), leaf * (1.1 + 0.15 * closeness), (0.6 + 0.25 * closeness) * nearness);

    vec3 soft = normalize(mix(finish.ground_normal, normal, 0.45 * (1.0 - finish.flatness) + 0.5 * nearness) + to_eye * 1e-3);
    vec3 halfway = normalize(to_eye + to_sun + soft * 1e-3);
    vec3 miss = halfway - soft;
    miss -= across * (0.55 * dot(miss, across));
    float roughness = mix(0.6, finish.roughness, nearness);
    float grazing = 1.0 - clamp(dot(halfway, to_eye), 0.0, 1.0);
    float highlight = exp2(-2.0 * dot(miss, miss) / (roughness * roughness * roughness)) * (0.3 + 0.9 * grazing * grazing) *
                      clamp(dot(soft, to_sun) * 3.0 + 0.6, 0.0, 1.0) * finish.sheen * (0.35 + 0.65 * nearness);
    // The wax also mirrors the sky, where a leaf faces up and is seen at a slant.
    float slant = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float mirrored = (0.1 + 0.5 * slant * slant) * smoothstep(0.2, 0.9, normal.y) * finish.sheen * nearness;

    float open = 1.0 - finish.occlusion * (1.0 - along * along * (2.0 - along));
    float sunny = open * sunlight;
    sward_v_light = vec4(direct.x * sunny, direct.y * finish.translucency * sunny, highlight * open * sunny,
                         open * mix(0.85, 0.85 + 0.3 * normal.y, nearness));
    float embers = finish.glow * finish.glow * (0.15 + 0.85 * along * along);
    sward_v_leaf = vec4(finish.glow > 0.0 ? -1.0 - embers : mirrored * open * open, 0.0, 0.0, 0.0);
    sward_v_normal = soft;
    sward_v_material = vec3(open, roughness, finish.translucency);
}
