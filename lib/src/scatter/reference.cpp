// The reference scatter. Every other path is tested to give these bytes, in this order.
#include "scatter/reference.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <utility>

#include "scatter/sowing.hpp"

namespace sward {
namespace {

using namespace detail;

/// The part of a candidate that needs no ground.
struct Draws {
    std::int32_t x = 0;  // steps
    std::int32_t z = 0;
    std::uint32_t density = 0;
    std::uint32_t traits = 0;

    Window step() const { return {{x, x + 1}, {z, z + 1}}; }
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
class CandidateTests {
public:
    CandidateTests(const Placement& placement, const CellGround& ground, const ScatterOptions& options)
        : ground_(ground),
          altitudes_(ground.altitudes()),
          slopes_(SlopeLimits::of(placement.slope, ground.spacing())),
          curve_(DensityCurve::of(placement, options.density_scale)) {}

    Verdict consider(const Draws& draws, bool excluded) const {
        const std::optional<Root> root = ground_.root_at(draws.x, draws.z);
        if (!root) return {Refusal::no_surface};
        const Facet& facet = root->facet;
        if (excluded) return {Refusal::excluded};
        if (!altitudes_.contains(facet.height)) return {Refusal::altitude};
        if (!slopes_.allow(facet.dx, facet.dz)) return {Refusal::slope};
        const std::int32_t weight = ground_.weight_at(draws.x, draws.z, root->weights);
        if (draws.density >= curve_.threshold(weight)) return {Refusal::density};
        return {std::nullopt, pack(draws.position(), facet, draws.traits, weight)};
    }

