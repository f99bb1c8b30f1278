// The fragment shader of every pass. What it writes is up to sward_shade, which the host may supply.

// A discard leaves its neighbours' derivatives undefined. So a shading that takes any also runs for cut-out fragments,
// unless it stores something: those are then demoted where the driver can.
#if defined(SWARD_WANTS_DEMOTE) && defined(GL_EXT_demote_to_helper_invocation)
#extension GL_EXT_demote_to_helper_invocation : enable
#define SWARD_DROP demote
#else
#define SWARD_DROP discard
#endif

#define SWARD_VARYING in
#include "draw/shading.glsl"

#ifdef SWARD_MESH
layout(SWARD_TEXTURE(1)) uniform sampler2D sward_texture;
#elif !defined(SWARD_PLAIN)
#include "draw/blade_surface.glsl"
#endif

#include "host"

void main() {
    SwardFragment fragment = sward_fragment();
#ifdef SWARD_MESH
    vec4 texel = texture(sward_texture, sward_v_uv);
    // Sharpened to an edge one pixel wide.
    float coverage = clamp((texel.a - sward_v_cuts.x) / max(fwidth(texel.a), 1e-4) + 0.5, 0.0, 1.0);
    if (sward_v_cuts.x == 0.0) coverage = 1.0;
    if (sward_v_uncut < 0.0) coverage = 0.0;
    bool smooth_edges = sward_view.alpha_to_coverage != 0u;
    bool cut_out = coverage < (smooth_edges ? 0.02 : 0.5) || !sward_dithered_in(gl_FragCoord.xy, sward_v_cuts.yz);
#ifndef SWARD_LATE_DISCARD
    if (cut_out) SWARD_DROP;
#endif
    if (smooth_edges) fragment.alpha = coverage;
    fragment.albedo = sward_textured(fragment.albedo, texel.rgb);
#elif !defined(SWARD_PLAIN)
    sward_add_surface(fragment);
#endif
    sward_shade(fragment);
#if defined(SWARD_MESH) && defined(SWARD_LATE_DISCARD)
    if (cut_out) discard;
#endif
}
