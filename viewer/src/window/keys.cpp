#include "window/keys.hpp"

#include <algorithm>
#include <string_view>

namespace sward::viewer {
namespace {

constexpr int ctrl = GLFW_MOD_CONTROL;

struct Binding {
    int key;
    int modifiers;
    Action action;
    const char* help = nullptr;  ///< null for a second key to the same action
};

constexpr Binding bindings[] = {
    {GLFW_KEY_F, 0, Action::toggle_walk, "Fly or walk"},
    {GLFW_KEY_Z, 0, Action::toggle_scope, "Raise or lower the scope"},
    {GLFW_KEY_B, 0, Action::throw_ball, "Throw a ball"},
    {GLFW_KEY_N, 0, Action::next_look, "Next time of day"},
    {GLFW_KEY_HOME, 0, Action::go_home, "Go back to the start"},
    {GLFW_KEY_P, 0, Action::print_camera, "Log the camera as a flag"},
    {GLFW_KEY_K, 0, Action::add_camera, "Keep this view as a camera"},
    {GLFW_KEY_PAGE_UP, 0, Action::previous_camera, "Go to the previous camera"},
    {GLFW_KEY_PAGE_DOWN, 0, Action::next_camera, "Go to the next camera"},
    {GLFW_KEY_LEFT_BRACKET, 0, Action::smaller_brush, "Smaller brush"},
    {GLFW_KEY_RIGHT_BRACKET, 0, Action::larger_brush, "Larger brush"},
    {GLFW_KEY_L, 0, Action::next_layer, "Paint the next layer"},
    {GLFW_KEY_ENTER, 0, Action::confirm, "Finish a path or a polygon"},
    {GLFW_KEY_KP_ENTER, 0, Action::confirm},
    {GLFW_KEY_ESCAPE, 0, Action::cancel, "Cancel"},
    {GLFW_KEY_DELETE, 0, Action::remove, "Remove the chosen exclusion"},
    {GLFW_KEY_Z, ctrl, Action::undo, "Undo"},
    {GLFW_KEY_Y, ctrl, Action::redo, "Redo"},
    {GLFW_KEY_Z, ctrl | GLFW_MOD_SHIFT, Action::redo},
    {GLFW_KEY_S, ctrl, Action::save, "Save"},
    {GLFW_KEY_F5, 0, Action::revert, "Open the world again"},
    {GLFW_KEY_Q, ctrl, Action::quit, "Quit"},
    {GLFW_KEY_H, 0, Action::toggle_panels, "Hide or show the panels"},
    {GLFW_KEY_C, 0, Action::toggle_cells, "Cell states"},
    {GLFW_KEY_G, 0, Action::toggle_bands, "Guard and discard bands"},
    {GLFW_KEY_M, 0, Action::toggle_map, "Streaming map"},
    {GLFW_KEY_V, 0, Action::toggle_second_view, "Leave a second view here"},
    {GLFW_KEY_X, 0, Action::swap_views, "Swap with the second view"},
};

/// GLFW numbers these keys by the character that they have on a US keyboard.
constexpr std::string_view character_keys = "RTYUIOPFGHJKLZXCVBNM[];',./-=\\`WASDEQ";
constexpr std::string_view movement_keys = "WASDEQ";

bool is_among(std::string_view keys, int key) { return std::ranges::count(keys, key) > 0; }

}  // namespace

Keymap::Keymap(const std::function<const char*(int key)>& label_of) : keys_(std::size(bindings), GLFW_KEY_UNKNOWN) {
    for (const char key : character_keys) {
        const char* typed = label_of(key);
        if (typed == nullptr || *typed == '\0') continue;
        const bool lower = *typed >= 'a' && *typed <= 'z';
        labels_[key] = lower ? std::string(1, static_cast<char>(*typed - 'a' + 'A')) : typed;
    }
    const auto assign = [this](const auto& suits) {
        for (std::size_t i = 0; i < keys_.size(); ++i) {
            if (!is_among(character_keys, bindings[i].key)) keys_[i] = bindings[i].key;
            for (const char key : character_keys) {
                if (keys_[i] == GLFW_KEY_UNKNOWN && suits(bindings[i].key, key) && is_free(key, bindings[i].modifiers))
                    keys_[i] = static_cast<unsigned char>(key);
            }
        }
    };
    assign([this](int letter, int key) { return labels_.contains(key) && labels_.at(key)[0] == letter; });
    assign([](int place, int key) { return key == place; });
    assign([](int /*letter*/, int /*key*/) { return true; });
}

Keymap Keymap::current() {
    return Keymap([](int key) { return glfwGetKeyName(key, 0); });
}

bool Keymap::is_free(int key, int modifiers) const {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
        if (keys_[i] == key && bindings[i].modifiers == modifiers) return false;
    }
    return modifiers != 0 || !is_among(movement_keys, key);
}

void Keymap::add_press(Input& input, int key, int modifiers, bool typing) const {
    if (!typing && key >= GLFW_KEY_0 && key <= GLFW_KEY_9) input.tool = static_cast<Tool>(key - GLFW_KEY_0);
    if (!typing && key >= GLFW_KEY_1 && key <= GLFW_KEY_6 && (modifiers & ctrl) != 0)
        input.tool = static_cast<Tool>(static_cast<int>(Tool::cut) + key - GLFW_KEY_1);
    // Without Ctrl, Shift only means that the user is moving fast.
    modifiers = (modifiers & ctrl) != 0 ? modifiers & (ctrl | GLFW_MOD_SHIFT) : 0;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
        const Binding& binding = bindings[i];
        if (typing && binding.action != Action::save && binding.action != Action::quit) continue;
        if (keys_[i] == key && binding.modifiers == modifiers) input.actions.push_back(binding.action);
    }
}

std::string Keymap::label(int key) const {
    switch (key) {
        case GLFW_KEY_HOME: return "Home";
        case GLFW_KEY_PAGE_UP: return "Page Up";
        case GLFW_KEY_PAGE_DOWN: return "Page Down";
        case GLFW_KEY_ENTER: return "Enter";
        case GLFW_KEY_ESCAPE: return "Esc";
        case GLFW_KEY_DELETE: return "Delete";
        case GLFW_KEY_F5: return "F5";
        default: return labels_.contains(key) ? labels_.at(key) : std::string(1, static_cast<char>(key));
    }
}

std::string Keymap::name_of(Action action) const {
    const Binding* binding = std::ranges::find(bindings, action, &Binding::action);
    return (binding->modifiers != 0 ? "Ctrl+" : "") + label(keys_[static_cast<std::size_t>(binding - bindings)]);
}

std::vector<KeyHelp> Keymap::help() const {
    std::vector<KeyHelp> help = {
        {label('W') + ' ' + label('A') + ' ' + label('S') + ' ' + label('D'), "Move; Shift is faster"},
        {label('E') + ' ' + label('Q'), "Up, down"},
        {"Right drag", "Look around; so do the arrows"},
        {"Left button", "Use the tool"},
        {"Wheel", "Brush size, or speed"},
        {"0 to 9", "Choose a tool"},
        {"Ctrl+1 to 6", "Cut, Burn, Dry, Tint, Height, Restore"}};
    for (const Binding& binding : bindings) {
        if (binding.help != nullptr) help.push_back({name_of(binding.action), binding.help});
    }
    return help;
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

std::vector<KeyHelp> key_help() { return Keymap::current().help(); }

std::string key_name(Action action) { return Keymap::current().name_of(action); }

}  // namespace sward::viewer
