// Endless ground that a test can sculpt and paint, and cut into surfaces of any size.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sward/heightfield.hpp"

namespace sward::testing {

inline constexpr LayerId meadow_layer{0};
inline constexpr LayerId flower_layer{1};

/// Level and fully painted with both layers, until it is changed. Rectangles are closed: they hold their edges.
class Land {
public:
    void raise(const Rect& rect, double metres) { dabs_.push_back({Tool::raise, rect, metres}); }
    void paint(const Rect& rect, LayerId layer, double weight) { dabs_.push_back({Tool::paint, rect, weight, layer}); }
    /// The quads whose least corner is in the rectangle.
    void make_hole(const Rect& rect) { dabs_.push_back({Tool::hole, rect, 1}); }

    std::shared_ptr<const Heightfield> surface(const Rect& rect, double spacing = 1) const;

private:
    enum class Tool { raise, paint, hole };
    struct Dab {
        Tool tool{};
        Rect rect;
        double value = 0;
        LayerId layer{};
    };

    std::vector<Dab> dabs_;
};

/// A host's own kind of surface: the system can neither see its posts nor compare it with another.
class OpaqueSurface final : public Surface {
public:
    /// `on_read` is called before the ground is sampled, and may throw or block.
    explicit OpaqueSurface(std::shared_ptr<const Surface> inner, std::function<void()> on_read = {})
        : inner_(std::move(inner)), on_read_(std::move(on_read)) {}

    Rect bounds() const override { return inner_->bounds(); }
    std::optional<GroundPoint> ground_at(Vec2d point) const override {
        if (on_read_) on_read_();
        return inner_->ground_at(point);
    }
    float weight_at(LayerId layer, Vec2d point) const override { return inner_->weight_at(layer, point); }
    Range height_range(const Rect& rect) const override { return inner_->height_range(rect); }

private:
    std::shared_ptr<const Surface> inner_;
    std::function<void()> on_read_;
};

constexpr Rect square(Vec2d centre, double reach) {
    return {{centre.x - reach, centre.z - reach}, {centre.x + reach, centre.z + reach}};
}

constexpr Rect widened(const Rect& rect, double by) {
    return {{rect.min.x - by, rect.min.z - by}, {rect.max.x + by, rect.max.z + by}};
}

}  // namespace sward::testing
