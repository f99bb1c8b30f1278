// The CPU's share of a cull. It makes patches relative to the camera in double precision, and bounds what the GPU can
// select, so that buffers are sized without reading anything back.
#pragma once

#include <vector>

#include "cull/cull_result.hpp"
#include "cull/projection.hpp"
#include "looks/look_table.hpp"
#include "store/patch_store.hpp"

namespace sward::gl {

struct CullRequest {
    Viewpoint viewpoint;
    Planes planes{};
    bool casts_shadow = false;
    bool detail = true;
    float host_reach = 0;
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

    void build(const CullRequest& request, const PatchStore& store, const LookTable& table);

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

    void list_varieties(const CullRequest& request, const PatchStore& store, const LookTable& table);
    void list_candidates(const CullRequest& request, const PatchStore& store);
    void write_patches(const CullRequest& request, const PatchStore& store);
    void lay_out_draws(const PatchStore& store, const LookTable& table);

    std::vector<Range> ranges_;  ///< By variety.
    std::vector<Candidate> candidates_;
};

}  // namespace sward::gl
