// The surface of a near blade: its texture, midrib, veins and dry tip. Each feature knows its size in pixels without
// derivatives, which the compute rasteriser lacks, and has faded to its mean before it is small enough to alias.

#include "draw/shading.glsl"

layout(SWARD_TEXTURE(1)) uniform sampler2D sward_blade_textures;

// A fragment's place on its blade.
struct SwardSpot {
    float across;  // from -1 to 1
    float along;   // from 0 at the root to 1 at an uncut tip
    vec2 pixel;    // how much of each a pixel spans
};

float sward_luminance(vec3 colour) { return dot(colour, vec3(0.25, 0.65, 0.1)); }

// How much is left of a pattern that has so many periods to a pixel.
float sward_resolved(float periods) { return 1.0 - smoothstep(0.16, 0.4, periods); }

// A blade shows nothing across its width once a pixel spans this much of the way from its midrib to its edge.
const float sward_narrow = 0.25;
float sward_breadth(SwardSpot spot) { return 1.0 - smoothstep(0.5 * sward_narrow, sward_narrow, spot.pixel.x); }

// Noise about 0 with `cells` to a unit of each coordinate.
float sward_grain(SwardSpot spot, vec2 cells, uint seed) {
    vec2 periods = 0.6 * cells * spot.pixel;
    float shown = sward_resolved(max(periods.x, periods.y));
    if (shown <= 0.0) return 0.0;
    return (sward_noise(vec2(spot.across, spot.along) * cells + vec2(seed * 37u, seed * 11u)) - 0.5) * shown;
}

// The blade's own colours hold the texture's gradient already, with whatever has dried, dyed or shaded them.
vec3 sward_pictured(vec3 albedo, BladeSurface surface, SwardSpot spot, bool mirrored) {
    vec2 steps = spot.pixel * vec2(blade_texture_width / 2u, blade_texture_height);
    float level = clamp(log2(max(steps.x, steps.y)), 0.0, float(blade_texture_levels - 1u));
    // Textures lie side by side, and no tap may reach the next.
    float margin = exp2(ceil(level)) / float(blade_texture_width);
    float u = 0.5 + 0.5 * clamp(mirrored ? -spot.across : spot.across, margin - 1.0, 1.0 - margin);
    u = (u + float((surface.dry_colour_texture >> surface_column_shift) - 1u)) * float(blade_texture_width) / float(textureSize(sward_blade_textures, 0).x);
    vec3 texel = textureLod(sward_blade_textures, vec2(u, 1.0 - spot.along), level).rgb;
    vec3 root = unpackUnorm4x8(surface.texture_root).rgb;
    vec3 tip = unpackUnorm4x8(surface.texture_tip).rgb;
    vec3 gradient = mix(root * root, tip * tip, spot.along);
    vec3 gain = (albedo + 0.3 * sward_luminance(albedo) + 0.002) / (gradient + 0.3 * sward_luminance(gradient) + 0.002);
    return max(albedo + (texel - gradient) * gain, 0.0);
}

// Tilts the normal across the blade, and the light that its vertices were given with it.
void sward_tilt(inout SwardFragment fragment, vec3 side, float slope, vec3 to_eye) {
    vec3 normal = normalize(fragment.normal + side * slope);
    vec2 facing = vec2(dot(normal, sward_view.to_sun), dot(fragment.normal, sward_view.to_sun));
    vec2 reflected = max(facing + 0.2, 0.0) + 0.4;
    vec2 through = max(0.25 - facing, 0.0) + 0.5;
    float glint = dot(normalize(to_eye + sward_view.to_sun + normal * 1e-3), normal - fragment.normal);
    sward_relief *= vec4(reflected.x / reflected.y, through.x / through.y, clamp(1.0 + 9.0 * glint, 0.2, 2.0),
                         1.0 + 0.45 * (normal.y - fragment.normal.y) + 0.22 * slope);
    fragment.normal = normal;
}

// `streaks` is noise that runs along the blade.
void sward_add_veins(inout SwardFragment fragment, SwardFace face, SwardSpot spot, vec3 to_eye, float streaks, float strength) {
    const float pi = 3.14159265;
    uint seed = sward_seed_of(face.marks);
    float from_midrib = abs(spot.across);
    float wide = sward_breadth(spot);
    // It is thickest at the root. Less its mean, so that the blade's colour stays the same.
    float rib_width = 0.13 - 0.08 * spot.along;
    float blur = max(1.5 * spot.pixel.x, 0.06);
    float rib = clamp((rib_width - from_midrib) / blur + 0.5, 0.0, min(2.0 * rib_width / blur, 1.0));
    rib = (rib - rib_width) * wide;

    float count = 3.0 + float(seed % 3u);
    float major = sward_resolved(count * spot.pixel.x);
    float minor = sward_resolved(3.0 * count * spot.pixel.x);
    float phase = 2.0 * pi * count * from_midrib;
    float veins = (cos(phase) + 0.35 * cos(2.0 * phase) * minor) * major * (0.7 + streaks) + 0.55 * cos(3.0 * phase) * minor;
    float mottle = sward_grain(spot, vec2(1.7, 1.1 * face.size.x / face.size.y), seed + 64u) * wide +
                   0.8 * sward_grain(spot, vec2(13.0, 5.0 * face.size.x / face.size.y), seed + 128u);

    float pale = strength * (0.8 * rib + 0.09 * veins);
    fragment.albedo *= 1.0 + strength * (streaks * vec3(0.55, 0.42, 0.3) + mottle * vec3(0.34, 0.24, 0.15));
    fragment.albedo = max(fragment.albedo + pale * (0.55 * fragment.albedo + sward_luminance(fragment.albedo) * vec3(0.6, 0.45, 0.4)), 0.0);
    // Ribs are thick, and so are dark against the light.
    float thin = max(1.0 - strength * (1.15 * rib + 0.26 * veins), 0.1);
    fragment.translucency = min(fragment.translucency * thin, 1.0);
    sward_relief.yz *= vec2(thin, max(1.0 + strength * (0.5 * veins + 1.5 * mottle), 0.0));

    float fold = (clamp(spot.across / max(rib_width, blur), -1.0, 1.0) - 0.8 * spot.across) * wide;
    float pleats = sign(spot.across) * (sin(phase) * major + 0.4 * sin(3.0 * phase) * minor);
    sward_tilt(fragment, face.side, strength * (0.6 * fold + 0.16 * pleats), to_eye);
}

