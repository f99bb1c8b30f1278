#include "sward/executor.hpp"

#include <utility>

namespace sward {

void SteppedExecutor::run(Task task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
}

std::size_t SteppedExecutor::pending() const {
    const std::lock_guard lock(mutex_);
    return tasks_.size();
}

bool SteppedExecutor::step(std::size_t index) {
    Task task;
    {
        const std::lock_guard lock(mutex_);
        if (index >= tasks_.size()) return false;
        const auto at = tasks_.begin() + static_cast<std::ptrdiff_t>(index);
        task = std::move(*at);
        tasks_.erase(at);
    }
    task();
    return true;
}

std::size_t SteppedExecutor::drain() {
    std::size_t count = 0;
    while (step()) ++count;
    return count;
}

void SteppedExecutor::drop_all() {
    std::deque<Task> dropped;  // destroyed outside the lock: a task's destructor may submit another
    const std::lock_guard lock(mutex_);
    dropped.swap(tasks_);
}

}  // namespace sward
