// The tables and keys of a world file that set the condition.
#pragma once

#include <functional>

#include "input.hpp"
#include "sward/io/description.hpp"
#include "world/value.hpp"

namespace sward::io {

/// [x0, z0, x1, z1]
Rect parse_region(const Value& value);

/// Seconds, or `inf`.
double parse_regrowth(const Value& value);
/// The marks, in the order of the file, and the top level's `regrowth`. The types must have been read.
void parse_condition(const Value& root, WorldDescription& world);

/// The key that holds a kind of mark's amount. Empty for one that has none.
std::string_view amount_key(MarkKind kind);

/// Gives each image its pixels. `terrain` is what one covers unless it has a region; `open` opens its file.
void load_mark_images(WorldCondition& condition, const std::optional<Rect>& terrain,
                      const std::function<Input(const std::filesystem::path&)>& open,
                      std::vector<std::string>& findings, std::vector<std::string>& notes);

}  // namespace sward::io
