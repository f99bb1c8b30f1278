// A mesh's vertices, for both rasterisers. Each swings about the root, the further the higher it is, so nothing
// stretches away from it.

#include "draw/vertex.glsl"

mat3 frame_of(Pose pose, float along) {
    vec3 x = normalize(pose.side - pose.a * dot(pose.side, pose.a));
    vec3 bent = tilted(pose.b.xz * (max_tilt * (0.4 + 0.6 * along * along) * min(along * 8.0, 1.0)));
    vec3 y = swing(pose.a, vec3(0, 1, 0), bent);
    x = swing(x, vec3(0, 1, 0), bent);
    return mat3(x, y, cross(x, y));
}

// Sets the varyings, and returns the clip position.
vec4 mesh_vertex(ShapedPlant plant, vec4 position_along, vec4 normal_cutoff, vec3 colour, vec2 uv) {
    Pose pose = plant.pose;
    Finish finish = plant.finish;

    mat3 frame = frame_of(pose, position_along.w);
    vec3 position = pose.root + frame * position_along.xyz * pose.size;
    vec3 previous = plant.before.root + frame_of(plant.before, position_along.w) * position_along.xyz * plant.before.size;
    vec4 clip = emit_position(position, previous);

    // Both sides are drawn. One that faces away is mirrored towards the eye, which leaves upright normals upright.
    vec3 to_eye = to_eye_from(position);
    vec3 normal = frame * normal_cutoff.xyz;
    normal -= 2.0 * min(dot(normal, to_eye), 0.0) * to_eye;
    emit_light(normal, vec3(0.0), to_eye, position_along.w, finish, pose.sunlight);
    sward_v_albedo = colour * finish.root_colour * 2.0;
    sward_v_uv = uv;
    sward_v_ground = vec4(finish.tip_colour, finish.taper);
    sward_v_cuts = vec3(normal_cutoff.w, finish.roundness > 0.5 ? vec2(0.0, finish.morph) : vec2(finish.morph, 1.0));
    return clip;
}
