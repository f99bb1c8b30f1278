// The CPU's share of a cull: everything that its shaders read, apart from the pages. shaders/cull/common.glsl has the
// order of the steps.
#pragma once

#include <vector>

#include "condition/condition_store.hpp"
#include "cull/culled_camera.hpp"
#include "cull/visible_patches.hpp"
#include "looks/look_table.hpp"
#include "motion/trample_maps.hpp"
#include "motion/wind_field.hpp"
#include "store/patch_store.hpp"

namespace sward::gpu {

/// All that a cull reads, as of the latest update.
struct CullInputs {
    const PatchStore& store;
    const LookTable& looks;
    const RenderSettings& settings;
    const WindField& wind;
    const WindField& previous_wind;
    const TrampleMaps& trample;
    const ConditionStore& condition;
    const GroundColour& ground;
    Season season;
    float host_reach = 0;
    std::size_t max_storage_bytes = 0;  ///< Of one storage block.
};

/// Reused from cull to cull, so that a steady frame allocates nothing.
class CullPlan {
public:
    /// One dispatch of select.glsl.
    struct Run {
        std::uint32_t page = 0;
        glm::uvec2 groups{0};
    };

    void build(const CulledCamera& camera, const CullInputs& inputs);
    /// Each counts once, however often `patches` lists it.
    [[nodiscard]] std::size_t visible_patches() const { return visible_.patches().size(); }

    layout::CullUniforms uniforms{};
    std::vector<layout::PatchRecord> patches;  ///< Close blades, blades and then each mesh, each nearest first.
    std::uint64_t unlisted_plants = 0;  ///< In visible patches beyond the millions of clusters that one cull can take.
    std::vector<layout::LookRecord> looks;  ///< Of the varieties that have a visible patch.
    std::vector<layout::DrawCommand> commands;
    std::vector<std::uint32_t> counters;  ///< As a cull starts: layout::CullCounters, then the bins.
    std::vector<std::uint32_t> work;      ///< The start of the work buffer. The shaders write the rest.
    std::size_t work_bytes = 0;
    std::vector<Run> runs;
    std::uint32_t order_groups = 0;  ///< For order.glsl.
    bool may_overflow = false;       ///< More plants may be visible than fit, so the cull has to find where to stop.
    std::vector<MeshDraw> meshes;
    std::vector<layout::BladeSurface> surfaces;
    bool has_blades = false;
    bool has_condition = false;  ///< Some patch is near a tile of it.

private:
    static constexpr std::uint32_t unseen = ~0U;

    /// What goes with a SeenVariety.
    struct Sources {
        const StoredLook* look = nullptr;
        const ConditionField* condition = nullptr;  ///< Null if its ground has none.
        std::uint32_t record = unseen;              ///< Among `looks`. Those of a mesh's other variants follow it.
        std::uint32_t close_record = unseen;
    };

    struct MeshLook {
        const StoredLook* look = nullptr;
        std::uint32_t first_bin = 0;
    };

    /// A patch is listed once for each variant of its mesh.
    struct ListedPatch : VisiblePatch {
        std::uint32_t look = 0;
    };

    void list_varieties(const CulledCamera& camera, const CullInputs& inputs);
    void lay_out_draws(const CullInputs& inputs);
    /// Adds the record of a variety of blades, unless it has one.
    void list_blades(std::uint32_t variety, const CullInputs& inputs);
    void sort_patches();
    void write_patches(const glm::dvec3& origin, std::size_t max_storage_bytes);
    void lay_out_work(std::uint32_t pages);
    void write_uniforms(const CulledCamera& camera, const CullInputs& inputs, const glm::dmat4& matrix);

    std::vector<SeenVariety> varieties_;
    std::vector<Sources> sources_;
    std::vector<MeshLook> mesh_looks_;  ///< Of each of `meshes`.
    VisiblePatches visible_;
    std::vector<std::uint32_t> places_;  ///< Of a counting sort.
    std::vector<ListedPatch> sorted_;
};

}  // namespace sward::gpu
