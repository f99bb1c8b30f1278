layout(binding = 0) uniform sampler2D radiance;
layout(binding = 1) uniform sampler2D glow;
layout(location = 0) uniform float exposure;
layout(location = 1) uniform float glow_share;

in vec2 screen;
out vec4 colour;

// A filmic curve: each channel rolls off by itself, after a little of the others has leaked into it, so that bright
// colours pale towards white.
vec3 tone_map(vec3 light) {
    light = mix(light, vec3(dot(light, vec3(0.30, 0.55, 0.15))), 0.04);
    vec3 contrast = pow(light, vec3(1.48));
    return contrast / (contrast + 0.47) * 1.03;
}

vec3 to_srgb(vec3 linear) {
    return mix(linear * 12.92, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

void main() {
    vec3 light = textureLod(radiance, screen, 0.0).rgb;
    if (glow_share > 0.0) light = mix(light, textureLod(glow, screen, 0.0).rgb, glow_share);
    vec2 from_centre = screen - 0.5;
    light *= exposure * (1.0 - 0.45 * dot(from_centre, from_centre));
    // Half a step of noise hides the bands of an 8-bit sky.
    colour = vec4(to_srgb(tone_map(max(light, 0.0))) + (pixel_noise(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
}
