#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr int width = 320;
constexpr int height = 180;

bool is_green(const Colour& c) { return c[1] > c[0] && c[1] > c[2]; }
bool is_poppy(const Colour& c) { return c[0] > 120 && c[0] > 2 * c[1]; }
bool is_sky(const Colour& c) { return c[2] > c[1]; }

TEST(GlfwExample, DrawsAMeadowWhoseGroundCarriesOnBeyondTheGrass) {
    ASSERT_EQ(std::system("'" SWARD_EXAMPLE "' glfw_example.ppm 320"), 0);
    std::ifstream file("glfw_example.ppm", std::ios::binary);
    std::string header;
    std::getline(file, header);
    ASSERT_EQ(header, "P6 320 180 255");
    std::vector<Colour> pixels(std::size_t{width} * height);
    ASSERT_TRUE(file.read(reinterpret_cast<char*>(pixels.data()), std::ptrdiff_t{3} * width * height));
    const auto at = [&](int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; };

    // Bare ground is smooth, and blades are not.
    int green = 0;
    int edges = 0;
    for (int y = height / 2; y < height; ++y) {
        for (int x = 1; x < width; ++x) {
            green += is_green(at(x, y)) ? 1 : 0;
            edges += std::abs(at(x, y)[1] - at(x - 1, y)[1]) > 8 ? 1 : 0;
        }
    }
    EXPECT_GT(green, 0.9 * width * height / 2);
    EXPECT_GT(edges, 0.3 * width * height / 2);
    EXPECT_GT(std::ranges::count_if(pixels, is_poppy), 5);

    // The hills on the left stand beyond the cull distance. Their soil is brown, and they must match the grass below.
    constexpr int columns = width / 4;
    std::array<double, 3> difference{};
    for (int x = 0; x < columns; ++x) {
        int horizon = 0;
        while (horizon < height / 2 && is_sky(at(x, horizon))) ++horizon;
        ASSERT_TRUE(horizon > 20 && horizon < height / 2) << x;
        EXPECT_TRUE(is_green(at(x, horizon + 3))) << x;
        for (std::size_t c = 0; c < 3; ++c)
            difference[c] += (at(x, horizon + 3)[c] - at(x, horizon + 30)[c]) / double{columns};
    }
    EXPECT_LT(std::abs(difference[0]), 25);
    EXPECT_LT(std::abs(difference[1]), 25);
}

}  // namespace
