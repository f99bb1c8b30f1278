#include "scheduler/edits/edit.hpp"

#include <utility>

namespace sward::detail {

void ChangedRects::add(const Rect& rect) noexcept {
    // Grown, since a rectangle may be one post.
    const auto area = [](const Rect& of) { return (of.max.x - of.min.x + 1) * (of.max.z - of.min.z + 1); };
    std::size_t best = 0;
    double least_waste = unlimited;
    for (std::size_t i = 0; i < count_; ++i) {
        const double waste = area(enclosing(rects_[i], rect)) - area(rects_[i]) - area(rect);
        if (waste < least_waste) {
            best = i;
            least_waste = waste;
        }
    }
    if (count_ < rects_.size() && least_waste > 0) {
        rects_[count_++] = rect;
    } else {
        rects_[best] = enclosing(rects_[best], rect);
    }
}

void Edit::add(const GroundChange& change) noexcept {
    if (change.surface) surface.add(*change.surface);
    for (const std::optional<Rect>& bounds : change.exclusions) {
        if (!bounds) continue;
        exclusions.add(common(*bounds, change.chunk->rect));
        ++exclusions_changed;
    }
    ground = change.ground;
}

GroundPtr Edit::absorb(Edit&& later) noexcept {
    for (const Rect& rect : later.surface.rects()) surface.add(rect);
    for (const Rect& rect : later.exclusions.rects()) exclusions.add(rect);
    exclusions_changed += later.exclusions_changed;
    batches += later.batches;
    last = later.last;
    return std::exchange(ground, std::move(later.ground));
}

}  // namespace sward::detail
