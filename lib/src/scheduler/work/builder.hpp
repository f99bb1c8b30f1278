#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <thread>
#include <vector>

#include "scheduler/chunk.hpp"
#include "scheduler/work/job.hpp"
#include "sward/hooks.hpp"

namespace sward::detail {

/// Builds one cell on the calling thread, and turns whatever that throws into an error. Thread-safe.
class Builder {
public:
    Builder(const Grid& grid, std::pmr::memory_resource* memory, std::shared_ptr<Profiler> profiler);

    /// Scatters a cell and has the renderer prepare it, unless it is cancelled first.
    BuiltPtr build(const Ground& ground, RecipePtr recipe, Cell cell, Tier tier, const std::atomic<bool>& cancelled,
                   Ledger::Reservation& reservation) noexcept;

    /// Waits until no `prepare` is running. All the work for the old renderer must have been cancelled.
    void set_renderer(Renderer* renderer);
    bool is_preparing_on_this_thread() const;
    Profiler* profiler() const { return profiler_.get(); }

private:
    class RendererLock;

    void fill(Built& built, const Ground& ground, Cell cell, const std::atomic<bool>& cancelled,
              Ledger::Reservation& reservation);

    Grid grid_;
    std::pmr::memory_resource* memory_;
    std::shared_ptr<Profiler> profiler_;

    mutable std::mutex mutex_;
    std::condition_variable none_preparing_;
    Renderer* renderer_ = nullptr;
    std::vector<std::thread::id> preparing_;
};

}  // namespace sward::detail
