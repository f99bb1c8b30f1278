#include "world/write.hpp"

#include <algorithm>

#include "failure.hpp"
#include "folder_lock.hpp"
#include "input.hpp"
#include "sward/io/fields.hpp"
#include "world/marks.hpp"
#include "world/names.hpp"
#include "world/parse.hpp"
#include "world/plant_keys.hpp"
#include "world/preset_types.hpp"
#include "world/scenery_keys.hpp"
#include "world/toml_writer.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

template <class Enum, class Names>
std::optional<std::string_view> name_of(std::optional<Enum> value, const Names& names) {
    return value ? std::optional(names.at(static_cast<std::size_t>(*value))) : std::nullopt;
}

class Writer : TomlWriter {
public:
    Writer(const WorldDescription& world, const Comments& comments) : TomlWriter(comments), world_(world) {}

    std::string write() && {
        key("format", world_format);
        key("seed", world_.grid.seed);
        key("cell_size", world_.grid.cell_size, Grid{}.cell_size);
        key("grid_origin", world_.grid.origin, Grid{}.origin);
        key("regrowth", world_.condition.regrowth);
        write_season();
        if (!world_.edits_file.empty()) key("edits", RawToml{spell_path(target_of(world_.path), world_.edits_file)});
        if (world_.types.empty()) key("types", RawToml{"[]"});
        if (world_.terrain) write_terrain(*world_.terrain);
        write_ground_colours(world_.ground);
        for (const LayerDescription& layer : world_.layers) {
            table(text("[layers.", spell_key(layer.name), ']'), text("/layers/", layer.name));
            if (const auto* rules = std::get_if<RuleLayer>(&layer.source)) write_rules(*rules);
            if (const auto* image = std::get_if<ImageLayer>(&layer.source)) write_image_layer(*image);
            if (world_.ground.layers.contains(layer.name)) write_material(world_.ground.layers.at(layer.name));
        }
        write_light(world_.light);
        table("[wind]", "/wind");
        fields(wind_fields(), world_.wind, Wind{});
        for (const GrassType& type : world_.types) write_type(type);
        for (std::size_t index = 0; index < world_.exclusions.size(); ++index) {
            table("[[exclusions]]", text("/exclusions/", index));
            write_shape(world_.exclusions[index].shape);
            key("falloff", world_.exclusions[index].falloff, 0.0);
            write_type_names(world_.exclusions[index].types);
        }
        write_marks();
        write_shot();
        return finish();
    }

private:
    void write_season() {
        const float phase = world_.season.phase;
        for (std::size_t index = 0; index < names::seasons.size(); ++index) {
            if (phase == static_cast<float>(index)) return key("season", names::seasons[index], names::seasons[1]);
        }
        key("season", phase);
    }

    void path(std::string_view name, const fs::path& file) { key(name, RawToml{spell_path(world_.path, file)}); }

    template <class Owner>
    void fields(std::span<const Field<Owner>> all, const Owner& owner, const Owner& usual) {
        for (const Field<Owner>& field : all) {
            std::visit([&](auto member) { this->key(field.name, owner.*member, usual.*member); }, field.member);
        }
    }

    template <class Owner>
    void fields(std::span<const GrassField<Owner>> all, const Owner& original, const Owner& defaults) {
        Owner owner = original;  // A field gives a pointer to write through.
        Owner usual = defaults;
        for (const GrassField<Owner>& field : all) {
            std::visit([&]<class T>(T* value) { this->key(field.name, *value, *std::get<T*>(field.of(usual))); },
                       field.of(owner));
        }
    }

