#include "scheduler/edits/handovers.hpp"

#include <algorithm>
#include <iterator>

#include "scheduler/edits/edits.hpp"

namespace sward::detail {
namespace {

// After this many failures in a row, the rest of a handover stops waiting for a cell.
constexpr int failures_of_a_stuck_cell = 3;

double area_of(const Rect& rect) { return (rect.max.x - rect.min.x) * (rect.max.z - rect.min.z); }

}  // namespace

bool agrees_with_refresh(const WantedCell& cell, const Edits& edits) {
    const Refresh* const refresh = edits.refresh_of(chunk_of(cell));
    if (!refresh) return true;
    const PlanSerial recipe = cell.job()->result->recipe->serial;
    return refresh->is_diffed() && (refresh->dirty(cell.page(), cell.variety(), recipe) & bit(cell.index())) == 0;
}

bool Handovers::holds_back(const Chunk& chunk) const {
    const auto member = members_.find(&chunk);
    return member != members_.end() && member->second.held_back;
}

Handovers::Handover* Handovers::handover_of(const Chunk& chunk) const {
    const auto member = members_.find(&chunk);
    return member == members_.end() ? nullptr : member->second.handover;
}

bool Handovers::any_in_pieces(Batch due) const {
    return std::any_of(handovers_.begin(), handovers_.end(),
                       [due](const Handover& handover) { return handover.broken_up && handover.batch <= due; });
}

std::vector<WantedCell*> Handovers::begin(std::span<Chunk* const> leaving, std::span<Chunk* const> arrived,
                                          Batch batch) {
    Handover& handover = handovers_.emplace_back(Handover{.chunks = {arrived.begin(), arrived.end()}, .batch = batch});
    for (const Chunk* chunk : arrived) members_[chunk].handover = &handover;
    for (const Chunk* chunk : leaving) {
        if (Handover* const earlier = handover_of(*chunk); earlier && earlier != &handover) absorb(handover, *earlier);
    }
    for (const Chunk* chunk : leaving) remove(*chunk, false);
    std::vector<WantedCell*> kept;
    for (const Chunk* chunk : leaving) retire(handover, *chunk, kept);
    for (const auto& [key, patches] : handover.pieces) {
        for (WantedCell* successor : successors(handover, key, patches)) successor->set_awaited(true);
    }
    return kept;
}

void Handovers::absorb(Handover& into, Handover& earlier) {
    into.chunks.insert(into.chunks.end(), earlier.chunks.begin(), earlier.chunks.end());
    for (const Chunk* chunk : earlier.chunks) members_.find(chunk)->second.handover = &into;
    for (auto& [key, patches] : earlier.pieces) {
        std::move(patches.begin(), patches.end(), std::back_inserter(into.pieces[key]));
    }
    into.broken_up = into.broken_up || earlier.broken_up;
    handovers_.remove_if([&earlier](const Handover& other) { return &other == &earlier; });
}

void Handovers::retire(Handover& handover, const Chunk& chunk, std::vector<WantedCell*>& kept) {
    cells_.for_each_wanted(chunk, [&](WantedCell& old) {
        const Box box = box_of(old);
        const std::size_t old_bytes = old.patch() ? old.patch().bytes() : old.bytes();
        const Key key{cell_of(old), old.variety()};
        chunks_.overlapping(box.rect, under_);
        for (Chunk* new_chunk : under_) {
            if (handover_of(*new_chunk) != &handover) continue;
            if (!new_chunk->cells.contains(key.first) || new_chunk->added != handover.batch) continue;
            // Without this a cell between the guard and discard bands would lose its grass.
            WantedCell& successor = cells_.want(*new_chunk, key.first, key.second, wanted_tier(old));
            if (old.is_kept()) kept.push_back(&successor);
            if (!(old.patch() || old.bytes_known()) || successor.stage() > CellStage::queued) continue;
            // The old grass takes memory that the budget has to put down to some cell.
            const double share = area_of(common(box.rect, new_chunk->rect)) / area_of(box.rect);
            const auto bytes = static_cast<std::size_t>(static_cast<double>(old_bytes) * share);
            successor.set_bytes(bytes + (successor.bytes_known() ? successor.bytes() : 0), true);
        }
        if (old.patch()) handover.pieces[key].push_back({old.take_patch(), box});
    });
}

std::span<WantedCell* const> Handovers::successors(const Handover& handover, const Key& key,
                                                   std::span<const OldPatch> patches) {
    successors_.clear();
    for (const OldPatch& patch : patches) {
        chunks_.overlapping(patch.box.rect, under_);
        for (const Chunk* chunk : under_) {
            if (handover_of(*chunk) != &handover) continue;
            WantedCell* const successor = cells_.find(*chunk, key.first, key.second);
            if (successor && std::find(successors_.begin(), successors_.end(), successor) == successors_.end())
                successors_.push_back(successor);
        }
    }
    return successors_;
}

Handovers::Readiness Handovers::readiness(const Handover& handover, const Pieces::value_type& piece,
                                          const Edits& edits) {
    Readiness result = Readiness::ready;
    for (const WantedCell* successor : successors(handover, piece.first, piece.second)) {
        if (!successor->is_kept() || successor->is_built()) continue;
        if (successor->stage() == CellStage::ready && agrees_with_refresh(*successor, edits)) continue;
        if (successor->failures() < failures_of_a_stuck_cell) return Readiness::waiting;
        result = Readiness::stuck;
    }
    return result;
}

bool Handovers::abandon_if_orphaned(const Handover& handover, const Pieces::value_type& piece) {
    if (std::ranges::any_of(successors(handover, piece.first, piece.second), &WantedCell::is_kept)) return false;
    for (WantedCell* successor : successors_) successor->set_awaited(false);
    return true;
}

template <class Visit>
void Handovers::scan(Handover& handover, bool all, Visit&& visit) {
    constexpr std::size_t most_in_a_tick = 512;
    Pieces& pieces = handover.pieces;
    auto piece = pieces.lower_bound(handover.scanned_to);
    for (std::size_t left = all ? pieces.size() : std::min(pieces.size(), most_in_a_tick); left > 0; --left) {
        if (piece == pieces.end()) piece = pieces.begin();
        visit(piece++);
    }
    handover.scanned_to = piece == pieces.end() ? Key{} : piece->first;
}

void Handovers::drop_out_of_range(Handover& handover, Pieces::iterator piece, const ViewIndex& views,
                                  const Plan& plan) {
    auto& [key, patches] = *piece;
    const double discard = plan.bands[key.second].discard;
    const auto has_left = [&](const OldPatch& patch) { return !patch.lease || views.distance(patch.box) > discard; };
    if (std::none_of(patches.begin(), patches.end(), has_left)) return;
    for (WantedCell* successor : successors(handover, key, patches)) successor->set_awaited(false);
    std::erase_if(patches, has_left);
    for (WantedCell* successor : successors(handover, key, patches)) successor->set_awaited(true);
}

void Handovers::swap_if_ready(Handover& handover, Pieces::iterator piece, const Edits& edits,
                              std::vector<WantedCell*>& to_show) {
    if (piece == handover.pieces.end() || readiness(handover, *piece, edits) != Readiness::ready) return;
    for (WantedCell* successor : successors_) {
        successor->set_awaited(false);
        if (successor->stage() == CellStage::ready && !successor->is_built()) to_show.push_back(successor);
    }
    handover.pieces.erase(piece);
}

void Handovers::swap_whole_if_ready(Handover& handover, const Edits& edits, std::vector<WantedCell*>& to_show) {
    Pieces& pieces = handover.pieces;
    const auto is_waiting = [&](const auto& piece) { return readiness(handover, piece, edits) == Readiness::waiting; };
    const auto from = pieces.lower_bound(handover.waiting_for);
    for (const auto& [first, last] : {std::pair(from, pieces.end()), std::pair(pieces.begin(), from)}) {
        if (const auto waiting = std::find_if(first, last, is_waiting); waiting != last) {
            handover.waiting_for = waiting->first;
            return;
        }
    }
    handover.broken_up = true;  // in case some are stuck
    if (pieces.empty()) return;
    // What grows where the old chunks had nothing belongs in the same commit.
    for (const Chunk* chunk : handover.chunks) {
        cells_.for_each_wanted(*chunk, [&](WantedCell& cell) {
            if (cell.stage() == CellStage::ready && !cell.is_awaited()) to_show.push_back(&cell);
        });
    }
}

std::vector<WantedCell*> Handovers::swap(Batch due, const ViewIndex& views, const Plan& plan, const Edits& edits) {
    std::vector<WantedCell*> to_show;
    handovers_.remove_if([&](Handover& handover) {
        const auto is_swapping = [&] { return handover.broken_up && handover.batch <= due; };
        const auto look_at = [&](Pieces::iterator piece) {
            drop_out_of_range(handover, piece, views, plan);
            if (piece->second.empty()) {
                handover.pieces.erase(piece);
            } else if (is_swapping()) {
                swap_if_ready(handover, piece, edits, to_show);
            }
        };
        if (handover.chunks.empty()) return true;
        scan(handover, std::exchange(handover.has_lost_ground, false), look_at);
        if (handover.batch > due) return false;
        if (!handover.broken_up) swap_whole_if_ready(handover, edits, to_show);
        const std::vector<Key> changed = std::exchange(handover.changed, {});
        if (!handover.broken_up) return false;

        if (!std::exchange(handover.has_begun_to_swap, true)) {
            for (const Chunk* chunk : handover.chunks) members_.find(chunk)->second.held_back = false;
            scan(handover, true, look_at);
        }
        for (const Key& key : changed) swap_if_ready(handover, handover.pieces.find(key), edits, to_show);
        if (!handover.pieces.empty()) return false;
        for (const Chunk* chunk : handover.chunks) members_.erase(chunk);
        return true;
    });
    return to_show;
}

void Handovers::break_up() noexcept {
    for (Handover& handover : handovers_) handover.broken_up = true;
}

void Handovers::note_found(WantedCell& cell) noexcept {
    const Handover* const handover = handover_of(chunk_of(cell));
    if (!handover) return;
    const Pieces& pieces = handover->pieces;
    const auto piece = pieces.find({cell_of(cell), cell.variety()});
    const auto is_over_it = [&cell](const OldPatch& patch) { return patch.box.rect.overlaps(chunk_of(cell).rect); };
    cell.set_awaited(piece != pieces.end() && std::any_of(piece->second.begin(), piece->second.end(), is_over_it));
}

void Handovers::note_ready(const WantedCell& cell) {
    if (cell.is_awaited()) handover_of(chunk_of(cell))->changed.emplace_back(cell_of(cell), cell.variety());
}

void Handovers::note_denied(const WantedCell& cell) {
    if (!cell.is_awaited()) return;
    Handover& handover = *handover_of(chunk_of(cell));
    const auto piece = handover.pieces.find({cell_of(cell), cell.variety()});
    if (abandon_if_orphaned(handover, *piece)) {
        handover.pieces.erase(piece);
    } else {
        handover.changed.push_back(piece->first);
    }
}

void Handovers::release_orphans() {
    for (Handover& handover : handovers_) {
        std::erase_if(handover.pieces, [&](const auto& piece) { return abandon_if_orphaned(handover, piece); });
    }
}

void Handovers::remove(const Chunk& chunk, bool and_grass) noexcept {
    const auto member = members_.find(&chunk);
    if (member == members_.end()) return;
    Handover& handover = *member->second.handover;
    std::erase(handover.chunks, &chunk);
    members_.erase(member);
    if (!and_grass) return;
    // The next swap, which may allocate, lets their other successors go.
    handover.has_lost_ground = true;
    for (auto& [key, patches] : handover.pieces) {
        for (OldPatch& patch : patches) {
            if (patch.box.rect.overlaps(chunk.rect)) patch.lease = {};
        }
    }
}

void Handovers::clear() noexcept {
    handovers_.clear();
    members_.clear();
}

}  // namespace sward::detail
