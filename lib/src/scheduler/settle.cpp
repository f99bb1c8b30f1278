#include "scheduler/settle.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace sward::detail {
namespace {

constexpr int attempts = 4;
// More than any wait that is counted in ticks: the show delay, a back-off, a neighbour's patience.
constexpr int most_idle_ticks = 100;
constexpr std::chrono::milliseconds slice{10};
constexpr auto slice_ms = static_cast<double>(slice.count());

}  // namespace

Settling::Settling(Scheduler& scheduler, double timeout_seconds)
    : scheduler_(scheduler), timeout_ms_(timeout_seconds * 1000), watch_(scheduler.clock()) {
    scheduler.reset_failures();
}

Pace Settling::pace() const {
    const double edit_ms = std::min(scheduler_.planner().settings().edit_budget_ms, timeout_ms_);
    return {.accept_ms = unlimited, .edit_ms = std::max(edit_ms, slice_ms), .max_attempts = attempts};
}

void Settling::work(bool stalled) {
    // Ticks come often enough for the renderer to take the patches in parts.
    const Stopwatch watch(scheduler_.clock());
    BuildQueue::Help help = BuildQueue::Help::progress;
    while (help == BuildQueue::Help::progress && watch.ms() < slice_ms) help = scheduler_.queue().help(slice);
    // A stall ends when the renderer reports its patches' true sizes, perhaps from another thread.
    const bool waits = stalled && help == BuildQueue::Help::nothing_to_do && idle_ticks_ > 1;
    if (waits) std::this_thread::sleep_for(slice);
    if (waits || help == BuildQueue::Help::timed_out) waited_ms_ += slice_ms;
}

std::optional<SettleEnd> Settling::step() {
    scheduler_.queue().garbage().release();
    const Scheduler::Progress progress = scheduler_.progress();
    const bool changed = std::exchange(version_, progress.version) != progress.version;
    idle_ticks_ = changed || progress.working ? 0 : idle_ticks_ + 1;
    // Twice, since what one tick shows can change what the next wants or can afford.
    complete_ticks_ = progress.complete ? complete_ticks_ + 1 : 0;
    if ((complete_ticks_ >= 2 && !changed) || idle_ticks_ >= most_idle_ticks) return progress.outcome;
    if (std::max(watch_.ms(), waited_ms_) >= timeout_ms_) return SettleEnd::timed_out;
    work(progress.stalled);
    return std::nullopt;
}

}  // namespace sward::detail
