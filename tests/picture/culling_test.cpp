#include <cmath>

#include "picture/field.hpp"

namespace sward::testing {
namespace {

using Culling = GpuTest;

TEST_F(Culling, ChangesNoPixelOnRaisedGroundInAStormWithTheLargestPlants) {
    Meadow meadow;
    Terrain terrain = level_ground(32);
    terrain.height = [](int i, int j) { return 100 + 2 * std::sin(i * 0.4) * std::cos(j * 0.3); };
    Look blades = even_blades();
    blades.width = 0.1F;
    blades.curve = 100;
    blades.height_variation = blades.clump_height = 0.9F;
    blades.stiffness = 0;
    blades.detail_distance = blades.thin_distance = 4;
    blades.thinning = 2;
    meadow.sow(terrain, {.density = 1.5, .scale = {0.5, 3}, .align_to_normal = 1}, blades);
    Look panels = plain_look(panel(0.3F, 1, {1, 0, 0}));
    panels.stiffness = 0;
    panels.thin_distance = 4;
    panels.thinning = 1;
    meadow.sow(terrain, {.density = 0.3, .scale = {3, 3}}, panels);
    const gl::Trampler boulder{{-8, 100, 0}, {8, 100, 3}, 3};
    meadow.frame = {
        .focus = {0, 100, 0}, .wind = {.strength = 2, .gustiness = 1, .flutter = 2}, .tramplers = {&boulder, 1}};

    for (int step = 0; step < 12; ++step) {
        const double angle = step * 0.55;
        // It looks along its orbit, and sometimes above the ground, where only plants that reach in are seen.
        const Vec3d eye{8 * std::cos(angle), 104, 8 * std::sin(angle)};
        gl::CameraView view =
            view_from(eye, {eye.x - std::sin(angle), 103.4 + 0.3 * (step % 4), eye.z + std::cos(angle)},
                      {.field_of_view = 35, .depth = fine_depth});
        view.jitter = {0.02F, -0.02F};
        meadow.frame.time = step;
        meadow.set("render.cull", "true");
        const Image culled = meadow.picture(view);
        const gl::CameraStats few = meadow.stats();
        meadow.set("render.cull", "false");
        EXPECT_EQ(differing(culled, meadow.picture(view)), 0) << "step " << step;
        EXPECT_GT(culled.covered(), 50) << "step " << step;
        EXPECT_LT(few.drawn, meadow.stats().drawn) << "step " << step;
    }
}

TEST_F(Culling, RejectsPatchesThenClustersThenInstances) {
    Meadow meadow;
    Look look = even_blades();
    look.height = 0.1F;
    look.width = 0.01F;
    meadow.sow(level_ground(32), {.density = 64}, look);
    // A square metre in the middle of one cluster, which is 2 m across, of one patch.
    meadow.picture(view_from({3, 5, 3}, {3, 0, 3}, flat_lens(1, {64, 64})), {}, {64, 64});
    const gl::CameraStats stats = meadow.stats();
    EXPECT_EQ(stats.patches, 1U);
    EXPECT_EQ(stats.clusters, 1U);
    EXPECT_GE(stats.drawn, 64U);
    EXPECT_LT(stats.drawn, 150U);
    EXPECT_EQ(stats.triangles, stats.drawn * 15);

    EXPECT_EQ(meadow.picture(view_from({0, 5, 0}, {1, 9, 0})).covered(), 0);
    EXPECT_EQ(meadow.stats().drawn, 0U);
}

TEST_F(Culling, ATallPatchElsewhereWidensNoBoundsHere) {
    GrownField field(even_blades());
    // It sees from 1.4 m up, which only grass of twice the height reaches.
    const auto drawn = [&] {
        (void)field.picture(in_profile({0, 1.4, 0}));
        EXPECT_TRUE(succeeded(field.backend.finish()));
        return field.camera.stats().drawn;
    };
    ASSERT_TRUE(succeeded(field.condition().set_height_scale({Circle{{200, 0}, 1}}, 2)));
    EXPECT_EQ(drawn(), 0U);
    ASSERT_TRUE(succeeded(field.condition().set_height_scale({Circle{{1, 1}, 0.5}}, 2)));
    EXPECT_GT(drawn(), 0U);
}

TEST_F(Culling, CountsAPatchAndAClusterOnceThoughTheyAreCloseOrHaveVariants) {
    Meadow meadow;
    meadow.sow(level_ground(), {.density = 16});
    meadow.set("render.cull", "false");
    for (const Look& look : {even_blades(), plain_look(in_variants(panel(0.1F, 0.3F), 5))}) {
        meadow.set_look(look);
        meadow.picture(view_from({0, 20, 1}, {0, 0, 0}));
        const gl::CameraStats from_afar = meadow.stats();
        EXPECT_EQ(from_afar.patches, 4U);
        EXPECT_EQ(from_afar.clusters, 16U);
        meadow.picture(view_from({0, 0.2, 0}, {1, 0, 0}));
        EXPECT_EQ(meadow.stats().patches, from_afar.patches);
        EXPECT_EQ(meadow.stats().clusters, from_afar.clusters);
    }
}

TEST_F(Culling, MoreBinsThanOneWorkGroupLaysOutAtOnceGiveTheSamePicture) {
    std::vector<Image> images;
    for (const std::uint32_t variants : {1U, max_mesh_variants}) {
        Meadow meadow;
        // Their draw has fewer commands than a mesh's, and comes first.
        meadow.sow(level_ground(), {.density = 0.2}, even_blades());
        for (const float red : {0.1F, 0.3F, 0.5F, 0.7F, 0.9F})
            meadow.sow(level_ground(), {.density = 0.5},
                       plain_look(in_variants(panel(0.2F, 0.5F, {red, 0, 0}), variants)));
        images.push_back(meadow.picture(view_from({0, 3, 10}, {0, 0, 0}, {.depth = fine_depth})));
    }
    EXPECT_GT(images[0].covered(), 1000);
    EXPECT_EQ(differing(images[0], images[1]), 0);
}

TEST_F(Culling, EveryDepthConventionGivesTheSamePicture) {
    Meadow meadow;
    meadow.sow(level_ground(), {.density = 6}, even_blades());
    const auto picture = [&](const gl::DepthConvention& depth) {
        return meadow.picture(view_from({0, 2, 5}, {0, 0, 0}, {.near_plane = 1, .far_plane = 50, .depth = depth}));
    };
    for (const bool orthographic : {false, true}) {
        const Image ordinary = picture({.orthographic = orthographic});
        EXPECT_GT(ordinary.covered(), 1000);
        for (int bits = 1; bits < (orthographic ? 4 : 8); ++bits) {
            const gl::DepthConvention depth{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, orthographic};
            EXPECT_LE(differing(ordinary, picture(depth), 0.02F), 10) << "convention " << bits;
        }
    }
}

TEST_F(Culling, AHostsAxesAndUnitsGoInTheViewMatrix) {
    Meadow meadow;
    meadow.sow(level_ground(), {.density = 6}, even_blades());
    const Image metres = meadow.picture(view_from({0, 2, 5}, {0, 0, 0}, {.depth = fine_depth}));
    // Centimetres, and a left-handed view space that looks along +z.
    gl::CameraView view = view_from({0, 2, 5}, {0, 0, 0}, {.near_plane = 10, .far_plane = 50000, .depth = fine_depth});
    for (std::size_t i = 0; i < 12; ++i) view.pose.view[i] *= i % 4 == 2 ? -100.0F : 100.0F;
    for (std::size_t i = 8; i < 12; ++i) view.pose.projection[i] *= -1;
    EXPECT_LE(differing(metres, meadow.picture(view), 0.02F), 10);
}

TEST_F(Culling, EachCameraKeepsItsOwnResult) {
    Meadow meadow;
    meadow.sow(level_ground(), {.density = 6}, even_blades());
    meadow.sow(level_ground(), {.density = 0.3}, plain_look(panel(0.3F, 1.2F, {1, 0, 0})));
    const Lens lens{.depth = fine_depth};
    const std::array views{view_from({0, 2, 0}, {5, 0, 0}, lens), view_from({3, 1, 3}, {-5, 0, 2}, lens)};
    const std::array alone{meadow.picture(views[0]), meadow.picture(views[1])};
    ASSERT_GT(differing(alone[0], alone[1]), 1000);

    std::array<gl::Camera, 2> cameras;
    for (std::size_t i = 0; i < 2; ++i) ASSERT_TRUE(succeeded(meadow.backend.cull(cameras[i], views[i])));
    // What was culled stays whole, whatever becomes of its patches and looks.
    meadow.mow();
    meadow.backend.remove_look(LookHandle{2});
    meadow.update();

    const Target screen({256, 96});
    screen.begin(fine_depth);
    for (int i = 0; i < 2; ++i) {
        set_viewport({128 * i, 0, 128, 96});
        ASSERT_TRUE(succeeded(meadow.backend.draw(cameras[i])));
    }
    const Image split = screen.read();
    for (int i = 0; i < 2; ++i) EXPECT_LE(differing(split.crop(128 * i, 0, 128, 96), alone[i], 0.02F), 10);
}

TEST_F(Culling, CullsThatFollowOneAnotherWithoutAPauseNeverSeeEachOthersPatches) {
    Meadow meadow;
    meadow.grid.cell_size = 2;
    Look blades = even_blades();
    blades.detail_distance = 1;
    meadow.sow(level_ground(40), {.density = 4}, blades);
    // Each side has a mesh of its own, so that cameras lay their draws out differently.
    for (const double x : {-12, 12}) {
        meadow.sow(level_ground(16, {x, 0, 0}), {.density = 1},
                   plain_look(panel(0.3F, 1.5F, {x < 0 ? 1.0F : 0.0F, 0, 1})));
    }
    std::vector<gl::CameraView> views;
    std::vector<Image> alone;
    for (int i = 0; i < 4; ++i) {
        views.push_back(view_from({0, 2, 0}, {9 * std::cos(i * 1.5), 0, 9 * std::sin(i * 1.5)}, {.depth = fine_depth}));
        alone.push_back(meadow.picture(views.back()));
    }
    std::array<gl::Camera, 4> cameras;
    const Target screen({128 * 4, 96 * 3});
    screen.begin(fine_depth);
    for (int frame = 0; frame < 3; ++frame) {
        meadow.update();
        for (int i = 0; i < 4; ++i) ASSERT_TRUE(succeeded(meadow.backend.cull(cameras[i], views[(i + frame) % 4])));
        for (int i = 0; i < 4; ++i) {
            set_viewport({128 * i, 96 * frame, 128, 96});
            ASSERT_TRUE(succeeded(meadow.backend.draw(cameras[i])));
        }
    }
    const Image all = screen.read();
    for (int i = 0; i < 12; ++i) {
        EXPECT_LE(differing(all.crop(128 * (i % 4), 96 * (i / 4), 128, 96), alone[(i % 4 + i / 4) % 4], 0.05F), 30)
            << i;
    }
}

TEST_F(Culling, JitterShiftsThePicture) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(1, 1)));
    gl::CameraView view = view_from({0, 0.5, 3}, {0, 0.5, 0});
    const glm::vec2 before = meadow.picture(view).centroid();
    view.jitter = {2 * 3 / 128.0F, 2 * -2 / 96.0F};
    const glm::vec2 moved = meadow.picture(view).centroid() - before;
    EXPECT_NEAR(moved.x, 3, 0.01);
    EXPECT_NEAR(moved.y, -2, 0.01);
}

