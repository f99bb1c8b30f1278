// The artist's own ground, the mist and the free sun, from a world file to a picture.
#include <gtest/gtest.h>

#include "draw/daylight.hpp"
#include "headless_context.hpp"
#include "io/fixtures/files.hpp"
#include "io/fixtures/images.hpp"
#include "scene/pictures.hpp"
#include "stage/light.hpp"
#include "stage/stage.hpp"
#include "support/must.hpp"
#include "world/open.hpp"

namespace sward::viewer {
namespace {

using test::must;

class SceneryPicture : public testing::Test {
protected:
    static constexpr int side = 96;
    static constexpr int all = side * side;

    /// Level ground from -16 to 16 m.
    SceneryPicture() {
        write("heights.png", 33, 1, [](auto...) { return 0; });
    }

    template <class At>
    void write(const std::string& name, std::uint32_t size, int channels, At at) {
        folder.write(name, test::png_of({size, size, channels, at}, {.bits = 8}));
    }

    void open(const std::string& text, const std::string& terrain = "origin = [-16, -16]\n") {
        const auto path =
            folder.write("world.toml", "[terrain]\nheightmap = 'heights.png'\nheight = [0, 40]\n" + terrain + text);
        stage.reset();
        stage =
            must(Stage::create(must(open_world_or_default(path)), {gl::HeadlessContext::get_proc_address, settings}));
    }

    Picture seen_from(const Camera& camera) {
        must(stage->set_settings(settings));
        EXPECT_EQ(must(stage->settle(camera)), SettleEnd::settled);
        return must(stage->renderer().capture(stage->frame(camera, {side, side}, 0)));
    }

    /// +x is to the right, and +z down.
    Picture from_above(double height = 8) { return seen_from({{0, height, 0}, 0, -90}); }

    static int channel_at(const Picture& picture, int x, int y, int channel) {
        const int at = 3 * (y * side + x) + channel;
        return picture.pixels[at];
    }

    static std::string grass(const std::string& variety, const std::string& look = "") {
        return "[[types]]\nname = 'grass'\n[[types.varieties]]\nname = 'blades'\n" + variety +
               "\n[types.varieties.look]\n" + look;
    }

