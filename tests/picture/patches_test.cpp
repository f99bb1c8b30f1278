#include "picture/uneven_ground.hpp"

namespace sward::testing {
namespace {

using Patches = GpuTest;

TEST_F(Patches, BothScatterPathsGiveTheSameImage) {
    std::vector<Image> images;
    std::vector<gl::CameraStats> counts;
    for (const char* on_gpu : {"true", "false"}) {
        Meadow meadow;
        meadow.set("render.gpu_scatter", on_gpu);
        meadow.frame = {.time = 5, .wind = {}};
        meadow.sow(uneven_ground(), {.density = 25, .scale = {0.5, 2}, .align_to_normal = 0.7}, {},
                   {.layer = LayerId{0}});
        meadow.sow(uneven_ground(), {.density = 0.2}, plain_look(panel(0.3F, 1)));
        images.push_back(meadow.picture(overlook));
        EXPECT_EQ(meadow.backend.stats().pending_patches > 0, images.size() == 1);
        counts.push_back(meadow.stats());
    }
    EXPECT_GT(images[0].covered(), 2000);
    EXPECT_EQ(differing(images[0], images[1]), 0);
    EXPECT_EQ(counts[0].drawn, counts[1].drawn);
}

TEST_F(Patches, APatchInWhichNothingGrewIsFreedAndNeverDrawn) {
    Meadow meadow;
    Terrain terrain = level_ground();
    terrain.paints = {{LayerId{0}, [](int, int) { return 1; }}};
    meadow.sow(terrain, {.density = 4}, {}, {.layer = LayerId{0}});
    meadow.update();
    ASSERT_GT(meadow.backend.stats().patches, 0U);
    const gl::BackendStats stats = once_settled(meadow);
    EXPECT_EQ(stats.patches, 0U);
    EXPECT_EQ(stats.instance_bytes, 0U);
    meadow.picture(overlook);
    EXPECT_EQ(meadow.stats().draw_calls, 0U);
}

}  // namespace
}  // namespace sward::testing
