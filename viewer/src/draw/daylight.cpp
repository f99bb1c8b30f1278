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
     .exposure = 1.15F,
     .mist = 0.008F},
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
     .exposure = 1.0F,
     .mist = 0.0007F},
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
     .exposure = 1.05F,
     .mist = 0.0032F},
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
     .exposure = 1.05F,
     .mist = 0.003F},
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
     .exposure = 1.35F,
     .mist = 0.004F},
}};

constexpr const Atmosphere& look_of(Daylight look) { return looks[static_cast<std::size_t>(look)]; }

/// A clear day, from dusk to noon.
constexpr std::array<Atmosphere, 6> clear_day = {{
    {.sun_elevation = -6.0F,
     .sky_light = {0.045F, 0.075F, 0.15F},
     .bounce_light = {0.008F, 0.011F, 0.012F},
     .zenith = {0.008F, 0.028F, 0.085F},
     .horizon = {0.065F, 0.085F, 0.14F},
     .sun_glow = {0.30F, 0.09F, 0.02F},
     .exposure = 2.6F},
    {.sun_elevation = -1.5F,
     .sun_colour = {0.50F, 0.12F, 0.04F},
     .sky_light = {0.13F, 0.17F, 0.28F},
     .bounce_light = {0.03F, 0.03F, 0.02F},
     .zenith = {0.02F, 0.075F, 0.19F},
     .horizon = {0.20F, 0.19F, 0.24F},
     .sun_glow = {1.00F, 0.27F, 0.05F},
     .exposure = 1.8F},
    {.sun_elevation = 2.0F,
     .sun_colour = {3.00F, 1.25F, 0.40F},
     .sky_light = {0.22F, 0.27F, 0.39F},
     .bounce_light = {0.07F, 0.06F, 0.03F},
     .zenith = {0.03F, 0.13F, 0.27F},
     .horizon = {0.31F, 0.30F, 0.32F},
     .sun_glow = {1.60F, 0.56F, 0.09F},
     .exposure = 1.3F},
    look_of(Daylight::golden_hour),
    look_of(Daylight::afternoon),
    look_of(Daylight::noon),
}};

/// Changes a look's colours as a clear day's change between its sun and one at `elevation`.
void raise_sun(Atmosphere& air, float elevation) {
    const auto factor = [&](auto value_of) {
        const auto at = [&](float height) {
            const auto high = std::ranges::upper_bound(clear_day.begin() + 1, clear_day.end() - 1, height, {},
                                                       &Atmosphere::sun_elevation);
            const Atmosphere& low = *(high - 1);
            const float along = (height - low.sun_elevation) / (high->sun_elevation - low.sun_elevation);
            return std::lerp(value_of(low), value_of(*high), std::clamp(along, 0.0F, 1.0F));
        };
        return at(elevation) / at(air.sun_elevation);
    };
    for (const auto colour : {&Atmosphere::sun_colour, &Atmosphere::sky_light, &Atmosphere::bounce_light,
                              &Atmosphere::zenith, &Atmosphere::horizon, &Atmosphere::sun_glow}) {
        for (const auto channel : {&Rgb::r, &Rgb::g, &Rgb::b})
            air.*colour.*channel *= factor([&](const Atmosphere& key) { return key.*colour.*channel; });
    }
    air.exposure *= factor([](const Atmosphere& key) { return key.exposure; });
    // Straight overhead, the shadow cascades would have no sides.
    air.sun_elevation = std::min(elevation, 89.9F);
}

}  // namespace

std::span<const char* const> daylight_names() { return names; }

glm::vec3 Atmosphere::to_sun() const { return direction_of(sun_azimuth, sun_elevation); }

Atmosphere atmosphere_of(const DrawSettings& settings) {
    Atmosphere atmosphere = look_of(settings.look);
    if (settings.free_sun) {
        atmosphere.sun_azimuth = settings.sun_azimuth;
        raise_sun(atmosphere, settings.sun_elevation);
    }
    atmosphere.mist *= settings.mist;
    atmosphere.mist_height = settings.mist_height;
    atmosphere.sun_azimuth += settings.sun_turn;
    atmosphere.exposure *= std::exp2(settings.exposure);
    atmosphere.visibility /= std::max(settings.haze, 1e-6F);
    return atmosphere;
}

void place_sun(DrawSettings& settings, std::optional<float> azimuth, std::optional<float> elevation) {
    const Atmosphere& look = look_of(settings.look);
    settings.sun_azimuth = azimuth.value_or(settings.free_sun ? settings.sun_azimuth : look.sun_azimuth);
    settings.sun_elevation = elevation.value_or(settings.free_sun ? settings.sun_elevation : look.sun_elevation);
    settings.free_sun = settings.free_sun || azimuth || elevation;
}

void follow_sun(DrawSettings& settings, const DrawSettings& before) {
    const auto if_changed = [&](float DrawSettings::* angle) {
        return settings.*angle != before.*angle ? std::optional(settings.*angle) : std::nullopt;
    };
    if (settings.look != before.look) settings.free_sun = false;
    place_sun(settings, if_changed(&DrawSettings::sun_azimuth), if_changed(&DrawSettings::sun_elevation));
}

}  // namespace sward::viewer
