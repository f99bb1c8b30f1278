// The reference scatter. Every other path is tested to give these bytes, in this order.
#include "scatter/reference.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace sward {
namespace {

using namespace detail;

/// The part of a candidate that needs no ground.
struct Draws {
    std::int32_t x = 0;  // steps
    std::int32_t z = 0;
    std::uint32_t density = 0;
    std::uint32_t traits = 0;

    std::uint32_t position() const { return static_cast<std::uint32_t>(x) | static_cast<std::uint32_t>(z) << 16; }
    bool within(const Window& steps) const { return steps.x.contains(x) && steps.z.contains(z); }
};

Draws draws_of(const CellKey& key, const SlotGrid& slots, std::uint32_t slot) {
    assert(slot < slots.side * slots.side && "no such slot");
    const std::uint32_t first = hash(key, slot);
    const std::uint32_t second = jitter_hash(key, first);
    return {slots.step_of(slot % slots.side, x_jitter_draw(second)),
            slots.step_of(slot / slots.side, z_jitter_draw(second)), density_draw(first), traits_seed(second)};
}

CellKey key_of(const Placement& placement, Cell cell) { return cell_key(placement.grid.seed, placement.variety, cell); }

/// The tests that a candidate has to pass in one cell.
class Judge {
public:
    Judge(const Placement& placement, const CellGround& ground, const ScatterOptions& options)
        : ground_(ground),
          altitudes_(ground.altitudes()),
          slopes_(SlopeLimits::of(placement.slope, ground.spacing())),
          curve_(DensityCurve::of(placement, options.density_scale)) {
        const Rect rect = cell_rect(placement.grid, ground.frame().cell);
        for (const Area& area : options.exclusions) {
            if (area.touches(rect)) exclusions_.push_back(&area);
        }
    }

    Verdict consider(const Draws& draws) const {
        const std::optional<Facet> facet = ground_.facet_at(draws.x, draws.z);
        if (!facet) return {Refusal::no_surface};
        const Vec2d point = ground_.point_at(draws.x, draws.z);
        for (const Area* area : exclusions_) {
            if (area->contains(point)) return {Refusal::excluded};
        }
        if (!altitudes_.contains(facet->height)) return {Refusal::altitude};
        if (!slopes_.allow(facet->dx, facet->dz)) return {Refusal::slope};
        const std::int32_t weight = ground_.weight_at(draws.x, draws.z);
        if (draws.density >= curve_.threshold(weight)) return {Refusal::density};
        return {std::nullopt, pack(draws.position(), *facet, draws.traits, weight)};
    }

    const DensityCurve& curve() const { return curve_; }

private:
    const CellGround& ground_;
    std::vector<const Area*> exclusions_;
    Interval altitudes_;
    SlopeLimits slopes_;
    DensityCurve curve_;
};

}  // namespace

void detail::scatter_reference(const Placement& placement, const CellGround& ground, const ScatterOptions& options,
                               std::pmr::vector<Instance>& instances, BlockRuns& runs, Tally& tally) {
    const Cell cell = ground.frame().cell;
    const CellKey key = key_of(placement, cell);
    const SlotGrid slots = SlotGrid::of(placement);
    const Window region = steps_in(placement.grid, cell, options.region);
    const Judge judge(placement, ground, options);
    const auto side = static_cast<std::int32_t>(slots.side);

    for_each_block(slots.side, [&](Block block) {
        BlockRun run{block, 0, INT32_MAX, INT32_MIN};
        const Window window =
            block.slots(slots.side) & Window{slots.slots_under(region.x), slots.slots_under(region.z)};
        for (std::int32_t row = window.z.begin; row < window.z.end; ++row) {
            for (std::int32_t column = window.x.begin; column < window.x.end; ++column) {
                const Draws draws = draws_of(key, slots, static_cast<std::uint32_t>(row * side + column));
                if (!draws.within(region)) continue;
                const Verdict verdict = judge.consider(draws);
                if (verdict.refusal) {
                    ++tally[*verdict.refusal];
                    continue;
                }
                instances.push_back(verdict.instance);
                const std::int32_t height = static_cast<std::int32_t>(verdict.instance.height) >> 4;
                run = {block, run.count + 1, std::min(run.lowest, height), std::max(run.highest, height)};
            }
        }
        tally.placed += run.count;
        if (run.count > 0) runs.push_back(run);
    });
}

