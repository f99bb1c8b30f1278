#include "scheduler/work/jobs.hpp"

#include <algorithm>

namespace sward::detail {

void JobList::push_back(Job& job) noexcept {
    job.next = nullptr;
    (first_ ? last_->next : first_) = &job;
    last_ = &job;
}

Job& JobList::pop_front() noexcept { return *std::exchange(first_, first_->next); }

void JobList::append(JobList& other) noexcept {
    if (other.empty()) return;
    (first_ ? last_->next : first_) = std::exchange(other.first_, nullptr);
    last_ = other.last_;
}

void JobList::sweep(const Job* last) noexcept {
    JobList kept;
    for (bool done = false; !done && !empty();) {
        Job& job = pop_front();
        done = &job == last;
        if (job.owner) {
            kept.push_back(job);
        } else {
            job.queue->free(job);
        }
    }
    kept.append(*this);
    append(kept);
}

void JobList::clear() noexcept {
    while (!empty()) {
        Job& job = pop_front();
        job.queue->free(job);
    }
}

void JobCanceller::operator()(Job* job) const noexcept {
    job->owner = nullptr;
    job->cancelled = true;
    if (job->stage == Job::Stage::collected) job->result.reset();
    if (job->stage == Job::Stage::submitted) job->queue->withdraw(*job);
}

Job& Jobs::make(WantedCell& cell, const Plan& plan) {
    Job& job = queue_.make_job();
    job.owner = &cell;
    job.chunk = &chunk_of(cell);
    job.cell = cell_of(cell);
    const Range& heights = cell.page().heights_of(cell.index());
    job.lowest = static_cast<float>(std::max(heights.min, -limits::max_height));
    job.highest = static_cast<float>(std::min(heights.max, limits::max_height));
    job.variety = static_cast<std::uint8_t>(cell.variety());
    job.recipe = plan.recipes[cell.variety()]->serial;
    job.tier = wanted_tier(cell);
    job.age = age_of(cell);
    return job;
}

JobHandle Jobs::request(WantedCell& cell, const Plan& plan) {
    Job& job = make(cell, plan);
    requested_.push_back(job);
    return JobHandle(&job);
}

JobHandle Jobs::request_later(WantedCell& cell, const Plan& plan, Tick now, int failures) {
    Job& job = make(cell, plan);
    job.age = 0;
    retry(job, now, failures);
    return JobHandle(&job);
}

JobHandle Jobs::adopt(WantedCell& cell, const Plan& plan, BuiltPtr result) {
    Job& job = make(cell, plan);
    job.stage = Job::Stage::collected;
    job.recipe = result->recipe->serial;
    job.result = std::move(result);
    keep(job);
    return JobHandle(&job);
}

void Jobs::retry(Job& job, Tick now, int failures) noexcept {
    job.stage = Job::Stage::held;
    job.result.reset();
    retries_on(after_back_off(now, failures)).push_back(job);
}

void Jobs::reset_failures() noexcept {
    for (JobList& list : retries_) requested_.append(list);
}

void Jobs::dispatch(Tick now, int max_attempts) {
    for (JobList& due = retries_on(now); !due.empty();) {
        Job& job = due.pop_front();
        (job.owner && job.owner->failures() >= max_attempts ? retries_on(now + 1) : requested_).push_back(job);
    }
    requested_.sweep(nullptr);
    queue_.submit(requested_);
}

Job* Jobs::next_ended() noexcept {
    while (!ended_.empty()) {
        Job& job = ended_.pop_front();
        job.stage = Job::Stage::collected;
        if (job.owner) return &job;
        queue_.free(job);
    }
    return nullptr;
}

void Jobs::clear() noexcept {
    for (JobList* list : {&requested_, &ended_, &results_}) list->clear();
    for (JobList& list : retries_) list.clear();
}

}  // namespace sward::detail