    void write_image_options(const ImageOptions& options) {
        key("channel", name_of(options.channel, names::channels));
        if (!options.channel_name.empty()) key("channel", std::string_view(options.channel_name));
        key("encoding", name_of(options.encoding, names::encodings));
        key("flip_rows", options.flip_rows, false);
        if (options.size) key("size", list_of(*options.size));
        key("bits", options.bits);
        key("byte_order", name_of(options.byte_order, names::byte_orders));
        key("channels", options.channels);
        key("header", options.header_bytes);
        key("tiles", options.tiles.has_value(), false);
        if (options.tiles) {
            key("tile_overlap", options.tiles->overlap);
            key("flip_tiles", options.tiles->flipped);
        }
        if (options.reading) key("reading", static_cast<int>(*options.reading));
    }

    void write_terrain(const TerrainDescription& terrain) {
        table("[terrain]", "/terrain");
        path("heightmap", terrain.heightmap);
        write_image_options(terrain.image);
        if (terrain.spacing && terrain.spacing->x == terrain.spacing->z) {
            key("spacing", terrain.spacing->x);
        } else {
            key("spacing", terrain.spacing);
        }
        key("height", terrain.height);
        key("origin", terrain.origin);
        key("no_data", terrain.no_data);
        key("triangulation", *name_of(std::optional(terrain.triangulation), names::triangulations),
            names::triangulations[0]);
    }

    void write_image_layer(const ImageLayer& layer) {
        path("image", layer.path);
        write_image_options(layer.image);
        key("align", name_of(layer.alignment, names::alignments));
        key("invert", layer.invert, false);
    }

    void write_region(const std::optional<Rect>& rect) {
        if (rect) key("region", RawToml{list(rect->min.x, rect->min.z, rect->max.x, rect->max.z)});
    }

    void write_material(const GroundMaterial& material) {
        key("colour", material.colour);
        if (!material.texture) return;
        path("texture", material.texture->path);
        key("texture_size", material.texture_size, GroundMaterial{}.texture_size);
        key("shuffle", material.shuffle, true);
    }

    void write_ground_colours(const GroundColours& colours) {
        for (const auto& [layer, material] : colours.layers) {
            if (std::ranges::count(world_.layers, layer, &LayerDescription::name) == 0)
                fail("the ground has a colour for \"", layer, "\", which is not a layer of the world");
        }
        table("[ground]", "/ground");
        if (colours.map) {
            path("colour_map", colours.map->image.path);
            write_image_options(colours.map->image.image);
            write_region(colours.map->region);
        }
        if (colours.base) write_material(*colours.base);
    }

    void write_light(const Light& light) {
        const Light usual;
        table("[light]", "/light");
        key("look", *name_of(std::optional(light.look), daylights), *name_of(std::optional(usual.look), daylights));
        key("sun_azimuth", light.sun_azimuth);
        key("sun_elevation", light.sun_elevation);
        for (const LightKey& one : light_keys) key(one.name, light.*one.member, usual.*one.member);
    }

    void write_band(std::string_view name, const std::optional<Band>& band) {
        if (!band) return;
        key(name, band->range);
        key(text(name, "_blend"), band->blend, 0.0);
    }

    void write_rules(const RuleLayer& rules) {
        key("fill", rules.fill, rules.height || rules.slope || rules.noise ? 1.0 : -1.0);
        write_band("height", rules.height);
        write_band("slope", rules.slope);
        if (const auto& noise = rules.noise) {
            inline_table("noise", RawToml{text("{ size = ", spell(noise->size), ", coverage = ", spell(noise->coverage),
                                               ", blend = ", spell(noise->blend),
                                               noise->seed != 0 ? ", seed = " + spell(noise->seed) : "", " }")});
        }
    }

    const std::string& layer_name(LayerId id) const {
        const auto index = static_cast<std::size_t>(id);
        if (index >= world_.layers.size()) fail("a type names layer ", index, " of ", world_.layers.size());
        return world_.layers[index].name;
    }

