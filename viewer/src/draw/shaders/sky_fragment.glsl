layout(binding = 0) uniform sampler2D panorama;
layout(location = 0) uniform mat3 screen_to_ray;

in vec2 screen;
out vec4 colour;

void main() {
    vec3 ray = normalize(screen_to_ray * vec3(screen * 2.0 - 1.0, 1.0));
    float disc = smoothstep(0.99990, 0.99996, dot(ray, scene.sun_direction));
    vec3 sky = clear_sky(ray) + scene.sun_colour * disc * 40.0;
    vec2 uv = vec2(atan(ray.x, ray.z + 1e-9) / radians(360.0) + scene.cloud_turn, sqrt(max(ray.y, 0.0)));
    vec4 clouds = ray.y > 0.0 ? textureLod(panorama, uv, 0.0) : vec4(0.0, 0.0, 0.0, 1.0);
    colour = vec4(misted_sky(sky * clouds.a + clouds.rgb, ray), 1.0);
}
