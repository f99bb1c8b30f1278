#include "scheduler/work/build_queue.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace sward::detail {
namespace {

/// Waking a thread can cost the tick a tenth of a millisecond, in which a worker cuts many tiles or scatters one cell.
std::size_t workers_worth_waking(const Recipe& recipe, std::size_t cells) {
    const std::size_t cells_each = recipe.content == PatchContent::tiles ? 64 : 8;
    return (cells + cells_each - 1) / cells_each;
}

}  // namespace

bool BuildQueue::Waiting::operator<(const Waiting& other) const {
    if (age != other.age) return age < other.age;
    if (bound != other.bound) return bound < other.bound;
    return std::tie(job->cell, job->variety, job->chunk->id) <
           std::tie(other.job->cell, other.job->variety, other.job->chunk->id);
}

BuildQueue::BuildQueue(const SystemDesc& desc, std::pmr::memory_resource* memory)
    : memory_(memory),
      ledger_(&memory_),
      builder_(desc.grid, memory, desc.profiler),
      garbage_(desc.executor != nullptr),
      grid_(desc.grid),
      cells_per_task_(desc.cells_per_task),
      executor_(desc.executor.get()),
      waiting_(&memory_) {}

BuildQueue::Load BuildQueue::load() const {
    const Lock lock(mutex_);
    const bool running = streaming_ + refreshing_ > 0;
    const bool starved = any_starved();
    const bool stalled = !waiting_.empty() && !streaming_fits();
    const bool can_refresh = first_runnable(refreshes_) != nullptr;
    return {.working = running || !ended_.empty() || can_refresh || (!waiting_.empty() && !stalled && !starved),
            .streaming_stalled = stalled && !running,
            .refresh_starved = starved && refreshing_ == 0,
            .steps = steps_,
            .builds = builds_,
            .diffs = diffs_};
}

void BuildQueue::set_limits(const Limits& limits) {
    const Lock lock(mutex_);
    limits_ = limits;
}

void BuildQueue::set_plan(PlanPtr plan) {
    const Lock lock(mutex_);
    plan_.swap(plan);
}

void BuildQueue::set_views(const ViewIndex& views, double step, bool jumped) {
    constexpr std::size_t most_swept_in_a_tick = 4096;
    const Lock lock(mutex_);
    views_ = views;
    sweep_credit_ = most_swept_in_a_tick;
    if (step == 0 && !jumped) return;
    ++views_serial_;
    travel_ += step + travel_margin;
    if (waiting_.empty() || travel_ > longest_travel) travel_ = 0;
    if (!jumped && travel_ > 0) return;
    ++epoch_;
    from_old_epochs_ = waiting_.size();
}

Job& BuildQueue::make_job() {
    Job& job = *std::pmr::polymorphic_allocator<>(&memory_).new_object<Job>();
    job.queue = this;
    return job;
}

void BuildQueue::free(Job& job) noexcept { std::pmr::polymorphic_allocator<>(&memory_).delete_object(&job); }

void BuildQueue::note_leaving_epoch(const Job& job) {
    if (job.place != HeapPlace::none && waiting_[static_cast<std::size_t>(job.place)].epoch != epoch_)
        --from_old_epochs_;
}

void BuildQueue::measure(Job& job) {
    note_leaving_epoch(job);
    const Box box{common(cell_rect(grid_, job.cell), job.chunk->rect), {job.lowest, job.highest}};
    job.measured_at = views_serial_;
    waiting_.set({job.age, epoch_, views_.distance(box) + travel_, &job});
}

void BuildQueue::submit(JobList& jobs) {
    std::size_t count = 0;
    for (const Job* job = jobs.front(); job; job = job->next) ++count;
    const Lock lock(mutex_);
    waiting_.trim();
    waiting_.reserve_extra(count);
    while (!jobs.empty()) {
        Job& job = jobs.pop_front();
        job.stage = Job::Stage::submitted;
        measure(job);
    }
}

void BuildQueue::withdraw(Job& job) noexcept {
    const Lock lock(mutex_);
    if (job.place == HeapPlace::none) return job.result.reset();
    note_leaving_epoch(job);
    waiting_.erase(job.place);
    free(job);
}

void BuildQueue::collect(JobList& jobs) noexcept {
    const Lock lock(mutex_);
    jobs.append(ended_);
}

