#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "scheduler/wanted.hpp"
#include "scheduler/work.hpp"

namespace sward::detail {

struct Chunk;

/// Running totals over all sites, which keep them.
struct Census {
    std::size_t wanted = 0;
    std::size_t built = 0;
    std::size_t stale = 0;
    std::size_t denied = 0;
    std::size_t with_job = 0;
    std::size_t failing = 0;
    std::size_t known_bytes = 0;
    std::uint64_t version = 0;    // goes up with every change to a site
    bool jobs_cancelled = false;  // since the build queue was last revised
};

/// One wanted variety in one cell of one chunk. Destroying it cancels its job and releases its patch.
class Site {
public:
    Site(Census& census, Chunk& chunk, const Box& box, Cell cell, std::size_t variety);
    Site(const Site&) = delete;
    Site& operator=(const Site&) = delete;
    ~Site();

    Chunk& chunk;
    const Box& box;
    const Cell cell;
    const std::size_t variety;
    int losses = 0;               // of its patch by the renderer, in a row
    std::size_t replacement = 0;  // the budget's scratch: the most that a refresh may build for it

    /// What it shows was built from; null until it is built.
    const Recipe* recipe() const { return recipe_.get(); }
    const Lease& patch() const { return patch_; }
    const JobPtr& job() const { return job_; }
    bool has_result() const { return job_ && job_->stage == Job::Stage::collected; }
    bool stale() const { return stale_; }
    bool denied() const { return denied_; }
    int failures() const { return failures_; }
    /// What its patch costs. That is remembered while it is denied, so that it isn't built again only to be measured.
    std::optional<std::size_t> known_bytes() const { return known_bytes_; }

    void attach(JobPtr job) noexcept;
    /// Ends its job, and drops anything that the job built.
    void cancel() noexcept;
    void show(Built&& built, std::shared_ptr<const Recipe> recipe, bool stale) noexcept;
    void report(std::uint32_t count, std::size_t bytes) noexcept;
    /// Leaves it unbuilt, and hands over its patch.
    Lease take_patch() noexcept;

    void set_stale(bool stale) noexcept;
    void set_denied(bool denied) noexcept;
    void set_failures(int failures) noexcept;
    void set_known_bytes(std::optional<std::size_t> bytes) noexcept;

private:
    void count(std::size_t& total, bool was, bool is) noexcept;

    Census& census_;
    std::shared_ptr<const Recipe> recipe_;
    Lease patch_;
    JobPtr job_;
    std::optional<std::size_t> known_bytes_;
    int failures_ = 0;
    bool stale_ = false;
    bool denied_ = false;
};

}  // namespace sward::detail
