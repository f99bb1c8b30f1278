// Culls on the GPU, and shapes what is left into a camera's plants.
#pragma once

#include <string_view>

#include "cull/cull_plan.hpp"
#include "motion/trample_map.hpp"
#include "motion/wind_field.hpp"

namespace sward::gl {

/// All that a cull reads, as of the latest update.
struct CullScene {
    const PatchStore& store;
    const LookTable& looks;
    const RenderSettings& settings;
    const WindField& wind;
    const WindField& previous_wind;
    const TrampleMap& trample;
    const GroundColour& ground;
};

class Culler {
public:
    explicit Culler(Device& device) : device_(device) {}
    Status create_objects();

    Status set_plant_hooks(std::string_view glsl, float reach);

    /// The camera's view, viewpoint and kind are set already. After a failure it draws nothing.
    Status cull(Camera::State& camera, const CullScene& scene);

private:
    [[nodiscard]] layout::CullUniforms uniforms_of(const Camera::State& camera, const CullScene& scene,
                                                   const glm::dmat4& matrix, const Planes& planes) const;
    Status upload_plan(Camera::State& camera, const layout::CullUniforms& uniforms);
    Status reserve_shared(Buffer& buffer, std::size_t bytes);
    void select(StateGuard& state, const Camera::State& camera, const Heap& heap) const;
    void shape(StateGuard& state, const Camera::State& camera, const CullScene& scene) const;

    Device& device_;
    Program patch_program_;
    Program select_program_;
    Program command_program_;
    Program shape_program_;
    float host_reach_ = 0;
    Texture blank_;
    Object nearest_;
    Object linear_;

    // Scratch, shared by all cameras.
    CullPlan plan_;
    std::vector<std::uint32_t> cleared_counters_;
    Buffer uniforms_;
    Buffer patches_;
    Buffer looks_;
    Buffer clusters_;
    Buffer selected_;
};

}  // namespace sward::gl
