#include "scheduler/presenter.hpp"

#include <utility>

#include "scheduler/streaming.hpp"

namespace sward::detail {
namespace {

/// Whether a result agrees with all else that its chunk shows, now and after any refresh that is running.
bool may_show(const State& state, const Job& job) {
    const Chunk& chunk = job.site->chunk;
    if (chunk.added > state.due || chunk.handover) return false;
    return !chunk.refresh || (chunk.refresh->diffed && !chunk.refresh->dirt.dirties(*job.recipe, job.cell));
}

}  // namespace

void apply_reports(State& state) {
    if (!state.renderer) return;
    try {
        state.renderer->take_reports(state.reports);
    } catch (...) {
        state.note_failure("the renderer's reports", current_error());
    }
    for (const PatchReport& report : state.reports) {
        Site* const site = state.queue->ledger().site_of(report.id);
        if (!site) continue;
        if (report.lost) {
            // Showing it cleared the count, which has to grow for the back-off to.
            site->set_failures(site->losses++);
            site->take_patch();
            retry(state, *site, Error{"the renderer lost the patch", ErrorKind::failed});
        } else {
            site->losses = 0;
            site->report(report.count, report.bytes);
        }
    }
    state.reports.clear();
}

void collect(State& state) {
    const std::size_t known = state.results.size();
    state.queue->collect(state.results);
    for (std::size_t i = known; i < state.results.size(); ++i) {
        Job& job = *state.results[i];
        job.stage = Job::Stage::collected;
        job.ground.reset();
        if (!job.site) {
            job.built.lease = {};
        } else if (job.error) {
            retry(state, *job.site, *job.error);
        } else if (!job.site->recipe() && !job.built.provisional) {
            job.site->set_known_bytes(job.built.lease.bytes());
        }
    }
}

void show(State& state, Site& site, Built&& built, std::shared_ptr<const Recipe> recipe) {
    if (built.lease.has_patch()) state.to_show.push_back(built.patch);
    const bool stale = recipe != state.plan->recipes[site.variety];
    site.show(std::move(built), std::move(recipe), stale);
    site.set_failures(0);
    site.cancel();
    if (stale) request(state, site);
}

void show_result(State& state, Site& site) {
    const JobPtr job = site.job();
    show(state, site, std::move(job->built), job->recipe);
}

void accept(State& state, double budget_ms) {
    if (state.results.empty()) return;
    const ProfilerZone zone(state.profiler.get(), "sward.accept");
    const Allowance allowance(state, budget_ms);
    for (const JobPtr& job : state.results) {
        if (!job->site || !may_show(state, *job)) continue;
        // An empty cell costs the renderer nothing, so it isn't the one result that a tick always shows.
        const bool visible = job->built.lease.has_patch() || job->site->patch().has_patch();
        show_result(state, *job->site);
        if (visible && !allowance.lasts()) break;
    }
    std::erase_if(state.results, [](const JobPtr& job) { return !job->site; });
}

void commit(State& state) noexcept {
    if (!state.renderer) return;
    const ProfilerZone zone(state.profiler.get(), "sward.commit");
    Changes changes{.tick = static_cast<std::uint64_t>(state.tick), .varieties = state.plan->varieties};
    try {
        state.queue->ledger().flush(state.to_show, changes);
    } catch (const std::bad_alloc&) {
        ++state.stats.failures;
    }
    const std::size_t shown = changes.shown.size();
    state.stats.patches_shown = shown;
    state.stats.patches_released = changes.released.size();

    const std::chrono::nanoseconds start = state.now();
    state.renderer->commit(std::move(changes));
    if (shown == 0) return;
    state.commit_ms_per_patch[1] = state.commit_ms_per_patch[0];
    state.commit_ms_per_patch[0] = state.ms_since(start) / static_cast<double>(shown);
}

}  // namespace sward::detail