    const DensityCurve& curve() const { return curve_; }

private:
    const CellGround& ground_;
    Interval altitudes_;
    SlopeLimits slopes_;
    DensityCurve curve_;
};

bool is_excluded(const CellGround& ground, const Draws& draws, const ScatterOptions& options) {
    const Vec2d point = ground.point_at(draws.x, draws.z);
    return std::ranges::any_of(options.exclusions, [&](const Area& area) { return area.contains(point); });
}

/// The neighbour, along each axis on which a chunk has no step of a cell, that lies towards the chunk's middle.
Cell towards_chunk(const CellGround& ground, const Rect& bounds, Vec2d point) {
    const auto inwards = [](Interval steps, double coordinate, double from, double to) {
        if (!steps.empty()) return 0;
        return coordinate - from < to - coordinate ? 1 : -1;
    };
    const Window steps = ground.steps();
    return {ground.frame().cell.x + inwards(steps.x, point.x, bounds.min.x, bounds.max.x),
            ground.frame().cell.z + inwards(steps.z, point.z, bounds.min.z, bounds.max.z)};
}

}  // namespace

void detail::scatter_reference(const Placement& placement, const CellGround& ground, const ScatterOptions& options,
                               const SlotMask* excluded, std::pmr::vector<Instance>& instances, BlockRuns& runs,
                               Tally& tally) {
    const Cell cell = ground.frame().cell;
    const CellKey key = key_of(placement, cell);
    const SlotGrid slots = SlotGrid::of(placement);
    const Window region = steps_in(placement.grid, cell, options.region);
    const std::uint32_t ranks = rank_threshold(options);
    const std::optional<Sowing> sowing = Sowing::of(placement, cell);
    const CandidateTests tests(placement, ground, options);
    // Only a tally cares why an excluded candidate is refused.
    const SlotMask* skipped = options.tally == nullptr ? excluded : nullptr;

    for_each_block(slots.side, [&](Block block) {
        if (skipped != nullptr && skipped->all_closed(block)) return;
        const Window window = block.slots(slots.side) & slots.slots_under(region);
        if (window.empty()) return;
        BlockRun run{block, 0, INT32_MAX, INT32_MIN};
        for (auto row = static_cast<std::uint32_t>(window.z.begin); std::cmp_less(row, window.z.end); ++row) {
            const std::uint32_t closed = excluded != nullptr ? excluded->row(block.x, row) : 0;
            for (std::uint32_t left = row_bits(window.x) & ~(skipped != nullptr ? closed : 0); left != 0;
                 left &= left - 1) {
                const auto column = static_cast<std::uint32_t>(std::countr_zero(left));
                if (sowing && !sowing->holds(block.x * block_side + column, row)) continue;
                const std::uint32_t slot = row * slots.side + block.x * block_side + column;
                if (ranks != any_draw && rank_draw(key, hash(key, slot)) >= ranks) continue;
                const Draws draws = draws_of(key, slots, slot);
                if (!draws.within(region)) continue;
                ++tally.candidates;
                const Verdict verdict = tests.consider(draws, (closed >> column & 1) != 0);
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
    if (steps.empty()) return 0;
    const CellKey key = key_of(placement, cell);
    if (const std::optional<Sowing> sowing = Sowing::of(placement, cell)) {
        std::uint64_t sown = 0;
        sowing->for_each_in(slots.slots_under(steps), [&](std::uint32_t column, std::uint32_t row) {
            sown += draws_of(key, slots, row * slots.side + column).within(steps) ? 1 : 0;
        });
        return sown;
    }
    if (steps.x.size() == all_steps.size() && steps.z.size() == all_steps.size()) return slots.side * slots.side;

    // Only in the outermost slots can jitter take a candidate out of the region.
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
    const Rect bounds = surface.bounds();
    if (!covers(bounds, point)) return {.refusal = Refusal::no_surface};
    // By a chunk's edge the point's own step may be the neighbour's, and even its whole cell. The chunk's nearest
    // stands in.
    std::optional<CellGround> ground(std::in_place, placement, surface, cell_at(placement.grid, point));
    if (ground->steps().empty()) ground.emplace(placement, surface, towards_chunk(*ground, bounds, point));
    const Window steps = ground->steps();
    if (steps.empty()) return {.refusal = Refusal::no_surface};
    const double size = placement.grid.cell_size;
    const Vec3d datum = ground->frame().datum;
    // The luckiest of candidates, whose density draw is 0, grows wherever anything can.
    const Draws draws{std::clamp(step_at(datum.x, size, point.x), steps.x.begin, steps.x.end - 1),
                      std::clamp(step_at(datum.z, size, point.z), steps.z.begin, steps.z.end - 1)};
    ground->add_falloffs(options.exclusions, draws.step());
    const CandidateTests tests(placement, *ground, options);
    std::optional<Refusal> refusal = tests.consider(draws, is_excluded(*ground, draws, options)).refusal;
    const double sown = placement.rows.spacing > 0 ? placement.sown_share * RowProfile(placement).at(point) : 1;
    if (!refusal && (rank_threshold(options) == 0 || sown == 0)) refusal = Refusal::density;
    const std::int32_t weight = ground->weight_at(draws.x, draws.z, ground->vertex_weights(draws.x, draws.z));
    const double slots_per_metre = placement.slots_per_side / size;
    const double share = tests.curve().threshold(weight) * 0x1p-24 * rank_limit_of(options) * sown;
    return {refusal ? 0 : share * slots_per_metre * slots_per_metre, static_cast<double>(weight) / full_weight,
            refusal};
}

Verdict consider(const Placement& placement, const Surface& surface, Cell cell, std::uint32_t slot,
                 const ScatterOptions& options) {
    const Draws draws = draws_of(key_of(placement, cell), SlotGrid::of(placement), slot);
    if (draw(draws.traits, Stream::rank) >= rank_threshold(options)) return {Refusal::density};
    const std::optional<Sowing> sowing = Sowing::of(placement, cell);
    const std::uint32_t side = placement.slots_per_side;
    if (sowing && !sowing->holds(slot % side, slot / side)) return {Refusal::density};
    CellGround ground(placement, surface, cell);
    ground.add_falloffs(options.exclusions, draws.step());
    return CandidateTests(placement, ground, options).consider(draws, is_excluded(ground, draws, options));
}

PatchFrame frame_of(const Placement& placement, const Surface& surface, Cell cell) {
    return CellGround(placement, surface, cell).frame();
}

}  // namespace sward
