#include "sward/gpu/render_settings.hpp"

#include "sward/detail/errors.hpp"

namespace sward::gl {
namespace {

constexpr Field<RenderSettings> table[] = {
    {"cull", &RenderSettings::cull, 0, 1, "Frustum culling; off is for comparison"},
    {"occlusion", &RenderSettings::occlusion, 0, 1, "Culling by the host's depth; off is for comparison"},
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

constexpr const char* rasteriser_names[] = {"auto", "hardware", "compute"};

NamedSettings list_of(RenderSettings& settings) {
    NamedSettings list;
    append_settings(list, "render.", render_fields(), settings);
    list.push_back({"render.rasteriser",
                    Choice(settings.rasteriser, rasteriser_names),
                    {},
                    "What turns plants into pixels; auto times both and keeps the quicker."});
    return list;
}

}  // namespace

std::span<const Field<RenderSettings>> render_fields() { return table; }

Result<NamedSettings> named_settings(RenderSettings& settings) {
    return detail::without_exceptions([&]() -> Result<NamedSettings> { return list_of(settings); });
}

Status validate(const RenderSettings& settings) {
    RenderSettings copy = settings;
    return detail::without_exceptions([&] { return check_settings(list_of(copy)); });
}

Result<std::string> get_setting(const RenderSettings& settings, std::string_view name) {
    RenderSettings copy = settings;
    return detail::without_exceptions([&] { return read_setting(list_of(copy), name); });
}

Status set_setting(RenderSettings& settings, std::string_view name, std::string_view value) {
    return detail::without_exceptions([&] { return write_setting(list_of(settings), name, value); });
}

}  // namespace sward::gl
