// A host that paints its grass from images, and keeps a far map of it.
#include <sward/canopy.hpp>
#include <sward/condition.hpp>
#include <sward/far_map.hpp>
#include <sward/residency.hpp>

#include "../compat/host.hpp"

int main() {
    using namespace compat;
    sward::System system = four_cells({});
    const sward::Canopy& canopy = system.canopy();
    const sward::FarMapDesc desc{.rect = {{0, 0}, {32, 32}}, .size = {4, 4}};
    const sward::FarMapVersion version = value_of(canopy.stale_since({})).version;
    const sward::FarMap before = value_of(canopy.bake_far_map(desc));
    REQUIRE(before.texels.size() == 16 && before.texels[0].thickness > 0);

    const sward::Rect corner{{0, 0}, {8, 8}};
    const std::uint8_t white[] = {255};
    const std::uint8_t blue[] = {0, 0, 255, 255};
    check(system.condition().paint_dryness({corner, {1, 1}, white}));
    check(system.condition().paint_height_scale({corner, {1, 1}, white}, {0, 2}));
    check(system.condition().paint_tint({corner, {1, 1}, blue}));
    REQUIRE(value_of(canopy.stale_since(version)).grass == std::vector{corner});
    const sward::FarMap after = value_of(canopy.bake_far_map(desc));
    REQUIRE(after.texels[0].colour.b > 0.5F && after.heights[0] > 1.9F * before.heights[0]);
    REQUIRE(sward::residency(system.types(), system.settings()).needed > canopy.grass_distance());
}
