// Culls on the GPU, and shapes what is left into a camera's plants.
#pragma once

#include <string_view>

#include "cull/cull_plan.hpp"
#include "passes/cull_result.hpp"
#include "passes/depth_pyramid.hpp"
#include "passes/page_buffers.hpp"

namespace sward::gpu {

/// What holds a cull's inputs on the GPU.
struct CullSources {
    const PageBuffers& pages;
    const Texture& trample_maps;  ///< None until something is trampled.
    const Texture& condition;
};

class CullPass {
public:
    explicit CullPass(Device& device) : device_(device), pyramid_(device) {}
    Status create_objects();

    Status set_plant_hooks(std::string_view glsl, float reach);
    [[nodiscard]] float host_reach() const { return host_reach_; }

    /// The camera's view, detail_view and kind are set already. After a failure it draws nothing.
    Status cull(CameraState& camera, const CullInputs& inputs, const CullSources& sources);

    /// Call once an update. It gives back shared buffers that have long been too large.
    void trim();

private:
    Status upload_plan(CameraState& camera);
    Status upload_shared(Buffer& buffer, std::span<const std::byte> start, std::size_t bytes);
    void select(const CameraState& camera, const PageBuffers& pages) const;
    void shape(const CameraState& camera, const GroundColour& ground, const CullSources& sources) const;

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
