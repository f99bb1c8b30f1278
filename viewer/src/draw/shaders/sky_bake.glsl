// Marches a layer of cumulus into a panorama of the upper half of the sky, once for each daylight.
// rgb is the light that the clouds send, and a is how much of the clear sky shows through them.

layout(local_size_x = BAKE_GROUP_SIZE, local_size_y = BAKE_GROUP_SIZE) in;
layout(binding = 0, rgba16f) writeonly uniform image2D panorama;
layout(binding = 0) uniform sampler3D billows;
layout(location = 0) uniform int steps;

// Kilometres. A small planet brings the horizon's clouds near enough to keep their shape.
const float planet = 900.0;
const float base = 1.3;
const float depth = 1.5;

float distance_to_altitude(float rise, float altitude) {
    return sqrt(planet * planet * rise * rise + altitude * (2.0 * planet + altitude)) - planet * rise;
}

float cloud_density(vec3 p, bool detailed) {
    float up = (p.y + dot(p.xz, p.xz) / (2.0 * planet) - base) / depth;
    float weather = 0.62 * textureLod(scene_noise, p.xz / 31.0 + 0.37, 0.0).r +
                    0.38 * textureLod(scene_noise, p.zx / 83.0, 0.0).g;
    float body = (weather - mix(0.66, 0.40, scene.cloud_cover)) * 6.0 - up * up * 1.1 - smoothstep(0.12, -0.02, up);
    if (body <= 0.0) return 0.0;
    body -= 0.62 * textureLod(billows, p / 2.9, 0.0).r + 0.26 * textureLod(billows, p.zxy / 1.03, 0.0).r;
    if (detailed) body -= 0.13 * textureLod(billows, p.yzx / 0.37, 0.0).r - 0.06;
    return clamp(body * 5.0, 0.0, 1.0) * smoothstep(1.0, 0.9, up);
}

vec4 cumulus(vec3 ray, float dither) {
    float from = distance_to_altitude(ray.y, base);
    float stride = min(distance_to_altitude(ray.y, base + depth) - from, 14.0) / float(steps);
    float toward_sun = dot(ray, scene.sun_direction);
    float phase = 0.55 + 0.30 * forward_scatter(toward_sun, 0.62);
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    for (int i = 0; i < steps && sum.a > 0.01; ++i) {
        float along = from + (float(i) + dither) * stride;
        vec3 p = ray * along;
        float density = cloud_density(p, true);
        if (density <= 0.0) continue;
        float shade = 0.10 * cloud_density(p + scene.sun_direction * 0.06, true) +
                      0.22 * cloud_density(p + scene.sun_direction * 0.22, false) +
                      0.50 * cloud_density(p + scene.sun_direction * 0.60, false);
        // The second term stands for light that has scattered many times.
        float sun = phase * exp(-9.0 * shade) + 0.30 * exp(-2.2 * shade);
        float up = clamp((p.y + dot(p.xz, p.xz) / (2.0 * planet) - base) / depth, 0.0, 1.0);
        vec3 light = scene.sun_colour * sun * 0.5 + scene.sky_light * mix(0.55, 1.0, up);
        light = mix(clear_sky(ray), light, exp(-along / 30.0));
        float through = exp(-density * stride * 11.0);
        sum.rgb += sum.a * (1.0 - through) * light;
        sum.a *= through;
    }
    return sum;
}

vec4 cirrus(vec3 ray) {
    vec2 p = ray.xz * distance_to_altitude(ray.y, 8.0);
    p = mat2(0.8, 0.6, -0.6, 0.8) * p + 9.0 * textureLod(scene_noise, p / 170.0, 0.0).rg;
    float streaks = 0.7 * textureLod(scene_noise, p / vec2(190.0, 60.0), 0.0).g +
                    0.3 * textureLod(scene_noise, p / vec2(120.0, 9.0), 0.0).b;
    float cover = 0.3 * smoothstep(0.50, 0.80, streaks) * smoothstep(0.02, 0.2, ray.y);
    float phase = 0.22 + 0.06 * forward_scatter(dot(ray, scene.sun_direction), 0.6);
    return vec4((scene.sun_colour * phase + 0.6 * scene.sky_light) * cover, 1.0 - cover);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(texel) + 0.5) / vec2(imageSize(panorama));
    float rise = uv.y * uv.y;
    float turn = uv.x * radians(360.0);
    vec3 ray = vec3(sin(turn), 0.0, cos(turn)) * sqrt(1.0 - rise * rise) + vec3(0.0, rise, 0.0);
    vec4 low = cumulus(ray, pixel_noise(vec2(texel)));
    vec4 high = cirrus(ray);
    vec4 clouds = vec4(low.rgb + low.a * high.rgb, low.a * high.a);
    imageStore(panorama, texel, mix(vec4(0.0, 0.0, 0.0, 1.0), clouds, smoothstep(0.0, 0.05, rise)));
}