TEST_F(Culling, CountsWhatMaxDrawnLeavesOut) {
    Meadow meadow;
    meadow.sow(level_ground(), {.density = 16}, even_blades());
    meadow.set("render.max_drawn", "1000");
    EXPECT_GT(meadow.picture(view_from({0, 20, 0}, {0, 0, 1})).covered(), 0);
    const gl::CameraStats stats = meadow.stats();
    EXPECT_LE(stats.drawn, 1000U);
    EXPECT_GT(stats.drawn, 1000U - 256);
    EXPECT_EQ(stats.drawn + stats.dropped, 16U * 16 * 16);
}

TEST_F(Culling, TooSmallAMaxDrawnCostsTheFarthestPlantsAndTheSameOnesEachFrame) {
    Meadow meadow;
    Look look = even_blades();
    look.height = 0.3F;
    look.width = 0.1F;
    // The far half is stored first, and the near half in what is left.
    for (const double z : {-16, 0}) meadow.sow(level_ground(16, {0, 0, z}), {.density = 16}, look);
    const gl::CameraView view = view_from({0, 1, 8}, {0, 0, 0}, {.depth = fine_depth});
    const gl::DrawOptions ranges{.shading = shading_of(meadow.backend, "vec4(length(fragment.position), 0, 0, 1)")};
    const Image whole = meadow.picture(view, ranges);
    const std::uint64_t visible = meadow.stats().drawn;

    meadow.set("render.max_drawn", "1000");
    const Image cut = meadow.picture(view, ranges);
    EXPECT_EQ(meadow.stats().drawn + meadow.stats().dropped, visible);
    EXPECT_GT(meadow.stats().drawn, 990U);
    // A thousand of these plants reach about 9 m.
    int near_pixels = 0;
    for (std::size_t i = 0; i < whole.pixels.size(); ++i) {
        EXPECT_LT(cut.pixels[i].x, 10.5);
        if (whole.pixels[i].w == 0 || whole.pixels[i].x > 7.5) continue;
        EXPECT_EQ(cut.pixels[i], whole.pixels[i]);
        ++near_pixels;
    }
    EXPECT_GT(near_pixels, 1000);
    EXPECT_GT(differing(cut, whole), 100);
    for (int frame = 0; frame < 5; ++frame) EXPECT_EQ(differing(cut, meadow.picture(view, ranges)), 0);
}

