layout(binding = 0) uniform sampler2D resolved;  // Alpha is the depth in metres.

noperspective in vec2 screen;
noperspective in float across;
in float depth;
flat in vec4 tint;
out vec4 colour;

void main() {
    bool hidden = depth > textureLod(resolved, screen, 0.0).a * 1.01 + 0.05;
    colour = vec4(tint.rgb, tint.a * min(1.5 - abs(across), 1.0) * (hidden ? 0.35 : 1.0));
}
