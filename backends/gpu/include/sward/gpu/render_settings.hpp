// The settings of a backend, the same for every graphics API.
// They are declared in sward::gl, where hosts know them, and sward::gpu names them for any other backend.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sward/gpu/camera.hpp"
#include "sward/look.hpp"
#include "sward/named_settings.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward::gl {

/// Can change from frame to frame, and never changes placement. By name, each is "render." + its member's.
struct RenderSettings {
    bool cull = true;                ///< Frustum culling. Off is for comparison.
    bool detail = true;              ///< Levels of detail and thinning. Off is for comparison.
    bool gpu_scatter = true;         ///< Scatter new patches in a compute shader rather than on the workers.
    bool timers = false;             ///< Measure GPU times for the statistics.
    bool debug_groups = false;       ///< Name each step for a frame debugger.
    float detail_scale = 1.0F;       ///< Multiplies every look's detail and thinning distances.
    float min_blade_pixels = 0.8F;   ///< Blades are widened to this.
    float trample_recovery = 8.0F;   ///< Seconds until a trail has gone.
    float trample_range = 32.0F;     ///< Metres from the focus within which trails are kept.
    float max_drawn = 4'000'000.0F;  ///< Instances a camera. Bounds its scratch memory.
    /// By name it is "auto", "hardware" or "compute". It is not among render_fields().
    Rasteriser rasteriser = Rasteriser::automatic;
    bool occlusion = true;  ///< Culling by CameraView::occluders. Off is for comparison.
};

/// The numbers and the switches.
SWARD_API std::span<const Field<RenderSettings>> render_fields();
/// Every setting, those whose values are words too.
SWARD_API Result<NamedSettings> named_settings(RenderSettings& settings);

SWARD_API Status validate(const RenderSettings& settings);

/// By name, as in ("render.cull", "false"), with the rules of sward::get_setting and sward::set_setting.
SWARD_API Result<std::string> get_setting(const RenderSettings& settings, std::string_view name);
SWARD_API Status set_setting(RenderSettings& settings, std::string_view name, std::string_view value);

}  // namespace sward::gl

namespace sward::gpu {
inline namespace shared {
using gl::get_setting, gl::named_settings, gl::render_fields, gl::RenderSettings, gl::set_setting;
}  // namespace shared
}  // namespace sward::gpu

#pragma pop_macro("Status")
