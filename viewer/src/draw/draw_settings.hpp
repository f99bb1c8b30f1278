#pragma once

#include <optional>
#include <span>

#include "sward/io/scenery.hpp"
#include "sward/look.hpp"
#include "sward/named_settings.hpp"

namespace sward::viewer {

using io::Daylight;

/// In the order of Daylight.
[[nodiscard]] std::span<const char* const> daylight_names();

/// How the viewer draws all that isn't grass. By name, each is "render." + its member's.
struct DrawSettings {
    Daylight look = Daylight::afternoon;
    float sun_turn = 0.0F;        ///< Degrees added to the look's sun direction.
    float exposure = 0.0F;        ///< Stops added to the look's.
    float haze = 1.0F;            ///< Multiplies the look's.
    float resolution = 1.0F;      ///< Pixels drawn along a side for each pixel shown.
    float msaa = 0.0F;            ///< Samples a pixel; 1 is off, and 0 is 4 unless the grass smooths itself.
    float shadow_size = 2048.0F;  ///< Texels along a cascade's side; 0 is off.
    float terrain_detail = 2.0F;  ///< 0 to 3; each step doubles the reach of the finest triangles.
    float sky_detail = 3.0F;      ///< 0 to 3; each step doubles the sharpness of the clouds.
    bool glow = true;
    bool grass = true;
    bool antialias = true;  ///< The compute rasteriser's own, without multisampling.
    bool taa = false;       ///< Temporal anti-aliasing. It takes the place of multisampling.
    bool free_sun = false;  ///< The sun stands at the next two angles, and not at the look's.
    float sun_azimuth = -62.0F;
    float sun_elevation = 25.0F;
    float mist = 1.0F;         ///< Multiplies the look's.
    float mist_height = 5.0F;  ///< Metres in which it thins to a half.

    bool operator==(const DrawSettings&) const = default;
};

/// The settings that keep a software renderer usable.
[[nodiscard]] DrawSettings cheap_draw_settings();

/// Frees the sun if an angle is given. An angle that is left out stays, or is the look's if the sun wasn't free.
void place_sun(DrawSettings& settings, std::optional<float> azimuth, std::optional<float> elevation);
/// After an edit of `before`: another look takes the sun back, and a changed angle frees it.
void follow_sun(DrawSettings& settings, const DrawSettings& before);

/// Every member but `look`. The samples, the size and the details count in whole numbers.
[[nodiscard]] std::span<const Field<DrawSettings>> draw_fields();

[[nodiscard]] NamedSettings named_settings(DrawSettings& settings);

/// Names the first setting that is out of range, or isn't a whole number and should be.
Status validate(DrawSettings settings);

}  // namespace sward::viewer
