// The backend's Renderer: the mailbox between the system's threads and the GL thread. It makes no GL call.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "support/layout.hpp"
#include "sward/renderer.hpp"

namespace sward::gpu {

using Varieties = std::shared_ptr<const std::vector<VarietyInfo>>;

/// What a patch of this size takes in the store.
constexpr std::size_t stored_bytes(std::size_t clusters, std::size_t instances) {
    return (clusters + instances) * sizeof(layout::uvec4);
}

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

private:
    [[nodiscard]] std::size_t bytes() const;

    ByteCount total_;
};

/// A patch from `prepare` until its release.
struct StagedPatch {
    static constexpr std::size_t not_stored = ~std::size_t{0};

    PatchId id{};
    PatchFrame frame;
    Box3f bounds;
    std::uint32_t clusters = 0;
    std::uint32_t count = 0;       ///< A tile's capacity.
    std::optional<Upload> upload;  ///< Until it is on the GPU.

    std::size_t slot = not_stored;  ///< In the store. For the GL thread alone.
    bool dropped = false;           ///< The GL thread has seen its release, or lost it.
    bool released = false;          ///< The system has released it. Under the intake's lock.
    bool loss_unreported = false;   ///< Under the lock too.
};

class Intake final : public Renderer {
public:
    struct Event {
        std::shared_ptr<StagedPatch> patch;
        bool shown = false;  ///< Otherwise released.
        std::uint64_t tick = 0;
    };

    struct Arrivals {
        std::list<Event> events;
        Varieties varieties;  ///< Null if they have not changed.
    };

    PatchContent content() const noexcept override { return content_; }
    Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) override;
    void commit(Changes&& changes) noexcept override;
    void take_reports(std::vector<PatchReport>& reports) override;

    void set_content(PatchContent content) { content_ = content; }

    /// Whole commits, up to and including that of `tick`.
    Arrivals take(std::uint64_t tick);

    void report_count(const std::shared_ptr<StagedPatch>& patch, std::uint32_t count);

    /// These allocate nothing, since a lack of memory is what loses patches. For the GL thread.
    void report_lost(StagedPatch& patch) noexcept;
    /// Every patch that is shown or on its way. Returns how many that was.
    std::size_t report_all_lost() noexcept;

    [[nodiscard]] std::uint64_t staged_bytes() const { return *staged_bytes_; }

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
    void note_varieties(std::uint64_t tick, Varieties varieties) noexcept;

    std::atomic<PatchContent> content_ = PatchContent::instances;
    std::mutex mutex_;
    std::list<Event> events_;
    std::list<Event> shown_;  ///< The release of each patch that the system shows, until it happens.
    bool losses_unreported_ = false;
    ByteCount staged_bytes_ = std::make_shared<std::atomic<std::uint64_t>>(0);
    /// A short queue that never allocates. When it is full, the newest two merge.
    std::array<VarietyChange, 8> variety_changes_;
    std::size_t variety_change_count_ = 0;
    Varieties newest_varieties_;
    std::uint64_t newest_tick_ = 0;
    std::vector<Report> reports_;
    bool closed_ = false;
};

}  // namespace sward::gpu
