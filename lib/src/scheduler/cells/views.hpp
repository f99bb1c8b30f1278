#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "scheduler/cells/view_index.hpp"
#include "sward/system.hpp"

namespace sward::detail {

/// Follows a list of views from tick to tick, and says how they moved. They are matched by their place in the list.
class ViewTracker {
public:
    /// A view that came, went, leapt or changed in some other way than by a short step.
    struct Jump {
        std::optional<ScaledView> from;
        std::optional<ScaledView> to;
        bool only_cone = false;  // its position is accounted for in the step
    };

    explicit ViewTracker(double cell_size) : cell_size_(cell_size) {}

    /// Call `add` for each view between these two.
    void begin() { next_.clear(); }
    void add(const Vec3d& position, double scale, const Cone& cone, const Settings& settings);
    void end();

    const ViewIndex& index() const { return index_; }
    /// The most by which the latest short steps changed any distance.
    double step() const { return step_; }
    std::span<const Jump> jumps() const { return jumps_; }

private:
    double cell_size_;
    ViewIndex index_;
    std::vector<ScaledView> next_;
    std::vector<Jump> jumps_;
    double step_ = 0;
    double travel_since_grouping_ = 0;
};

/// The host's views, and what a tick makes of them and of the renderer's viewpoints.
class Views {
public:
    explicit Views(double cell_size) : range_(cell_size), detail_(cell_size) {}

    Status set(const View& view);
    Status remove(ViewId id);
    /// Takes this tick's positions. Without `thinning` no distance for detail is ever needed.
    void read(std::span<const Viewpoint> viewpoints, bool thinning, const Settings& settings);

    /// The views at their distance scales: what is wanted, and in which order.
    const ViewTracker& range() const { return range_; }
    /// The views and the viewpoints at their detail scales: in which tier.
    const ViewTracker& detail() const { return detail_; }

private:
    std::vector<View> views_;
    std::unordered_map<ViewId, std::size_t> places_;
    ViewTracker range_;
    ViewTracker detail_;
};

/// What is wrong with it, or null.
const char* fault_of(const Viewpoint& viewpoint);

}  // namespace sward::detail
