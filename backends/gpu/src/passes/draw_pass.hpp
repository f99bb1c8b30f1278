// Draws a camera's plants with one rasteriser or the other.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "passes/shadings.hpp"
#include "raster/rasteriser_trial.hpp"
#include "sward/gpu/backend.hpp"

namespace sward::gpu {

/// One pass of one camera, with all that can fail of it done.
struct PlannedPass {
    std::shared_ptr<CameraState> camera;  ///< First, since it keeps the device.
    std::uint64_t cull = 0;               ///< Which of the camera's it is for.
    DrawOptions options{};
    std::shared_ptr<ShadingPrograms> programs{};
    layout::DrawUniforms uniforms{};
    PassState state{};
    std::optional<RasterPass::Job> job{};              ///< The compute rasteriser's share.
    const HardwarePass::Programs* hardware = nullptr;  ///< If it has a share: blades without a job, and these meshes.
    std::vector<std::size_t> hardware_meshes{};
    bool takes_turns = false;  ///< In the trial of the rasterisers.
};

class DrawPass {
public:
    explicit DrawPass(Device& device) : device_(device), hardware_(device), compute_(device) {}
    Status create_objects();

    Shadings& shadings() { return shadings_; }

    void set_rasteriser(Rasteriser rasteriser) { setting_ = rasteriser; }
    /// For a camera that is being culled.
    [[nodiscard]] Rasteriser rasteriser(bool casts_shadow) const;
    void next_frame();

    /// With BandOrder::ahead it also gives every command that is no draw.
    Result<PlannedPass> plan(const std::shared_ptr<CameraState>& camera, const DrawOptions& options, BandOrder order,
                             bool timed);
    /// Once.
    void draw(PlannedPass& pass, bool timed);

    void add_to(BackendStats& stats) const;

private:
    struct TrialTimer {
        std::size_t frame = 0;
        GpuTimer timer;
    };
    class Timing;

    Result<layout::DrawUniforms> uniforms_for(const CameraState& camera, const DrawOptions& options);
    /// Leaves the pass without a job if the hardware draws it all.
    Status plan_compute(PlannedPass& pass, BandOrder order);
    /// The same, but it settles the camera's rasteriser, and turns to the hardware where it may if compute fails.
    Status choose_rasteriser(PlannedPass& pass, BandOrder order);
    Status plan_hardware(PlannedPass& pass);
    /// The shadow maps and the blades' atlas.
    void bind_textures(const PlannedPass& pass) const;

    Device& device_;
    HardwarePass hardware_;
    RasterPass compute_;
    Shadings shadings_{hardware_, compute_};
    Rasteriser setting_ = Rasteriser::automatic;
    RasteriserTrial trial_;
    std::list<TrialTimer> trial_timers_;
    std::uint32_t frames_without_compute_ = 0;
    std::optional<ClipOrigin> casting_origin_;  ///< At the latest draw of a shadow camera.
    Texture no_shadow_layers_;
    Texture no_shadow_atlas_;
    Texture no_blade_textures_;
};

}  // namespace sward::gpu
