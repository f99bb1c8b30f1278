// The backend's Renderer: the mailbox between the system's threads and the render thread.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "condition/condition_changes.hpp"
#include "cull/detail_requests.hpp"
#include "store/sharing.hpp"
#include "support/layout.hpp"
#include "support/rigid_transform.hpp"
#include "sward/renderer.hpp"

namespace sward::gpu {

using ByteCount = std::shared_ptr<std::atomic<std::uint64_t>>;

/// What a patch takes to the GPU. The arrays are its own, not the system's memory resource's.
class Upload {
public:
    /// It is counted in `total` for as long as it lives.
    Upload(Patch&& patch, ByteCount total);
    Upload(const Upload&) = delete;
    Upload& operator=(const Upload&) = delete;
    ~Upload() { *total_ -= bytes(); }

    std::vector<layout::uvec4> words;  ///< Cluster records, then instances.
    std::optional<GroundTile> tile;

    [[nodiscard]] std::size_t bytes() const;

private:
    ByteCount total_;
};

struct StagedPatch;

struct PatchEvent {
    std::shared_ptr<StagedPatch> patch;
    bool shown = false;  ///< Otherwise released.
    std::uint64_t tick = 0;
};

/// A patch from `prepare` until its release.
struct StagedPatch {
    PatchId id{};
    ChunkId chunk{};
    PatchFrame frame;
    Box3f bounds;
    float rank_limit = 1;
    float leaf_size = 0;  ///< Metres.
    std::uint32_t clusters = 0;
    std::uint32_t count = 0;       ///< A tile's capacity.
    std::optional<Upload> upload;  ///< Until it is on the GPU.

    std::uint32_t place_in_page = 0;  ///< In the store's list of its page's patches.
    bool dropped = false;             ///< The render thread has seen its release, or lost it.
    bool released = false;            ///< The system has released it. Under the intake's lock.
    bool loss_unreported = false;     ///< Under the lock too.
    /// Its showing, while that is overdue and still in the intake. Under the lock.
    std::optional<std::list<PatchEvent>::iterator> overdue_showing;
};

class Intake final : public Renderer {
public:
    using Event = PatchEvent;

    struct Arrivals {
        std::list<Event> events;
        Varieties varieties;  ///< Null if they have not changed.
        RigidTransform transform;
        ConditionChanges condition;
    };

    explicit Intake(std::shared_ptr<const DetailRequests> requests) : requests_(std::move(requests)) {}

    PatchContent content() const noexcept override { return content_; }
    Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) override;
    void commit(Changes&& changes) noexcept override;
    void take_reports(std::vector<PatchReport>& reports) override;
    void describe_detail(std::span<const VarietyInfo> varieties, Detail& detail) override;

    void set_content(PatchContent content) { content_ = content; }

    /// Where the system's ground lies in the world, from the next update on.
    void set_transform(const RigidTransform& transform) {
        const std::lock_guard lock(mutex_);
        transform_ = transform;
    }

    /// Whole commits, up to and including that of `tick`. If patches that it showed have been dropped unseen, up to the
    /// commit that replaced them.
    Arrivals take(std::uint64_t tick);

    void report_count(const std::shared_ptr<StagedPatch>& patch, std::uint32_t count);

    /// These allocate nothing, since a lack of memory is what loses patches. For the render thread.
    void report_lost(StagedPatch& patch) noexcept;
    /// Every patch that is shown or on its way. Returns how many that was.
    std::size_t report_all_lost() noexcept;

    [[nodiscard]] std::uint64_t staged_bytes() const { return *staged_bytes_; }

    /// What has gone wrong with the commits since the last call, which they had no way to say.
    Status take_fault();

    /// Nothing will take from it again, so commits need not be kept.
    void close();

private:
    struct VarietyChange {
        std::uint64_t tick = 0;
        Varieties varieties;
    };

    struct Report {
        std::shared_ptr<StagedPatch> patch;
        PatchReport report;
    };

    void mark_lost(StagedPatch& patch) noexcept;
    [[nodiscard]] std::uint64_t oldest_kept() const noexcept;
    void drop_unseen() noexcept;
    void note_varieties(std::uint64_t tick, Varieties varieties) noexcept;

    std::shared_ptr<const DetailRequests> requests_;
    std::atomic<PatchContent> content_ = PatchContent::instances;
    std::mutex mutex_;
    std::list<Event> events_;        ///< Of the latest few ticks.
    std::list<Event> overdue_;       ///< Those before them, less each patch that was both shown and released.
    std::uint64_t merged_from_ = 0;  ///< The commits from this tick until `merged_until_` can only be taken together.
    std::uint64_t merged_until_ = 0;
    bool follows_ticks_ = false;  ///< The latest `take` named its tick.
    RigidTransform transform_;
    std::list<Event> shown_;  ///< The release of each patch that the system shows, until it happens.
    bool losses_unreported_ = false;
    ByteCount staged_bytes_ = std::make_shared<std::atomic<std::uint64_t>>(0);
    /// A short queue that never allocates. When it is full, the newest two merge.
    std::array<VarietyChange, 8> variety_changes_;
    std::size_t variety_change_count_ = 0;
    Varieties newest_varieties_;
    std::uint64_t newest_tick_ = 0;
    std::vector<Report> reports_;
    ConditionQueue condition_;
    Sharing sharing_;
    bool closed_ = false;
};

}  // namespace sward::gpu
