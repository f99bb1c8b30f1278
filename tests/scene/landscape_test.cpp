#include "procedural/landscape.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "sward/geometry.hpp"

namespace sward::viewer {
namespace {

/// FNV-1a, a value at a time.
std::uint64_t digest_of(const LandscapePosts& posts) {
    std::uint64_t digest = 0xCBF29CE484222325U;
    const auto add = [&](std::uint32_t value) { digest = (digest ^ value) * 0x100000001B3U; };
    for (const float height : posts.heights) add(std::bit_cast<std::uint32_t>(height));
    for (const auto& layer : posts.layers) std::ranges::for_each(layer, add);
    return digest;
}

const std::vector<std::uint8_t>& layer_named(const LandscapePosts& posts, std::string_view name) {
    return posts.layers.at(
        static_cast<std::size_t>(std::ranges::find(landscape_layers, name) - landscape_layers.begin()));
}

// Saved worlds hold only their edits to the landscape. If this fails, mend the code and not the numbers.
TEST(Landscape, NeverChanges) {
    EXPECT_EQ(digest_of(Landscape(1).fill({-300, -400, 3, 200, 200})), 0x00951AE07A396813U);
    EXPECT_EQ(digest_of(Landscape(0).fill({-20'000, -20'000, 199, 200, 200})), 0xE7C6B07377432F6BU);
    EXPECT_EQ(digest_of(Landscape(0xFEDCBA9876543210U).fill({997'000, -999'000, 13, 200, 200})), 0x3899C36DA02029BCU);
}

TEST(Landscape, APostIsTheSameInEveryGrid) {
    const Landscape landscape(5);
    const LandscapePosts fine = landscape.fill({-64, 1000, 1, 129, 65});
    const LandscapePosts coarse = landscape.fill({-56, 1008, 8, 16, 8});
    for (std::size_t j = 0; j < 8; ++j) {
        for (std::size_t i = 0; i < 16; ++i) {
            const std::size_t in_fine = (8 * j + 8) * 129 + 8 * i + 8;
            ASSERT_EQ(coarse.heights[j * 16 + i], fine.heights[in_fine]);
            for (std::size_t layer = 0; layer < landscape_layers.size(); ++layer) {
                ASSERT_EQ(coarse.layers[layer][j * 16 + i], fine.layers[layer][in_fine]);
            }
        }
    }
    EXPECT_EQ(landscape.height(-63, 1002), fine.heights[2 * 129 + 1]);
}

TEST(Landscape, EveryBitOfTheSeedCounts) {
    const float usual = Landscape(0).height(10, 20);
    for (int bit = 0; bit < 64; ++bit) EXPECT_NE(Landscape(std::uint64_t{1} << bit).height(10, 20), usual) << bit;
}

TEST(Landscape, HasValleysMountainsAndEveryLayer) {
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        const LandscapePosts posts = Landscape(seed).fill({-8000, -8000, 61, 260, 260});
        const auto [lowest, highest] = std::ranges::minmax(posts.heights);
        EXPECT_LT(lowest, 2.0F);
        EXPECT_GT(lowest, Landscape::lowest);
        EXPECT_GT(highest, 400.0F);
        EXPECT_LT(highest, Landscape::highest);
        for (const std::string_view name : landscape_layers) {
            const auto painted =
                std::ranges::count_if(layer_named(posts, name), [](int weight) { return weight > 128; });
            EXPECT_GT(painted, std::ssize(posts.heights) / 400) << name;
        }
    }
}

TEST(Landscape, HasBareCliffsAndPathsNearTheStart) {
    constexpr std::size_t side = 500;
    const LandscapePosts posts = Landscape(1).fill({-250, -450, 1, side, side});
    const std::vector<std::uint8_t>& bare = layer_named(posts, "bare");
    int cliff = 0;
    int path = 0;
    for (std::size_t i = 0; i + side < posts.heights.size(); ++i) {
        const float slope = std::abs(posts.heights[i + side] - posts.heights[i]);
        cliff += slope > 1.5F && bare[i] == 255;
        path += slope < 0.2F && bare[i] == 255 && posts.heights[i] < 30;
    }
    EXPECT_GT(cliff, 100);
    EXPECT_GT(path, 100);
}

TEST(Landscape, IsAsSmoothAtTheEndOfTheRangeAsAtTheOrigin) {
    for (const double at : {0.0, limits::max_coordinate - 2, -limits::max_coordinate}) {
        const std::vector<float> heights = Landscape(1).fill({at, at, 1.0 / 64, 128, 1}).heights;
        for (std::size_t i = 1; i + 1 < heights.size(); ++i) {
            ASSERT_LT(std::abs(heights[i - 1] - 2 * heights[i] + heights[i + 1]), 0.004F) << at;
        }
        EXPECT_NE(heights.front(), heights.back());
    }
}

}  // namespace
}  // namespace sward::viewer
