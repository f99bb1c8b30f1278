#include "gl/driver.hpp"
#include "picture/uneven_ground.hpp"

namespace sward::testing {
namespace {

using Store = GpuTest;

TEST_F(Store, DrawsWithoutWaitingForCountsAndShrinksWhenTheyCome) {
    Driver driver;
    Meadow meadow(driver.options());
    meadow.set("render.timers", "true");
    const Terrain terrain = uneven_ground();
    const GrassType type{.layer = LayerId{0}};
    meadow.sow(terrain, {.density = 25}, {}, type);
    EXPECT_GT(meadow.backend.stats().staged_bytes, 0U);

    driver.busy = true;
    const Image at_once = meadow.picture(overlook);
    for (int frame = 0; frame < 10; ++frame) meadow.picture(overlook);
    const gl::BackendStats pending = meadow.backend.stats();
    EXPECT_EQ(driver.waits, 0);
    EXPECT_EQ(pending.pending_patches, pending.patches);
    EXPECT_EQ(pending.staged_bytes, 0U);

    driver.busy = false;
    const gl::BackendStats settled = once_settled(meadow);
    const std::size_t plants =
        plants_on(*terrain.whole(), placement_of({.id = VarietyId{1}, .density = 25}, type, meadow.grid)).size();
    EXPECT_EQ(settled.pending_patches, 0U);
    EXPECT_EQ(settled.resident, plants);
    EXPECT_LE(settled.instance_bytes, 2 * sizeof(Instance) * plants + (256U << 10));
    EXPECT_EQ(differing(at_once, meadow.picture(overlook), 0.01F), 0);

    std::vector<PatchReport> reports;
    meadow.backend.renderer()->take_reports(reports);
    std::size_t reported = 0;
    for (const PatchReport& report : reports) reported += report.count;
    EXPECT_EQ(reports.size(), pending.patches);
    EXPECT_EQ(reported, plants);
}

TEST_F(Store, DrawCallsDoNotDependOnTheNumberOfCells) {
    Driver driver;
    for (const double cell_size : {16, 1}) {
        Meadow meadow(driver.options());
        meadow.set("render.rasteriser", "hardware");
        meadow.grid.cell_size = cell_size;
        meadow.sow(level_ground(), {.density = 4});
        meadow.sow(level_ground(), {.density = 2}, even_blades());
        meadow.sow(level_ground(), {.density = 1}, plain_look(panel(0.2F, 1)));
        driver.draws = 0;
        meadow.picture(overlook);
        EXPECT_EQ(driver.draws, 3);
        EXPECT_EQ(meadow.stats().draw_calls, 3U);
        EXPECT_GE(meadow.stats().patches, cell_size == 1 ? 700U : 12U);
    }
}

TEST_F(Store, PatchesSurviveBeingMovedAndSpreadOverSeveralPages) {
    std::vector<Image> images;
    for (const std::int64_t block_bytes : {0, 300'000}) {
        Driver driver;
        driver.storage_block_bytes = block_bytes;
        Meadow meadow(driver.options());
        Look look = even_blades();
        look.thin_distance = 2;
        look.thinning = 2;
        for (std::size_t round = 0; round < 3; ++round) {
            meadow.sow(uneven_ground(), {.density = 40}, look, {.layer = LayerId{0}});
            // Only the store with small blocks lives through each step.
            if (block_bytes != 0) meadow.update();
            meadow.mow([&](std::size_t i) { return i % 5 == round; });
            if (block_bytes != 0) once_settled(meadow);
        }
        images.push_back(meadow.picture(overlook));
        EXPECT_GT(meadow.backend.stats().instance_bytes, 450'000U);
        EXPECT_EQ(meadow.stats().dropped, 0U);
    }
    EXPECT_GT(images[0].covered(), 1000);
    EXPECT_EQ(differing(images[0], images[1]), 0);
}

TEST_F(Store, PlantsOfClustersThatOneBlockCannotListAreCountedAsDropped) {
    Driver driver;
    // It lists 512 clusters. There are 16, once for each of 64 variants, and each has fewer plants than that.
    driver.storage_block_bytes = 24 << 10;
    Meadow meadow(driver.options());
    meadow.sow(level_ground(32), {.density = 0.5}, plain_look(in_variants(panel(0.2F, 1), 64)));
    meadow.set("render.cull", "false");
    // Until their counts are back, tiles stand for all their candidates.
    meadow.update();
    ASSERT_TRUE(succeeded(meadow.backend.finish()));
    meadow.picture(overlook);
    const gl::CameraStats stats = meadow.stats();
    const auto resident = static_cast<double>(meadow.backend.stats().resident);
    ASSERT_GT(resident, 400);
    EXPECT_NEAR(static_cast<double>(stats.dropped), resident / 2, 1);
    EXPECT_NEAR(static_cast<double>(stats.drawn), resident / 2, 50);
}

TEST_F(Store, GivesBackEveryBufferWhicheverIsDestroyedFirst) {
    Driver driver;
    std::shared_ptr<Renderer> renderer;
    gl::Camera camera;
    {
        Meadow meadow(driver.options());
        meadow.sow(level_ground(), {.density = 1}, plain_look(panel(0.2F, 1)));
        meadow.picture(overlook);
        ASSERT_TRUE(succeeded(meadow.backend.cull(camera, overlook)));
        renderer = meadow.backend.renderer();
    }
    renderer->commit({.tick = 100});
    EXPECT_GT(driver.live_buffers, 0);
    camera = {};
    EXPECT_EQ(driver.live_buffers, 0);
}

}  // namespace
}  // namespace sward::testing
