// A host for the scheduler's tests: ground, a renderer that records, a stepped executor and a fake clock.
#pragma once

#include <chrono>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/scheduler/host/land.hpp"
#include "core/scheduler/host/recording_renderer.hpp"
#include "support/must.hpp"
#include "support/refusal.hpp"
#include "sward/system.hpp"

namespace sward::testing {

using test::must;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

#define EXPECT_REFUSED(call, words) EXPECT_THAT(refusal_of(call), ::testing::HasSubstr(words))

/// Stands still, but for `step` at each reading.
struct FakeClock final : Clock {
    std::chrono::nanoseconds now() noexcept override { return time += step; }

    std::chrono::nanoseconds time{};
    std::chrono::nanoseconds step{};
};

struct KeptLog final : LogSink {
    void write(LogLevel, std::string_view message) noexcept override { lines.emplace_back(message); }

    std::vector<std::string> lines;
};

inline constexpr VarietyId blades{1};
inline constexpr VarietyId poppies{2};

/// "meadow", with 64 blades to a 16 m cell. An end cull of 0 wants them everywhere.
GrassType meadow(double end_cull = 0);
/// "flowers", with 16 poppies to a cell.
GrassType flowers(double end_cull = 0);

/// The digest of one cell, scattered without the scheduler; 0 if nothing grows.
std::uint64_t scatter_afresh(const Grid& grid, const GrassType& type, const Variety& variety, const Settings& settings,
                             const Surface& surface, const std::map<ExclusionId, Exclusion>& exclusions, Cell cell,
                             float rank_limit = 1);

/// Its calls throw if the system refuses. When it is destroyed, the test fails unless the renderer has no complaint
/// and has been given back every handle.
struct Host {
    static constexpr double chunk_side = 32;

    /// Whatever `desc` leaves out of the renderer, executor, clock and log is the host's own. A task builds one cell.
    explicit Host(SystemDesc desc);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    /// The square of `chunk_side` at a column and a row.
    static ChunkId chunk_at(int x, int z);
    void add_chunks(int columns, int rows, int first_x = 0, int first_z = 0);
    Revision add_chunk(ChunkId id, const Rect& rect);
    void remove_chunk(ChunkId id);
    Revision replace_chunks(const std::vector<ChunkId>& old_ids, const std::map<ChunkId, Rect>& rects);
    /// Gives a new surface to each chunk that a change of the land can be felt in. Returns the newest revision.
    Revision publish(const Rect& changed);
    Revision sculpt(const Rect& rect, double metres = 0.25);
    Revision paint(const Rect& rect, LayerId layer, double weight);
    void exclude(ExclusionId id, const std::optional<Exclusion>& exclusion);
    void look_from(const Vec3d& position, ViewId id = {});
    void set(std::string_view name, std::string_view value);

    /// Returns the list that the tick committed.
    const Changes& tick();
    /// Each frame is a tick, after which the executor runs until it is idle.
    void frames(int count);
    SettleEnd settle();
    /// Destroys the system, and returns what the renderer has to complain of.
    std::vector<std::string> close();

    const Stats& stats() const { return system->stats(); }
    Grass grass() const { return renderer->grass(); }
    std::size_t plants_of(VarietyId variety) const;
    /// What the newest ground and settings grow in the wanted cells, at the tiers that they show.
    Grass fresh_grass() const;
    Revision shown_revision(ChunkId id) const { return must(system->chunk_status(id)).shown; }
    std::vector<CellStatus> cells(std::optional<CellState> state = std::nullopt) const;

    Land land;
    double spacing = 1;           // of the chunks that are added from now on
    bool name_rectangles = true;  // in `publish`
    std::function<std::shared_ptr<const Surface>(std::shared_ptr<const Surface>)> wrap;
    std::map<ChunkId, std::shared_ptr<const Surface>> surfaces;
    std::map<ExclusionId, Exclusion> exclusions;

    const std::shared_ptr<RecordingRenderer> renderer = std::make_shared<RecordingRenderer>();
    const std::shared_ptr<SteppedExecutor> executor = std::make_shared<SteppedExecutor>();
    const std::shared_ptr<FakeClock> clock = std::make_shared<FakeClock>();
    const std::shared_ptr<KeptLog> log = std::make_shared<KeptLog>();
    std::optional<System> system;

private:
    std::shared_ptr<const Surface> surface_for(ChunkId id, const Rect& rect) const;

    std::map<ChunkId, double> spacings_;
};

/// The spots that a list shows.
std::vector<Spot> spots_shown(const Changes& changes);
inline bool is_quiet(const Changes& changes) { return changes.shown.empty() && changes.released.empty(); }

}  // namespace sward::testing
