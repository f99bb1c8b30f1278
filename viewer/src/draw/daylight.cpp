#include "draw/daylight.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "draw/eye_space.hpp"

namespace sward::viewer {
namespace {

constexpr std::array names = {"morning", "noon", "afternoon", "golden-hour", "overcast"};

constexpr std::array<Atmosphere, names.size()> looks = {{
    {.sun_azimuth = 75.0F,
     .sun_elevation = 15.0F,
     .sun_colour = {2.9F, 2.45F, 1.85F},
     .sky_light = {0.40F, 0.50F, 0.64F},
     .bounce_light = {0.10F, 0.12F, 0.07F},
     .zenith = {0.16F, 0.30F, 0.62F},
     .horizon = {0.72F, 0.76F, 0.82F},
     .sun_glow = {1.10F, 0.85F, 0.52F},
     .visibility = 1300.0F,
     .cloud_cover = 0.2F,
     .cloud_shadow = 0.4F,
     .exposure = 1.15F},
    {.sun_azimuth = 150.0F,
     .sun_elevation = 62.0F,
     .sun_colour = {2.5F, 2.38F, 2.15F},
     .sky_light = {0.38F, 0.50F, 0.72F},
     .bounce_light = {0.14F, 0.17F, 0.08F},
     .zenith = {0.09F, 0.24F, 0.72F},
     .horizon = {0.58F, 0.76F, 1.00F},
     .sun_glow = {0.42F, 0.40F, 0.34F},
     .visibility = 6500.0F,
     .cloud_cover = 0.42F,
     .cloud_shadow = 0.7F,
     .exposure = 1.0F},
    {.sun_azimuth = -62.0F,
     .sun_elevation = 27.0F,
     .sun_colour = {3.1F, 2.65F, 1.95F},
     .sky_light = {0.36F, 0.48F, 0.68F},
     .bounce_light = {0.13F, 0.15F, 0.07F},
     .zenith = {0.08F, 0.23F, 0.58F},
     .horizon = {0.48F, 0.64F, 0.84F},
     .sun_glow = {0.85F, 0.66F, 0.38F},
     .visibility = 5200.0F,
     .cloud_cover = 0.45F,
     .cloud_shadow = 0.7F,
     .exposure = 1.1F},
    {.sun_azimuth = -80.0F,
     .sun_elevation = 10.0F,
     .sun_colour = {3.9F, 2.35F, 1.05F},
     .sky_light = {0.30F, 0.35F, 0.48F},
     .bounce_light = {0.11F, 0.10F, 0.04F},
     .zenith = {0.06F, 0.16F, 0.34F},
     .horizon = {0.46F, 0.44F, 0.42F},
     .sun_glow = {2.10F, 1.10F, 0.22F},
     .visibility = 3800.0F,
     .cloud_cover = 0.38F,
     .cloud_shadow = 0.35F,
     .exposure = 1.2F},
    {.sun_azimuth = -40.0F,
     .sun_elevation = 45.0F,
     .sun_colour = {0.55F, 0.54F, 0.52F},
     .sky_light = {0.72F, 0.77F, 0.84F},
     .bounce_light = {0.13F, 0.15F, 0.09F},
     .zenith = {0.50F, 0.56F, 0.66F},
     .horizon = {0.60F, 0.65F, 0.71F},
     .sun_glow = {0.18F, 0.17F, 0.15F},
     .visibility = 1700.0F,
     .cloud_cover = 1.35F,
     .cloud_shadow = 0.5F,
     .exposure = 1.3F},
}};

}  // namespace

std::span<const char* const> daylight_names() { return names; }

glm::vec3 Atmosphere::to_sun() const { return direction_of(sun_azimuth, sun_elevation); }

Atmosphere atmosphere_of(const DrawSettings& settings) {
    Atmosphere atmosphere = looks[static_cast<std::size_t>(settings.look)];
    atmosphere.sun_azimuth += settings.sun_turn;
    atmosphere.exposure *= std::exp2(settings.exposure);
    atmosphere.visibility /= std::max(settings.haze, 1e-6F);
    return atmosphere;
}

}  // namespace sward::viewer
