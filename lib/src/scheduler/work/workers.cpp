// The build queue's dealings with the executor, which may run a task now, later or never.
#include <atomic>
#include <thread>
#include <utility>

#include "scheduler/support.hpp"
#include "scheduler/work/build_queue.hpp"

namespace sward::detail {

/// One submitted worker. Its place is given back when it ends, or when the executor drops it.
class BuildQueue::Ticket {
public:
    Ticket(std::weak_ptr<BuildQueue> queue, bool from_worker)
        : queue_(std::move(queue)), submitter_(from_worker ? std::this_thread::get_id() : std::thread::id{}) {}
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() {
        if (!used_) give_back();
    }

    void run() {
        if (used_.exchange(true)) return;
        // Run inside the worker that is submitting it, it would only deepen that worker's stack.
        if (submitter_.load() == std::this_thread::get_id()) {
            declined_ = true;
            give_back();
        } else if (const auto queue = queue_.lock()) {
            queue->work();
        }
    }

    /// Whether the task was left for later or for another thread.
    bool end_submission() {
        submitter_ = std::thread::id{};
        return !declined_;
    }

private:
    void give_back() {
        if (const auto queue = queue_.lock()) {
            const Lock lock(queue->mutex_);
            --queue->workers_;
        }
    }

    std::weak_ptr<BuildQueue> queue_;
    std::atomic<std::thread::id> submitter_;
    std::atomic<bool> used_{false};
    bool declined_ = false;  // only the submitter's thread touches it
};

std::optional<Error> BuildQueue::wake() {
    Lock lock(mutex_);
    submit_workers(lock, false);
    return std::exchange(executor_error_, std::nullopt);
}

void BuildQueue::work() {
    Lock lock(mutex_);
    const auto release_garbage = [&] {
        if (!garbage_.has_sealed()) return false;
        lock.unlock();
        garbage_.release();
        lock.lock();
        return true;
    };
    for (std::uint32_t steps = 1; step(lock, true) || release_garbage(); ++steps) {
        if (cells_per_task_ == 0 || steps < cells_per_task_) continue;
        // It carries on only if its work needs a successor and the executor won't take one.
        if (workers_wanted() < workers_ || submit_worker(lock, true)) break;
    }
    --workers_;
}

void BuildQueue::submit_workers(Lock& lock, bool from_worker) {
    // Counted out as well, since an executor that drops every task never fills a place.
    for (std::size_t left = workers_wanted(); left > 0 && workers_ < workers_wanted(); --left) {
        if (!submit_worker(lock, from_worker)) break;
    }
}

bool BuildQueue::submit_worker(Lock& lock, bool from_worker) {
    Executor* const executor = executor_;
    if (!executor) return false;
    std::shared_ptr<Ticket> ticket;
    try {
        ticket = std::make_shared<Ticket>(weak_from_this(), from_worker);
    } catch (...) {
        executor_error_ = current_error();
        return false;
    }
    ++workers_;
    ++submitting_;
    lock.unlock();
    std::optional<Error> error;
    try {
        executor->run([ticket] { ticket->run(); });
    } catch (...) {
        error = current_error();
    }
    const bool accepted = ticket->end_submission() && !error;
    ticket.reset();
    lock.lock();
    if (error) executor_error_ = std::move(error);
    if (--submitting_ == 0) changed_.notify_all();
    return accepted;
}

}  // namespace sward::detail
