#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/builder.hpp"
#include "scheduler/ledger.hpp"
#include "scheduler/work.hpp"
#include "sward/system.hpp"

namespace sward::detail {

/// The work that is waiting, and the workers that drain it: refreshes oldest first, then streaming by distance. A
/// running worker shares the queue, so it may outlive the system. Its public calls belong to the tick's thread.
class BuildQueue : public std::enable_shared_from_this<BuildQueue> {
public:
    static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max() / 2;

    struct Limits {
        int max_tasks = 1;
        std::size_t bytes = no_limit;            // no build starts that could take the ledger past this
        std::size_t streaming_bytes = no_limit;  // nor does streaming while the ledger is past this
    };

    struct Load {
        bool working = false;            // something is running, can run, or waits to be collected
        bool streaming_stalled = false;  // for memory that no running build will give back
        bool refresh_starved = false;    // likewise
        std::uint64_t builds = 0;
        std::uint64_t diffs = 0;
    };

    enum class Help { progress, nothing_to_do, timed_out };

    BuildQueue(const SystemDesc& desc, std::pmr::memory_resource* memory);

    Ledger& ledger() { return ledger_; }
    Builder& builder() { return builder_; }

    void set_limits(const Limits& limits);
    Load load() const;

    /// Takes the jobs out of `jobs`.
    void submit(std::pmr::vector<JobPtr>& jobs);
    /// Forgets cancelled jobs, and lets `update` change those that no worker has taken yet.
    void revise(const std::function<void(Job&)>& update);
    /// Appends the jobs that have ended, in the order that they did.
    void collect(std::pmr::vector<JobPtr>& jobs);

    void submit(const RefreshPtr& refresh);
    /// Ends a refresh, finished or not, and drops whatever it still holds.
    void withdraw(Refresh& refresh) noexcept;
    /// Gives up the parts that `unwanted` picks. The refresh must have been diffed.
    void drop_parts(Refresh& refresh, const std::function<bool(const Refresh::Part&)>& unwanted);

    /// Submits as many workers as the work can use. Returns what the executor threw, if it did.
    std::optional<Error> wake();
    /// Does one step of these refreshes on this thread, or else waits for one that a worker is doing.
    Help help(std::span<const RefreshPtr> refreshes, std::chrono::nanoseconds patience);
    /// The same for any work at all.
    Help help(std::chrono::nanoseconds patience);

    /// After this the executor is never called, and workers end with the step that they are on.
    void close() noexcept;

private:
    class Ticket;
    using Lock = std::unique_lock<std::mutex>;

    // Each of these does one step, with the lock released meanwhile, and says whether there was one to do.
    bool step(Lock& lock, bool on_worker);
    bool step_refresh(Lock& lock, RefreshPtr refresh, bool on_worker);
    bool step_streaming(Lock& lock);
    void run_diff(Lock& lock, Refresh& refresh);
    void run_part(Lock& lock, Refresh& refresh);

    bool can_run(const Refresh& refresh) const;
    bool is_starved(const Refresh& refresh) const;
    bool any_starved() const;
    bool streaming_fits() const;
    std::size_t workers_wanted() const;
    Help wait(Lock& lock, std::chrono::nanoseconds patience);

    void work();
    /// False if the executor ran the task there and then, which a worker declines, or refused it.
    bool submit_worker(Lock& lock, bool from_worker);
    void submit_workers(Lock& lock, bool from_worker);

    Ledger ledger_;  // first, since jobs hold its leases
    Builder builder_;
    const std::uint32_t cells_per_task_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Executor* executor_;
    Limits limits_;
    std::pmr::vector<JobPtr> waiting_;  // a heap
    std::pmr::vector<JobPtr> ended_;    // with room for every job, so that a worker never allocates here
    std::vector<RefreshPtr> refreshes_;
    std::optional<Error> executor_error_;
    std::size_t workers_ = 0;  // submitted or running
    std::size_t submitting_ = 0;
    std::size_t streaming_ = 0;   // steps that are running
    std::size_t refreshing_ = 0;  // likewise
    std::uint64_t builds_ = 0;
    std::uint64_t diffs_ = 0;
};

}  // namespace sward::detail
