#include <cmath>
#include <limits>
#include <numbers>

#include "core/canopy/field.hpp"

namespace sward::testing {
namespace {

using ::testing::HasSubstr;

double harvested(const Harvest& harvest, VarietyId variety, double Clipping::* amount) {
    double sum = 0;
    for (const Clipping& clipping : harvest.clippings) sum += clipping.variety == variety ? clipping.*amount : 0;
    return sum;
}

TEST(Condition, ACutAtTheWorldsEdgeCanBeSavedAndErased) {
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.cut({Circle{{limits::max_coordinate, 0}, 5}}, 0));
    const std::size_t tiles = condition.stats().tiles;
    ASSERT_GT(tiles, 0U);
    const Rect around{{limits::max_coordinate - 6, -6}, {limits::max_coordinate + 6, 6}};
    const Bytes saved = must(condition.save(around));
    must(condition.erase(around));
    EXPECT_EQ(condition.stats().tiles, 0U);
    must(condition.load(saved));
    EXPECT_EQ(condition.stats().tiles, tiles);
}

TEST(Condition, CutsTheTexelsThatTheShapeHoldsAnywhereInTheWorld) {
    for (const double far : {0.0, -999'000.0}) {
        const auto at = [far](double x, double z) { return Vec2d{far + x, far + z}; };
        const Shape shapes[] = {Circle{at(0.3, -0.2), 4.7}, RotatedBox{at(1, 0), {5, 3.5}, 33},
                                Polyline{{at(-5, -4), at(3, 1), at(3, 1), at(-2, 5)}, 0.7},
                                Polygon{{at(-6, -6), at(6, -5), at(-1, 0), at(6, 6), at(-6, 5), at(2, -6.5)}}};
        for (const Shape& shape : shapes) {
            System system = make_field();
            must(system.condition().cut({shape}, 0.1));
            const Area area = must(Area::create(shape));
            int inside = 0;
            for (int i = 0; i < 224 * 224; ++i) {
                const int row = i / 224;
                const Vec2d point = at((i % 224 + 0.5) / 16 - 7, (row + 0.5) / 16 - 7);
                const bool holds = area.contains(point);
                inside += holds ? 1 : 0;
                if (must(system.condition().at(point, hay)).cut == (holds ? 1 : 0)) continue;
                bool is_on_edge = false;
                for (const Vec2d by : {Vec2d{3e-3, 0}, Vec2d{-3e-3, 0}, Vec2d{0, 3e-3}, Vec2d{0, -3e-3}}) {
                    is_on_edge = is_on_edge || area.contains({point.x + by.x, point.z + by.z}) != holds;
                }
                ASSERT_TRUE(is_on_edge) << shape.index() << " at " << point.x << ", " << point.z;
            }
            EXPECT_GT(inside, 2000);
        }
    }
}

TEST(Condition, FadesOverASoftEdge) {
    System system = make_field();
    must(system.condition().cut({Circle{{}, 1}, 2}, 0));
    for (const double x : {0.5, 1.5, 2.0, 2.5, 3.1}) {
        EXPECT_NEAR(must(system.condition().at({x, 0}, hay)).cut, std::clamp((3 - x) / 2, 0.0, 1.0), 0.06) << x;
    }
}

TEST(Condition, PaintsAPitchLineItsOwnWidthWhereverItLies) {
    for (const double x : {0.0, 0.013, 0.031, 0.05}) {
        System system = make_field();
        must(system.condition().set_tint({Polyline{{{x, -5}, {x, 5}}, 0.1}}, {1, 0.25F, 0}));
        double width = 0;
        for (int i = -8; i < 8; ++i) width += must(system.condition().at({i / 16.0, 0}, turf)).tint_amount / 16;
        EXPECT_NEAR(width, 0.1, 0.006);
        EXPECT_NEAR(must(system.condition().at({x, 0}, turf)).tint.g, 0.25, 0.01);
    }
}

TEST(Condition, ActsOnNamedTypesAloneAndClearsToNothing) {
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.set_height_scale({Circle{}}, 0.5));
    must(condition.set_dryness({Circle{}, 0, {"meadow"}}, 1));
    must(condition.burn({Circle{}}));
    EXPECT_EQ(must(condition.at({}, hay)).dryness, 1);
    EXPECT_EQ(must(condition.at({}, turf)).dryness, 0);
    EXPECT_EQ(must(condition.at({}, hay)).height_scale, 0.5);
    EXPECT_EQ(must(condition.at({}, hay)).burn, 1);
    must(condition.clear({Circle{{}, 1.1}}));
    EXPECT_EQ(condition.stats().memory_bytes, 0U);
}

TEST(Condition, ACutReturnsWhatItTookAndTakesItOnce) {
    System system = make_field();
    const Footprint where{Circle{{3, -4}, 2}};
    const Harvest first = must(system.condition().cut(where, 0.4));
    const double plants = 100 * 4 * std::numbers::pi;
    EXPECT_NEAR(harvested(first, hay, &Clipping::plants), plants, 0.01 * plants);
    EXPECT_NEAR(harvested(first, hay, &Clipping::length), 0.6 * plants, 0.01 * plants);
    EXPECT_EQ(harvested(first, turf, &Clipping::plants), 0);
    for (const Clipping& clipping : first.clippings) {
        EXPECT_LT(std::hypot(clipping.position.x - 3, clipping.position.z + 4), 2);
        EXPECT_NEAR(clipping.position.y, 0.4, 1e-6);
    }
    EXPECT_TRUE(must(system.condition().cut(where, 0.4)).clippings.empty());
    const Harvest lower = must(system.condition().cut({where.shape, 0, {"lawn"}}, 0.05));
    EXPECT_EQ(harvested(lower, hay, &Clipping::plants), 0);
    EXPECT_NEAR(harvested(lower, turf, &Clipping::length), 0.2 * 2 * plants, 0.01 * plants);
}

TEST(Condition, EachVarietyGrowsBackAtItsRateAndThenTheMemoryIsFreed) {
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.set_regrowth(100));
    must(condition.set_regrowth(turf, 400));
    must(condition.cut({Circle{{}, 5}}, 0));
    must(condition.burn({Circle{{20, 0}, 5}}));
    must(condition.set_time(50));
    EXPECT_NEAR(must(condition.at({}, hay)).cut, 0.5, 1e-6);
    EXPECT_NEAR(must(condition.at({20, 0}, turf)).burn, 0.875, 1e-6);
    EXPECT_EQ(must(condition.at({20, 0}, turf)).burn_age, 50);
    must(condition.set_time(399));
    EXPECT_EQ(must(condition.at({}, hay)).cut, 0);
    EXPECT_GT(condition.stats().tiles, 0U);
    must(condition.set_time(400));
    EXPECT_EQ(condition.stats().tiles, 0U);
    EXPECT_EQ(condition.stats().memory_bytes, 0U);
}

