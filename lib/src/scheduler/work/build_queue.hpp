#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/cells/view_index.hpp"
#include "scheduler/edits/refresh.hpp"
#include "scheduler/work/builder.hpp"
#include "scheduler/work/garbage_queue.hpp"
#include "sward/system.hpp"

namespace sward::detail {

/// The work that is waiting, and the workers that drain it: refreshes oldest first, then streaming by distance. A
/// running worker shares the queue, so it may outlive the system. Its public calls belong to the tick's thread.
class BuildQueue : public std::enable_shared_from_this<BuildQueue> {
    struct Waiting {
        PlanSerial age = 0;
        std::uint32_t epoch = 0;  // of `bound`; a jump of the views begins another, and may make it untrue
        double bound = 0;
        Job* job = nullptr;

        HeapPlace& place() const { return job->place; }
        bool operator<(const Waiting& other) const;
    };

public:
    static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max() / 2;
    /// The most that one job costs of the queue's own memory.
    static constexpr std::size_t bytes_per_job = sizeof(Job) + sizeof(Waiting);

    struct Limits {
        int max_tasks = 1;
        std::size_t bytes = no_limit;            // no build starts that could take the ledger past this
        std::size_t streaming_bytes = no_limit;  // nor does streaming while the ledger is past this
    };

    struct Load {
        bool working = false;            // something is running, can run, or waits to be collected
        bool streaming_stalled = false;  // for memory that no running build will give back
        bool refresh_starved = false;    // likewise
        std::uint64_t steps = 0;
        std::uint64_t builds = 0;
        std::uint64_t diffs = 0;
    };

    enum class Help { progress, nothing_to_do, timed_out };

    BuildQueue(const SystemDesc& desc, std::pmr::memory_resource* memory);

    Ledger& ledger() { return ledger_; }
    Builder& builder() { return builder_; }
    GarbageQueue& garbage() { return garbage_; }
    /// Of jobs and of the ledger's records.
    std::size_t table_bytes() const { return memory_.bytes(); }
    Load load() const;

    void set_limits(const Limits& limits);
    void set_plan(PlanPtr plan);
    /// Call each tick. `step` is the most by which any distance has changed, but for views that have jumped.
    void set_views(const ViewIndex& views, double step, bool jumped);

    Job& make_job();
    void free(Job& job) noexcept;
    /// Takes all the jobs, or throws and takes none.
    void submit(JobList& jobs);
    /// Frees a cancelled job, unless a worker has taken it.
    void withdraw(Job& job) noexcept;
    /// Appends the jobs that have ended, in the order that they did.
    void collect(JobList& jobs) noexcept;

    void submit(const RefreshPtr& refresh);
    /// Ends a refresh, finished or not, and drops whatever it still holds.
    void withdraw(Refresh& refresh) noexcept;
    /// Gives up one part of a refresh that has been diffed. False if its build had begun.
    bool drop_part(Refresh& refresh, std::size_t part);
    /// Those before this one have begun.
    std::size_t next_part(const Refresh& refresh) const;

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

    // Each of these does one step, with the lock released meanwhile. False if there was none to do.
    bool step(Lock& lock, bool on_worker);
    void step_refresh(Lock& lock, RefreshPtr refresh, bool on_worker);
    bool step_streaming(Lock& lock);
    void run_slice(Lock& lock, Refresh& refresh);
    void run_part(Lock& lock, Refresh& refresh);

    void measure(Job& job);
    void note_leaving_epoch(const Job& job);
    void find_nearest();
    void forget_if_handed_out(const Refresh& refresh);
    bool can_run(const Refresh& refresh) const;
    const RefreshPtr* first_runnable(std::span<const RefreshPtr> refreshes) const;
    bool is_starved(const Refresh& refresh) const;
    bool any_starved() const;
    bool streaming_fits() const;
    std::size_t workers_wanted() const;
    Help wait(Lock& lock, std::chrono::nanoseconds patience);

    void work();
    /// False if the executor ran the task there and then, which a worker declines, or refused it.
    bool submit_worker(Lock& lock, bool from_worker);
    void submit_workers(Lock& lock, bool from_worker);

    // Jobs and refreshes hold leases and memory, so these come first.
    CountedMemory memory_;
    Ledger ledger_;
    Builder builder_;
    GarbageQueue garbage_;
    const Grid grid_;
    const std::uint32_t cells_per_task_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Executor* executor_;
    Limits limits_;
    PlanPtr plan_;
    ViewIndex views_;
    double travel_ = 0;
    std::uint32_t epoch_ = 0;
    std::size_t sweep_at_ = 0;         // the next entry whose epoch is looked at
    std::size_t from_old_epochs_ = 0;  // entries
    std::size_t sweep_credit_ = 0;     // that may be measured before the next tick
    std::uint64_t views_serial_ = 0;
    Heap<Waiting> waiting_;
    JobList ended_;
    std::vector<RefreshPtr> refreshes_;  // that may still have a step to hand out
    std::optional<Error> executor_error_;
    std::size_t workers_ = 0;  // submitted or running
    std::size_t submitting_ = 0;
    std::size_t streaming_ = 0;   // steps that are running
    std::size_t refreshing_ = 0;  // likewise
    std::uint64_t steps_ = 0;
    std::uint64_t builds_ = 0;
    std::uint64_t diffs_ = 0;
};

}  // namespace sward::detail
