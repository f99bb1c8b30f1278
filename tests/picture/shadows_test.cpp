#include <algorithm>
#include <list>

#include "picture/rig.hpp"

namespace sward::testing {
namespace {

using SunShadows = GpuTest;

constexpr Vec3f to_sun{0.6F, 0.8F, 0};

/// A host's two cascades around the origin, 4 and 16 m across.
struct ShadowMap {
    static constexpr int size = 128;

    explicit ShadowMap(bool reversed = true, double distance = 20) {
        shadows.cascade_count = 2;
        shadows.depth = {.reversed = reversed, .zero_to_one = reversed, .orthographic = true};
        for (std::size_t i = 0; i < 2; ++i) {
            const Lens lens{
                .span = i == 0 ? 4.0 : 16.0, .far_plane = 2 * distance, .depth = shadows.depth, .target = {size, size}};
            shadows.cascades[i] = view_from({to_sun.x * distance, to_sun.y * distance, 0}, {}, lens).pose;
        }
        shadows.texture = target.depth_texture();
        fill(0, false);
        fill(1, false);
    }

    /// With a caster in front of everything, or with none.
    void fill(int layer, bool blocked) const {
        target.begin(shadows.depth, layer);
        if (blocked) fill_depth(shadows.depth.reversed ? 1 : 0);
    }

    void begin_cascade(std::uint32_t layer) const {
        fill(static_cast<int>(layer), false);
        set_origin(origin);
    }

    Status cast(Backend& backend, const gl::Camera& camera) {
        for (std::uint32_t i = 0; i < shadows.cascade_count; ++i) {
            begin_cascade(i);  // the host binds and clears layer i, and draws its own casters
            gl::CameraView light{.pose = shadows.cascades[i], .depth = shadows.depth, .viewport_height = size};
            light.only_seen_shadows = only_seen;
            if (Status status = backend.cull_shadow(casters[i], light, camera); !status) return status;
            if (Status status = backend.draw(casters[i], {.pass = gl::Pass::depth}); !status) return status;
        }
        return {};
    }

    Image layer(int index) const {
        Image image = target.read_depth(index);
        for (glm::vec4& pixel : image.pixels) pixel.w = pixel.x > 0 ? 1 : 0;
        return image;
    }

