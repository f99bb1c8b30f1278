// The vertex shader of blades, which needs nothing but their indices.

#define SWARD_VARYING out
#include "draw/blade_vertex.glsl"

// The depth pre-pass must match the colour pass to the bit.
invariant gl_Position;

void main() {
    uint index = uint(SWARD_VERTEX);
    uint blade = uint(SWARD_BASE_INSTANCE) + uint(SWARD_INSTANCE) * blades_per_batch + ((index >> 8) & (blades_per_batch - 1u));
    gl_Position = blade_vertex(shaped_plant(blade), index >> 16, index & 255u);
}
