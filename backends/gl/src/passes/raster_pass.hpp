// The compute rasteriser. shaders/raster/common.glsl lists its steps.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "passes/cull_result.hpp"
#include "passes/target_query.hpp"
#include "raster/mesh_pool.hpp"

namespace sward::gl {

class RasterPass {
public:
    /// One shading, or with no outputs the depth pass.
    struct Programs {
        gpu::ShadingOutputs outputs;
        Program resolve;
        Program composite;
    };

    /// One pass, checked and ready to draw.
    struct Job {
        BoundTarget target;
        gpu::RasterPlan plan;
        const Programs* programs;
    };

    explicit RasterPass(Device& device) : device_(device) {}

    /// Compiles the steps that every pass shares, if it has not yet.
    Status create_objects();

    /// A refusal says what keeps the shading on the hardware.
    Result<Programs> compile(std::string_view shade, bool approximate);
    Result<Programs> compile_depth();

    Result<Job> plan(const Camera::State& camera, const DrawOptions& options, const BoundTarget& target,
                     const Programs& programs) const;

    /// All that can fail of a pass. `create_objects` has succeeded.
    Status prepare(const Camera::State& camera, const gpu::RasterPlan& plan);
    /// The depth test and the masks are set already. `bind_shadows` binds what the shading reads. Returns the number
    /// of draw calls.
    std::uint32_t draw(StateGuard& state, const Camera::State& camera, const Job& job, const layout::DrawUniforms& view,
                       const std::function<void()>& bind_shadows);

    /// As of the latest `prepare`. The hardware has to draw the others.
    [[nodiscard]] bool draws(const Camera::State& camera, const gpu::StoredMesh& mesh) const {
        return pool_.draws(camera, mesh);
    }

    [[nodiscard]] std::size_t bytes() const;
    /// Gives its memory back, until the next draw.
    void release();

private:
    struct Uniforms {
        layout::DrawUniforms view;
        layout::RasterUniforms raster;
    };

    [[nodiscard]] std::uint32_t kinds() const { return draw_list_.size() > layout::detail_levels ? 2 : 1; }
    void clear(StateGuard& state, const Camera::State& camera, const BoundTarget& target,
               const layout::RasterUniforms& band) const;
    void rasterise(StateGuard& state) const;
    void composite(StateGuard& state, const Programs& programs, const layout::RasterUniforms& band) const;

    Device& device_;
    Program clear_;
    std::array<Program, 2> triangles_;  ///< For blades and for meshes.
    std::array<Program, 2> slices_;
    Buffer uniforms_;
    Object no_vertices_;
    Object nearest_;
    Texture blank_;
    Texture blank_layers_;

    // Scratch, shared by all cameras.
    gpu::MeshPool pool_;
    std::vector<layout::RasterDraw> draw_list_;
    Buffer meshes_;
    Buffer draws_;
    Buffer queue_;
    Buffer samples_;  ///< A band's samples, then its records.
};

}  // namespace sward::gl
