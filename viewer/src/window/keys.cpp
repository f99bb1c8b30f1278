#include "window/keys.hpp"

namespace sward::viewer {
namespace {

constexpr int ctrl = GLFW_MOD_CONTROL;

struct Binding {
    int key;
    int modifiers;
    Action action;
    KeyHelp help{};  ///< empty for a second key to the same action
};

constexpr Binding bindings[] = {
    {GLFW_KEY_F, 0, Action::toggle_walk, {"F", "Fly or walk"}},
    {GLFW_KEY_Z, 0, Action::toggle_scope, {"Z", "Raise or lower the scope"}},
    {GLFW_KEY_B, 0, Action::throw_ball, {"B", "Throw a ball"}},
    {GLFW_KEY_N, 0, Action::next_look, {"N", "Next time of day"}},
    {GLFW_KEY_HOME, 0, Action::go_home, {"Home", "Go back to the start"}},
    {GLFW_KEY_P, 0, Action::print_camera, {"P", "Log the camera as a flag"}},
    {GLFW_KEY_LEFT_BRACKET, 0, Action::smaller_brush, {"[", "Smaller brush"}},
    {GLFW_KEY_RIGHT_BRACKET, 0, Action::larger_brush, {"]", "Larger brush"}},
    {GLFW_KEY_L, 0, Action::next_layer, {"L", "Paint the next layer"}},
    {GLFW_KEY_ENTER, 0, Action::confirm, {"Enter", "Finish a path or a polygon"}},
    {GLFW_KEY_KP_ENTER, 0, Action::confirm},
    {GLFW_KEY_ESCAPE, 0, Action::cancel, {"Esc", "Cancel"}},
    {GLFW_KEY_DELETE, 0, Action::remove, {"Delete", "Remove the chosen exclusion"}},
    {GLFW_KEY_Z, ctrl, Action::undo, {"Ctrl+Z", "Undo"}},
    {GLFW_KEY_Y, ctrl, Action::redo, {"Ctrl+Y", "Redo"}},
    {GLFW_KEY_Z, ctrl | GLFW_MOD_SHIFT, Action::redo},
    {GLFW_KEY_S, ctrl, Action::save, {"Ctrl+S", "Save"}},
    {GLFW_KEY_F5, 0, Action::revert, {"F5", "Open the world again"}},
    {GLFW_KEY_Q, ctrl, Action::quit, {"Ctrl+Q", "Quit"}},
    {GLFW_KEY_H, 0, Action::toggle_panels, {"H", "Hide or show the panels"}},
    {GLFW_KEY_C, 0, Action::toggle_cells, {"C", "Cell states"}},
    {GLFW_KEY_G, 0, Action::toggle_bands, {"G", "Guard and discard bands"}},
    {GLFW_KEY_M, 0, Action::toggle_map, {"M", "Streaming map"}},
    {GLFW_KEY_V, 0, Action::toggle_second_view, {"V", "Leave a second view here"}},
    {GLFW_KEY_X, 0, Action::swap_views, {"X", "Swap with the second view"}},
};

/// GLFW names keys by their place, which suits movement. A shortcut goes by the letter on the key.
int as_lettered(int key) {
    const char* name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, 0);
    return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

}  // namespace

void add_press(Input& input, int key, int modifiers, bool typing) {
    if (!typing && key >= GLFW_KEY_0 && key <= GLFW_KEY_9) input.tool = static_cast<Tool>(key - GLFW_KEY_0);
    if (!typing && key >= GLFW_KEY_1 && key <= GLFW_KEY_6 && (modifiers & ctrl) != 0)
        input.tool = static_cast<Tool>(static_cast<int>(Tool::cut) + key - GLFW_KEY_1);
    // Without Ctrl, Shift only means that the user is moving fast.
    modifiers = (modifiers & ctrl) != 0 ? modifiers & (ctrl | GLFW_MOD_SHIFT) : 0;
    key = as_lettered(key);
    for (const Binding& binding : bindings) {
        if (typing && binding.action != Action::save && binding.action != Action::quit) continue;
        if (binding.key == key && binding.modifiers == modifiers) input.actions.push_back(binding.action);
    }
}

void add_held(Input& input, const KeySet& held) {
    const auto axis = [&held](std::size_t plus, std::size_t minus) {
        return (held[plus] ? 1 : 0) - (held[minus] ? 1 : 0);
    };
    input.forward = axis(GLFW_KEY_W, GLFW_KEY_S);
    input.right = axis(GLFW_KEY_D, GLFW_KEY_A);
    input.up = axis(GLFW_KEY_E, GLFW_KEY_Q);
    input.turn = axis(GLFW_KEY_RIGHT, GLFW_KEY_LEFT);
    input.tilt = axis(GLFW_KEY_UP, GLFW_KEY_DOWN);
    input.fast = held[GLFW_KEY_LEFT_SHIFT] || held[GLFW_KEY_RIGHT_SHIFT];
}

std::vector<KeyHelp> key_help() {
    std::vector<KeyHelp> help = {{"W A S D", "Move; Shift is faster"},
                                 {"E, Q", "Up, down"},
                                 {"Right drag", "Look around; so do the arrows"},
                                 {"Left button", "Use the tool"},
                                 {"Wheel", "Brush size, or speed"},
                                 {"0 to 9", "Choose a tool"},
                                 {"Ctrl+1 to 6", "Cut, Burn, Dry, Tint, Height, Restore"}};
    for (const Binding& binding : bindings) {
        if (binding.help.keys != nullptr) help.push_back(binding.help);
    }
    return help;
}

}  // namespace sward::viewer