void BuildQueue::submit(const RefreshPtr& refresh) {
    const Lock lock(mutex_);
    refreshes_.push_back(refresh);
}

void BuildQueue::withdraw(Refresh& refresh) noexcept {
    const Lock lock(mutex_);
    refresh.cancel();
    forget_if_handed_out(refresh);
}

bool BuildQueue::drop_part(Refresh& refresh, std::size_t part) {
    const Lock lock(mutex_);
    const bool waited = part >= refresh.next_part();
    refresh.drop_part(part);
    forget_if_handed_out(refresh);
    return waited;
}

std::size_t BuildQueue::next_part(const Refresh& refresh) const {
    const Lock lock(mutex_);
    return refresh.next_part();
}

BuildQueue::Help BuildQueue::help(std::span<const RefreshPtr> refreshes, std::chrono::nanoseconds patience) {
    Lock lock(mutex_);
    if (const RefreshPtr* next = first_runnable(refreshes)) {
        step_refresh(lock, *next, false);
        return Help::progress;
    }
    return std::ranges::any_of(refreshes, &Refresh::is_running) ? wait(lock, patience) : Help::nothing_to_do;
}

BuildQueue::Help BuildQueue::help(std::chrono::nanoseconds patience) {
    Lock lock(mutex_);
    if (step(lock, false)) return Help::progress;
    return streaming_ + refreshing_ > 0 ? wait(lock, patience) : Help::nothing_to_do;
}

BuildQueue::Help BuildQueue::wait(Lock& lock, std::chrono::nanoseconds patience) {
    const std::uint64_t steps = steps_;
    return changed_.wait_for(lock, patience, [&] { return steps_ != steps; }) ? Help::progress : Help::timed_out;
}

void BuildQueue::close() noexcept {
    Lock lock(mutex_);
    executor_ = nullptr;
    changed_.wait(lock, [this] { return submitting_ == 0; });
    ended_.clear();
}

void BuildQueue::forget_if_handed_out(const Refresh& refresh) {
    if (!refresh.is_handed_out()) return;
    std::erase_if(refreshes_, [&](const RefreshPtr& other) { return other.get() == &refresh; });
}

bool BuildQueue::is_starved(const Refresh& refresh) const {
    return refresh.has_parts_left() && ledger_.bytes() + refresh.most_bytes(refresh.next_part()) > limits_.bytes;
}

bool BuildQueue::any_starved() const {
    return std::ranges::any_of(refreshes_, [this](const RefreshPtr& refresh) { return is_starved(*refresh); });
}

bool BuildQueue::can_run(const Refresh& refresh) const { return refresh.steps_left() > 0 && !is_starved(refresh); }

const RefreshPtr* BuildQueue::first_runnable(std::span<const RefreshPtr> refreshes) const {
    const auto found = std::ranges::find_if(refreshes, [this](const RefreshPtr& each) { return can_run(*each); });
    return found == refreshes.end() ? nullptr : &*found;
}

bool BuildQueue::streaming_fits() const {
    const Job& job = *waiting_.top().job;
    const std::size_t held = ledger_.bytes();
    return held <= limits_.streaming_bytes && held + plan_->recipes[job.variety]->most_bytes(job.tier) <= limits_.bytes;
}

std::size_t BuildQueue::workers_wanted() const {
    const auto max_tasks = static_cast<std::size_t>(limits_.max_tasks);
    const bool can_stream = !waiting_.empty() && streaming_fits() && !any_starved();
    const std::size_t more =
        can_stream ? workers_worth_waking(*plan_->recipes[waiting_.top().job->variety], waiting_.size()) : 0;

    // The executor's size is unknown, and each task that finds no thread has cost the tick a call for nothing.
    const std::size_t most_for_refreshes = std::max<std::size_t>(max_tasks, 16);
    std::size_t for_refreshes = refreshing_;
    for (auto refresh = refreshes_.begin(); refresh != refreshes_.end() && for_refreshes < most_for_refreshes;
         ++refresh) {
        if (!can_run(**refresh)) continue;
        for_refreshes += std::min((*refresh)->steps_left(), std::max(max_tasks, plan_->recipes.size()));
    }
    const std::size_t count = std::min(max_tasks, streaming_ + more) + std::min(for_refreshes, most_for_refreshes);
    return count == 0 && garbage_.has_sealed() ? 1 : count;
}

