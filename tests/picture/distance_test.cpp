// A flat lens sees a plant at the same size from any distance, so whatever changes as it backs away is the backend's
// doing.
#include <cmath>
#include <set>

#include "picture/rig.hpp"

namespace sward::testing {
namespace {

using Distance = GpuTest;

constexpr TargetShape portrait{64, 64};

/// Calls `see` with the picture of the plant at the origin from each millimetre of a range.
void back_away(Meadow& meadow, int from_mm, int to_mm, const std::function<void(int, const Image&)>& see) {
    const gl::DrawOptions options = unlit(meadow.backend);
    for (int mm = from_mm; mm <= to_mm; ++mm) {
        see(mm, meadow.picture(backed_away(mm * 0.001, 0.5F, flat_lens(1.2, portrait)), options, portrait));
    }
}

TEST_F(Distance, ABladeSlidesThroughFourLevelsWithoutAPop) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.15F;
    look.detail_distance = 0.2F;
    look.detail_ratio = 1.6F;
    meadow.frame.wind = {.direction = 130, .strength = 1, .gustiness = 0, .flutter = 0};
    look.height = 0.8F;
    meadow.sow_one(look);

    Image first;
    Image last;
    std::set<std::uint64_t> triangles;
    back_away(meadow, 126, 530, [&](int mm, const Image& image) {
        triangles.insert(meadow.stats().triangles);
        ASSERT_GT(image.covered(), 30) << mm << " mm";
        if (first.pixels.empty()) first = last = image;
        EXPECT_LE(differing(image, last, 0.5F), 0.12 * image.covered()) << mm << " mm";
        last = image;
    });
    EXPECT_EQ(triangles, (std::set<std::uint64_t>{1, 3, 7, 15}));
    EXPECT_GT(differing(first, last, 0.5F), 0.5 * first.covered());
}

TEST_F(Distance, AMeshsLevelsShareItsPixelsWithNoGapOrDouble) {
    Meadow meadow;
    Mesh mesh = panel(1, 1, {1, 0, 0});
    mesh.levels.push_back(panel(1, 1, {0, 1, 0}).levels[0]);
    mesh.levels.push_back(panel(1, 1, {0, 0, 1}).levels[0]);
    Look look = plain_look(mesh);
    look.detail_distance = 0.3F;
    look.detail_ratio = 1.6F;
    meadow.sow_one(look);

    double whole = 0;
    glm::vec4 last{1, 0, 0, 1};
    start_counting_fragments();
    back_away(meadow, 250, 500, [&](int mm, const Image& image) {
        const std::uint64_t drawn = stop_counting_fragments();
        if (whole == 0) whole = image.covered();
        EXPECT_EQ(image.covered(), whole) << mm << " mm";
        EXPECT_EQ(drawn, whole) << mm << " mm";
        for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(image.mean()[channel], last[channel], 0.06) << mm;
        last = image.mean();
        start_counting_fragments();
    });
    stop_counting_fragments();
    EXPECT_GT(whole, 2000);
    EXPECT_NEAR(last.z, 1, 0.02);
}

TEST_F(Distance, APlantShrinksToNothingByItsEndCull) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.3F;
    meadow.sow_one(look, {}, {0.2, 0.4});
    double whole = 0;
    double last = 0;
    back_away(meadow, 180, 410, [&](int mm, const Image& image) {
        if (whole == 0) whole = last = image.covered();
        EXPECT_NEAR(image.covered(), mm <= 200 ? whole : last, mm <= 200 ? 2 : 0.08 * whole) << mm << " mm";
        last = image.covered();
    });
    EXPECT_GT(whole, 100);
    EXPECT_EQ(last, 0);
}

TEST_F(Distance, APlantThatIsThinnedOutShrinksFirst) {
    Meadow meadow;
    Look look = plain_look(panel(0.5F, 0.5F));
    look.thin_distance = 0.5F;
    look.thinning = 2;
    meadow.sow_one(look);
    const auto covered_from = [&](double metres) {
        return meadow.picture(view_from({0, 0, metres}, {0, 0, 0}, flat_lens(2, portrait)), {}, portrait).covered();
    };
    const double whole = covered_from(0.3);
    ASSERT_GT(whole, 100);
    double distance = 0.3;
    for (double last = whole; last > 0;) {
        ASSERT_LT(distance *= 1.004, 50);
        const double now = covered_from(distance);
        EXPECT_NEAR(now, last, 0.3 * whole) << distance << " m";
        last = now;
    }
    covered_from(distance * 1.05);
    EXPECT_EQ(meadow.stats().drawn, 0U);
}

