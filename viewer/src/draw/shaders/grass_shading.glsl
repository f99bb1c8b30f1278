layout(location = 0) out vec4 grass_colour;

void sward_shade(SwardFragment fragment) {
    vec3 light = sward_light(fragment, through_leaves(sward_shadow(fragment.position)));
    grass_colour = vec4(through_air(light, fragment.position), fragment.alpha);
}
