#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/ground.hpp"
#include "scheduler/ledger.hpp"
#include "scheduler/plan.hpp"

// What passes between the tick and the workers.
namespace sward::detail {

/// One built cell, not yet shown.
struct Built {
    Lease lease;  // holds no patch if nothing grows
    ShownPatch patch;
    bool provisional = false;
};

/// Streams one variety in one cell, from the ground that its chunk shows.
struct Job {
    enum class Stage : std::uint8_t { requested, submitted, collected };

    // Set by the tick, and only until a worker takes the job.
    std::shared_ptr<const Ground> ground;
    std::shared_ptr<const Recipe> recipe;
    Cell cell;
    std::uint64_t age = 0;  // 0 for a bare cell; for a rebuild, the serial of the recipe that it shows
    double distance = 0;

    // Set by the worker.
    Built built;
    std::optional<Error> error;

    // The tick's own.
    Site* site = nullptr;  // null once cancelled
    Stage stage = Stage::requested;
    std::int64_t not_before = 0;  // a tick, after a failure

    std::atomic<bool> cancelled{false};
};

using JobPtr = std::shared_ptr<Job>;

/// Takes one chunk from the ground that it shows to the next: one diff, then a build for each dirty cell.
struct Refresh {
    /// One variety's wanted cells in one page, when the refresh started.
    struct Lane {
        CellRange cells;
        std::size_t variety = 0;
        std::uint64_t wanted = 0;
        std::uint64_t stale = 0;  // shown from an older recipe, which may read other layers
    };

    struct Part {
        Cell cell;
        std::size_t variety = 0;
        bool dropped = false;
        Built built;
    };

    // Set by the tick before it submits the refresh.
    std::shared_ptr<const Ground> before;
    std::shared_ptr<const Ground> after;
    std::optional<Rect> changed;
    std::shared_ptr<const Plan> plan;
    std::vector<Lane> lanes;

    // Under the build queue's lock. The tick may read `dirt` and where the parts are once `diffed` is set, and
    // everything once `finished` is.
    Dirt dirt;
    std::vector<Part> parts;
    std::optional<Error> error;
    std::size_t next_part = 0;
    int running = 0;
    bool started = false;

    std::atomic<bool> diffed{false};
    std::atomic<bool> finished{false};
    std::atomic<bool> cancelled{false};
};

using RefreshPtr = std::shared_ptr<Refresh>;

}  // namespace sward::detail