TEST_F(Distance, SurvivorsOfThinningWidenSoThatCoverageHolds) {
    Meadow meadow;
    Look look = even_blades();
    look.height = 0.2F;
    look.width = 0.004F;
    look.detail_distance = 10;
    look.thin_distance = 12;
    look.thinning = 1.25F;
    meadow.sow(level_ground(8), {.density = 100, .cull = Cull{0, 0}}, look);
    meadow.set("render.min_blade_pixels", "0");
    const TargetShape shape{192, 144};
    const auto covered_from = [&](double metres) {
        return meadow.picture(view_from({0, 0.6 * metres, 0.8 * metres}, {0, 0, 0}, flat_lens(7, shape)), {}, shape)
            .covered();
    };
    const double near = covered_from(3);
    const std::uint64_t all = meadow.stats().drawn;
    EXPECT_EQ(all, 6400U);
    for (const double metres : {15, 30, 60, 120}) EXPECT_NEAR(covered_from(metres) / near, 1, 0.25) << metres << " m";
    EXPECT_LT(meadow.stats().drawn, all / 10);

    meadow.set("render.detail", "false");
    covered_from(120);
    EXPECT_EQ(meadow.stats().triangles, all * 15);
}

TEST_F(Distance, FarBladesStayWideEnoughNotToFlicker) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.002F;
    meadow.sow(level_ground(8), {.density = 1}, look);
    const gl::CameraView view = view_from({0, 6, 8}, {0, 0, 0}, flat_lens(7));
    const double widened = meadow.picture(view).covered();
    meadow.set("render.min_blade_pixels", "0");
    EXPECT_GT(widened, 5 * meadow.picture(view).covered());
}

TEST_F(Distance, GrassTakesTheGroundsColourAsItFades) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.3F;
    look.far_ground_blend = 1;
    look.root_colour = look.tip_colour = {0, 0.5F, 0};
    meadow.sow_one(look, {1000, 0, -2000}, {10, 20});
    // Only the texel under the plant is red.
    const std::array<std::uint32_t, 4> texels{0xffff0000, 0xff0000ff, 0xffff0000, 0xffff0000};
    const std::uint32_t texture = make_colour_texture(2, 2, texels);
    meadow.frame.ground = {.texture = texture, .min_x = 970, .min_z = -2010, .size_x = 40, .size_z = 40};

    const gl::DrawOptions options = unlit(meadow.backend);
    const auto colour_from = [&](double metres) {
        return meadow.picture(view_from({1000, 0, -2000 + metres}, {1000, 0, -2000}, flat_lens(1.5)), options).mean();
    };
    EXPECT_NEAR(colour_from(5).x, 0, 0.01);
    const glm::vec4 faded = colour_from(18.5);
    EXPECT_NEAR(faded.x, 1, 0.1);
    EXPECT_NEAR(faded.y + faded.z, 0, 0.05);

    look.ground_blend = 0.5F;
    meadow.set_look(look);
    EXPECT_GT(colour_from(5).x, 0.2);
}

TEST_F(Distance, ACamerasScalesMoveTheThresholds) {
    Meadow meadow;
    Look look = even_blades();
    look.detail_distance = 2;
    meadow.sow_one(look, {}, {15, 20});
    gl::CameraView view = view_from({0, 0, 30}, {0, 0, 0});
    const auto triangles = [&] { return meadow.picture(view), meadow.stats().triangles; };
    EXPECT_EQ(triangles(), 0U);
    view.distance_scale = 2;
    EXPECT_EQ(triangles(), 1U);
    view.detail_scale = 20;
    EXPECT_EQ(triangles(), 15U);
}

TEST_F(Distance, DetailFollowsPixelsAndAHostThatZoomsDoesNotPayTwice) {
    Meadow meadow;
    Look look = even_blades();
    look.detail_distance = 10;
    meadow.sow_one(look);
    // The finest level ends at 10 m times the scale.
    const auto scale_is = [&](double scale, const Lens& lens, std::uint32_t rows, float own, float metre = 1) {
        std::vector<std::uint64_t> triangles;
        for (const double metres : {9.9 * scale, 10.1 * scale}) {
            gl::CameraView view = view_from({0, 0, metres}, {0, 0, 0}, lens);
            for (std::size_t i = 0; i < 12; ++i) view.pose.view[i] *= metre;
            view.viewport_height = rows;
            view.detail_scale = own;
            meadow.picture(view);
            triangles.push_back(meadow.stats().triangles);
        }
        return triangles == std::vector<std::uint64_t>{15, 7};
    };
    const Lens usual{.field_of_view = 55};
    const Lens scope{.field_of_view = 10};
    EXPECT_TRUE(scale_is(1, usual, 1080, 1));
    EXPECT_TRUE(scale_is(1, usual, 1080, 1, 10));
    EXPECT_TRUE(scale_is(1, usual, 2160, 1));
    EXPECT_TRUE(scale_is(0.25, usual, 270, 1));
    EXPECT_TRUE(scale_is(0.125, usual, 270, 0.5F));
    EXPECT_TRUE(scale_is(2, usual, 270, 2));
    EXPECT_TRUE(scale_is(5.95, scope, 1080, 1));
    EXPECT_TRUE(scale_is(5.95, scope, 1080, 4));
    EXPECT_TRUE(scale_is(8, scope, 1080, 8));
    EXPECT_TRUE(scale_is(1, flat_lens(4), 270, 1));
}

}  // namespace
}  // namespace sward::testing
