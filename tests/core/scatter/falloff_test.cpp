// Exclusions with a falloff, and smooth ones.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "support/terrain.hpp"
#include "sward/patch.hpp"

namespace sward::testing {
namespace {

TEST(Falloff, ThinsAndShortensOverItsDistanceAndChangesNothingBeyond) {
    for (const Vec2d centre : {Vec2d{0.3, 0.1}, Vec2d{-999'900.3, 999'900}}) {
        const auto ground = Terrain{.origin = {centre.x - 10, centre.z - 10}, .quads = {20, 20}}.whole();
        const Placement placement = placement_of({.density = 200.0}, {}, {.cell_size = 5});
        const Area pond = value_of(Area::of({.shape = Circle{centre, 3}, .falloff = 4}));
        std::map<InstanceId, Plant> left;
        for (const Plant& plant : plants_on(*ground, placement, {.exclusions = {&pond, 1}})) left[plant.id] = plant;

        std::array<double, 4> before{};
        std::array<double, 4> after{};
        for (const Plant& plant : plants_on(*ground, placement)) {
            const double away = std::hypot(plant.position.x - centre.x, plant.position.z - centre.z) - 3;
            const auto found = left.find(plant.id);
            const bool stays = found != left.end();
            ASSERT_TRUE(away > 0 || !stays);
            ASSERT_TRUE(away < 4 + 1.5 || (stays && found->second == plant));
            if (away < 0 || away >= 4) continue;
            ++before[static_cast<std::size_t>(away)];
            if (!stays) continue;
            ++after[static_cast<std::size_t>(away)];
            ASSERT_EQ(found->second.position, plant.position);
            ASSERT_NEAR(found->second.weight, away / 4, 0.1);
        }
        const std::array smoothstep_by_quarter{0.06, 0.33, 0.69, 0.94};
        for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(after[i] / before[i], smoothstep_by_quarter[i], 0.04);
    }
}

TEST(Falloff, TakesMostOfItsDistanceInANarrowWeightWindowToo) {
    const auto ground = Terrain{}.whole();
    const Placement lawn = placement_of({.density = 100.0}, {.weight = {0.4, 0.6}});
    const Area wall = value_of(Area::of({.shape = RotatedBox{{0, 8}, {4, 50}}, .falloff = 8}));
    const auto at = [&](double away) { return density_at(lawn, *ground, {4 + away, 8}, {.exclusions = {&wall, 1}}); };
    EXPECT_LT(at(0.1).per_square_metre, 1);
    EXPECT_NEAR(at(3).per_square_metre, 50, 3);
    EXPECT_NEAR(at(6).per_square_metre, 100, 0.5);
    EXPECT_NEAR(at(6).weight, 0.6, 0.01);
    EXPECT_EQ(at(8.1).weight, 1);
}

TEST(Falloff, IsTheSameWhateverTheChunksAndWhicheverOtherAreasAreGiven) {
    const Terrain terrain{.origin = {-9.1, -9}, .spacing = {0.7, 0.7}, .quads = {40, 40}};
    const Placement placement = placement_of({.density = 64.0});
    const std::vector<Area> areas{
        value_of(Area::of({.shape = Polyline{{{-9, -3}, {0, 2}, {6, -1}, {18, 9}}, 1, true}, .falloff = 1.5})),
        value_of(Area::of({.shape = Polygon{{{2, 8}, {9, 7}, {5, 14}}}, .falloff = 0.05})),
        value_of(Area::of({.shape = Circle{{-4, 9}, 1}, .falloff = 1.1}))};
    const Digest whole = digest_of({terrain.whole()}, placement, {.exclusions = areas});
    EXPECT_EQ(digest_of(terrain.chunks(9), placement, {.exclusions = areas}), whole);

    Digest in_parts;
    for_each_cell({.cell_size = 2}, terrain.bounds(), [&](Cell part) {
        const Rect region = cell_rect({.cell_size = 2}, part);
        std::vector<Area> near;
        std::ranges::copy_if(areas, std::back_inserter(near), [&](const Area& area) { return area.touches(region); });
        in_parts.add(digest_of({terrain.whole()}, placement, {.exclusions = near, .region = region}));
    });
    EXPECT_EQ(in_parts, whole);
}

TEST(Falloff, ABadOneIsRefusedByName) {
    for (const double falloff : {-1.0, 101.0, double{NAN}}) {
        const Result<Area> area = Area::of({.shape = Circle{}, .falloff = falloff});
        ASSERT_FALSE(area);
        EXPECT_THAT(area.error().message, ::testing::StartsWith("falloff must be between 0 and 100"));
    }
}

TEST(SmoothShapes, TwelvePointsOnACircleGiveThatCircleAnywhere) {
    for (const Vec2d centre : {Vec2d{}, Vec2d{999'000, -999'000}}) {
        const auto around = [centre](double turns, double radius) {
            const double angle = 2 * std::numbers::pi * turns;
            return Vec2d{centre.x + radius * std::cos(angle), centre.z + radius * std::sin(angle)};
        };
        std::vector<Vec2d> points;
        points.reserve(12);
        for (int i = 0; i < 12; ++i) points.push_back(around(i / 12.0, 10));
        const Area pond = value_of(Area::create(Polygon{points, true}));
        points.push_back(points[0]);
        const Area track = value_of(Area::create(Polyline{points, 0.1, true}));
        for (int i = 0; i < 500; ++i) {
            ASSERT_TRUE(pond.contains(around(i / 500.0, 9.96)) && !pond.contains(around(i / 500.0, 10.02))) << i;
            ASSERT_TRUE(track.contains(around(i / 500.0, 10)) && !track.contains(around(i / 500.0, 9.9))) << i;
        }
    }
}

TEST(SmoothShapes, PassThroughEveryPointWithNoKinkOrLoopHoweverThoseAreSpaced) {
    const std::vector<Vec2d> given{{0, 0}, {40, 1}, {40, 1}, {41, 2}, {42, 6}, {90, 30}, {95, 20}};
    const Area path = value_of(Area::create(Polyline{given, 1, true}));
    const std::span<const Vec2d> curve = path.points();
    for (const Vec2d point : given) EXPECT_NE(std::ranges::find(curve, point), curve.end());
    const auto heading = [&](std::size_t i) {
        return std::atan2(curve[i + 1].z - curve[i].z, curve[i + 1].x - curve[i].x);
    };
    for (std::size_t i = 1; i + 1 < curve.size(); ++i) {
        EXPECT_GT(curve[i + 1].x, curve[i].x);
        EXPECT_LT(std::abs(heading(i) - heading(i - 1)), 0.3) << i;
    }
}

TEST(SmoothShapes, OneWithTooFewDistinctPointsStaysStraight) {
    EXPECT_TRUE(value_of(Area::create(Polyline{{{1, 1}, {1, 1}, {1, 1}}, 2, true})).contains({1.9, 1}));
    EXPECT_EQ(value_of(Area::create(Polyline{{{0, 0}, {9, 9}}, 2, true})).points().size(), 2U);
    EXPECT_TRUE(value_of(Area::create(Polyline{{{0, 0}, {9, 0}, {0, 0}}, 2, true})).contains({4, 0.9}));
}

TEST(SmoothShapes, ALongRoadHoldsItsOwnPointsAndNoOthers) {
    std::vector<Vec2d> points;
    points.reserve(2000);
    for (int i = 0; i < 2000; ++i) points.push_back({10.0 * i, 8 * noise(i, 0, 1)});
    const Area road = value_of(Area::create(Polyline{points, 2, true}));
    ASSERT_GT(road.points().size(), 16U * 16 * 16);
    for (const Vec2d point : road.points()) ASSERT_TRUE(road.contains(point) && !road.contains({point.x, point.z + 3}));
}

}  // namespace
}  // namespace sward::testing
