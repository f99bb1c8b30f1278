#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <GLFW/glfw3.h>

#include "window/input.hpp"

namespace sward::viewer {

using KeySet = std::bitset<GLFW_KEY_LAST + 1>;

/// Which key does what, on one keyboard layout. Movement keys go by their place and shortcuts by their letter. A
/// shortcut whose letter is missing, or is on a movement key, takes its place on a US keyboard or else a free key.
class Keymap {
public:
    /// `label_of` gives the character that a GLFW key types, or null.
    explicit Keymap(const std::function<const char*(int key)>& label_of);
    /// Of the layout that is in use now.
    static Keymap current();

    /// Adds what a key press means, if anything. While the user is typing, only saving and quitting count.
    void add_press(Input& input, int key, int modifiers, bool typing) const;
    std::string name_of(Action action) const;
    std::vector<KeyHelp> help() const;

private:
    bool is_free(int key, int modifiers) const;
    std::string label(int key) const;

    std::map<int, std::string> labels_;
    std::vector<int> keys_;  ///< for each binding
};

/// Sets the movement that held keys ask for.
void add_held(Input& input, const KeySet& held);

}  // namespace sward::viewer
