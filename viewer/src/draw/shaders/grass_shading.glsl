layout(location = 0) out vec4 grass_colour;

void sward_shade(SwardFragment fragment) {
    float lit = sward_shadow(fragment.position);
    // Close by the cascades hold every leaf, so the sun that they let through needn't be dimmed again with depth.
    float fleck = scene.cascade_texels[0] > 0.0 ? lit * fall(1.0, 16.0, dot(fragment.position, fragment.position)) : 0.0;
    float sunlight = through_leaves(lit) + fleck * 0.45 * (1.0 / max(fragment.occlusion, 0.25) - 1.0);
    grass_colour = vec4(through_air(sward_light(fragment, sunlight), fragment.position), fragment.alpha);
}
