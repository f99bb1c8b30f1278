// The patches that are shown, on the GPU. A tile's patch is reserved at its upper bound and drawn at once; when its
// count comes back it shrinks, or goes.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "store/ground.hpp"
#include "store/pages.hpp"

namespace sward::gpu {

struct StoreStats {
    std::uint64_t patches = 0;
    std::uint64_t resident = 0;  ///< Instances in patches whose count is known.
    std::uint64_t pending_patches = 0;
    std::uint64_t lost_patches = 0;
    std::uint64_t page_bytes = 0;
    std::uint64_t staged_bytes = 0;
    std::uint64_t moves_tried = 0;  ///< Ever, to empty a page.
};

class PatchStore {
public:
    /// The device must outlive it.
    PatchStore(StoreDevice& device, std::size_t max_page_bytes) : device_(device), pages_(device, max_page_bytes) {}
    PatchStore(const PatchStore&) = delete;
    PatchStore& operator=(const PatchStore&) = delete;
    ~PatchStore();

    /// Each system has an intake of its own. Their patches share the pages.
    GroundId add_ground(std::shared_ptr<Intake> intake);
    /// It must be one of the grounds.
    void remove_ground(GroundId id);
    /// Null if there is none.
    [[nodiscard]] Ground* find_ground(GroundId id);

    /// Applies the commits, those of the first ground only up to `tick`. A patch that can't be stored is reported lost,
    /// and the first cause returned. If this or `poll` throws, every patch is reported lost.
    Status update(std::uint64_t tick);

    /// Takes the counts that have come back. It fails as `update` does.
    Status poll();

    [[nodiscard]] const std::list<Ground>& grounds() const { return grounds_; }
    [[nodiscard]] std::list<Ground>& grounds() { return grounds_; }
    [[nodiscard]] const Pages& pages() const { return pages_; }
    [[nodiscard]] StoreStats stats() const;

private:
    struct Member {
        Ground* ground = nullptr;  ///< Null among tiles that await their counts, once it has been removed.
        std::shared_ptr<StagedPatch> patch;
    };
    using Members = std::vector<Member>;

    /// Applies the releases, and returns the patches to show.
    Members take_commits(std::uint64_t tick);
    Status show(const Members& shown);
    /// For when an allocation fails halfway through a change. The system builds every patch again.
    void lose_everything() noexcept;
    Status admit(const Member& member);
    Status scatter(Members tiles);
    void take_counts();
    void give_back_room();
    void enter_page(const Member& member, std::uint32_t page);
    void leave_page(const StagedPatch& patch, std::uint32_t page) noexcept;
    void move(const Member& member, StoredPatch& patch, const Block& to);
    /// Hands the transfers to the device if they have reached `words`. Failing that, their patches are lost.
    void transfer(std::size_t words = 1);
    void remove(const Member& member);
    void lose(const Member& member);

    StoreDevice& device_;
    Pages pages_;
    std::list<Ground> grounds_;
    std::map<GroundId, std::list<Ground>::iterator> grounds_by_id_;
    std::uint32_t grounds_added_ = 0;
    std::vector<Members> in_page_;
    std::deque<Members> awaiting_counts_;  ///< The tiles of each scatter.
    Transfers transfers_;
    Members in_transit_;
    std::size_t transit_words_ = 0;
    Status transferred_;  ///< The first failure that has not been returned.
    Members to_move_;     ///< Out of the page that is being emptied.
    std::uint32_t emptying_ = 0;
    int still_updates_ = 0;
    StoreStats stats_;
};

}  // namespace sward::gpu
