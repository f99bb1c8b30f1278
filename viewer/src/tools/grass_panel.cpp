#include <sward/presets.hpp>

#include "tools/panels.hpp"
#include "tools/widgets.hpp"

namespace sward::viewer {
namespace {

bool edit_layers(GrassType& type, const std::vector<io::LayerDescription>& layers) {
    bool changed = false;
    const char* everywhere = "(everywhere)";
    if (ImGui::BeginCombo("Layer",
                          type.layer ? layers[static_cast<std::size_t>(*type.layer)].name.c_str() : everywhere)) {
        for (std::size_t i = 0; i <= layers.size(); ++i) {
            const auto layer = i < layers.size() ? std::optional(static_cast<LayerId>(i)) : std::nullopt;
            if (!ImGui::Selectable(layer ? layers[i].name.c_str() : everywhere, layer == type.layer)) continue;
            type.layer = layer;
            if (!layer) {
                type.band.reset();
                type.also_on.clear();
            }
            changed = true;
        }
        ImGui::EndCombo();
    }

    std::string names;
    for (const LayerId layer : type.suppressed_by) names += layers[static_cast<std::size_t>(layer)].name + " ";
    if (ImGui::BeginCombo("Suppressed by", names.empty() ? "(none)" : names.c_str())) {
        for (std::size_t i = 0; i < layers.size(); ++i) {
            changed |= edit_membership(layers[i].name.c_str(), type.suppressed_by, static_cast<LayerId>(i));
        }
        ImGui::EndCombo();
    }
    return changed;
}

/// Where each group of the look's fields begins.
constexpr std::pair<std::string_view, const char*> look_groups[] = {
    {"height", "Shape"},     {"clump_size", "Clumps"},        {"root_colour", "Colour"}, {"occlusion", "Light"},
    {"stiffness", "Motion"}, {"detail_distance", "Distance"}, {"veins", "Surface"},      {"tint", "Each plant"}};

bool edit_look(Look& look) {
    bool changed = false;
    bool open = true;
    ImGui::PushID("look");
    for (const Field<Look>& field : look_fields()) {
        for (const auto& [first, title] : look_groups) {
            if (first == field.name) open = ImGui::CollapsingHeader(title);
        }
        const bool is_idle = std::string_view(field.help).starts_with(look.mesh ? "Blades" : "Meshes");
        if (open && !is_idle) changed |= edit_field(field, look);
    }
    ImGui::PopID();
    return changed;
}

void show_list(const io::WorldDescription& world, VarietyPlace& chosen) {
    float count = 0;
    for (const GrassType& type : world.types) count += static_cast<float>(type.varieties.size());
    const float lines = std::clamp(count, 2.0F, 6.0F) + 0.4F;
    if (!ImGui::BeginListBox("##varieties", {-1, lines * ImGui::GetTextLineHeightWithSpacing()})) return;
    for (std::size_t type = 0; type < world.types.size(); ++type) {
        for (std::size_t index = 0; index < world.types[type].varieties.size(); ++index) {
            const Variety& variety = world.types[type].varieties[index];
            ImGui::PushID(full_name(world.types[type], variety).c_str());
            if (ImGui::Selectable(variety.name.c_str(), chosen == VarietyPlace{type, index})) chosen = {type, index};
            ImGui::SameLine(std::max(em(11), ImGui::CalcTextSize(variety.name.c_str()).x + em(1)));
            ImGui::TextDisabled("%s", world.types[type].name.c_str());
            ImGui::PopID();
        }
    }
    ImGui::EndListBox();
}

bool edit_list(io::WorldDescription& world, VarietyPlace& chosen) {
    const bool any = nearest_place(world, chosen).has_value();
    const float width = share_of_line(3);
    const bool add = ImGui::Button("New type", {width, 0});
    explain("Plain blades, in a type of their own that can follow another layer.");
    ImGui::BeginDisabled(!any);
    ImGui::SameLine();
    const bool duplicate = ImGui::Button("Duplicate", {width, 0});
    explain("Another variety of the same type, with a pattern of its own.");
    ImGui::SameLine();
    const bool remove = ImGui::Button("Remove", {width, 0});
    ImGui::EndDisabled();

    if (add) chosen = add_type(world, std::nullopt);
    if (duplicate) chosen = duplicate_variety(world, chosen);
    if (remove) remove_variety(world, chosen);
    return add || duplicate || remove;
}

/// Returns the name of the plant that the user asks for, if any.
std::optional<std::string> choose_plant(Session& session, const io::PlantSource& plant) {
    const std::string now = plant_name(plant);
    std::optional<std::string> asked;
    if (ImGui::BeginCombo("Plant", std::filesystem::path(now).filename().c_str())) {
        if (ImGui::Selectable("From a file..."))
            session.toolbox().plant_dialog.open(session.document().source().parent_path(), plant_extensions);
        explain("A glTF plant or a PNG card. One that is dropped on the window becomes a new variety.");
        std::vector<std::string> names{plant_name(io::Blades{})};
        for (const std::string_view name : builtin_plant_names())
            names.push_back(plant_name(io::BuiltinPlant{std::string(name)}));
        for (const std::string& name : names) {
            if (ImGui::Selectable(name.c_str(), name == now)) asked = name;
        }
        ImGui::EndCombo();
    }
    return asked;
}

/// A drag from 0 jumps to the least value that is allowed, and back. The rows narrow to fit their spacing.
void keep_allowed(Rows& rows, const Rows& before) {
    const auto jump = [](double& value, double was, double least) {
        if (value > 0 && value < least) value = value > was ? least : 0;
    };
    jump(rows.spacing, before.spacing, 0.1);
    jump(rows.width, before.width, 0.01);
    if (rows.spacing > 0) rows.width = std::min(rows.width, 0.8 * rows.spacing);
}

bool edit_type(Session& session, io::WorldDescription& world, std::size_t index) {
    GrassType& type = world.types[index];
    if (!ImGui::CollapsingHeader(("Type: " + type.name + "###type").c_str())) return false;
    hint("Where all of this type's varieties grow.");
    std::string name = type.name;
    bool changed = edit_text("Name##type", name, true) && session.accepts(rename_type(world, index, name));
    changed |= edit_layers(type, world.layers);
    const Rows rows_before = type.rows;
    changed |= edit_fields(io::type_fields(), type, session.settings().grass.quality);
    keep_allowed(type.rows, rows_before);
    return changed;
}

bool edit_placement(Variety& variety, int quality) {
    if (!ImGui::CollapsingHeader("Placement")) return false;
    hint("A row of four has a number for each quality level. You see the green one.");
    const Variety before = variety;
    if (!edit_fields(io::variety_fields(), variety, quality)) return false;

    // A control that meets a neighbour's value pushes it along, rather than be refused.
    const double densest = *std::max_element(variety.density.levels.begin(), variety.density.levels.end());
    if (variety.grid_density > 0) variety.grid_density = std::max(variety.grid_density, densest);
    if (variety.slope.min > variety.slope.max) {
        const double moved = variety.slope.min != before.slope.min ? variety.slope.min : variety.slope.max;
        variety.slope = {moved, moved};
    }
    return variety != before;
}

bool edit_own_regrowth(io::WorldCondition& condition, VarietyId variety) {
    const auto own = condition.variety_regrowth.find(variety);
    std::optional<double> seconds;
    if (own != condition.variety_regrowth.end()) seconds = own->second;
    if (!edit_regrowth("Own regrowth", seconds, "How long this variety takes to grow back after a cut or a burn."))
        return false;
    condition.variety_regrowth.erase(variety);
    if (seconds) condition.variety_regrowth[variety] = *seconds;
    return true;
}

}  // namespace

void show_grass(Session& session) {
    io::WorldDescription world = session.world().description();
    VarietyPlace& chosen = session.toolbox().variety;
    const std::optional<VarietyPlace> existing = nearest_place(world, chosen);
    chosen = existing.value_or(VarietyPlace{});
    show_list(world, chosen);
    if (edit_list(world, chosen)) return session.replant(world);
    if (!existing) return;

    Variety& variety = world.types[chosen.type].varieties[chosen.variety];
    io::Appearance& appearance = world.appearances[static_cast<std::size_t>(variety.look)];
    ImGui::BeginChild("fields");
    ImGui::PushItemWidth(-em(label_width));
    std::string name = variety.name;
    bool changed = edit_text("Name", name, true) && session.accepts(rename_variety(world, chosen, name));
    const std::optional<std::string> plant = choose_plant(session, appearance.plant);
    changed |= edit_type(session, world, chosen.type);
    changed |= edit_placement(variety, session.settings().grass.quality);
    changed |= edit_look(appearance.look);
    changed |= edit_own_regrowth(world.condition, variety_id(world.types[chosen.type], variety));
    ImGui::PopItemWidth();
    ImGui::EndChild();

    if (changed) session.replant(world);
    if (plant) session.set_plant(*plant);
}

}  // namespace sward::viewer
