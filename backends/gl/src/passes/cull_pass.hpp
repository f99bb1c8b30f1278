// Culls on the GPU, and shapes what is left into a camera's plants.
#pragma once

#include <string_view>

#include "cull/cull_plan.hpp"
#include "passes/condition_buffer.hpp"
#include "passes/cull_result.hpp"
#include "passes/depth_pyramid.hpp"
#include "passes/page_buffers.hpp"
#include "passes/trample_pass.hpp"

namespace sward::gl {

/// All that a cull reads, as of the latest update.
struct CullScene {
    const gpu::PatchStore& store;
    const PageBuffers& pages;
    const gpu::LookTable& looks;
    const RenderSettings& settings;
    const gpu::WindField& wind;
    const gpu::WindField& previous_wind;
    const TramplePass& trample;
    const gpu::ConditionStore& condition;
    const ConditionBuffer& condition_buffer;
    const GroundColour& ground;
};

class CullPass {
public:
    explicit CullPass(Device& device) : device_(device), pyramid_(device) {}
    Status create_objects();

    Status set_plant_hooks(std::string_view glsl, float reach);

    /// The camera's view, detail_view and kind are set already. After a failure it draws nothing.
    Status cull(Camera::State& camera, const CullScene& scene);

    /// Call once an update. It gives back shared buffers that have long been too large.
    void trim();

private:
    Status upload_plan(Camera::State& camera);
    Status upload_shared(Buffer& buffer, std::span<const std::byte> start, std::size_t bytes);
    void select(StateGuard& state, const Camera::State& camera, const PageBuffers& pages) const;
    void shape(StateGuard& state, const Camera::State& camera, const CullScene& scene) const;

    Device& device_;
    Program select_program_;
    Program limit_program_;
    Program order_program_;
    Program shape_program_;
    Program worn_shape_program_;  ///< For culls that see some condition, so that the others pay nothing for it.
    float host_reach_ = 0;
    Texture blank_;
    Texture untrampled_;  ///< Never read, but of the format that its sampler expects.
    Object nearest_;
    Object linear_;

    // Scratch, shared by all cameras.
    gpu::CullPlan plan_;
    DepthPyramid pyramid_;
    Buffer uniforms_;
    Buffer patches_;
    Buffer looks_;
    Buffer work_;
    Buffer selected_;
    std::size_t most_needed_ = 0;  ///< Of the three buffers that `trim` can free, since it last looked.
    int updates_since_trim_ = 0;
};

}  // namespace sward::gl
