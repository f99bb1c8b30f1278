// Marches a layer of cumulus into a panorama of the upper half of the sky, once for each daylight.
// rgb is the light that the clouds send, and a is how much of the clear sky shows through them.

layout(local_size_x = BAKE_GROUP_SIZE, local_size_y = BAKE_GROUP_SIZE) in;
layout(binding = 0, rgba16f) writeonly uniform image2D panorama;
layout(binding = 0) uniform sampler3D billows;
layout(location = 0) uniform int steps;
layout(location = 1) uniform ivec2 first_texel;

// Kilometres. A small planet brings the horizon's clouds near enough to keep their shape.
const float planet = 900.0;
const float base = 1.3;
const float depth = 1.5;

float distance_to_altitude(float rise, float altitude) {
    return sqrt(planet * planet * rise * rise + altitude * (2.0 * planet + altitude)) - planet * rise;
}

float share_of_depth(vec3 p) { return (p.y + dot(p.xz, p.xz) / (2.0 * planet) - base) / depth; }

// Positive inside a cloud, before billows are carved out of it.
float cloud_body(vec3 p) {
    float up = share_of_depth(p);
    float weather = 0.62 * textureLod(scene_noise, p.xz / 31.0 + 0.37, 0.0).r +
                    0.38 * textureLod(scene_noise, p.zx / 83.0, 0.0).g;
    return min((weather - mix(0.66, 0.40, scene.cloud_cover)) * 6.0 - up * up * 1.1 - fall(-0.02, 0.12, up),
               (1.0 - up) * 6.0);
}

float large_billows(vec3 p) {
    return 0.62 * textureLod(billows, p / 2.9, 0.0).r + 0.26 * textureLod(billows, p.zxy / 1.03, 0.0).r;
}

float density_of(float carved) { return clamp(carved * 5.0, 0.0, 1.0); }

vec4 cumulus(vec3 ray, float dither) {
    float from = distance_to_altitude(ray.y, base);
    float span = min(distance_to_altitude(ray.y, base + depth) - from, 12.0);
    float stride = span / float(steps);
    float phase = 0.55 + 0.30 * forward_scatter(dot(ray, scene.sun_direction), 0.62);
    vec3 air = clear_sky(ray);
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    for (float along = from + dither * stride; sum.a > 0.02; along += stride) {
        // Clear air is crossed in a loop of its own, which matters where neighbouring texels run in lockstep.
        float body = 0.0;
        while (along < from + span && (body = cloud_body(ray * along)) <= 0.0) {
            along += stride * (1.0 + floor(-0.35 * body / stride));
        }
        if (along >= from + span) break;
        vec3 p = ray * along;
        float wisps = 0.12 * textureLod(billows, p.yzx / 0.37, 0.0).r - 0.06;
        float density = density_of(body - large_billows(p) - wisps);
        vec3 near = p + scene.sun_direction * 0.12;
        float shade = 0.26 * density_of(cloud_body(near) - large_billows(near) - 0.5 * wisps) +
                      0.50 * density_of(0.6 * cloud_body(p + scene.sun_direction * 0.5) - 0.2);
        // The second term stands for light that has scattered many times.
        float sun = phase * exp(-9.0 * shade) + 0.30 * exp(-2.2 * shade);
        vec3 light = scene.sun_colour * sun * 0.5 + scene.sky_light * mix(0.55, 1.0, share_of_depth(p));
        float through = exp(-density * stride * 11.0);
        sum.rgb += sum.a * (1.0 - through) * mix(air, light, exp(-along / 30.0));
        sum.a *= through;
    }
    return vec4(sum.rgb, max(sum.a - 0.02, 0.0)) / 0.98;
}

vec4 cirrus(vec3 ray) {
    vec2 p = ray.xz * distance_to_altitude(ray.y, 8.0);
    p = mat2(0.8, 0.6, -0.6, 0.8) * p + 12.0 * textureLod(scene_noise, p / 420.0, 0.0).rg;
    float streaks = 0.8 * textureLod(scene_noise, p / vec2(230.0, 90.0), 0.0).g +
                    0.2 * textureLod(scene_noise, p / vec2(90.0, 20.0), 0.0).b;
    float cover = 0.22 * smoothstep(0.50, 0.85, streaks) * smoothstep(0.02, 0.2, ray.y);
    float phase = 0.22 + 0.06 * forward_scatter(dot(ray, scene.sun_direction), 0.6);
    return vec4((scene.sun_colour * phase + 0.6 * scene.sky_light) * cover, 1.0 - cover);
}

void main() {
    ivec2 texel = first_texel + ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(texel) + 0.5) / vec2(imageSize(panorama));
    float rise = uv.y * uv.y;
    float turn = uv.x * radians(360.0);
    vec3 ray = vec3(sin(turn), 0.0, cos(turn)) * sqrt(1.0 - rise * rise) + vec3(0.0, rise, 0.0);
    vec4 low = cumulus(ray, fract(dot(vec2(texel), vec2(0.7548777, 0.5698403))));
    vec4 high = cirrus(ray);
    vec4 clouds = vec4(low.rgb + low.a * high.rgb, low.a * high.a);
    imageStore(panorama, texel, mix(vec4(0.0, 0.0, 0.0, 1.0), clouds, smoothstep(0.0, 0.05, rise)));
}
