#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "scheduler/heap.hpp"
#include "scheduler/plan.hpp"
#include "scheduler/work/ledger.hpp"

// What passes between the tick and the workers.
namespace sward::detail {

class BuildQueue;
class Chunk;

/// One built cell, not yet shown.
struct Built {
    RecipePtr recipe;
    Tier tier = Tier::full;
    Lease lease;  // none if nothing grows
    ShownPatch patch;
    double upload_ms = 0;
    bool provisional = false;
    std::optional<Error> error;
};

/// Null if there was no memory even for the error.
using BuiltPtr = std::unique_ptr<Built>;

inline bool has_failed(const BuiltPtr& built) { return !built || built->error; }
inline Error error_of(const BuiltPtr& built) {
    return built ? std::move(*built->error) : Error{"out of memory", ErrorKind::out_of_memory};
}

/// Streams one variety in one cell. The worker that takes it uses the ground that the chunk shows then, and the newest
/// recipe, so a job that waits holds on to neither.
struct Job {
    enum class Stage : std::uint8_t { held, submitted, collected };

    // Fixed when it is made.
    BuildQueue* queue = nullptr;
    const Chunk* chunk = nullptr;  // a worker reads it only as it takes the job
    Cell cell;
    float lowest = 0;  // of the ground there; they only order the jobs
    float highest = 0;
    PlanSerial age = 0;     // the lower go first
    PlanSerial recipe = 0;  // no older one is used
    std::uint8_t variety = 0;

    std::atomic<Tier> tier{Tier::full};
    std::atomic<bool> cancelled{false};

    // The tick's own.
    Stage stage = Stage::held;
    HeapPlace place = HeapPlace::none;  // the queue's, under its lock
    WantedCell* owner = nullptr;        // null once cancelled

    // Under the build queue's lock while it is submitted.
    union {
        Job* next = nullptr;
        std::uint64_t measured_at;  // while it waits there: which of the views' positions its distance is from
    };
    BuiltPtr result;
};

/// Owns jobs, first in and first out. It needs no memory.
class JobList {
public:
    JobList() = default;
    JobList(const JobList&) = delete;
    JobList& operator=(const JobList&) = delete;
    ~JobList() { clear(); }

    bool empty() const { return first_ == nullptr; }
    Job* front() const { return first_; }
    void push_back(Job& job) noexcept;
    Job& pop_front() noexcept;
    /// Moves all of the other's jobs to the end of this one.
    void append(JobList& other) noexcept;
    /// Frees the cancelled jobs up to and including `last`.
    void sweep(const Job* last) noexcept;
    void clear() noexcept;

private:
    Job* first_ = nullptr;
    Job* last_ = nullptr;
};

struct JobCanceller {
    void operator()(Job* job) const noexcept;
};

/// A cell's claim on its job, which is always in some list or with the queue. Dropping the claim cancels the job, and
/// anything that it has built.
using JobHandle = std::unique_ptr<Job, JobCanceller>;

}  // namespace sward::detail
