#include <cmath>
#include <limits>

#include "core/canopy/field.hpp"

namespace sward::testing {
namespace {

using ::testing::HasSubstr;

double height_of(const System& system, Vec2d point = {}) { return must(system.canopy().height_at(point)); }

TEST(Canopy, FollowsCutsBurnsRegrowthAndTheHeightScale) {
    System system = make_field();
    Condition& condition = system.condition();
    const double whole = height_of(system);
    EXPECT_GT(whole, 0.4);
    EXPECT_LT(whole, 1);
    must(condition.set_regrowth(100));
    must(condition.cut({Circle{}}, 0.1));
    must(condition.cut({Circle{{5, 0}}, 0, {"meadow"}}, 0));
    must(condition.burn({Circle{{10, 0}}}));
    must(condition.set_height_scale({Circle{{15, 0}}}, 2));
    EXPECT_NEAR(height_of(system), 0.1, 0.002);
    EXPECT_GT(height_of(system, {5, 0}), 0.08);
    EXPECT_LT(height_of(system, {5, 0}), 0.25);
    EXPECT_NEAR(height_of(system, {10, 0}), whole / 10, 0.005);
    EXPECT_GT(height_of(system, {15, 0}), 1.9 * whole);
    must(condition.set_time(50));
    EXPECT_NEAR(height_of(system), (whole + 0.1) / 2, 0.005);
    must(condition.set_time(100));
    EXPECT_EQ(height_of(system), whole);
}

TEST(Canopy, KnowsPaintHolesSlopesExclusionsAndTheEdgeOfTheGround) {
    std::vector<GrassType> types{field_types()[0]};
    types[0].layer = LayerId{0};
    types[0].varieties[0].slope = {0, 30};
    System system = make_field({.types = types},
                               {.quads = {64, 8},
                                .height = [](int i, int) { return std::max(i - 50, 0); },
                                .hole = [](int i, int) { return i == 40; },
                                .paints = {{LayerId{0}, [](int i, int) { return i < 10   ? 0
                                                                                : i < 20 ? 100
                                                                                         : 255; }}}});
    const double whole = height_of(system, {30, 4});
    EXPECT_GT(height_of(system, {15, 4}), 0.1);
    EXPECT_LT(height_of(system, {15, 4}), 0.7 * whole);
    for (const double x : {-1.0, 5.0, 40.5, 55.0}) EXPECT_EQ(height_of(system, {x, 4}), 0) << x;
    EXPECT_EQ(height_of(system, {32, 4}), whole);
    must(system.set_exclusion(ExclusionId{1}, {Circle{{30, 4}}, {"meadow"}}));
    EXPECT_EQ(height_of(system, {30, 4}), 0);
    EXPECT_EQ(height_of(system, {31.1, 4}), whole);
}

TEST(Canopy, TheOrderOfTheTypesChangesNoAnswer) {
    // Thin, tall and clumped grass over a thick lawn.
    std::vector<GrassType> types = field_types();
    types[0].varieties[0].density = 12.0;
    types[1].varieties[0].density = 1000.0;
    System first = make_field({.types = types});
    System second = make_field({.types = {types[1], types[0]}});
    for (System* system : {&first, &second})
        must(system->canopy().set_look(LookHandle{1}, {.height = 1.5F, .clump_height = 0.6F}));
    for (int x = 0; x < 20; ++x) {
        const Vec3d from{1.0 * x, 0.8, 0};
        EXPECT_NEAR(height_of(first, {from.x, 0}), height_of(second, {from.x, 0}), 1e-3) << x;
        EXPECT_NEAR(must(first.canopy().hidden(from, {from.x, 0.8, 2})),
                    must(second.canopy().hidden(from, {from.x, 0.8, 2})), 1e-3);
    }
}

TEST(Canopy, AStripOfCoverHidesAsWellFromAfar) {
    System system = make_field({}, {.origin = {-8, -8}, .quads = {160, 16}});
    must(system.condition().cut({RotatedBox{{101, 0}, {100, 4}}}, 0));
    must(system.condition().cut({RotatedBox{{-3.5, 0}, {4, 4}}}, 0));
    const double close = must(system.canopy().hidden({0, 0.5, 0}, {5, 0.5, 0}));
    EXPECT_GT(close, 0.2);
    for (const double x : {60.0, 90.0, 128.0, 150.0}) {
        EXPECT_NEAR(must(system.canopy().hidden({0, 0.5, 0}, {x, 0.5, 0})), close, 0.02) << x;
        EXPECT_NEAR(must(system.canopy().hidden({x, 0.5, 0}, {0, 0.5, 0})), close, 0.02) << x;
    }
}

TEST(Canopy, CountsEachOfManyVarieties) {
    GrassType type = field_types()[0];
    const double whole = height_of(make_field({.types = {type}}));
    type.varieties.resize(20);
    for (std::size_t i = 0; i < 20; ++i)
        type.varieties[i] = {.name = std::to_string(i), .density = 5.0, .look = LookHandle{1}};
    EXPECT_NEAR(height_of(make_field({.types = {type}})), whole, 1e-3);
}

TEST(Canopy, FollowsANewLookAndNewTypes) {
    System system = make_field();
    const double before = height_of(system);
    must(system.canopy().set_look(LookHandle{1}, level_look(2)));
    EXPECT_GT(height_of(system), 1.9 * before);
    must(system.set_types({field_types()[1]}));
    EXPECT_LT(height_of(system), 0.25);
    EXPECT_THAT(refusal_of(system.condition().at({}, hay)), HasSubstr("no variety"));
}

TEST(Canopy, ACardHidesByWhatItsTextureLeaves) {
    const auto hidden_at = [](double y) {
        // Clear above and opaque below.
        const MeshTexture texture{1, 2, {0, 0, 0, 0, 255, 255, 255, 255}};
        Look look = mesh_look(std::make_shared<Mesh>(crossed_cards(texture, 0.1F, 1, 1)));
        look.height_variation = look.clump_height = 0;
        System system = make_field({.types = {{.name = "cards", .varieties = {{.name = "card", .density = 2.0}}}}});
        must(system.canopy().set_look({}, look));
        return must(system.canopy().hidden({0, y, 0}, {10, y, 0}));
    };
    EXPECT_EQ(hidden_at(0.75), 0);
    // Twenty cards to each metre of width, which show 2 / pi of their 10 cm.
    EXPECT_NEAR(hidden_at(0.25), 1 - std::exp(-20 * 0.1 * 0.6366), 0.06);
}

TEST(Canopy, ARayStopsWhereItEntersTheGrass) {
    System system = make_field();
    const Canopy& canopy = system.canopy();
    const double height = height_of(system);
    EXPECT_NEAR(must(canopy.raycast({0, 50, 0}, {0, -1, 0}))->distance, 50 - height, 1e-4);
    const CanopyHit slanting = *must(canopy.raycast({-10, 2, 0}, {10, 0, 0}));
    EXPECT_NEAR(slanting.position.y, height, 1e-4);
    EXPECT_NEAR(slanting.position.x, 10 - 10 * height, 1e-3);
    EXPECT_FALSE(must(canopy.raycast({-10, 1.1, 0}, {10, 1.1, 0})));
    EXPECT_FALSE(must(canopy.raycast({-10, -1, 0}, {10, -1, 0})));
    must(system.condition().cut({Circle{{}, 5}}, 0.1));
    EXPECT_NEAR(must(canopy.raycast({0, 0.3, 0}, {20, 0.3, 0}))->distance, 5, 0.25);
}

TEST(Canopy, APlayerProneInTallGrassIsAsHiddenAtEveryQualityAndOnTheServer) {
    System server = make_field();
    System low =
        make_field({.settings = {.density_scale = 0.2, .quality = 0}, .renderer = std::make_shared<UpdateRecorder>()});
    System top = make_field({.settings = {.quality = 3}, .renderer = std::make_shared<UpdateRecorder>()});
    const Vec3d guard{12, 1.7, 3};
    const Vec3d prone{0, 0.25, 0};
    const Vec3d crouching{0, 0.9, 0};
    for (System* each : {&server, &low, &top}) {
        must(each->canopy().set_look(LookHandle{1}, {.height = 1}));
        must(each->tick());
    }
    const auto hidden = [&](const Vec3d& player) {
        const double answer = must(server.canopy().hidden(guard, player));
        EXPECT_EQ(must(low.canopy().hidden(guard, player)), answer);
        EXPECT_EQ(must(top.canopy().hidden(guard, player)), answer);
        EXPECT_NEAR(must(server.canopy().hidden(player, guard)), answer, 1e-3);
        return answer;
    };
    EXPECT_GT(hidden(prone), 0.8);
    EXPECT_LT(hidden(crouching), 0.3);
    for (System* each : {&server, &low, &top}) must(each->condition().cut({Polyline{{{0, 0}, {12, 3}}, 1}}, 0.1));
    EXPECT_EQ(hidden(prone), 0);
}

TEST(Canopy, RefusesBadInputByName) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    System system = make_field();
    Canopy& canopy = system.canopy();
    EXPECT_THAT(refusal_of(canopy.height_at({0, nan})), HasSubstr("height_at: point"));
    EXPECT_THAT(refusal_of(canopy.hidden({}, {0, nan, 0})), HasSubstr("hidden: to"));
    EXPECT_THAT(refusal_of(canopy.raycast({}, {2e4, 0, 0})), HasSubstr("length"));
    EXPECT_THAT(refusal_of(canopy.set_look({}, {.height = -1})), HasSubstr("height"));
    EXPECT_EQ(must(canopy.hidden({0, 0.1, 0}, {0, 0.1, 0})), 0);
}

}  // namespace
}  // namespace sward::testing
