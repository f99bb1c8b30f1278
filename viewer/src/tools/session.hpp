#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stage/stage.hpp"
#include "tools/camera_rig.hpp"
#include "tools/file_dialog.hpp"
#include "tools/notices.hpp"
#include "window/input.hpp"
#include "world/document.hpp"
#include "world/exclusion_tool.hpp"
#include "world/mark_tool.hpp"
#include "world/motion.hpp"
#include "world/planting.hpp"
#include "world/probe.hpp"

namespace sward::viewer {

/// What the user is asked before work is lost. `Action::confirm` and `Action::cancel` answer any of them.
enum class Question {
    none,
    close,    ///< confirm saves first, and `Action::remove` doesn't
    replace,  ///< saving would overwrite another file, or changes made on disk
    revert,
};

/// The tools' own state, which panels change directly.
struct Toolbox {
    Tool tool = Tool::look;
    Brush brush;
    ExclusionTool exclusions;
    MarkTool marks;
    std::optional<VarietyId> watched_variety;  ///< whose cells and bands are shown; none for all
    VarietyPlace variety;                      ///< that the Grass tab shows
    std::optional<io::TerrainDescription> terrain_draft;
    std::string save_path;
    FileDialog plant_dialog;
    std::optional<std::size_t> camera;  ///< that was last kept or visited, which the Shot tab shows
    double preview_seconds = 8;

    bool paints() const { return tool == Tool::paint || tool == Tool::erase; }
    bool has_brush() const { return tool >= Tool::raise && tool <= Tool::fill_hole; }
    /// What the tool makes, if it is one of those that change the condition.
    std::optional<io::MarkKind> mark_kind() const {
        static_assert(static_cast<int>(Tool::restore) - static_cast<int>(Tool::cut) ==
                      static_cast<int>(io::MarkKind::clear));
        if (tool < Tool::cut) return std::nullopt;
        return static_cast<io::MarkKind>(static_cast<int>(tool) - static_cast<int>(Tool::cut));
    }
};

/// All that happens in the window, apart from the window system and the panels.
class Session {
public:
    struct Start {
        std::filesystem::path source;
        std::vector<std::filesystem::path> files;
        std::filesystem::path save_as;
        std::optional<Camera> camera;
        std::string preset;
    };

    /// `stage` must outlive it.
    Session(Stage& stage, Start start);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    void handle(const Input& input, double seconds);
    void perform(Action action);
    /// Closes the step of the history, unless the mouse is still at work on the ground.
    void rest();
    /// Moves the views to the cameras, and ticks the world.
    void tick();
    /// What to draw. It lasts until the next call.
    Frame frame(FrameSize size);

    /// Shows a refusal.
    void report(const Status& status) { notices_.report(status); }
    /// The same, and returns whether there was none.
    bool accepts(const Status& status) { return notices_.report(status); }
    void note(std::string text) { notices_.note(std::move(text)); }
    void set_settings(const ViewerSettings& settings);
    void replant(const io::WorldDescription& description) { report(document_.editor().replant(description)); }
    /// Also makes it the brush's layer.
    void add_layer(const std::string& name);
    /// Applies the toolbox's draft of the terrain, and goes to a new start on it.
    void rescale_terrain();
    /// Of the chosen variety; see viewer::set_plant.
    void set_plant(std::string_view name);
    void set_shot(const io::Shot& shot);
    /// Goes to one of the world's cameras, and takes its lens.
    void visit_camera(std::size_t index);
    /// Starts or stops a flight through all of them.
    void toggle_preview();
    /// Switches the second view on, at eye height over a point.
    void place_second_view(Vec2d point);

    Stage& stage() { return *stage_; }
    const World& world() const { return stage_->world(); }
    const ViewerSettings& settings() const { return stage_->settings(); }
    const Document& document() const { return document_; }
    Toolbox& toolbox() { return toolbox_; }
    const Toolbox& toolbox() const { return toolbox_; }
    const Camera& camera() const { return rig_.camera(); }
    Viewpoint viewpoint() const { return {camera(), settings().view.fov}; }
    bool previewing() const { return rig_.previewing(); }
    /// The ground under the cursor, while a tool is chosen.
    const std::optional<Vec3d>& target() const { return target_; }
    std::vector<ProbeResult> probe_target() const;
    const std::vector<Ball>& balls() const { return balls_; }
    /// Oldest first.
    const std::vector<Notice>& notices() const { return notices_.shown(); }
    Question question() const { return question_; }
    bool finished() const { return finished_; }

private:
    /// Flies, with this field of view.
    void take_lens(double fov);
    void keep_camera();
    void step_through_cameras(bool forwards);
    void add_plant(const std::filesystem::path& file);
    void move(const Input& input, double seconds);
    void use_tool(const Input& input, double seconds);
    std::optional<Vec3d> ground_under(const std::optional<Cursor>& cursor) const;
    void answer(Action action);
    void toggle(bool ViewSettings::* setting);
    void resize_brush(double steps);
    void next_layer();
    void next_look();
    /// Makes the settings' light the world's, as an edit.
    void keep_light();
    void save(bool may_replace);
    void after_reload(Document::Reload outcome);

    Stage* stage_;
    Document document_;
    Toolbox toolbox_;
    CameraRig rig_;
    FrameSize size_;  ///< of the latest frame
    std::vector<Ball> balls_;
    std::optional<Vec3d> target_;
    std::optional<Vec2d> stroke_at_;
    bool pointer_down_ = false;
    double time_ = 0;
    double next_poll_ = 0;
    Notices notices_;
    Question question_ = Question::none;
    bool closing_ = false;  ///< once the save that is being asked about has worked
    bool finished_ = false;

    // What the latest frame's spans point into.
    std::vector<gl::Trampler> tramplers_;
    std::vector<Sphere> spheres_;
    std::vector<OverlayLine> lines_;
};

}  // namespace sward::viewer
