// Shades a host's terrain from a far map, under the grass and beyond it. It follows field.glsl.

struct SwardFarGround {
    vec4 texel;            // a FarTexel: linear colour, and thickness
    float height;          // from FarMap::heights
    vec3 position;         // from the eye
    vec3 normal;
    float grass_distance;  // Canopy::grass_distance, times the camera's distance scale
    float gust;            // from sward_gust, or 0
};

// The share of the ground that isn't bare (x), and how far it stands in for blades that have given out (y).
vec2 sward_far_shares(float thickness, float range, float grass_distance) {
    return vec2(smoothstep(0.12, 0.75, thickness), smoothstep(0.04, 0.5, range / clamp(grass_distance, 1.0, 200.0)));
}

// The radiance of the ground, of which `bare` is the host's own for where nothing grows.
vec3 sward_far_ground(SwardFarGround ground, vec3 bare, vec3 to_sun, vec3 sun, vec3 sky) {
    float range = max(length(ground.position), 1e-4);
    vec2 shares = sward_far_shares(ground.texel.a, range, ground.grass_distance);
    // Litter lies between the blades, in the shade of tall ones.
    float open = mix(0.8, 0.4, smoothstep(0.0, 0.6, ground.height));
    vec3 litter = open * ground.texel.rgb * (sun * (open * max(dot(ground.normal, to_sun), 0.0)) + sky);
    vec3 field = sward_field_light(ground.texel.rgb, ground.normal, -ground.position / range, to_sun, sun, sky, ground.gust);
    return mix(bare, mix(litter, field, shares.y), shares.x);
}
