// The vertex shader of meshes.

#define SWARD_VARYING out
#include "draw/mesh_vertex.glsl"

// As BakedVertex.
layout(location = 0) in vec4 core_along;
layout(location = 1) in vec4 normal_traits;
layout(location = 2) in vec4 colour_u;
layout(location = 3) in vec4 spread_v;

invariant gl_Position;

void main() {
    ShapedPlant plant = shaped_plant(uint(SWARD_BASE_INSTANCE) + uint(SWARD_INSTANCE));
    gl_Position = mesh_vertex(plant, core_along, normal_traits, colour_u, spread_v);
}
