layout(location = 2) uniform vec3 albedo;

in vec3 position;
in vec3 outward;
out vec4 colour;

void main() {
    vec3 normal = normalize(outward);
    vec3 mirrored = reflect(normalize(position), normal);
    float sun = ground_sample(ground_relief, position.xz).z * under_clouds(position) * cascade_shadow(position, normal);
    float fresnel = 0.04 + 0.5 * pow(1.0 - clamp(dot(mirrored, normal), 0.0, 1.0), 5.0);
    vec3 around = mix(scene.bounce_light, clear_sky(mirrored), smoothstep(-0.1, 0.1, mirrored.y)) +
                  scene.sun_colour * sun * 12.0 * pow(max(dot(mirrored, scene.sun_direction), 0.0), 60.0);
    colour = vec4(through_air(mix(albedo * matte_light(normal, sun, 1.0), around, fresnel), position), 1.0);
}
