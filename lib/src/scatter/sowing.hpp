// Rows. They take slots away from a grid that is finer by as much, so the kernels need nothing but the mask.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "ground/lattice.hpp"
#include "support/checks.hpp"
#include "sward/placement.hpp"

namespace sward::detail {

void check_rows(Checks& checks, const Rows& rows);
/// How many slots a square metre the rows need, to hold that many plants.
double slot_density_for(const Rows& rows, double density);
/// No cell has more candidates.
std::uint32_t most_candidates(const Placement& placement);

/// Which slots of a cell hold a candidate. A row is a line drawn on the world's grid of slots: it takes the same number
/// of them, its lanes, from each line of slots that crosses it. Its last lane is sown in part, at even intervals.
class Sowing {
public:
    /// Nothing without rows.
    static std::optional<Sowing> of(const Placement& placement, Cell cell);

    bool holds(std::uint32_t column, std::uint32_t row) const {
        const std::uint32_t along = across_x_ ? row : column;
        const std::uint64_t phase = phase_at(across_x_ ? column : row, along);
        const std::uint64_t lane = phase % turn / across_;
        return lane < lanes_ || (lane == lanes_ && sows_last_lane(phase / turn, along));
    }

    /// Calls `visit(column, row)` for each slot of a window that `holds` a candidate, at the cost of those alone.
    template <class Visitor>
    void for_each_in(const Window& slots, Visitor visit) const {
        if (slots.empty()) return;
        if (across_x_) return walk(slots.x, slots.z, visit);
        walk(slots.z, slots.x, [&](std::uint32_t row, std::uint32_t column) { visit(column, row); });
    }

private:
    /// From one row to the next. The bits above count rows, and wrap.
    static constexpr std::uint64_t turn = std::uint64_t{1} << 40;

    std::uint64_t phase_at(std::uint32_t across, std::uint32_t along) const {
        return first_phase_ + across * across_ + along * along_;
    }
    bool sows_last_lane(std::uint64_t row, std::uint32_t along) const {
        return (first_along_ + along) * last_share_ + mix32(static_cast<std::uint32_t>(row) ^ salt_) < last_share_;
    }

    template <class Visitor>
    void walk(Interval across, Interval along, Visitor visit) const {
        const std::uint64_t stride = turn / across_;
        const auto lanes = static_cast<std::int32_t>(lanes_);
        for (auto line = static_cast<std::uint32_t>(along.begin); std::cmp_less(line, along.end); ++line) {
            // From the first lane of the row that the window starts in, or after.
            std::uint64_t phase = phase_at(static_cast<std::uint32_t>(across.begin), line);
            const std::uint64_t back = phase % turn / across_;
            phase -= back * across_;
            for (std::int32_t first = across.begin - static_cast<std::int32_t>(back); first < across.end;) {
                const std::uint64_t step = stride + (phase % turn + stride * across_ < turn ? 1 : 0);
                const std::int32_t next = first + static_cast<std::int32_t>(step);
                const std::int32_t end = std::min(first + lanes + (sows_last_lane(phase / turn, line) ? 1 : 0), next);
                for (std::int32_t at = std::max(first, across.begin); at < std::min(end, across.end); ++at)
                    visit(static_cast<std::uint32_t>(at), line);
                first = next;
                phase += step * across_;
            }
        }
    }

    bool across_x_ = true;  // whether x is the axis that is nearer to a right angle with the rows
    std::uint64_t first_phase_ = 0;
    std::uint64_t across_ = 1;  // what a slot adds to the phase
    std::uint64_t along_ = 0;
    std::uint64_t lanes_ = 0;        // that are sown whole
    std::uint32_t last_share_ = 0;   // of the next lane, in 2^-32
    std::uint32_t first_along_ = 0;  // the cell's first line, among the world's
    std::uint32_t salt_ = 0;
};

/// How thick a crop is at each point, against its mean.
class RowProfile {
public:
    /// Of no rows.
    RowProfile() = default;
    explicit RowProfile(const Placement& placement);

    /// The mean over a strip of `blur` metres' width, if that is more than the roots are scattered by.
    double at(Vec2d point, double blur = 0) const { return spacing_ > 0 ? in_rows(point, blur) : 1; }

private:
    double in_rows(Vec2d point, double blur) const;

    double spacing_ = 0;
    Vec2d normal_;
    double offset_ = 0;  // from the world's origin
    double width_ = 1;   // these two are shares of the spacing
    double scatter_ = 0;
};

}  // namespace sward::detail
