#include "stage/light.hpp"

namespace sward::viewer {

io::Light light_of(const DrawSettings& settings) {
    const auto if_free = [&](float angle) { return settings.free_sun ? std::optional(angle) : std::nullopt; };
    return {.look = settings.look,
            .sun_azimuth = if_free(settings.sun_azimuth),
            .sun_elevation = if_free(settings.sun_elevation),
            .sun_turn = settings.sun_turn,
            .exposure = settings.exposure,
            .haze = settings.haze,
            .mist = settings.mist,
            .mist_height = settings.mist_height};
}

ViewerSettings with_light(ViewerSettings settings, const io::Light& light) {
    DrawSettings& draw = settings.draw;
    draw.look = light.look;
    draw.free_sun = false;
    place_sun(draw, light.sun_azimuth, light.sun_elevation);
    draw.sun_turn = light.sun_turn;
    draw.exposure = light.exposure;
    draw.haze = light.haze;
    draw.mist = light.mist;
    draw.mist_height = light.mist_height;
    return settings;
}

}  // namespace sward::viewer
