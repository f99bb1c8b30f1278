// What the user did in one frame, with no window system in it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sward::viewer {

/// In the order of their number keys, and then of those with Ctrl, from 1.
enum class Tool {
    look,
    raise,
    lower,
    smooth,
    paint,
    erase,
    cut_hole,
    fill_hole,
    exclude,
    probe,
    cut,
    burn,
    dry,
    tint,
    height,
    restore
};

enum class Action {
    toggle_walk,
    throw_ball,
    go_home,
    print_camera,
    next_look,
    smaller_brush,
    larger_brush,
    next_layer,
    confirm,
    cancel,
    remove,
    undo,
    redo,
    save,
    revert,
    quit,
    toggle_panels,
    toggle_cells,
    toggle_bands,
    toggle_map,
    toggle_second_view,
    swap_views,
    toggle_scope,
    add_camera,
    previous_camera,
    next_camera,
};

/// From the picture's centre, in halves of its height, with y upwards.
struct Cursor {
    double x = 0;
    double y = 0;
};

/// A press and a release can both fall inside one slow frame, so `down` is true if it was down at any time in it.
struct Button {
    std::optional<Cursor> pressed_at;  ///< if it went down in this frame
    bool down = false;
    bool released = false;
};

struct Input {
    double forward = 0;  ///< -1 to 1, as are the next four
    double right = 0;
    double up = 0;
    double turn = 0;
    double tilt = 0;
    bool fast = false;

    std::optional<Cursor> cursor;  ///< none while it is over a panel or outside the window
    double drag_x = 0;             ///< pixels that the mouse has moved to look around
    double drag_y = 0;
    double wheel = 0;
    Button use;  ///< of the tool

    std::optional<Tool> tool;
    std::vector<Action> actions;
    std::vector<std::filesystem::path> dropped;  ///< on the window
};

struct KeyHelp {
    std::string keys;
    const char* effect;
};

// Both go by the keyboard's present layout.
std::vector<KeyHelp> key_help();
std::string key_name(Action action);

}  // namespace sward::viewer
