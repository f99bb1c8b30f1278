// What sward_shade is given and may call, under both rasterisers.

#include "draw/common.glsl"
#include "lamp.glsl"

// The hardware has a program for each kind of map, since choosing in each fragment cost it 5%.
#ifndef SWARD_FLAT_SHADOWS
#define SWARD_FLAT_SHADOWS (sward_view.flat_shadows != 0u)
#endif

layout(SWARD_TEXTURE(0)) uniform sampler2DArrayShadow sward_shadow_layers;
layout(SWARD_TEXTURE(2)) uniform sampler2DShadow sward_shadow_atlas;

// A host may construct one, so its members can't change.
struct SwardFragment {
    vec3 position;  // from the camera's position, in Sward's axes and metres
    vec3 normal;    // of unit length
    vec3 albedo;    // linear
    float alpha;    // for output 0, when drawing with alpha to coverage
    float occlusion;  // 1 in the open, less towards the root
    float roughness;
    float translucency;
    vec2 motion;  // this frame's texture coordinate less the last frame's
};

// What a near blade's surface does to each share of sward_v_light.
vec4 sward_relief = vec4(1.0);

// `point` is in a cascade, less 0.5. The samplers have no mipmaps, so derivatives play no part.
float sward_shadow_tap(uint cascade, vec3 point) {
    if (!SWARD_FLAT_SHADOWS) return texture(sward_shadow_layers, vec4(point.xy + 0.5, float(cascade), point.z + 0.5));
    return texture(sward_shadow_atlas, vec3(point.xy * sward_view.regions[cascade].xy + sward_view.regions[cascade].zw, point.z + 0.5));
}

// A texel that spans many pixels would blur a blade's shadow into a band with steps in its sides. Four taps make a cubic
// B-spline, which has no steps, and the edge is redrawn along its middle. `blur` is the edge's width in texels.
float sward_magnified_shadow(uint cascade, vec3 point, float blur) {
    vec2 texels = SWARD_FLAT_SHADOWS ? vec2(textureSize(sward_shadow_atlas, 0)) * sward_view.regions[cascade].xy
                                     : vec2(textureSize(sward_shadow_layers, 0).xy);
    vec2 f = fract((point.xy + 0.5) * texels - 0.5);
    vec2 g = 1.0 - f;
    vec2 share = (1.0 + f * (3.0 + f * (3.0 - 2.0 * f))) / 6.0;
    vec2 low = max(point.xy - (f + g * g * g / (6.0 - 6.0 * share)) / texels, 0.5 / texels - 0.5);
    vec2 high = min(point.xy + (g + f * f * f / (6.0 * share)) / texels, 0.5 - 0.5 / texels);
    float lit = mix(mix(sward_shadow_tap(cascade, vec3(low, point.z)), sward_shadow_tap(cascade, vec3(high.x, low.y, point.z)), share.x),
                    mix(sward_shadow_tap(cascade, vec3(low.x, high.y, point.z)), sward_shadow_tap(cascade, vec3(high, point.z)), share.x),
                    share.y);
    return smoothstep(0.5 - 0.5 * blur, 0.5 + 0.5 * blur, lit);
}

// How much of the sun reaches a position, by the cascades in the draw's options.
float sward_shadow(vec3 position) {
    // The loop is unrolled, so it holds nothing but the search.
    uint cascade = 4u;
    vec3 point;
    for (uint i = 0u; i < 4u; ++i) {
        if (i >= sward_view.cascade_count) break;
        point = (sward_view.cascades[i] * vec4(position, 1.0)).xyz;
        if (max(abs(point.x), abs(point.y)) < 0.495 && abs(point.z) < 0.5) {
            cascade = i;
            break;
        }
    }
    if (cascade == 4u) return 1.0;
    float lit = sward_shadow_tap(cascade, point);
    float texel = sward_view.cascade_texels[cascade];
    float pixel = abs(dot(sward_view.pixel_size, vec4(position, 1.0))) / texel;
    if (pixel >= 0.4) return lit;
    // The sun's own penumbra is a few millimetres. Texels that are wider than blades hold no edge to find.
    float blur = clamp(2.5 * pixel + 0.001 / texel + smoothstep(0.012, 0.03, texel), 0.0, 1.0);
    return mix(sward_magnified_shadow(cascade, point, blur), lit, smoothstep(0.25, 0.4, pixel));
}

// The light of embers at this fragment.
vec3 sward_emission() {
    float glow = max(-1.0 - sward_v_leaf.x, 0.0);
    return glow * vec3(4.0, 0.3 + 0.7 * glow, 0.03);
}

// Sward's own lighting, with `sunlight` of the sun reaching the fragment.
vec3 sward_light(SwardFragment fragment, float sunlight) {
    vec3 sun = sward_view.sun_colour * sunlight;
    vec4 shares = sward_v_light * sward_relief;
    vec3 ambient = sward_view.sky_colour * sward_skylight(fragment.albedo, shares.w, fragment.translucency) +
                   sward_view.bounce_colour * (3.0 * max(0.85 - shares.w, 0.0) * shares.w);
    vec3 leaf = shares.x + shares.y * sward_through_tint;
    // A blade is folded along its midrib, so one half is the brighter.
    float fold = 1.0 + clamp(sward_v_leaf.y * 1.6, -0.11, 0.11);
    return (fragment.albedo * (sun * leaf + ambient) + sun * shares.z + sward_view.sky_colour * max(sward_v_leaf.x, 0.0)) * fold +
           sward_emission();
}

// What a point or a spot light adds to that. Its position is from the camera's, as the fragment's is.
vec3 sward_lamp(SwardFragment fragment, SwardLamp lamp) {
    vec3 to_eye = normalize(sward_view.eye.xyz - fragment.position * sward_view.eye.w);
    return sward_lamp_light(lamp, fragment.position, fragment.normal, to_eye, fragment.albedo,
                            vec3(fragment.occlusion, fragment.roughness, fragment.translucency));
}

// From the varyings. A mesh's texture or a blade's surface is still to be applied.
SwardFragment sward_fragment() {
    sward_relief = vec4(1.0);
    return SwardFragment(sward_v_position, normalize(sward_v_normal), sward_v_albedo, 1.0, sward_v_material.x,
                         sward_v_material.y, sward_v_material.z,
                         sward_view.to_texture * (sward_v_current.xy / sward_v_current.z - sward_v_previous.xy / sward_v_previous.z));
}

#ifdef SWARD_MESH
vec3 sward_textured(vec3 albedo, vec3 texel) { return mix(albedo * texel, sward_v_ground.rgb, sward_v_ground.a); }
#endif
