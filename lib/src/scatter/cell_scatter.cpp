#include "scatter/cell_scatter.hpp"

#include <algorithm>
#include <cmath>

#include "scatter/reference.hpp"

namespace sward::detail {
namespace {

// Costs, in words copied into a tile.
constexpr double reference_candidate = 8;
constexpr double reference_candidate_on_mesh = 50;
constexpr double reference_rank_test = 0.5;
constexpr double kernel_start = 100;

/// Above this share of open slots, whole blocks are quicker: they need no gathers.
constexpr double sparse_share = 0.6;

double slots_of(const Placement& placement) { return 1.0 * placement.slots_per_side * placement.slots_per_side; }

void add_to(Tally& total, const Tally& cell) {
    total.candidates += cell.candidates;
    total.placed += cell.placed;
    for (std::size_t reason = 0; reason < std::size(cell.refused); ++reason)
        total.refused[reason] += cell.refused[reason];
}

void sift_one_at_a_time(const SiftJob& job) {
    std::uint32_t first = job.first_slot;
    for (std::uint16_t& row : job.rows) {
        row |= job.ruled_out;
        for (std::uint32_t column = 0; column < job.columns; ++column) {
            const std::uint32_t slot_hash = hash(job.key, first + column);
            if (rank_draw(job.key, slot_hash) >= job.rank_threshold ||
                density_draw(slot_hash) >= job.density_threshold) {
                row |= static_cast<std::uint16_t>(1U << column);
            }
        }
        first += job.slots_per_side;
    }
}

}  // namespace

CellScatter::CellScatter(const Placement& placement, const Surface& surface, Cell cell, const ScatterOptions& options,
                         std::pmr::memory_resource* memory)
    : placement_(placement),
      options_(options),
      memory_(memory),
      kernel_(options.path == Path::simd ? kernel_for(options.simd_target) : nullptr),
      ground_(placement, surface, cell),
      sowing_(Sowing::of(placement, cell)),
      runs_(memory),
      from_reference_(memory) {
    if (ground_.has_tile()) cutter_.emplace(placement, ground_, options);
    if (options.exclusions.empty() || (cutter_ && cutter_->barren())) return;
    const Window steps = ground_.steps() & steps_in(placement.grid, cell, options.region);
    if (ground_.add_falloffs(options.exclusions, steps) && cutter_) cutter_.emplace(placement, ground_, options);
}

bool CellScatter::barren() const {
    if (cutter_) return cutter_->barren();
    return ground_.out_of_reach() || DensityCurve::of(placement_, options_.density_scale).threshold(full_weight) == 0;
}

std::span<const Instance> CellScatter::grow(const Area* within) {
    const bool counting = options_.tally != nullptr;
    // The reference path takes no short cut, so that it can show one to be wrong.
    if (options_.path == Path::simd && cutter_ && cutter_->barren() && !counting) return {};
    runs_.reserve(blocks_per_side(placement_.slots_per_side) * blocks_per_side(placement_.slots_per_side));

    const double each = ground_.faces() != nullptr ? reference_candidate_on_mesh : reference_candidate;
    const double share = placement_.sown_share * std::min(each, reference_rank_test + each * rank_limit_of(options_));
    double reference_cost = share * slots_of(placement_);
    if (within != nullptr) {
        const std::uint32_t inside = mask(region_slots()).keep_inside(*within);
        if (inside == 0) return {};
        reference_cost = share * inside - kernel_start;
    }
    // A mask doesn't say why a slot is closed, so the reference counts the refusals of a thin patch.
    const bool by_kernel = kernel_ != nullptr && cutter_ && cutter_->size() <= largest_tile &&
                           static_cast<double>(cutter_->size()) <= reference_cost && !(counting && thin());
    return by_kernel ? run_kernel(within != nullptr) : run_reference();
}

std::span<const Instance> CellScatter::run_reference() {
    if (sowing_ && options_.path == Path::simd) mask(region_slots()).keep_sown(*sowing_);
    if (!options_.exclusions.empty()) mask_exclusions(region_slots());
    Tally tally;
    scatter_reference(placement_, ground_, options_, mask_ ? &*mask_ : nullptr, from_reference_, runs_, tally);
    if (options_.tally != nullptr) add_to(*options_.tally, tally);
    return from_reference_;
}

std::span<const Instance> CellScatter::run_kernel(bool confined) {
    if (thin()) mask_thinned(false);
    mask_exclusions(cutter_->slots());
    const bool counted = thin() || confined;
    const std::uint32_t most = counted ? mask_->open() : cutter_->capacity();
    if (counted && most == 0) return {};

    const CellFaces* mesh = ground_.faces();
    const std::vector<TileFace> faces =
        mesh != nullptr && !cutter_->steps().empty() ? mesh->faces_in(cutter_->steps()) : std::vector<TileFace>();
    const bool sparse = mesh == nullptr && counted && most < sparse_share * cutter_->capacity();
    const GroundTile tile = cutter_->cut(mask_ && !sparse ? &*mask_ : nullptr, nullptr, memory_);
    Instance* instances = from_kernel_.emplace(most + kernel_overrun, memory_).data();
    Tally tally;
    const KernelJob job{TileView(tile.words),
                        instances,
                        &runs_,
                        options_.tally != nullptr ? &tally : nullptr,
                        memory_,
                        faces,
                        mesh != nullptr && mesh->weighted(),
                        (ground_.heights() & ground_.altitudes()).size() != ground_.heights().size()};
    const std::size_t count = sparse ? kernel_->scatter_open(job, *mask_, most) : kernel_->scatter(job);
    if (options_.tally != nullptr) {
        // The kernel never sees the candidates off its part of the cell, so `no_surface` is what remains.
        tally.candidates = options_.region ? count_candidates(placement_, ground_.frame().cell, *options_.region)
                                           : static_cast<std::uint64_t>(slots_of(placement_));
        std::uint64_t accounted = tally.placed;
        for (const std::uint64_t refused : tally.refused) accounted += refused;
        tally[Refusal::no_surface] = tally.candidates - accounted;
        add_to(*options_.tally, tally);
    }
    return {instances, count};
}

bool CellScatter::worth_sending() const {
    if (!cutter_ || cutter_->size() > largest_tile) return false;
    // A tile has to be uploaded, so it shouldn't be much larger than the instances, which are four words each.
    const auto planes = static_cast<double>(cutter_->size());
    const double slots = slots_of(placement_);
    if (!thin()) return planes <= std::max(4 * slots, 1024.0);
    // A thin one has a mask, and half a word for each candidate. A few plants are cheaper to place than to hand over.
    const double candidates = slots * candidate_share();
    return candidates > block_slots && planes + slots / 32 + candidates / 2 <= 4 * candidates;
}

std::optional<GroundTile> CellScatter::tile(bool for_tally) {
    if (!cutter_->add_faces()) return std::nullopt;
    std::optional<LeafList> leaves;
    if (thin()) {
        mask_thinned(for_tally);
        leaves.emplace(LeafList::of(*mask_, placement_.slots_per_side, memory_));
    }
    const auto side = static_cast<std::int32_t>(placement_.slots_per_side);
    mask_exclusions({{0, side}, {0, side}});
    GroundTile tile = cutter_->cut(mask_ ? &*mask_ : nullptr, leaves ? &*leaves : nullptr, memory_);
    tile.estimate = cutter_->estimate();
    if (thin()) {
        tile.capacity = std::min(tile.capacity, mask_->open());
        const double expected = std::ceil(tile.estimate * candidate_share());
        tile.estimate = std::min(tile.capacity, static_cast<std::uint32_t>(expected));
    }
    return tile;
}

Window CellScatter::region_slots() const {
    return SlotGrid::of(placement_).slots_under(steps_in(placement_.grid, ground_.frame().cell, options_.region));
}

SlotMask& CellScatter::mask(const Window& slots) {
    if (!mask_) mask_.emplace(placement_, ground_, slots, memory_);
    return *mask_;
}

void CellScatter::mask_thinned(bool keep_bare) {
    if (sowing_) mask(cutter_->slots()).keep_sown(*sowing_);
    if (has_rank_limit()) mask_high_ranks(keep_bare);
}

/// Also closes what lies off the tile and, unless `keep_bare`, what its block's thickest paint would refuse.
void CellScatter::mask_high_ranks(bool keep_bare) {
    const Window wanted = cutter_->slots();
    SlotMask& closed = mask(wanted);
    const Sift sift = kernel_ != nullptr ? kernel_->sift : &sift_one_at_a_time;
    const std::uint32_t side = placement_.slots_per_side;
    const std::uint32_t ranks = rank_threshold(options_);
    const std::pmr::vector<std::int32_t> weights = cutter_->highest_weights(memory_);
    for_each_block(side, [&](Block block) {
        if (sowing_ && closed.all_closed(block)) return;
        const std::span<std::uint16_t> rows = closed.rows_of(block);
        const Window slots = block.slots(side) & wanted;
        const std::uint32_t densities =
            keep_bare ? any_draw : cutter_->curve().threshold(weights[block.z * blocks_per_side(side) + block.x]);
        if (slots.empty() || densities == 0) {
            std::ranges::fill(rows, whole_row);
            return;
        }
        const auto first_row = static_cast<std::uint32_t>(slots.z.begin);
        const std::span<std::uint16_t> part =
            rows.subspan(first_row % block_side, static_cast<std::size_t>(slots.z.size()));
        if (part.size() < rows.size()) {
            std::ranges::fill(rows.first(first_row % block_side), whole_row);
            std::ranges::fill(rows.subspan(first_row % block_side + part.size()), whole_row);
        }
        const std::uint32_t left = block.x * block_side;
        sift({cutter_->key(), side, first_row * side + left, static_cast<std::uint32_t>(slots.x.end) - left, ranks,
              densities, static_cast<std::uint16_t>(~row_bits(slots.x)), part});
    });
}

void CellScatter::mask_exclusions(const Window& slots) {
    if (options_.exclusions.empty()) return;
    if (any_touches(options_.exclusions, cell_rect(placement_.grid, ground_.frame().cell))) {
        mask(slots).exclude(options_.exclusions);
    }
}

}  // namespace sward::detail
