#include "sward/blade_texture.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

namespace sward {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

template <class Paint>
MeshTexture blade_picture(int width, int height, Paint paint) {
    MeshTexture picture{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), {}};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (const std::uint8_t channel : paint(x, y)) picture.pixels.push_back(channel);
        }
    }
    return picture;
}

TEST(BladeTextures, ACutOutBladeIsStretchedFromEdgeToEdgeAndItsBackgroundNeverShows) {
    // A triangle, red on its left and green on its right, on transparent blue.
    const auto texture = BladeTexture::create(blade_picture(400, 100, [](int x, int y) {
        if (y < 10 || std::abs(2 * x - 399) > 3 * y) return Rgba{0, 0, 255, 0};
        return x < 200 ? Rgba{255, 0, 0, 255} : Rgba{0, 255, 0, 255};
    }));
    ASSERT_TRUE(texture);
    const MeshTexture& image = (*texture)->image();
    ASSERT_EQ(image.pixels.size(), 4U * BladeTexture::width * BladeTexture::height);
    for (std::size_t i = 0; i < image.pixels.size(); i += 4) {
        const std::size_t x = i / 4 % image.width;
        ASSERT_EQ(image.pixels[i + 2], 0);
        ASSERT_EQ(image.pixels[i + 3], 255);
        if (x >= 56 && x <= 72) continue;
        ASSERT_EQ(image.pixels[i + (x < 56 ? 0 : 1)], 255) << i / 4;
    }
}

TEST(BladeTextures, ALooksColoursBlendToItsTexturesAndKeepItsMean) {
    const auto texture = BladeTexture::create(
        blade_picture(1, 2048, [](int, int y) { return y < 512 ? Rgba{255, 0, 0, 255} : Rgba{0, 0, 255, 255}; }));
    ASSERT_TRUE(texture);
    Look look{.root_colour = {0, 1, 0}, .tip_colour = {0, 1, 0}, .dryness = 0};
    look.blade_texture = *texture;
    const auto [root, tip] = blade_colours(look);
    EXPECT_NEAR(root.r, 0, 1e-3);
    EXPECT_NEAR(tip.r, 0.5, 0.01) << "a quarter of it is red";
    EXPECT_NEAR(root.b + tip.b, 1.5, 0.01);
    EXPECT_EQ(field_colour(look).g, 0);
    look.texture_blend = 0.25F;
    EXPECT_FLOAT_EQ(field_colour(look).g, 0.75F);
}

TEST(BladeTextures, ABadPictureIsRefusedWithItsCause) {
    EXPECT_EQ(BladeTexture::create({2, 2, {1, 2, 3}}).error().message,
              "blade texture: 2 x 2 needs 16 bytes, but it has 3");
    EXPECT_NE(BladeTexture::create({}).error().message.find("each side"), std::string::npos);
    EXPECT_NE(BladeTexture::create({1, 1, {9, 9, 9, 0}}).error().message.find("transparent"), std::string::npos);
}

}  // namespace
}  // namespace sward
