// Culls on the GPU, and shapes what is left into a camera's plants.
#pragma once

#include <string_view>

#include "cull/cull_plan.hpp"
#include "passes/condition_buffer.hpp"
#include "passes/cull_result.hpp"
#include "passes/depth_pyramid.hpp"
#include "passes/page_buffers.hpp"
#include "passes/trample_pass.hpp"

namespace sward::gpu {

/// All that a cull reads, as of the latest update.
struct CullScene {
    const PatchStore& store;
    const PageBuffers& pages;
    const LookTable& looks;
    const RenderSettings& settings;
    const WindField& wind;
    const WindField& previous_wind;
    const TramplePass& trample;
    const ConditionStore& condition;
    const ConditionBuffer& condition_buffer;
    const GroundColour& ground;
    Season season;
};

class CullPass {
public:
    explicit CullPass(Device& device) : device_(device), pyramid_(device) {}
    Status create_objects();

    Status set_plant_hooks(std::string_view glsl, float reach);

    /// The camera's view, detail_view and kind are set already. After a failure it draws nothing.
    Status cull(CameraState& camera, const CullScene& scene);

    /// Call once an update. It gives back shared buffers that have long been too large.
    void trim();

private:
    Status upload_plan(CameraState& camera);
    Status upload_shared(Buffer& buffer, std::span<const std::byte> start, std::size_t bytes);
    void select(const CameraState& camera, const PageBuffers& pages) const;
    void shape(const CameraState& camera, const CullScene& scene) const;

    Device& device_;
    Program select_program_;
    Program limit_program_;
    Program order_program_;
    Program shape_program_;
    Program worn_shape_program_;  ///< For culls that see some condition, so that the others pay nothing for it.
    float host_reach_ = 0;
    Texture blank_;
    Texture untrampled_;  ///< Never read, but of the format that its sampler expects.

    // Scratch, shared by all cameras.
    CullPlan plan_;
    DepthPyramid pyramid_;
    Uniforms uniforms_;
    Buffer patches_;
    Buffer looks_;
    Buffer work_;
    Buffer selected_;
    std::size_t most_needed_ = 0;  ///< Of the three buffers that `trim` can free, since it last looked.
    int updates_since_trim_ = 0;
};

}  // namespace sward::gpu
