// Shapes against the slots of a cell, as exclusions and as queries. `Area::contains` is the definition.
#include <gtest/gtest.h>

#include <algorithm>

#include "scatter/area_plants.hpp"
#include "support/painted_ground.hpp"
#include "support/random_cell.hpp"

namespace sward::testing {
namespace {

/// Hair-thin to larger than the rectangle, and often with its points on a grid, so that edges run along rows of slots.
Area random_area(Dice& dice, const Rect& rect) {
    const double size = rect.max.x - rect.min.x;
    const bool snapped = dice.one_in(3);
    const auto along = [&](double from) {
        const double share = dice.between(-0.3, 1.3);
        return from + size * (snapped ? std::floor(share * 4) / 4 : share);
    };
    const auto point = [&] { return Vec2d{along(rect.min.x), along(rect.min.z)}; };
    const auto extent = [&] { return size * dice.pick({0.001, 0.02, 0.1, 0.25, 0.8}); };
    std::vector<Vec2d> points(dice.pick<std::size_t>({3, 4, 7, 40}));
    std::ranges::generate(points, point);
    const Shape shapes[] = {Circle{point(), extent()},
                            RotatedBox{point(), {extent(), extent()}, dice.pick({0.0, 90.0, 45.0, 1e-9, 200.5})},
                            Polyline{points, extent() / 4}, Polygon{points}};
    return value_of(Area::create(shapes[dice.bits() % 4]));
}

bool rooted_in(const Area& area, const Plant& plant) { return area.contains({plant.position.x, plant.position.z}); }

std::vector<Plant> plants_of(const CellCase& cell, const ScatterOptions& options) {
    std::vector<Instance> instances;
    scatter(cell.placement, *cell.ground, cell.cell, instances, options);
    const PatchFrame frame = frame_of(cell.placement, *cell.ground, cell.cell);
    std::vector<Plant> plants;
    plants.reserve(instances.size());
    for (const Instance& instance : instances) plants.push_back(decode(frame, instance));
    return plants;
}

TEST(Areas, AnExclusionTakesAndAQueryFindsExactlyThePlantsRootedInIt) {
    std::size_t found = 0;
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        CellCase cell = seed % 4 == 0 ? thin_cell(seed, 8000) : random_cell(seed, 8000);
        cell.region.reset();
        const std::vector<Plant> all = plants_of(cell, cell.options());
        Dice dice(seed + 1000);
        for (const Path path : {Path::simd, Path::simd, Path::reference}) {
            const Area area = random_area(dice, cell_rect(cell.placement.grid, cell.cell));
            std::vector<Plant> inside;
            std::vector<Plant> outside;
            for (const Plant& plant : all) (rooted_in(area, plant) ? inside : outside).push_back(plant);
            std::ranges::sort(inside, {}, &Plant::id);
            found += inside.size();

            ScatterOptions options = cell.options();
            options.path = path;
            detail::AreaPlants answer(area);
            answer.add(cell.placement, *cell.ground, cell.cell, options);
            ASSERT_TRUE(answer.plants() == inside) << "seed " << seed;

            std::vector<Area> exclusions = cell.exclusions;
            exclusions.push_back(area);
            options.exclusions = exclusions;
            ASSERT_TRUE(plants_of(cell, options) == outside) << "seed " << seed;
        }
    }
    EXPECT_GT(found, 30'000U);
}

TEST(Areas, AQueryGivesEachPlantOnceInTheOrderOfIdsHoweverTheGroundIsCut) {
    const Terrain terrain = rough();
    const Area ring = value_of(Area::create(Polyline{{{3, 3}, {44, 9}, {37, 45}, {8, 30}, {3, 3}}, 2}));
    const Placement placements[] = {placement_of({.name = "a", .density = 9.0}),
                                    placement_of({.name = "b", .density = 2.0})};
    std::vector<Plant> expected;
    for (const Placement& placement : placements) {
        for (const Plant& plant : plants_on(*terrain.whole(), placement)) {
            if (rooted_in(ring, plant)) expected.push_back(plant);
        }
    }
    std::ranges::sort(expected, {}, &Plant::id);
    ASSERT_GT(expected.size(), 2000U);

    Chunks chunks = terrain.chunks(7);
    chunks.push_back(chunks.front());
    detail::AreaPlants answer(ring);
    for (const auto& chunk : chunks) {
        for (const Cell cell : detail::cells_under(ring, {}, chunk->bounds())) {
            for (const Placement& placement : placements) answer.add(placement, *chunk, cell, {});
        }
    }
    EXPECT_TRUE(answer.plants() == expected);
}

TEST(Areas, ThousandsOfSmallExclusionsEachTakeTheirOwn) {
    CellCase cell{rough().whole(), placement_of({.density = 16.0})};
    std::vector<Plant> expected = plants_of(cell, {});
    Dice dice(1);
    for (int count = 0; count < 2000; ++count) {
        const Area& area = cell.exclusions.emplace_back(
            value_of(Area::create(Circle{{dice.between(-2, 18), dice.between(-2, 18)}, dice.between(0.01, 0.3)})));
        std::erase_if(expected, [&](const Plant& plant) { return rooted_in(area, plant); });
    }
    EXPECT_NEAR(static_cast<double>(expected.size()), 2500, 500);
    for (const Path path : {Path::simd, Path::reference}) {
        EXPECT_TRUE(plants_of(cell, {.exclusions = cell.exclusions, .path = path}) == expected);
    }
}

TEST(Areas, ReachTheCellsThatTheyTouchAndNoOthers) {
    const Grid grid{.cell_size = 7.3, .origin = {1.5, -2}};
    const Rect chunk{{-40, -40}, {60, 60}};
    Dice dice(2);
    for (int round = 0; round < 300; ++round) {
        const Area area = random_area(dice, chunk);
        std::vector<Cell> touched;
        for_each_cell(grid, chunk, [&](Cell cell) {
            if (area.touches(cell_rect(grid, cell))) touched.push_back(cell);
        });
        ASSERT_EQ(detail::cells_under(area, grid, chunk), touched) << "round " << round;
    }
}

}  // namespace
}  // namespace sward::testing
