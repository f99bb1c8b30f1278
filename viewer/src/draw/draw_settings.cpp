#include "draw/draw_settings.hpp"

#include <algorithm>

namespace sward::viewer {
namespace {

constexpr Field<DrawSettings> fields[] = {
    {"free_sun", &DrawSettings::free_sun, 0, 1, "The sun leaves the look's place. Setting either angle turns it on"},
    {"sun_azimuth", &DrawSettings::sun_azimuth, -360, 360, "The free sun's bearing in degrees: 0 is -z and 90 is +x"},
    {"sun_elevation", &DrawSettings::sun_elevation, -6, 90, "The free sun's height in degrees. The sky follows it"},
    {"sun_turn", &DrawSettings::sun_turn, -360, 360, "Degrees by which the sun is turned to the right"},
    {"exposure", &DrawSettings::exposure, -8, 8, "Stops brighter than the look's own exposure"},
    {"haze", &DrawSettings::haze, 0, 100, "Multiplies the look's haze"},
    {"mist", &DrawSettings::mist, 0, 100, "Multiplies the look's low mist, which lies in hollows"},
    {"mist_height", &DrawSettings::mist_height, 0.5F, 200, "The height in metres over which the mist thins to a half"},
    {"resolution", &DrawSettings::resolution, 0.25F, 2, "Pixels drawn along a side for each pixel shown"},
    {"msaa", &DrawSettings::msaa, 0, 16, "Samples a pixel; 1 is off, and 0 is 4 unless the grass smooths itself"},
    {"antialias", &DrawSettings::antialias, 0, 1, "Without multisampling, the compute rasteriser smooths the grass"},
    {"taa", &DrawSettings::taa, 0, 1, "Temporal anti-aliasing, in place of multisampling"},
    {"shadow_size", &DrawSettings::shadow_size, 0, 8192, "Texels along the side of a shadow cascade; 0 is off"},
    {"terrain_detail", &DrawSettings::terrain_detail, 0, 3, "Each step doubles the reach of the finest triangles"},
    {"sky_detail", &DrawSettings::sky_detail, 0, 3, "Each step doubles the sharpness of the clouds"},
    {"glow", &DrawSettings::glow, 0, 1, "Bright light spills over its surroundings"},
    {"grass", &DrawSettings::grass, 0, 1, "Draw the grass; off shows the ground under it"},
};

}  // namespace

DrawSettings cheap_draw_settings() {
    return {.resolution = 0.5F,
            .msaa = 1,
            .shadow_size = 0,
            .terrain_detail = 0,
            .sky_detail = 0,
            .glow = false,
            .antialias = false};
}

std::span<const Field<DrawSettings>> draw_fields() { return fields; }

NamedSettings named_settings(DrawSettings& settings) {
    NamedSettings list{{"render.look", Choice(settings.look, daylight_names()), {}, "The sun, sky and haze."}};
    append_settings(list, "render.", draw_fields(), settings);
    const float* const counts[] = {&settings.msaa, &settings.shadow_size, &settings.terrain_detail,
                                   &settings.sky_detail};
    for (NamedSetting& setting : list) {
        float* const* number = std::get_if<float*>(&setting.value);
        setting.whole = number != nullptr && std::ranges::count(counts, *number) > 0;
    }
    return list;
}

Status validate(DrawSettings settings) { return check_settings(named_settings(settings)); }

}  // namespace sward::viewer
