#include "scheduler/settle.hpp"

#include <algorithm>
#include <limits>
#include <thread>
#include <utility>

namespace sward::detail {
namespace {

constexpr int attempts = 4;
// More than any wait that is counted in ticks: the show delay, a back-off, a neighbour's patience.
constexpr int most_idle_ticks = 100;
constexpr std::chrono::milliseconds slice{10};

}  // namespace

Settling::Settling(State& state, double timeout_seconds)
    : state_(state), timeout_ms_(timeout_seconds * 1000), start_(state.now()) {
    // Whatever failed before gets its attempts afresh.
    state.max_attempts = attempts;
    for (const JobPtr& job : state.retries) job->not_before = 0;
    state.chunks.for_each_site([](Site& site) {
        site.set_failures(0);
        site.losses = 0;
    });
    for (Chunk* chunk : state.edited) {
        chunk->failures = 0;
        chunk->not_before = 0;
    }
}

Settling::~Settling() { state_.max_attempts = std::numeric_limits<int>::max(); }

Pace Settling::pace() const {
    const double edit_ms = std::min(state_.settings.edit_budget_ms, timeout_ms_);
    return {.accept_ms = unlimited, .edit_ms = std::max(edit_ms, static_cast<double>(slice.count()))};
}

bool Settling::is_complete() const {
    return state_.census.with_job == 0 && state_.groups.empty() && state_.handovers.empty() &&
           state_.budget.edit_room == 0 && state_.to_show.empty() && state_.newest_chunk <= state_.due &&
           (state_.edited.empty() || state_.stroke_holds_edits());
}

SettleEnd Settling::outcome() const {
    const auto failing = [](const Chunk* chunk) { return chunk->failures > 0; };
    if (state_.census.failing > 0 || std::any_of(state_.edited.begin(), state_.edited.end(), failing)) {
        return SettleEnd::failed;
    }
    if (!state_.edited.empty() && state_.stroke_holds_edits()) return SettleEnd::held_by_stroke;
    return state_.census.denied > 0 || !is_complete() ? SettleEnd::over_budget : SettleEnd::settled;
}

void Settling::work() {
    // Ticks come often enough for the renderer to take the patches in parts.
    const Allowance allowance(state_, static_cast<double>(slice.count()));
    BuildQueue::Help help = BuildQueue::Help::progress;
    while (help == BuildQueue::Help::progress && allowance.lasts()) help = state_.queue->help(slice);
    // A stall ends when the renderer reports its patches' true sizes, perhaps from another thread.
    const bool stalled =
        help == BuildQueue::Help::nothing_to_do && idle_ticks_ > 1 && state_.queue->load().streaming_stalled;
    if (stalled) std::this_thread::sleep_for(slice);
    if (stalled || help == BuildQueue::Help::timed_out) waited_ms_ += static_cast<double>(slice.count());
}

std::optional<SettleEnd> Settling::step() {
    const BuildQueue::Load load = state_.queue->load();
    const std::uint64_t progress = state_.census.version + load.builds + load.diffs;
    const bool changed = std::exchange(progress_, progress) != progress;
    idle_ticks_ = changed || load.working ? 0 : idle_ticks_ + 1;
    // Twice, since what one tick shows can change what the next wants or can afford.
    complete_ticks_ = is_complete() ? complete_ticks_ + 1 : 0;
    if ((complete_ticks_ >= 2 && !changed) || idle_ticks_ >= most_idle_ticks) return outcome();
    if (std::max(state_.ms_since(start_), waited_ms_) >= timeout_ms_) return SettleEnd::timed_out;
    work();
    return std::nullopt;
}

}  // namespace sward::detail
