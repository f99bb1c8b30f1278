#include "scatter/slot_mask.hpp"

#include <algorithm>

namespace sward::detail {
namespace {

/// Not every x86 has the instruction, so std::popcount would be a call for each row. This is vectorised.
std::uint32_t clear_bits(std::span<const std::uint16_t> rows) {
    std::uint32_t count = 0;
    for (const std::uint16_t row : rows) {
        auto bits = static_cast<std::uint16_t>(~row);
        bits = static_cast<std::uint16_t>(bits - (bits >> 1 & 0x5555));
        bits = static_cast<std::uint16_t>((bits & 0x3333) + (bits >> 2 & 0x3333));
        bits = static_cast<std::uint16_t>((bits + (bits >> 4)) & 0x0f0f);
        count += static_cast<std::uint16_t>((bits + (bits >> 8)) & 0x1f);
    }
    return count;
}

}  // namespace

SlotMask::SlotMask(const Placement& placement, const CellGround& ground, const Window& window,
                   std::pmr::memory_resource* memory)
    : ground_(ground),
      key_(cell_key(placement.grid.seed, placement.variety, ground.frame().cell)),
      slots_(SlotGrid::of(placement)),
      window_(window),
      rows_(std::size_t{blocks_per_side(slots_.side)} * slots_.side, memory) {}

std::uint32_t SlotMask::keep_inside(const Area& area) {
    std::ranges::fill(rows_, whole_row);
    return mark(area, false);
}

void SlotMask::keep_sown(const Sowing& sowing) {
    std::pmr::vector<std::uint16_t> sown(rows_.size(), rows_.get_allocator());
    sowing.for_each_in(window_, [bits = sown.data(), side = slots_.side](std::uint32_t column, std::uint32_t row) {
        bits[mask_row(side, column / block_side, row)] |= static_cast<std::uint16_t>(1U << column % block_side);
    });
    for (std::size_t at = 0; at < rows_.size(); ++at) rows_[at] |= static_cast<std::uint16_t>(~sown[at]);
}

void SlotMask::exclude(std::span<const Area> areas) {
    for (const Area& area : areas) mark(area, true);
}

std::uint32_t SlotMask::open() const { return clear_bits(rows_); }

std::uint32_t SlotMask::open_in(Block block) const { return clear_bits(rows_of(block)); }

std::uint32_t SlotMask::mark(const Area& area, bool closed) {
    const Vec2d corner{ground_.frame().datum.x, ground_.frame().datum.z};
    const double size = ground_.frame().cell_size;
    const Rect& bounds = area.bounds();
    if (!bounds.overlaps({corner, {corner.x + size, corner.z + size}})) return 0;
    // A root is half a step from either end of its own, which is far more than these can be rounded by.
    const auto slots_between = [&, per_metre = steps_per_cell / size](double cell_min, double from, double to) {
        const auto step = [&](double coordinate) {
            return static_cast<std::int32_t>(
                std::clamp((coordinate - cell_min) * per_metre, 0.0, steps_per_cell - 1.0));
        };
        return slots_.slots_under(Interval{step(from), step(to) + 1});
    };
    const Window window = window_ & Window{slots_between(corner.x, bounds.min.x, bounds.max.x),
                                           slots_between(corner.z, bounds.min.z, bounds.max.z)};
    if (window.empty()) return 0;
    const Window steps = slots_.steps_of(window);
    scanner_.start(area, {ground_.point_at(steps.x.begin, steps.z.begin), ground_.point_at(steps.x.end, steps.z.end)});

    const auto holds = [&](std::uint32_t column, std::uint32_t row) {
        const std::uint32_t jitter = jitter_hash(key_, hash(key_, row * slots_.side + column));
        return area.contains(ground_.point_at(slots_.step_of(column, x_jitter_draw(jitter)),
                                              slots_.step_of(row, z_jitter_draw(jitter))));
    };
    std::uint32_t changed = 0;
    for (auto row = static_cast<std::uint32_t>(window.z.begin); row < static_cast<std::uint32_t>(window.z.end); ++row) {
        const Range z{coordinate_of(corner.z, size, slots_.step_of(row, 0)),
                      coordinate_of(corner.z, size, slots_.step_of(row, 0xffff))};
        for (const Scanner::Stretch& stretch : scanner_.stretches(z)) {
            const Interval columns = slots_between(corner.x, stretch.x.min, stretch.x.max) & window.x;
            // The outermost slots reach out of the stretch.
            const Interval certain = stretch.inside ? Interval{columns.begin + 1, columns.end - 1} : Interval{};
            for (std::int32_t at = columns.begin; at < columns.end; ++at) {
                const auto column = static_cast<std::uint32_t>(at);
                std::uint16_t& bits = rows_[mask_row(slots_.side, column / block_side, row)];
                const auto own = static_cast<std::uint16_t>(1U << column % block_side);
                if (((bits & own) != 0) == closed || !(certain.contains(at) || holds(column, row))) continue;
                bits ^= own;
                ++changed;
            }
        }
    }
    return changed;
}

bool any_touches(std::span<const Area> areas, const Rect& cell) {
    return std::ranges::any_of(areas, [&](const Area& area) { return area.touches(cell); });
}

}  // namespace sward::detail
