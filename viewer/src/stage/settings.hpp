// Every setting of the program, under the names that `--set` takes.
#pragma once

#include <sward/gl/render_settings.hpp>
#include <sward/io/world.hpp>
#include <sward/named_settings.hpp>
#include <sward/settings.hpp>

#include "draw/draw_settings.hpp"
#include "world/assignment.hpp"

namespace sward::viewer {

inline constexpr float min_fly_speed = 0.1F;
inline constexpr float max_fly_speed = 2000;

/// The viewer's own. By name, each is "view." + its member's.
struct ViewSettings {
    float fov = 55;           ///< degrees
    float fly_speed = 12;     ///< metres a second
    float walk_speed = 2.2F;  ///< metres a second
    float mouse_speed = 0.15F;
    bool walk = false;
    bool panels = true;
    bool vsync = true;
    bool reload = true;
    bool show_cells = false;
    bool show_bands = false;
    bool show_map = false;
    bool show_weights = true;
    bool second_view = false;
    bool scope = false;
    float scope_zoom = 4;

    /// The magnification: 1 without the scope.
    double zoom() const { return scope ? scope_zoom : 1; }
    /// Degrees from bottom to top, through the scope if that is up.
    double lens() const;
};

struct ViewerSettings {
    Settings grass;
    gl::RenderSettings render;
    DrawSettings draw;
    ViewSettings view;
};

/// Whether `--set` gave the field of view, which then holds for cameras that have their own too.
bool sets_fov(const Assignments& assignments);

/// Low enough to keep a window usable on a software renderer.
ViewerSettings software_settings();

NamedSettings list_settings(ViewerSettings& settings);
/// With the season, which `--set` takes too, though it belongs to the world.
NamedSettings list_settings(ViewerSettings& settings, Season& season);

/// The assignments' season, or `season` if they have none.
Result<Season> assigned_season(Season season, const Assignments& assignments);
Result<io::World> in_assigned_season(Result<io::World> world, const Assignments& assignments);

/// They are checked together, so their order doesn't matter. An error's message starts with "--set".
Result<ViewerSettings> with_assignments(ViewerSettings settings, const Assignments& assignments);

}  // namespace sward::viewer
