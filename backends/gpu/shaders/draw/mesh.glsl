// The vertex shader of meshes.

#define SWARD_VARYING out
#include "draw/mesh_vertex.glsl"

layout(location = 0) in vec4 position_along;
layout(location = 1) in vec4 normal_cutoff;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 uv;

invariant gl_Position;

void main() {
    ShapedPlant plant = shaped_plant(uint(SWARD_BASE_INSTANCE) + uint(SWARD_INSTANCE));
    gl_Position = mesh_vertex(plant, position_along, normal_cutoff, colour, uv);
}
