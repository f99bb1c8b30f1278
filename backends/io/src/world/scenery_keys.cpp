#include "world/scenery_keys.hpp"

#include "world/parse.hpp"

namespace sward::io {
namespace {

void parse_ground_colours(const Value& table, WorldDescription& world) {
    constexpr auto map_keys = names::list("region", "flip_rows", "tiles", "tile_overlap", "flip_tiles");
    std::vector<std::string_view> keys{"colour_map"};
    keys.insert(keys.end(), map_keys.begin(), map_keys.end());
    keys.insert(keys.end(), material_keys.begin(), material_keys.end());
    table.expect_table(keys, "[ground]");
    world.ground.base = parse_material(table);

    const std::optional<Value> file = table["colour_map"];
    if (!file) {
        for (const std::string_view key : map_keys) {
            if (const auto option = table[key]) option->refuse("[ground] has \"", key, "\" but no colour_map");
        }
        return;
    }
    ColourMap& map = world.ground.map.emplace(ColourMap{{file->path(), parse_image_options(table, file->path())}});
    if (const auto region = table["region"]) map.region = parse_region(*region);
    if (!map.region && !world.terrain)
        file->refuse("there is no heightmap for colour_map to cover, so [ground] needs region = [x0, z0, x1, z1]");
}

Light parse_light(const Value& table) {
    std::vector<std::string_view> keys{"look", "sun_azimuth", "sun_elevation"};
    for (const LightKey& key : light_keys) keys.push_back(key.name);
    table.expect_table(keys, "[light]");
    Light light;
    if (const auto name = table["look"]) light.look = static_cast<Daylight>(name->choice(daylights));
    if (const auto angle = table["sun_azimuth"]) light.sun_azimuth = static_cast<float>(angle->number({-360, 360}));
    if (const auto angle = table["sun_elevation"]) light.sun_elevation = static_cast<float>(angle->number({-6, 90}));
    for (const LightKey& key : light_keys) {
        if (const auto value = table[key.name]) light.*key.member = static_cast<float>(value->number(key.range));
    }
    return light;
}

}  // namespace

std::optional<GroundMaterial> parse_material(const Value& table) {
    GroundMaterial material;
    if (const auto colour = table["colour"]) material.colour = parse_colour(*colour);
    if (const auto file = table["texture"]) material.texture = GroundImage{file->path()};
    for (const char* key : {"texture_size", "shuffle"}) {
        if (const auto option = table[key]; option && !material.texture) option->refuse(key, " needs a texture");
    }
    if (const auto size = table["texture_size"]) material.texture_size = size->number({0.01, 10'000});
    if (const auto shuffle = table["shuffle"]) material.shuffle = shuffle->boolean();
    return material.colour || material.texture ? std::optional(material) : std::nullopt;
}

void parse_scenery(const Value& root, WorldDescription& world) {
    if (const auto table = root["ground"]) parse_ground_colours(*table, world);
    if (const auto table = root["light"]) world.light = parse_light(*table);
}

}  // namespace sward::io