    gl::Shadows shadows;
    std::array<gl::Camera, 2> casters;
    Target target{{.width = size, .height = size, .outputs = 0, .layers = 2}};
    gl::ClipOrigin origin = gl::ClipOrigin::lower_left;
    bool only_seen = false;
};

Look casting_blades() {
    Look look = even_blades();
    look.width = 0.08F;
    look.curve = 50;
    look.shadow_distance = 30;
    return look;
}

TEST_F(SunShadows, AreCastByGrassOntoGrassInEitherDepthConvention) {
    Meadow meadow;
    meadow.sow(level_ground(8), {.density = 30}, casting_blades());
    const gl::CameraView view = view_from({0, 1.5, 3}, {0, 0, 0});
    const Image unshadowed = meadow.picture(view, {.lighting = {.to_sun = to_sun}});
    std::vector<float> brightness;
    for (const bool reversed : {false, true}) {
        ShadowMap map(reversed);
        const gl::DrawOptions options{.lighting = {.to_sun = to_sun}, .shadows = map.shadows};
        EXPECT_NEAR(meadow.picture(view, options).mean().y, unshadowed.mean().y, 1e-4);
        ASSERT_TRUE(succeeded(map.cast(meadow.backend, meadow.camera)));
        brightness.push_back(meadow.picture(view, options).mean().y / unshadowed.mean().y);
    }
    EXPECT_LT(brightness[0], 0.95);
    EXPECT_GT(brightness[0], 0.5);
    EXPECT_NEAR(brightness[0], brightness[1], 0.01);
}

TEST_F(SunShadows, APointTakesTheFirstCascadeThatHoldsItAndIsLitBeyondThemAll) {
    Meadow meadow;
    meadow.sow(level_ground(32), {.density = 2}, casting_blades());
    const ShadowMap map;
    map.fill(1, true);
    const gl::Shading sunlight = shading_of(meadow.backend, "vec4(vec3(sward_shadow(fragment.position)), 1.0)");
    const auto lit_at = [&](double z) {
        return meadow
            .picture(view_from({0, 5, z}, {0, 0, z}, flat_lens(1.5)),
                     {.shading = sunlight, .lighting = {.to_sun = to_sun}, .shadows = map.shadows})
            .mean()
            .x;
    };
    EXPECT_NEAR(lit_at(0), 1, 0.01);
    EXPECT_NEAR(lit_at(4.5), 0, 0.01);
    EXPECT_NEAR(lit_at(12), 1, 0.01);
}

TEST_F(SunShadows, HaveSharpEdgesWhereATexelSpansManyPixels) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.3F;
    meadow.sow_one(look);
    // The sun is behind the eye. A texel is 8 mm, or 16 pixels, and the lower half of the map is in shadow.
    ShadowMap map;
    map.shadows.cascade_count = 1;
    const Lens sun{.span = 1, .far_plane = 40, .depth = map.shadows.depth, .target = {128, 128}};
    map.shadows.cascades[0] = view_from({0, 0.3, 20}, {0, 0.3, 0}, sun).pose;
    map.fill(0, false);
    fill_depth(1, Area{0, 0, 128, 64});
    const gl::Shading sunlight = shading_of(meadow.backend, "vec4(vec3(sward_shadow(fragment.position)), 1.0)");
    const Image image =
        meadow.picture(view_from({0, 0.3, 1}, {0, 0.3, 0}, flat_lens(6.0 / 128)),
                       {.shading = sunlight, .lighting = {.to_sun = {0, 0, 1}}, .shadows = map.shadows});
    const Image column = image.crop(64, 0, 1, image.height);
    EXPECT_NEAR(column.mean().x, 0.5, 0.02) << "the edge stays where it is";
    const auto grey =
        std::ranges::count_if(column.pixels, [](const glm::vec4& at) { return at.x > 0.1F && at.x < 0.9F; });
    EXPECT_GE(grey, 2);
    EXPECT_LE(grey, 6) << "a bilinear tap alone gives 13";
}

TEST_F(SunShadows, AreReceivedFromAnAtlasOrAPlainMapAsFromLayers) {
    Meadow meadow;
    meadow.sow(level_ground(8), {.density = 30}, casting_blades());
    const gl::CameraView view = view_from({0, 1.5, 3}, {0, 0, 0});
    const Image unshadowed = meadow.picture(view, {.lighting = {.to_sun = to_sun}});
    ShadowMap map;
    ASSERT_TRUE(succeeded(map.cast(meadow.backend, meadow.camera)));
    const auto lit_by = [&](const gl::Shadows& shadows) {
        return meadow.picture(view, {.lighting = {.to_sun = to_sun}, .shadows = shadows});
    };
    std::list<Target> flat_maps;
    const auto flattened = [&](gl::Shadows shadows, int width, int height) {
        const Target& flat = flat_maps.emplace_back(TargetShape{.width = width, .height = height, .outputs = 0});
        shadows.texture = flat.depth_texture();
        for (std::uint32_t i = 0; i < shadows.cascade_count; ++i) {
            const gl::AtlasRegion& region = shadows.regions.at(i);
            flat.copy_depth(map.target, static_cast<int>(i), static_cast<int>(region.x), static_cast<int>(region.y));
        }
        return shadows;
    };
    gl::Shadows atlas = map.shadows;
    atlas.regions = {{{300, 100, ShadowMap::size}, {20, 0, ShadowMap::size}}};
    atlas = flattened(atlas, 512, 256);
    EXPECT_GT(differing(lit_by(atlas), unshadowed, 0.02F), 500);
    EXPECT_EQ(differing(lit_by(atlas), lit_by(map.shadows), 0.02F), 0);

    gl::Shadows single = map.shadows;
    single.cascade_count = 1;
    EXPECT_EQ(differing(lit_by(flattened(single, ShadowMap::size, ShadowMap::size)), lit_by(single), 0.02F), 0);

    const Target target;
    target.begin();
    atlas.regions[1].x = 400;
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.shadows = atlas}), "regions[1] reaches outside"));
    atlas.regions[1] = {};
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.shadows = atlas}), "regions[1] needs a side"));
}

