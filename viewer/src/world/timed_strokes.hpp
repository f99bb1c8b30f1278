#pragma once

#include "world/editor.hpp"

namespace sward::viewer {

/// Makes the parts of the world's [[strokes]] that fall after `from` and up to `to`, in seconds of a shot.
Status play_strokes(const World& world, Editor& editor, double from, double to);

}  // namespace sward::viewer
