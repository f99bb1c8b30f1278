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

// In what follows, `bloom` is a FarBloom: the flowers' colour times their share, and that share.

// A far map's colour without its flowers, for the litter and for blades that take the ground's colour.
vec3 sward_leaf_colour(vec3 colour, vec4 bloom) { return max(colour - bloom.rgb, 0.0) / max(1.0 - bloom.a, 0.02); }

// The share of the view that flowers take. They stand over the leaves, and hide the more the lower the eye is.
float sward_blooms_shown(float share, vec3 normal, vec3 to_eye) {
    return 1.0 - pow(1.0 - min(share, 0.98), 0.7 / clamp(dot(normal, to_eye), 0.18, 1.0));
}

// Noise around 0 in squares of 2^octave metres, which repeats every 512 m or sooner.
float sward_speck_noise(vec2 plan, float octave) {
    vec2 point = plan * exp2(-octave);
    int last = int(exp2(9.0 - octave) + 0.5) - 1;
    ivec2 shift = ivec2(71, 37) * int(octave + 2.0);
    ivec2 low = (ivec2(floor(point)) & last) + shift;
    ivec2 high = ((ivec2(floor(point)) + 1) & last) + shift;
    vec2 t = smoothstep(0.0, 1.0, fract(point));
    return mix(mix(sward_lattice(low), sward_lattice(ivec2(high.x, low.y)), t.x),
               mix(sward_lattice(ivec2(low.x, high.y)), sward_lattice(high), t.x), t.y) - 0.5;
}

// Gathers that share into specks a pixel or two wide, since red and green that are mixed make brown. `plan` is metres
// from any fixed point, and may wrap at 512. `pixel` is the metres of ground that a pixel spans, along its longer side.
float sward_bloom_specks(vec4 bloom, float shown, vec2 plan, float pixel) {
    float octave = clamp(log2(1.1 * pixel), -2.0, 3.0);
    vec2 weights = normalize(vec2(1.0 - fract(octave), fract(octave)));
    float noise = dot(weights, vec2(sward_speck_noise(plan, floor(octave)), sward_speck_noise(plan, floor(octave) + 1.0)));
    // This is about evenly spread from 0 to 1.
    float draw = 1.0 / (1.0 + exp(-7.9 * noise));
    // Flowers that have green in their colour mix well with leaves. The others draw the eye, and get twice the room.
    float clash = 1.0 - smoothstep(0.3, 0.6, bloom.g / max(max(bloom.r, bloom.b), 1e-6));
    shown += clash * shown * (1.0 - shown);
    float specks = clamp((shown - draw) / (min(shown, 1.0 - shown) + 1e-4) + 0.5, 0.0, 1.0);
    // Where they mix well, or fill the field, a grain is enough.
    float grain = 0.4 * (1.0 - smoothstep(0.3, 2.0, pixel));
    return mix(shown, specks, mix(grain, 1.0 - smoothstep(7.0, 16.0, pixel), clash * (1.0 - smoothstep(0.45, 0.8, shown))));
}

// The radiance of far flowers. Light that comes through a petal keeps its colour.
vec3 sward_bloom_light(vec4 bloom, vec3 normal, vec3 to_eye, vec3 to_sun, vec3 sun, vec3 sky) {
    vec2 canopy = sward_canopy(normal, to_eye, to_sun);
    // A low eye sees only their tops.
    float open = mix(1.2, 0.92, smoothstep(0.05, 0.6, dot(normal, to_eye)));
    return bloom.rgb / max(bloom.a, 1e-4) * open * (sun * (canopy.x + 0.7 * canopy.y) + sky * 0.85);
}

// How far the ground stands in for flowers, which give out sooner than blades.
float sward_far_bloom_share(float range, float grass_distance) { return smoothstep(0.3, 0.62, range / clamp(grass_distance, 1.0, 250.0)); }

// As the other sward_far_ground, but with flowers that keep their own colour.
vec3 sward_far_ground(SwardFarGround ground, vec4 bloom, vec2 plan, float pixel, vec3 bare, vec3 to_sun, vec3 sun, vec3 sky) {
    ground.texel.rgb = sward_leaf_colour(ground.texel.rgb, bloom);
    vec3 light = sward_far_ground(ground, bare, to_sun, sun, sky);
    float range = max(length(ground.position), 1e-4);
    vec3 to_eye = -ground.position / range;
    float shown = sward_blooms_shown(bloom.a * ground.texel.a, ground.normal, to_eye) * sward_far_bloom_share(range, ground.grass_distance);
    vec3 petals = sward_bloom_light(bloom, ground.normal, to_eye, to_sun, sun, sky) * sward_gust_shade(ground.gust);
    return mix(light, petals, sward_bloom_specks(bloom, shown, plan, pixel));
}
