// A blade's vertices, for both rasterisers.

#include "draw/vertex.glsl"
#include "draw/blade_outline.glsl"

vec3 point_of(Pose pose, float t, float across) {
    return pose.root + (pose.a * (2.0 * t * (1.0 - t)) + pose.b * (t * t)) * pose.size + pose.side * (across * pose.width);
}

// `corner` is 2 * row + edge. Sets the varyings, and returns the clip position.
vec4 blade_vertex(ShapedPlant blade, uint level, uint corner) {
    Pose pose = blade.pose;
    Finish finish = blade.finish;
    uint marks = take_marks(blade.marked, finish);

    // Odd rows slide down onto the even ones, so that at a morph of 1 this is the next level exactly.
    uint row = corner >> 1;
    uint segments = blade_segments(level);
    float even = (float(row) - (row < segments ? float(row & 1u) * finish.morph : 0.0)) / float(segments);
    SwardBlemish blemish = SwardBlemish(0.0, 0.0, 0.0, 0.0, 0.0);
    if (level < first_far_level) blemish = sward_blemish(marks, level, corner, finish);
    // A cut blade's rows reach its end early, and so leave that end square.
    even = min((even + blemish.rise) * min(9.0 - 8.0 * finish.left, 2.0), 1.0);
    float t = even * (1.3 - 0.3 * even);  // rows crowd towards the tip, where the blade curves most
    float edge = row < segments ? float(corner & 1u) * 2.0 - 1.0 : 0.0;
    float outline = t * finish.left * (1.0 - blemish.torn);
    float half_width = 0.5 - 0.5 * outline * mix(outline * outline, 1.0, finish.taper);
    float furl = level < first_far_level ? blemish.furl * (1.0 - smoothstep(0.0, 0.5, t)) : 0.0;
    half_width *= 1.0 - furl;
    // The tip lies on a corner of a square end. In its middle it would make a sliver, whose varyings can be anything.
    float across = (edge > 0.0 ? half_width : -half_width) * (1.0 - blemish.nick);
    if (level < first_far_level) {
        pose.side = sward_twisted_side(pose, t, blemish.twist * t * t);
        blade.before.side = sward_twisted_side(blade.before, t, blemish.twist * t * t);
    }

    vec3 position = point_of(pose, t, across);
    vec4 clip = emit_position(position, point_of(blade.before, t, across));

    vec3 to_eye = to_eye_from(position);
    vec3 side = pose.side;
    vec3 face = cross(mix(pose.a, pose.b - pose.a, t), side);
    face *= inversesqrt(dot(face, face) + 1e-8);
    // The normal turns over gradually as the blade passes edge-on.
    face *= clamp(dot(face, to_eye) * 5.0, -1.0, 1.0);
    vec3 normal = normalize(face + side * (edge * (1.0 - blemish.nick) * finish.roundness) + finish.ground_normal * 0.15);
    float detail = float(level) + finish.morph - float(first_far_level);
    emit_light(normal, side, to_eye, t, finish, pose.sunlight * sward_sun_kept, clamp(0.5 - 0.5 * detail, 0.0, 1.0));
    sward_v_leaf.yzw = vec3(vec2(across, half_width) * max(1.0 - finish.farness, 1e-3), t * finish.left);
    sward_v_albedo = mix(finish.root_colour, finish.tip_colour, t + 0.8 * furl);  // a furled foot is pale
    sward_v_blade = uvec2(0u);
    if (level <= last_textured_level) {
        float coarseness = clamp(0.5 * detail, 0.0, 1.0);
        sward_v_blade = sward_pack_face(SwardFace(blade.pose.side, coarseness, vec2(pose.size, pose.width), marks));
    }
    return clip;
}
