// Where the grass has changed lately, so that a far map can be baked again in part.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/rectangles.hpp"
#include "sward/far_map.hpp"

namespace sward::detail {

/// Noting a change takes no memory, so it can follow one that has been committed.
class ChangeLog {
public:
    void note_grass(const Rect& rect) noexcept { grass_.add({++count_, rect}); }
    void note_ground(const Rect& rect) noexcept { ground_.add({++count_, rect}); }
    void note_everything() noexcept { everything_ = ++count_; }

    StaleFarMap since(FarMapVersion version) const {
        StaleFarMap stale{.version = {count_, version.time},
                          .everything = version.changes < everything_ || version.changes > count_};
        if (stale.everything) return stale;
        stale.grass = grass_.since(version.changes);
        stale.ground = ground_.since(version.changes);
        return stale;
    }

private:
    struct Change {
        std::uint64_t count = 0;
        Rect rect;
    };

    /// The latest changes, and one rectangle around all that came before them.
    class Ring {
    public:
        void add(const Change& change) noexcept {
            Change& slot = changes_[next_++ % changes_.size()];
            if (slot.count != 0) {
                earlier_ = {slot.count, earlier_.count == 0 ? slot.rect : enclosing(earlier_.rect, slot.rect)};
            }
            slot = change;
        }

        std::vector<Rect> since(std::uint64_t count) const {
            std::vector<Rect> rects;
            if (earlier_.count > count) rects.push_back(earlier_.rect);
            for (std::size_t i = 0; i < changes_.size(); ++i) {
                const Change& change = changes_[(next_ + i) % changes_.size()];
                if (change.count > count) merge(rects, change.rect);
            }
            return rects;
        }

    private:
        static double area(const Rect& rect) { return (rect.max.x - rect.min.x) * (rect.max.z - rect.min.z); }
        /// With the last, if that costs no more than baking both. A mower's cuts become one strip.
        static void merge(std::vector<Rect>& rects, const Rect& rect) {
            if (!rects.empty() && area(enclosing(rects.back(), rect)) <= area(rects.back()) + area(rect)) {
                rects.back() = enclosing(rects.back(), rect);
            } else {
                rects.push_back(rect);
            }
        }

        std::array<Change, 256> changes_{};
        std::size_t next_ = 0;
        Change earlier_;
    };

    std::uint64_t count_ = 0;
    std::uint64_t everything_ = 0;
    Ring grass_;
    Ring ground_;
};

}  // namespace sward::detail
