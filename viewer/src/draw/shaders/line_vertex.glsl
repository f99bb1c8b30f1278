// Widens each instance's line into a quad on the screen.

layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 line_colour;
layout(location = 0) uniform vec2 viewport;

noperspective out vec2 screen;
noperspective out float across;  // Pixels from the middle.
out float depth;
flat out vec4 tint;

const float half_width = 1.5;

// Cuts a line at the near plane, where clip z equals w.
vec4 in_front(vec4 end, vec4 other) {
    float behind = end.z - end.w;
    return behind > 0.0 ? mix(end, other, min(behind / (behind - (other.z - other.w)), 1.0)) : end;
}

void main() {
    vec4 a = scene.view_projection * vec4(from, 1.0);
    vec4 b = scene.view_projection * vec4(to, 1.0);
    vec4 start = in_front(a, b);
    vec4 end = in_front(b, a);
    vec2 along = normalize((end.xy / end.w - start.xy / start.w) * viewport + 1e-6);
    across = (gl_VertexID & 1) == 0 ? -half_width : half_width;
    vec4 corner = gl_VertexID < 2 ? start : end;
    corner.xy += vec2(-along.y, along.x) * across * 2.0 / viewport * corner.w;
    screen = corner.xy / corner.w * 0.5 + 0.5;
    depth = corner.w;
    tint = line_colour;
    gl_Position = a.z > a.w && b.z > b.w ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(corner.xy, 0.5 * corner.w, corner.w);
}
