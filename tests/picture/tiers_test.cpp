// Far patches hold fewer plants, and nobody can tell.
#include <limits>

#include "picture/rig.hpp"
#include "sward/system.hpp"

namespace sward::testing {
namespace {

using Tiers = GpuTest;

BackendOptions unwidened(bool gpu_scatter) {
    BackendOptions options = backend_options();
    options.settings.gpu_scatter = gpu_scatter;
    options.settings.min_blade_pixels = 0;
    return options;
}

/// A strip of grass 64 m long, which thins from 3 m on.
struct Strip {
    Strip(bool tiers, bool gpu_scatter, double accept_budget_ms = std::numeric_limits<double>::infinity())
        : backend(value_of(Backend::create(unwidened(gpu_scatter)))),
          system(value_of(System::create(
              {.grid = {.cell_size = 4},
               .types = {{.name = "grass",
                          .varieties = {{.name = "blades", .density = 90, .cull = Cull{80, 90}, .look = meadow_look}}}},
               .settings = {.accept_budget_ms = accept_budget_ms, .tiers = tiers},
               .renderer = backend.renderer()}))) {
        Look look = even_blades();
        look.height = 0.3F;
        look.width = 0.01F;
        look.detail_distance = 0.5F;
        look.thin_distance = 3;
        look.thinning = 1.3F;
        EXPECT_TRUE(succeeded(backend.set_look(meadow_look, look)));
        const Terrain terrain{.origin = {-4, -64}, .quads = {8, 64}, .height = [](int, int) { return 0.0; }};
        EXPECT_TRUE(system.add_chunk(ChunkId{1}, terrain.whole()));
        EXPECT_TRUE(succeeded(system.set_view({.position = {0, 1.5, 0}})));
    }

    void settle() {
        const auto update = [&] { EXPECT_TRUE(backend.update({.wind = still_air}) && backend.finish()); };
        EXPECT_EQ(value_of(system.settle({.after_tick = update})), SettleEnd::settled);
    }

    Image picture(const gl::CameraView& view) {
        const Target target;
        target.begin(view.depth);
        EXPECT_TRUE(backend.update({.wind = still_air}) && backend.cull(camera, view) && backend.draw(camera));
        EXPECT_TRUE(succeeded(backend.finish()));
        return target.read();
    }

    Image settled_picture(const gl::CameraView& view) {
        picture(view);
        settle();
        return picture(view);
    }

    Backend backend;
    System system;
    gl::Camera camera;
};

gl::CameraView along_the_strip(double z) { return view_from({0, 1.5, z}, {0, 0, z - 6}, {.depth = fine_depth}); }

/// From the view, 24 m from the middle of the picture, at ten times the usual detail.
gl::CameraView through_a_scope() {
    gl::CameraView view = view_from({0, 6, 0}, {0, 0, -24}, {.field_of_view = 6, .depth = fine_depth});
    view.viewport_height = 1080;
    return view;
}

TEST_F(Tiers, ThePictureIsTheSameWithAndWithoutThem) {
    for (const bool gpu_scatter : {true, false}) {
        Strip thinned(true, gpu_scatter);
        Strip whole(false, gpu_scatter);
        // At the view, far from it, and zoomed in.
        for (const gl::CameraView& view : {along_the_strip(0), along_the_strip(-40), through_a_scope()}) {
            const Image expected = whole.settled_picture(view);
            EXPECT_GT(expected.covered(), 1000);
            EXPECT_EQ(differing(expected, thinned.settled_picture(view)), 0);
            EXPECT_EQ(thinned.camera.stats().drawn, whole.camera.stats().drawn);
        }
        thinned.settled_picture(along_the_strip(0));
        EXPECT_LT(thinned.backend.stats().resident, whole.backend.stats().resident / 3);

        gl::RenderSettings settings = thinned.backend.settings();
        settings.detail = false;
        ASSERT_TRUE(succeeded(thinned.backend.set_settings(settings)));
        thinned.settle();
        EXPECT_EQ(thinned.backend.stats().resident, whole.backend.stats().resident);
    }
}

TEST_F(Tiers, NothingPopsAsACameraWalksThroughThem) {
    Strip thinned(true, true);
    Strip whole(false, true);
    for (Strip* strip : {&thinned, &whole}) strip->settle();
    const std::uint64_t builds = thinned.system.stats().builds;
    for (int step = 0; step < 100; ++step) {
        // Out and back.
        const gl::CameraView view = along_the_strip(-0.12 * std::min(step, 140 - step));
        for (Strip* strip : {&thinned, &whole}) {
            ASSERT_TRUE(strip->system.set_view({.position = view.pose.position}) && strip->system.tick());
        }
        ASSERT_EQ(differing(whole.picture(view), thinned.picture(view)), 0) << "step " << step;
    }
    EXPECT_GT(thinned.system.stats().builds, builds + 20);
}

TEST_F(Tiers, APatchThatIsTooThinForACameraStillCoversTheGround) {
    Strip strip(true, true);
    strip.settle();
    const Image at_once = strip.picture(through_a_scope());
    const std::uint64_t few = strip.camera.stats().drawn;
    const Image dense = strip.settled_picture(through_a_scope());
    EXPECT_GT(strip.camera.stats().drawn, 4 * few);
    EXPECT_LT(dense.covered(), 0.8 * static_cast<double>(dense.pixels.size()));
    EXPECT_NEAR(at_once.covered() / dense.covered(), 1, 0.25);
}

TEST_F(Tiers, WhatOneCullOfEveryPlantTookIsGivenBack) {
    Strip strip(false, false);
    strip.settle();
    const gl::CameraView view = view_from({0, 1.5, 0}, {0, 0, -20});
    const Image before = strip.picture(view);
    const gl::RenderSettings usual = strip.backend.settings();
    gl::RenderSettings everything = usual;
    everything.detail = false;
    gl::Camera other;
    ASSERT_TRUE(strip.backend.set_settings(everything) && strip.backend.cull(other, view));
    ASSERT_TRUE(strip.backend.set_settings(usual) && strip.backend.finish());
    const std::uint64_t most = strip.backend.stats().scratch_bytes;
    for (int update = 0; update < 1200; ++update) ASSERT_TRUE(strip.backend.update({.wind = still_air}));
    EXPECT_EQ(strip.picture(view).covered(), before.covered());
    EXPECT_LT(strip.backend.stats().scratch_bytes, most - 500'000);
}

TEST_F(Tiers, TheAcceptBudgetBoundsWhatOneUpdateUploads) {
    Strip strip(false, false, 0.05);
    std::uint64_t most = 0;
    for (int tick = 0; tick < 100; ++tick) {
        ASSERT_TRUE(succeeded(strip.system.tick()));
        const std::uint64_t stored = strip.backend.stats().patches;
        ASSERT_TRUE(succeeded(strip.backend.update({})));
        most = std::max(most, strip.backend.stats().patches - stored);
    }
    // Each costs about 0.008 ms.
    EXPECT_LE(most, 8U);
    EXPECT_EQ(strip.backend.stats().patches, 32U);
}

}  // namespace
}  // namespace sward::testing
