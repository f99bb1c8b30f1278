#include "tools/panels.hpp"
#include "tools/widgets.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

struct ToolHelp {
    const char* name;
    const char* help;
};

/// In the order of Tool.
constexpr ToolHelp tools[] = {
    {"Look", "Drag to look around."},
    {"Raise", "Hold the left button to raise the ground."},
    {"Lower", "Hold the left button to lower the ground."},
    {"Smooth", "Hold the left button to even the ground out."},
    {"Paint", "Hold the left button to add to a layer."},
    {"Erase", "Hold the left button to take a layer away."},
    {"Cut hole", "Removes the ground, with its grass."},
    {"Fill hole", "Puts the ground back."},
    {"Exclude", "Keeps grass out of a shape. Drag one that is there to move it."},
    {"Probe", "Point at the ground to see how tall the grass is, what grows there, and why the rest doesn't."},
    {"Cut", "Drag to mow the grass down to a height."},
    {"Burn", "Drag to burn the grass."},
    {"Dry", "Drag to dry the grass out. A dryness of 0 makes it green again."},
    {"Tint", "Drag to colour the grass. An amount of 0 takes the colour off."},
    {"Height", "Drag to make the grass taller or shorter. A scale of 1 is its own height."},
    {"Restore", "Drag to take away cuts, burns, dryness, tint and height."}};

/// In the order of ShapeKind.
constexpr ToolHelp shapes[] = {{"Circle", "Drag from its centre."},
                               {"Box", "Drag along its length."},
                               {"Path", "Click along it, then press Enter."},
                               {"Polygon", "Click its corners, then press Enter."}};

constexpr Range anywhere{-limits::max_coordinate, limits::max_coordinate};
constexpr Range lengths{0.05, 10'000};

void show_tool_row(Toolbox& toolbox, const char* title, std::initializer_list<Tool> row) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", title);
    ImGui::SameLine(em(3.6F));
    const float width = share_of_line(3);
    for (const Tool tool : row) {
        if (tool != *row.begin()) ImGui::SameLine();
        const auto index = static_cast<std::size_t>(tool);
        if (option_button(tools[index].name, toolbox.tool == tool, width)) toolbox.tool = tool;
        const auto last_plain = static_cast<std::size_t>(Tool::probe);
        explain_key(index <= last_plain ? formatted("key %zu", index) : formatted("Ctrl+%zu", index - last_plain),
                    tools[index].help);
    }
}

/// "grows meadow; clears turf", or nothing if painting it has no effect.
std::string use_of(LayerId layer, const std::vector<GrassType>& types) {
    std::string grows;
    std::string suppresses;
    for (const GrassType& type : types) {
        if (type.layer == layer || std::ranges::count(type.also_on, layer, &LayerBand::layer) > 0)
            grows += (grows.empty() ? "grows " : ", ") + type.name;
        if (std::find(type.suppressed_by.begin(), type.suppressed_by.end(), layer) == type.suppressed_by.end())
            continue;
        suppresses += (suppresses.empty() ? "clears " : ", ") + type.name;
    }
    return grows + (grows.empty() || suppresses.empty() ? "" : "; ") + suppresses;
}

void offer_uses(Session& session, LayerId layer) {
    hint("No grass uses this layer yet. Painting it can:");
    io::WorldDescription world = session.world().description();
    const float width = share_of_line(2);
    if (ImGui::Button("Grow new grass", {width, 0})) {
        session.toolbox().variety = add_type(world, layer);
        session.replant(world);
    }
    ImGui::SameLine();
    if (ImGui::Button("Keep grass off", {width, 0})) {
        for (GrassType& type : world.types) type.suppressed_by.push_back(layer);
        session.replant(world);
    }
}

