// The light on what isn't grass.

layout(binding = CASCADE_UNIT) uniform sampler2DArrayShadow cascade_maps;

float cascade_shadow(vec3 position, vec3 normal) {
    for (int i = 0; i < CASCADES && scene.cascade_texels[i] > 0.0; ++i) {
        vec3 lifted = position + (normal + scene.sun_direction) * 1.5 * scene.cascade_texels[i];
        vec3 at = (scene.cascades[i] * vec4(lifted, 1.0)).xyz;
        float outward = max(abs(at.x), abs(at.y));
        if (outward > 0.99 || at.z <= 0.0) continue;
        float texel = 0.6 / float(textureSize(cascade_maps, 0).x);
        float lit = 0.0;
        for (int tap = 0; tap < 4; ++tap) {
            vec2 uv = at.xy * 0.5 + 0.5 + vec2((tap & 1) * 2 - 1, (tap & 2) - 1) * texel;
            lit += 0.25 * textureGrad(cascade_maps, vec4(uv, float(i), at.z), vec2(0.0), vec2(0.0));
        }
        return i == CASCADES - 1 ? mix(lit, 1.0, smoothstep(0.8, 0.99, outward)) : lit;
    }
    return 1.0;
}

vec3 matte_light(vec3 normal, float sun, float sky) {
    return scene.sun_colour * (sun * max(dot(normal, scene.sun_direction), 0.0)) +
           sky * mix(scene.bounce_light, scene.sky_light, 0.5 + 0.5 * normal.y);
}
