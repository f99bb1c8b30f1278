#pragma once

#include "sward/io/world.hpp"
#include "world/value.hpp"

namespace sward::io {

WorldDescription parse_description(std::string_view bytes, const std::filesystem::path& path,
                                   const WorldOptions& options);

/// [terrain] and [layers].
void parse_ground(const Value& root, const WorldOptions& options, WorldDescription& world);
/// [[types]] and [wind]. The layers must have been read.
void parse_grass(const Value& root, const WorldOptions& options, WorldDescription& world);
/// The marks, in the order of the file, and the top level's `regrowth`. The types must have been read.
void parse_condition(const Value& root, WorldDescription& world);
/// [[cameras]] and [[strokes]].
Shot parse_shot(const Value& root);
inline std::string_view stroke_amount_key(StrokeTool tool) { return tool == StrokeTool::cut ? "height" : "strength"; }

/// An exclusion's shape keys, in a table that may have the others too. `what` it describes is for messages.
Shape parse_shape(const Value& table, const std::vector<std::string_view>& other_keys, std::string_view what);
/// Those of the table's `types`, if it has that key.
std::vector<std::string> parse_type_names(const Value& table, const WorldDescription& world);
ImageOptions parse_image_options(const Value& table, const std::filesystem::path& file);
Rgb parse_colour(const Value& value);
/// [x0, z0, x1, z1]
Rect parse_region(const Value& value);
/// Seconds, or `inf`.
double parse_regrowth(const Value& value);

template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
    std::vector<std::string_view> names;
    names.reserve(std::size(items));
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}

/// The items of a list of names, or the one name that stands in for it.
inline std::vector<Value> one_or_many(const Value& value) {
    return value.node().kind == Node::Kind::string ? std::vector{value} : value.items();
}

}  // namespace sward::io