TEST_F(SunShadows, FallInTheSamePlaceWhicheverClipOriginEachPassHas) {
    Meadow meadow;
    meadow.sow(level_ground(8), {.density = 10}, casting_blades());
    const gl::CameraView view = view_from({0, 1.5, 3}, {0, 0, 0});
    const Target target;
    const auto lit = [&](const gl::Shadows& shadows, gl::ClipOrigin origin) {
        target.begin();
        set_origin(origin);
        EXPECT_TRUE(
            succeeded(meadow.backend.draw(meadow.camera, {.lighting = {.to_sun = to_sun}, .shadows = shadows})));
        return origin == gl::ClipOrigin::upper_left ? target.read().flipped() : target.read();
    };
    meadow.picture(view);
    ShadowMap upright;
    ASSERT_TRUE(succeeded(upright.cast(meadow.backend, meadow.camera)));
    const Image expected = lit(upright.shadows, gl::ClipOrigin::lower_left);
    constexpr int few = 60;
    EXPECT_LT(differing(expected, lit(upright.shadows, gl::ClipOrigin::upper_left), 0.02F), few);

    ShadowMap flipped;
    flipped.origin = gl::ClipOrigin::upper_left;
    ASSERT_TRUE(succeeded(flipped.cast(meadow.backend, meadow.camera)));
    EXPECT_LT(differing(expected, lit(flipped.shadows, gl::ClipOrigin::upper_left), 0.02F), few);
    EXPECT_LT(differing(expected, lit(flipped.shadows, gl::ClipOrigin::lower_left), 0.02F), few);

    // A map that names no origin is taken to have that of the latest cast, which is now the wrong one.
    EXPECT_GT(differing(expected, lit(upright.shadows, gl::ClipOrigin::lower_left), 0.02F), 10 * few);
    upright.shadows.origin = gl::ClipOrigin::lower_left;
    EXPECT_EQ(differing(expected, lit(upright.shadows, gl::ClipOrigin::lower_left)), 0);
}

TEST_F(SunShadows, ThatTheParentCannotSeeCanBeLeftOutWithoutChangingItsPicture) {
    Meadow meadow;
    meadow.sow(level_ground(), {.density = 10}, casting_blades());
    ShadowMap map;
    // Towards the sun, away from it, across it, and down at the ground.
    for (const Vec3d& towards : {Vec3d{3, 1.5, 0}, Vec3d{-3, 0, 0}, Vec3d{0.5, 0, -3}, Vec3d{0.2, -3, 0}}) {
        const gl::CameraView view = view_from({0, 1.5, 0}, towards);
        const auto lit = [&](bool only_seen) {
            map.only_seen = only_seen;
            meadow.picture(view);
            EXPECT_TRUE(succeeded(map.cast(meadow.backend, meadow.camera)));
            const Image image = meadow.picture(view, {.lighting = {.to_sun = to_sun}, .shadows = map.shadows});
            EXPECT_TRUE(succeeded(meadow.backend.finish()));
            return std::pair{image, map.casters[1].stats().drawn};
        };
        const auto [with_all, all] = lit(false);
        const auto [with_some, some] = lit(true);
        EXPECT_GT(differing(with_all, meadow.picture(view, {.lighting = {.to_sun = to_sun}}), 0.02F), 20);
        EXPECT_EQ(differing(with_all, with_some), 0);
        // Looking along the light, the view widens without end, and any plant could shade some of it.
        EXPECT_LE(some, towards.x < 0 ? all : all * 2 / 3);
    }
}

TEST_F(SunShadows, CanBeCastBeforeTheParentIsCulled) {
    Meadow meadow;
    meadow.sow(level_ground(8), {.density = 10}, casting_blades());
    meadow.update();
    gl::CameraView view = view_from({0, 1.5, 3}, {0, 0, 0});
    ShadowMap map;
    const gl::CameraView light{.pose = map.shadows.cascades[0], .depth = map.shadows.depth};
    map.begin_cascade(0);
    ASSERT_TRUE(succeeded(meadow.backend.cull_shadow_ahead(map.casters[0], light, view)));
    ASSERT_TRUE(succeeded(meadow.backend.draw(map.casters[0], {.pass = gl::Pass::depth})));
    const Image early = map.layer(0);
    meadow.picture(view);
    ASSERT_TRUE(succeeded(map.cast(meadow.backend, meadow.camera)));
    EXPECT_GT(early.covered(), 500);
    EXPECT_EQ(differing(early, map.layer(0)), 0);
    view.pose.view = {};
    EXPECT_TRUE(refused(meadow.backend.cull_shadow_ahead(map.casters[0], light, view), "parent_view.pose.view"));
}

