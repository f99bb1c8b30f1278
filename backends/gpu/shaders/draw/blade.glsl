// A blade's vertices, from their indices alone.

#include "draw/vertex.glsl"

vec3 point_of(Pose pose, float t, float across) {
    return pose.root + (pose.a * (2.0 * t * (1.0 - t)) + pose.b * (t * t)) * pose.size + pose.side * (across * pose.width);
}

void main() {
    uint index = uint(gl_VertexID);
    uint blade = uint(SWARD_BASE_INSTANCE) + uint(gl_InstanceID) * blades_per_batch + ((index >> 5) & (blades_per_batch - 1u));
    uint word = blade * sward_view.stride;
    Pose pose = unpack_pose(plants[word], plants[word + 1u]);
    Finish finish = unpack_finish(plants[word + 2u]);

    // Odd rows slide down onto the even ones, so that at a morph of 1 this is the next level exactly.
    uint row = (index & 31u) >> 1;
    uint segments = blade_segments(index >> 12);
    float even = (float(row) - (row < segments ? float(row & 1u) * finish.morph : 0.0)) / float(segments);
    float t = even * (1.3 - 0.3 * even);  // rows crowd towards the tip, where the blade curves most
    float edge = row < segments ? float(index & 1u) * 2.0 - 1.0 : 0.0;
    float across = 0.5 * edge * (1.0 - t * mix(t * t, 1.0, finish.taper));

    vec3 position = point_of(pose, t, across);
    vec3 previous = position;
    if (sward_view.stride > plant_words) {
        previous = point_of(unpack_pose(plants[word + plant_words], plants[word + plant_words + 1u]), t, across);
    }
    emit_position(position, previous);

    vec3 to_eye = to_eye_from(position);
    vec3 face = cross(mix(pose.a, pose.b - pose.a, t), pose.side);
    face *= inversesqrt(dot(face, face) + 1e-8);
    // The normal turns over gradually as the blade passes edge-on.
    face *= clamp(dot(face, to_eye) * 5.0, -1.0, 1.0);
    vec3 normal = normalize(face + pose.side * (edge * finish.roundness) + finish.ground_normal * 0.15);
    emit_light(normal, pose.side, to_eye, t, finish, pose.sunlight);
    sward_v_leaf.y = across * (1.0 - finish.farness);
    sward_v_albedo = mix(finish.root_colour, finish.tip_colour, t);
}
