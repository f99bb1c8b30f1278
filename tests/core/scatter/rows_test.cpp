#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "support/terrain.hpp"
#include "sward/patch.hpp"

namespace sward::testing {
namespace {

struct Crop {
    Rows rows;
    double density = 0;

    Placement placement(const Grid& grid = {}) const {
        return placement_of({.density = density}, {.rows = rows}, grid);
    }
    double width() const { return rows.width > 0 ? rows.width : rows.spacing / 5; }
    /// How far a root is across the rows from the first, and along them.
    Vec2d place_of(const Plant& plant, Vec2d origin = {}) const {
        const double angle = rows.direction * std::numbers::pi / 180;
        const Vec2d from{plant.position.x - origin.x, plant.position.z - origin.z};
        return {from.x * std::cos(angle) + from.z * std::sin(angle) - rows.offset,
                from.x * std::sin(angle) - from.z * std::cos(angle)};
    }
};

constexpr Crop crops[] = {{{0.18}, 300},          {{0.15, 90, 0.03}, 40},    {{0.75, 30, 0.05, 0.2}, 8},
                          {{0.75, 180, 0.04}, 8}, {{1.5, -45, 0.6, -7}, 60}, {{0.5, 250, 0.4}, 16},
                          {{1, 90.01, 0.1}, 0.5}};

TEST(Rows, KeepTheMeanDensityAndTheirLinesAcrossCellsAThousandKilometresOut) {
    const Grid grid{.cell_size = 7.3, .origin = {1.7, -20}};
    for (const Crop& crop : crops) {
        for (const Vec2d corner : {Vec2d{-15, -15}, Vec2d{999'900, -999'900}}) {
            SCOPED_TRACE(::testing::Message() << crop.rows.spacing << " m apart at " << corner.x);
            const Placement placement = crop.placement(grid);
            const auto plants = plants_on(*Terrain{.origin = corner, .quads = {30, 30}}.whole(), placement);
            EXPECT_NEAR(static_cast<double>(plants.size()) / 900, crop.density, 0.02 * crop.density);
            double sum = 0;
            double farthest = 0;
            for (const Plant& plant : plants) {
                const double aside = std::remainder(crop.place_of(plant, grid.origin).x, crop.rows.spacing);
                sum += aside;
                farthest = std::max(farthest, std::abs(aside));
            }
            const double slot = grid.cell_size / placement.slots_per_side;
            EXPECT_LT(farthest, crop.width() / 2 + 1.2 * slot);
            EXPECT_LT(std::abs(sum) / static_cast<double>(plants.size()), slot / 2);
        }
    }
}

TEST(Rows, SpaceSinglePlantsEvenlyWithNoGapAtACellsEdge) {
    for (const double direction : {0.0, 30.0, 135.0, 270.0}) {
        const Crop maize{{0.75, direction, 0.03}, 8};
        std::map<long, std::vector<double>> rows;
        const auto ground = Terrain{.origin = {-12, -12}, .quads = {24, 24}}.whole();
        for (const Plant& plant : plants_on(*ground, maize.placement({.cell_size = 4}))) {
            const Vec2d place = maize.place_of(plant);
            if (std::hypot(place.x, place.z) < 11) rows[std::lround(place.x / 0.75)].push_back(place.z);
        }
        ASSERT_GE(rows.size(), 29U);
        for (auto& [row, along] : rows) {
            std::ranges::sort(along);
            for (std::size_t i = 1; i < along.size(); ++i) ASSERT_NEAR(along[i] - along[i - 1], 1 / 6.0, 0.085) << row;
        }
    }
}

TEST(Rows, AreTheSameHoweverTheGroundIsCutIntoChunks) {
    const Terrain terrain{.origin = {900'000.3, -17}, .spacing = {0.7, 0.7}, .quads = {40, 40}};
    const Placement placement = crops[2].placement();
    EXPECT_EQ(digest_of(terrain.chunks(7), placement), digest_of({terrain.whole()}, placement));
}

TEST(Rows, ALowerQualityKeepsSomeOfTheSamePlants) {
    const Variety variety{.density = {2, 4, 6, 8}};
    const GrassType type{.rows = {0.75, 10}};
    const auto ground = Terrain{.quads = {32, 32}}.whole();
    const auto all = plants_on(*ground, placement_of(variety, type));
    const auto some = plants_on(*ground, value_of(make_placement({}, type, variety, 1)));
    EXPECT_NEAR(static_cast<double>(some.size()), 4096, 200);
    for (const Plant& plant : some) ASSERT_NE(std::ranges::find(all, plant), all.end());
}

TEST(Rows, TheDensityAtAPointIsNilBetweenThemAndRightOnAverage) {
    const auto ground = Terrain{}.whole();
    const Placement placement = Crop{{2, 0, 0.5, 1}, 20}.placement();
    EXPECT_NEAR(density_at(placement, *ground, {3, 5}).per_square_metre, 80, 1.6);
    EXPECT_EQ(density_at(placement, *ground, {4, 5}).refusal, Refusal::density);
    double sum = 0;
    for (int i = 0; i < 400; ++i) sum += density_at(placement, *ground, {2 + i * 0.01, 5}).per_square_metre;
    EXPECT_NEAR(sum / 400, 20, 0.2);
}

TEST(Rows, APatchCostsWhatItsPlantsDoAndNotItsSlots) {
    const auto ground = Terrain{}.whole();
    const Placement placement = crops[2].placement();
    const Patch patch = build_patch(placement, *ground, {});
    EXPECT_LT(patch.clusters.size(), patch.instances.size() / 32);
    const Patch sent = build_patch(crops[0].placement(), *ground, {}, {.content = PatchContent::tiles});
    ASSERT_TRUE(sent.tile);
    EXPECT_EQ(sent.tile->capacity, build_patch(crops[0].placement(), *ground, {}).instances.size());
    EXPECT_NEAR(sent.tile->estimate, sent.tile->capacity, sent.tile->capacity / 50.0);
}

TEST(Rows, TheLargestCellWidensThemRatherThanLosePlants) {
    const Placement placement = Crop{{0.2, 20, 0.01}, 400}.placement({.cell_size = 64});
    EXPECT_EQ(placement.slots_per_side, 2048U);
    EXPECT_NEAR(static_cast<double>(count_candidates(placement, {}, {{0, 0}, {16, 16}})) / 256, 400, 8);
}

TEST(Rows, WithoutASpacingTheOtherValuesChangeNothing) {
    EXPECT_EQ((Crop{{0, 30, 0.1, 2}, 16}.placement()), placement_of({}));
}

TEST(Rows, BadValuesAreRefusedByName) {
    const std::pair<Rows, const char*> faults[] = {{{0.05}, "row_spacing must be between 0.1 and 100, not 0.05"},
                                                   {{-1}, "row_spacing"},
                                                   {{NAN}, "row_spacing"},
                                                   {{1, 400}, "row_direction"},
                                                   {{1, 0, 0.001}, "row_width"},
                                                   {{1, 0, 0.9}, "row_width (0.9) is over 0.8 of row_spacing (1)"},
                                                   {{1, 0, 0, INFINITY}, "row_offset"}};
    for (const auto& [rows, words] : faults) {
        const Status status = validate(std::vector<GrassType>{{.name = "wheat", .rows = rows}});
        ASSERT_FALSE(status) << words;
        EXPECT_THAT(status.error().message, ::testing::HasSubstr(std::string("type 'wheat': ") + words));
    }
}

}  // namespace
}  // namespace sward::testing
