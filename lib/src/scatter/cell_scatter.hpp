#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>

#include "scatter/kernel.hpp"
#include "scatter/scratch.hpp"
#include "scatter/tile.hpp"

namespace sward::detail {

/// One variety in one cell of one surface, on its way to instances or to a tile by the cheapest path that the options
/// allow. It refers to its arguments.
class CellScatter {
public:
    CellScatter(const Placement& placement, const Surface& surface, Cell cell, const ScatterOptions& options,
                std::pmr::memory_resource* memory);
    CellScatter(const CellScatter&) = delete;
    CellScatter& operator=(const CellScatter&) = delete;

    const CellGround& ground() const { return ground_; }
    /// Null where the surface has neither posts nor a mesh.
    const TileCutter* cutter() const { return cutter_ ? &*cutter_ : nullptr; }
    /// Whether it is known, with no candidate sampled, that nothing grows at any rank.
    bool barren() const;

    /// What grows, or with `within` only what is rooted in that area. Call it once; the instances are this object's.
    std::span<const Instance> grow(const Area* within = nullptr);
    /// Of the instances that `grow` gave.
    BlockRuns& runs() { return runs_; }

    /// Whether a renderer is better served by a tile than by the instances.
    bool worth_sending() const;
    /// Needs a cutter. A thin tile `for_tally` lists the candidates that the paint is sure to refuse as well.
    /// Nothing, and `grow` may still be called, where a mesh is too crowded for one.
    std::optional<GroundTile> tile(bool for_tally);

    /// Whether a rank limit or rows leave slots without a candidate.
    bool thin() const { return has_rank_limit() || sowing_; }

private:
    bool has_rank_limit() const { return rank_threshold(options_) != any_draw; }
    /// Of the slots, those that hold a candidate.
    double candidate_share() const { return placement_.sown_share * rank_limit_of(options_); }
    Window region_slots() const;
    /// Made at the first call, for those slots.
    SlotMask& mask(const Window& slots);
    void mask_thinned(bool keep_bare);
    void mask_high_ranks(bool keep_bare);
    void mask_exclusions(const Window& slots);
    std::span<const Instance> run_kernel(bool confined);
    std::span<const Instance> run_reference();

    const Placement& placement_;
    const ScatterOptions& options_;
    std::pmr::memory_resource* memory_;
    const Kernel* kernel_;
    CellGround ground_;
    std::optional<Sowing> sowing_;
    std::optional<TileCutter> cutter_;
    std::optional<SlotMask> mask_;
    BlockRuns runs_;
    std::optional<Scratch<Instance>> from_kernel_;
    std::pmr::vector<Instance> from_reference_;
};

inline constexpr std::size_t largest_tile = std::size_t{8} << 20;  // words

}  // namespace sward::detail
