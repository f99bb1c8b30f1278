// Painted ground, as posts and as a host's own surface.
#pragma once

#include <cmath>

#include "support/terrain.hpp"

namespace sward::testing {

inline constexpr LayerId paint{0};
inline constexpr LayerId other_paint{1};
inline const GrassType painted{.name = "painted", .layer = paint};

inline Terrain rough() {
    return {.quads = {48, 48},
            .height = [](int i, int j) { return std::floor(noise(i, j, 1) * 64) / 128; },
            .paints = {{paint, [](int i, int j) { return static_cast<int>(255 * noise(i, j, 2)); }},
                       {other_paint, [](int, int) { return 100; }}}};
}

/// Answers by points alone, as a host's triangle mesh would.
class PointSurface : public Surface {
public:
    explicit PointSurface(const Terrain& terrain) : field_(terrain.whole()) {}
    Rect bounds() const override { return field_->bounds(); }
    std::optional<GroundPoint> ground_at(Vec2d point) const override { return field_->ground_at(point); }
    float weight_at(LayerId layer, Vec2d point) const override { return field_->weight_at(layer, point); }
    Range height_range(const Rect& rect) const override { return field_->height_range(rect); }

private:
    std::shared_ptr<const Heightfield> field_;
};

inline Terrain with_post(Terrain terrain, int at_i, int at_j, double height) {
    terrain.height = [=, old = terrain.height](int i, int j) { return i == at_i && j == at_j ? height : old(i, j); };
    return terrain;
}

}  // namespace sward::testing
