#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "sward/api.hpp"
#include "sward/exclusion.hpp"
#include "sward/executor.hpp"
#include "sward/grass.hpp"
#include "sward/hooks.hpp"
#include "sward/query.hpp"
#include "sward/renderer.hpp"
#include "sward/result.hpp"
#include "sward/settings.hpp"
#include "sward/stats.hpp"
#include "sward/surface.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

class Canopy;     // in sward/canopy.hpp
class Condition;  // in sward/condition.hpp

/// The host's own names.
enum class ViewId : std::uint64_t {};
enum class ExclusionId : std::uint64_t {};

/// A position that grass streams around.
struct View {
    ViewId id{};
    Vec3d position;
    double distance_scale = 1;  ///< multiplies the cull distances: above 1 for a zoomed lens
    double detail_scale = 1;    ///< multiplies the distances at which far patches are thinned
    Cone cone{};                ///< it wants only the cells that reach into this, widened by the bands
    bool operator==(const View&) const = default;
};

struct NewChunk {
    ChunkId id{};
    std::shared_ptr<const Surface> surface;
};

struct ListedExclusion {
    ExclusionId id{};
    Exclusion exclusion;
    bool operator==(const ListedExclusion&) const = default;
};

struct SystemDesc {
    Grid grid;
    std::vector<GrassType> types;
    Settings settings;
    std::shared_ptr<Renderer> renderer;  ///< null: nothing is built, as on a server
    std::shared_ptr<Executor> executor;  ///< null: each tick builds for as long as its budgets last
    std::shared_ptr<Clock> clock;        ///< null: the steady clock
    std::shared_ptr<LogSink> log;
    std::shared_ptr<Profiler> profiler;
    /// For patches and the tables of cells; null for the default resource. It is used from many threads, and must
    /// outlive the system, any task that is running, and the patches.
    std::pmr::memory_resource* memory = nullptr;
    /// A worker gives its thread back and is submitted anew after this many cells. 0: when the queue is empty.
    std::uint32_t cells_per_task = 0;
};

struct SettleOptions {
    double timeout_seconds = 60;  ///< may be infinite
    /// Called after each tick, and free to call the system: to update the renderer, or draw a progress bar.
    std::function<void()> after_tick;
};

/// Why `settle` returned. Except after a timeout, all that could be shown is shown.
enum class SettleEnd { settled, over_budget, held_by_stroke, failed, timed_out };
SWARD_API const char* name_of(SettleEnd end);

/// Keeps grass built around the views, on the chunks that the host makes resident.
///
/// Call it from one thread at a time (its const calls from any number), and never from one of its own callbacks;
/// either is refused with an error. A refused call changes nothing. Changes take effect in the next `tick`.
class SWARD_API System {
public:
    static Result<System> create(SystemDesc desc);
    System(System&&) noexcept;
    System& operator=(System&&) noexcept;
    /// Releases every patch in a last commit. It waits for a running `Renderer::prepare` and for nothing else.
    ~System();

    /// Once a frame. It never waits for streaming, and waits for an edit only within `edit_budget_ms`. If memory for
    /// its own tables runs out, it releases all the grass, says so, and streams again.
    Status tick();
    /// Ticks, and builds on this thread too, until everything wanted is shown. For loading screens and offline renders.
    Result<SettleEnd> settle(const SettleOptions& options = {});

    /// Adds the view, or moves the one with its id.
    Status set_view(const View& view);
    Status remove_view(ViewId id);

    /// The chunk covers `surface->bounds()`, which no other may overlap. The surface is held, not copied.
    Result<Revision> add_chunk(ChunkId id, std::shared_ptr<const Surface> surface);
    /// An edit, with the same bounds. `changed` holds every point at which the ground or a weight differs from the
    /// previous surface's (for a heightfield, every such post or texel). Without it two heightfields are compared
    /// whole, and any other surface is rebuilt whole.
    Result<Revision> set_surface(ChunkId id, std::shared_ptr<const Surface> surface,
                                 const std::optional<Rect>& changed = std::nullopt);
    Status remove_chunk(ChunkId id);
    /// Terrain level of detail: a split, a merge or a finer surface. Ids may be used again. The old grass stays until
    /// the new can take its place: in one commit, or a cell at a time if both don't fit in the budget. The new chunks
    /// share the revision that is returned.
    Result<Revision> replace_chunks(std::span<const ChunkId> old_chunks, std::span<const NewChunk> new_chunks);
    Result<ChunkStatus> chunk_status(ChunkId id) const;

    /// Adds the exclusion, or changes the one with its id. It is shown as an edit is.
    Status set_exclusion(ExclusionId id, const Exclusion& exclusion);
    Status remove_exclusion(ExclusionId id);
    /// In order of id.
    Result<std::vector<ListedExclusion>> exclusions() const;

    /// Cuts, burns and regrowth, and the queries that gameplay makes. Both last as long as the system, through moves.
    Condition& condition();
    const Condition& condition() const;
    Canopy& canopy();
    const Canopy& canopy() const;

    /// Brackets a drag of a brush, for `Settings::during_stroke`. Strokes may nest.
    Status begin_stroke();
    Status end_stroke();

    const Settings& settings() const;
    Status set_settings(const Settings& settings);

    const Grid& grid() const;
    std::span<const GrassType> types() const;
    /// Rebuilds only the varieties whose placement changed. If any is added or removed, all the grass starts afresh.
    /// The log warns of exclusions that name a type which is gone.
    Status set_types(std::vector<GrassType> types);

    /// The old renderer releases everything now, and the new one, which may be the same or null, is filled from the
    /// next tick on.
    Status set_renderer(std::shared_ptr<Renderer> renderer);

    /// The plants rooted in a shape, on the newest surfaces and exclusions. They are scattered now, on this thread.
    Result<std::vector<Plant>> plants_in(const Shape& shape, const QueryOptions& options = {}) const;
    Result<Cover> cover_at(Vec2d point, const QueryOptions& options = {}) const;

    const Stats& stats() const;
    /// Every wanted cell, for a debug overlay.
    Result<std::vector<CellStatus>> cells() const;
    /// Every handle that the system holds, for a garbage collector. Either visitor may be empty. A patch's handle is
    /// here from just after `prepare` returns it until the commit that releases it.
    Status for_each_handle(const std::function<void(LookHandle)>& look,
                           const std::function<void(PatchHandle)>& patch) const;

private:
    struct Impl;
    explicit System(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace sward

#pragma pop_macro("Status")
