// For each place around the eye: the height above the eye at which the mist lies (r), how thick it is (g), and how much
// of the sun it sees (b). It lies at the mean height of the ground around, so it fills hollows and leaves crests clear.

layout(local_size_x = BAKE_GROUP_SIZE, local_size_y = BAKE_GROUP_SIZE) in;
layout(binding = 0, rgba16f) writeonly uniform image2D bed;

void main() {
    vec2 offset = mist_offset((vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(bed)));
    const int taps = 16;
    float radius = 120.0 + 24.0 * scene.mist_height;
    float level = floor(log2(0.15 * radius * scene.posts_per_metre.x));
    float here = ground_height(offset, level, -1e4);
    float mean = 0.0;
    for (int i = 0; i < taps; ++i) {
        vec2 away = vec2(sin(float(i) * 2.4), cos(float(i) * 2.4)) * (radius * sqrt((float(i) + 0.5) / float(taps)));
        mean += ground_height(offset + away, level, here) / float(taps);
    }
    vec2 uv = scene.mist_origin + offset / MIST_PERIOD;
    float blur = max(log2(length(offset) / 40.0), 1.0);
    vec4 wisps = textureLod(scene_noise, uv, blur) - 0.5;
    float sun = ground_sample(ground_relief, on_ground_maps(offset)).z * under_clouds(vec3(offset.x, 0.0, offset.y));
    imageStore(bed, ivec2(gl_GlobalInvocationID.xy),
               vec4(mean + 5.0 * scene.mist_height * wisps.b, exp2(7.0 * wisps.r + 3.0 * wisps.a), sun, 0.0));
}
