#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/build_queue.hpp"
#include "scheduler/chunk_table.hpp"
#include "sward/system.hpp"

namespace sward::detail {

/// Refreshes of touching chunks, which are shown in one commit.
struct Group {
    std::vector<Chunk*> chunks;
    std::vector<RefreshPtr> refreshes;  // theirs, in the same order
    Batch batch = 0;                    // the newest among their edits
};

/// New chunks that take the place of others, and the old grass that stands until theirs is ready.
struct Handover {
    struct Retired {
        Lease patch;
        Box box;
        Cell cell;
        std::size_t variety = 0;
    };

    std::vector<Chunk*> chunks;
    std::vector<Retired> retired;
    Batch batch = 0;
};

struct Budget {
    /// The views that cells are ranked from. They follow the real ones in steps, so a trembling view changes nothing.
    std::vector<Eye> anchors;
    std::size_t edit_room = 0;  // kept free since a refresh ran short, until the edits stop
    std::int64_t last_refresh = 0;
    std::optional<std::int64_t> last_shortfall;  // a tick
    std::size_t ranked_limit = 0;
    std::uint64_t ranked_version = 0;  // of the census
};

/// The failures of one tick, which share a message.
struct Failures {
    std::uint64_t count = 0;
    std::string first;
};

/// All that the scheduler's parts share. It belongs to the tick's thread.
struct State {
    explicit State(SystemDesc&& desc);

    // What the host has given.
    const Grid grid;
    std::pmr::memory_resource* const memory;
    const std::shared_ptr<BuildQueue> queue;  // before everything that holds a lease
    const std::shared_ptr<Executor> executor;
    const std::shared_ptr<Clock> clock;
    const std::shared_ptr<LogSink> log;
    const std::shared_ptr<Profiler> profiler;
    std::shared_ptr<Renderer> renderer;
    std::vector<GrassType> types;
    Settings settings;
    std::vector<View> views;
    std::map<ExclusionId, std::shared_ptr<const Keepout>> exclusions;
    int open_strokes = 0;
    std::uint64_t revisions = 0;

    // What a tick derives from that.
    std::shared_ptr<const Plan> plan = std::make_shared<Plan>();
    PatchContent content = PatchContent::instances;
    std::vector<Eye> eyes;
    double travel = 0;          // no cell's distance has changed by more since every page was last walked
    bool bands_jumped = false;  // every page has to be
    bool plan_outdated = true;
    bool queue_outdated = false;  // waiting jobs' distances or recipes have changed

    std::int64_t tick = 0;
    Batch due = -1;      // batches up to this one may be shown
    Batch was_due = -1;  // and so it stood in the tick before
    Batch newest_chunk = -1;

    Census census;  // before the sites
    ChunkTable chunks;
    std::vector<Chunk*> edited;
    std::list<Group> groups;  // oldest first
    std::list<Handover> handovers;
    Budget budget;

    // A job passes through these and the build queue. Each list may hold cancelled ones.
    std::pmr::vector<JobPtr> requested;
    std::pmr::vector<JobPtr> retries;
    std::pmr::vector<JobPtr> results;  // longest waiting first
    int max_attempts = std::numeric_limits<int>::max();

    std::vector<ShownPatch> to_show;
    std::vector<PatchReport> reports;
    double commit_ms_per_patch[2] = {};  // in the last two commits that showed any
    Failures failures;
    Stats stats;

    std::chrono::nanoseconds now() const {
        return clock ? clock->now() : std::chrono::steady_clock::now().time_since_epoch();
    }
    double ms_since(std::chrono::nanoseconds start) const {
        return std::chrono::duration<double, std::milli>(now() - start).count();
    }
    bool stroke_holds_edits() const { return open_strokes > 0 && !settings.during_stroke; }
    /// The tick for the next attempt: 1, 2, 4 and at most 64 ticks on.
    std::int64_t after_back_off(int failures_in_a_row) const {
        return tick + (std::int64_t{1} << std::min(failures_in_a_row - 1, 6));
    }
    void note_failure(const std::string& what, const Error& error);
};

/// A share of the tick's time. What is shown in it also counts for what it should cost the renderer to commit.
class Allowance {
public:
    Allowance(const State& state, double ms)
        : state_(state), ms_(ms), start_(state.now()), already_shown_(state.to_show.size()) {}

    double left_ms() const {
        // The lesser of two, since one commit may have been slow for reasons of its own.
        const double each = std::min(state_.commit_ms_per_patch[0], state_.commit_ms_per_patch[1]);
        return ms_ - state_.ms_since(start_) - each * static_cast<double>(state_.to_show.size() - already_shown_);
    }
    bool lasts() const { return left_ms() > 0; }

private:
    const State& state_;
    double ms_;
    std::chrono::nanoseconds start_;
    std::size_t already_shown_;
};

}  // namespace sward::detail
