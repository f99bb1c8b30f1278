#pragma once

#include <string>
#include <vector>

#include "world/editor.hpp"

namespace sward::viewer {

/// Makes the parts of the world's [[strokes]] that fall after `from` and up to `to`, in seconds of a shot.
Status play_strokes(const World& world, Editor& editor, double from, double to);

/// How a stroke would differ from what its table says, in a shot whose last frame is at `length` seconds and whose
/// frames are `step` apart. Each is a sentence without its subject.
std::vector<std::string> flaws_of(const io::TimedStroke& stroke, const io::Terrain& terrain, double length,
                                  double step);

}  // namespace sward::viewer