const char* name_of(Refusal refusal) {
    constexpr const char* names[] = {"no_surface", "excluded", "altitude", "slope", "density"};
    return names[static_cast<std::size_t>(refusal)];
}

Candidate candidate_at(const Placement& placement, Cell cell, std::uint32_t slot) {
    const Draws draws = draws_of(key_of(placement, cell), SlotGrid::of(placement), slot);
    const Vec2d corner = cell_rect(placement.grid, cell).min;
    const double size = placement.grid.cell_size;
    return {{coordinate_of(corner.x, size, draws.x), coordinate_of(corner.z, size, draws.z)},
            draws.position(),
            draws.density,
            draws.traits};
}

std::uint64_t count_candidates(const Placement& placement, Cell cell, const Rect& region) {
    const SlotGrid slots = SlotGrid::of(placement);
    const Window steps = steps_in(placement.grid, cell, region);
    if (steps.x.size() == all_steps.size() && steps.z.size() == all_steps.size()) return slots.side * slots.side;
    if (steps.empty()) return 0;

    // Only in the outermost slots can jitter take a candidate out of the region.
    const CellKey key = key_of(placement, cell);
    const Interval columns = slots.slots_under(steps.x);
    const Interval rows = slots.slots_under(steps.z);
    std::int64_t count = std::int64_t{columns.size()} * rows.size();
    for (std::int32_t row = rows.begin; row < rows.end; ++row) {
        const bool outermost = row == rows.begin || row == rows.end - 1;
        for (std::int32_t column = columns.begin; column < columns.end;
             column += outermost ? 1 : std::max(columns.size() - 1, 1)) {
            const auto slot = static_cast<std::uint32_t>(row) * slots.side + static_cast<std::uint32_t>(column);
            if (!draws_of(key, slots, slot).within(steps)) --count;
        }
    }
    return static_cast<std::uint64_t>(count);
}

Density density_at(const Placement& placement, const Surface& surface, Vec2d point, const ScatterOptions& options) {
    if (!surface.bounds().contains(point)) return {.refusal = Refusal::no_surface};
    const CellGround ground(placement, surface, cell_at(placement.grid, point));
    const double size = placement.grid.cell_size;
    const auto step_at = [size](double offset) {
        return static_cast<std::int32_t>(std::clamp(offset / size * steps_per_cell, 0.0, steps_per_cell - 1.0));
    };
    // The luckiest of candidates, whose density draw is 0, grows wherever anything can.
    const Draws draws{step_at(point.x - ground.frame().datum.x), step_at(point.z - ground.frame().datum.z)};
    const Judge judge(placement, ground, options);
    const std::optional<Refusal> refusal = judge.consider(draws).refusal;
    const std::int32_t weight = ground.weight_at(draws.x, draws.z);
    const double slots_per_metre = placement.slots_per_side / size;
    return {refusal ? 0 : judge.curve().threshold(weight) * 0x1p-24 * slots_per_metre * slots_per_metre,
            static_cast<double>(weight) / full_weight, refusal};
}

Verdict consider(const Placement& placement, const Surface& surface, Cell cell, std::uint32_t slot,
                 const ScatterOptions& options) {
    const CellGround ground(placement, surface, cell);
    return Judge(placement, ground, options).consider(draws_of(key_of(placement, cell), SlotGrid::of(placement), slot));
}

PatchFrame frame_of(const Placement& placement, const Surface& surface, Cell cell) {
    return CellGround(placement, surface, cell).frame();
}

}  // namespace sward
