// All of a backend but its graphics API. A backend's public calls come here, and none of them throws.
#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "passes/condition_buffer.hpp"
#include "passes/cull_pass.hpp"
#include "passes/draw_pass.hpp"
#include "passes/trample_pass.hpp"
#include "sward/gpu/backend.hpp"

namespace sward::gpu {

class FrontEnd {
public:
    static Result<std::unique_ptr<FrontEnd>> create(const std::shared_ptr<Device>& device,
                                                    const RenderSettings& settings);
    FrontEnd(std::shared_ptr<Device> device, ScatterPass scatter, Program trample);

    [[nodiscard]] std::shared_ptr<Renderer> renderer() const { return intake_; }
    Result<AddedGround> add_ground(const GroundTransform& transform);
    Status remove_ground(GroundId ground);

    Status set_look(LookHandle handle, const Look& look);
    void remove_look(LookHandle handle);

    [[nodiscard]] const RenderSettings& settings() const { return settings_; }
    Status set_settings(const RenderSettings& settings);

    Result<Shading> add_shading(std::string_view glsl, const ShadingOptions& options);
    void remove_shading(Shading shading) { draw_pass_.shadings().remove(shading); }
    Status set_plant_hooks(std::string_view glsl, float reach);

    Status update(const Frame& frame);

    Status cull(Camera& camera, const CameraView& view);
    Status cull_shadow(Camera& camera, const CameraView& view, const Camera& parent);
    Status cull_shadow_ahead(Camera& camera, const CameraView& view, const CameraView& parent_view);

    Status draw(const Camera& camera, const DrawOptions& options);
    /// The same in two steps, of which only the second draws and only the first does anything else.
    Result<PlannedPass> plan_ahead(const Camera& camera, const DrawOptions& options);
    Status draw(PlannedPass& pass);

    /// Takes every count and time that has come back, and asks for the counts that had no room to.
    Status collect();

    [[nodiscard]] BackendStats stats() const;
    [[nodiscard]] std::array<float, 12> gusts(const Vec3d& origin) const;

private:
    /// Runs a call that needs the device.
    template <class Call>
    auto on_device(const Call& call);

    [[nodiscard]] bool has_culled(const Camera& camera) const;
    [[nodiscard]] DetailView detail_view_of(const CameraView& view) const;
    [[nodiscard]] PatchContent content() const;
    Status run_cull(Camera& camera, const CameraView& view, const DetailView& detail_view,
                    const CameraView* parent_view);
    Result<PlannedPass> plan(const Camera& camera, const DrawOptions& options, BandOrder order);
    /// Follows the store's update, which takes the commits.
    Status update_condition();

    std::shared_ptr<Device> device_;  ///< First, so that it outlives every object.
    std::shared_ptr<DetailRequests> detail_requests_ = std::make_shared<DetailRequests>();
    std::shared_ptr<Intake> intake_ = std::make_shared<Intake>(detail_requests_);
    RenderSettings settings_;
    PageBuffers pages_;
    PatchStore store_;
    ConditionBuffer condition_buffer_;
    ConditionStore condition_;
    LookTable looks_;
    WindField wind_;
    WindField previous_wind_;
    TramplePass trample_;
    GroundColour ground_;
    Season season_;
    CullPass cull_pass_;
    DrawPass draw_pass_;
    GpuTimer update_timer_;
    double update_cpu_ms_ = 0;
    bool updated_ = false;
    std::vector<std::weak_ptr<CameraState>> cameras_;
};

}  // namespace sward::gpu
