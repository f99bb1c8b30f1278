// Gives each plant the colour of the ground under it, and the shade of hills and clouds.

// Near the eye that is the artist's ground, if there is one. A plant that is fading out takes the far field's colour,
// as the terrain draws it.
vec4 sward_host_ground(SwardPlant plant) {
    vec2 offset = plant.root.xz;
    vec3 root_of_colour = cover_sample(offset, COLOUR_SLICE).rgb;
    vec2 habit = cover_sample(offset, HABIT_SLICE).rg;
    vec3 field = drifted(root_of_colour * root_of_colour, textureLod(scene_noise, drift_uv(offset), 0.0), plant.ground_normal, habit.r);
    if (!palette.has_any) return vec4(field, 1.0);
    float pixel = length(plant.root) * 0.002;
    vec4 own = palette_for_grass(offset, mapped_colour(offset, vec2(pixel, 0.0), vec2(0.0, pixel))) * mix(habit.g, 1.0, sward_near_share());
    return vec4(field * (1.0 - own.a) + own.rgb, 1.0);
}

float sward_host_sunlight(SwardPlant plant) {
    return sun_on_grass(ground_sample(ground_relief, plant.root.xz)) * under_clouds(plant.root);
}
