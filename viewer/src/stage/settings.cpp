#include "stage/settings.hpp"

#include <algorithm>
#include <cmath>
#include <new>

#include "world/camera.hpp"

namespace sward::viewer {
namespace {

constexpr Field<ViewSettings> view_fields[] = {
    {"fov", &ViewSettings::fov, 10, 120, "Degrees from the bottom of the picture to its top."},
    {"fly_speed", &ViewSettings::fly_speed, min_fly_speed, max_fly_speed, "Metres a second in flight."},
    {"walk_speed", &ViewSettings::walk_speed, 0.1F, 20, "Metres a second on foot."},
    {"mouse_speed", &ViewSettings::mouse_speed, 0.01F, 2, "Degrees that the camera turns for each pixel."},
    {"walk", &ViewSettings::walk, 0, 1, "Stay on the ground, and trample the grass."},
    {"panels", &ViewSettings::panels, 0, 1, "Show the tools and the statistics."},
    {"vsync", &ViewSettings::vsync, 0, 1, "Wait for the display between frames."},
    {"reload", &ViewSettings::reload, 0, 1, "Open the world again when one of its files changes."},
    {"show_cells", &ViewSettings::show_cells, 0, 1, "Outline each wanted cell in the colour of its state."},
    {"show_bands", &ViewSettings::show_bands, 0, 1, "Ring each view at the end cull, guard and discard distances."},
    {"show_map", &ViewSettings::show_map, 0, 1, "Show the cells, the bands and the views from above."},
    {"show_weights", &ViewSettings::show_weights, 0, 1,
     "With Paint or Erase, tint the picture by the layer's weights."},
    {"second_view", &ViewSettings::second_view, 0, 1, "Leave a second view where the camera is, to keep grass there."},
    {"scope", &ViewSettings::scope, 0, 1, "Look through a scope, which sees grass further and finer where it points."},
    {"scope_zoom", &ViewSettings::scope_zoom, 1, 8,
     "How many times the scope magnifies, and multiplies cull distances."},
};

void append(NamedSettings& list, Result<NamedSettings> more) {
    if (!more) throw std::bad_alloc();  // their only way to fail
    list.insert(list.end(), more->begin(), more->end());
}

/// The program has too many settings to list in a refusal, and wants each name whole.
Status assign(const NamedSettings& all, const Assignment& assignment) {
    const auto& [name, value] = assignment;
    if (std::ranges::count(all, name, &NamedSetting::name) > 0) return write_setting(all, name, value);
    const Result<std::string_view> nearest = nearest_setting(all, name);
    if (!nearest) return nearest.error();
    if (nearest->empty()) return Error{"unknown setting '" + name + "'; `sward settings` lists them all"};
    return Error{"unknown setting '" + name + "'; the nearest is '" + std::string(*nearest) +
                 "', and `sward settings` lists them all"};
}

/// A look takes the sun back and an angle frees it, unless `render.free_sun` is assigned too.
void place_assigned_sun(DrawSettings& draw, const Assignments& assignments) {
    const auto assigned = [&](std::string_view name) {
        return std::ranges::count(assignments, name, &Assignment::name) > 0;
    };
    const bool was_free = draw.free_sun;
    if (assigned("render.look")) draw.free_sun = false;
    place_sun(draw, assigned("render.sun_azimuth") ? std::optional(draw.sun_azimuth) : std::nullopt,
              assigned("render.sun_elevation") ? std::optional(draw.sun_elevation) : std::nullopt);
    if (assigned("render.free_sun")) draw.free_sun = was_free;
}

}  // namespace

double ViewSettings::lens() const {
    return scope ? 2 * to_degrees(std::atan(std::tan(to_radians(fov) / 2) / scope_zoom)) : fov;
}

bool sets_fov(const Assignments& assignments) {
    return std::ranges::count(assignments, "view.fov", &Assignment::name) > 0;
}

ViewerSettings software_settings() {
    ViewerSettings settings{.draw = cheap_draw_settings()};
    settings.grass.quality = 0;
    settings.grass.cull_scale = 0.6;
    settings.render.gpu_scatter = false;
    settings.render.min_blade_pixels = 1.3F;
    return settings;
}

NamedSettings list_settings(ViewerSettings& settings) {
    NamedSettings list;
    append(list, sward::named_settings(settings.grass));
    append(list, gl::named_settings(settings.render));
    append(list, named_settings(settings.draw));
    append_settings<ViewSettings>(list, "view.", view_fields, settings.view);
    return list;
}

NamedSettings list_settings(ViewerSettings& settings, Season& season) {
    NamedSettings list = list_settings(settings);
    append_settings(list, "season.", season_fields(), season);
    return list;
}

Result<Season> assigned_season(Season season, const Assignments& assignments) {
    ViewerSettings others;
    const NamedSettings all = list_settings(others, season);
    for (const Assignment& assignment : assignments) {
        if (const Status status = assign(all, assignment); !status) return Error{"--set: " + status.error().message};
    }
    return season;
}

Result<io::World> in_assigned_season(Result<io::World> world, const Assignments& assignments) {
    if (!world) return world;
    const Result<Season> season = assigned_season(world->description.season, assignments);
    if (!season) return season.error();
    world->description.season = *season;
    return world;
}

Result<ViewerSettings> with_assignments(ViewerSettings settings, const Assignments& assignments) {
    Season season;
    const NamedSettings all = list_settings(settings, season);
    Status status;
    for (const Assignment& assignment : assignments) {
        if (status) status = assign(all, assignment);
    }
    if (status) status = validate(settings.grass);
    if (status) status = validate(settings.draw);
    if (!status) return Error{"--set: " + status.error().message};
    place_assigned_sun(settings.draw, assignments);
    return settings;
}

}  // namespace sward::viewer
