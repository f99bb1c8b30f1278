#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "scheduler/plan.hpp"
#include "scheduler/work/job.hpp"

namespace sward::detail {

class Page;

/// docs/scheduler.md draws the transitions. A cell that is `queued`, `ready` or `failed` has a job, and may go on
/// showing an earlier build meanwhile.
enum class CellStage : std::uint8_t { unwanted, over_budget, queued, ready, failed, shown };

/// Running totals over all cells, which keep them.
struct CellCounts {
    std::array<std::size_t, 6> by_stage{};
    std::size_t built = 0;
    std::size_t failing = 0;
    std::size_t unreported = 0;     // patches whose size is still an upper bound
    std::size_t known_bytes = 0;    // of the patches of the cells that the budget keeps
    std::size_t unknown_bytes = 0;  // the most that the rest of those can take
    std::uint64_t version = 0;      // goes up with every transition

    std::size_t operator[](CellStage stage) const { return by_stage[static_cast<std::size_t>(stage)]; }
    std::size_t with_job() const {
        return (*this)[CellStage::queued] + (*this)[CellStage::ready] + (*this)[CellStage::failed];
    }
    std::size_t kept() const { return with_job() + (*this)[CellStage::shown]; }
    std::size_t wanted() const { return kept() + (*this)[CellStage::over_budget]; }
};

/// One variety in one cell of one chunk, as a state machine. No transition can fail.
class WantedCell {
public:
    Page& page() const { return *page_; }
    std::size_t index() const { return index_; }
    std::size_t variety() const { return variety_; }

    CellStage stage() const { return stage_; }
    bool is_kept() const { return stage_ > CellStage::over_budget; }
    bool is_built() const { return recipe_ != 0; }
    /// The serial of the recipe that it shows.
    PlanSerial recipe() const { return recipe_; }
    /// The tier that it shows.
    Tier tier() const { return tier_; }
    /// Whether what it shows would be the same at another tier.
    bool shows(Tier tier) const { return tier == tier_ || (tier > tier_ && !patch_); }
    const Lease& patch() const { return patch_; }
    Job* job() const { return job_.get(); }
    /// Whether a replaced chunk's patch stands in for it, so that only the handover may show it.
    bool is_awaited() const { return awaited_; }
    /// In a row.
    int failures() const { return failures_; }
    int losses() const { return losses_; }
    /// What its patch costs, or else the most that it can. That is remembered while it is over budget, so that it isn't
    /// built again only to be measured.
    std::size_t bytes() const { return bytes_; }
    bool bytes_known() const { return bytes_known_; }

    /// From `unwanted` to `over_budget`, where it waits until the budget admits it.
    void want(Page& page, std::size_t index, std::size_t variety, std::size_t most_bytes) noexcept;
    /// To `queued`, in place of any job that it has.
    void queue(JobHandle job) noexcept;
    /// Its job has a result: to `ready`.
    void finish() noexcept;
    /// Its job will be tried again: to `failed`.
    void fail() noexcept;
    /// To `shown`, with a build of its own job or of a refresh.
    void show(Built& built) noexcept;
    /// To `shown`: what it shows is what is wanted after all.
    void cancel() noexcept;
    /// The renderer has lost its patch: to `failed`, and the losses in a row count as failures.
    void lose(JobHandle job) noexcept;
    /// To `over_budget`.
    void deny() noexcept;
    /// To `unwanted`.
    void drop() noexcept;

    /// These leave the stage as it is.
    void report(std::uint32_t count, std::size_t bytes) noexcept;
    void set_bytes(std::size_t bytes, bool known) noexcept;
    void set_awaited(bool awaited) noexcept { awaited_ = awaited && !is_built(); }
    void reset_failures() noexcept;
    /// For a cell that is about to be dropped.
    Lease take_patch() noexcept;

private:
    class Transition;

    void count(bool in) noexcept;
    void forget_build() noexcept;
    void store_bytes(std::size_t bytes, bool known) noexcept;

    Page* page_ = nullptr;
    Lease patch_;
    JobHandle job_;
    std::uint32_t bytes_ = 0;
    PlanSerial recipe_ = 0;
    std::uint8_t index_ = 0;
    std::uint8_t variety_ = 0;
    CellStage stage_ = CellStage::unwanted;
    Tier tier_ = Tier::full;
    std::uint8_t failures_ = 0;
    std::uint8_t losses_ = 0;
    bool bytes_known_ : 1 = false;
    bool provisional_ : 1 = false;
    bool awaited_ : 1 = false;
};

}  // namespace sward::detail
