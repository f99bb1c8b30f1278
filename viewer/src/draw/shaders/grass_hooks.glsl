// Gives each plant the colour of the ground under it, and the shade of hills and clouds.

vec4 drifts_at(SwardPlant plant) { return textureLod(scene_noise, drift_uv(plant.root.xz), 0.0); }

vec4 sward_host_ground(SwardPlant plant) {
    vec3 root_of_colour = ground_sample(ground_cover, plant.root.xz).rgb;
    return vec4(drifted(root_of_colour * root_of_colour, drifts_at(plant), plant.ground_normal), 1.0);
}

float sward_host_sunlight(SwardPlant plant) {
    return sun_on_grass(ground_sample(ground_relief, plant.root.xz)) * under_clouds(plant.root);
}
