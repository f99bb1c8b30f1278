// A blade's vertices, for both rasterisers.

#include "draw/vertex.glsl"

vec3 point_of(Pose pose, float t, float across) {
    return pose.root + (pose.a * (2.0 * t * (1.0 - t)) + pose.b * (t * t)) * pose.size + pose.side * (across * pose.width);
}

// `corner` is 2 * row + edge. Sets the varyings, and returns the clip position.
vec4 blade_vertex(ShapedPlant blade, uint level, uint corner) {
    Pose pose = blade.pose;
    Finish finish = blade.finish;

    // Odd rows slide down onto the even ones, so that at a morph of 1 this is the next level exactly.
    uint row = corner >> 1;
    uint segments = blade_segments(level);
    float even = (float(row) - (row < segments ? float(row & 1u) * finish.morph : 0.0)) / float(segments);
    // A cut blade's rows reach its end early, and so leave that end square.
    even = min(even * min(9.0 - 8.0 * finish.left, 2.0), 1.0);
    float t = even * (1.3 - 0.3 * even);  // rows crowd towards the tip, where the blade curves most
    float edge = row < segments ? float(corner & 1u) * 2.0 - 1.0 : 0.0;
    float outline = t * finish.left;
    // The tip lies on a corner of a square end. In its middle it would make a sliver, whose varyings can be anything.
    float across = (edge > 0.0 ? 0.5 : -0.5) * (1.0 - outline * mix(outline * outline, 1.0, finish.taper));

    vec3 position = point_of(pose, t, across);
    vec4 clip = emit_position(position, point_of(blade.before, t, across));

    vec3 to_eye = to_eye_from(position);
    vec3 face = cross(mix(pose.a, pose.b - pose.a, t), pose.side);
    face *= inversesqrt(dot(face, face) + 1e-8);
    // The normal turns over gradually as the blade passes edge-on.
    face *= clamp(dot(face, to_eye) * 5.0, -1.0, 1.0);
    vec3 normal = normalize(face + pose.side * (edge * finish.roundness) + finish.ground_normal * 0.15);
    emit_light(normal, pose.side, to_eye, t, finish, pose.sunlight);
    sward_v_leaf.y = across * (1.0 - finish.farness);
    sward_v_albedo = mix(finish.root_colour, finish.tip_colour, t);
    return clip;
}
