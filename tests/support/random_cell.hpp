// Seeded cells that reach every corner of placement's range, for comparing its paths. They use no library
// randomness or transcendental function, so a seed gives the same cell on every platform.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "support/terrain.hpp"

namespace sward::testing {

class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(mix64(seed)) {}

    std::uint64_t bits() { return mix64(state_++); }
    double between(double low, double high) {
        return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
    }
    bool one_in(std::uint64_t n) { return bits() % n == 0; }
    template <class T>
    T pick(std::initializer_list<T> values) {
        return values.begin()[bits() % values.size()];
    }

private:
    std::uint64_t state_;
};

/// One variety in one cell.
struct CellCase {
    std::shared_ptr<const Surface> ground;
    Placement placement;
    Cell cell;
    std::vector<Area> exclusions;
    std::optional<Rect> region;
    double density_scale = 1;
    float rank_limit = 1;

    ScatterOptions options() const {
        return {.density_scale = density_scale, .exclusions = exclusions, .region = region, .rank_limit = rank_limit};
    }
};

inline void paint_at_random(Terrain& terrain, Dice& dice) {
    for (std::uint32_t layer = 0; layer < 3; ++layer) {
        if (dice.one_in(5)) continue;
        const int blot = dice.pick({1, 1, 5, 1000});
        const double contrast = dice.pick({1.0, 4.0});
        const double centre = layer == 0 ? 170 : 10;
        const std::uint64_t seed = dice.bits();
        const auto weight = [=](int i, int j) {
            return static_cast<int>(
                std::clamp(centre + (noise(i / blot, j / blot, seed) - 0.5) * 255 * contrast, 0.0, 255.0));
        };
        const std::uint32_t texels = dice.pick({1U, 1U, 2U});
        terrain.paints.push_back(
            {LayerId{layer}, weight, texels, dice.pick({LayerAlignment::posts, LayerAlignment::texel_centres})});
    }
}

/// Ground that covers a cell, or a part of it. Returns its mean height.
inline double shape_at_random(Terrain& terrain, const Rect& cell, Dice& dice) {
    const double size = cell.max.x - cell.min.x;
    const auto spacing = [&] {
        const double odd = dice.between(0.3, 3);
        return std::max(dice.pick({0.01, 0.2, 0.5, 0.7, 1.0, 1.0, 1.0, 2.5, 4.0, 30.0, 1000.0, odd}), size / 100);
    };
    terrain.spacing.x = spacing();
    terrain.spacing.z = dice.one_in(3) ? spacing() : terrain.spacing.x;
    const auto cover = [&](double from, double step, double& origin, std::uint32_t& quads) {
        origin = from + (dice.one_in(2) ? 0 : dice.between(-2 * step, size / 3));
        quads = static_cast<std::uint32_t>(size / step * dice.pick({0.5, 1.0, 1.0, 1.0})) + 3;
    };
    cover(cell.min.x, terrain.spacing.x, terrain.origin.x, terrain.quads.x);
    cover(cell.min.z, terrain.spacing.z, terrain.origin.z, terrain.quads.z);
    terrain.triangulation = static_cast<Triangulation>(dice.bits() % 5);

    const double steepness = dice.pick({0.0, 0.3, 1.0, 1.0, 2.0, 15.0, 900.0, 1e9});
    const double relief = std::min(steepness * terrain.spacing.x, 2 * limits::max_height - 2);
    const double room = limits::max_height - relief / 2 - 1;
    const double level = dice.one_in(3) ? dice.between(-room, room) : 0;
    const double voids = dice.one_in(5) ? 0.02 : 0;
    const std::uint64_t seed = dice.bits();
    terrain.height = [=](int i, int j) {
        if (noise(i, j, seed + 1) < voids)
            return static_cast<double>(std::bit_cast<float>(i % 2 == 0 ? 0x7fc00000U : 0xff800000U));
        return level + (noise(i, j, seed) - 0.5) * relief;
    };
    if (dice.one_in(4)) terrain.hole = [=](int i, int j) { return noise(i, j, seed + 2) < 0.1; };
    return level;
}

inline CellCase random_cell(std::uint64_t seed, double most_slots = 20'000) {
    Dice dice(seed);
    CellCase result;
    Grid grid{dice.bits(), dice.pick({1.0, 4.0, 7.3, 16.0, 16.0, 64.0})};
    if (dice.one_in(3)) grid.origin = {dice.between(-50, 50), dice.between(-50, 50)};
    const double reach = dice.pick({100.0, 990'000.0});
    result.cell = cell_at(grid, {dice.between(-reach, reach), dice.between(-reach, reach)});
    const Rect rect = cell_rect(grid, result.cell);
    Terrain terrain;
    const double level = shape_at_random(terrain, rect, dice);
    paint_at_random(terrain, dice);
    result.ground = terrain.whole();

    GrassType type{.name = "type"};
    if (!dice.one_in(4)) type.layer = LayerId{0};
    for (const LayerId layer : {LayerId{1}, LayerId{2}}) {
        if (dice.one_in(3)) type.suppressed_by.push_back(layer);
    }
    type.weight = dice.pick<Range>({{0, 1}, {0.15, 0.6}, {0.5, 0.5}, {0, 0}});
    const double density = std::min(dice.pick({0.05, 1.5, 11.1, 64.0, 64.0, 400.0, 1000.0}),
                                    most_slots / (grid.cell_size * grid.cell_size));
    Variety variety{.name = "variety", .density = density * dice.pick({1.0, 1.0, 0.3}), .grid_density = density};
    variety.jitter = dice.pick({0.0, 0.8, 1.0, 1.0});
    variety.scale = {0.5, 1.5};
    variety.slope = dice.pick<Range>({{0, 90}, {0, 90}, {0, 45}, {0, 30}, {20, 60}, {0, 0}, {0, 89.9}, {89, 90}});
    if (dice.one_in(4)) variety.altitude = {level - 0.2, level + 0.3};
    result.placement = placement_of(variety, type, grid);

    const auto point = [&] {
        return Vec2d{dice.between(rect.min.x, rect.max.x), dice.between(rect.min.z, rect.max.z)};
    };
    const double reach_of_shape = grid.cell_size / 5;
    const Shape shapes[] = {Circle{point(), reach_of_shape},
                            RotatedBox{point(), {reach_of_shape, reach_of_shape / 2}, dice.between(-400, 400)},
                            Polyline{{point(), point(), point()}, reach_of_shape / 2},
                            Polygon{{point(), point(), point(), point()}}};
    for (const Shape& shape : shapes) {
        if (dice.one_in(8)) result.exclusions.push_back(value_of(Area::create(shape)));
    }
    if (dice.one_in(6)) result.region = Rect{point(), {rect.max.x - reach_of_shape, rect.max.z + 1}};
    if (dice.one_in(4)) result.density_scale = dice.between(0, 1);
    return result;
}

/// The same cell, with a rank limit below 1.
inline CellCase thin_cell(std::uint64_t seed, double most_slots = 20'000) {
    CellCase result = random_cell(seed, most_slots);
    Dice dice(~seed);
    const auto odd = static_cast<float>(dice.between(0, 0.999));
    result.rank_limit = dice.pick({0.001F, 0.01F, 0.0625F, 0.2F, 0.25F, 0.5F, 0.9F, odd, odd});
    return result;
}

}  // namespace sward::testing
