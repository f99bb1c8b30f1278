// The artist's own colours of the ground. Each result has its colour multiplied by its alpha, which says how much of the
// built-in ground it hides.

struct GroundMaterial {
    vec3 colour;
    float tile;   // its slice of the tiles, or -1
    vec4 origin;  // the eye, in repeats: x and z across the texture, z and y down it
    vec2 repeats_per_metre;
    float shuffle;
};

// The twin of PaletteBlock.
layout(std140, binding = PALETTE_BLOCK) uniform Palette {
    vec4 map_transform;
    int layers;
    bool has_base;
    bool has_map;
    bool has_any;
    GroundMaterial base;
    GroundMaterial materials[MAX_PAINTED_LAYERS];
} palette;

layout(binding = COLOUR_MAP_UNIT) uniform sampler2D colour_map;
layout(binding = TILE_UNIT) uniform sampler2DArray ground_tiles;

vec3 mean_of(GroundMaterial material) {
    return material.tile < 0.0 ? material.colour : material.colour * textureLod(ground_tiles, vec3(0.5, 0.5, material.tile), 16.0).rgb;
}

// `along_x` and `along_y` are how the offset changes across the pixel.
vec4 mapped_colour(vec2 offset, vec2 along_x, vec2 along_y) {
    vec2 scale = palette.map_transform.zw;
    vec2 uv = palette.map_transform.xy + offset * scale;
    if (!palette.has_map || max(abs(uv.x - 0.5), abs(uv.y - 0.5)) > 0.5002) return vec4(0.0);
    return textureGrad(colour_map, uv, along_x * scale, along_y * scale);
}

// Without the textures' detail. This is what grass takes, and other seasons than summer take less of it.
vec4 palette_for_grass(vec2 offset, vec4 mapped) {
    vec4 under = palette.has_base ? mapped + vec4(mean_of(palette.base), 1.0) * (1.0 - mapped.a) : mapped;
    vec4 layers = vec4(0.0);
    for (int first = 0; first < palette.layers; first += 4) {
        vec4 shares = cover_sample(offset, SHARE_SLICE + float(first / 4));
        for (int i = 0; i < 4; ++i) {
            if (shares[i] > 0.004) layers += vec4(mean_of(palette.materials[first + i]), 1.0) * shares[i];
        }
    }
    return (layers + under * max(1.0 - layers.a, 0.0)) * scene.summer;
}
