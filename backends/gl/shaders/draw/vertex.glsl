// The end of both vertex shaders. Light is worked out here rather than for each fragment: blades are a few pixels
// wide and overlap many times, so there are far fewer vertices than fragments.

#define SWARD_VARYING out
#include "draw/common.glsl"
#include "plant.glsl"

layout(std430, binding = SWARD_STORAGE) readonly buffer SwardPlants { uvec4 plants[]; };

// The depth pre-pass must match the colour pass to the bit.
invariant gl_Position;

vec3 to_eye_from(vec3 position) { return normalize(sward_view.eye.xyz - position * sward_view.eye.w); }

void emit_position(vec3 position, vec3 previous) {
    vec4 clip = sward_view.view_projection * vec4(position, 1.0);
    gl_Position = clip + vec4(sward_view.jitter * clip.w, 0.0, 0.0);
    sward_v_position = position;
    sward_v_current = clip.xyw;
    sward_v_previous = (sward_view.previous_view_projection * vec4(previous, 1.0)).xyw;
}

// `normal` is on the eye's side. `along` runs from 0 at the root to 1 at the top.
void emit_light(vec3 normal, vec3 to_eye, float along, Finish finish, float sunlight) {
    vec3 to_sun = sward_view.to_sun;
    float facing = dot(normal, to_sun);
    vec2 canopy = sward_canopy(finish.ground_normal, to_eye, to_sun);
    // Close up a leaf is lit by its own normal, softened by the light that its neighbours scatter.
    vec2 leaf = vec2(max(facing * 0.8 + 0.2, 0.0), max(0.25 - facing, 0.0) * (0.45 + canopy.y));
    vec2 direct = mix(leaf, canopy, mix(0.3, 1.0, finish.farness));

    vec3 soft = normalize(mix(normal, finish.ground_normal, 0.1 + 0.6 * finish.farness) + to_eye * 1e-3);
    vec3 halfway = normalize(to_eye + to_sun + soft * 1e-3);
    float roughness = mix(finish.roughness, 0.75, finish.farness);
    float power = 2.0 / (roughness * roughness * roughness);
    float grazing = 1.0 - clamp(dot(halfway, to_eye), 0.0, 1.0);
    float highlight = pow(clamp(dot(soft, halfway), 1e-4, 1.0), min(power, 256.0)) * (0.14 + 0.5 * grazing * grazing) *
                      clamp(dot(soft, to_sun) * 3.0 + 0.4, 0.0, 1.0) * finish.sheen * (1.0 - 0.75 * finish.farness);

    float buried = 1.0 - along;
    float open = 1.0 - finish.occlusion * buried * (1.5 - 0.5 * buried);
    sward_v_light = vec4(vec3(direct.x, direct.y * finish.translucency, highlight * open) * (open * sunlight),
                         open * mix(0.75 + 0.25 * normal.y, 0.85, finish.farness));
    sward_v_normal = soft;
    sward_v_material = vec3(open, roughness, finish.translucency);
}