// A blade dies back from its tip, soonest at its edges: yellow, then straw, then brown.
void sward_add_dry_tip(inout SwardFragment fragment, BladeSurface surface, uint seed, SwardSpot spot, float streaks, float dryness,
                       float shown) {
    float draw = fract(float(seed) * 0.618034);
    float reach = dryness * (0.06 + 0.3 * draw * draw);
    float edges = (spot.across * spot.across - 0.33) * sward_breadth(spot);
    float dead = 1.0 - (1.0 - spot.along) / max(reach, 1e-3) + 0.5 * edges + 1.1 * streaks;
    if (dead <= -0.6) return;
    shown *= min(8.0 * dryness, 1.0) * sward_resolved(0.5 * spot.pixel.y / max(reach, 1e-3));
    vec3 dry_colour = unpackUnorm4x8(surface.dry_colour_texture).rgb;
    dry_colour *= dry_colour;
    // As bright as the blade is, so that a burnt or shaded one has no glaring tip.
    vec3 straw = dry_colour * (1.2 * sward_luminance(fragment.albedo) / max(sward_luminance(dry_colour), 1e-3));
    float dried = smoothstep(0.05, 0.35, dead) * shown;
    fragment.albedo = mix(fragment.albedo, straw * vec3(1.0, 1.0, 0.6), 0.55 * smoothstep(-0.6, 0.15, dead) * shown);
    fragment.albedo = mix(fragment.albedo, straw * mix(vec3(1.1, 0.92, 0.95), vec3(0.62, 0.44, 0.42), smoothstep(0.4, 1.1, dead)), dried);
    fragment.translucency *= 1.0 - 0.5 * dried;
    fragment.roughness = mix(fragment.roughness, max(fragment.roughness, 0.8), dried);
    sward_relief.yz *= 1.0 - vec2(0.5, 0.7) * dried;
}

void sward_add_surface(inout SwardFragment fragment) {
    if (sward_surface_of(sward_v_blade.y & 0xfffu) == 0u) return;
    SwardFace face = sward_unpack_face(sward_v_blade);
    BladeSurface surface = sward_view.surfaces[sward_surface_of(face.marks)];
    uint seed = sward_seed_of(face.marks);

    float pixel = abs(dot(sward_view.pixel_size, vec4(fragment.position, 1.0)));
    vec4 strengths = unpackUnorm4x8(surface.strengths);
    float shown = 1.0 - 2.0 * face.coarseness;
    bool has_texture = surface.dry_colour_texture >> surface_column_shift != 0u;
    SwardSpot spot = SwardSpot(0.0, clamp(sward_v_leaf.w, 0.0, 1.0), vec2(1.0, pixel / max(face.size.x, 1e-7)));
    float streaks = 0.0;

    // Most blades are too narrow on screen for anything but a dry tip.
    if (has_texture || pixel < 0.5 * sward_narrow * face.size.y) {
        vec3 to_eye = normalize(sward_view.eye.xyz - fragment.position * sward_view.eye.w);
        float half_width = 0.5 - 0.5 * spot.along * mix(spot.along * spot.along, 1.0, strengths.w);
        // The varyings across the blade are both scaled by its nearness, which only dividing one by the other undoes.
        spot.across = clamp(sward_v_leaf.y / max(sward_v_leaf.z, 1e-9), -1.0, 1.0);
        spot.pixel.x = pixel / max(face.size.y * max(half_width, 0.02) * length(cross(face.side, to_eye)), 1e-7);
        SwardSpot slanted = spot;
        slanted.pixel.y /= max(abs(dot(fragment.normal, to_eye)), 0.3);
        if (has_texture) {
            fragment.albedo = mix(sward_pictured(fragment.albedo, surface, slanted, (seed & 1u) != 0u), fragment.albedo, max(-shown, 0.0));
        }
        if (shown > 0.0 && spot.pixel.x < sward_narrow) {
            streaks = sward_grain(slanted, vec2(3.3, 7.0), seed);
            if (strengths.x > 0.0) sward_add_veins(fragment, face, slanted, to_eye, streaks, strengths.x * shown);
        }
    }
    if (shown > 0.0 && !sward_is_fresh(seed)) sward_add_dry_tip(fragment, surface, seed, spot, streaks, strengths.z, shown);
    fragment.albedo = min(fragment.albedo, 1.0);
}
