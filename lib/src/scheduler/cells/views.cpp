#include "scheduler/cells/views.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scheduler/support.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

bool is_scale(double scale) { return scale >= 0.001 && scale <= 1000; }
bool all_finite(const Vec3d& v) { return is_finite(v.x) && is_finite(v.y) && is_finite(v.z); }

Vec3d normalised(const Vec3d& v) {
    const double length = std::hypot(v.x, v.y, v.z);
    return {v.x / length, v.y / length, v.z / length};
}

}  // namespace

const char* fault_of(const Viewpoint& viewpoint) {
    if (!all_finite(viewpoint.position)) return "position is not finite";
    if (!is_scale(viewpoint.detail_scale)) return "detail_scale must be 0.001 to 1,000";
    if (!all_finite(normalised(viewpoint.cone.axis))) return "cone.axis must be finite and not 0";
    if (!(viewpoint.cone.angle > 0 && viewpoint.cone.angle <= 360)) return "cone.angle must be above 0 and at most 360";
    return nullptr;
}

void ViewTracker::add(const Vec3d& position, double scale, const Cone& cone, const Settings& settings) {
    ScaledView& view = next_.emplace_back(ScaledView{position, scale, {}});
    // The held cone lies midway between the bands, and the view can turn until it meets one of them.
    const double half = cone.angle * std::numbers::pi / 360;
    const double widened = half * (settings.guard_band + settings.discard_band) / 2;
    if (widened >= std::numbers::pi) return;
    view.cone = {position, normalised(cone.axis), std::cos(widened), std::sin(widened), cell_size_ / 2};
    if (next_.size() > index_.views().size()) return;

    const HeldCone& held = index_.views()[next_.size() - 1].cone;
    const double longest_chord = 2 * std::sin((widened - half * settings.guard_band) / 2);
    if (held.cos == view.cone.cos && distance_between(held.apex, position) <= held.margin &&
        distance_between(held.axis, view.cone.axis) <= longest_chord) {
        view.cone = held;
    }
}

void ViewTracker::end() {
    const std::span<const ScaledView> before = index_.views();
    jumps_.clear();
    step_ = 0;
    for (std::size_t i = 0; i < std::max(before.size(), next_.size()); ++i) {
        const bool stays = i < before.size() && i < next_.size() && before[i].scale == next_[i].scale;
        const double step =
            stays ? distance_between(before[i].position, next_[i].position) / next_[i].scale : unlimited;
        const bool short_step = step <= longest_step_in_cells * cell_size_;
        if (short_step) step_ = std::max(step_, step);
        if (short_step && before[i].cone == next_[i].cone) continue;
        Jump& jump = jumps_.emplace_back(Jump{.only_cone = short_step});
        if (i < before.size()) jump.from = before[i];
        if (i < next_.size()) jump.to = next_[i];
    }
    if (step_ == 0 && jumps_.empty()) return;
    travel_since_grouping_ += step_;
    const bool regroup = !jumps_.empty() || travel_since_grouping_ > longest_step_in_cells * cell_size_;
    if (regroup) travel_since_grouping_ = 0;
    index_.assign(next_, regroup);
}

Status Views::set(const View& view) {
    const char* fault = fault_of({view.position, view.detail_scale, view.cone});
    if (!fault && !is_scale(view.distance_scale)) fault = "distance_scale must be 0.001 to 1,000";
    if (fault) return Error{"view " + id_text(view.id) + ": " + fault};
    if (!places_.contains(view.id)) reserve_extra(views_, 1);
    const auto [entry, is_new] = places_.try_emplace(view.id, views_.size());
    (is_new ? views_.emplace_back() : views_[entry->second]) = view;
    return {};
}

Status Views::remove(ViewId id) {
    const auto found = places_.find(id);
    if (found == places_.end()) return Error{"view " + id_text(id) + ": there is none"};
    views_[found->second] = views_.back();
    places_.find(views_.back().id)->second = found->second;
    views_.pop_back();
    places_.erase(found);
    return {};
}

void Views::read(std::span<const Viewpoint> viewpoints, bool thinning, const Settings& settings) {
    range_.begin();
    for (const View& view : views_) range_.add(view.position, view.distance_scale, view.cone, settings);
    range_.end();

    detail_.begin();
    if (thinning) {
        for (const View& view : views_) detail_.add(view.position, view.detail_scale, view.cone, settings);
        for (const Viewpoint& each : viewpoints) detail_.add(each.position, each.detail_scale, each.cone, settings);
    }
    detail_.end();
}

}  // namespace sward::detail
