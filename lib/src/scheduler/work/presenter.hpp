#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "scheduler/reporter.hpp"
#include "scheduler/work/job.hpp"

namespace sward::detail {

class ConditionMap;

/// The tick's dealings with the renderer: what it asks, the list that it commits, and what that list will cost.
class Presenter {
public:
    struct Committed {
        std::size_t shown = 0;
        std::size_t released = 0;
    };

    Presenter(std::shared_ptr<Renderer> renderer, Ledger& ledger, ConditionMap& condition, Reporter& reporter,
              Clock* clock)
        : renderer_(std::move(renderer)), ledger_(ledger), condition_(condition), reporter_(reporter), clock_(clock) {}

    Renderer* renderer() const { return renderer_.get(); }
    Clock* clock() const { return clock_; }

    // What these two return lasts until they are called again.
    std::span<const PatchReport> take_reports();
    /// Whatever the renderer got wrong is reported and left out.
    const Detail& ask_detail(std::span<const VarietyInfo> varieties);

    /// Adds the build's patch, if it has one, to the next commit.
    void show(const Built& built);
    bool has_patches_to_show() const { return !to_show_.empty(); }
    /// What the renderer should spend on the patches that have been added since the last commit.
    double cost_ms() const;
    /// A list that there was no memory for is left to the next.
    Committed commit(Tick tick, const Plan& plan) noexcept;

    /// Call once every lease is dropped.
    void clear() noexcept { to_show_.clear(); }
    /// Gives the old renderer its last commit.
    void replace(std::shared_ptr<Renderer> renderer, Tick tick, const Plan& plan) noexcept;

private:
    std::shared_ptr<Renderer> renderer_;
    Ledger& ledger_;
    ConditionMap& condition_;
    Reporter& reporter_;
    Clock* clock_;
    std::vector<PatchReport> reports_;
    Detail detail_;
    std::vector<Ledger::Showing> to_show_;
    double upload_ms_ = 0;
    std::array<double, 2> commit_ms_per_patch_{};  // in the last two commits that showed any
};

/// A share of the tick's time. What is shown in it also counts for what it should cost the renderer.
class Allowance {
public:
    Allowance(const Presenter& presenter, double ms)
        : presenter_(presenter), ms_(ms + presenter.cost_ms()), watch_(presenter.clock()) {}

    double left_ms() const { return ms_ - watch_.ms() - presenter_.cost_ms(); }
    bool lasts() const { return left_ms() > 0; }

private:
    const Presenter& presenter_;
    double ms_;
    Stopwatch watch_;
};

}  // namespace sward::detail
