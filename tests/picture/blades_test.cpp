// Blades from close by: their segments, their surface, and the light among them.
#include <algorithm>
#include <cmath>
#include <set>

#include "picture/field.hpp"
#include "sward/blade_texture.hpp"

namespace sward::testing {
namespace {

using NearBlades = GpuTest;

constexpr TargetShape upright{64, 256};

/// The blade at the origin, from `distance`. The picture has the same scale from anywhere.
gl::CameraView from_distance(double distance, const TargetShape& shape = upright, double span = 1.1) {
    return backed_away(distance, 0.52F, flat_lens(span, shape));
}

/// Of one colour and a quarter as wide as it is long, with nothing on its surface.
Look near_blade() {
    Look look = even_blades();
    look.width = 0.25F;
    look.taper = look.clump_lean = 0;
    look.root_colour = look.tip_colour = {0.1F, 0.3F, 0.05F};
    look.detail_distance = 8;
    return look;
}

Image drawn_as(Meadow& meadow, const Look& look, const gl::CameraView& view, const gl::DrawOptions& options,
               const TargetShape& shape = upright) {
    meadow.set_look(look);
    return meadow.picture(view, options, shape);
}

gl::DrawOptions showing_normals(Backend& backend) {
    return {.shading = shading_of(backend, "vec4(fragment.normal, 1.0)")};
}

/// Bands of equal height, the tip's first.
std::shared_ptr<const BladeTexture> banded(const std::vector<std::array<std::uint8_t, 3>>& bands) {
    constexpr std::uint32_t rows = 16;
    MeshTexture picture{1, rows * static_cast<std::uint32_t>(bands.size()), {}};
    for (std::uint32_t y = 0; y < picture.height; ++y) {
        const auto [r, g, b] = bands[y / rows];
        picture.pixels.insert(picture.pixels.end(), {r, g, b, 255});
    }
    return value_of(BladeTexture::create(picture));
}

TEST_F(NearBlades, GainSegmentsAsTheyComeCloserWithoutAPop) {
    Meadow meadow;
    Look look = near_blade();
    look.width = 0.1F;
    look.height = 0.9F;
    look.ragged = look.veins = look.dry_tips = 1;
    meadow.frame.wind = {.direction = 110, .strength = 0.6F, .gustiness = 0, .flutter = 0};
    meadow.sow_one(look);
    const gl::DrawOptions options = unlit(meadow.backend);
    constexpr TargetShape square{160, 160};
    std::set<std::uint64_t> triangles;
    Image last;
    for (int step = 0; step < 150; ++step) {
        const double distance = 0.5 * std::pow(1.02, step);
        const Image image = meadow.picture(from_distance(distance, square), options, square);
        ASSERT_EQ(meadow.stats().drawn, 1U) << distance;
        triangles.insert(meadow.stats().triangles);
        if (step == 0) last = image;
        EXPECT_LE(differing(image, last, 0.1F), 0.06 * image.covered()) << distance;
        last = image;
    }
    EXPECT_EQ(triangles, (std::set<std::uint64_t>{7, 15, 31, 63, 127}));
}

TEST_F(NearBlades, HaveSegmentsForTheirSizeOnScreen) {
    Meadow meadow;
    Look look = near_blade();
    meadow.sow_one(look);
    const auto triangles = [&](double distance, double field_of_view) {
        gl::CameraView view = view_from({0, 0.1, distance}, {0, 0.1, 0}, {.field_of_view = field_of_view});
        view.viewport_height = 1080;
        drawn_as(meadow, look, view, {});
        return meadow.stats().triangles;
    };
    EXPECT_EQ(triangles(1, 55), 63U);
    EXPECT_EQ(triangles(7, 55), 15U);
    EXPECT_EQ(triangles(7, 7), 63U) << "through a scope";
    look.height = 0.08F;
    EXPECT_EQ(triangles(1, 55), 15U) << "a lawn";
}

TEST_F(NearBlades, EachIsDrawnOnceWhetherItIsCloseOrNot) {
    Meadow meadow;
    Look look = near_blade();
    look.width = 0.01F;
    meadow.sow(level_ground(), {.density = 20}, look);
    const gl::CameraView view = view_from({0.3, 0.5, 0.2}, {3, 0.4, -5});
    meadow.picture(view);
    const gl::CameraStats with_close = meadow.stats();
    look.detail_distance = 0.1F;
    drawn_as(meadow, look, view, {});
    EXPECT_EQ(with_close.drawn, meadow.stats().drawn);
    EXPECT_GT(with_close.triangles, 15 * with_close.drawn);
}

TEST_F(NearBlades, VeinsReachAHostsShadingAndLeaveTheMeanColourAlone) {
    Meadow meadow;
    Look look = near_blade();
    meadow.sow_one(look);
    const gl::DrawOptions albedo = unlit(meadow.backend);
    const gl::DrawOptions normals = showing_normals(meadow.backend);
    const gl::CameraView view = from_distance(1);
    const Image plain = meadow.picture(view, albedo, upright);
    const Image plain_normals = meadow.picture(view, normals, upright);
    look.veins = 1;
    const Image veined = drawn_as(meadow, look, view, albedo);

    const Image row = veined.crop(0, 60, 64, 1);
    const auto palest = std::ranges::max_element(row.pixels, {}, [](const glm::vec4& pixel) { return pixel.x; });
    EXPECT_NEAR(static_cast<float>(palest - row.pixels.begin()), row.centroid().x, 4) << "the midrib";
    EXPECT_GT(palest->x, 1.4 * row.mean().x);
    EXPECT_NEAR(veined.mean().y / plain.mean().y, 1, 0.06);
    EXPECT_GT(differing(meadow.picture(view, normals, upright), plain_normals, 0.05F), plain.covered() / 3);
}

TEST_F(NearBlades, VeinsHaveGoneBeforeTheyCouldAlias) {
    Meadow meadow;
    Look look = near_blade();
    meadow.sow_one(look);
    const gl::DrawOptions albedo = unlit(meadow.backend);
    const auto changed = [&](const gl::CameraView& view) {
        look.veins = 0;
        const Image plain = drawn_as(meadow, look, view, albedo);
        EXPECT_GT(plain.covered(), 10);
        look.veins = 1;
        return differing(drawn_as(meadow, look, view, albedo), plain, 1e-3F);
    };
    EXPECT_GT(changed(from_distance(1)), 1000);
    EXPECT_EQ(changed(from_distance(1, upright, 22)), 0) << "three pixels wide";
    EXPECT_EQ(changed(from_distance(8.1)), 0) << "beyond the detail distance";
}

TEST_F(NearBlades, TipsAreDryAndRagged) {
    Meadow meadow;
    Look look = near_blade();
    look.dry_colour = {0.5F, 0.4F, 0.1F};
    meadow.sow_one(look);
    const gl::DrawOptions albedo = unlit(meadow.backend);
    const gl::CameraView view = from_distance(0.5);
    const Image whole = meadow.picture(view, albedo, upright);

    look.dry_tips = 1;
    const Image dry = drawn_as(meadow, look, view, albedo);
    const glm::vec4 tip = dry.crop(0, dry.top() - 5, 64, 5).mean();
    EXPECT_GT(tip.x, tip.y);
    EXPECT_EQ(differing(dry.crop(0, 0, 64, 30), whole.crop(0, 0, 64, 30), 1e-3F), 0);

    look.dry_tips = 0;
    look.ragged = 1;
    const Image torn = drawn_as(meadow, look, view, albedo);
    const auto end_of = [&](const Image& image) { return image.crop(0, whole.top() - 9, 64, 4).covered(); };
    EXPECT_GT(end_of(torn), 1.2 * end_of(whole)) << "a torn end is blunt";
    EXPECT_LE(torn.top(), whole.top() + 1);
    const auto foot_of = [](const Image& image) { return image.crop(0, 8, 64, 8).covered(); };
    EXPECT_LT(foot_of(torn), 0.5 * foot_of(whole)) << "its foot is furled";
}

TEST_F(NearBlades, PaintedOnesHaveNoDryTips) {
    Look look = even_blades();
    GrownField field(look);
    const gl::DrawOptions albedo = unlit(field.backend);
    const auto dried = [&] {
        look.dry_tips = 0;
        field.set_look(look);
        const Image plain = field.picture(in_profile(), albedo);
        look.dry_tips = 1;
        field.set_look(look);
        return differing(field.picture(in_profile(), albedo), plain, 0.01F);
    };
    EXPECT_GT(dried(), 200);
    ASSERT_TRUE(succeeded(field.condition().set_tint({Circle{{}, 7}}, {1, 1, 1})));
    EXPECT_EQ(dried(), 0);
}

TEST_F(NearBlades, ShowTheirTextureAndFromAfarItsMeanColour) {
    Meadow meadow;
    Look other = near_blade();
    other.blade_texture = banded({{0, 255, 0}});
    ASSERT_TRUE(succeeded(meadow.backend.set_look(LookHandle{9}, other)));
    Look look = near_blade();
    look.blade_texture = banded({{200, 0, 0}, {0, 0, 200}, {200, 0, 0}, {0, 0, 200}});
    meadow.sow_one(look);
    const gl::DrawOptions albedo = unlit(meadow.backend);
    const Image near = meadow.picture(from_distance(1), albedo, upright);
    const auto band = [&](const Image& image, int eighths) {
        return image.crop(0, 7 + (near.top() - 7) * eighths / 8, 64, 2).mean();
    };
    for (const int eighths : {1, 5}) EXPECT_GT(band(near, eighths).z, 10 * band(near, eighths).x) << eighths;
    for (const int eighths : {3, 7}) EXPECT_GT(band(near, eighths).x, 10 * band(near, eighths).z) << eighths;
    EXPECT_LT(near.mean().y, 0.01) << "nothing of the look's own green, or of the next texture's";

    const Image far = meadow.picture(from_distance(19), albedo, upright);
    EXPECT_GT(band(far, 3).z, band(far, 3).x) << "only the gradient is left";
    EXPECT_NEAR(far.mean().x / near.mean().x, 1, 0.12);
    EXPECT_NEAR(far.mean().z / near.mean().z, 1, 0.12);

    // The camera keeps what it was culled with.
    meadow.picture(from_distance(1), albedo, upright);
    meadow.backend.remove_look(meadow_look);
    meadow.backend.remove_look(LookHandle{9});
    const Target target(upright);
    target.begin(from_distance(1).depth);
    ASSERT_TRUE(succeeded(meadow.backend.draw(meadow.camera, albedo)));
    EXPECT_EQ(differing(target.read(), near), 0);
}

TEST_F(NearBlades, OneTextureTooManyIsRefusedByName) {
    Meadow meadow;
    Look look;
    for (std::uint32_t i = 0; i < max_blade_textures; ++i) {
        look.blade_texture = banded({{0, 0, 0}});
        ASSERT_TRUE(succeeded(meadow.backend.set_look(LookHandle{i}, look)));
    }
    EXPECT_TRUE(succeeded(meadow.backend.set_look(LookHandle{100}, look))) << "a shared one";
    look.blade_texture = banded({{0, 0, 0}});
    EXPECT_TRUE(refused(meadow.backend.set_look(LookHandle{101}, look), "look.blade_texture"));
    EXPECT_TRUE(succeeded(meadow.backend.set_look(LookHandle{0}, look))) << "in place of another";
}

TEST_F(NearBlades, FlatOnesAreAllLitAsTheGroundIs) {
    Meadow meadow;
    Look look = near_blade();
    look.width = 0.05F;
    look.curve = 70;
    look.occlusion = 0;
    meadow.sow(level_ground(2), {.density = 20}, look);
    const gl::CameraView view = view_from({0, 2, 2}, {0, 0.5, 0}, flat_lens(2));
    const auto uneven = [](const Image& image, const glm::vec4& value) {
        return std::ranges::count_if(image.pixels, [&](const glm::vec4& pixel) {
            return pixel.w > 0 && std::abs(pixel.y / value.y - 1) > 0.02F;
        });
    };
    const Image shaded = meadow.picture(view);
    EXPECT_GT(uneven(shaded, shaded.mean()), shaded.covered() / 2);
    look.flatness = 1;
    const Image flat = drawn_as(meadow, look, view, {}, {});
    EXPECT_EQ(uneven(flat, flat.mean()), 0);
    EXPECT_EQ(uneven(meadow.picture(view, showing_normals(meadow.backend)), {0, 1, 0, 1}), 0);
}

TEST_F(NearBlades, InShadeTheLightOfOtherLeavesReachesTheRootsWhichStayTheDarkest) {
    Meadow meadow;
    Look look = near_blade();
    look.sheen = 0;
    meadow.sow_one(look);
    const gl::DrawOptions sky_alone{.lighting = {.sun_colour = {}, .sky_colour = {1, 1, 1}, .bounce_colour = {}}};
    const Image image = meadow.picture(from_distance(1), sky_alone, upright);
    const glm::vec4 root = image.crop(0, 8, 64, 8).mean() / look.root_colour.g;
    const glm::vec4 tip = image.crop(0, image.top() - 16, 64, 8).mean() / look.tip_colour.g;
    EXPECT_GT(root.y, 1.5 * (1 - look.occlusion));
    EXPECT_GT(tip.y, 2.2 * root.y);
    EXPECT_LT(root.z / root.y, 0.8 * look.root_colour.b / look.root_colour.g) << "it is greener than the sky's";
}

}  // namespace
}  // namespace sward::testing