TEST_F(Culling, PlantsAreDrawnInTheSameOrderHoweverTheyWereStored) {
    std::vector<Image> images;
    for (const char* on_gpu : {"true", "false"}) {
        Meadow meadow;
        meadow.set("render.gpu_scatter", on_gpu);
        // This leaves the pages different.
        meadow.sow(level_ground(), {.density = images.empty() ? 1.0 : 30.0});
        meadow.update();
        meadow.mow();
        meadow.sow(level_ground(32), {.density = 20});
        meadow.sow(level_ground(32), {.density = 1}, plain_look(panel(0.3F, 1)));
        // All of it is exactly as deep, so whichever plant is drawn last has the pixel.
        set_depth_range(0.5F, 0.5F);
        images.push_back(meadow.picture(view_from({0, 3, 12}, {0, 0, 0})));
    }
    EXPECT_GT(images[0].covered(), 2000);
    EXPECT_EQ(differing(images[0], images[1]), 0);
}

TEST_F(Culling, RefusesABadCameraByName) {
    Meadow meadow;
    Backend& backend = meadow.backend;
    const auto cull = [&](const auto& spoil) {
        gl::CameraView view = view_from({0, 2, 5}, {0, 0, 0});
        spoil(view);
        return backend.cull(meadow.camera, view);
    };
    EXPECT_TRUE(refused(cull([](auto& view) { view.pose.position.y = NAN; }), "pose.position"));
    EXPECT_TRUE(refused(cull([](auto& view) { view.pose.view = {}; }), "pose.view"));
    EXPECT_TRUE(refused(cull([](auto& view) { view.pose.projection[0] = INFINITY; }), "pose.projection"));
    EXPECT_TRUE(refused(cull([](auto& view) { view.depth.orthographic = true; }), "orthographic"));
    EXPECT_TRUE(refused(cull([](auto& view) { view.previous = gl::CameraPose{}; }), "previous.projection"));
    EXPECT_TRUE(refused(cull([](auto& view) { view.viewport_height = 0; }), "viewport_height"));
    EXPECT_TRUE(refused(cull([](auto& view) { view.distance_scale = -1; }), "distance_scale"));
    EXPECT_TRUE(refused(backend.draw(meadow.camera), "before drawing"));
    gl::Camera cascade;
    EXPECT_TRUE(refused(backend.cull_shadow(cascade, view_from({0, 2, 5}, {0, 0, 0}), meadow.camera), "parent"));
}

}  // namespace
}  // namespace sward::testing