void show_layers(Session& session) {
    heading("Layer");
    if (ViewerSettings settings = session.settings(); edit("Show its weights", settings.view.show_weights))
        session.set_settings(settings);
    explain_key("view.show_weights", "Blue where the layer is thin, and violet where it is full.");
    LayerId& chosen = session.toolbox().brush.layer;
    const io::WorldDescription& world = session.world().description();
    bool unused = false;
    for (std::size_t i = 0; i < world.layers.size(); ++i) {
        const auto layer = static_cast<LayerId>(i);
        const std::string use = use_of(layer, world.types);
        if (ImGui::Selectable(world.layers[i].name.c_str(), layer == chosen)) chosen = layer;
        if (use.empty()) {
            unused = unused || layer == chosen;
            continue;
        }
        explain(in_words(use).c_str());
        ImGui::SameLine(std::max(em(7), ImGui::CalcTextSize(world.layers[i].name.c_str()).x + em(1)));
        ImGui::TextDisabled("%s", use.c_str());
    }
    if (world.layers.empty()) hint("Paint goes on a layer, and this world has none yet.");
    ImGui::SetNextItemWidth(-1);
    if (std::string name; edit_text("##new layer", name, true, "New layer: type a name, then Enter")) {
        session.add_layer(name);
    } else if (unused) {
        offer_uses(session, chosen);
    }
}

void explain_radius() {
    explain(
        ("The wheel, " + key_name(Action::smaller_brush) + " and " + key_name(Action::larger_brush) + " change it too.")
            .c_str());
}

void show_brush(Session& session) {
    Brush& brush = session.toolbox().brush;
    double radius = effective_radius(brush, session.world().ground().terrain.layout());
    if (edit("Radius", radius, lengths, "m")) brush.radius = radius;
    explain_radius();
    const Tool tool = session.toolbox().tool;
    if (tool < Tool::cut_hole) edit("Strength", brush.strength, {0.01, 1});
    if (session.toolbox().paints()) show_layers(session);
}

void show_marks(Session& session, io::MarkKind kind) {
    MarkTool& tool = session.toolbox().marks;
    edit("Radius", tool.radius, MarkTool::radii, "m");
    explain_radius();
    edit("Softness", tool.softness, {0, 0.95});
    explain("The share of the radius over which it fades.");
    if (kind == io::MarkKind::cut) edit("Cut to", tool.cut_height, {0, 8}, "m");
    if (kind == io::MarkKind::burn) edit("Amount##burn", tool.burn, {0.1, 1});
    if (kind == io::MarkKind::dryness) edit("Dryness", tool.dryness, {0, 1});
    if (kind == io::MarkKind::tint) edit("Colour", tool.tint, {0, 1});
    if (kind == io::MarkKind::tint) edit("Amount##tint", tool.tint_amount, {0, 1});
    if (kind == io::MarkKind::height_scale) edit("Scale", tool.height_scale, {0, 2}, "×");
    const std::vector<GrassType>& types = session.world().description().types;
    std::erase_if(tool.types,
                  [&](const std::string& name) { return std::ranges::count(types, name, &GrassType::name) == 0; });
    if (ImGui::BeginCombo("Acts on", tool.types.empty() ? "all types" : "some types")) {
        for (const GrassType& type : types) edit_membership(type.name.c_str(), tool.types, type.name);
        ImGui::EndCombo();
    }
    if (kind != io::MarkKind::cut && kind != io::MarkKind::burn) return;
    if (std::optional<double> seconds = session.world().description().condition.regrowth; edit_regrowth(
            "Grows back", seconds, "For all the world's cuts and burns, unless a variety has its own time.")) {
        io::WorldDescription world = session.world().description();
        world.condition.regrowth = seconds;
        session.replant(world);
    }
}

void show_movement(Session& session) {
    ViewerSettings settings = session.settings();
    ViewSettings& view = settings.view;
    const std::vector<KeyHelp> keys = key_help();
    hint((keys[0].keys + " move, " + keys[1].keys + " go up and down, and Shift is faster.").c_str());
    const float half = share_of_line(2);
    const bool fly = option_button("Fly", !view.walk, half);
    explain_key(key_name(Action::toggle_walk), "Leaves the ground.");
    ImGui::SameLine();
    const bool walk = option_button("Walk", view.walk, half);
    explain_key(key_name(Action::toggle_walk), "Walking tramples the grass.");
    if (view.walk ? fly : walk) return session.perform(Action::toggle_walk);
    if (!view.walk && edit("Speed", view.fly_speed, {min_fly_speed, max_fly_speed}, "m/s"))
        session.set_settings(settings);
    if (!view.walk) explain("The wheel changes it too.");
    action_button(session, "Throw a ball", "It leaves a trail in the grass.", Action::throw_ball, half);
    ImGui::SameLine();
    action_button(session, "Back to the start", "Where the window opened.", Action::go_home, half);
}

