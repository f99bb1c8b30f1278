#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "scheduler/work.hpp"
#include "sward/hooks.hpp"

namespace sward::detail {

/// Does one step of work on the calling thread, and turns whatever that throws into an error. Thread-safe.
class Builder {
public:
    Builder(const Grid& grid, std::pmr::memory_resource* memory, std::shared_ptr<Profiler> profiler);

    /// Scatters a cell and has the renderer prepare it, unless it is cancelled first. `built` brings the lease.
    std::optional<Error> build(const Ground& ground, const Recipe& recipe, Cell cell,
                               const std::atomic<bool>& cancelled, Built& built) noexcept;
    /// Compares a refresh's two grounds, and lists the wanted cells that are dirty.
    std::optional<Error> compare(const Refresh& refresh, Dirt& dirt, std::vector<Refresh::Part>& parts) const noexcept;

    /// Waits until no `prepare` is running. All the work for the old renderer must have been cancelled.
    void set_renderer(Renderer* renderer);
    bool is_preparing_on_this_thread() const;

private:
    class Turn;

    Grid grid_;
    std::pmr::memory_resource* memory_;
    std::shared_ptr<Profiler> profiler_;

    mutable std::mutex mutex_;
    std::condition_variable none_preparing_;
    Renderer* renderer_ = nullptr;
    std::vector<std::thread::id> preparing_;
};

}  // namespace sward::detail
