#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "scheduler/terrain.hpp"

namespace sward::detail {

/// A few closed rectangles that hold every one that was added. They stay apart for as long as there is room, so edits
/// in two corners of a chunk cost nothing for the ground between them.
class ChangedRects {
public:
    std::span<const Rect> rects() const { return {rects_.data(), count_}; }
    void add(const Rect& rect) noexcept;

private:
    std::array<Rect, 16> rects_;
    std::size_t count_ = 0;
};

/// Ground that is waiting to be shown, and where it differs from the ground before it.
struct Edit {
    GroundPtr ground;
    ChangedRects surface;
    ChangedRects exclusions;
    std::size_t exclusions_changed = 0;
    Batch first = 0;
    Batch last = 0;
    std::uint64_t batches = 1;  // that were merged into it

    void add(const GroundChange& change) noexcept;
    /// Returns the ground that is no longer needed.
    GroundPtr absorb(Edit&& later) noexcept;
};

}  // namespace sward::detail
