#include "sward/plant_look.hpp"

#include <cmath>

#include "canopy/shared_rules.hpp"
#include "sward/blade_texture.hpp"

namespace sward {
namespace {

namespace rules = detail::glsl;

float byte_draw(std::uint32_t draws, int nth) { return static_cast<float>(draws >> 8 * nth & 0xff) / 255; }

Rgb blend(const Rgb& a, const Rgb& b, float share) {
    return {rules::mix(a.r, b.r, share), rules::mix(a.g, b.g, share), rules::mix(a.b, b.b, share)};
}

Rgb scaled(const Rgb& colour, float factor) { return {colour.r * factor, colour.g * factor, colour.b * factor}; }

}  // namespace

// The steps of the renderer's shape.glsl and clumps.glsl, at no distance.
PlantLook look_of(const Look& look, const PatchFrame& frame, const Instance& instance) {
    const Plant plant = decode(frame, instance);
    const std::uint32_t draws = mix32(instance.traits & 0xffffff00);
    const float blur_x = (static_cast<float>(mix32(draws) & 0xffff) / 65535 - 0.5F) * 0.3F;
    const float blur_z = (static_cast<float>(mix32(draws) >> 16) / 65535 - 0.5F) * 0.3F;
    const Vec2d at{plant.position.x / look.clump_size, plant.position.z / look.clump_size};
    const Vec2d square{std::floor(at.x), std::floor(at.z)};
    const rules::SwardClumpPoint point = rules::sward_clump_point(
        static_cast<int>(square.x), static_cast<int>(square.z), static_cast<float>(at.x - square.x) + blur_x,
        static_cast<float>(at.z - square.z) + blur_z);
    const rules::SwardClump clump = rules::sward_nearest_clump(point);
    const rules::SwardDrift drift = rules::sward_drift_at(point, 0);
    const std::uint32_t clump_draws = rules::sward_clump_draws(clump.hash);

    float stature = rules::sward_clump_factor(look.clump_height, byte_draw(clump_draws, 0), drift.height) *
                    rules::sward_own_factor(look.height_variation, byte_draw(draws, 0));
    if (!look.mesh)
        stature *=
            rules::sward_rim_factor(look.tufting, std::hypot(clump.outward_x - blur_x, clump.outward_z - blur_z));
    const float size = plant.scale * stature * rules::sward_edge_factor(look.edge_height, plant.weight);
    float brightness =
        rules::sward_brightness(look.colour_variation, plant.tint, look.clump_colour, byte_draw(clump_draws, 2));
    if (look.mesh) {
        return {.size = size * look.growth,
                .width = size * look.growth,
                .brightness = brightness * rules::sward_relative_shade(stature),
                .wash = rules::sward_wash(look.wash, byte_draw(draws, 3)),
                .tilt = rules::sward_mesh_tilt(look.tilt, byte_draw(draws, 1)),
                .tilt_direction = 360 * byte_draw(draws, 2)};
    }

    const float dryness = rules::sward_dryness(look.dryness, rules::sward_dry_drift(point, 0, drift), look.clump_colour,
                                               byte_draw(clump_draws, 3));
    const float dead = rules::sward_is_dead(look.dryness, byte_draw(draws, 3)) ? 1 : 0;
    brightness *= rules::sward_stature_shade(stature);
    const BladeColours colours = blade_colours(look);
    return {.size = size,
            .width = plant.scale * rules::sward_width_factor(plant.tint),
            .brightness = brightness,
            .root_colour = scaled(blend(colours.root, scaled(look.dry_colour, 0.5F), dead * 0.7F), brightness),
            .tip_colour = scaled(blend(colours.tip, look.dry_colour, rules::max(dryness, dead)), brightness)};
}

}  // namespace sward