bool BuildQueue::step(Lock& lock, bool on_worker) {
    const RefreshPtr* const next = first_runnable(refreshes_);
    if (!next) return !any_starved() && step_streaming(lock);
    step_refresh(lock, *next, on_worker);
    return true;
}

// By value: the tick may withdraw the refresh while the lock is released.
void BuildQueue::step_refresh(Lock& lock, RefreshPtr refresh, bool on_worker) {
    const bool was_diffed = refresh->is_diffed();
    ++refreshing_;
    if (was_diffed) {
        run_part(lock, *refresh);
    } else {
        run_slice(lock, *refresh);
    }
    --refreshing_;
    ++steps_;
    forget_if_handed_out(*refresh);
    changed_.notify_all();
    // Only now is it known how many hands the refresh can use. A tick that helps has a budget to keep, which an
    // inline executor would spend.
    if (!was_diffed && refresh->is_diffed() && on_worker) submit_workers(lock, true);
    if (refresh->cancelled()) {
        lock.unlock();  // it may be the last to hold two surfaces
        refresh.reset();
        lock.lock();
    }
}

void BuildQueue::run_slice(Lock& lock, Refresh& refresh) {
    const Refresh::Slice slice = refresh.begin_slice();
    lock.unlock();
    Refresh::SliceDiff diff = [&] {
        const ProfilerZone zone(builder_.profiler(), "sward.diff");
        return refresh.compare(slice);
    }();
    lock.lock();
    refresh.end_slice(std::move(diff));
    if (refresh.is_diffed()) ++diffs_;
}

void BuildQueue::run_part(Lock& lock, Refresh& refresh) {
    const std::size_t index = refresh.begin_part();
    const Refresh::Part& part = refresh.parts()[index];
    BuiltPtr built;
    {
        Ledger::Reservation reservation(ledger_, refresh.most_bytes(index));
        lock.unlock();
        built = builder_.build(*refresh.after(), refresh.plan().recipes[part.variety], part.cell, part.tier,
                               refresh.cancelled(), reservation);
    }
    lock.lock();
    ++builds_;
    refresh.end_part(index, std::move(built));
}

// Its work is bounded, so that views that never rest can't keep a long backlog from being built. After a jump, such a
// backlog is in the old order until the sweep has been through it.
void BuildQueue::find_nearest() {
    constexpr std::size_t most_at_once = 384;
    constexpr std::size_t most_looks = 16 * most_at_once;
    const std::size_t credit_to_leave = sweep_credit_ - std::min(sweep_credit_, most_at_once);
    for (std::size_t looks = 0; from_old_epochs_ > 0 && sweep_credit_ > credit_to_leave && looks < most_looks;
         ++looks) {
        if (++sweep_at_ >= waiting_.size()) sweep_at_ = 0;
        if (waiting_[sweep_at_].epoch == epoch_) continue;
        measure(*waiting_[sweep_at_].job);
        --sweep_credit_;
    }
    for (std::size_t count = 0; count < most_at_once && waiting_.top().job->measured_at != views_serial_; ++count) {
        measure(*waiting_.top().job);
    }
}

bool BuildQueue::step_streaming(Lock& lock) {
    if (waiting_.empty() || streaming_ >= static_cast<std::size_t>(limits_.max_tasks)) return false;
    find_nearest();
    if (!streaming_fits()) return false;
    Job& job = *waiting_.top().job;
    note_leaving_epoch(job);
    waiting_.erase(job.place);
    ++streaming_;
    BuiltPtr built;
    {
        const GroundPtr ground = job.chunk->shown_for_worker();
        RecipePtr recipe = plan_->recipes[job.variety];
        const Tier tier = job.tier;
        Ledger::Reservation reservation(ledger_, recipe->most_bytes(tier));
        lock.unlock();
        built = builder_.build(*ground, std::move(recipe), job.cell, tier, job.cancelled, reservation);
    }
    lock.lock();
    if (!job.cancelled) job.result = std::move(built);
    --streaming_;
    ++builds_;
    ++steps_;
    ended_.push_back(job);
    changed_.notify_all();
    return true;
}

}  // namespace sward::detail
