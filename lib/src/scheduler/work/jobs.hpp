#pragma once

#include <array>

#include "scheduler/cells/page.hpp"
#include "scheduler/work/build_queue.hpp"

namespace sward::detail {

/// Cells that are bare or too thin are built first. The rest go by how old their patch is, so that a slider in motion
/// still reaches far cells.
inline PlanSerial age_of(const WantedCell& cell) { return wanted_tier(cell) < cell.tier() ? 0 : cell.recipe(); }

/// The streaming jobs that the build queue doesn't have: those about to go to it, those that wait to be tried again,
/// and those whose results wait to be shown.
class Jobs {
public:
    explicit Jobs(BuildQueue& queue) : queue_(queue) {}

    /// A job that builds what the cell should show. It goes to the queue with the next `dispatch`.
    JobHandle request(WantedCell& cell, const Plan& plan);
    /// The same, after a back-off.
    JobHandle request_later(WantedCell& cell, const Plan& plan, Tick now, int failures);
    /// A job that has ended already, with what a refresh built.
    JobHandle adopt(WantedCell& cell, const Plan& plan, BuiltPtr result);
    /// Hands over the jobs that are due. One that has failed `max_attempts` times stays.
    void dispatch(Tick now, int max_attempts);

    /// Takes the jobs that have ended from the queue.
    void collect() noexcept { queue_.collect(ended_); }
    /// The next of those that its cell still waits for, or null. Pass it to `keep` or to `retry`.
    Job* next_ended() noexcept;
    void keep(Job& job) noexcept { results_.push_back(job); }
    void retry(Job& job, Tick now, int failures) noexcept;
    /// Every job that is backing off is due at once.
    void reset_failures() noexcept;

    /// Longest waiting first, through `Job::next`. Some may be cancelled.
    Job* first_result() const { return results_.front(); }
    void sweep_results(const Job* last) noexcept { results_.sweep(last); }

    /// Call once every job is cancelled.
    void clear() noexcept;

private:
    Job& make(WantedCell& cell, const Plan& plan);
    JobList& retries_on(Tick tick) { return retries_[static_cast<std::size_t>(tick) % retries_.size()]; }

    BuildQueue& queue_;
    JobList requested_;
    std::array<JobList, longest_back_off + 1> retries_;  // by tick, round and round
    JobList ended_;
    JobList results_;
};

}  // namespace sward::detail
