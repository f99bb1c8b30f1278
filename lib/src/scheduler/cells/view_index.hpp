#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sward/geometry.hpp"

namespace sward::detail {

struct Box {
    Rect rect;
    Range heights;
};

/// A view's cone, widened, and held still until the view has moved or turned out of the margin. That is its hysteresis.
struct HeldCone {
    enum class Overlap : std::uint8_t { none, some, all };

    Vec3d apex;
    Vec3d axis;  // of length 1
    double cos = -1;
    double sin = 0;
    double margin = 0;  // metres, by which the view may have left the apex

    bool holds_everything() const { return cos == -1; }
    /// Judged by the box's sphere.
    bool reaches(const Box& box) const;
    /// How many of the boxes inside this one it can reach.
    Overlap overlap(const Box& box) const;
    bool operator==(const HeldCone&) const = default;
};

/// A view or a viewpoint, as distances need it.
struct ScaledView {
    Vec3d position;
    double scale = 1;
    HeldCone cone;
};

double distance_between(const Vec3d& a, const Vec3d& b);

/// A view that moves farther than this in one tick has jumped.
inline constexpr double longest_step_in_cells = 4;

/// Finds the distance to the nearest of any number of views, each over its scale. A box that no view's cone reaches is
/// at an unlimited distance.
class ViewIndex {
public:
    std::span<const ScaledView> views() const { return views_; }
    /// It allocates only when there are more views than ever before. Without `regroup` the tree keeps its shape, which
    /// is always right, and quick while the views stay near where they were.
    void assign(std::span<const ScaledView> views, bool regroup);

    double distance(const Box& box) const;
    /// For boxes that are all inside `around`.
    void distances(std::span<const Box> boxes, const Box& around, std::span<double> result) const;
    /// No box inside this one is nearer.
    double least_distance(const Box& around) const;
    /// On the ground plan, whatever the cones.
    double plan_distance(const Rect& rect) const;

private:
    struct Node {
        Box bounds;
        double weight = 0;  // the least 1 / scale^2 below
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t second_child = 0;  // 0 for a leaf; the first follows the node
    };

    void group(std::uint32_t first, std::uint32_t count);
    void fit(std::size_t index);
    /// `visit` takes a view that may be within the square root of `bound`, and may lower that.
    template <class Visit>
    void search(std::size_t index, const Box& box, const double& bound, Visit& visit) const;
    template <class Counts>
    double nearest(const Box& box, Counts counts) const;

    std::vector<ScaledView> views_;
    std::vector<std::uint32_t> order_;
    std::vector<Node> nodes_;
};

}  // namespace sward::detail
