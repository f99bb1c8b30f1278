#include "scheduler/build_queue.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "scheduler/support.hpp"

namespace sward::detail {
namespace {

// Bare cells come first. Rebuilds go by how old their patch is, so that a slider in motion still reaches far cells.
bool runs_later(const JobPtr& a, const JobPtr& b) {
    return std::tie(a->age, a->distance, a->cell, a->recipe->placement.variety, a->ground->chunk) >
           std::tie(b->age, b->distance, b->cell, b->recipe->placement.variety, b->ground->chunk);
}

/// Waking a thread can cost the tick a tenth of a millisecond, in which a worker cuts many tiles or scatters one cell.
std::size_t workers_worth_waking(const Recipe& recipe, std::size_t cells) {
    const std::size_t cells_each = recipe.content == PatchContent::tiles ? 64 : 8;
    return (cells + cells_each - 1) / cells_each;
}

bool has_parts_left(const Refresh& refresh) {
    return refresh.diffed && !refresh.error && !refresh.cancelled && refresh.next_part < refresh.parts.size();
}

const Recipe& next_recipe(const Refresh& refresh) {
    return *refresh.plan->recipes[refresh.parts[refresh.next_part].variety];
}

void note_progress(Refresh& refresh) {
    while (has_parts_left(refresh) && refresh.parts[refresh.next_part].dropped) ++refresh.next_part;
    if (refresh.started && refresh.running == 0 && !has_parts_left(refresh)) refresh.finished = true;
}

}  // namespace

BuildQueue::BuildQueue(const SystemDesc& desc, std::pmr::memory_resource* memory)
    : ledger_(memory),
      builder_(desc.grid, memory, desc.profiler),
      cells_per_task_(desc.cells_per_task),
      executor_(desc.executor.get()),
      waiting_(memory),
      ended_(memory) {}

void BuildQueue::set_limits(const Limits& limits) {
    const Lock lock(mutex_);
    limits_ = limits;
}

BuildQueue::Load BuildQueue::load() const {
    const Lock lock(mutex_);
    const bool running = streaming_ + refreshing_ > 0;
    const bool starved = any_starved();
    const bool stalled = !waiting_.empty() && !streaming_fits();
    const bool can_refresh = std::any_of(refreshes_.begin(), refreshes_.end(),
                                         [this](const RefreshPtr& refresh) { return can_run(*refresh); });
    return {.working = running || !ended_.empty() || can_refresh || (!waiting_.empty() && !stalled && !starved),
            .streaming_stalled = stalled && !running,
            .refresh_starved = starved && refreshing_ == 0,
            .builds = builds_,
            .diffs = diffs_};
}

void BuildQueue::submit(std::pmr::vector<JobPtr>& jobs) {
    if (jobs.empty()) return;
    const Lock lock(mutex_);
    make_room(waiting_, jobs.size());
    make_room(ended_, waiting_.size() + streaming_ + jobs.size());
    for (JobPtr& job : jobs) {
        waiting_.push_back(std::move(job));
        std::push_heap(waiting_.begin(), waiting_.end(), runs_later);
    }
    jobs.clear();
}

void BuildQueue::revise(const std::function<void(Job&)>& update) {
    const Lock lock(mutex_);
    std::erase_if(waiting_, [](const JobPtr& job) { return job->cancelled.load(); });
    for (const JobPtr& job : waiting_) update(*job);
    std::make_heap(waiting_.begin(), waiting_.end(), runs_later);
}

void BuildQueue::collect(std::pmr::vector<JobPtr>& jobs) {
    const Lock lock(mutex_);
    make_room(jobs, ended_.size());
    std::move(ended_.begin(), ended_.end(), std::back_inserter(jobs));
    ended_.clear();
}

void BuildQueue::submit(const RefreshPtr& refresh) {
    const Lock lock(mutex_);
    refreshes_.push_back(refresh);
}

void BuildQueue::withdraw(Refresh& refresh) noexcept {
    const Lock lock(mutex_);
    refresh.cancelled = true;
    for (Refresh::Part& part : refresh.parts) part.built.lease = {};
    std::erase_if(refreshes_, [&](const RefreshPtr& other) { return other.get() == &refresh; });
}

void BuildQueue::drop_parts(Refresh& refresh, const std::function<bool(const Refresh::Part&)>& unwanted) {
    const Lock lock(mutex_);
    for (Refresh::Part& part : refresh.parts) {
        if (!unwanted(part)) continue;
        part.dropped = true;
        part.built.lease = {};
    }
    note_progress(refresh);
}

BuildQueue::Help BuildQueue::help(std::span<const RefreshPtr> refreshes, std::chrono::nanoseconds patience) {
    Lock lock(mutex_);
    for (const RefreshPtr& refresh : refreshes) {
        if (step_refresh(lock, refresh, false)) return Help::progress;
    }
    const bool running =
        std::any_of(refreshes.begin(), refreshes.end(), [](const RefreshPtr& refresh) { return refresh->running > 0; });
    return running ? wait(lock, patience) : Help::nothing_to_do;
}

BuildQueue::Help BuildQueue::help(std::chrono::nanoseconds patience) {
    Lock lock(mutex_);
    if (step(lock, false)) return Help::progress;
    return streaming_ + refreshing_ > 0 ? wait(lock, patience) : Help::nothing_to_do;
}

BuildQueue::Help BuildQueue::wait(Lock& lock, std::chrono::nanoseconds patience) {
    const std::uint64_t steps = builds_ + diffs_;
    return changed_.wait_for(lock, patience, [&] { return builds_ + diffs_ != steps; }) ? Help::progress
                                                                                        : Help::timed_out;
}

void BuildQueue::close() noexcept {
    Lock lock(mutex_);
    executor_ = nullptr;
    changed_.wait(lock, [this] { return submitting_ == 0; });
    waiting_.clear();
    ended_.clear();
}

bool BuildQueue::is_starved(const Refresh& refresh) const {
    return has_parts_left(refresh) && ledger_.bytes() + next_recipe(refresh).most_bytes > limits_.bytes;
}

bool BuildQueue::any_starved() const {
    return std::any_of(refreshes_.begin(), refreshes_.end(),
                       [this](const RefreshPtr& refresh) { return is_starved(*refresh); });
}

bool BuildQueue::can_run(const Refresh& refresh) const {
    return !refresh.started || (has_parts_left(refresh) && !is_starved(refresh));
}

bool BuildQueue::streaming_fits() const {
    const std::size_t held = ledger_.bytes();
    return held <= limits_.streaming_bytes && held + waiting_.front()->recipe->most_bytes <= limits_.bytes;
}

std::size_t BuildQueue::workers_wanted() const {
    const auto max_tasks = static_cast<std::size_t>(limits_.max_tasks);
    const bool can_stream = !waiting_.empty() && streaming_fits() && !any_starved();
    const std::size_t more = can_stream ? workers_worth_waking(*waiting_.front()->recipe, waiting_.size()) : 0;
    std::size_t count = std::min(max_tasks, streaming_ + more) + refreshing_;
    for (const RefreshPtr& refresh : refreshes_) {
        if (!can_run(*refresh)) continue;
        const std::size_t steps = refresh->started ? refresh->parts.size() - refresh->next_part : 1;
        count += std::min(steps, std::max(max_tasks, refresh->plan->recipes.size()));
    }
    return count;
}

bool BuildQueue::step(Lock& lock, bool on_worker) {
    const auto next = std::find_if(refreshes_.begin(), refreshes_.end(),
                                   [this](const RefreshPtr& refresh) { return can_run(*refresh); });
    if (next != refreshes_.end()) return step_refresh(lock, *next, on_worker);
    return !any_starved() && step_streaming(lock);
}

// By value: the tick may withdraw the refresh while the lock is released.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
bool BuildQueue::step_refresh(Lock& lock, RefreshPtr refresh, bool on_worker) {
    if (!can_run(*refresh)) return false;
    const bool is_diff = !std::exchange(refresh->started, true);
    ++refresh->running;
    ++refreshing_;
    if (is_diff) {
        run_diff(lock, *refresh);
    } else {
        run_part(lock, *refresh);
    }
    --refresh->running;
    --refreshing_;
    note_progress(*refresh);
    changed_.notify_all();
    // Only now is it known how many hands the refresh can use. A tick that helps has a budget to keep, which an
    // inline executor would spend.
    if (is_diff && on_worker) submit_workers(lock, true);
    return true;
}

void BuildQueue::run_diff(Lock& lock, Refresh& refresh) {
    Dirt dirt;
    std::vector<Refresh::Part> parts;
    lock.unlock();
    std::optional<Error> error = builder_.compare(refresh, dirt, parts);
    lock.lock();
    ++diffs_;
    refresh.error = std::move(error);
    if (refresh.error) return;
    refresh.dirt = std::move(dirt);
    refresh.parts = std::move(parts);
    refresh.diffed = true;
}

void BuildQueue::run_part(Lock& lock, Refresh& refresh) {
    const Recipe& recipe = next_recipe(refresh);
    Refresh::Part& part = refresh.parts[refresh.next_part++];
    note_progress(refresh);
    Built built{.lease = ledger_.reserve(recipe.most_bytes)};
    lock.unlock();
    std::optional<Error> error = builder_.build(*refresh.after, recipe, part.cell, refresh.cancelled, built);
    lock.lock();
    ++builds_;
    if (error) {
        refresh.error = std::move(error);
    } else if (!part.dropped && !refresh.cancelled) {
        part.built = std::move(built);
    }
}

bool BuildQueue::step_streaming(Lock& lock) {
    const auto pop = [this] {
        std::pop_heap(waiting_.begin(), waiting_.end(), runs_later);
        JobPtr job = std::move(waiting_.back());
        waiting_.pop_back();
        return job;
    };
    while (!waiting_.empty() && waiting_.front()->cancelled) ended_.push_back(pop());
    if (waiting_.empty() || streaming_ >= static_cast<std::size_t>(limits_.max_tasks) || !streaming_fits()) {
        return false;
    }
    JobPtr job = pop();
    job->built.lease = ledger_.reserve(job->recipe->most_bytes);
    ++streaming_;
    lock.unlock();
    job->error = builder_.build(*job->ground, *job->recipe, job->cell, job->cancelled, job->built);
    lock.lock();
    --streaming_;
    ++builds_;
    ended_.push_back(std::move(job));
    changed_.notify_all();
    return true;
}

}  // namespace sward::detail
