// Marches the mist from the eye to each place on the ground (slice 0) and along each ray to the sky (slice 1).
// rgb is the light that it sends, and a is how much shows through it.

layout(local_size_x = BAKE_GROUP_SIZE, local_size_y = BAKE_GROUP_SIZE) in;
layout(binding = 0, rgba16f) writeonly uniform image2DArray map;
layout(binding = 0) uniform sampler2D bed;

vec3 end_of_ray(vec2 uv) {
    if (gl_GlobalInvocationID.z == 0u) {
        vec2 offset = mist_offset(uv);
        float height = ground_height(offset, 0.0, textureLod(bed, uv, 0.0).r);
        return vec3(offset.x, height + 0.3, offset.y);
    }
    // The inverse of the mapping in misted_sky.
    float outward = max(length(uv - 0.5), 1e-6);
    float root = max(1.0 - outward / mist_rim, 0.0);
    float rise = root * root;
    vec2 plan = (uv - 0.5) * (sqrt(1.0 - rise * rise) / outward);
    return vec3(plan.x, rise, plan.y) * min(scene.horizon_distance, (100.0 + 12.0 * scene.mist_height) / max(rise, 1e-4));
}

// The logarithm of the mist's density at a height. Deep in a hollow it gets no thicker.
float thinness(float height, vec4 lying) { return min((lying.r - height) / scene.mist_height - 1.0, 0.5); }

void main() {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(map).xy);
    if (length(uv - 0.5) > 0.51) return;
    vec3 end = end_of_ray(uv);
    float range = max(length(end), 1e-3);
    vec3 ray = end / range;
    float toward_sun = dot(ray, scene.sun_direction);
    vec3 sunlit = scene.sun_colour * (0.075 + 0.05 * forward_scatter(toward_sun, 0.6) + 0.012 * forward_scatter(toward_sun, 0.92));
    vec3 air = clear_sky(ray);
    vec3 shaded = 0.55 * scene.sky_light + 0.3 * air;

    const int steps = 20;
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    float along = 0.0;
    float before = thinness(0.0, textureLod(bed, vec2(0.5), 0.0));
    for (int i = 1; i <= steps; ++i) {
        float next = range * float(i * i) / float(steps * steps);
        vec4 lying = textureLod(bed, mist_uv(ray.xz * next), 0.0);
        float now = thinness(ray.y * next, lying);
        // The mean of an exponential, so that a step may be much longer than the mist is deep.
        float change = max(abs(now - before), 0.01);
        float density = exp2(max(now, before)) * (1.0 - exp2(-change)) / (0.6931 * change);
        // Thinner about the eye, where it would only grey the depths of the grass.
        density *= lying.g * mix(0.15, 1.0, smoothstep(8.0, 90.0, next));
        float through = exp2(-scene.mist * density * (next - along));
        sum.rgb += sum.a * (1.0 - through) * mix(air, shaded + sunlit * lying.b, exp2(-next * scene.haze));
        sum.a *= through;
        along = next;
        before = now;
    }
    imageStore(map, ivec3(gl_GlobalInvocationID), sum);
}
