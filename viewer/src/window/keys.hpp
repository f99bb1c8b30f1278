#pragma once

#include <bitset>

#include <GLFW/glfw3.h>

#include "window/input.hpp"

namespace sward::viewer {

using KeySet = std::bitset<GLFW_KEY_LAST + 1>;

/// Adds what a key press means, if anything. While the user is typing, only saving and quitting count.
void add_press(Input& input, int key, int modifiers, bool typing);

/// Sets the movement that held keys ask for.
void add_held(Input& input, const KeySet& held);

}  // namespace sward::viewer
