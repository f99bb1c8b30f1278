#include "draw/draw_settings.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace sward::viewer {
namespace {

constexpr std::string_view prefix = "render.";

constexpr Field<DrawSettings> fields[] = {
    {"sun_turn", &DrawSettings::sun_turn, -360, 360, "Degrees by which the sun is turned to the right"},
    {"exposure", &DrawSettings::exposure, -8, 8, "Stops brighter than the look's own exposure"},
    {"haze", &DrawSettings::haze, 0, 100, "Multiplies the look's haze"},
    {"resolution", &DrawSettings::resolution, 0.25F, 2, "Pixels drawn along a side for each pixel shown"},
    {"msaa", &DrawSettings::msaa, 1, 16, "Samples a pixel; 1 is off"},
    {"shadow_size", &DrawSettings::shadow_size, 0, 8192, "Texels along the side of a shadow cascade; 0 is off"},
    {"terrain_detail", &DrawSettings::terrain_detail, 0, 3, "Each step doubles the reach of the finest triangles"},
    {"sky_detail", &DrawSettings::sky_detail, 0, 3, "Each step doubles the sharpness of the clouds"},
    {"glow", &DrawSettings::glow, 0, 1, "Bright light spills over its surroundings"},
    {"grass", &DrawSettings::grass, 0, 1, "Draw the grass; off shows the ground under it"},
};

}  // namespace

DrawSettings cheap_draw_settings() {
    return {.resolution = 0.5F, .msaa = 1, .shadow_size = 0, .terrain_detail = 0, .sky_detail = 0, .glow = false};
}

std::span<const Field<DrawSettings>> draw_fields() { return fields; }

Result<Daylight> parse_daylight(std::string_view name) {
    const std::span<const char* const> names = daylight_names();
    std::string known;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (name == names[i]) return static_cast<Daylight>(i);
        known.append(i == 0 ? "" : ", ").append(names[i]);
    }
    return Error{"render.look must be one of " + known + ", not '" + std::string(name) + "'"};
}

Status validate(const DrawSettings& settings) {
    constexpr float DrawSettings::* counts[] = {&DrawSettings::msaa, &DrawSettings::shadow_size,
                                                &DrawSettings::terrain_detail, &DrawSettings::sky_detail};
    for (const Field<DrawSettings>& field : fields) {
        const auto* number = std::get_if<float DrawSettings::*>(&field.member);
        if (number == nullptr || std::ranges::count(counts, *number) == 0) continue;
        if (settings.**number != std::floor(settings.**number)) {
            return Error{std::string(prefix) + field.name + " must be a whole number"};
        }
    }
    return check_fields(prefix, draw_fields(), settings);
}

}  // namespace sward::viewer