TEST(Condition, AHighCutDoesNotRaiseWhatAnEarlierOneHoldsDown) {
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.set_regrowth(turf, 10));
    must(condition.cut({Circle{}}, 0.04));
    must(condition.set_time(20));
    const Harvest harvest = must(condition.cut({Circle{}}, 0.2));
    EXPECT_GT(harvested(harvest, turf, &Clipping::plants), 0);
    EXPECT_EQ(harvested(harvest, hay, &Clipping::plants), 0);
    EXPECT_NEAR(must(condition.at({}, hay)).cut_height, 0.04, 1e-6);
    EXPECT_NEAR(must(condition.at({}, turf)).cut_height, 0.2, 1e-6);
}

TEST(Condition, AtItsMemoryLimitRefusesAWholeEditAndRegrowthMakesRoom) {
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.set_limits({.memory_bytes = 20'000}));
    must(condition.set_regrowth(10));
    must(condition.cut({Circle{{}, 2}}, 0.1));
    const Bytes before = must(condition.save());
    const ConditionStats stats = condition.stats();
    const Result<Harvest> refused = condition.cut({Circle{{}, 30}}, 0);
    ASSERT_THAT(refusal_of(refused), HasSubstr("memory limit of 20000"));
    EXPECT_EQ(refused.error().kind, ErrorKind::out_of_memory);
    EXPECT_EQ(must(condition.save()), before);
    EXPECT_EQ(condition.stats().memory_bytes, stats.memory_bytes);
    EXPECT_EQ(condition.stats().tiles, stats.tiles);
    EXPECT_THAT(refusal_of(condition.set_limits({.memory_bytes = 10})), HasSubstr("in use"));
    must(condition.set_time(10));
    EXPECT_EQ(condition.stats().tiles, 0U);
}

TEST(Condition, RefusesBadInputByNameAndChangesNothing) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.set_time(5));
    must(condition.cut({Circle{}}, 0.3));
    const Bytes before = must(condition.save());
    const ConditionVersion version = condition.version();
    const std::pair<std::string, const char*> refusals[] = {
        {refusal_of(condition.cut({Circle{{nan, 0}}}, 0)), "cut: circle: centre"},
        {refusal_of(condition.cut({Circle{{}, -1}}, 0)), "radius"},
        {refusal_of(condition.cut({Circle{{}, 501}}, 0)), "1000 m"},
        {refusal_of(condition.cut({Polyline{std::vector<Vec2d>(1025)}}, 0)), "1024"},
        {refusal_of(condition.cut({Circle{}, nan}, 0)), "soft_edge"},
        {refusal_of(condition.cut({Circle{}, 0, {"moss"}}, 0)), "'moss'"},
        {refusal_of(condition.cut({Circle{}}, nan)), "height"},
        {refusal_of(condition.cut({Circle{}}, -0.1)), "height"},
        {refusal_of(condition.burn({Circle{}}, 2)), "amount"},
        {refusal_of(condition.set_dryness({Circle{}}, nan)), "dryness"},
        {refusal_of(condition.set_tint({Circle{}}, {-1, 0, 0})), "colour"},
        {refusal_of(condition.set_height_scale({Circle{}}, 3)), "scale"},
        {refusal_of(condition.set_time(4)), "time runs backwards"},
        {refusal_of(condition.set_time(nan)), "seconds"},
        {refusal_of(condition.set_regrowth(0)), "seconds"},
        {refusal_of(condition.set_regrowth(VarietyId{7}, 5)), "no variety"},
        {refusal_of(condition.at({nan, 0}, hay)), "point"},
        {refusal_of(condition.erase({{1, 1}, {0, 0}})), "inside out"},
        {refusal_of(condition.save({{nan, 0}, {1, 1}})), "rectangle"}};
    for (const auto& [message, words] : refusals) EXPECT_THAT(message, HasSubstr(words));
    EXPECT_EQ(must(condition.save()), before);
    EXPECT_EQ(condition.version(), version);
    EXPECT_EQ(condition.time(), 5);
}

