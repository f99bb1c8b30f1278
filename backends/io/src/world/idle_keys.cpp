// A key that is valid and does nothing is most often a misunderstanding. Refusing it would break saved worlds.
#include "world/idle_keys.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "world/names.hpp"
#include "world/parse.hpp"
#include "world/preset_types.hpp"
#include "world/report.hpp"

namespace sward::io {
namespace {

class IdleKeys {
public:
    IdleKeys(const WorldDescription& world, const std::optional<Rect>& terrain, std::vector<std::string>& notes)
        : world_(world), terrain_(terrain), notes_(notes) {}

    void check(const Value& root) {
        if (const auto terrain = root["terrain"]) check_image(*terrain, world_.terrain->image);
        if (const auto layers = root["layers"]) {
            for (const Value& table : layers->members()) check_layer(table);
        }
        if (const auto wind = root["wind"]) check_wind(*wind);
        const std::vector<Value> types = root["types"]->items();
        for (std::size_t index = 0; index < types.size(); ++index) check_type(types[index], world_.types[index]);
        if (const auto list = root["exclusions"]) {
            const std::vector<Value> tables = list->items();
            for (std::size_t index = 0; index < tables.size(); ++index)
                check_shape(tables[index], "exclusions", world_.exclusions[index].shape,
                            world_.exclusions[index].falloff);
        }
        check_condition(root);
    }

private:
    /// A key gets only the first reason that is found.
    void idle(const std::optional<Value>& table, std::initializer_list<std::string_view> keys, std::string_view why) {
        for (const std::string_view key : keys) {
            const std::optional<Value> value = table ? (*table)[key] : std::nullopt;
            if (value && noted_.insert(&value->node()).second)
                notes_.push_back(text(value->place(), ": ", value->node().key, " has no effect", why));
        }
    }

    void check_image(const Value& table, const ImageOptions& options) {
        if (options.bits == 8) idle(table, {"byte_order"}, " on samples of 8 bits");
    }

    void check_layer(const Value& table) {
        const auto layer = std::ranges::find(world_.layers, table.node().key, &LayerDescription::name);
        const auto id = static_cast<LayerId>(layer - world_.layers.begin());
        const auto uses = [id](const GrassType& type) {
            return type.layer == id || std::ranges::count(type.also_on, id, &LayerBand::layer) > 0 ||
                   std::ranges::count(type.suppressed_by, id) > 0;
        };
        if (std::ranges::none_of(world_.types, uses) && !world_.ground.layers.contains(layer->name)) {
            notes_.push_back(text(table.place(), ": layer ", excerpt(layer->name),
                                  " has no effect on the grass, since no type names it"));
        }
        if (const auto* image = std::get_if<ImageLayer>(&layer->source)) check_image(table, image->image);
        if (const auto* rules = std::get_if<RuleLayer>(&layer->source)) check_rules(table, *rules);
    }

    void check_rules(const Value& table, const RuleLayer& rules) {
        if (rules.fill == 0)
            idle(table, {"height", "height_blend", "slope", "slope_blend", "noise"}, " while fill is 0");
        if (rules.slope && rules.slope->range == Range{0, 90})
            idle(table, {"slope_blend"}, ", since the band holds every slope");
    }

    void check_wind(const Value& table) {
        if (world_.wind.strength == 0)
            idle(table, {"direction", "gustiness", "gust_size", "gust_speed", "flutter"}, " while strength is 0");
        if (world_.wind.gustiness == 0) idle(table, {"gust_size", "gust_speed"}, " while gustiness is 0");
    }

    bool has_one_weight(const GrassType& type) const {
        return is_everywhere(type) && std::ranges::none_of(world_.exclusions, [&](const Exclusion& exclusion) {
                   return exclusion.falloff > 0 &&
                          (exclusion.types.empty() || std::ranges::count(exclusion.types, type.name) > 0);
               });
    }

    void check_type(const Value& table, const GrassType& type) {
        if (has_one_weight(type)) idle(table, {"weight"}, without_layers);
        if (type.rows.spacing == 0)
            idle(table, {"row_direction", "row_width", "row_offset"}, " while row_spacing is 0");
        const auto varieties = table["varieties"];
        for (const Value& one : varieties ? varieties->items() : std::vector<Value>{}) {
            const Variety& variety = *std::ranges::find(type.varieties, one["name"]->string(), &Variety::name);
            if (const auto preset = table["preset"]) check_override(one, preset_type(preset->string()));
            if (variety.density == PerQuality(0.0)) {
                notes_.push_back(text(one.place(), ": variety ", excerpt(variety.name),
                                      " has no effect, since its density is 0 at every quality level"));
            }
            check_look(one["look"], type, variety);
        }
    }

    /// A slip in the name leaves the preset's variety as it was, and grows plain blades among it.
    void check_override(const Value& table, const PresetType& preset) {
        const std::string& name = table["name"]->string();
        const std::vector<std::string_view> names = names_of(preset.type.varieties);
        if (preset.find(name) != nullptr || table["mesh"] || table["card"] ||
            sward::detail::close_names(name, names).empty())
            return;
        notes_.push_back(text(table.place(), ": ", excerpt(name),
                              " is a new variety, and changes none of the preset's; ", advice_on(name, names)));
    }

