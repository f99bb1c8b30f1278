#include "store/patch_store.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

namespace sward::gpu {
namespace {

constexpr int updates_until_rest = 60;

/// What emptying a page may add to one update. A move that finds no room counts too.
constexpr int most_moves = 64;
constexpr int most_moves_at_rest = 256;
constexpr std::size_t most_moved_bytes = std::size_t{2} << 20;

/// This keeps the transit buffer small, and its pieces within one dispatch.
constexpr std::size_t words_per_transfer = 60'000;

}  // namespace

PatchStore::~PatchStore() {
    for (const Ground& ground : grounds_) ground.intake().close();
}

GroundId PatchStore::add_ground(std::shared_ptr<Intake> intake) {
    const GroundId id{grounds_added_};
    std::list<Ground> added;
    added.emplace_back(id, std::move(intake));
    grounds_by_id_.emplace(id, added.begin());
    grounds_.splice(grounds_.end(), added);
    ++grounds_added_;
    return id;
}

void PatchStore::remove_ground(GroundId id) {
    const auto ground = grounds_by_id_.at(id);
    const auto is_on_it = [&](const Member& member) { return member.ground == &*ground; };
    Members removed;
    for (const Members& page : in_page_) std::ranges::copy_if(page, std::back_inserter(removed), is_on_it);
    try {
        for (const Member& member : removed) remove(member);
    } catch (...) {
        lose_everything();
        throw;
    }
    std::erase_if(to_move_, is_on_it);
    for (Members& tiles : awaiting_counts_) std::ranges::replace_if(tiles, is_on_it, Member{});
    ground->intake().close();
    grounds_by_id_.erase(id);
    grounds_.erase(ground);
}

Ground* PatchStore::find_ground(GroundId id) {
    const auto found = grounds_by_id_.find(id);
    return found == grounds_by_id_.end() ? nullptr : &*found->second;
}

Status PatchStore::update(std::uint64_t tick) {
    try {
        // In this order no patch is moved twice, or moved and then released, within one transfer.
        const Members shown = take_commits(tick);
        give_back_room();
        take_counts();
        const Status status = show(shown);
        const Status transferred = std::exchange(transferred_, {});
        return status ? transferred : status;
    } catch (...) {
        lose_everything();
        throw;
    }
}

Status PatchStore::poll() {
    try {
        take_counts();
        transfer();
        return std::exchange(transferred_, {});
    } catch (...) {
        lose_everything();
        throw;
    }
}

void PatchStore::lose_everything() noexcept {
    stats_ = {.lost_patches = stats_.lost_patches};
    for (Ground& ground : grounds_) {
        ground.clear();
        stats_.lost_patches += ground.intake().report_all_lost();
    }
    awaiting_counts_.clear();
    device_.forget_counts();
    to_move_.clear();
    in_page_.clear();
    transfers_ = {};
    in_transit_.clear();
    transit_words_ = 0;
    pages_.clear();
}

PatchStore::Members PatchStore::take_commits(std::uint64_t tick) {
    bool changed = !awaiting_counts_.empty();
    Members shown;
    for (Ground& ground : grounds_) {
        const std::list<Intake::Event> events =
            ground.advance(ground.id() == GroundId::first ? tick : std::numeric_limits<std::uint64_t>::max());
        changed = changed || !events.empty();
        // Releases go first, so that replacements can take their room.
        for (const Intake::Event& event : events) {
            if (event.shown) continue;
            event.patch->dropped = true;
            remove({&ground, event.patch});
        }
        for (const Intake::Event& event : events) {
            if (!event.patch->dropped) shown.push_back({&ground, event.patch});
        }
    }
    still_updates_ = changed ? 0 : std::min(still_updates_ + 1, updates_until_rest);
    return shown;
}

Status PatchStore::show(const Members& shown) {
    Status status;
    Members tiles;
    for (const Member& member : shown) {
        const Status admitted = admit(member);
        if (!admitted) lose(member);
        if (status) status = admitted;
        if (member.patch->upload) tiles.push_back(member);
        transfer(words_per_transfer);
    }
    transfer();
    const Status scattered = tiles.empty() ? Status{} : scatter(std::move(tiles));
    return status ? scattered : status;
}

Status PatchStore::admit(const Member& member) {
    StagedPatch& patch = *member.patch;
    const bool is_tile = patch.upload->tile.has_value();
    const std::uint32_t words = patch.clusters + patch.count;
    const Result<Block> block = is_tile ? pages_.reserve(words) : pages_.allocate(words);
    if (!block) return block.error();
    member.ground->insert({patch.frame, patch.chunk, patch.bounds, *block, patch.clusters, patch.count,
                           patch.rank_limit, patch.leaf_size, is_tile, member.patch});
    enter_page(member, block->page);
    ++stats_.patches;
    if (is_tile) {
        ++stats_.pending_patches;
        return {};
    }
    stats_.resident += patch.count;
    transfers_.writes.push_back(*block);
    transfers_.written.insert(transfers_.written.end(), patch.upload->words.begin(), patch.upload->words.end());
    in_transit_.push_back(member);
    transit_words_ += words;
    patch.upload.reset();
    return {};
}

void PatchStore::enter_page(const Member& member, std::uint32_t page) {
    if (page >= in_page_.size()) in_page_.resize(std::size_t{page} + 1);
    member.patch->place_in_page = static_cast<std::uint32_t>(in_page_[page].size());
    in_page_[page].push_back(member);
}

void PatchStore::leave_page(const StagedPatch& patch, std::uint32_t page) noexcept {
    Members& members = in_page_[page];
    members.back().patch->place_in_page = patch.place_in_page;
    std::swap(members[patch.place_in_page], members.back());
    members.pop_back();
}

void PatchStore::move(const Member& member, StoredPatch& patch, const Block& to) {
    const Block from = std::exchange(patch.block, to);
    if (from.page == to.page && from.first == to.first) return;
    leave_page(*member.patch, from.page);
    enter_page(member, to.page);
    transfers_.moves.push_back({from, to});
    in_transit_.push_back(member);
    transit_words_ += to.words;
}

void PatchStore::transfer(std::size_t words) {
    if (transit_words_ < words) return;
    const Status status = device_.transfer(transfers_);
    if (transferred_) transferred_ = status;
    for (const Member& member : in_transit_) {
        if (!status) lose(member);
    }
    in_transit_.clear();
    transfers_.moves.clear();
    transfers_.writes.clear();
    transfers_.written.clear();
    if (std::exchange(transit_words_, 0) > 2 * words_per_transfer) transfers_ = {};
}

Status PatchStore::scatter(Members tiles) {
    std::vector<Reservation> reservations;
    reservations.reserve(tiles.size());
    for (const auto& [ground, patch] : tiles)
        reservations.push_back({&*patch->upload->tile, ground->find(*patch)->block});
    Status status = device_.scatter(reservations);
    for (const Member& member : tiles) {
        member.patch->upload.reset();
        if (!status) lose(member);
    }
    if (status) awaiting_counts_.push_back(std::move(tiles));
    return status;
}

void PatchStore::take_counts() {
    while (!awaiting_counts_.empty()) {
        const auto counts = device_.take_counts();
        if (!counts) return;
        const Members tiles = std::move(awaiting_counts_.front());
        awaiting_counts_.pop_front();
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            StoredPatch* const patch = tiles[i].ground != nullptr ? tiles[i].ground->find(*tiles[i].patch) : nullptr;
            if (patch == nullptr) continue;
            patch->count = std::min((*counts)[i], patch->count);
            patch->pending = false;
            --stats_.pending_patches;
            stats_.resident += patch->count;
            tiles[i].ground->intake().report_count(tiles[i].patch, patch->count);
            if (patch->count == 0) {
                remove(tiles[i]);
            } else {
                move(tiles[i], *patch, pages_.shrink(patch->block, patch->clusters + patch->count));
                transfer(words_per_transfer);
            }
        }
    }
}

