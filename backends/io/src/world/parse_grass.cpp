#include <algorithm>
#include <cmath>
#include <set>

#include "sward/io/fields.hpp"
#include "sward/presets.hpp"
#include "world/names.hpp"
#include "world/parse.hpp"
#include "world/plant_keys.hpp"
#include "world/preset_types.hpp"
#include "world/type_layers.hpp"

namespace sward::io {
namespace {

void read(const Value& value, Range, bool& out) { out = value.boolean(); }
void read(const Value& value, Range allowed, double& out) { out = value.number(allowed); }

void read(const Value& value, Range allowed, float& out) {
    // A limit of 0.1F must let 0.1 in, so it is the float that is checked.
    const double typed = value.node().number;
    const bool fits = value.node().is_number() && std::abs(typed) < 1e30 && static_cast<float>(typed) >= allowed.min &&
                      static_cast<float>(typed) <= allowed.max;
    out = static_cast<float>(fits ? typed : value.number(allowed));
}

void read(const Value& value, Range allowed, Range& out) { out = value.range(allowed); }

void read(const Value& value, Range allowed, Cull& out) {
    const auto [start, end] = value.pair(allowed, "[start, end]");
    if (end != 0 && start > end) value.refuse("cull must be [start, end], and ", start, " is beyond ", end);
    out = {start, end};
}

template <class T>
void read(const Value& value, Range allowed, PerQuality<T>& out) {
    const Node& node = value.node();
    const bool listed = node.kind == Node::Kind::array &&
                        (std::is_same_v<T, double> || (!node.children.empty() && !node.children[0].is_number()));
    if (listed && node.children.size() != quality_levels)
        value.expected("one value, or one for each of the 4 quality levels");
    for (std::size_t level = 0; level < quality_levels; ++level) {
        read(listed ? value.items()[level] : value, allowed, out.levels[level]);
    }
}

float linear_from_srgb(std::uint32_t byte) {
    const float value = static_cast<float>(byte & 0xFF) / 255;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

void read(const Value& value, Range allowed, Rgb& out) {
    if (const std::string& hex = value.node().string; hex.size() == 7 && hex[0] == '#') {
        std::uint32_t code = 0;
        if (std::from_chars(hex.data() + 1, hex.data() + 7, code, 16).ptr == hex.data() + 7) {
            out = {linear_from_srgb(code >> 16), linear_from_srgb(code >> 8), linear_from_srgb(code)};
            return;
        }
    }
    if (value.node().kind != Node::Kind::array || value.node().children.size() != 3) {
        value.expected("linear [r, g, b] or sRGB \"#rrggbb\"");
    }
    const std::vector<Value> channels = value.items();
    read(channels[0], allowed, out.r);
    read(channels[1], allowed, out.g);
    read(channels[2], allowed, out.b);
}

template <class Owner>
void read_fields(const Value& table, std::span<const GrassField<Owner>> fields, Owner& owner) {
    for (const GrassField<Owner>& field : fields) {
        const auto value = table[field.name];
        if (!value) continue;
        if (value->node().is_number() && std::string_view(field.name) == "scale") {
            const double scale = value->number(field.range);
            *std::get<Range*>(field.of(owner)) = {scale, scale};
        } else {
            std::visit([&](auto* out) { read(*value, field.range, *out); }, field.of(owner));
        }
    }
}

template <class Owner>
void read_table(const Value& table, std::span<const Field<Owner>> fields, std::string_view what, Owner& owner) {
    table.expect_table(names_of(fields), what);
    for (const Field<Owner>& field : fields) {
        const auto value = table[field.name];
        if (value) std::visit([&](auto member) { read(*value, {field.min, field.max}, owner.*member); }, field.member);
    }
}

template <class Fields>
std::vector<std::string_view> keys_of(const Fields& fields, std::initializer_list<std::string_view> others) {
    std::vector<std::string_view> keys = names_of(fields);
    keys.insert(keys.end(), others);
    return keys;
}

PlantSource parse_plant(const Value& table, const WorldOptions& options) {
    const auto mesh = table["mesh"];
    if (const auto card = table["card"]) {
        if (mesh)
            card->refuse(
                "a variety has a mesh or a card, not both: to put the image on the mesh, write texture = instead of "
                "card =");
        CardPlant plant{.path = card->path()};
        if (const auto height = table["card_height"]) plant.height = height->number({0.001, 100});
        if (const auto count = table["card_count"]) plant.count = static_cast<std::uint32_t>(count->integer({1, 8}));
        return plant;
    }
    for (const char* key : {"card_height", "card_count"}) {
        if (const auto value = table[key]) value->refuse(key, " needs card = \"IMAGE\"");
    }
    if (!mesh) return Blades{};
    if (!mesh->string().starts_with(names::builtin_prefix)) return parse_mesh_plant(table);

    std::vector<std::string> spelt;
    for (const std::string_view name : builtin_plant_names()) spelt.push_back(text(names::builtin_prefix, name));
    for (const std::string& name : options.builtin_plants) {
        std::string own = text(names::builtin_prefix, name);
        if (std::ranges::find(spelt, own) == spelt.end()) spelt.push_back(std::move(own));
    }
    const std::vector<std::string_view> known(spelt.begin(), spelt.end());
    return BuiltinPlant{spelt[mesh->name_among(known, "built-in plant")].substr(names::builtin_prefix.size())};
}

/// Reads onto what is there already, which may be a preset's.
void parse_appearance(const Value& table, const WorldOptions& options, Appearance& appearance) {
    if (PlantSource plant = parse_plant(table, options); !std::holds_alternative<Blades>(plant)) {
        if (std::holds_alternative<Blades>(appearance.plant)) appearance.look = mesh_look(nullptr);
        appearance.plant = std::move(plant);
    }
    if (auto* blades = std::get_if<Blades>(&appearance.plant)) {
        if (const auto texture = table["texture"]) blades->texture = texture->path();
    }
    check_mesh_file_keys(table, appearance.plant);
    if (const auto look = table["look"]) read_table(*look, look_fields(), "a look", appearance.look);
}

/// `inherited` has the preset's varieties that no table has changed yet.
void parse_variety(const Value& table, const WorldOptions& options, std::set<std::string>& inherited,
                   WorldDescription& world) {
    auto keys =
        keys_of(variety_fields(), {"name", "id", "mesh", "card", "card_height", "card_count", "look", "regrowth"});
    keys.insert(keys.end(), mesh_file_keys.begin(), mesh_file_keys.end());
    for (const Field<Look>& field : look_fields()) {
        const auto stray = table[field.name];
        if (stray)
            stray->refuse("unknown key \"", field.name, "\" in a variety; did you mean \"look.", field.name, "\"?");
    }
    table.expect_table(keys, "a variety");

    const std::string& name = table.required("name", "a variety").name();
    std::vector<Variety>& varieties = world.types.back().varieties;
    const bool changes = inherited.erase(name) > 0;
    if (!changes) {
        if (world.appearances.size() == limits::max_varieties)
            table.refuse("the limit is ", limits::max_varieties, " varieties");
        varieties.push_back({.name = name, .look = LookHandle{world.appearances.size()}});
        world.appearances.emplace_back();
    }
    Variety& variety = changes ? *std::ranges::find(varieties, name, &Variety::name) : varieties.back();
    if (const auto id = table["id"]) variety.id = VarietyId{id->bits()};
    read_fields(table, variety_fields(), variety);
    if (const auto seconds = table["regrowth"])
        world.condition.variety_regrowth[variety_id(world.types.back(), variety)] = parse_regrowth(*seconds);
    parse_appearance(table, options, world.appearances[static_cast<std::size_t>(variety.look)]);
    // Checking as it grows puts the core's verdict at the line that brought it on.
    within(table.place(), [&] { require(validate(world.types)); });
}

/// Starts the newest type from its preset, and returns the names of the varieties that it got.
std::set<std::string> parse_preset(const Value& table, WorldDescription& world) {
    const auto name = table["preset"];
    const auto without = table["without"];
    GrassType& type = world.types.back();
    if (!name) {
        if (without) without->refuse("without needs preset = \"NAME\"");
        type.name = table.required("name", "a type").name();
        return {};
    }
    const std::string& typed = name->name();
    if (std::ranges::count(preset_names(), british(typed)) == 0) name->name_among(preset_names(), "preset");
    const PresetType preset = preset_type(typed);
    type = preset.type;
    if (const auto own = table["name"]) type.name = own->name();
    world.presets[type.name] = preset.type.name;

    const std::vector<std::string_view> all = names_of(preset.type.varieties);
    std::set<std::string> kept(all.begin(), all.end());
    for (const Value& one : without ? one_or_many(*without) : std::vector<Value>{})
        kept.erase(std::string(all[one.name_among(all, "variety")]));
    std::erase_if(type.varieties, [&](const Variety& variety) { return !kept.contains(variety.name); });
    for (Variety& variety : type.varieties) {
        world.appearances.push_back(preset.appearance_of(variety));
        variety.look = LookHandle{world.appearances.size() - 1};
    }
    if (world.appearances.size() > limits::max_varieties)
        name->refuse("the limit is ", limits::max_varieties, " varieties");
    return kept;
}

void parse_type(const Value& table, const WorldOptions& options, WorldDescription& world) {
    table.expect_table(
        keys_of(type_fields(), {"name", "preset", "without", "layer", "band", "suppressed_by", "varieties"}), "a type");
    if (world.types.size() == limits::max_varieties) table.refuse("the limit is ", limits::max_varieties, " types");
    GrassType& type = world.types.emplace_back();
    std::set<std::string> inherited = parse_preset(table, world);
    parse_type_layers(table, world, type);
    read_fields(table, type_fields(), type);
    within(table.place(), [&] { require(validate(world.types)); });

    const auto varieties = table["varieties"];
    if (!varieties && !inherited.empty()) return;
    if (!varieties) table.refuse("type \"", type.name, "\" has no [[types.varieties]], so nothing would grow");
    for (const Value& variety : varieties->tables("types.varieties")) parse_variety(variety, options, inherited, world);
}

Season parse_season(const Value& value) {
    Season season;
    if (value.node().is_number()) {
        read(value, {Season::spring, Season::next_spring}, season.phase);
    } else if (value.node().kind == Node::Kind::string) {
        season.phase = static_cast<float>(value.name_among(names::seasons, "season"));
    } else {
        value.expected("\"spring\", \"summer\", \"autumn\", \"frost\" or a number from 0 to 4");
    }
    return season;
}

}  // namespace

Rgb parse_colour(const Value& value) {
    Rgb colour;
    read(value, {0, 1}, colour);
    return colour;
}

void parse_grass(const Value& root, const WorldOptions& options, WorldDescription& world) {
    const auto types = root["types"];
    if (!types) root.refuse("the world has no [[types]], so nothing would grow");
    for (const Value& table : types->tables("types")) parse_type(table, options, world);
    if (const auto wind = root["wind"]) read_table(*wind, wind_fields(), "[wind]", world.wind);
    if (const auto season = root["season"]) world.season = parse_season(*season);
}

}  // namespace sward::io
