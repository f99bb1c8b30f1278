#include <utility>

#include "stage/light.hpp"
#include "tools/panels.hpp"
#include "tools/widgets.hpp"

namespace sward::viewer {
namespace {

/// Keeps the light and all else that isn't a matter of speed.
ViewerSettings with_quality_of(const ViewerSettings& preset, const ViewerSettings& now) {
    ViewerSettings settings{now.grass, preset.render, preset.draw, now.view};
    settings.grass.quality = preset.grass.quality;
    settings.grass.cull_scale = preset.grass.cull_scale;
    settings.render.gpu_scatter = now.render.gpu_scatter;
    return with_light(settings, light_of(now.draw));
}

void show_light(Session& session) {
    constexpr std::string_view shown[] = {"sun_azimuth", "sun_elevation", "sun_turn",   "exposure",
                                          "haze",        "mist",          "mist_height"};
    ViewerSettings settings = session.settings();
    heading("Light");
    bool changed = choose("Time of day", settings.draw.look, daylight_names());
    explain_key("render.look, or the key " + key_name(Action::next_look),
                "The sun, sky and haze. Choosing one puts the sun in its place.");
    for (const Field<DrawSettings>& field : draw_fields()) {
        // The azimuth turns the sun too, so this is only for one that has been turned.
        if (std::string_view(field.name) == "sun_turn" && settings.draw.sun_turn == 0) continue;
        if (std::ranges::count(shown, field.name) > 0) changed |= edit_field(field, settings.draw);
    }
    if (changed) session.set_settings(settings);
}

/// A material is a colour, a texture or both, so one that loses its last goes.
bool edit_material(const std::string& label, std::optional<io::GroundMaterial>& material) {
    ImGui::PushID(label.c_str());
    io::GroundMaterial next = material.value_or(io::GroundMaterial{});
    if (bool coloured = next.colour.has_value(); ImGui::Checkbox(label.c_str(), &coloured))
        next.colour = coloured ? std::optional(next.texture ? Rgb{1, 1, 1} : Rgb{0.2F, 0.15F, 0.09F}) : std::nullopt;
    explain_key("colour",
                "Gives this ground a colour of its own, or tints its texture. The world file names textures.");
    if (next.colour) edit("Colour", *next.colour, {0, 1});
    if (next.texture) {
        edit("Texture size", next.texture_size, {0.01, 10'000});
        explain_key("texture_size", "The width of one repeat, in metres.");
    }
    ImGui::PopID();
    const auto edited = next.colour || next.texture ? std::optional(next) : std::nullopt;
    return std::exchange(material, edited) != edited;
}

void show_ground_colours(Session& session) {
    heading("Ground colours");
    io::GroundColours colours = session.world().description().ground;
    bool changed = edit_material("Under all layers", colours.base);
    for (const io::LayerDescription& layer : session.world().description().layers) {
        auto material = colours.layers.contains(layer.name) ? std::optional(colours.layers[layer.name]) : std::nullopt;
        changed |= edit_material(layer.name + "##ground", material);
        colours.layers.erase(layer.name);
        if (material) colours.layers[layer.name] = *material;
    }
    if (!changed) return;
    io::WorldDescription world = session.world().description();
    world.ground = std::move(colours);
    session.replant(world);
}

void show_quality(Session& session) {
    ViewerSettings settings = session.settings();
    heading("Quality");
    const float half = share_of_line(2);
    const bool fastest = ImGui::Button("Fastest", {half, 0});
    explain("Thin grass and a coarse picture, as a software renderer starts with.");
    ImGui::SameLine();
    const bool best = ImGui::Button("Best", {half, 0});
    explain("All the grass, with shadows. It needs a GPU.");
    if (fastest || best)
        return session.set_settings(with_quality_of(fastest ? software_settings() : ViewerSettings{}, settings));

    bool changed = edit("Quality level", settings.grass.quality, {0, quality_levels - 1});
    explain_key("grass.quality", "Which of each variety's four densities and distances is shown.");
    changed |= edit("Grass distance", settings.grass.cull_scale, {0, 2}, "×");
    explain_key("grass.cull_scale", "Multiplies every cull distance.");
    if (changed) session.set_settings(settings);
}

void show_season(Session& session) {
    heading("Season");
    Season season = session.world().description().season;
    if (!edit_field(season_fields().front(), season)) return;
    io::WorldDescription world = session.world().description();
    world.season = season;
    session.replant(world);
}

void show_wind(Session& session) {
    heading("Wind");
    Wind wind = session.world().description().wind;
    bool changed = false;
    for (const Field<Wind>& field : wind_fields()) changed |= edit_field(field, wind);
    if (!changed) return;
    io::WorldDescription world = session.world().description();
    world.wind = wind;
    session.replant(world);
}

void show_terrain(Session& session) {
    const std::optional<io::TerrainDescription>& terrain = session.world().description().terrain;
    if (!terrain) return;
    heading("Terrain");
    std::optional<io::TerrainDescription>& draft = session.toolbox().terrain_draft;
    io::TerrainDescription next = draft.value_or(*terrain);
    Vec2d spacing = next.spacing.value_or(session.world().ground().terrain.layout().posts.spacing);
    if (edit("Spacing", spacing, limits::spacing)) next.spacing = spacing;
    explain_key("spacing", "Metres between the heightmap's pixels, along x and z.");
    if (next.height) {
        edit("Height", *next.height, {-limits::max_height, limits::max_height}, "m");
        explain_key("height", "What the heightmap's black and white mean, in metres.");
    }
    draft = next != *terrain ? std::optional(next) : std::nullopt;
    if (!draft) return;
    const float half = share_of_line(2);
    if (option_button("Apply", true, half)) session.rescale_terrain();
    explain("Reads the heightmap again. That can't be undone, and nor can anything before it.");
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {half, 0})) draft.reset();
}

void choose_watched_variety(Session& session) {
    std::vector<std::string> names{"all varieties"};
    std::vector<std::optional<VarietyId>> ids{std::nullopt};
    for (const GrassType& type : session.world().description().types) {
        for (const Variety& variety : type.varieties) {
            names.push_back(full_name(type, variety));
            ids.emplace_back(variety_id(type, variety));
        }
    }
    std::optional<VarietyId>& chosen = session.toolbox().watched_variety;
    const auto index = static_cast<std::size_t>(std::find(ids.begin(), ids.end(), chosen) - ids.begin()) % ids.size();
    chosen = ids[index];
    if (!ImGui::BeginCombo("Show them for", names[index].c_str())) return;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (ImGui::Selectable(names[i].c_str(), i == index)) chosen = ids[i];
    }
    ImGui::EndCombo();
}

void check_box(Session& session, const char* label, const char* help, bool on, Action toggle) {
    if (ImGui::Checkbox(label, &on)) session.perform(toggle);
    explain_key(key_name(toggle), help);
}

void show_overlays(Session& session) {
    const ViewSettings view = session.settings().view;
    heading("Streaming overlays");
    check_box(session, "Cell states", "Outlines each cell that wants grass.", view.show_cells, Action::toggle_cells);
    if (view.show_cells) legend(cell_legend);
    check_box(session, "Bands", "Grass is built inside the guard band, and kept out to the discard band.",
              view.show_bands, Action::toggle_bands);
    if (view.show_bands) legend(band_legend);
    check_box(session, "Map", "The cells, the bands and the views from above.", view.show_map, Action::toggle_map);
    choose_watched_variety(session);
    check_box(session, "Second view", "Leaves a view here that keeps its own grass, as a second player would.",
              view.second_view, Action::toggle_second_view);
    ImGui::SameLine();
    action_button(session, "Swap places", "Trades the camera for the second view.", Action::swap_views, 0,
                  view.second_view);
}

}  // namespace

void show_scene(Session& session) {
    show_terrain(session);
    show_light(session);
    show_quality(session);
    show_season(session);
    show_wind(session);
    show_overlays(session);
    show_ground_colours(session);
}

}  // namespace sward::viewer
