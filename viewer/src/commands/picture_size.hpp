#pragma once

namespace sward::viewer {

/// Pixels.
struct PictureSize {
    static constexpr int largest_side = 16384;

    int width = 1280;
    int height = 720;
};

}  // namespace sward::viewer
