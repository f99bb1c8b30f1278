// The canopy queries against what is drawn.
#include "sward/canopy.hpp"

#include <algorithm>
#include <cmath>

#include "picture/rig.hpp"
#include "sward/system.hpp"

namespace sward::testing {
namespace {

/// The two grasses of the default world's meadow, at top quality, both drawn and in a system.
class DrawnCanopy : public GpuTest {
protected:
    void SetUp() override {
        GpuTest::SetUp();
        if (IsSkipped() || HasFatalFailure()) return;
        const Look tall{.height = 0.85F,
                        .width = 0.023F,
                        .taper = 0.35F,
                        .lean = 7,
                        .curve = 44,
                        .height_variation = 0.16F,
                        .clump_size = 1.5F,
                        .clump_height = 0.4F,
                        .clump_lean = 0.75F,
                        .tufting = 0.28F};
        Look fine = tall;
        fine.height = 0.75F;
        fine.width = 0.016F;
        fine.curve = 40;
        const GrassType type{
            .name = "meadow",
            .varieties = {
                {.name = "tall", .density = 32.0, .scale = {0.8, 1.2}, .cull = Cull{0, 0}, .look = LookHandle{1}},
                {.name = "fine", .density = 120.0, .scale = {0.75, 1.2}, .cull = Cull{0, 0}, .look = LookHandle{2}}}};
        const Terrain ground = level_ground(18, {-72, 0, 120});
        meadow.emplace();
        meadow->set("render.detail", "false");
        meadow->sow(ground, type.varieties[0], tall);
        meadow->sow(ground, type.varieties[1], fine);
        system.emplace(value_of(System::create({.types = {type}})));
        value_of(system->add_chunk(ChunkId{1}, ground.whole()));
        ASSERT_TRUE(succeeded(system->canopy().set_look(LookHandle{1}, tall)));
        ASSERT_TRUE(succeeded(system->canopy().set_look(LookHandle{2}, fine)));
    }
    void TearDown() override {
        meadow.reset();
        GpuTest::TearDown();
    }

    std::optional<Meadow> meadow;
    std::optional<System> system;
};

TEST_F(DrawnCanopy, TheHeightIsThatOfTheTopTenthOfADepthRender) {
    constexpr int per_metre = 48;
    constexpr int side = 16 * per_metre;
    constexpr int radius = per_metre / 4;
    Lens lens = flat_lens(16, {side, side});
    lens.near_plane = 0;
    lens.far_plane = 2;
    const gl::CameraView view = view_from({-72, 2, 120}, {-72, 0, 120}, lens);
    const Target target(lens.target);
    target.begin(view.depth);
    meadow->draw(view);
    const Image depth = target.read_depth();

    double points = 0;
    double close = 0;
    double bias = 0;
    for (int y = radius; y + radius < side; y += radius) {
        for (int x = radius; x + radius < side; x += radius) {
            std::vector<float> heights;
            for (int j = -radius; j <= radius; ++j) {
                for (int i = -radius; i <= radius; ++i) {
                    if (i * i + j * j <= radius * radius) heights.push_back(2 * depth.at(x + i, y + j).x);
                }
            }
            std::ranges::sort(heights);
            const Vec2d point{-80 + (x + 0.5) / per_metre, 128 - (y + 0.5) / per_metre};
            const double error = value_of(system->canopy().height_at(point)) - heights[heights.size() * 9 / 10];
            ++points;
            close += std::abs(error) <= 0.1 ? 1 : 0;
            bias += error;
        }
    }
    RecordProperty("within_10_cm", std::to_string(close / points));
    EXPECT_GE(close / points, 0.95);
    EXPECT_NEAR(bias / points, 0, 0.02);
}

TEST_F(DrawnCanopy, TheHiddenShareIsThatOfATargetsPixels) {
    constexpr double side = 0.5;
    double worst = 0;
    for (int i = 0; i < 36; ++i) {
        const Vec3d player{-72 + 3 * std::sin(i * 1.7), 0.3 + 0.2 * (i % 4), 120 + 3 * std::cos(i * 2.3)};
        const double range = 1.5 + 1.5 * (i % 3);
        const Vec3d eye{player.x + range * std::cos(i), player.y + 0.7 * (i / 12 % 3), player.z + range * std::sin(i)};
        const Vec3d ahead{player.x - eye.x, player.y - eye.y, player.z - eye.z};
        const double distance = std::hypot(ahead.x, ahead.y, ahead.z);
        // The picture is the target: nothing behind it is drawn.
        Lens lens = flat_lens(side, {96, 96});
        lens.near_plane = 0;
        lens.far_plane = distance;
        const double covered = meadow->picture(view_from(eye, player, lens), {}, lens.target).covered() / (96 * 96);

        const Vec3d right{-ahead.z / range, 0, ahead.x / range};
        const Vec3d up{-ahead.y * ahead.x / range / distance, range / distance, -ahead.y * ahead.z / range / distance};
        double hidden = 0;
        for (const double u : {-side / 3, 0.0, side / 3}) {
            for (const double v : {-side / 3, 0.0, side / 3}) {
                const auto moved = [&](const Vec3d& p) {
                    return Vec3d{p.x + right.x * u + up.x * v, p.y + up.y * v, p.z + right.z * u + up.z * v};
                };
                hidden += value_of(system->canopy().hidden(moved(eye), moved(player))) / 9;
            }
        }
        EXPECT_NEAR(hidden, covered, 0.15) << i;
        worst = std::max(worst, std::abs(hidden - covered));
    }
    RecordProperty("worst_difference", std::to_string(worst));
}

}  // namespace
}  // namespace sward::testing
