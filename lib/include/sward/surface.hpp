#pragma once

#include <memory>
#include <optional>

#include "sward/api.hpp"
#include "sward/geometry.hpp"
#include "sward/grass.hpp"

namespace sward {

class Heightfield;
class MeshSurface;

struct GroundPoint {
    double height = 0;
    Vec3f normal{0, 1, 0};  ///< of the ground as it is drawn
};

/// One immutable revision of a chunk's ground. Every method is called from many threads at once, for as long as
/// anything holds the surface, and must always give the same answer.
class SWARD_API Surface {
public:
    virtual ~Surface() = default;

    /// The chunk's rectangle. Only candidates inside it grow on this surface.
    virtual Rect bounds() const = 0;
    /// Nothing for a hole, or off the terrain.
    virtual std::optional<GroundPoint> ground_at(Vec2d point) const = 0;
    /// 0 to 1; 0 for a layer that the surface doesn't have. A layer of numbers gives number / 255, unblended.
    virtual float weight_at(LayerId layer, Vec2d point) const = 0;
    /// Holds every height in the rectangle; it may be wider. Empty where there is no ground at all.
    virtual Range height_range(const Rect& rect) const = 0;

    /// Override this to get the SIMD and GPU paths for ground that is a grid of posts but isn't kept as plain arrays
    /// (it is compressed, say, or computed). Return a heightfield that covers the part of `rect` inside `bounds()`,
    /// and nothing outside `bounds()`. Ground tiles are cut from it, and it is dropped when the cell is built.
    virtual std::shared_ptr<const Heightfield> posts_under(const Rect& /*rect*/) const { return nullptr; }
    /// The heightfield that this surface is, or wraps unchanged, if any. Two of them have an exact diff.
    virtual const Heightfield* as_heightfield() const noexcept { return nullptr; }
    /// The mesh that this surface is, or wraps unchanged, if any. It gets the SIMD and GPU paths.
    virtual const MeshSurface* as_mesh() const noexcept { return nullptr; }
};

}  // namespace sward
