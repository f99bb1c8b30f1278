// What a vertex hands to a fragment. SWARD_VARYING is `out` in a vertex shader and `in` in a fragment shader. The
// compute rasteriser leaves it undefined, and interpolates plain variables for itself.

#include "layout.glsl"
#include "field.glsl"
#include "draw/blade_face.glsl"

#ifdef SWARD_VARYING
layout(std140, SWARD_UNIFORMS) uniform SwardDraw { DrawUniforms sward_view; };
#define SWARD_SMOOTH(n) SWARD_LOCATION(n) SWARD_VARYING
#define SWARD_CENTROID(n) SWARD_LOCATION(n) centroid SWARD_VARYING
#define SWARD_FLAT(n) SWARD_LOCATION(n) flat SWARD_VARYING
#else
#define SWARD_SMOOTH(n)
#define SWARD_CENTROID(n)
#define SWARD_FLAT(n)
#endif

// Centroids, since a multisampled pixel's centre can lie far outside a thin blade. The linker drops what a pass's
// fragment shader doesn't read, and the vertex work with it.
SWARD_CENTROID(0) vec3 sward_v_position;
SWARD_CENTROID(1) vec3 sward_v_normal;
SWARD_CENTROID(2) vec3 sward_v_albedo;
SWARD_CENTROID(3) vec4 sward_v_light;     // shares of the sun: reflected, through, highlight; share of the sky
// The share of the sky that it mirrors, or -1 less its glow. Then, of a blade: how far it and the edge are from the
// midrib, both times its nearness; and how far it is along.
SWARD_CENTROID(4) vec4 sward_v_leaf;
SWARD_CENTROID(5) vec3 sward_v_material;  // occlusion, roughness, translucency
SWARD_CENTROID(6) vec3 sward_v_previous;  // clip x, y and w
SWARD_CENTROID(7) vec3 sward_v_current;
#if !defined(SWARD_MESH) || !defined(SWARD_VARYING)
SWARD_FLAT(8) uvec2 sward_v_blade;  // a SwardFace
#endif
#ifdef SWARD_MESH
SWARD_SMOOTH(8) vec2 sward_v_uv;  // at centroids its derivatives would be wrong
SWARD_SMOOTH(9) float sward_v_uncut;  // less than 0 above where the plant was cut
SWARD_FLAT(10) vec4 sward_v_ground;  // colour, and how much of it is taken
SWARD_FLAT(11) vec3 sward_v_cuts;    // the alpha cutoff, and the range of the dither that this level draws

// Two levels of detail share the pixels between them by interleaved gradient noise.
bool sward_dithered_in(vec2 pixel, vec2 range) {
    float dither = fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
    return dither >= range.x && dither < range.y;
}
#endif