void PatchStore::give_back_room() {
    const bool at_rest = still_updates_ == updates_until_rest;
    if (const std::optional<std::uint32_t> page = pages_.choose_page_to_empty(at_rest)) {
        emptying_ = *page;
        to_move_ = in_page_[*page];
        // The largest move first, while there are holes for them.
        std::ranges::sort(to_move_, {}, [](const Member& member) { return member.patch->count; });
    }
    int moves = at_rest ? most_moves_at_rest : most_moves;
    std::size_t bytes = 0;
    while (!to_move_.empty() && moves > 0 && bytes < most_moved_bytes) {
        const Member member = std::move(to_move_.back());
        to_move_.pop_back();
        StoredPatch* const patch = member.ground->find(*member.patch);
        if (patch == nullptr || patch->pending || patch->block.page != emptying_) continue;
        --moves;
        ++stats_.moves_tried;
        const std::optional<Block> moved = pages_.move_out(patch->block);
        if (!moved) continue;
        move(member, *patch, *moved);
        bytes += patch->block.words * word_bytes;
        transfer(words_per_transfer);
    }
    if (to_move_.empty()) pages_.stop_emptying();
}

void PatchStore::remove(const Member& member) {
    const StoredPatch* const patch = member.ground->find(*member.patch);
    if (patch == nullptr) return;
    --stats_.patches;
    (patch->pending ? stats_.pending_patches : stats_.resident) -= patch->pending ? 1 : patch->count;
    const Block block = patch->block;
    leave_page(*member.patch, block.page);
    member.ground->erase(*member.patch);
    pages_.free(block);
}

void PatchStore::lose(const Member& member) {
    remove(member);
    ++stats_.lost_patches;
    member.ground->intake().report_lost(*member.patch);
}

StoreStats PatchStore::stats() const {
    StoreStats stats = stats_;
    stats.page_bytes = pages_.bytes();
    for (const Ground& ground : grounds_) stats.staged_bytes += ground.intake().staged_bytes();
    return stats;
}

}  // namespace sward::gpu
