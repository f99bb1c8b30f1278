#pragma once

#include <cstdint>
#include <vector>

#include "draw/clipmap.hpp"
#include "draw/matrices.hpp"
#include "draw/programs.hpp"

namespace sward::viewer {

/// Tints the finished picture by one layer's weights. The grass is tinted too, or it would hide the ground that it
/// grows on.
class LayerPass {
public:
    /// `ground` must outlive it.
    LayerPass(const Gl& gl, const GroundSource& ground, LayerId layer);

    [[nodiscard]] LayerId layer() const { return layer_; }
    void changed(const Rect& rect) { changes_.push_back(rect); }
    /// Into the framebuffer that is bound. The alpha of `resolved` is the depth in metres.
    void draw(const Programs& programs, const Vec3d& eye, const Pose& pose, const Texture& resolved);

private:
    struct Level {
        PostRect held;
        std::vector<std::uint8_t> weights;  ///< wraps round, as the map does
    };

    void update(int number);

    const Gl* gl_;
    const GroundSource* ground_;
    LayerId layer_;
    Clipmap clipmap_;
    std::vector<Level> levels_;
    std::vector<Rect> changes_;
    Texture map_;
    VertexArray vertices_;
};

}  // namespace sward::viewer
