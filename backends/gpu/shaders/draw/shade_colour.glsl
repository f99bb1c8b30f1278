layout(location = 0) out vec4 colour;

void sward_shade(SwardFragment fragment) {
    colour = vec4(sward_light(fragment, sward_shadow(fragment.position)), fragment.alpha);
}
