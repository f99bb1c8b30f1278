#pragma once

#include "terrain/source.hpp"

namespace sward::io {

/// Reads one window of posts, with the edits laid over it. The ground under it is fetched once, on first need.
class WindowReader {
public:
    WindowReader(const detail::TerrainSource& source, const Window& window, const TerrainEdits& edits);

    std::vector<float> heights();
    std::vector<std::uint8_t> holes();
    /// At the posts, whatever the layer's own resolution.
    std::vector<std::uint8_t> weights(std::size_t layer);

private:
    const Posts& ground();
    std::size_t padded_index(std::size_t i, std::size_t j) const { return (j + 1) * padded_.columns + i + 1; }
    std::vector<std::uint8_t> apply(const Rules& rules);
    std::vector<std::uint8_t> resample(std::size_t layer) const;

    const detail::TerrainSource& source_;
    const TerrainEdits& edits_;
    Window window_;
    Window padded_;                ///< One sample wider on each side, for slopes and the quads of voids.
    std::optional<Posts> ground_;  ///< Of `padded_`; a void's height is NaN.
};

/// A window of an image layer's own texels, with its paint.
std::vector<std::uint8_t> read_texels(const detail::TerrainSource& source, std::size_t layer, const Window& window,
                                      const TerrainEdits& edits);

}  // namespace sward::io
