// Tints whatever a pixel shows by a layer's weight on the ground under it.

layout(binding = 0) uniform sampler2D resolved;  // Alpha is the depth in metres.
layout(binding = 1) uniform sampler2DArray weights;
layout(location = 0) uniform mat3 to_ray;
layout(location = 3) uniform float reach;  // A level holds this many of its posts on each side of the eye.
layout(location = 4) uniform vec2 eyes[MAX_LEVELS];  // In each level's posts.

in vec2 screen;
out vec4 colour;

const float sky_depth = 50000.0;

void main() {
    // Not filtered, since a mean of two depths is on neither surface.
    float depth = texelFetch(resolved, ivec2(screen * vec2(textureSize(resolved, 0))), 0).a;
    vec2 posts = (to_ray * vec3(screen * 2.0 - 1.0, 1.0)).xz * depth * scene.posts_per_metre;
    int level = int(ceil(log2(max(max(abs(posts.x), abs(posts.y)) / reach, 1.0))));
    ivec3 size = textureSize(weights, 0);
    if (depth > sky_depth || level >= size.z) discard;
    vec2 uv = (eyes[level] + posts * exp2(-float(level)) + 0.5) / vec2(size.xy);
    float weight = textureLod(weights, vec3(uv, level), 0.0).r;
    // Further off, the levels skip too many posts to say anything.
    float shown = fall(300.0, 800.0, length(posts));
    colour = vec4(mix(vec3(0.1, 0.5, 1.0), vec3(0.7, 0.25, 1.0), weight), 0.35 * sqrt(weight) * shown);
}
