#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "world/brush.hpp"
#include "world/world.hpp"

namespace sward::viewer {

/// Makes every change to a world, so that it can be undone and is known to be unsaved. Changes gather into one step of
/// the history until `finish_step`. A refused change leaves the world and the history as they were.
class Editor {
public:
    static constexpr std::size_t max_steps = 200;

    /// `world` must outlive it.
    explicit Editor(World& world) : world_(&world) {}

    /// Also opens a stroke, which `finish_step` closes.
    Status apply(const Brush& brush, Vec2d centre, double seconds) { return drag(brush, centre, centre, seconds); }
    /// One revision with dabs all along the way, so that a slow frame leaves no gaps.
    Status drag(const Brush& brush, Vec2d from, Vec2d to, double seconds);
    /// See World::replant.
    Status replant(const io::WorldDescription& description);
    void finish_step();

    bool can_undo() const { return !undo_.empty(); }
    bool can_redo() const { return !redo_.empty(); }
    Status undo() { return travel(undo_, redo_); }
    Status redo() { return travel(redo_, undo_); }

    bool unsaved() const { return state_ != saved_state_; }
    /// Says whether the world as it is now is the one on disk. No other state of the history then is.
    void set_saved(bool saved);
    /// Whether the types, looks, exclusions, marks, wind or season differ from those that were last on disk.
    bool planting_unsaved() const { return planting_ != saved_planting_; }
    /// Says that they don't, whatever became of the ground.
    void set_planting_saved() { saved_planting_ = planting_; }

    /// Keeps the history for a world that has the same edits and layers as the last, and perhaps more layers. Being
    /// another world, it is unsaved.
    void move_to(World& world);
    void forget_history();

private:
    /// The world as it was on the far side of a step.
    struct Snapshot {
        io::WorldDescription description;
        io::TerrainEdits edits;
        std::uint64_t state = 0;
        std::uint64_t planting = 0;
        std::optional<Rect> changed_ground;
        bool replanted = false;
        /// How many of its first marks are left out, being those of the next snapshot. The last of a stack is whole.
        std::size_t shared_marks = 0;
    };

    Snapshot snapshot() const { return {world_->description(), world_->ground().edits, state_, planting_}; }
    static void push(std::vector<Snapshot>& stack, Snapshot whole);
    static void pop(std::vector<Snapshot>& stack);
    Snapshot& record(Snapshot before);
    Status travel(std::vector<Snapshot>& from, std::vector<Snapshot>& to);

    World* world_;
    std::vector<Snapshot> undo_;
    std::vector<Snapshot> redo_;
    bool step_open_ = false;
    std::uint64_t states_made_ = 0;
    std::uint64_t state_ = 0;
    std::optional<std::uint64_t> saved_state_ = 0;
    std::uint64_t planting_ = 0;  ///< the state that last changed it
    std::optional<std::uint64_t> saved_planting_ = 0;
};

}  // namespace sward::viewer
