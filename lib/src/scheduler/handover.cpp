#include "scheduler/handover.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "scheduler/presenter.hpp"
#include "scheduler/streaming.hpp"

namespace sward::detail {
namespace {

void absorb(State& state, Handover& into, Handover& earlier) {
    into.chunks.insert(into.chunks.end(), earlier.chunks.begin(), earlier.chunks.end());
    for (Chunk* chunk : earlier.chunks) chunk->handover = &into;
    std::move(earlier.retired.begin(), earlier.retired.end(), std::back_inserter(into.retired));
    state.handovers.remove_if([&earlier](const Handover& other) { return &other == &earlier; });
}

bool shares(const Chunk& chunk, Cell cell, const Box& box) {
    return chunk.cells.contains(cell) && chunk.rect.overlaps(box.rect);
}

void retire(State& state, Handover& handover, const Chunk& old_chunk, std::span<Chunk* const> new_chunks) {
    std::vector<Chunk*> successors;
    std::copy_if(new_chunks.begin(), new_chunks.end(), std::back_inserter(successors),
                 [&](const Chunk* chunk) { return chunk->rect.overlaps(old_chunk.rect); });
    old_chunk.for_each_site([&](Site& site) {
        // Without this a cell between the guard and discard bands would lose its grass.
        for (Chunk* chunk : successors) {
            if (shares(*chunk, site.cell, site.box)) want(state, *chunk, site.cell, site.variety);
        }
        if (!site.patch().has_patch()) return;
        handover.retired.push_back({site.take_patch(), site.box, site.cell, site.variety});
    });
}

/// Whether every wanted cell under the old grass has been built.
bool is_ready(const Handover& handover) {
    for (const Handover::Retired& old : handover.retired) {
        for (const Chunk* chunk : handover.chunks) {
            const Site* const site =
                shares(*chunk, old.cell, old.box) ? chunk->site_at(old.cell, old.variety) : nullptr;
            if (site && !site->denied() && !site->has_result()) return false;
        }
    }
    return true;
}

void let_go(const Handover& handover) noexcept {
    for (Chunk* chunk : handover.chunks) chunk->handover = nullptr;
}

}  // namespace

void begin_handover(State& state, std::span<Chunk* const> old_chunks, std::span<Chunk* const> new_chunks) {
    Handover& handover = state.handovers.emplace_back();
    handover.batch = state.tick;
    handover.chunks.assign(new_chunks.begin(), new_chunks.end());
    for (Chunk* chunk : new_chunks) chunk->handover = &handover;
    for (Chunk* chunk : old_chunks) {
        if (chunk->handover && chunk->handover != &handover) absorb(state, handover, *chunk->handover);
        retire(state, handover, *chunk, new_chunks);
    }
}

void update_handovers(State& state) {
    state.handovers.remove_if([&state](Handover& handover) {
        std::erase_if(handover.retired, [&state](const Handover::Retired& old) {
            return distance_squared(state.eyes, old.box) > state.plan->bands[old.variety].discard;
        });
        if (handover.chunks.empty()) return true;
        if (handover.batch > state.due || !is_ready(handover)) return false;
        if (!handover.retired.empty()) {
            for (const Chunk* chunk : handover.chunks) {
                chunk->for_each_site([&state](Site& site) {
                    if (site.has_result()) show_result(state, site);
                });
            }
        }
        let_go(handover);
        return true;
    });
}

void abandon_handovers(State& state) noexcept {
    for (const Handover& handover : state.handovers) let_go(handover);
    state.handovers.clear();
}

}  // namespace sward::detail
