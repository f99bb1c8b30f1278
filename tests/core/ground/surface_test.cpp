// The ground that the scatter reads: heightfields over a host's arrays, a host's own surfaces, and exclusions.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/painted_ground.hpp"
#include "sward/patch.hpp"

namespace sward::testing {
namespace {

/// Makes the posts under a cell when it is asked, as compressed terrain would.
class LendingSurface final : public PointSurface {
public:
    LendingSurface() : PointSurface(rough()) {}
    std::shared_ptr<const Heightfield> posts_under(const Rect& rect) const override {
        return value_of(Heightfield::create(
            rough().describe(static_cast<int>(rect.min.x), static_cast<int>(rect.min.z), {16, 16})));
    }
};

TEST(Surface, OneWithoutPostsGrowsOnItsOwnGroundByTheReference) {
    const PointSurface surface(rough());
    const Placement placement = placement_of({.density = 4.0}, painted);
    const auto plants = plants_on(surface, placement);
    const auto expected = static_cast<double>(plants_on(*rough().whole(), placement).size());
    EXPECT_NEAR(static_cast<double>(plants.size()), expected, expected / 100);
    for (const Plant& plant : plants) {
        const GroundPoint ground = surface.ground_at({plant.position.x, plant.position.z}).value();
        ASSERT_NEAR(plant.position.y, ground.height, 2e-4);
        ASSERT_NEAR(plant.normal.x, ground.normal.x, 2e-4);
    }
    EXPECT_FALSE(cut_tile(placement, surface, {}));
    EXPECT_FALSE(build_patch(placement, surface, {}, {.content = PatchContent::tiles}).instances.empty());
}

TEST(Surface, OneThatLendsPostsGetsTilesAndTheHeightfieldsBytes) {
    const LendingSurface surface;
    const Placement placement = placement_of({}, painted);
    EXPECT_TRUE(plants_on(surface, placement) == plants_on(*rough().whole(), placement));
    EXPECT_TRUE(build_patch(placement, surface, {1, 2}, {.content = PatchContent::tiles}).tile);
}

TEST(Surface, AnswersThatAreNotFiniteGrowNothing) {
    struct Broken final : PointSurface {
        using PointSurface::PointSurface;
        std::optional<GroundPoint> ground_at(Vec2d point) const override {
            return GroundPoint{point.x < 4 ? NAN : 0, {point.x < 8 ? NAN : 0, 1, 0}};
        }
        float weight_at(LayerId /*layer*/, Vec2d point) const override { return point.x < 12 ? NAN : 1; }
    };
    const auto plants = plants_on(Broken(Terrain{}), placement_of({}, painted));
    EXPECT_EQ(plants.size(), 1024U);
    EXPECT_TRUE(std::ranges::all_of(plants, [](const Plant& plant) { return plant.position.x >= 12; }));
}

TEST(Heightfield, StridedSixteenBitArraysGrowWhatPlainFloatsDo) {
    const Terrain terrain = rough();
    constexpr std::size_t row = 160;
    std::vector<std::uint16_t> heights(row * 49);
    std::vector<std::uint8_t> channels(std::size_t{4} * 49 * 49);
    for (std::size_t j = 0; j < 49; ++j) {
        for (std::size_t i = 0; i < 49; ++i) {
            const auto [x, z] = std::pair(static_cast<int>(i), static_cast<int>(j));
            heights[j * row + i * 3] = static_cast<std::uint16_t>((terrain.height(x, z) + 10) * 128);
            channels[(j * 49 + i) * 4 + 2] = static_cast<std::uint8_t>(terrain.paints[0].weight(x, z));
        }
    }
    const auto strided =
        value_of(Heightfield::create({.posts = {49, 49},
                                      .heights = Samples<std::uint16_t>{heights, 3, row},
                                      .height_scale = 1.0 / 128,
                                      .height_offset = -10,
                                      .layers = {{paint, {49, 49}, {std::span(channels).subspan(2), 4}}}}));
    const Placement placement = placement_of({}, painted);
    EXPECT_EQ(digest_of({strided}, placement), digest_of({terrain.whole()}, placement));
}

TEST(Heightfield, KeepsItsOwnerAliveAndCopiesNoArray) {
    HeightfieldDesc desc = rough().describe(0, 0, {48, 48});
    const std::weak_ptr<const void> owner = desc.owner;
    const float* heights = std::get<Samples<float>>(desc.heights).values.data();
    auto field = value_of(Heightfield::create(std::move(desc)));
    EXPECT_FALSE(owner.expired());
    EXPECT_EQ(std::get<Samples<float>>(field->desc().heights).values.data(), heights);
    field.reset();
    EXPECT_TRUE(owner.expired());
}

TEST(Heightfield, AnEditedOneKnowsItsNewHeightRanges) {
    const Terrain flat{.quads = {128, 128}};
    const Rect post{{64, 31}, {64, 31}};
    const auto raised = value_of(flat.whole()->edited(with_post(flat, 64, 31, 50).describe(0, 0, flat.quads), post));
    EXPECT_EQ(raised->height_range(flat.bounds()), (Range{0, 50}));
    EXPECT_EQ(raised->height_range({{0, 0}, {63, 128}}), (Range{0, 0}));
    EXPECT_EQ(value_of(raised->edited(flat.describe(0, 0, flat.quads), post))->height_range(flat.bounds()),
              (Range{0, 0}));
}

TEST(Heightfield, AnEditThatRescalesItsHeightsChangesEveryRange) {
    const Terrain level{.quads = {64, 64}, .height = [](int, int) { return 10.0; }};
    HeightfieldDesc rescaled = level.describe(0, 0, level.quads);
    rescaled.height_scale = 1.5;
    EXPECT_EQ(value_of(level.whole()->edited(rescaled, {{1, 1}, {2, 2}}))->height_range(level.bounds()),
              (Range{15, 15}));
}

TEST(Heightfield, ItsHeightRangeIsThatOfThePostsUnderAnyRectangleAfterAnyEdit) {
    Terrain terrain{.quads = {48, 35}, .height = [](int i, int j) { return std::floor(noise(i, j, 3) * 4096); }};
    auto field = terrain.whole();
    for (int round = 0; round < 100; ++round) {
        // On, just before and just after multiples of 16, and the far edge.
        const auto pick = [round](int stream, int last) {
            const auto choice = static_cast<int>(noise(round, stream, 4) * 12);
            return std::clamp(choice / 3 * 16 + choice % 3 - 1, 0, last);
        };
        const Vec2d post{1.0 * pick(0, 48), 1.0 * pick(1, 35)};
        terrain = with_post(terrain, pick(0, 48), pick(1, 35), round % 2 == 0 ? 5000 + round : -round);
        field = value_of(field->edited(terrain.describe(0, 0, terrain.quads), {post, post}));
        const auto [left, right] = std::minmax({pick(2, 48), pick(3, 48)});
        const auto [near, far] = std::minmax({pick(4, 35), pick(5, 35)});
        Range expected{HUGE_VAL, -HUGE_VAL};
        for (int j = near; j <= far; ++j) {
            for (int i = left; i <= right; ++i) {
                expected = {std::min(expected.min, terrain.height(i, j)), std::max(expected.max, terrain.height(i, j))};
            }
        }
        ASSERT_EQ(field->height_range({{1.0 * left, 1.0 * near}, {1.0 * right, 1.0 * far}}), expected) << round;
    }
}

TEST(Area, HoldsThePointsOfItsShape) {
    const Area box = value_of(Area::create(RotatedBox{{10, 10}, {4, 1}, 45}));
    EXPECT_TRUE(box.contains({12.5, 7.5}));
    EXPECT_FALSE(box.contains({12.5, 12.5}));
    const Area circle = value_of(Area::create(Circle{{1, 1}, 5}));
    EXPECT_TRUE(circle.contains({4, 5}));
    EXPECT_FALSE(circle.contains({4.01, 5}));
    const Area road = value_of(Area::create(Polyline{{{0, 0}, {10, 0}, {10, 10}}, 2}));
    EXPECT_TRUE(road.contains({10.7, -0.7}));
    EXPECT_FALSE(road.contains({10.8, -0.8}));
    EXPECT_FALSE(road.contains({5, 5}));
    const Area notched = value_of(Area::create(Polygon{{{0, 0}, {0, 10}, {5, 2}, {10, 10}, {10, 0}}}));
    EXPECT_TRUE(notched.contains({1, 2}));
    EXPECT_FALSE(notched.contains({5, 5}));
    EXPECT_TRUE(notched.touches({{1, 1}, {2, 2}}));
    EXPECT_FALSE(notched.touches({{4.5, 6}, {5.5, 9}}));
}

TEST(Area, ExcludingItRemovesTheRootsInsideAndNoOthers) {
    Polyline winding{.width = 0.8};
    for (int i = 0; i < 100; ++i) winding.points.push_back({i * 0.5, 24 + 20 * std::sin(i * 0.2)});
    const auto ground = rough().whole();
    const Placement placement = placement_of({.density = 11.1});
    const auto all = plants_on(*ground, placement);
    for (const Shape& shape : {Shape{RotatedBox{{16, 16}, {12, 3}, 33}}, Shape{Circle{{20, 20}, 19}}, Shape{winding},
                               Shape{Polygon{winding.points}}}) {
        const Area area = value_of(Area::create(shape));
        auto expected = all;
        ASSERT_GT(std::erase_if(expected, [&](const Plant& p) { return area.contains({p.position.x, p.position.z}); }),
                  100U);
        for (const Path path : {Path::reference, Path::simd}) {
            EXPECT_TRUE(plants_on(*ground, placement, {.exclusions = {&area, 1}, .path = path}) == expected);
        }
    }
}

}  // namespace
}  // namespace sward::testing
