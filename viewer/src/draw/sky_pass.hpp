#pragma once

#include <bitset>

#include "draw/gl_objects.hpp"
#include "draw/matrices.hpp"
#include "draw/programs.hpp"

namespace sward::viewer {

/// Draws sky, sun and clouds wherever nothing else has been drawn. The clouds are lit into a panorama, each tile of it
/// when it is first seen.
class SkyPass {
public:
    /// The lowest detail at which the clouds look sharp in such a picture.
    [[nodiscard]] static int detail_for(const Pose& camera, FrameSize size);

    /// `detail` is 0 to 3.
    SkyPass(const Gl& gl, int detail);

    [[nodiscard]] int detail() const { return detail_; }

    /// The scene block must be bound, and describe the same daylight in every call.
    void bake(const Programs& programs, const Pose& camera, float cloud_turn);
    void draw(const Programs& programs, const Pose& camera) const;

private:
    static constexpr int columns = 32;
    static constexpr int rows = 8;

    [[nodiscard]] static bool tile_is_seen(int column, int row, const Pose& camera, float cloud_turn);

    const Gl* gl_;
    int detail_;
    Texture panorama_;
    Texture billows_;
    VertexArray vertices_;
    std::bitset<std::size_t{columns} * rows> baked_;
};

}  // namespace sward::viewer
