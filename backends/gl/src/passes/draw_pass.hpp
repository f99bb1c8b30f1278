// Draws a camera's plants with one rasteriser or the other, and keeps what they share: shadings, shadows and state.
#pragma once

#include <array>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "passes/hardware_pass.hpp"
#include "passes/raster_pass.hpp"
#include "raster/rasteriser_trial.hpp"
#include "sward/gl/frame.hpp"

namespace sward::gl {

class DrawPass {
public:
    explicit DrawPass(Device& device) : device_(device), hardware_(device), compute_(device) {}
    Status create_objects();

    Result<Shading> add_shading(std::string_view glsl, const ShadingOptions& options);
    void remove_shading(Shading shading);

    void set_rasteriser(Rasteriser rasteriser) { setting_ = rasteriser; }
    /// For a camera that is being culled.
    [[nodiscard]] Rasteriser rasteriser(bool casts_shadow) const;
    void next_frame(StateGuard& state);

    Status draw(Camera::State& camera, const DrawOptions& options, bool timed);

    void add_to(BackendStats& stats) const;

private:
    struct Programs {
        std::string glsl;
        std::array<HardwarePass::Programs, 2> hardware;  ///< The second is for a 2D shadow map, from its first use on.
        std::optional<RasterPass::Programs> compute;     ///< None if only the hardware can run it, or has had to.
        std::string hardware_only;                       ///< Why the compute rasteriser can't run it, if it can't.
    };

    struct TrialTimer {
        std::size_t frame = 0;
        GpuTimer timer;
    };

    Result<const HardwarePass::Programs*> hardware_programs(Programs& programs, bool flat_shadows);
    /// Compiles what the compute rasteriser needs for the built-in passes, if it has not yet.
    Status create_compute();
    [[nodiscard]] bool needs_hardware() const;
    Result<Programs*> programs_for(const Camera::State& camera, const DrawOptions& options);
    /// Ready to draw, or nothing if the hardware draws the pass.
    Result<std::optional<RasterPass::Job>> compute_job(const Camera::State& camera, const DrawOptions& options,
                                                       const Programs& programs);
    /// The same, but it settles the camera's rasteriser, and turns to the hardware where it may if compute fails.
    Result<std::optional<RasterPass::Job>> choose_job(Camera::State& camera, const DrawOptions& options,
                                                      const Programs& programs);
    Result<layout::DrawUniforms> uniforms_for(const Camera::State& camera, const DrawOptions& options);
    void set_raster_state(StateGuard& state, const Camera::State& camera) const;
    Status draw_plants(StateGuard& state, Camera::State& camera, const DrawOptions& options, Programs& programs,
                       const std::optional<RasterPass::Job>& job, const layout::DrawUniforms& uniforms);
    void bind_shadows(StateGuard& state, const Shadows& shadows, const layout::DrawUniforms& uniforms) const;

    Device& device_;
    HardwarePass hardware_;
    RasterPass compute_;
    Rasteriser setting_ = Rasteriser::automatic;
    gpu::RasteriserTrial trial_;
    std::list<TrialTimer> trial_timers_;
    std::uint32_t frames_without_compute_ = 0;
    std::optional<ClipOrigin> casting_origin_;  ///< At the latest draw of a shadow camera.

    Programs depth_;
    Programs motion_;
    std::map<Shading, Programs> shadings_;
    std::uint32_t last_shading_ = 0;
    Texture no_shadow_layers_;
    Texture no_shadow_atlas_;
    Object shadow_sampler_;
    Object reversed_shadow_sampler_;
};

}  // namespace sward::gl
