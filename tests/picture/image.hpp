// What a test has drawn.
#pragma once

#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace sward::testing {

/// Rows run from the bottom up. Alpha is 0 where nothing was drawn.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<glm::vec4> pixels;

    static Image blank(int width, int height);

    const glm::vec4& at(int x, int y) const { return pixels[y * width + x]; }
    /// The sum of alpha: how many pixels' worth was drawn.
    double covered() const;
    /// Of what was drawn.
    glm::vec4 mean() const;
    /// The middle of what was drawn, in pixels.
    glm::vec2 centroid() const;
    /// The highest row in which anything was drawn, or -1.
    int top() const;
    Image crop(int x, int y, int crop_width, int crop_height) const;
    /// Upside down.
    Image flipped() const;
};

/// The pixels in which some channel differs by more than `tolerance`. It fails the test if the sizes differ or
/// both images are empty.
int differing(const Image& a, const Image& b, float tolerance = 0);

/// Into the folder that SWARD_TEST_IMAGES names, if it is set.
void save_if_asked(const Image& image);

}  // namespace sward::testing
