// The artist's own ground, with its textures' detail.

float brightness(vec3 colour) { return dot(colour, vec3(0.3, 0.55, 0.15)); }

// Noise cuts the ground into winding bands, each of which has the texture shifted its own way.
vec3 tiled(GroundMaterial material, vec2 uv, vec2 along_x, vec2 along_y) {
    if (material.shuffle == 0.0) return textureGrad(ground_tiles, vec3(uv, material.tile), along_x, along_y).rgb;
    const vec2 shift = vec2(0.7548777, 0.5698403);
    float band = 24.0 * textureLod(scene_noise, uv / SHUFFLE_PERIOD, 2.0).r;
    vec3 one = textureGrad(ground_tiles, vec3(uv + shift * floor(band), material.tile), along_x, along_y).rgb;
    vec3 next = textureGrad(ground_tiles, vec3(uv + shift * (floor(band) + 1.0), material.tile), along_x, along_y).rgb;
    // The brighter wins first, so the seam runs between stones and not through them.
    float lead = (brightness(next) - brightness(one)) / (brightness(next + one) + 1e-4);
    return mix(one, next, smoothstep(0.35, 0.65, fract(band) + 0.34 * lead));
}

// Steep ground has the texture hung on it from the sides. Plain colour takes `grain`.
vec3 albedo_of(GroundMaterial material, Spot spot, float grain) {
    if (material.tile < 0.0) return material.colour * grain;
    vec3 facing = abs(spot.normal) * vec3(1.0, 1.15, 1.0);
    vec3 shares = max(facing - 0.8 * max(facing.x, max(facing.y, facing.z)), 0.0);
    vec2 flat_scale = material.repeats_per_metre;
    vec2 hung_scale = flat_scale * vec2(1.0, -1.0);
    vec3 sum = vec3(0.0);
    for (int axis = 0; axis < 3; ++axis) {
        if (shares[axis] == 0.0) continue;
        mat3x2 to_uv = axis == 1 ? mat3x2(flat_scale.x, 0.0, 0.0, 0.0, 0.0, flat_scale.y)
                     : axis == 0 ? mat3x2(0.0, 0.0, 0.0, hung_scale.y, hung_scale.x, 0.0)
                                 : mat3x2(hung_scale.x, 0.0, 0.0, hung_scale.y, 0.0, 0.0);
        vec2 origin = axis == 1 ? material.origin.xz : axis == 0 ? material.origin.yw : material.origin.xw;
        sum += shares[axis] * tiled(material, origin + to_uv * position, to_uv * spot.along_x, to_uv * spot.along_y);
    }
    float blotches = 1.0 + material.shuffle * 0.7 * (spot.clumps.g + spot.drifts.a - 1.0);
    return material.colour * sum * (blotches / (shares.x + shares.y + shares.z));
}

// `grain` is around 1.
vec4 palette_albedo(Spot spot, vec4 mapped, float grain) {
    vec4 sum = vec4(0.0);
    float weight = 0.0;
    float left = 1.0;
    for (int first = 0; first < palette.layers; first += 4) {
        vec4 shares = cover_across_pixel(spot.along_x.xz, spot.along_y.xz, SHARE_SLICE + float(first / 4));
        for (int i = 0; i < 4; ++i) {
            if (shares[i] <= 0.004) continue;
            GroundMaterial material = palette.materials[first + i];
            vec3 albedo = albedo_of(material, spot, grain);
            // Where layers meet, bright parts are taken to stand proud, and show first.
            float proud = (brightness(albedo) + 1e-3) / (brightness(mean_of(material)) + 1e-3);
            float its_weight = shares[i] * proud * proud;
            sum += vec4(albedo, 1.0) * its_weight;
            weight += its_weight;
            left -= shares[i];
        }
    }
    if (left <= 0.01) return sum / weight;
    vec4 under = vec4(mapped.rgb * grain, mapped.a);
    if (palette.has_base) {
        // Under a map, the base gives only its detail.
        vec3 base = albedo_of(palette.base, spot, grain);
        vec3 detail = vec3((brightness(base) + 1e-3) / (brightness(mean_of(palette.base)) + 1e-3));
        under = vec4(mapped.rgb * detail + base * (1.0 - mapped.a), 1.0);
    }
    return (sum + under * left) / (weight + left);
}
