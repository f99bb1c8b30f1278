#include "picture/image.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

namespace sward::testing {

Image Image::blank(int width, int height) {
    return {width, height, std::vector<glm::vec4>(static_cast<std::size_t>(width * height))};
}

double Image::covered() const {
    double sum = 0;
    for (const glm::vec4& pixel : pixels) sum += pixel.w;
    return sum;
}

glm::vec4 Image::mean() const {
    glm::dvec4 sum(0);
    for (const glm::vec4& pixel : pixels) sum += pixel;
    return sum / sum.w;
}

glm::vec2 Image::centroid() const {
    glm::dvec2 sum(0);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) sum += glm::dvec2(x + 0.5, y + 0.5) * double{at(x, y).w};
    }
    return sum / covered();
}

int Image::top() const {
    const auto last = std::find_if(pixels.rbegin(), pixels.rend(), [](const glm::vec4& pixel) { return pixel.w > 0; });
    return last == pixels.rend() ? -1 : static_cast<int>(pixels.rend() - last - 1) / width;
}

Image Image::crop(int x, int y, int crop_width, int crop_height) const {
    Image part{crop_width, crop_height, {}};
    for (int row = y; row < y + crop_height; ++row)
        part.pixels.insert(part.pixels.end(), &at(x, row), &at(x, row) + crop_width);
    return part;
}

Image Image::flipped() const {
    Image image{width, height, {}};
    for (int row = height; row-- > 0;) image.pixels.insert(image.pixels.end(), &at(0, row), &at(0, row) + width);
    return image;
}

int differing(const Image& a, const Image& b, float tolerance) {
    EXPECT_TRUE(a.width == b.width && a.height == b.height) << "the images differ in size";
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        const glm::vec4 gap = glm::abs(a.pixels[i] - b.pixels.at(i));
        if (!glm::all(glm::lessThanEqual(gap, glm::vec4(tolerance)))) ++count;
    }
    EXPECT_TRUE(count > 0 || a.covered() != 0) << "nothing was drawn in either image";
    return count;
}

void save_if_asked(const Image& image) {
    const char* folder = std::getenv("SWARD_TEST_IMAGES");
    if (folder == nullptr) return;
    static int saved = 0;
    const std::string test = ::testing::UnitTest::GetInstance()->current_test_info()->name();
    std::ofstream file(std::string(folder) + "/" + test + "-" + std::to_string(saved++) + ".ppm", std::ios::binary);
    file << "P6 " << image.width << " " << image.height << " 255\n";
    for (int y = image.height - 1; y >= 0; --y) {
        for (int x = 0; x < image.width * 3; ++x) {
            const float value = std::clamp(image.at(x / 3, y)[x % 3], 0.0F, 1.0F);
            file.put(static_cast<char>(static_cast<int>(255 * std::sqrt(value))));
        }
    }
}

}  // namespace sward::testing
