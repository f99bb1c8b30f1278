#include "sward/gl/render_settings.hpp"

#include <array>
#include <charconv>

#include "sward/settings.hpp"
#include "without_exceptions.hpp"

namespace sward::gl {
namespace {

using Flag = bool RenderSettings::*;
using Number = float RenderSettings::*;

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

Result<const Field<RenderSettings>*> find_field(std::string_view name) {
    std::string known;
    for (const Field<RenderSettings>& field : table) {
        if (field.name == name.substr(name.starts_with(prefix) ? prefix.size() : 0)) return &field;
        known.append(known.empty() ? "" : ", ").append(prefix).append(field.name);
    }
    return Error{"there is no setting named '" + std::string(name) + "'; there are " + known};
}

}  // namespace

std::span<const Field<RenderSettings>> render_fields() { return table; }

Status validate(const RenderSettings& settings) {
    return without_exceptions([&] { return check_fields(prefix, render_fields(), settings); });
}

Result<std::string> get_setting(const RenderSettings& settings, std::string_view name) {
    return without_exceptions([&]() -> Result<std::string> {
        const Result<const Field<RenderSettings>*> field = find_field(name);
        if (!field) return field.error();
        if (const auto* flag = std::get_if<Flag>(&(*field)->member))
            return std::string(settings.**flag ? "true" : "false");
        std::array<char, 32> text{};
        const float number = settings.*std::get<Number>((*field)->member);
        return std::string(text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr);
    });
}

Status set_setting(RenderSettings& settings, std::string_view name, std::string_view value) {
    return without_exceptions([&]() -> Status {
        const Result<const Field<RenderSettings>*> found = find_field(name);
        if (!found) return found.error();
        const Field<RenderSettings>& field = **found;
        const std::string full_name = std::string(prefix) + field.name;
        const auto* flag = std::get_if<Flag>(&field.member);
        const Result<double> parsed = detail::parse_setting(full_name, value, flag != nullptr);
        if (!parsed) return parsed.error();
        const auto number = static_cast<float>(*parsed);
        if (Status status = detail::check_range(full_name, number, field.min, field.max); !status) return status;
        if (flag != nullptr) {
            settings.** flag = number != 0;
        } else {
            settings.*std::get<Number>(field.member) = number;
        }
        return {};
    });
}

}  // namespace sward::gl
