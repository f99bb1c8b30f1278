#include "ground/outline.hpp"

#include <cmath>
#include <utility>

namespace sward::detail {
namespace {

/// An edge that rises by no more than this has both its discs in any strip that it reaches, since they are a hair
/// wider.
constexpr double least_rise = hair / 16;

}  // namespace

void Scanner::start(const Area& area, const Rect& window) {
    area_ = &area;
    window_x_ = {window.min.x, window.max.x};
    radius_ = Outline::of(area).chain.radius + hair;
    capsules_.clear();
    Outline::of(area).any_edge(window, [&](Vec2d low, Vec2d high) {
        if (low.z > high.z) std::swap(low, high);
        const Rect reach{{std::min(low.x, high.x) - radius_, low.z - radius_},
                         {std::max(low.x, high.x) + radius_, high.z + radius_}};
        if (!reach.overlaps(window)) return false;
        const Vec2d along{high.x - low.x, high.z - low.z};
        const double length = std::sqrt(along.x * along.x + along.z * along.z);
        const double scale = length > 0 ? radius_ / length : 0;
        capsules_.push_back(
            {low, high, {along.z * scale, -along.x * scale}, along.z > least_rise ? along.x / along.z : 0});
        return false;
    });
}

/// A capsule is convex, so this is the hull of what its discs and its sides have in the strip.
Range Scanner::crossing(const Capsule& capsule, Range z) const {
    Range x{HUGE_VAL, -HUGE_VAL};
    const auto reach = [&x](double from, double to) { x = {std::min(x.min, from), std::max(x.max, to)}; };
    const auto& [low, high, to_side, run] = capsule;
    for (const Vec2d end : {low, high}) {
        const double apart = std::abs(end.z - std::clamp(end.z, z.min, z.max));
        if (apart > radius_) continue;
        const double half = std::sqrt((radius_ - apart) * (radius_ + apart));
        reach(end.x - half, end.x + half);
    }
    const double rise = high.z - low.z;
    for (const double sign : {-1.0, 1.0}) {
        const Vec2d start{low.x + sign * to_side.x, low.z + sign * to_side.z};
        const double from = std::max(z.min - start.z, 0.0);
        const double to = std::min(z.max - start.z, rise);
        if (from > to || rise <= least_rise) continue;
        const double first = start.x + run * from;
        const double last = start.x + run * to;
        reach(std::min(first, last), std::max(first, last));
    }
    return {std::max(x.min, window_x_.min), std::min(x.max, window_x_.max)};
}

std::span<const Scanner::Stretch> Scanner::stretches(Range z) {
    crossings_.clear();
    for (const Capsule& capsule : capsules_) {
        if (capsule.low.z - radius_ > z.max || capsule.high.z + radius_ < z.min) continue;
        if (const Range x = crossing(capsule, z); x.min <= x.max) crossings_.push_back(x);
    }
    if (crossings_.size() > 1) std::ranges::sort(crossings_, {}, &Range::min);

    stretches_.clear();
    double done = window_x_.min;
    // No edge passes through a gap between crossings, so one point speaks for all of it.
    const auto fill_gap = [&](double end) {
        if (Outline::of(*area_).chain.closed && end > done &&
            area_->contains({(done + end) / 2, (z.min + z.max) / 2})) {
            stretches_.push_back({{done, end}, true});
        }
    };
    for (const Range x : crossings_) {
        fill_gap(x.min);
        if (stretches_.empty() || x.min > done) stretches_.push_back({x});
        done = std::max(done, x.max);
        stretches_.back().x.max = done;
    }
    fill_gap(window_x_.max);
    return stretches_;
}

}  // namespace sward::detail
