#include "draw/daylight.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "draw/matrices.hpp"

namespace sward::viewer {
namespace {

constexpr std::array names = {"morning", "noon", "afternoon", "golden-hour", "overcast"};

constexpr std::array<Atmosphere, names.size()> looks = {{
    {.sun_azimuth = 75.0F,
     .sun_elevation = 15.0F,
     .sun_colour = {2.9F, 2.45F, 1.85F},
     .sky_light = {0.40F, 0.50F, 0.64F},
     .bounce_light = {0.10F, 0.12F, 0.07F},
     .zenith = {0.10F, 0.28F, 0.52F},
     .horizon = {0.58F, 0.70F, 0.76F},
     .sun_glow = {1.00F, 0.80F, 0.42F},
     .visibility = 1700.0F,
     .cloud_cover = 0.2F,
     .cloud_shadow = 0.4F,
     .exposure = 1.15F},
    {.sun_azimuth = 150.0F,
     .sun_elevation = 62.0F,
     .sun_colour = {2.5F, 2.38F, 2.15F},
     .sky_light = {0.38F, 0.50F, 0.72F},
     .bounce_light = {0.14F, 0.17F, 0.08F},
     .zenith = {0.06F, 0.23F, 0.66F},
     .horizon = {0.52F, 0.74F, 0.98F},
     .sun_glow = {0.42F, 0.40F, 0.34F},
     .visibility = 6500.0F,
     .cloud_cover = 0.42F,
     .cloud_shadow = 0.7F,
     .exposure = 1.0F},
    {.sun_azimuth = -62.0F,
     .sun_elevation = 25.0F,
     .sun_colour = {3.1F, 2.65F, 1.95F},
     .sky_light = {0.36F, 0.48F, 0.68F},
     .bounce_light = {0.13F, 0.15F, 0.07F},
     .zenith = {0.05F, 0.21F, 0.56F},
     .horizon = {0.44F, 0.64F, 0.84F},
     .sun_glow = {0.78F, 0.66F, 0.36F},
     .visibility = 6000.0F,
     .cloud_cover = 0.45F,
     .cloud_shadow = 0.7F,
     .exposure = 1.05F},
    {.sun_azimuth = -80.0F,
     .sun_elevation = 8.0F,
     .sun_colour = {3.90F, 2.50F, 1.15F},
     .sky_light = {0.28F, 0.37F, 0.50F},
     .bounce_light = {0.11F, 0.10F, 0.04F},
     .zenith = {0.04F, 0.19F, 0.34F},
     .horizon = {0.38F, 0.42F, 0.42F},
     .sun_glow = {1.70F, 0.86F, 0.17F},
     .visibility = 6000.0F,
     .cloud_cover = 0.48F,
     .cloud_shadow = 0.35F,
     .exposure = 1.05F},
    {.sun_azimuth = -40.0F,
     .sun_elevation = 45.0F,
     .sun_colour = {0.80F, 0.78F, 0.72F},
     .sky_light = {0.80F, 0.86F, 0.92F},
     .bounce_light = {0.13F, 0.15F, 0.09F},
     .zenith = {0.40F, 0.49F, 0.60F},
     .horizon = {0.62F, 0.69F, 0.74F},
     .sun_glow = {0.18F, 0.17F, 0.15F},
     .visibility = 2600.0F,
     .cloud_cover = 1.1F,
     .cloud_shadow = 0.5F,
     .exposure = 1.35F},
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
