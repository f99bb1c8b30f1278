#include "world/parse.hpp"

#include "folder_lock.hpp"
#include "input.hpp"
#include "sward/io/limits.hpp"
#include "world/names.hpp"
#include "world/report.hpp"
#include "world/scenery_keys.hpp"

namespace sward::io {
namespace {

constexpr Range length{0, 2 * limits::max_coordinate};

std::vector<Vec2d> parse_points(const Value& list) {
    std::vector<Vec2d> points;
    for (const Value& item : list.items()) points.push_back(item.point());
    return points;
}

Shape parse_shape_of_kind(const Value& table, std::string_view kind, std::vector<std::string_view> keys) {
    const std::string what = text("a ", kind);
    const auto expect = [&](std::initializer_list<std::string_view> own) {
        keys.insert(keys.end(), own);
        table.expect_table(keys, what);
    };
    const auto need = [&](std::string_view key) { return table.required(key, what); };
    if (kind == "box") {
        expect({"shape", "centre", "size", "yaw"});
        const Vec2d size = need("size").size(length);
        const double yaw = table["yaw"] ? table["yaw"]->number({-1e6, 1e6}) : 0;
        return RotatedBox{need("centre").point(), {size.x / 2, size.z / 2}, yaw};
    }
    if (kind == "circle") {
        expect({"shape", "centre", "radius"});
        return Circle{need("centre").point(), need("radius").number(length)};
    }
    const auto smooth = [&] { return table["smooth"] && table["smooth"]->boolean(); };
    if (kind == "polyline") {
        expect({"shape", "points", "width", "smooth"});
        const double width = need("width").number(length);
        return Polyline{parse_points(need("points")), width, smooth()};
    }
    expect({"shape", "points", "smooth"});
    return Polygon{parse_points(need("points")), smooth()};
}

Exclusion parse_exclusion(const Value& table, const WorldDescription& world) {
    Exclusion exclusion{parse_shape(table, {"types", "falloff"}, "an exclusion"), parse_type_names(table, world)};
    if (const auto falloff = table["falloff"]) exclusion.falloff = falloff->number({0, limits::max_falloff});
    return exclusion;
}

/// A save through a link writes it beside the link's target. The first release wrote it beside the link.
std::filesystem::path locate_edits_file(const Value& name, const std::filesystem::path& world) {
    std::filesystem::path beside = name.path();
    std::error_code error;
    return std::filesystem::exists(beside, error) ? beside : locate(target_of(world).parent_path(), name.string());
}

}  // namespace

Rect parse_region(const Value& value) {
    if (value.node().kind != Node::Kind::array || value.node().children.size() != 4) value.expected("[x0, z0, x1, z1]");
    const std::vector<Value> items = value.items();
    const auto at = [&](std::size_t i) { return items[i].number({-limits::max_coordinate, limits::max_coordinate}); };
    const Rect rect{{at(0), at(1)}, {at(2), at(3)}};
    if (std::min(rect.max.x - rect.min.x, rect.max.z - rect.min.z) < 0.1)
        value.refuse("region must be [x0, z0, x1, z1], with x1 and z1 at least 0.1 m beyond x0 and z0");
    return rect;
}

Shape parse_shape(const Value& table, const std::vector<std::string_view>& other_keys, std::string_view what) {
    std::vector<std::string_view> keys{"shape", "centre", "size", "yaw", "radius", "points", "width", "smooth"};
    keys.insert(keys.end(), other_keys.begin(), other_keys.end());
    table.expect_table(keys, what);
    Shape shape =
        parse_shape_of_kind(table, names::shapes[table.required("shape", what).choice(names::shapes)], other_keys);
    if (const Result<Area> area = Area::create(shape); !area) table.refuse(area.error().message);
    return shape;
}

std::vector<std::string> parse_type_names(const Value& table, const WorldDescription& world) {
    std::vector<std::string> names;
    if (const auto types = table["types"]) {
        const std::vector<std::string_view> known = names_of(world.types);
        for (const Value& name : one_or_many(*types)) names.emplace_back(known[name.name_among(known, "type")]);
    }
    return names;
}

WorldDescription parse_description(std::string_view bytes, const std::filesystem::path& path,
                                   const WorldOptions& options) {
    const SourceFile origin{world_name(path), path.parent_path()};
    if (bytes.size() > limits::max_world_file_bytes) {
        fail(origin.name, ": the file has ", bytes.size(), " bytes, and the limit is ", limits::max_world_file_bytes);
    }
    const Node document = parse_document(normalise_text(bytes), origin.name);
    const Value root(document, "the world", origin);

    // A newer file has keys that we don't know, and saying so would mislead.
    if (const auto format = root["format"]; format && format->integer({1, 1e9}) > world_format) {
        format->refuse("format ", format->node().number, " is newer than this version of Sward, which reads format ",
                       world_format);
    }
    root.expect_table({"format",        "seed",   "cell_size", "grid_origin", "edits",   "terrain", "layers",  "types",
                       "exclusions",    "wind",   "season",    "regrowth",    "cuts",    "burns",   "dryness", "tints",
                       "height_scales", "clears", "ground",    "light",       "cameras", "strokes"},
                      "the world");

    WorldDescription world;
    world.path = path;
    if (const auto seed = root["seed"]) world.grid.seed = seed->bits();
    if (const auto size = root["cell_size"]) world.grid.cell_size = size->number(limits::cell_size);
    if (const auto corner = root["grid_origin"]) world.grid.origin = corner->point();
    within(origin.name, [&] { require(validate(world.grid)); });
    if (const auto edits = root["edits"]) world.edits_file = locate_edits_file(*edits, path);
    parse_ground(root, options, world);
    parse_scenery(root, world);
    parse_grass(root, options, world);
    if (const auto list = root["exclusions"]) {
        for (const Value& table : list->tables("exclusions")) world.exclusions.push_back(parse_exclusion(table, world));
    }
    parse_condition(root, world);
    world.shot = parse_shot(root);
    return world;
}

Result<WorldDescription> parse_world(std::string_view toml, const std::filesystem::path& path,
                                     const WorldOptions& options) {
    return without_exceptions([&]() -> Result<WorldDescription> { return parse_description(toml, path, options); });
}

}  // namespace sward::io
