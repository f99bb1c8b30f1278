// Averages a pixel's samples, weighted as they will look once tone mapped, so that a bright one doesn't make a jagged
// edge of the whole pixel. Alpha is the depth in metres.

#if MULTISAMPLED
layout(binding = 0) uniform sampler2DMS radiance;
layout(binding = 1) uniform sampler2DMS depth;
#else
layout(binding = 0) uniform sampler2D radiance;
layout(binding = 1) uniform sampler2D depth;
#endif
layout(location = 0) uniform int samples;
layout(location = 1) uniform float near_plane;

out vec4 colour;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < samples; ++i) {
        vec3 light = clamp(texelFetch(radiance, pixel, i).rgb, 0.0, 200.0);
        sum += vec4(light, 1.0) / (1.0 + max(light.r, max(light.g, light.b)));
    }
    colour = vec4(sum.rgb / sum.a, near_plane / max(texelFetch(depth, pixel, 0).r, near_plane / 60000.0));
}
