#pragma once

#include <cstdint>
#include <memory>

#include "sward/geometry.hpp"
#include "sward/renderer.hpp"
#include "sward/surface.hpp"

// What the system tells a profiler or a debug overlay.
namespace sward {

/// As of the end of the latest tick. Here a cell is one variety in one cell of one chunk.
struct Stats {
    // The latest tick.
    std::uint64_t tick = 0;              ///< the first is 1
    double tick_ms = 0;                  ///< with the renderer's commit
    std::uint64_t chunks_visited = 0;    ///< that passed the gate
    std::uint64_t varieties_walked = 0;  ///< summed over those chunks
    std::uint64_t patches_shown = 0;
    std::uint64_t patches_released = 0;

    // The present.
    std::uint64_t chunks = 0;
    std::uint64_t cells_wanted = 0;
    std::uint64_t cells_built = 0;        ///< shown, or found to be empty
    std::uint64_t cells_in_flight = 0;    ///< queued for streaming, building, or waiting to be shown
    std::uint64_t cells_failed = 0;       ///< waiting to be tried again
    std::uint64_t cells_over_budget = 0;  ///< wanted, but left out: the shortfall
    std::uint64_t chunks_refreshing = 0;
    std::uint64_t chunks_edited = 0;       ///< with a revision that isn't shown yet
    std::uint64_t patches = 0;             ///< that the renderer shows
    std::uint64_t instances = 0;           ///< in those; a tile counts as its capacity until it is reported
    std::uint64_t handles = 0;             ///< prepared and not yet released
    std::uint64_t bytes = 0;               ///< of shown, queued and replacement patches
    double nearest_over_budget = 0;        ///< metres to the nearest cell that is left out; 0 when none is
    std::uint64_t edit_latency_ticks = 0;  ///< of the latest refresh, from its oldest edit

    // Totals since the system was made.
    std::uint64_t builds = 0;  ///< of cells, with those that were thrown away
    std::uint64_t diffs = 0;
    std::uint64_t failures = 0;
    std::uint64_t edits_on_time = 0;  ///< a chunk's revisions, counted for each tick in which it was edited
    std::uint64_t edits_late = 0;     ///< shown after they were due, or merged into a later one
    std::uint64_t worst_edit_latency_ticks = 0;

    // More of the present.
    std::uint64_t bookkeeping_bytes = 0;  ///< of the system's own tables of cells; the budget counts it with `bytes`
    bool finding_cells = false;           ///< too many cells came into range for one tick, and the far ones are to come
};

enum class CellState {
    queued,       ///< nothing to show yet
    shown,        ///< and up to date
    empty,        ///< built, and nothing grows
    rebuilding,   ///< shown, while a change of settings, of its variety or of its tier is built
    refreshing,   ///< shown, while an edit that touches it is built
    failed,       ///< waiting to be tried again; any old patch stays
    over_budget,  ///< left out by the memory budget
};

/// One wanted variety in one cell of one chunk.
struct CellStatus {
    ChunkId chunk{};
    Cell cell;
    VarietyId variety{};
    CellState state = CellState::queued;
    Rect rect;              ///< the chunk's part of the cell
    Range heights;          ///< of the ground there
    double distance = 0;    ///< to the nearest view, over its distance scale
    float rank_limit = 0;   ///< its patch holds the plants ranked below this; 0 until it is built
    float rank_needed = 1;  ///< the renderer can draw those ranked below this
};

struct ChunkStatus {
    Revision newest{};
    Revision shown{};  ///< that the chunk's grass stands on; 0 until the first is due
    /// Null until the first is due. A host that draws this surface never shows ground and grass apart.
    std::shared_ptr<const Surface> shown_surface;
    bool up_to_date = false;  ///< neither a surface nor an exclusion is waiting to be shown
};

}  // namespace sward
