#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sward/far_map.hpp>
#include <sward/io/world.hpp>
#include <sward/system.hpp>

#include "world/chunk_maker.hpp"
#include "world/ground.hpp"
#include "world/marked_grass.hpp"
#include "world/residency.hpp"
#include "world/shown_ground.hpp"

namespace sward::viewer {

/// What the world passes to its System.
struct HostOptions {
    Settings settings;
    std::shared_ptr<Renderer> renderer;
    std::shared_ptr<Executor> executor;  ///< null for a thread pool of the world's own
    std::shared_ptr<Profiler> profiler;
};

/// A world that is open: the host's side of a System, with no GL in it. It keeps the chunks around the views resident,
/// and hands edits on as new surfaces. A refused call changes nothing.
class World {
public:
    static Result<std::unique_ptr<World>> create(io::World loaded, HostOptions options);

    const io::WorldDescription& description() const { return description_; }
    /// The description's condition, with the ages that its cuts and burns have reached.
    io::WorldCondition aged_condition() const { return marked_->aged(); }
    /// The newest revision. The reference lasts until the next edit.
    const Ground& ground() const { return *ground_; }
    /// As Ground::height_at, and much quicker on resident ground.
    double height_at(Vec2d point) const;
    /// Of the grass. Nothing where the ground isn't resident.
    std::optional<double> canopy_height_at(Vec2d point) const;
    /// What to draw on this tick.
    const GroundSource& shown_ground() const { return shown_; }
    /// For settings, statistics and queries. Leave its chunks, views, types, exclusions, condition and strokes to the
    /// world.
    System& system() { return system_; }
    const System& system() const { return system_; }

    Status set_views(std::span<const Vec3d> positions);
    std::span<const Vec3d> views() const { return views_; }
    /// One more view, or none.
    Status set_scope(const std::optional<Scope>& scope);

    /// Moves the game time on, so that cuts and burns grow back.
    Status pass_time(double seconds);
    /// Takes in the chunks that have been made, drops those left behind, and ticks the system.
    Status tick();
    /// Makes all the ground around the views, and then all its grass.
    Result<SettleEnd> settle(const SettleOptions& options = {});
    /// Where the shown ground has changed since the last call.
    std::vector<Rect> take_ground_changes();
    /// Where the grass that is shown has changed in other ways, since the last call.
    StaleFarMap take_stale_far_map();
    /// Chunks that are wanted and haven't arrived.
    std::size_t chunks_pending() const { return maker_.pending(); }
    /// Whether all the ground and grass that is wanted is shown, as of the latest tick.
    bool idle() const;

    /// `edits` differ from the present ones only inside `changed`, and so does all that follows from them: see `dab`.
    Status edit_ground(io::TerrainEdits edits, const Rect& changed);
    void set_stroke_open(bool open);

    /// Takes the description's types, presets, appearances, exclusions, condition, wind, season, shot, ground colours
    /// and light. The rest would need a new world.
    Status replant(const io::WorldDescription& description);
    /// Counts the changes to types and looks, so that a renderer knows when to read them again.
    std::uint64_t look_changes() const { return look_changes_; }

    /// Writes `light` in place of the description's, which stays.
    Status save(const std::filesystem::path& path, const io::Light& light);
    /// Nothing until a save would come near the limit of a world file, or pass it.
    std::optional<std::string> size_warning() const;

private:
    World(io::World loaded, std::shared_ptr<Executor> executor, System system);

    Status update_residency();
    bool keeps(io::ChunkKey key) const;
    Status add_made_chunks();
    Status set_exclusions(const std::vector<Exclusion>& before, const std::vector<Exclusion>& after);
    void show_edits();
    Status note_stale_far_map();
    std::uint64_t show_delay() const { return static_cast<std::uint64_t>(system_.settings().show_delay_ticks); }

    io::WorldDescription description_;
    std::shared_ptr<const Ground> ground_;
    ShownGround shown_;
    std::vector<Rect> ground_changes_;
    ChunkMaker maker_;
    System system_;
    std::optional<MarkedGrass> marked_;
    FarMapVersion far_version_;
    std::deque<std::pair<std::uint64_t, StaleFarMap>> stale_far_maps_;  ///< with the tick on which each is shown
    std::map<io::ChunkKey, ChunkSurface> resident_;
    std::vector<Vec3d> views_;
    std::vector<Vec3d> listed_views_;  ///< where the views were when the wanted chunks were last listed
    ChunkDistances distances_;
    std::optional<Scope> scope_;
    std::optional<Scope> listed_scope_;
    ChunkDistances scope_distances_;
    bool stroke_open_ = false;
    std::uint64_t look_changes_ = 0;
    std::uint64_t arrival_tick_ = 0;  ///< the latest on which a chunk arrived
};

/// The system's name for a chunk.
ChunkId id_of(io::ChunkKey key);

/// The executor that a world gets unless it is given one.
Result<std::shared_ptr<Executor>> make_thread_pool();

}  // namespace sward::viewer
