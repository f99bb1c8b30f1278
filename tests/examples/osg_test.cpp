#include <algorithm>
#include <cstdlib>
#include <functional>
#include <limits>

#include <gtest/gtest.h>

#include "host.hpp"

namespace {

using Picture = osg::ref_ptr<osg::Image>;
using Pixel = const unsigned char*;

constexpr int width = 320;
constexpr int height = 180;

// The example's soil is brown and its sky pale blue, so each of these can be only one thing.
bool is_grass(Pixel p) { return p[1] > p[0] && p[1] > p[2]; }
bool is_red_pillar(Pixel p) { return p[0] > 3 * p[1] && p[0] > 3 * p[2]; }
bool is_blue_pillar(Pixel p) { return p[2] > 3 * p[0] && p[2] > 3 * p[1]; }

/// Row 0 is the lowest.
struct Window {
    int left = 0;
    int bottom = 0;
    int right = width;
    int top = height;
};
constexpr Window foreground{.top = height / 3};

Pixel pixel(const Picture& picture, int x, int y) {
    return picture->data(static_cast<unsigned>(x), static_cast<unsigned>(y));
}

double share_where(const Window& window, const std::function<bool(int, int)>& holds) {
    int count = 0;
    for (int y = window.bottom; y < window.top; ++y) {
        for (int x = window.left; x < window.right; ++x) count += holds(x, y) ? 1 : 0;
    }
    return static_cast<double>(count) / ((window.right - window.left) * (window.top - window.bottom));
}

double share(const Picture& picture, const Window& window, bool (*is)(Pixel)) {
    return share_where(window, [&](int x, int y) { return is(pixel(picture, x, y)); });
}

double difference(const Picture& a, const Picture& b, const Window& window = {}) {
    const auto near = [](int p, int q) { return std::abs(p - q) <= 2; };
    return share_where(
        window, [&](int x, int y) { return !std::equal(pixel(a, x, y), pixel(a, x, y) + 3, pixel(b, x, y), near); });
}

Window extent_of(const Picture& picture, bool (*is)(Pixel)) {
    Window extent{width, height, 0, 0};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (!is(pixel(picture, x, y))) continue;
            extent = {std::min(extent.left, x), std::min(extent.bottom, y), std::max(extent.right, x + 1),
                      std::max(extent.top, y + 1)};
        }
    }
    return extent;
}

class InOsg : public testing::TestWithParam<example::Mode> {
protected:
    Picture settled_picture() {
        host.settle();
        return host.capture_frames(1, 0).front();
    }

    void set_density_scale(double scale) {
        sward::Settings settings = host.system().settings();
        settings.density_scale = scale;
        ASSERT_TRUE(host.system().set_settings(settings));
    }

    example::Host host{{.mode = GetParam(), .width = width, .height = height, .density = 20}};
};

TEST_P(InOsg, GrassIsDepthTestedAgainstObjectsDrawnBeforeAndAfterIt) {
    set_density_scale(0);
    const Picture bare = settled_picture();
    set_density_scale(1);
    const Picture grown = settled_picture();
    EXPECT_EQ(share(bare, {}, is_grass), 0);
    EXPECT_GT(share(grown, foreground, is_grass), 0.15);

    for (const auto is_pillar : {is_red_pillar, is_blue_pillar}) {
        const Window pillar = extent_of(bare, is_pillar);
        const int tall = pillar.top - pillar.bottom;
        ASSERT_GT(tall, 20);
        const Window foot{pillar.left + 4, pillar.bottom + 2, pillar.right - 4, pillar.bottom + tall / 5};
        const Window head{foot.left, pillar.bottom + tall * 2 / 3, foot.right, pillar.top - 3};
        const Window behind{pillar.left - 12, head.bottom, pillar.left - 2, head.top};
        EXPECT_GT(share(grown, foot, is_grass), 0.1) << "grass in front hides the foot";
        EXPECT_GT(share(grown, behind, is_grass), 0.2) << "there is grass behind the head";
        EXPECT_EQ(difference(bare, grown, head), 0) << "and it neither shows through nor changes the shading";
    }
}

TEST_P(InOsg, GrassStreamsAsTheCameraMovesAndIsTheSameOnReturn) {
    const Picture start = settled_picture();
    std::uint64_t released = 0;
    for (int step = 1; step <= 4; ++step) {
        host.stand_at({0, step * 40.0});
        ASSERT_TRUE(host.frame(0));
        released += host.system().stats().patches_released;
    }
    EXPECT_GT(released, 0U);
    EXPECT_GT(share(settled_picture(), foreground, is_grass), 0.15);

    host.stand_at({0, 0});
    EXPECT_LT(difference(start, settled_picture()), 0.002);
}

TEST_P(InOsg, AnEditShowsGroundAndGrassInTheSameFrame) {
    sward::Settings settings = host.system().settings();
    settings.edit_budget_ms = std::numeric_limits<double>::infinity();
    ASSERT_TRUE(host.system().set_settings(settings));
    const Picture before = settled_picture();

    host.raise({.centre = {0, 8}});  // across the border of two chunks
    const std::vector<Picture> frames = host.capture_frames(2, 0);
    const Picture after = settled_picture();

    constexpr Window summit{width / 2 - 10, height / 2 - 2, width / 2 + 10, height / 2 + 6};
    EXPECT_GT(share(before, summit, is_grass), 0.3);
    EXPECT_LT(share(after, summit, is_grass), 0.05);
    EXPECT_LT(difference(frames[0], before), 0.002);
    EXPECT_LT(difference(frames[1], after), 0.002);
}

TEST_P(InOsg, TerrainSplitsUnderStandingGrass) {
    host.stand_at({0, 22.5});
    const Picture before = settled_picture();
    const std::uint64_t chunks = host.system().stats().chunks;

    host.stand_at({0, 22.7});  // two more tiles come near enough
    const double grown = share(before, foreground, is_grass);
    ASSERT_GT(grown, 0.05) << "or a bare frame would pass";
    for (const Picture& frame : host.capture_frames(4, 0)) EXPECT_NEAR(share(frame, foreground, is_grass), grown, 0.05);
    EXPECT_NEAR(share(settled_picture(), foreground, is_grass), grown, 0.05);
    EXPECT_EQ(host.system().stats().chunks, chunks + 2 * 3);
}

TEST_P(InOsg, TheBridgeCarriesItsOwnGrassAsItTurns) {
    host.stand_at({11, 7});
    // Only the bridge stands against this part of the sky.
    constexpr Window sky{.bottom = height * 3 / 4};
    const Picture still = settled_picture();
    EXPECT_GT(share(still, sky, is_grass), 0.01);
    EXPECT_GT(share(still, foreground, is_grass), 0.1);

    const Picture turned = host.capture_frames(1, 15).front();
    EXPECT_GT(share(turned, sky, is_grass), 0.01);
    // Its right end swings towards the eye, which then sees more of the deck there.
    constexpr Window right_slope{200, sky.bottom, 260};
    EXPECT_GT(share(turned, right_slope, is_grass), 1.5 * share(still, right_slope, is_grass));
}

INSTANTIATE_TEST_SUITE_P(Modes, InOsg, testing::Values(example::Mode::backend, example::Mode::native),
                         [](const auto& mode) { return mode.param == example::Mode::backend ? "Backend" : "Native"; });

}  // namespace