TEST_F(SunShadows, NearbyAreUnchangedWhenTheCullDistanceIsHalved) {
    Meadow meadow;
    Look look = casting_blades();
    look.detail_distance = look.thin_distance = 3;
    look.thinning = 1;
    meadow.sow(level_ground(32), {.density = 8, .cull = Cull{14, 18}}, look);
    meadow.frame.wind = {};
    ShadowMap map;
    const auto cascades = [&] {
        meadow.picture(view_from({0, 1.5, 2}, {0, 0, 0}));
        EXPECT_TRUE(succeeded(map.cast(meadow.backend, meadow.camera)));
        return std::array{map.layer(0), map.layer(1)};
    };
    const auto before = cascades();
    meadow.set_cull({7, 9});
    const auto after = cascades();
    EXPECT_GT(before[0].covered(), 500);
    EXPECT_EQ(differing(before[0], after[0]), 0);
    EXPECT_LT(after[1].covered(), 0.9 * before[1].covered());
}

TEST_F(SunShadows, TakeTheirDetailFromTheParentCameraAndAreCheaper) {
    Meadow meadow;
    Look look = casting_blades();
    look.detail_distance = 10;
    meadow.sow_one(look);
    const auto triangles_cast = [&](double eye_distance, double light_distance) {
        ShadowMap map(true, light_distance);
        meadow.picture(view_from({0, 0, eye_distance}, {0, 0, 0}));
        EXPECT_TRUE(succeeded(map.cast(meadow.backend, meadow.camera)));
        EXPECT_TRUE(succeeded(meadow.backend.finish()));
        return map.casters[0].stats().triangles;
    };
    EXPECT_EQ(triangles_cast(3, 20), 7U);
    EXPECT_EQ(meadow.stats().triangles, 31U) << "a close blade casts no finer a shadow than any near one";
    EXPECT_EQ(triangles_cast(3, 2000), 7U);
    EXPECT_EQ(triangles_cast(12, 20), 3U);
    EXPECT_EQ(triangles_cast(31, 20), 0U) << "beyond the look's shadow distance";
}

TEST_F(SunShadows, AreCastByPlantsBehindTheCameraAndInFrontOfTheNearPlaneAndFollowTheWind) {
    Meadow meadow;
    meadow.sow_one(casting_blades(), {to_sun.x * 5, to_sun.y * 5, 0});
    ShadowMap map(true, 2);
    const auto shadow = [&] {
        EXPECT_EQ(meadow.picture(view_from({0, 1, 0}, {-1, 0, 0})).covered(), 0);
        EXPECT_TRUE(succeeded(map.cast(meadow.backend, meadow.camera)));
        return map.layer(0);
    };
    const Image still = shadow();
    EXPECT_GT(still.covered(), 5);
    meadow.frame.wind = {.direction = 0, .strength = 1};
    EXPECT_GT(differing(still, shadow()), 5);
}

TEST_F(SunShadows, BadCascadesAreRefusedByName) {
    Meadow meadow;
    meadow.picture(view_from({0, 1, 3}, {}));
    const ShadowMap map;
    const Target target;
    target.begin();
    gl::DrawOptions options{.shadows = map.shadows};
    options.shadows.cascade_count = 5;
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, options), "cascade_count"));
    options.shadows.cascade_count = 3;
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, options), "only 2 layers"));
    options.shadows.texture = make_colour_texture(1, 1, std::array{0U});
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, options), "holds no depth"));
    options.shadows = map.shadows;
    options.shadows.cascades[1].view = {};
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, options), "cascades"));
    EXPECT_TRUE(
        refused(meadow.backend.cull_shadow(meadow.camera, view_from({0, 1, 3}, {}), meadow.camera), "own parent"));
}

}  // namespace
}  // namespace sward::testing
