#include "sward/gl/render_settings.hpp"

#include <charconv>
#include <string>

namespace sward::gl {
namespace {

constexpr std::string_view prefix = "render.";

constexpr Field<RenderSettings> table[] = {
    {"cull", &RenderSettings::cull, 0, 1, "Frustum culling; off is for comparison"},
    {"detail", &RenderSettings::detail, 0, 1, "Levels of detail and thinning; off is for comparison"},
    {"gpu_scatter", &RenderSettings::gpu_scatter, 0, 1, "Scatter in a compute shader rather than on the workers"},
    {"timers", &RenderSettings::timers, 0, 1, "Measure GPU times for the statistics"},
    {"debug_groups", &RenderSettings::debug_groups, 0, 1, "Name each step for a frame debugger"},
    {"detail_scale", &RenderSettings::detail_scale, 0.05F, 20, "Multiplies every look's detail and thinning distances"},
    {"min_blade_pixels", &RenderSettings::min_blade_pixels, 0, 4, "Blades are widened to this many pixels"},
    {"trample_recovery", &RenderSettings::trample_recovery, 0.05F, 3600, "Seconds until a trail has gone"},
    {"trample_range", &RenderSettings::trample_range, 1, 512, "Metres from the focus within which trails are kept"},
    {"max_drawn", &RenderSettings::max_drawn, 1000, 64e6F, "The most instances that one camera draws"},
};

Status parse(std::string_view name, std::string_view text, bool& flag) {
    flag = text == "true" || text == "on" || text == "1";
    if (flag || text == "false" || text == "off" || text == "0") return {};
    return Error{std::string(name) + " must be true or false, not '" + std::string(text) + "'"};
}

Status parse(std::string_view name, std::string_view text, float& number) {
    const char* begin = std::to_address(text.begin());
    const char* end = begin + text.size();
    const auto [stop, error] = std::from_chars(begin, end, number);
    if (error == std::errc{} && stop == end) return {};
    return Error{std::string(name) + " must be a number, not '" + std::string(text) + "'"};
}

}  // namespace

std::span<const Field<RenderSettings>> render_fields() { return table; }

Status validate(const RenderSettings& settings) { return check_fields(prefix, render_fields(), settings); }

Status set_by_name(RenderSettings& settings, std::string_view name, std::string_view value) {
    std::string known;
    for (const Field<RenderSettings>& field : table) {
        const std::string full_name = std::string(prefix) + field.name;
        known += (known.empty() ? "" : ", ") + full_name;
        if (full_name != name) continue;
        RenderSettings changed = settings;
        const auto* flag = std::get_if<bool RenderSettings::*>(&field.member);
        Status status = flag != nullptr ? parse(name, value, changed.**flag)
                                        : parse(name, value, changed.*std::get<float RenderSettings::*>(field.member));
        if (status) status = validate(changed);
        if (status) settings = changed;
        return status;
    }
    return Error{"there is no setting '" + std::string(name) + "'; the renderer has " + known};
}

}  // namespace sward::gl
