#pragma once

#include <memory>

#include "sward/api.hpp"
#include "sward/executor.hpp"
#include "sward/result.hpp"

namespace sward::asio {

/// An Executor on a Boost.Asio thread pool of its own. The host may run its own tasks on it too, from any thread.
class SWARD_API ThreadPool final : public Executor {
public:
    /// At most 1,024 threads; 0 for one fewer than the machine has, and at least one.
    static Result<std::shared_ptr<ThreadPool>> create(unsigned threads = 0);
    /// Waits for the tasks that are running and drops the rest, so one of its own tasks must not be the last owner.
    ~ThreadPool() override;

    void run(Task task) override;
    unsigned threads() const noexcept;

private:
    struct Impl;
    explicit ThreadPool(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace sward::asio
