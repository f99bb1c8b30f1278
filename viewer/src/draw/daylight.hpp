#pragma once

#include <glm/vec3.hpp>

#include "draw/draw_settings.hpp"
#include "sward/mesh.hpp"

namespace sward::viewer {

/// Sun, sky and air. Colours are linear radiance.
struct Atmosphere {
    float sun_azimuth = 0.0F;  ///< Degrees, as the eye's yaw.
    float sun_elevation = 45.0F;
    Rgb sun_colour;
    Rgb sky_light;  ///< Ambient light from above.
    Rgb bounce_light;
    Rgb zenith;
    Rgb horizon;
    Rgb sun_glow;
    float visibility = 3000.0F;  ///< Metres of haze that halve red light.
    float cloud_cover = 0.4F;
    float cloud_shadow = 0.7F;  ///< The share of the sun that a cloud takes.
    float exposure = 1.0F;
    float mist = 0.0F;         ///< Halvings of light a metre, in a hollow.
    float mist_height = 5.0F;  ///< Metres in which it thins to a half.

    [[nodiscard]] glm::vec3 to_sun() const;
};

/// The settings' look, with their adjustments.
[[nodiscard]] Atmosphere atmosphere_of(const DrawSettings& settings);

}  // namespace sward::viewer
