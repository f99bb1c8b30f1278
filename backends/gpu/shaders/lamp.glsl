// A leaf lit by a point or a spot light. It follows field.glsl.

// As three vec4s, so that an array of them can stand in a std140 block.
struct SwardLamp {
    vec3 position;   // in the space of the leaf's position
    float range;     // where its light ends, in metres
    vec3 colour;     // at 1 m, in the units of the sun's colour
    float inner;     // cosines of the angles from its axis between which it fades
    vec3 direction;  // of unit length
    float outer;
};

SwardLamp sward_point_lamp(vec3 position, vec3 colour, float range) {
    return SwardLamp(position, range, colour, -1.0, vec3(0.0, -1.0, 0.0), -2.0);
}

// The angles are from its axis, in radians.
SwardLamp sward_spot_lamp(vec3 position, vec3 colour, float range, vec3 direction, float inner, float outer) {
    return SwardLamp(position, range, colour, cos(inner), normalize(direction), cos(outer));
}

// The radiance that a lamp adds, from what a G-buffer holds. `material` is occlusion, roughness and translucency.
vec3 sward_lamp_light(SwardLamp lamp, vec3 position, vec3 normal, vec3 to_eye, vec3 albedo, vec3 material) {
    vec3 to_lamp = lamp.position - position;
    // No lamp is smaller than a bulb.
    float square = max(dot(to_lamp, to_lamp), 0.0025);
    to_lamp *= inversesqrt(square);
    float way = square / max(lamp.range * lamp.range, 1e-8);
    float fade = max(1.0 - way * way, 0.0);
    float cone = clamp((dot(-to_lamp, lamp.direction) - lamp.outer) / max(lamp.inner - lamp.outer, 1e-4), 0.0, 1.0);
    // The grass in between shades a lamp as it does the sun, unless the lamp is down among the blades.
    float open = mix(1.0, material.x, min(square, 1.0));

    float facing = dot(normal, to_lamp);
    float behind = 0.5 - 0.5 * dot(to_eye, to_lamp);
    float reflected = max(facing * 0.85 + 0.2, 0.0);
    float through = max(0.25 - facing, 0.0) * (0.7 + behind * behind * behind) * material.z;
    vec3 miss = normalize(to_eye + to_lamp + normal * 1e-3) - normal;
    float roughness = max(material.y, 0.05);
    float highlight = 0.05 * exp2(-2.0 * dot(miss, miss) / (roughness * roughness * roughness)) * clamp(facing * 3.0, 0.0, 1.0);
    return lamp.colour * (fade * fade * cone * cone * open / square) * (albedo * (reflected + through * sward_through_tint) + highlight);
}
