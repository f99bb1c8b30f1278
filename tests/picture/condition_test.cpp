#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "picture/field.hpp"

namespace sward::testing {
namespace {

using DrawnCondition = GpuTest;

const Footprint everywhere{Circle{{0, 0}, 7}};

/// The strip from x = 0 to 4.
Footprint right_half(const Vec3d& centre = {}) {
    return {Polyline{{{centre.x + 2, centre.z - 9}, {centre.x + 2, centre.z + 9}}, 4}};
}

/// Clear of the plants that are rooted on the other side.
Image left_of(const Image& image) { return image.crop(0, 0, 56, 96); }
Image right_of(const Image& image) { return image.crop(72, 0, 56, 96); }

/// A green stem with a red head, from 0.8 m to 1 m.
Look flower() {
    Mesh mesh = panel(0.1F, 0.8F, {0, 1, 0});
    MeshPart head = panel(0.2F, 0.2F, {1, 0, 0}).levels[0].parts[0];
    for (MeshVertex& vertex : head.vertices) vertex.position.y += 0.8F;
    mesh.levels[0].parts.push_back(head);
    Look look = plain_look(std::move(mesh));
    look.height_variation = look.clump_height = 0;
    return look;
}

/// One for each look.
std::vector<Image> pictures_of(GrownField& field, std::span<const Look> looks, const gl::CameraView& view,
                               const gl::DrawOptions& options = {}) {
    std::vector<Image> images;
    images.reserve(looks.size());
    for (const Look& look : looks) {
        field.set_look(look);
        images.push_back(field.picture(view, options));
    }
    return images;
}

TEST_F(DrawnCondition, ACutShowsInTheNextFrameAtItsHeightAndNowhereElse) {
    const std::array looks{even_blades(), Look{.height = 1}, flower()};
    for (const Vec3d& centre : {Vec3d{}, Vec3d{-900'000, 300, 700'004}}) {
        GrownField field(looks[0], {grass_type(30)}, 8, centre);
        const std::vector<Image> before = pictures_of(field, looks, in_profile(centre));
        EXPECT_EQ(field.backend.stats().condition_bytes, 0U);
        ASSERT_TRUE(field.condition().cut(right_half(centre), 0.3));
        const std::vector<Image> after = pictures_of(field, looks, in_profile(centre));
        for (std::size_t i = 0; i < looks.size(); ++i) {
            SCOPED_TRACE(i);
            EXPECT_GT(height_in(right_of(before[i])), 0.9);
            // Curved blades lean in from the uncut side.
            EXPECT_NEAR(height_in(after[i].crop(108, 0, 20, 96)), 0.3, 0.04);
            EXPECT_EQ(differing(before[i].crop(0, 0, 20, 96), after[i].crop(0, 0, 20, 96), 0.02F), 0);
        }
    }
}

TEST_F(DrawnCondition, StubbleIsBluntAndItsRegrowthIsPointedAndGreener) {
    Look look = even_blades();
    look.width = 0.4F;
    look.taper = 1;
    GrassType one = grass_type(1.0 / 16);
    one.varieties[0].jitter = 0;
    GrownField field(look, {one}, 4, {2, 0, 2});
    const gl::DrawOptions albedo = unlit(field.backend);
    const auto picture = [&] { return field.picture(in_profile({2, 0, 2}), albedo); };
    const auto end_over_root = [](const Image& image) {
        return image.crop(0, image.top() - 1, 128, 1).covered() / image.crop(0, 0, 128, 1).covered();
    };
    const Image whole = picture();
    ASSERT_TRUE(succeeded(field.condition().set_regrowth(100)));
    ASSERT_TRUE(field.condition().cut(everywhere, 0.2));
    EXPECT_GT(end_over_root(picture()), 0.65);

    ASSERT_TRUE(succeeded(field.condition().set_time(50)));
    const Image young = picture();
    EXPECT_NEAR(height_in(young), 0.6, 0.08);
    EXPECT_LT(end_over_root(young), 0.3);
    EXPECT_GT(young.mean().y / young.mean().x, 1.2 * whole.mean().y / whole.mean().x);

    ASSERT_TRUE(succeeded(field.condition().set_time(101)));
    EXPECT_EQ(differing(whole, picture()), 0);
    EXPECT_EQ(field.backend.stats().condition_bytes, 0U);
}

TEST_F(DrawnCondition, ClippingsLieAmongTheStubbleAndBelowTheCut) {
    Look look = even_blades();
    look.width = 0.02F;
    GrownField field(look, {grass_type(100)});
    const gl::CameraView above = view_from({0, 5, 0}, {0, 0, 0}, flat_lens(1));
    ASSERT_TRUE(field.condition().cut(everywhere, 0.1));
    EXPECT_LE(height_in(field.picture(in_profile())), 0.126);
    // Stubs alone, each of 10 cm and leaning by 0.2 radians on average, would hide 3% of the ground.
    EXPECT_GT(field.picture(above).covered() / (128 * 96), 0.12);
}

TEST_F(DrawnCondition, FlowersLoseTheirHeadsAndAreNotSquashed) {
    GrownField field(flower(), {grass_type(2)});
    const gl::DrawOptions albedo = unlit(field.backend);
    const Image whole = field.picture(in_profile(), albedo);
    ASSERT_GT(whole.mean().x, 0.1);
    ASSERT_TRUE(field.condition().cut(everywhere, 0.7));
    const Image cut = field.picture(in_profile(), albedo);
    EXPECT_TRUE(std::ranges::none_of(cut.pixels, [](const glm::vec4& pixel) { return pixel.x > 0.3; }));
    EXPECT_EQ(cut.crop(0, 0, 128, 26).covered(), whole.crop(0, 0, 128, 26).covered());
}

TEST_F(DrawnCondition, ABurnIsBlackAndAshenAndItsEdgeGlowsInTheDarkUntilItCools) {
    Look look = even_blades();
    look.width = 0.1F;
    look.lean = 45;
    GrownField field(look, {grass_type(150)});
    ASSERT_TRUE(succeeded(field.condition().burn({Circle{{0, 0}, 2}})));
    ASSERT_TRUE(field.condition().cut(everywhere, 0.1));
    // 16 pixels to the metre.
    const gl::CameraView above = view_from({0, 5, 0}, {0, 0, 0}, flat_lens(6));
    const gl::DrawOptions dark{.lighting = {.sun_colour = {}, .sky_colour = {}, .bounce_colour = {}}};
    ASSERT_TRUE(succeeded(field.condition().set_time(3)));
    const Image night = field.picture(above, dark);
    const glm::vec4 edge = night.crop(93, 38, 3, 20).mean();
    EXPECT_GT(edge.x, 0.15);
    EXPECT_GT(edge.x, 3 * edge.y);
    EXPECT_LT(night.crop(48, 32, 32, 32).mean().x, 0.1 * edge.x);
    EXPECT_EQ(night.crop(104, 0, 24, 96).mean().x, 0);

    // A fragment that the host constructs from its eight members glows too.
    const gl::Shading embers = value_of(field.backend.add_shading(R"(
        layout(location = 0) out vec4 colour;
        void sward_shade(SwardFragment f) {
            SwardFragment own = SwardFragment(f.position, f.normal, f.albedo, f.alpha, f.occlusion, f.roughness,
                                              f.translucency, f.motion);
            colour = vec4(sward_light(own, 1.0).r, sward_emission().r, 0.0, f.alpha);
        })"));
    gl::DrawOptions hosts = dark;
    hosts.shading = embers;
    const glm::vec4 hosts_edge = field.picture(above, hosts).crop(93, 38, 3, 20).mean();
    EXPECT_NEAR(hosts_edge.x, edge.x, 0.05 * edge.x);
    EXPECT_NEAR(hosts_edge.y, edge.x, 0.05 * edge.x);

    ASSERT_TRUE(succeeded(field.condition().set_time(13)));
    EXPECT_EQ(field.picture(above, dark).mean().x, 0);
    const Image ashes = field.picture(above, unlit(field.backend)).crop(48, 32, 32, 32);
    const auto share = [&](float low, float high) {
        const auto is_between = [&](const glm::vec4& pixel) { return pixel.w > 0 && pixel.y > low && pixel.y < high; };
        return static_cast<double>(std::ranges::count_if(ashes.pixels, is_between)) / ashes.covered();
    };
    EXPECT_GT(share(0, 0.04F), 0.25);
    EXPECT_GT(share(0.12F, 1), 0.1);
    EXPECT_NEAR(ashes.mean().x, ashes.mean().y, 0.01);
}

TEST_F(DrawnCondition, TintAndDrynessColourBladesAndMeshesOfTheNamedTypeAlone) {
    std::array looks{even_blades(), flower()};
    for (Look& look : looks) look.dry_colour = {0.9F, 0, 0.9F};
    GrownField field(looks[0], {grass_type(10), grass_type(0.01, LookHandle{2}, "other")});
    const gl::DrawOptions albedo = unlit(field.backend);
    const auto pictures = [&] { return pictures_of(field, looks, in_profile(), albedo); };
    const std::vector<Image> plain = pictures();
    Footprint strip = right_half();
    strip.types = {"other"};
    ASSERT_TRUE(succeeded(field.condition().set_tint(strip, {0, 0, 1})));
    for (const Image& image : pictures()) EXPECT_LT(right_of(image).mean().z, 0.1);

    strip.types = {"grass"};
    ASSERT_TRUE(succeeded(field.condition().set_tint(strip, {0, 0, 1})));
    const std::vector<Image> tinted = pictures();
    for (std::size_t i = 0; i < looks.size(); ++i) {
        EXPECT_GT(right_of(tinted[i]).mean().z, 0.65) << i;
        EXPECT_LT(right_of(tinted[i]).mean().y, 0.02) << i;
        EXPECT_EQ(differing(left_of(plain[i]), left_of(tinted[i]), 0.02F), 0) << i;
    }

    ASSERT_TRUE(succeeded(field.condition().set_dryness(everywhere, 1)));
    for (const Image& image : pictures()) EXPECT_GT(left_of(image).mean().z, 0.55);
}

TEST_F(DrawnCondition, PlantsThatAHeightScaleLiftsIntoViewAreNotCulled) {
    const std::array looks{even_blades(), flower()};
    GrownField field(looks[0]);
    // It sees from 1.4 m up.
    const gl::CameraView view = in_profile({0, 1.4, 0});
    for (const Image& image : pictures_of(field, looks, view)) EXPECT_EQ(image.covered(), 0);
    ASSERT_TRUE(succeeded(field.condition().set_height_scale(everywhere, 2)));
    for (const Image& image : pictures_of(field, looks, view)) EXPECT_NEAR(1.4 + height_in(image), 2, 0.08);
    ASSERT_TRUE(succeeded(field.condition().set_height_scale(everywhere, 0)));
    for (const Image& image : pictures_of(field, looks, in_profile())) EXPECT_EQ(image.covered(), 0);
}

TEST_F(DrawnCondition, ACutHoldsAtEveryDistanceInShadowsAndInMotionVectors) {
    GrownField field(even_blades());
    ASSERT_TRUE(field.condition().cut(everywhere, 0.4));
    for (Look look : {even_blades(), flower()}) {
        look.detail_distance = 8;
        field.set_look(look);
        for (const double distance : {10, 25, 60, 180})
            EXPECT_NEAR(height_in(field.picture(in_profile({0, 0, distance}))), 0.4, 0.06) << distance;

        const Image motion = field.picture(in_profile(), {.pass = gl::Pass::motion});
        EXPECT_NEAR(height_in(motion), 0.4, 0.03);
        EXPECT_NEAR(motion.mean().y, 0, 1e-5);

        gl::Camera caster;
        const Target map;
        map.begin(in_profile().depth);
        ASSERT_TRUE(succeeded(field.backend.cull_shadow(caster, in_profile(), field.camera)));
        ASSERT_TRUE(succeeded(field.backend.draw(caster, {.pass = gl::Pass::depth})));
        EXPECT_NEAR(height_in(map.read_depth()), 0.4, 0.03);
    }
}

TEST_F(DrawnCondition, ARenderThreadGetsACutWithItsTickAndSkippedFramesLoseNone) {
    GrownField field(even_blades());
    field.frame.tick = field.system.stats().tick;
    (void)field.picture(in_profile());
    ASSERT_TRUE(field.condition().cut(right_half(), 0.5));
    const std::uint64_t of_the_cut = field.system.stats().tick + 1;
    field.frame.tick = of_the_cut - 1;
    EXPECT_GT(height_in(right_of(field.picture(in_profile()))), 0.9);
    ASSERT_TRUE(field.condition().cut(right_half(), 0.2));
    field.frame.tick = of_the_cut;
    EXPECT_NEAR(height_in(right_of(field.picture(in_profile()))), 0.5, 0.03);

    field.frame = {.wind = still_air};
    (void)field.picture(in_profile());
    ASSERT_TRUE(field.condition().cut(everywhere, 0.6));
    for (int tick = 0; tick < 40; ++tick) ASSERT_TRUE(succeeded(field.system.tick()));
    const Image late = field.picture(in_profile());
    EXPECT_NEAR(height_in(left_of(late)), 0.6, 0.03);
    EXPECT_NEAR(height_in(right_of(late)), 0.2, 0.03);

    field.system = level_system(nullptr, {grass_type(30)});
    ASSERT_TRUE(succeeded(field.system.set_renderer(field.backend.renderer())));
    for (int tick = 0; tick < 4; ++tick) ASSERT_TRUE(succeeded(field.system.tick()));
    EXPECT_GT(height_in(right_of(field.picture(in_profile()))), 0.9);
}

TEST_F(DrawnCondition, PlantHooksSetSizeAndColourBeforeItActs) {
    const std::array looks{even_blades(), flower()};
    GrownField field(looks[0]);
    const char* hooks = R"(
        float sward_host_size(SwardPlant plant) { return plant.root.x > 0.0 ? 1.5 : 0.5; }
        vec4 sward_host_colour(SwardPlant plant) { return vec4(0.0, 0.0, 1.0, float(sward_look() == 1u)); })";
    ASSERT_TRUE(succeeded(field.backend.set_plant_hooks(hooks, 0.5F)));
    const gl::DrawOptions albedo = unlit(field.backend);
    for (const Image& image : pictures_of(field, looks, in_profile(), albedo)) {
        EXPECT_NEAR(height_in(left_of(image)), 0.5, 0.05);
        EXPECT_NEAR(height_in(right_of(image)), 1.5, 0.08);
        EXPECT_GT(image.mean().z, 0.65);
        EXPECT_LT(image.mean().y, 0.02);
    }

    ASSERT_TRUE(field.condition().cut(everywhere, 0.8));
    for (const Image& image : pictures_of(field, looks, in_profile(), albedo)) {
        EXPECT_NEAR(height_in(left_of(image)), 0.5, 0.05);
        EXPECT_NEAR(height_in(right_of(image)), 0.8, 0.03);
    }
}

}  // namespace
}  // namespace sward::testing
