// Trampling around several players, its spring, and local gusts.
#include <algorithm>
#include <cmath>

#include "picture/field.hpp"

namespace sward::testing {
namespace {

using Players = GpuTest;
using LocalGusts = GpuTest;

Look detailed_blade() {
    Look look = broad_blade();
    look.detail_distance = 1000;
    return look;
}

gl::Trampler foot_beside(const Vec3d& root, double gap) {
    const Vec3d centre{root.x - gap, root.y + 0.3, root.z};
    return {centre, centre, 0.3F};
}

TEST_F(Players, FourFarApartEachBendTheGrassAsOneAloneDoes) {
    const std::array<Vec3d, 4> players{{{0, 0, 0}, {500, 0, 0}, {0, 80, -500}, {-500, 0, 1000}}};
    Meadow meadow;
    const auto picture_at = [&](std::size_t player, bool alone) {
        meadow.clear();
        meadow.sow(level_ground(4, players[player]), {.density = 40, .cull = Cull{0, 0}}, even_blades());
        std::vector<gl::Trampler> feet;
        // They join one by one, and those who came first keep their trails.
        for (std::size_t joined = 0; joined < players.size(); ++joined) {
            feet = {foot_beside(players[joined], 0)};
            meadow.frame.tramplers = feet;
            meadow.frame.focus = players[alone ? player : 0];
            meadow.frame.other_foci = std::span(players).subspan(1, alone ? 0 : joined);
            meadow.update();
        }
        meadow.frame.tramplers = {};
        const Vec3d& at = players[player];
        const gl::CameraView above = view_from({at.x, at.y + 5, at.z}, at, flat_lens(3));
        const Image trodden = meadow.picture(above);
        // Every trail has gone by then.
        meadow.frame.time += 100;
        EXPECT_GT(differing(trodden, meadow.picture(above)), 300);
        return trodden;
    };
    for (std::size_t player = 0; player < players.size(); ++player)
        EXPECT_EQ(differing(picture_at(player, true), picture_at(player, false)), 0) << player;
}

TEST_F(Players, ABrushedBladeSpringsBackPastUprightAndSettlesAtAnyFrameRate) {
    for (const int rate : {20, 60}) {
        Meadow meadow;
        meadow.sow_one(detailed_blade());
        meadow.set("render.trample_range", "8");
        const Image standing = meadow.picture(in_profile());
        const auto lean = [&] { return meadow.picture(in_profile()).centroid().x - standing.centroid().x; };
        const gl::Trampler foot = foot_beside({}, 0.41);
        meadow.frame.tramplers = {&foot, 1};
        const float pushed = lean();
        ASSERT_GT(pushed, 2);
        meadow.frame.tramplers = {};
        std::vector<float> leans;
        for (int frame = 1; frame <= rate / 2; ++frame) {
            meadow.frame.time = static_cast<double>(frame) / rate;
            leans.push_back(lean());
        }
        const auto furthest = std::ranges::min_element(leans);
        EXPECT_LT(*furthest, -0.1 * pushed);
        EXPECT_GT(*furthest, -0.45 * pushed);
        EXPECT_NEAR(static_cast<double>(furthest - leans.begin() + 1) / rate, 0.28, 0.07);
        meadow.frame.time = 2;
        EXPECT_EQ(differing(standing, meadow.picture(in_profile())), 0);
    }
}

TEST_F(LocalGusts, BlowOutwardsBetweenTheirRadiiAndAreInTheMotionVectors) {
    Meadow meadow;
    const Vec3d root{700'000, 20, -300'000};
    meadow.sow_one({}, root);
    for (const Look& look : {detailed_blade(), plain_look(panel(0.2F, 1))}) {
        meadow.set_look(look);
        meadow.frame.gusts = {};
        const float upright = meadow.picture(in_profile(root)).centroid().x;
        gl::LocalGust gust;
        meadow.frame.gusts = {&gust, 1};
        const auto lean = [&](gl::LocalGust given, const Vec3d& offset) {
            gust = given;
            gust.centre = {root.x + offset.x, root.y + offset.y, root.z + offset.z};
            gust.turbulence = 0;
            return meadow.picture(in_profile(root)).centroid().x - upright;
        };
        EXPECT_GT(lean({}, {-1, 1, 0}), 4);
        EXPECT_LT(lean({}, {1, 1, 0}), -4);
        EXPECT_LT(lean({.outward = -1}, {-1, 1, 0}), -4);
        EXPECT_GT(lean({.outward = 0, .swirl = 1}, {0, 0, -1}), 4);
        EXPECT_GT(lean({.outward = 0, .wind = {1, 0, 0}}, {1, 0, 0}), 4);
        EXPECT_GT(lean({.radius = 12, .inner_radius = 8}, {-9.5, 0, 0}), 4);
        EXPECT_EQ(lean({.radius = 12, .inner_radius = 8}, {-7, 0, 0}), 0);
        EXPECT_EQ(lean({}, {-1, 6, 0}), 0);

        gust.centre.y = root.y;
        EXPECT_GT(meadow.picture(in_profile(root), {.pass = gl::Pass::motion}).mean().x * 128, 4);
        EXPECT_NEAR(meadow.picture(in_profile(root), {.pass = gl::Pass::motion}).mean().x, 0, 1e-5);
    }
}

TEST_F(LocalGusts, BadOnesAndBadFociAreRefusedByName) {
    Meadow meadow;
    const auto with = [&](const gl::LocalGust& gust) { return meadow.backend.update({.gusts = {&gust, 1}}); };
    EXPECT_TRUE(refused(with({.centre = {NAN, 0, 0}}), "frame.gusts[0].centre"));
    EXPECT_TRUE(refused(with({.radius = -1}), "frame.gusts[0].radius"));
    EXPECT_TRUE(refused(with({.inner_radius = 6}), "frame.gusts[0].inner_radius"));
    EXPECT_TRUE(refused(with({.wind = {0, 0, NAN}}), "frame.gusts[0].wind"));
    const std::vector<gl::LocalGust> gusts(gl::max_local_gusts + 1);
    EXPECT_TRUE(refused(meadow.backend.update({.gusts = gusts}), "frame.gusts has 33"));
    const std::array<Vec3d, 4> foci{{{}, {0, INFINITY, 0}}};
    EXPECT_TRUE(refused(meadow.backend.update({.other_foci = foci}), "frame.other_foci has 4"));
    EXPECT_TRUE(refused(meadow.backend.update({.other_foci = std::span(foci).first(3)}), "frame.other_foci[1]"));
}

}  // namespace
}  // namespace sward::testing
