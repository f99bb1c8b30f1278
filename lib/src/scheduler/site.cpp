#include "scheduler/site.hpp"

#include <utility>

namespace sward::detail {

Site::Site(Census& census, Chunk& chunk, const Box& box, Cell cell, std::size_t variety)
    : chunk(chunk), box(box), cell(cell), variety(variety), census_(census) {
    count(census_.wanted, false, true);
}

Site::~Site() {
    cancel();
    take_patch();
    set_denied(false);
    set_failures(0);
    set_known_bytes(std::nullopt);
    count(census_.wanted, true, false);
}

void Site::count(std::size_t& total, bool was, bool is) noexcept {
    if (was == is) return;
    total = is ? total + 1 : total - 1;
    ++census_.version;
}

void Site::attach(JobPtr job) noexcept {
    cancel();
    job_ = std::move(job);
    job_->site = this;
    count(census_.with_job, false, true);
}

void Site::cancel() noexcept {
    if (!job_) return;
    job_->cancelled = true;
    job_->site = nullptr;
    if (job_->stage == Job::Stage::collected) job_->built.lease = {};
    if (job_->stage == Job::Stage::submitted) census_.jobs_cancelled = true;
    job_.reset();
    count(census_.with_job, true, false);
}

void Site::show(Built&& built, std::shared_ptr<const Recipe> recipe, bool stale) noexcept {
    count(census_.built, recipe_ != nullptr, true);
    recipe_ = std::move(recipe);
    patch_ = std::move(built.lease);
    patch_.set_site(this);
    set_stale(stale);
    set_known_bytes(built.provisional ? std::nullopt : std::optional(patch_.bytes()));
}

void Site::report(std::uint32_t count, std::size_t bytes) noexcept {
    if (count == 0) {
        patch_ = {};
    } else {
        patch_.set_count(count);
        patch_.resize(bytes != 0 ? bytes : count * sizeof(Instance));
    }
    set_known_bytes(patch_.bytes());
}

Lease Site::take_patch() noexcept {
    count(census_.built, recipe_ != nullptr, false);
    recipe_.reset();
    set_stale(false);
    patch_.set_site(nullptr);
    return std::move(patch_);
}

void Site::set_stale(bool stale) noexcept { count(census_.stale, std::exchange(stale_, stale), stale); }

void Site::set_denied(bool denied) noexcept { count(census_.denied, std::exchange(denied_, denied), denied); }

void Site::set_failures(int failures) noexcept {
    count(census_.failing, std::exchange(failures_, failures) > 0, failures > 0);
}

void Site::set_known_bytes(std::optional<std::size_t> bytes) noexcept {
    if (bytes == known_bytes_) return;
    census_.known_bytes += bytes.value_or(0) - known_bytes_.value_or(0);
    known_bytes_ = bytes;
    ++census_.version;
}

}  // namespace sward::detail
