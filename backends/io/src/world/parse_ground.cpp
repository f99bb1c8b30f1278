#include <algorithm>

#include "input.hpp"
#include "sward/io/limits.hpp"
#include "world/names.hpp"
#include "world/parse.hpp"
#include "world/scenery_keys.hpp"

namespace sward::io {
namespace {

constexpr Range any_height{-limits::max_height, limits::max_height};

std::optional<TileSet> parse_tiles(const Value& table) {
    const bool tiled = table["tiles"] && table["tiles"]->boolean();
    for (const char* key : {"tile_overlap", "flip_tiles"}) {
        if (table[key] && !tiled) table[key]->refuse(key, " needs tiles = true");
    }
    if (!tiled) return std::nullopt;
    TileSet tiles;
    if (const auto pixels = table["tile_overlap"])
        tiles.overlap = static_cast<int>(pixels->integer({0, limits::max_image_side}));
    if (const auto flip = table["flip_tiles"]) tiles.flipped = flip->boolean();
    return tiles;
}

TerrainDescription parse_terrain(const Value& table) {
    table.expect_table(
        {"heightmap", "spacing", "height", "origin", "no_data", "triangulation", "channel", "flip_rows", "size",
         "byte_order", "bits", "channels", "header", "tiles", "tile_overlap", "flip_tiles", "reading", "encoding"},
        "[terrain]");
    TerrainDescription terrain;
    terrain.heightmap = table.required("heightmap", "[terrain]").path();
    terrain.image = parse_image_options(table, terrain.heightmap);
    if (const auto name = table["encoding"]) {
        terrain.image.encoding = static_cast<HeightEncoding>(name->choice(names::encodings));
        for (const char* key : {"channel", "height", "no_data"}) {
            if (table[key]) table[key]->refuse("encoding says what the colours mean, so leave out ", key);
        }
    }
    if (const auto spacing = table["spacing"]) terrain.spacing = spacing->size(limits::spacing);
    // The file need not use its whole range, so this one is wider than the heights that may come of it.
    if (const auto height = table["height"]) terrain.height = height->range({-1e10, 1e10});
    if (const auto origin = table["origin"]) terrain.origin = origin->point();
    if (const auto value = table["no_data"]) terrain.no_data = value->number({-1.7e308, 1.7e308});
    if (const auto name = table["triangulation"]) {
        terrain.triangulation = static_cast<Triangulation>(name->choice(names::triangulations));
    }
    return terrain;
}

std::optional<Band> parse_band(const Value& table, std::string_view key, Range allowed) {
    const auto range = table[key];
    const auto blend = table[text(key, "_blend")];
    if (blend && !range) blend->refuse(key, "_blend needs ", key, " = [low, high]");
    if (!range) return std::nullopt;
    return Band{range->range(allowed), blend ? blend->number({0, allowed.max}) : 0};
}

NoisePatches parse_noise(const Value& table) {
    table.expect_table({"size", "coverage", "blend", "seed"}, "noise");
    NoisePatches noise;
    if (const auto size = table["size"]) noise.size = size->number({0.01, limits::max_coordinate});
    if (const auto coverage = table["coverage"]) noise.coverage = coverage->number({0, 1});
    if (const auto blend = table["blend"]) noise.blend = blend->number({0, 1});
    if (const auto seed = table["seed"]) noise.seed = seed->bits();
    return noise;
}

RuleLayer parse_rules(const Value& table) {
    RuleLayer rules;
    if (const auto fill = table["fill"]) rules.fill = fill->number({0, 1});
    rules.height = parse_band(table, "height", any_height);
    rules.slope = parse_band(table, "slope", {0, 90});
    if (const auto noise = table["noise"]) rules.noise = parse_noise(*noise);
    return rules;
}

ImageLayer parse_image(const Value& table) {
    ImageLayer layer{.path = table["image"]->path()};
    layer.image = parse_image_options(table, layer.path);
    if (const auto name = table["align"])
        layer.alignment = static_cast<ImageAlignment>(name->choice(names::alignments));
    if (const auto invert = table["invert"]) layer.invert = invert->boolean();
    return layer;
}

LayerDescription parse_layer(const Value& table, const WorldDescription& world) {
    constexpr auto image_keys =
        names::list("image", "channel", "align", "invert", "flip_rows", "size", "byte_order", "bits", "channels",
                    "header", "tiles", "tile_overlap", "flip_tiles", "reading");
    constexpr auto rule_keys = names::list("fill", "height", "height_blend", "slope", "slope_blend", "noise");
    const std::string& name = table.node().key;
    if (table.node().kind != Node::Kind::table) table.refuse("each layer is a table of its own: [layers.NAME]");
    std::vector<std::string_view> keys(image_keys.begin(), image_keys.end());
    keys.insert(keys.end(), rule_keys.begin(), rule_keys.end());
    const bool has_source = std::ranges::any_of(keys, [&](std::string_view key) { return table[key].has_value(); });
    keys.insert(keys.end(), material_keys.begin(), material_keys.end());
    const std::string what = text("layer ", excerpt(name));
    table.expect_table(keys, what);
    if (name.empty() || name.size() > limits::max_name_bytes) {
        table.refuse("a layer's name has 1 to ", limits::max_name_bytes, " bytes");
    }
    if (!has_source) {
        // A layer of the procedural ground can be given a colour, and keep its weights.
        const bool supplied = std::ranges::count(world.layers, name, &LayerDescription::name) > 0;
        if (!supplied || table.node().children.empty()) table.refuse(what, " needs an image, a rule or a fill");
        return {name, SuppliedLayer{}};
    }

    if (const auto image = table["image"]) {
        if (!world.terrain)
            image->refuse("an image layer needs a [terrain] to cover; the procedural ground takes rules");
        for (const std::string_view key : rule_keys) {
            if (const auto rule = table[key]) rule->refuse(what, " has both an image and the rule \"", key, '"');
        }
        return {name, parse_image(table)};
    }
    for (const std::string_view key : image_keys) {
        if (const auto option = table[key]) option->refuse(what, " has \"", key, "\" but no image");
    }
    return {name, parse_rules(table)};
}

}  // namespace

ImageOptions parse_image_options(const Value& table, const std::filesystem::path& file) {
    ImageOptions options{.tiles = parse_tiles(table)};
    if (const auto name = table["channel"]) {
        const bool colour =
            std::ranges::find(names::channels, lower_case(name->node().string)) != names::channels.end();
        if (colour || extension_of(file) != ".exr") {
            options.channel = static_cast<Channel>(name->choice(names::channels) % 4);
        } else {
            options.channel_name = name->name();
        }
    }
    if (const auto count = table["channels"]) options.channels = static_cast<int>(count->integer({1, 4}));
    if (const auto bytes = table["header"]) options.header_bytes = static_cast<std::uint32_t>(bytes->integer({0, 1e9}));
    if (const auto number = table["reading"]) options.reading = static_cast<Reading>(number->integer({1, 2}));
    if (const auto flip = table["flip_rows"]) options.flip_rows = flip->boolean();
    if (const auto name = table["byte_order"])
        options.byte_order = static_cast<ByteOrder>(name->choice(names::byte_orders));
    if (const auto bits = table["bits"]) {
        options.bits = static_cast<int>(bits->integer({8, 32}));
        if (options.bits != 8 && options.bits != 16 && options.bits != 32) bits->expected("8, 16 or 32");
    }
    if (const auto size = table["size"]) {
        const Vec2d sides = size->size({1, limits::max_image_side});
        options.size = {static_cast<std::uint32_t>(sides.x), static_cast<std::uint32_t>(sides.z)};
        if ((*options.size)[0] != sides.x || (*options.size)[1] != sides.z) size->expected("whole numbers of pixels");
    }
    return options;
}

void parse_ground(const Value& root, const WorldOptions& options, WorldDescription& world) {
    if (const auto terrain = root["terrain"]) {
        world.terrain = parse_terrain(*terrain);
    } else {
        for (const std::string& name : options.procedural.layers) world.layers.push_back({name, SuppliedLayer{}});
    }
    const auto layers = root["layers"];
    if (!layers) return;
    for (const Value& table : layers->members()) {
        LayerDescription layer = parse_layer(table, world);
        if (auto material = parse_material(table)) world.ground.layers[layer.name] = *std::move(material);
        const auto same = [&](const LayerDescription& other) { return other.name == layer.name; };
        if (const auto supplied = std::find_if(world.layers.begin(), world.layers.end(), same);
            supplied != world.layers.end()) {
            *supplied = std::move(layer);
        } else {
            if (world.layers.size() == limits::max_layers) table.refuse("the limit is ", limits::max_layers, " layers");
            world.layers.push_back(std::move(layer));
        }
    }
}

}  // namespace sward::io
