#include "gl/rig.hpp"

namespace sward::testing {
namespace {

using Culling = GlTest;

TEST_F(Culling, DrawsGreenBladesBelowTheHorizon) {
    Meadow meadow;
    meadow.frame.wind = {};
    meadow.sow(level_ground(64), {.density = 80});
    meadow.sow(level_ground(16), {.density = 0.1}, plain_look(panel(0.2F, 1, {1, 0, 0})));
    const TargetShape shape{800, 450};
    const Image image = meadow.picture(view_from({0, 1.7, 8}, {0, 0, 0}, {.target = shape}), {}, shape);
    EXPECT_GT(image.covered(), 0.3 * 800 * 450);
    EXPECT_LT(image.top(), 400);
    EXPECT_GT(image.mean().y, image.mean().z);
}

}  // namespace
}  // namespace sward::testing