bool edit_points(std::vector<Vec2d>& points) {
    bool changed = false;
    for (std::size_t i = 0; i < points.size(); ++i)
        changed |= edit(formatted("Point %zu", i + 1).c_str(), points[i], anywhere);
    return changed;
}

bool edit_shape(Shape& shape) {
    bool changed = false;
    if (auto* circle = std::get_if<Circle>(&shape)) {
        changed |= edit("Centre", circle->centre, anywhere);
        changed |= edit("Radius", circle->radius, lengths, "m");
    } else if (auto* box = std::get_if<RotatedBox>(&shape)) {
        changed |= edit("Centre", box->centre, anywhere);
        changed |= edit("Half size", box->half_size, lengths);
        changed |= edit("Yaw", box->yaw, {-360, 360}, "°");
    } else if (auto* path = std::get_if<Polyline>(&shape)) {
        changed |= edit("Width", path->width, lengths, "m");
        changed |= edit("Smooth", path->smooth);
        changed |= edit_points(path->points);
    } else {
        changed |= edit("Smooth", std::get<Polygon>(shape).smooth);
        changed |= edit_points(std::get<Polygon>(shape).points);
    }
    return changed;
}

void show_exclusions(Session& session) {
    ExclusionTool& tool = session.toolbox().exclusions;
    const float width = share_of_line(static_cast<int>(std::size(shapes)));
    for (std::size_t i = 0; i < std::size(shapes); ++i) {
        if (i > 0) ImGui::SameLine();
        if (!option_button(shapes[i].name, tool.kind == static_cast<ShapeKind>(i), width)) continue;
        tool.kind = static_cast<ShapeKind>(i);
        tool.cancel();
    }
    hint(shapes[static_cast<std::size_t>(tool.kind)].help);
    if (tool.kind == ShapeKind::box || tool.kind == ShapeKind::path) edit("Width##new", tool.width, lengths, "m");
    if (tool.kind == ShapeKind::path || tool.kind == ShapeKind::polygon) edit("Smooth##new", tool.smooth);
    edit("Falloff##new", tool.falloff, {0, limits::max_falloff}, "m");
    if (!tool.selected || *tool.selected >= session.world().description().exclusions.size()) return;

    io::WorldDescription description = session.world().description();
    Exclusion& exclusion = description.exclusions[*tool.selected];
    heading(formatted("Exclusion %zu of %zu", *tool.selected + 1, description.exclusions.size()).c_str());
    bool changed = edit_shape(exclusion.shape);
    changed |= edit("Falloff", exclusion.falloff, {0, limits::max_falloff}, "m");
    if (ImGui::BeginCombo("Keeps out", exclusion.types.empty() ? "all types" : "some types")) {
        for (const GrassType& type : description.types)
            changed |= edit_membership(type.name.c_str(), exclusion.types, type.name);
        ImGui::EndCombo();
    }
    if (changed) session.replant(description);
    action_button(session, "Remove", "Takes this exclusion away.", Action::remove, share_of_line(3));
}

}  // namespace

void show_tools(Session& session) {
    Toolbox& toolbox = session.toolbox();
    show_tool_row(toolbox, "View", {Tool::look, Tool::probe});
    show_tool_row(toolbox, "Sculpt", {Tool::raise, Tool::lower, Tool::smooth});
    show_tool_row(toolbox, "Grass", {Tool::paint, Tool::erase, Tool::exclude});
    show_tool_row(toolbox, "Holes", {Tool::cut_hole, Tool::fill_hole});
    show_tool_row(toolbox, "Mow", {Tool::cut, Tool::burn, Tool::restore});
    show_tool_row(toolbox, "Vary", {Tool::dry, Tool::tint, Tool::height});

    const ToolHelp& tool = tools[static_cast<std::size_t>(toolbox.tool)];
    heading(tool.name);
    ImGui::TextWrapped("%s", tool.help);
    if (toolbox.tool != Tool::look) hint("The right button still looks around.");
    if (toolbox.tool == Tool::look) show_movement(session);
    if (toolbox.has_brush()) show_brush(session);
    if (const auto kind = toolbox.mark_kind()) show_marks(session, *kind);
    if (toolbox.tool == Tool::exclude) show_exclusions(session);

    heading(session.document().editor().unsaved() ? "Save to (there are unsaved edits)" : "Save to");
    ImGui::SetNextItemWidth(-1);
    edit_text("##save to", toolbox.save_path);
}

}  // namespace sward::viewer
