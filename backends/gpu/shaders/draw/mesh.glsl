// A mesh's vertices. Each swings about the root, the further the higher it is, so nothing stretches away from it.

#include "draw/vertex.glsl"

layout(location = 0) in vec4 position_along;
layout(location = 1) in vec4 normal_cutoff;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 uv;

mat3 frame_of(Pose pose) {
    vec3 x = normalize(pose.side - pose.a * dot(pose.side, pose.a));
    vec3 bent = tilted(pose.b.xz * (max_tilt * (0.4 + 0.6 * position_along.w * position_along.w) * min(position_along.w * 8.0, 1.0)));
    vec3 y = swing(pose.a, vec3(0, 1, 0), bent);
    x = swing(x, vec3(0, 1, 0), bent);
    return mat3(x, y, cross(x, y));
}

void main() {
    uint word = (uint(SWARD_BASE_INSTANCE) + uint(gl_InstanceID)) * sward_view.stride;
    Pose pose = unpack_pose(plants[word], plants[word + 1u]);
    Finish finish = unpack_finish(plants[word + 2u]);

    mat3 frame = frame_of(pose);
    vec3 position = pose.root + frame * position_along.xyz * pose.size;
    vec3 previous = position;
    if (sward_view.stride > plant_words) {
        Pose before = unpack_pose(plants[word + plant_words], plants[word + plant_words + 1u]);
        previous = before.root + frame_of(before) * position_along.xyz * before.size;
    }
    emit_position(position, previous);

    // Both sides are drawn. One that faces away is mirrored towards the eye, which leaves upright normals upright.
    vec3 to_eye = to_eye_from(position);
    vec3 normal = frame * normal_cutoff.xyz;
    normal -= 2.0 * min(dot(normal, to_eye), 0.0) * to_eye;
    emit_light(normal, vec3(0.0), to_eye, position_along.w, finish, pose.sunlight);
    sward_v_albedo = colour * finish.root_colour * 2.0;
    sward_v_uv = uv;
    sward_v_ground = vec4(finish.tip_colour, finish.taper);
    sward_v_cuts = vec3(normal_cutoff.w, finish.roundness > 0.5 ? vec2(0.0, finish.morph) : vec2(finish.morph, 1.0));
}
