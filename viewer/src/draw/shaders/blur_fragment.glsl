// One step down or up the glow's pyramid: a tent filter, two texels of the source wide.

layout(binding = 0) uniform sampler2D source;

in vec2 screen;
out vec4 colour;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec3 sum = vec3(0.0);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            sum += textureLod(source, screen + vec2(x, y) * texel, 0.0).rgb * float((2 - abs(x)) * (2 - abs(y)));
        }
    }
    colour = vec4(sum / 16.0, 1.0);
}