TEST(Condition, TheNextCommitHasTheChangedTilesAndNoPatch) {
    const auto renderer = std::make_shared<UpdateRecorder>();
    System system = make_field({.settings = {.quality = 0}, .renderer = renderer});
    must(system.set_view({}));
    must(system.settle());
    EXPECT_FALSE(renderer->last.condition);
    const std::uint64_t builds = system.stats().builds;
    const auto next_update = [&] {
        must(system.tick());
        EXPECT_TRUE(renderer->last.shown.empty() && renderer->last.released.empty());
        return renderer->last.condition;
    };
    Condition& condition = system.condition();
    must(condition.set_regrowth(10));
    must(condition.cut({Circle{{-1, 3}, 0.5}}, 0.1));
    const auto first = next_update();
    ASSERT_TRUE(first && first->tiles.size() == 1);
    EXPECT_EQ(std::pair(first->tiles[0].x, first->tiles[0].z), std::pair(-1, 1));
    EXPECT_EQ(first->varieties->at(0).rate, 1.0F / 160);
    const std::vector<std::uint32_t> words = first->tiles[0].tile->layers[0].words;
    ASSERT_EQ(words.size(), 1U + 2 * 6 + 256);
    EXPECT_EQ(words[1 + 6 + 3], 50U << 4 | 15);
    EXPECT_EQ(words[1 + 12 + (16 * 32 + 16) / 4], 0x01010101U);
    EXPECT_FALSE(next_update());

    must(condition.set_time(5));
    const auto later = next_update();
    EXPECT_TRUE(later->now == 80 && later->tiles.empty() && later->varieties == first->varieties);
    must(condition.set_time(10));
    EXPECT_FALSE(next_update()->tiles.at(0).tile);
    EXPECT_EQ(first->tiles[0].tile->layers[0].words, words);
    EXPECT_EQ(system.stats().builds, builds);
}

TEST(Condition, ANewRendererGetsEveryTileAndTheOldOneDropsThem) {
    const auto old = std::make_shared<UpdateRecorder>();
    const auto fresh = std::make_shared<UpdateRecorder>();
    System system = make_field({.renderer = old});
    must(system.condition().burn({Circle{}}));
    must(system.tick());
    must(system.set_renderer(fresh));
    EXPECT_TRUE(old->last.condition->starts_afresh && old->last.condition->tiles.empty());
    must(system.tick());
    EXPECT_TRUE(fresh->last.condition->starts_afresh);
    EXPECT_EQ(fresh->last.condition->tiles.size(), 4U);
}

TEST(Condition, AfterTenMinutesOfMowingACutHasNoMoreToDo) {
    const auto renderer = std::make_shared<UpdateRecorder>();
    System system = make_field({.renderer = renderer});
    Condition& condition = system.condition();
    must(condition.set_regrowth(3600));
    // A cut's work is the tiles that it writes anew.
    std::size_t most_words[10] = {};
    for (int i = 0; i < 36'000; ++i) {
        const int pass = i / 900;
        must(condition.set_time(i / 60.0));
        must(condition.cut({Circle{{i % 900 / 30.0, pass * 0.5}, 0.25}}, 0.05));
        must(system.tick());
        std::size_t words = 0;
        for (std::size_t k = 0; renderer->last.condition && k < renderer->last.condition->tiles.size(); ++k) {
            words += renderer->last.condition->tiles[k].tile->layers[0].words.size();
        }
        most_words[i / 3600] = std::max(most_words[i / 3600], words);
    }
    EXPECT_GT(most_words[9], 0U);
    EXPECT_LT(most_words[9], most_words[0] * 3 / 2);
    EXPECT_LT(condition.stats().memory_bytes, 800U * 600);  // 8 MB a hectare
    EXPECT_LE(condition.stats().log_bytes, ConditionLimits{}.log_bytes);
}

}  // namespace
}  // namespace sward::testing
