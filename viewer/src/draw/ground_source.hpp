#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sward/heightfield.hpp"

namespace sward::viewer {

inline constexpr int max_fineness = 5;

struct PostCounts {
    std::int64_t x = 0;
    std::int64_t z = 0;
};

/// Where the ground's posts are. Post (i, j) is at (origin_x + i * spacing_x, origin_z + j * spacing_z).
struct GroundLayout {
    double origin_x = 0.0;
    double origin_z = 0.0;
    double spacing_x = 1.0;
    double spacing_z = 1.0;
    /// The alternating kinds are counted from post (0, 0). Bilinear ground is drawn along the main diagonal.
    Triangulation triangulation = Triangulation::main_diagonal;
    /// Posts 0 to extent - 1 exist. Without it the ground has no edge, and indices may be negative.
    std::optional<PostCounts> extent;
    /// How many halvings of the spacing reach the finest layer's. At most `max_fineness`.
    int fineness = 0;
};

/// Posts (first_x + i * step, first_z + j * step) for i below `columns` and j below `rows`.
struct PostWindow {
    std::int64_t first_x = 0;
    std::int64_t first_z = 0;
    std::int64_t step = 1;
    int columns = 0;
    int rows = 0;
    int fineness = 0;  ///< The indices count on a grid whose spacing is the layout's, halved this many times.
};

/// One value for each post of a window, in rows along +z.
struct GroundPosts {
    /// Metres. A non-finite height is a hole in every quad that touches the post.
    std::vector<float> heights;
    /// Not 0 where the quad from the post to its +x, +z neighbour is a hole. Empty when there are none.
    std::vector<std::uint8_t> holes;
    /// The weight at the post, for each LayerId from 0. A missing or empty array means no weight anywhere.
    std::vector<std::vector<std::uint8_t>> layers;
};

/// The ground as it is shown on this tick, at any distance.
class GroundSource {
public:
    virtual ~GroundSource() = default;

    [[nodiscard]] virtual GroundLayout layout() const = 0;

    /// A post beyond the extent takes the values of the nearest one inside it. Called only during
    /// `FrameRenderer::draw`, but from several threads at once.
    [[nodiscard]] virtual GroundPosts fill(const PostWindow& window) const = 0;
};

}  // namespace sward::viewer
