#include "cull/cull_plan.hpp"

#include <algorithm>
#include <tuple>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "to_glm.hpp"

namespace sward::gl {
namespace {

constexpr float unlimited = 1e9F;

bool sphere_is_visible(const Planes& planes, const glm::vec3& centre, float radius) {
    return std::all_of(planes.begin(), planes.end(),
                       [&](const glm::vec4& plane) { return glm::dot(plane, glm::vec4(centre, 1)) >= -radius; });
}

}  // namespace

void CullPlan::build(const CullRequest& request, const PatchStore& store, const LookTable& table) {
    list_varieties(request, store, table);
    list_candidates(request, store);
    write_patches(request, store);
    lay_out_draws(store, table);
}

void CullPlan::list_varieties(const CullRequest& request, const PatchStore& store, const LookTable& table) {
    looks.clear();
    ranges_.clear();
    for (const VarietyInfo& variety : store.varieties()) {
        layout::LookRecord look = table[variety.look].record();
        look.detail_distance = request.detail ? look.detail_distance * request.viewpoint.detail_scale : unlimited;
        look.thin_distance *= request.viewpoint.detail_scale;
        if (!request.detail) look.thinning = 0;
        looks.push_back(look);

        const glm::vec2 cull = variety.cull.end == 0
                                   ? glm::vec2(unlimited)
                                   : glm::vec2(variety.cull.start, variety.cull.end) * request.viewpoint.distance_scale;
        const float range = request.casts_shadow ? std::min(cull.y, look.shadow_distance) : cull.y;
        ranges_.push_back({cull, range, layout::reach_at(look, range)});
    }
}

void CullPlan::list_candidates(const CullRequest& request, const PatchStore& store) {
    candidates_.clear();
    max_clusters = 0;
    double expected = 0;
    const std::span<const StoredPatch> stored = store.patches();
    for (std::uint32_t index = 0; index < stored.size(); ++index) {
        const StoredPatch& patch = stored[index];
        if (patch.variety == StoredPatch::no_variety) continue;
        const glm::vec3 half_size = 0.5F * (to_glm(patch.bounds.max) - to_glm(patch.bounds.min));
        const glm::vec3 centre =
            glm::vec3(to_glm(patch.frame.datum) - request.viewpoint.origin) + to_glm(patch.bounds.min) + half_size;
        const float distance = glm::length(glm::max(glm::abs(centre) - half_size, 0.0F));
        if (distance >= ranges_[patch.variety].range) continue;

        const layout::LookRecord& look = looks[patch.variety];
        const float reach = ranges_[patch.variety].reach * patch.frame.scale_max + request.host_reach;
        if (!sphere_is_visible(request.planes, centre, glm::length(half_size) + reach)) continue;

        // Between two levels, a mesh is in both.
        const float share = std::min(layout::kept_rank(look, distance) * layout::thinning_band, 1.0F);
        expected += patch.count * double{share} * (look.mesh_levels > 1 ? 2 : 1);
        max_clusters += patch.clusters;
        ranges_[patch.variety].used = true;
        candidates_.push_back({store.heap()[patch.block].arena, distance, index});
    }
    // Ranks are random, so allow for eight standard deviations.
    max_plants = static_cast<std::size_t>(expected + 8 * std::sqrt(expected)) + 64;
    std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& a, const Candidate& b) {
        return std::tie(a.arena, a.distance) < std::tie(b.arena, b.distance);
    });
}

void CullPlan::write_patches(const CullRequest& request, const PatchStore& store) {
    patches.clear();
    runs.clear();
    for (const Candidate& candidate : candidates_) {
        if (runs.empty() || runs.back().arena != candidate.arena) {
            runs.push_back({candidate.arena, static_cast<std::uint32_t>(patches.size()), 0});
        }
        ++runs.back().count;
        const StoredPatch& patch = store.patches()[candidate.patch];
        const PatchFrame& frame = patch.frame;
        const glm::dvec2 clumps = glm::dvec2(frame.datum.x, frame.datum.z) / double{looks[patch.variety].clump_size};
        patches.push_back({.offset = to_glm(frame.datum) - request.viewpoint.origin,
                           .cell_size = static_cast<float>(frame.cell_size),
                           .box_min = to_glm(patch.bounds.min),
                           .first = store.heap()[patch.block].first,
                           .box_max = to_glm(patch.bounds.max),
                           .clusters = patch.clusters,
                           .slope_unit = {frame.slope_unit_x, frame.slope_unit_z},
                           .scale = {frame.scale_min, frame.scale_max},
                           .align_to_normal = frame.align_to_normal,
                           .random_yaw = frame.random_yaw ? 1U : 0U,
                           .block_size = static_cast<float>(frame.cell_size * block_side / frame.slots_per_side),
                           .look = patch.variety,
                           .cull = ranges_[patch.variety].cull,
                           .clump_fraction = glm::fract(clumps),
                           .clump_cell = glm::floor(clumps),
                           .range = ranges_[patch.variety].range,
                           .unused = 0});
    }
}

void CullPlan::lay_out_draws(const PatchStore& store, const LookTable& table) {
    commands.assign(2 * layout::detail_levels, {});
    meshes.clear();
    has_blades = false;
    bins = layout::detail_levels;
    for (std::size_t variety = 0; variety < looks.size(); ++variety) {
        if (!ranges_[variety].used) continue;
        const std::shared_ptr<const GpuMesh>& mesh = table[store.varieties()[variety].look].mesh;
        has_blades = has_blades || !mesh;
        if (!mesh) continue;
        looks[variety].first_bin = bins;
        meshes.push_back({mesh, static_cast<std::uint32_t>(commands.size())});
        for (const GpuMesh::Group& group : mesh->groups) {
            for (layout::DrawCommand command : group.commands) {
                command.first_plant += bins;
                commands.push_back(command);
            }
        }
        bins += layout::detail_levels;
    }
}

}  // namespace sward::gl
