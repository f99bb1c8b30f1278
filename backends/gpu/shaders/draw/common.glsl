// What the vertex and fragment shaders share. SWARD_VARYING is `out` in the one and `in` in the other.

#include "layout.glsl"
#include "field.glsl"

layout(std140, binding = SWARD_UNIFORMS) uniform SwardDraw { DrawUniforms sward_view; };

// Centroids, since a multisampled pixel's centre can lie far outside a thin blade. The linker drops what a pass's
// fragment shader doesn't read, and the vertex work with it.
centroid SWARD_VARYING vec3 sward_v_position;
centroid SWARD_VARYING vec3 sward_v_normal;
centroid SWARD_VARYING vec3 sward_v_albedo;
centroid SWARD_VARYING vec4 sward_v_light;     // shares of the sun: reflected, through, highlight; share of the sky
centroid SWARD_VARYING vec2 sward_v_leaf;      // the share of the sky that it mirrors; how far it is from the midrib
centroid SWARD_VARYING vec3 sward_v_material;  // occlusion, roughness, translucency
centroid SWARD_VARYING vec3 sward_v_previous;  // clip x, y and w
centroid SWARD_VARYING vec3 sward_v_current;
#ifdef SWARD_MESH
SWARD_VARYING vec2 sward_v_uv;  // at centroids its derivatives would be wrong
flat SWARD_VARYING vec4 sward_v_ground;  // colour, and how much of it is taken
flat SWARD_VARYING vec3 sward_v_cuts;    // the alpha cutoff, and the range of the dither that this level draws
#endif
