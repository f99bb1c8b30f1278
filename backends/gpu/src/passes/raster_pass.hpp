// The compute rasteriser. shaders/raster/common.glsl lists its steps.
#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "passes/cull_result.hpp"
#include "raster/mesh_pool.hpp"
#include "raster/raster_plan.hpp"

namespace sward::gpu {

/// When a pass's bands are rasterised.
enum class BandOrder : std::uint8_t {
    in_turn,  ///< Each just before it is drawn, all in the same memory.
    ahead,    ///< All before any is drawn, for an API that can't interrupt a pass.
};

class RasterPass {
public:
    /// One shading, or with no outputs the depth pass.
    struct Programs {
        ShadingOutputs outputs;
        Program resolve;
        Program composite;
    };

    struct BandMemory {
        Buffer samples;  ///< Then its records.
        Buffer strips;   ///< For a band that is rasterised ahead: a copy of the head of the queue.
    };

    /// One pass, checked and with all the memory that it needs.
    struct Job {
        RasterTarget target;
        RasterPlan plan;
        const Programs* programs;
        BandOrder order;
        std::vector<BandMemory> memory{};  ///< One, or one for each band that is rasterised ahead.
    };

    explicit RasterPass(Device& device) : device_(device) {}

    /// Compiles the steps that every pass shares, if it has not yet.
    Status create_objects();

    /// A refusal says what keeps the shading on the hardware.
    Result<Programs> compile(std::string_view shade, bool approximate);
    Result<Programs> compile_depth();

    /// All that can fail of a pass. `create_objects` has succeeded. The job is rasterised before the next is planned.
    Result<Job> plan(const CameraState& camera, const DrawOptions& options, const RasterTarget& target,
                     const Programs& programs, BandOrder order);

    /// `bind_shadows` binds what the shading reads.
    void rasterise_ahead(const CameraState& camera, const Job& job, const layout::DrawUniforms& view,
                         const std::function<void()>& bind_shadows);
    /// The pass has begun. It takes the job's memory back, and returns the number of draw calls.
    std::uint32_t draw(const CameraState& camera, Job& job, const layout::DrawUniforms& view,
                       const ColourMasks& outputs, const std::function<void()>& bind_shadows);

    /// As of the latest `plan`. The hardware has to draw the others.
    [[nodiscard]] bool draws(const CameraState& camera, const StoredMesh& mesh) const {
        return pool_.draws(camera, mesh);
    }

    [[nodiscard]] std::size_t bytes() const;
    /// Gives its memory back, until the next draw.
    void release();

private:
    struct Block {
        layout::DrawUniforms view;
        layout::RasterUniforms raster;
    };

    [[nodiscard]] std::uint32_t kinds() const { return draw_list_.size() > layout::blade_levels ? 2 : 1; }
    Status upload_meshes(const CameraState& camera);
    Result<BandMemory> take_memory(std::size_t bytes, BandOrder order);
    void rasterise_band(const CameraState& camera, const Job& job, Block block, const Buffer& samples,
                        const std::function<void()>& bind_shadows) const;
    void clear(const CameraState& camera, const RasterTarget& target, const layout::RasterUniforms& band) const;
    void rasterise_triangles() const;

    Device& device_;
    Program clear_;
    std::array<Program, 2> triangles_;  ///< For blades and for meshes.
    std::array<Program, 2> slices_;
    Uniforms uniforms_;
    Texture blank_;
    Texture blank_layers_;

    // Scratch, shared by all cameras.
    MeshPool pool_;
    std::vector<layout::RasterDraw> draw_list_;
    Buffer meshes_;
    Buffer draws_;
    Buffer queue_;
    std::vector<BandMemory> spare_;
};

}  // namespace sward::gpu
