#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>

#include "sward/api.hpp"

namespace sward {

using Task = std::function<void()>;

/// The host's threads. The system keeps its own priority queue and submits workers that drain it, so the executor
/// needs no priorities and may run tasks in any order.
class SWARD_API Executor {
public:
    virtual ~Executor() = default;

    /// Called from `tick` and from the tasks themselves, so from any thread; never after the system is destroyed.
    /// Run the task once, on any thread, now or later, or drop it. It never throws, and it may outlive the system.
    virtual void run(Task task) = 0;
};

/// Runs each task before `run` returns, so a tick builds everything that is wanted. For tools.
class InlineExecutor final : public Executor {
public:
    void run(Task task) override { task(); }
};

/// Keeps tasks until it is told to run them, on the caller's thread. For tests.
class SWARD_API SteppedExecutor final : public Executor {
public:
    void run(Task task) override;

    std::size_t pending() const;
    /// Runs the pending task at `index`, where 0 is the oldest. False if there is none.
    bool step(std::size_t index = 0);
    /// Steps until nothing is pending, and returns how many tasks ran.
    std::size_t drain();
    /// Forgets the pending tasks, as a pool does at shutdown.
    void drop_all();

private:
    mutable std::mutex mutex_;
    std::deque<Task> tasks_;
};

}  // namespace sward
