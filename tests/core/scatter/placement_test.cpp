// Where plants stand, and how many.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <numbers>
#include <set>

#include "support/painted_ground.hpp"

namespace sward::testing {
namespace {

double count_of(const std::vector<Plant>& plants) { return static_cast<double>(plants.size()); }

double count_in(const std::vector<Plant>& plants, const Rect& rect) {
    return static_cast<double>(std::ranges::count_if(
        plants, [&](const Plant& plant) { return rect.contains({plant.position.x, plant.position.z}); }));
}

Tally tally_of(const Surface& surface, const Placement& placement, ScatterOptions options = {}) {
    Tally tally;
    options.tally = &tally;
    for_each_cell(placement.grid, surface.bounds(), [&](Cell cell) {
        std::vector<Instance> instances;
        scatter(placement, surface, cell, instances, options);
    });
    return tally;
}

Terrain evenly_painted(int weight) {
    return {.quads = {32, 32}, .paints = {{paint, [weight](int, int) { return weight; }}}};
}

/// Every plant of `part` is in `whole`, with the same draws.
void expect_strict_subset(const std::vector<Plant>& part, const std::vector<Plant>& whole) {
    ASSERT_GT(part.size(), 0U);
    ASSERT_LT(part.size(), whole.size());
    std::map<InstanceId, Plant> by_id;
    for (const Plant& plant : whole) by_id[plant.id] = plant;
    for (Plant plant : part) {
        ASSERT_TRUE(by_id.contains(plant.id));
        plant.weight = by_id[plant.id].weight;
        ASSERT_TRUE(plant == by_id[plant.id]);
    }
}

TEST(Placement, TheFourQuadrantsAroundTheOriginMatchInCountAndDifferInPattern) {
    const auto plants = plants_on(*Terrain{.origin = {-32, -32}, .quads = {64, 64}}.whole(), placement_of({}));
    std::map<Cell, int> counts;
    std::set<std::pair<double, double>> folded;
    for (const Plant& plant : plants) {
        ++counts[plant.id.cell];
        ASSERT_EQ(cell_at({}, {plant.position.x, plant.position.z}), plant.id.cell);
        folded.emplace(std::abs(plant.position.x), std::abs(plant.position.z));
    }
    EXPECT_EQ(counts.size(), 16U);
    for (const auto& [cell, count] : counts) EXPECT_EQ(count, 16 * 16 * 16);
    // A mirrored cell would fold 4,096 roots onto others; chance folds next to none.
    EXPECT_GE(folded.size() + 3, plants.size());
}

TEST(Placement, RootsAndNormalsAreThoseOfTheDrawnTrianglesOnSaddles) {
    // Each quad is a saddle, on which the two diagonals and the bilinear patch differ as much as they can.
    const auto post = [](int i, int j) { return (i + j) % 2 == 0 ? 0.0 : 0.25; };
    const auto drawn = [&](Triangulation kind, double u, double v) {
        const int i = static_cast<int>(u);
        const int j = static_cast<int>(v);
        const double s = u - i;
        const double t = v - j;
        const double even = post(i, j);
        const double odd = post(i + 1, j);
        if (kind == Triangulation::bilinear) return even + (odd - even) * (s + t - 2 * s * t);
        const bool main = kind == Triangulation::main_diagonal ||
                          (kind == Triangulation::alternating && (i + j) % 2 == 0) ||
                          (kind == Triangulation::alternating_anti && (i + j) % 2 != 0);
        return main ? even + (odd - even) * std::abs(s - t) : odd + (even - odd) * std::abs(s + t - 1);
    };
    for (const Vec2d spacing : {Vec2d{0.2, 0.2}, Vec2d{4, 4}, Vec2d{1, 2.5}}) {
        for (const Triangulation kind :
             {Triangulation::main_diagonal, Triangulation::anti_diagonal, Triangulation::alternating,
              Triangulation::alternating_anti, Triangulation::bilinear}) {
            SCOPED_TRACE(::testing::Message() << spacing.x << " m, kind " << static_cast<int>(kind));
            const Terrain terrain{.spacing = spacing, .quads = {10, 10}, .triangulation = kind, .height = post};
            const auto plants = plants_on(*terrain.whole(), placement_of({.density = 40 / spacing.z}));
            ASSERT_GT(plants.size(), 700U);
            int wrong_normals = 0;
            for (const Plant& plant : plants) {
                const auto at = [&](double dx, double dz) {
                    return drawn(kind, (plant.position.x + dx) / spacing.x, (plant.position.z + dz) / spacing.z);
                };
                ASSERT_NEAR(plant.position.y, at(0, 0), 0.0005);
                constexpr double nudge = 1e-7;
                const double off_x = (at(nudge, 0) - at(0, 0)) / nudge + plant.normal.x / plant.normal.y;
                const double off_z = (at(0, nudge) - at(0, 0)) / nudge + plant.normal.z / plant.normal.y;
                wrong_normals += std::hypot(off_x, off_z) > 0.005 ? 1 : 0;
            }
            // A root within micrometres of a crease may take either side's.
            EXPECT_LE(wrong_normals, 2);
        }
    }
}

TEST(Placement, AMapThatEndsInsideCellsIsFilledToItsEdgeAndNoFurther) {
    Terrain terrain = evenly_painted(255);
    terrain.quads = {125, 200};
    const auto plants = plants_on(*terrain.whole(), placement_of({.density = 4.0}, painted));
    EXPECT_EQ(count_in(plants, terrain.bounds()), count_of(plants));
    EXPECT_EQ(count_in(plants, {{124, 0}, {125, 200}}), 4 * 200);
    EXPECT_EQ(count_in(plants, {{0, 199}, {125, 200}}), 4 * 125);
    EXPECT_EQ(count_of(plants), 4 * 125 * 200);
}

TEST(Placement, AHoleBaresItsQuadAndANonFiniteHeightTheFourAroundIt) {
    const Terrain terrain{.height = [](int i, int j) { return i == 12 && j == 3 ? HUGE_VAL : 0; },
                          .hole = [](int i, int j) { return i == 5 && j == 9; }};
    for (const Path path : {Path::reference, Path::simd}) {
        const auto plants = plants_on(*terrain.whole(), placement_of({}), {.path = path});
        EXPECT_EQ(count_in(plants, {{5, 9}, {6, 10}}), 0);
        EXPECT_EQ(count_in(plants, {{11, 2}, {13, 4}}), 0);
        EXPECT_EQ(count_of(plants), 16 * (256 - 5));
    }
}

TEST(Placement, GrassIsCentredOnOnePaintedTexel) {
    for (const LayerAlignment alignment : {LayerAlignment::posts, LayerAlignment::texel_centres}) {
        const Terrain terrain{
            .spacing = {3, 3},
            .paints = {{paint, [](int i, int j) { return i == 13 && j == 7 ? 255 : 0; }, 2, alignment}}};
        const auto plants = plants_on(*terrain.whole(), placement_of({.density = 400.0}, painted));
        ASSERT_GT(plants.size(), 500U);
        Vec2d sum;
        for (const Plant& plant : plants) sum = {sum.x + plant.position.x, sum.z + plant.position.z};
        const double half = alignment == LayerAlignment::posts ? 0 : 0.5;
        EXPECT_NEAR(sum.x / count_of(plants) / 1.5, 13 + half, 0.05);
        EXPECT_NEAR(sum.z / count_of(plants) / 1.5, 7 + half, 0.05);
    }
}

TEST(Placement, ALineThatIsFinerThanThePostsComesOutThinAndUnbroken) {
    // A circle 13 cm wide, in texels of 5 cm.
    const auto off_line = [](double x, double z) { return std::abs(std::hypot(x - 10, z - 10) - 9.15); };
    const auto weight = [&](int i, int j) { return off_line(i * 0.05, j * 0.05) < 0.065 ? 255 : 0; };
    const auto ground = Terrain{.quads = {20, 20}, .paints = {{paint, weight, 20}}}.whole();
    const Placement line = placement_of({.density = 1000.0}, {.layer = paint, .weight = {0.4, 0.6}});
    std::array<int, 360> by_degree{};
    for (const Plant& plant : plants_on(*ground, line)) {
        ASSERT_LT(off_line(plant.position.x, plant.position.z), 0.11);
        const double angle = std::atan2(plant.position.z - 10, plant.position.x - 10);
        ++by_degree[static_cast<std::size_t>(angle * 180 / std::numbers::pi + 180) % 360];
    }
    EXPECT_GT(std::ranges::min(by_degree), 10);
}

TEST(Placement, MeanDensityIsTheRequestAtEveryCellSize) {
    for (const double cell_size : {1.0, 7.3, 16.0, 64.0}) {
        for (const double density : {0.01, 0.05, 0.7, 11.1, 400.0, 1000.0}) {
            // Enough for 2% to be four standard deviations.
            constexpr double expected = 40'000;
            const double side = std::sqrt(expected / density);
            if (side / cell_size > 300) continue;
            const Terrain terrain{.spacing = {side / 8, side / 8}, .quads = {8, 8}};
            const Tally tally =
                tally_of(*terrain.whole(), placement_of({.density = density}, {}, {.cell_size = cell_size}));
            EXPECT_NEAR(static_cast<double>(tally.placed), expected, expected * 0.02)
                << density << " in cells of " << cell_size;
        }
    }
}

TEST(Placement, TheSparsestGrassInTheSmallestCellsKeepsItsDensity) {
    const Placement placement = placement_of({.density = 0.01}, {}, {.cell_size = 1});
    EXPECT_NEAR(density_at(placement, *Terrain{}.whole(), {3, 3}).per_square_metre, 0.01, 1e-5);
}

TEST(Placement, ASlopeExactlyAtALimitPassesAndOneBeyondItDoesNot) {
    for (const double degrees : {5.0, 30.0, 45.0, 60.0, 85.0}) {
        for (const double heading : {0.0, 0.6, 2.0, 4.0}) {
            const double rise = std::tan(degrees * std::numbers::pi / 180);
            const auto ground = Terrain{.height = [=](int i, int j) {
                                    return rise * (i * std::cos(heading) + j * std::sin(heading));
                                }}.whole();
            const auto refused = [&](Range slope) {
                const Placement placement = placement_of({.density = 4.0, .slope = slope});
                const Tally tally = tally_of(*ground, placement);
                EXPECT_EQ(tally_of(*ground, placement, {.path = Path::reference}), tally) << degrees;
                return tally[Refusal::slope];
            };
            EXPECT_EQ(refused({degrees, degrees}), 0U) << degrees;
            EXPECT_EQ(refused({0, degrees - 0.1}), 1024U) << degrees;
            EXPECT_EQ(refused({degrees + 0.1, 90}), 1024U) << degrees;
        }
    }
}

TEST(Placement, ACliffBetweenTwoPostsGrowsOnItsFace) {
    for (const Range cliff : {Range{0, 900}, Range{-32'000, 32'000}}) {
        const Terrain terrain{.height = [=](int i, int) { return i <= 8 ? cliff.min : cliff.max; }};
        const auto plants = plants_on(*terrain.whole(), placement_of({}));
        ASSERT_EQ(plants.size(), 4096U);
        EXPECT_TRUE(plants_on(*terrain.whole(), placement_of({}), {.path = Path::reference}) == plants);
        for (const Plant& plant : plants) {
            const double up = (plant.position.y - cliff.min) / (cliff.max - cliff.min);
            ASSERT_NEAR(up, std::clamp(plant.position.x - 8, 0.0, 1.0), 1e-4);
            ASSERT_NEAR(plant.normal.x, std::floor(plant.position.x) == 8 ? -1 : 0, 1e-4);
        }
        EXPECT_EQ(tally_of(*terrain.whole(), placement_of({.slope = {0, 89}}))[Refusal::slope], 256U);
    }
}

TEST(Placement, CuttingTerrainIntoChunksNeverChangesTheGrass) {
    for (const Vec2d origin : {Vec2d{-100, -100}, Vec2d{999'000.3, -999'900.77}}) {
        const auto blotchy = [](int i, int j) { return static_cast<int>(255 * noise(i, j, 2)); };
        const Terrain terrain{.origin = origin,
                              .spacing = {0.7, 0.45},
                              .quads = {260, 260},
                              .triangulation = Triangulation::alternating,
                              .height = [](int i, int j) { return noise(i, j, 1) / 3 + i * 0.1; },
                              .paints = {{paint, blotchy, 2, LayerAlignment::texel_centres}}};
        const Placement placement = placement_of({.density = 3.0, .slope = {0, 30}}, painted);
        const Digest whole = digest_of({terrain.whole()}, placement);
        ASSERT_NE(whole, Digest{});
        for (const std::uint32_t quads : {63U, 64U, 127U, 255U}) {
            EXPECT_EQ(digest_of(terrain.chunks(quads), placement), whole) << quads;
        }
    }
}

TEST(Placement, AVarietysPatternFollowsItsIdentityAndNotItsPlaceInTheList) {
    const Variety fescue{.name = "fescue"};
    const Variety clover{.name = "clover"};
    const Chunks ground{Terrain{}.whole()};
    const auto digest = [&](const GrassType& type, std::size_t index) {
        return digest_of(ground, placement_of(type.varieties[index], type));
    };
    const GrassType first{.name = "meadow", .varieties = {{.name = "daisy"}, fescue, clover}};
    const GrassType second{.name = "meadow", .varieties = {clover, fescue}};
    EXPECT_EQ(digest(first, 2), digest(second, 0));
    EXPECT_EQ(digest(first, 1), digest(second, 1));
    EXPECT_NE(digest(second, 0), digest(second, 1));

    const GrassType renamed{.name = "lawn",
                            .varieties = {clover, {.name = "new", .id = variety_id("meadow", "clover")}}};
    EXPECT_NE(digest(renamed, 0), digest(second, 0));
    EXPECT_EQ(digest(renamed, 1), digest(second, 0));
    EXPECT_NE(variety_id("ab", "c"), variety_id("a", "bc"));
}

TEST(Placement, JitterKeepsEachCandidateInsideItsSlot) {
    for (const double jitter : {0.0, 0.5, 1.0}) {
        const Placement placement = placement_of({.density = 11.1, .jitter = jitter});
        const std::uint32_t side = placement.slots_per_side;
        double farthest = 0;
        for (std::uint32_t slot = 0; slot < side * side; ++slot) {
            const Vec2d point = candidate_at(placement, {-1, 0}, slot).point;
            const std::uint32_t row = slot / side;
            farthest = std::max({farthest, std::abs((point.x + 16) / 16 * side - slot % side - 0.5),
                                 std::abs(point.z / 16 * side - row - 0.5)});
        }
        EXPECT_LT(farthest, 0.5);
        EXPECT_NEAR(farthest, jitter / 2, 0.003);
    }
}

TEST(Placement, LessWeightScaleOrDensityGivesASubsetWithTheSameDraws) {
    const Variety variety{.density = {3.0, 6.0, 9.0, 12.0}, .grid_density = 20, .scale = {0.5, 2}};
    const auto ground = evenly_painted(200).whole();
    const Placement placement = placement_of(variety, painted);
    const auto whole = plants_on(*ground, placement);
    expect_strict_subset(plants_on(*evenly_painted(199).whole(), placement), whole);
    expect_strict_subset(plants_on(*ground, placement, {.density_scale = 0.97}), whole);
    expect_strict_subset(plants_on(*ground, value_of(make_placement({}, painted, variety, 1))), whole);
    Variety tuned = variety;
    tuned.density = 19.0;
    expect_strict_subset(whole, plants_on(*ground, placement_of(tuned, painted)));
}

TEST(Placement, TheShareThatGrowsIsTheSmoothstepOfTheWeightLessWhatSuppressesIt) {
    GrassType type = painted;
    type.weight = {0.2, 0.8};
    type.suppressed_by = {LayerId{7}, LayerId{8}};
    const Placement placement = placement_of({.density = 64.0}, type);
    for (const int weight : {0, 51, 90, 128, 190, 204, 230}) {
        Terrain terrain = evenly_painted(weight + 25);
        terrain.paints.push_back({LayerId{7}, [](int, int) { return 25; }});
        const double t = std::clamp((weight / 255.0 - 0.2) / 0.6, 0.0, 1.0);
        const double share = t * t * (3 - 2 * t);
        const Tally tally = tally_of(*terrain.whole(), placement);
        EXPECT_EQ(tally.candidates, 65'536U);
        EXPECT_NEAR(static_cast<double>(tally.placed) / 65'536, share, t > 0.001 && t < 0.999 ? 0.008 : 0) << weight;
        const Density density = density_at(placement, *terrain.whole(), {5, 5});
        EXPECT_NEAR(density.per_square_metre, 64 * share, 0.15);
        EXPECT_NEAR(density.weight, weight / 255.0, 1e-9);
    }
}

TEST(Placement, NothingGrowsAtWeightZeroEvenWithAnEmptyWindowOrWithoutTheLayer) {
    GrassType type = painted;
    type.weight = {0, 0};
    EXPECT_EQ(tally_of(*evenly_painted(0).whole(), placement_of({}, type)).placed, 0U);
    EXPECT_EQ(tally_of(*Terrain{}.whole(), placement_of({}, type)).placed, 0U);
    EXPECT_EQ(tally_of(*evenly_painted(1).whole(), placement_of({}, type)).placed, 16'384U);
}

TEST(Placement, TheDensityScaleThinsOnlyTypesThatAllowIt) {
    const auto ground = Terrain{}.whole();
    EXPECT_EQ(tally_of(*ground, placement_of({}, {.density_scaling = false}), {.density_scale = 0}).placed, 4096U);
    EXPECT_EQ(tally_of(*ground, placement_of({}), {.density_scale = 0}).placed, 0U);
    EXPECT_EQ(tally_of(*ground, placement_of({}), {.density_scale = 7}).placed, 4096U);
}

TEST(Placement, ARefusalNamesTheFirstTestThatFails) {
    Terrain terrain = evenly_painted(0);
    terrain.height = [](int i, int) { return 100.0 + i; };
    terrain.hole = [](int, int) { return true; };
    Variety variety{.slope = {0, 10}, .altitude = {0, 50}};
    std::vector<Area> exclusions{value_of(Area::create(Circle{{16, 16}, 100}))};
    const auto expect_all = [&](Refusal refusal) {
        const Placement placement = placement_of(variety, painted);
        for (const Path path : {Path::reference, Path::simd}) {
            EXPECT_EQ(tally_of(*terrain.whole(), placement, {.exclusions = exclusions, .path = path})[refusal], 16'384U)
                << name_of(refusal);
        }
        EXPECT_EQ(density_at(placement, *terrain.whole(), {1, 1}, {.exclusions = exclusions}).refusal, refusal);
    };
    expect_all(Refusal::no_surface);
    terrain.hole = nullptr;
    expect_all(Refusal::excluded);
    exclusions.clear();
    expect_all(Refusal::altitude);
    variety.altitude = {100, 132};
    expect_all(Refusal::slope);
    variety.slope = {0, 90};
    expect_all(Refusal::density);
}

TEST(Placement, RegionsThatTileTheGroundShareOutItsPlantsAndCandidates) {
    const auto ground = Terrain{.quads = {40, 40}}.whole();
    const Placement placement = placement_of({.density = 11.1});
    Digest parts;
    std::uint64_t candidates = 0;
    for (const Rect region : {Rect{{0, 0}, {17.3, 40}}, Rect{{17.3, 0}, {40, 5.01}}, Rect{{17.3, 5.01}, {40, 40}}}) {
        const auto plants = plants_on(*ground, placement, {.region = region});
        EXPECT_EQ(count_in(plants, region), count_of(plants));
        for (const Plant& plant : plants) parts.add(plant);
        const Tally tally = tally_of(*ground, placement, {.region = region});
        EXPECT_EQ(tally[Refusal::no_surface], 0U);
        candidates += tally.candidates;
    }
    EXPECT_EQ(parts, digest_of({ground}, placement));
    const Tally whole = tally_of(*ground, placement);
    EXPECT_EQ(candidates, whole.candidates - whole[Refusal::no_surface]);
}

TEST(Scatter, AppendsToTheCallersContainerAndCountsOnlyWhatItAdded) {
    const auto ground = Terrain{}.whole();
    const Placement placement = placement_of({.density = 1.0});
    for (const Path path : {Path::reference, Path::simd}) {
        std::deque<Instance> instances;
        ASSERT_EQ(scatter(placement, *ground, {}, instances, {.path = path}), 256U);
        ASSERT_EQ(scatter(placement, *ground, {}, instances, {.path = path}), 256U);
        EXPECT_TRUE(std::equal(instances.begin(), instances.begin() + 256, instances.begin() + 256, instances.end()));
    }
}

TEST(Transform, ScalesTurnsAndLeansByAlignToNormal) {
    const auto ground = Terrain{.height = [](int i, int) { return 1.0 * i; }}.whole();
    for (const double align : {0.0, 0.5, 1.0}) {
        const Placement placement = placement_of({.density = 1.0, .scale = {0.5, 2}, .align_to_normal = align});
        const PatchFrame frame = frame_of(placement, *ground, {});
        std::vector<Instance> instances;
        ASSERT_EQ(scatter(placement, *ground, {}, instances), 256U);
        for (const Instance& instance : instances) {
            const Plant plant = decode(frame, instance);
            const Transform transform = transform_of(frame, instance);
            const auto& [x, y, z] = transform.rows;
            const double lean = align * std::numbers::pi / 4;
            const double yaw = plant.yaw * std::numbers::pi / 180;
            ASSERT_NEAR(x[1], -std::sin(lean) * plant.scale, 1e-4);
            ASSERT_NEAR(y[1], std::cos(lean) * plant.scale, 1e-4);
            // The lean is about z, so it leaves the z row of the turn as it was.
            ASSERT_NEAR(z[0], -std::sin(yaw) * plant.scale, 1e-4);
            ASSERT_NEAR(z[2], std::cos(yaw) * plant.scale, 1e-4);
            ASSERT_NEAR(y[3] + frame.datum.y, plant.position.y, 1e-5);
        }
    }
}

}  // namespace
}  // namespace sward::testing