    void write_layers_of(const GrassType& type) {
        const auto numbers = [](ValueBand band) { return RawToml{text('[', int{band.min}, ", ", int{band.max}, ']')}; };
        const auto entry = [&](const LayerBand& one) {
            const std::string name = in_quotes(layer_name(one.layer));
            return RawToml{one.band ? text("{ name = ", name, ", band = ", numbers(*one.band).text, " }") : name};
        };
        if (type.also_on.empty()) {
            key("layer", layer_name(*type.layer));
            if (type.band) key("band", numbers(*type.band));
            return;
        }
        std::vector entries{entry({*type.layer, type.band})};
        for (const LayerBand& more : type.also_on) entries.push_back(entry(more));
        key("layer", list_of(entries));
    }

    void write_type(const GrassType& type) {
        const std::string place = text("/types/", type.name);
        table("[[types]]", place);
        key("name", type.name);
        const std::optional<PresetType> preset = preset_behind(world_, type);
        if (preset) key("preset", preset->type.name);
        if (preset && !preset->without.empty()) key("without", list_of(preset->without));
        if (type.layer) write_layers_of(type);
        std::vector<std::string_view> suppressors;
        suppressors.reserve(type.suppressed_by.size());
        for (const LayerId id : type.suppressed_by) suppressors.emplace_back(layer_name(id));
        if (!suppressors.empty()) key("suppressed_by", list_of(suppressors));
        fields(type_fields(), type, preset ? preset->type : GrassType{});
        if (type.varieties.empty()) key("varieties", RawToml{"[]"});
        for (const Variety& variety : type.varieties)
            write_variety(type, variety, text(place, "/varieties/", variety.name), preset);
    }

    std::optional<double> regrowth_of(const GrassType& type, const Variety& variety) const {
        const auto own = world_.condition.variety_regrowth.find(variety_id(type, variety));
        return own == world_.condition.variety_regrowth.end() ? std::nullopt : std::optional(own->second);
    }

    void write_variety(const GrassType& type, const Variety& variety, const std::string& place,
                       const std::optional<PresetType>& preset) {
        const auto index = static_cast<std::size_t>(variety.look);
        if (index >= world_.appearances.size()) fail("variety \"", variety.name, "\" has no appearance");
        const Appearance& appearance = world_.appearances[index];
        const Variety* inherited = preset ? preset->find(variety.name) : nullptr;
        Appearance usual = inherited != nullptr ? preset->appearance_of(*inherited) : Appearance{};
        if (std::holds_alternative<Blades>(usual.plant) && !std::holds_alternative<Blades>(appearance.plant))
            usual.look = mesh_look(nullptr);
        const std::size_t before = size();
        table("[[types.varieties]]", place);
        key("name", variety.name);
        const std::size_t named = size();
        if (variety.id) key("id", static_cast<std::uint64_t>(*variety.id));
        if (const auto* builtin = std::get_if<BuiltinPlant>(&appearance.plant);
            builtin != nullptr && (appearance.plant != usual.plant || was_typed("mesh")))
            key("mesh", text(names::builtin_prefix, builtin->name));
        if (const auto* mesh = std::get_if<MeshPlant>(&appearance.plant)) write_mesh_plant(*mesh);
        if (const auto* blades = std::get_if<Blades>(&appearance.plant); blades != nullptr && !blades->texture.empty())
            path("texture", blades->texture);
        if (const auto* card = std::get_if<CardPlant>(&appearance.plant)) {
            path("card", card->path);
            key("card_height", card->height, CardPlant{}.height);
            key("card_count", card->count, CardPlant{}.count);
        }
        fields(variety_fields(), variety, inherited != nullptr ? *inherited : Variety{});
        key("regrowth", regrowth_of(type, variety));
        const bool has_table = was_typed();
        table("[types.varieties.look]", place + "/look");
        fields(look_fields(), appearance.look, usual.look);
        // A preset's variety that is as it came needs no table.
        if (inherited != nullptr && size() == named && !has_table) truncate(before);
    }