    void check_look(const std::optional<Value>& table, const GrassType& type, const Variety& variety) {
        const Look& look = world_.appearances[static_cast<std::size_t>(variety.look)].look;
        if (look.mesh) check_mesh_look(table, look);
        for (const Field<Look>& field : look_fields()) {
            if (!look.mesh && std::string_view(field.help).starts_with("Meshes:"))
                idle(table, {field.name}, " on blades, only on a mesh or a card");
        }
        if (look.wash == 0) idle(table, {"wash_colour"}, " while wash is 0");
        if (has_one_weight(type)) idle(table, {"edge_height"}, without_layers);
        if (look.sheen == 0) idle(table, {"roughness"}, " while sheen is 0");
        if (look.thinning == 0) idle(table, {"thin_distance"}, " while thinning is 0");
        const float dryness = in_season(look, world_.season).dryness;
        if (!is_dried(type)) {
            if (look.mesh) idle(table, {"dry_colour"}, " on a mesh or a card until [[dryness]] or a host dries it");
            if (dryness == 0 && (look.mesh || look.dry_tips == 0))
                idle(table, {"dry_colour"},
                     " while dryness and dry_tips are 0, until [[dryness]] or a host dries the grass");
        }
        if (!look.mesh && !look.blade_texture) idle(table, {"texture_blend"}, " on blades without a texture");
        if (look.blade_texture && look.texture_blend == 1)
            idle(table, {"root_colour", "tip_colour"}, " on blades with a texture, while texture_blend is 1");
        if (dryness == 1) idle(table, {"tip_colour"}, " while dryness is 1");
        if (std::ranges::all_of(variety.cull.levels, [](const Cull& cull) { return cull.end == 0; }))
            idle(table, {"far_ground_blend"}, " on a variety that is never culled");
    }

    void check_mesh_look(const std::optional<Value>& table, const Look& look) {
        idle(table, {"height", "width"}, " on a mesh or a card; the variety's scale sizes it");
        idle(table, {"root_colour", "tip_colour"}, " on a mesh or a card, only on blades; tint colours it");
        idle(table, {"lean"}, " on a mesh or a card, only on blades; tilt leans it");
        for (const Field<Look>& field : look_fields()) {
            if (std::string_view(field.help).starts_with("Blades:") && std::string_view(field.name) != "dry_colour")
                idle(table, {field.name}, " on a mesh or a card, only on blades");
        }
        if (look.clump_height == 0 && look.clump_colour == 0)
            idle(table, {"clump_size"}, " while clump_height and clump_colour are 0");
        if (look.mesh->levels.size() < 2)
            idle(table, {"detail_distance", "detail_ratio"}, " on a plant with one level of detail");
    }

    void check_shape(const Value& table, std::string_view name, const Shape& shape, double soft_edge) {
        if (const auto* line = std::get_if<Polyline>(&shape); line && line->points.size() == 2)
            idle(table, {"smooth"}, " on a line of two points");
        if (!terrain_) return;
        const Rect reach{{terrain_->min.x - soft_edge, terrain_->min.z - soft_edge},
                         {terrain_->max.x + soft_edge, terrain_->max.z + soft_edge}};
        if (value_of(Area::create(shape)).touches(reach)) return;
        notes_.push_back(text(table.place(), ": [[", name,
                              "]] has no effect, since its shape is off the terrain, which covers [", terrain_->min.x,
                              ", ", terrain_->min.z, "] to [", terrain_->max.x, ", ", terrain_->max.z, ']'));
    }

    void check_condition(const Value& root) {
        const WorldCondition& condition = world_.condition;
        if (!world_.appearances.empty() && condition.variety_regrowth.size() == world_.appearances.size())
            idle(root, {"regrowth"}, ", since every variety has its own");

        // The marks are in the file's order, so each kind's are in that of its tables.
        std::array<std::vector<Value>, names::marks.size()> tables;
        std::array<std::size_t, names::marks.size()> counts{};
        for (std::size_t kind = 0; kind < tables.size(); ++kind) {
            if (const auto list = root[names::marks[kind]]) tables[kind] = list->items();
        }
        bool marked = false;
        for (const Mark& mark : condition.marks) {
            const auto kind = static_cast<std::size_t>(mark.kind);
            const Value& table = tables[kind].at(counts[kind]++);
            if (mark.image) {
                check_image(table, mark.image->image);
            } else {
                check_shape(table, names::marks[kind], mark.shape, mark.soft_edge);
            }
            if (mark.kind == MarkKind::cut && !grows_back(condition)) idle(table, {"age"}, " while nothing grows back");
            marked = marked || mark.kind != MarkKind::clear;
            if (!marked)
                notes_.push_back(text(table.place(), ": [[clears]] has no effect, since no cut or paint is above it"));
        }
    }

    bool is_dried(const GrassType& type) const {
        return std::ranges::any_of(world_.condition.marks, [&](const Mark& mark) {
            return mark.kind == MarkKind::dryness && mark.amount > 0 &&
                   (mark.types.empty() || std::ranges::count(mark.types, type.name) > 0);
        });
    }

    static bool is_everywhere(const GrassType& type) { return !type.layer && type.suppressed_by.empty(); }
    static constexpr std::string_view without_layers = " in a type with no layer, whose weight is always full";

    const WorldDescription& world_;
    std::optional<Rect> terrain_;  ///< None if it has no edges, or was not read.
    std::vector<std::string>& notes_;
    std::set<const Node*> noted_;
};

}  // namespace

void note_idle_keys(std::string_view toml, World& world) {
    const SourceFile origin{world_name(world.description.path), {}};
    const Node document = parse_document(normalise_text(toml), origin.name);
    IdleKeys(world.description, terrain_edges(world), world.notes).check(Value(document, "the world", origin));
}

}  // namespace sward::io
