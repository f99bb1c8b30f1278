// The CPU's share of a cull. It makes patches relative to the camera in double precision, and bounds what the GPU can
// select, so that buffers are sized without reading anything back.
#pragma once

#include <vector>

#include "cull/culled_camera.hpp"
#include "cull/projection.hpp"
#include "looks/look_table.hpp"
#include "motion/trample_map.hpp"
#include "motion/wind_field.hpp"
#include "store/stored_patch.hpp"

namespace sward::gpu {

/// All that a cull reads besides the patches, as of the latest update.
struct CullInputs {
    const LookTable& looks;
    const RenderSettings& settings;
    const WindField& wind;
    const WindField& previous_wind;
    const TrampleMap& trample;
    const GroundColour& ground;
    float host_reach = 0;
    std::size_t max_storage_bytes = 0;  ///< Of one storage block.
};

/// Reused from cull to cull, so that a steady frame allocates nothing.
class CullPlan {
public:
    /// Patches in one arena.
    struct Run {
        std::uint32_t arena = 0;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    void build(const CulledCamera& camera, const StoreContents& store, const CullInputs& inputs);

    layout::CullUniforms uniforms{};
    std::vector<std::uint32_t> counters;       ///< As a cull starts: layout::CullCounters, then the bins.
    std::vector<layout::PatchRecord> patches;  ///< By arena, then nearest first.
    std::vector<Run> runs;
    std::vector<layout::LookRecord> looks;  ///< By variety.
    std::vector<layout::DrawCommand> commands;
    std::vector<MeshDraw> meshes;
    bool has_blades = false;
    std::uint32_t bins = 0;
    std::size_t max_clusters = 0;
    std::size_t max_plants = 0;

private:
    struct CullRequest {
        DetailView detail_view;
        Planes planes{};
        bool casts_shadow = false;
        bool detail = true;
        float host_reach = 0;
    };

    struct Range {
        glm::vec2 cull;
        float range = 0;
        float reach = 0;  ///< The greatest within the range.
        bool used = false;
    };

    struct Candidate {
        std::uint32_t arena;
        float distance;
        std::uint32_t patch;
    };

    void list_varieties(const CullRequest& request, const StoreContents& store, const LookTable& table);
    void list_candidates(const CullRequest& request, const StoreContents& store);
    void write_patches(const CullRequest& request, const StoreContents& store);
    void lay_out_draws(const StoreContents& store, const LookTable& table);
    void write_uniforms(const CulledCamera& camera, const CullInputs& scene, const glm::dmat4& matrix,
                        const Planes& planes);
    void clear_counters();

    std::vector<Range> ranges_;  ///< By variety.
    std::vector<Candidate> candidates_;
};

}  // namespace sward::gpu