    void write_mesh_plant(const MeshPlant& plant) {
        path("mesh", plant.path);
        key("root", name_of(plant.root, plant_roots));
        if (plant.nodes.size() == 1) key("node", std::string_view(plant.nodes.front()));
        if (plant.nodes.size() > 1) key("node", list_of(plant.nodes));
        key("variants", plant.variants && plant.nodes.empty(), false);
        key("vertex_colours", plant.vertex_colours);
        if (!plant.texture.empty()) path("texture", plant.texture);
    }

    void write_shape(const Shape& shape) {
        key("shape", names::shapes[shape.index()]);
        if (const auto* box = std::get_if<RotatedBox>(&shape)) {
            key("centre", box->centre);
            key("size", Vec2d{2 * box->half_size.x, 2 * box->half_size.z});
            key("yaw", box->yaw, 0.0);
        } else if (const auto* circle = std::get_if<Circle>(&shape)) {
            key("centre", circle->centre);
            key("radius", circle->radius);
        } else if (const auto* polyline = std::get_if<Polyline>(&shape)) {
            key("points", list_of(polyline->points));
            key("width", polyline->width);
            key("smooth", polyline->smooth, false);
        } else {
            key("points", list_of(std::get<Polygon>(shape).points));
            key("smooth", std::get<Polygon>(shape).smooth, false);
        }
    }

    void write_type_names(const std::vector<std::string>& types) {
        if (!types.empty()) key("types", list_of(types));
    }

    void write_marks() {
        std::array<std::size_t, names::marks.size()> counts{};
        for (const Mark& mark : world_.condition.marks) {
            const auto kind = static_cast<std::size_t>(mark.kind);
            table(mark_header(mark.kind), text('/', names::marks.at(kind), '/', counts.at(kind)++));
            if (mark.image) {
                path("image", mark.image->path);
                write_image_options(mark.image->image);
                write_region(mark.image->region);
            } else {
                write_shape(mark.shape);
                key("soft_edge", mark.soft_edge, 0.0);
                if (mark.kind == MarkKind::tint) key("colour", mark.colour);
            }
            const std::string_view amount = amount_key(mark.kind);
            if (mark.image && mark.kind == MarkKind::height_scale) {
                key(amount, Range{mark.image->black, mark.amount});
            } else if (!amount.empty()) {
                key(amount, mark.amount);
            }
            key("age", mark.age);
            write_type_names(mark.types);
        }
    }

    void write_shot() {
        for (const NamedCamera& camera : world_.shot.cameras) {
            table("[[cameras]]", text("/cameras/", camera.name));
            key("name", camera.name);
            key("position", RawToml{list(camera.position.x, camera.position.y, camera.position.z)});
            key("above_ground", camera.above_ground, false);
            key("yaw", camera.yaw, 0.0);
            key("pitch", camera.pitch, 0.0);
            key("fov", camera.fov);
        }
        for (std::size_t index = 0; index < world_.shot.strokes.size(); ++index) {
            const TimedStroke& stroke = world_.shot.strokes[index];
            table("[[strokes]]", text("/strokes/", index));
            key("tool", name_of(std::optional(stroke.tool), names::stroke_tools));
            key("points", list_of(stroke.points));
            key("time", stroke.time);
            key("radius", stroke.radius);
            key(stroke_amount_key(stroke.tool), stroke.amount);
        }
    }

    const WorldDescription& world_;
};

}  // namespace

void check_world_name(const fs::path& path) {
    if (extension_of(path) != ".toml") fail(path, ": a world file's name must end in .toml");
}

std::string spell_path(const fs::path& world, const fs::path& file) {
    const auto resolved = [](const fs::path& of) { return fs::weakly_canonical(fs::absolute(of).parent_path()); };
    const fs::path from = resolved(world);
    const fs::path to = resolved(file) / file.filename();
    const bool apart = from.has_relative_path() && *from.relative_path().begin() != *to.relative_path().begin();
    return in_quotes(to_utf8(apart ? to : to.lexically_proximate(from)));
}

std::string write_description(const WorldDescription& world, const Comments& comments) {
    return Writer(world, comments).write();
}

}  // namespace sward::io
