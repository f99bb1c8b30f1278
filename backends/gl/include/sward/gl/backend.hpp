// The OpenGL renderer. It lives in the host's context: 4.6, or 4.5 with ARB_indirect_parameters and
// ARB_shader_draw_parameters. Each frame: update, then cull each camera, then draw its passes.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "sward/gl/camera.hpp"
#include "sward/gl/frame.hpp"
#include "sward/gl/render_settings.hpp"
#include "sward/gpu/backend.hpp"  // IWYU pragma: export
#include "sward/grass.hpp"
#include "sward/look.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward::gl {

using Proc = void (*)();

/// The binding points that Sward uses while host GLSL runs. All others stay as the host bound them.
struct Bindings {
    std::uint32_t first_texture_unit = 12;   ///< And the next two.
    std::uint32_t uniform_buffer = 12;       ///< This one alone.
    std::uint32_t first_storage_buffer = 0;  ///< And the next five.
};

struct BackendOptions {
    /// Such as glfwGetProcAddress or eglGetProcAddress. Called only during Backend::create.
    std::function<Proc(const char* name)> get_proc_address;
    RenderSettings settings;
    Bindings bindings;
    bool restore_state = true;  ///< Off saves the queries, for a host that sets all its state before it draws.
};

/// Every call belongs on the GL thread with the context current, unless it says otherwise.
class SWARD_API Backend {
public:
    static Result<Backend> create(const BackendOptions& options);
    Backend(Backend&&) noexcept;
    Backend& operator=(Backend&&) noexcept;
    ~Backend();

    /// For the system. It makes no GL call, so `tick` may run on any thread, and it may outlive the backend.
    [[nodiscard]] std::shared_ptr<Renderer> renderer() const;

    /// Makes room for one more system: a bridge, a roof, a ship's deck. Frame::grounds moves it. Looks are shared.
    Result<AddedGround> add_ground(const GroundTransform& transform = {});
    /// Frees its grass at once, and ignores whatever its system commits later. The first ground can't be removed.
    Status remove_ground(GroundId ground);

    /// Says what varieties with this handle look like, from the next cull on. The host chooses the handles; one that
    /// was never set draws a default Look. A refusal keeps the look as it was.
    Status set_look(LookHandle handle, const Look& look);
    void remove_look(LookHandle handle);

    [[nodiscard]] RenderSettings settings() const;
    Status set_settings(const RenderSettings& settings);

    /// Compiles the host's fragment code, which defines `void sward_shade(SwardFragment fragment)` and declares its
    /// own outputs. docs/glsl.md has the contract. A refusal carries the driver's log.
    Result<Shading> add_shading(std::string_view glsl);
    Result<Shading> add_shading_with(std::string_view glsl, const ShadingOptions& options);
    void remove_shading(Shading shading);

    /// Compiles the host's per-plant code: any of `sward_host_root`, `sward_host_bend`, `sward_host_ground`,
    /// `sward_host_sunlight`, `sward_host_size` and `sward_host_colour`. `reach` is the furthest that they move a root
    /// plus the most that they lengthen a plant, in metres. Empty text removes it, and a refusal keeps the last.
    Status set_plant_hooks(std::string_view glsl, float reach = 0.0F);

    /// Applies commits, scatters, and advances wind and trampling. Once a frame, before any cull.
    Status update(const Frame& frame);

    Status cull(Camera& camera, const CameraView& view);

    /// Culls shadow casters for a light's `view`. Detail, fade and wind are those of `parent`, which is culled first.
    Status cull_shadow(Camera& camera, const CameraView& view, const Camera& parent);
    /// The same, before the parent is culled with `parent_view`: its occluders may be drawn with these shadows.
    Status cull_shadow_ahead(Camera& camera, const CameraView& view, const CameraView& parent_view);

    Status draw(const Camera& camera, const DrawOptions& options = {});

    /// Waits for the GPU and brings every count and statistic up to date. For offline renders and tests.
    Status finish();

    /// Call before destroying a backend whose context is lost or gone: it and its cameras then make no more GL calls.
    void abandon();

    [[nodiscard]] BackendStats stats() const;

    /// The `vec4[3]` that `sward_gust` in field_glsl() takes, for offsets from `origin`, as of the latest update.
    [[nodiscard]] std::array<float, 12> gusts(const Vec3d& origin) const;

private:
    struct Parts;
    explicit Backend(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> parts_;
};

}  // namespace sward::gl

#pragma pop_macro("Status")