    const std::string no_grass = grass("density = 0");
    test::Folder folder;
    ViewerSettings settings{.draw = plain_settings()};
    gl::HeadlessContext context = must(gl::HeadlessContext::create());
    std::unique_ptr<Stage> stage;
};

TEST_F(SceneryPicture, AColourMapLiesOnItsRegionWithItsFirstRowAtTheLowestZ) {
    write("map.png", 64, 3, [](auto, auto y, int channel) { return (channel == 1) == (y < 32) ? 0 : 200; });
    open("[ground]\ncolour_map = 'map.png'\nregion = [0, -16, 16, 16]\n" + no_grass);
    const Picture picture = from_above();
    EXPECT_NEAR(count_pixels(picture, is_marker), all / 4.0, all / 30.0);
    EXPECT_GT(channel_at(picture, 80, 16, 0), channel_at(picture, 80, 16, 1) + 60);
}

TEST_F(SceneryPicture, TheColourOfAMapsClearPixelsNeverShows) {
    const auto with_clear_pixels_of = [&](int grey) {
        write("map.png", 512, 4, [=](auto x, auto y, int channel) {
            const bool clear = (x + y) % 2 == 0;
            return channel == 3 ? (clear ? 0 : 255) : clear ? grey : 90;
        });
        open("[ground]\ncolour_map = 'map.png'\n" + no_grass);
        return from_above(20);
    };
    EXPECT_EQ(count_changes(with_clear_pixels_of(0), with_clear_pixels_of(255)), 0);
}

TEST_F(SceneryPicture, GrassIsAntiAliasedWhicheverRasteriserDrawsIt) {
    const auto blades = [&](gl::Rasteriser rasteriser, float msaa, bool antialias) {
        settings.render.rasteriser = rasteriser;
        settings.draw.msaa = msaa;
        settings.draw.antialias = antialias;
        return seen_from({{0, 0.2, 0}, 0, 25});
    };
    open(grass("density = 20\ncull = [3, 4]"));
    const Picture reference = blades(gl::Rasteriser::hardware, 4, false);
    const double jagged = squared_error(reference, blades(gl::Rasteriser::hardware, 1, false));
    // In this order the target changes each way between two frames, as it does when the trial of `auto` ends.
    for (const auto rasteriser : {gl::Rasteriser::automatic, gl::Rasteriser::compute, gl::Rasteriser::hardware})
        EXPECT_LT(squared_error(reference, blades(rasteriser, 0, true)), 0.4 * jagged) << static_cast<int>(rasteriser);
}

TEST_F(SceneryPicture, APlantThatIsTooLargeForComputeIsMultisampled) {
    settings.render.rasteriser = gl::Rasteriser::compute;
    settings.draw.antialias = true;
    const auto cards = [&](float msaa) {
        settings.draw.msaa = msaa;
        return seen_from({{0, 0.2, 0}, 0, 25});
    };
    for (const std::uint32_t texels : {1024U, 64U}) {
        write("card.png", texels, 4, [](auto, auto, int channel) { return channel == 3 ? 255 : 40; });
        open(grass("density = 2\ncull = [3, 4]\ncard = 'card.png'"));
        const Picture by_default = cards(0);
        EXPECT_EQ(stage->renderer().stats().grass.hardware_meshes, texels > 64 ? 1U : 0U);
        EXPECT_EQ(by_default.pixels, cards(texels > 64 ? 4 : 1).pixels);
        EXPECT_NE(by_default.pixels, cards(texels > 64 ? 1 : 4).pixels);
    }
}

TEST_F(SceneryPicture, ATextureIsSrgbAndRepeatsExactlyOnlyWithoutShuffling) {
    write("grey.png", 8, 1, [](auto...) { return 100; });
    const auto mean_with = [&](const std::string& keys) {
        open("[ground]\n" + keys + no_grass);
        const Picture picture = from_above();
        double sum = 0;
        for (const std::uint8_t value : picture.pixels) sum += value;
        return sum / (3 * all);
    };
    EXPECT_NEAR(mean_with("texture = 'grey.png'\nshuffle = false\n"), mean_with("colour = '#646464'\n"), 5);

    write("checks.png", 48, 1, [](auto x, auto y, int) { return (x < 24) == (y < 24) ? 30 : 160; });
    const auto changes_over_a_repeat = [&](const std::string& shuffle) {
        open("[ground]\ntexture = 'checks.png'\ntexture_size = 2\nshuffle = " + shuffle + "\n" + no_grass);
        return count_changes(from_above(), seen_from({{4, 8, 2}, 0, -90}));
    };
    EXPECT_LT(changes_over_a_repeat("false"), all / 100);
    EXPECT_GT(changes_over_a_repeat("true"), all / 4);
}

TEST_F(SceneryPicture, TheLastOfManyLayersLiesOnTop) {
    write("half.png", 33, 1, [](auto x, auto, int) { return x > 16 ? 255 : 0; });
    std::string layers;
    for (int i = 0; i < 63; ++i) layers += "[layers.l" + std::to_string(i) + "]\nfill = 1\ncolour = [0, 0.3, 0]\n";
    open(layers + "[layers.a]\nimage = 'half.png'\ncolour = [0.5, 0, 0.5]\n" + no_grass);
    EXPECT_NEAR(count_pixels(from_above(), is_marker), 0.45 * all, 0.05 * all);
}

TEST_F(SceneryPicture, GrassTakesTheGroundsColourByItsBlendNearAndFar) {
    const auto marked = [&](const std::string& blend, double height) {
        open("[ground]\ncolour = [0.5, 0, 0.5]\n" +
             grass("density = 300\ncull = [6, 8]", "width = 0.05\nground_blend = " + blend));
        return count_pixels(seen_from({{0, height, 2}, 0, -60}), is_marker);
    };
    for (const double height : {2.5, 12.0}) {
        EXPECT_GT(marked("1", height), 0.8 * all) << height;
        EXPECT_LT(marked("0", height), 0.2 * all) << height;
    }
}

TEST_F(SceneryPicture, ALawnHasNoBarePatchesAndKeepsLinesThatAreThinnerThanItsPosts) {
    // 12.5 cm wide, between two rows of posts, and drawn from beyond the blades' reach.
    write("line.png", 513, 1, [](auto, auto y, int) { return y == 264 || y == 265 ? 255 : 0; });
    const std::string lawn = "density = 1000\ncull = [1, 2]";
    const std::string mown = "height = 0.04\nwidth = 0.006\ndryness = 0\n";
    open("[layers.line]\nimage = 'line.png'\n" + grass(lawn, mown) +
         "[[types]]\nname = 'line'\nlayer = 'line'\n[[types.varieties]]\nname = 'paint'\n" + lawn +
         "\n[types.varieties.look]\nheight = 0.07\ndryness = 0\nroot_colour = [1, 0, 1]\ntip_colour = [1, 0, 1]\n");
    const Picture picture = from_above(5);
    for (int x = 0; x < side; ++x) {
        int width = 0;
        for (int y = 0; y < side; ++y)
            width += is_marker(channel_at(picture, x, y, 0), channel_at(picture, x, y, 1), channel_at(picture, x, y, 2))
                         ? 1
                         : 0;
        ASSERT_GE(width, 2) << x;
        ASSERT_LE(width, 6) << x;
    }
    const auto is_green = [](int red, int green, int) { return green > red + 10; };
    EXPECT_GT(count_pixels(picture, is_green), all - 7 * side);
}

TEST_F(SceneryPicture, MistLiesInHollowsGlowsTowardsTheSunAndReachesTheSky) {
    // A plain with a hollow to the left of the origin, and a hill to its right.
    write("heights.png", 33, 1, [](auto x, auto, int) {
        return x == 14 || x == 15 ? 0 : x == 17 || x == 18 ? 255 : 128;
    });
    open("[ground]\ncolour = [0, 0, 0]\n" + no_grass, "spacing = 30\norigin = [-480, -480]\n");
    EXPECT_EQ(channel_at(from_above(200), 27, 48, 1), 0);
    settings.draw.mist = 60;
    const Picture misty = from_above(200);
    EXPECT_GT(channel_at(misty, 27, 48, 1), channel_at(misty, 69, 48, 1) + 30);

    const Camera level{{-45, 2, 0}, 0, 0};
    const auto seen_with_sun_at = [&](float azimuth) {
        place_sun(settings.draw, azimuth, 10.0F);
        return seen_from(level);
    };
    const Picture backlit = seen_with_sun_at(0);
    EXPECT_GT(channel_at(backlit, 48, 47, 0), channel_at(seen_with_sun_at(180), 48, 47, 0) + 20);
    EXPECT_NEAR(channel_at(backlit, 48, 45, 0), channel_at(backlit, 48, 48, 0), 12);
}

TEST(FreeSun, AnAngleFreesItAndALookTakesItBackInAnyOrder) {
    const auto air_of = [](const ViewerSettings& settings) { return atmosphere_of(settings.draw); };
    const ViewerSettings low = must(with_assignments({}, {{"render.sun_elevation", "2"}, {"render.look", "noon"}}));
    const ViewerSettings noon = must(with_assignments(low, {{"render.look", "noon"}}));
    EXPECT_EQ(air_of(low).sun_elevation, 2);
    EXPECT_EQ(air_of(low).sun_azimuth, air_of(noon).sun_azimuth);
    EXPECT_EQ(air_of(noon).sun_elevation, 62);
    EXPECT_LT(air_of(low).sun_colour.b, 0.25F * air_of(noon).sun_colour.b);
    EXPECT_LT(air_of(low).zenith.b, air_of(noon).zenith.b);

    const ViewerSettings turned = must(with_assignments(low, {{"render.sun_azimuth", "10"}}));
    EXPECT_EQ(air_of(turned).sun_elevation, 2);
    EXPECT_EQ(with_light({}, light_of(turned.draw)).draw, turned.draw);
    EXPECT_EQ(air_of(must(with_assignments(noon, {{"render.sun_azimuth", "10"}}))).sun_colour, air_of(noon).sun_colour);
}

}  // namespace
}  // namespace sward::viewer
