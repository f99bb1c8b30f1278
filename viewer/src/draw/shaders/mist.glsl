// What the two bakes of the mist share.

// The inverse of mist_uv.
vec2 mist_offset(vec2 uv) {
    float outward = max(length(uv - 0.5), 1e-6);
    return (uv - 0.5) * (mist_knee * (exp2(min(outward, 0.51) / (mist_rim * scene.mist_warp)) - 1.0) / outward);
}

// The nearest place that the ground maps hold.
vec2 on_ground_maps(vec2 offset) {
    offset /= max(ground_reach(offset) * exp2(-scene.last_level), 1.0);
    return clamp(offset, scene.ground_bounds.xy, scene.ground_bounds.zw);
}

// Above the eye, from a level no finer than `least_level`.
float ground_height(vec2 offset, float least_level, float otherwise) {
    offset = on_ground_maps(offset);
    float level = clamp(least_level, finest_level(ground_reach(offset)), scene.last_level);
    float height = textureLod(ground_heights, ground_uv(offset, level), 0.0).r;
    return height > -1e5 ? height - scene.eye_altitude : otherwise;
}
