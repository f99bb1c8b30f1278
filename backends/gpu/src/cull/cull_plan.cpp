#include "cull/cull_plan.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

constexpr float unlimited = 1e9F;

bool sphere_is_visible(const Planes& planes, const glm::vec3& centre, float radius) {
    return std::all_of(planes.begin(), planes.end(),
                       [&](const glm::vec4& plane) { return glm::dot(plane, glm::vec4(centre, 1)) >= -radius; });
}

}  // namespace

void CullPlan::build(const CulledCamera& camera, const StoreContents& store, const CullInputs& inputs) {
    const RenderSettings& settings = inputs.settings;
    const CameraView& view = camera.view;
    const glm::dmat4 matrix = view_projection(view.pose, camera.detail_view.origin);
    // Room for jitter and for blades that are widened to whole pixels, in a viewport up to four times as high as wide.
    const double margin =
        std::abs(view.jitter[0]) + std::abs(view.jitter[1]) + 8.0 * settings.min_blade_pixels / view.viewport_height;
    CullRequest request{camera.detail_view, {}, camera.casts_shadow, settings.detail, inputs.host_reach};
    request.planes.fill(no_plane);
    if (settings.cull) request.planes = frustum_planes(matrix, view.depth, margin, !camera.casts_shadow);
    list_varieties(request, store, inputs.looks);
    list_candidates(request, store);
    write_patches(request, store);
    lay_out_draws(store, inputs.looks);
    write_uniforms(camera, inputs, matrix, request.planes);
    clear_counters();
}

void CullPlan::list_varieties(const CullRequest& request, const StoreContents& store, const LookTable& table) {
    looks.clear();
    ranges_.clear();
    for (const VarietyInfo& variety : store.varieties) {
        layout::LookRecord look = table[variety.look].record();
        look.detail_distance = request.detail ? look.detail_distance * request.detail_view.detail_scale : unlimited;
        look.thin_distance *= request.detail_view.detail_scale;
        if (!request.detail) look.thinning = 0;
        looks.push_back(look);

        const glm::vec2 cull = variety.cull.end == 0 ? glm::vec2(unlimited)
                                                     : glm::vec2(variety.cull.start, variety.cull.end) *
                                                           request.detail_view.distance_scale;
        const float range = request.casts_shadow ? std::min(cull.y, look.shadow_distance) : cull.y;
        ranges_.push_back({cull, range, layout::reach_at(look, range)});
    }
}

void CullPlan::list_candidates(const CullRequest& request, const StoreContents& store) {
    candidates_.clear();
    max_clusters = 0;
    double expected = 0;
    const std::span<const StoredPatch> stored = store.patches;
    for (std::uint32_t index = 0; index < stored.size(); ++index) {
        const StoredPatch& patch = stored[index];
        if (patch.variety == StoredPatch::no_variety) continue;
        const glm::vec3 half_size = 0.5F * (to_glm(patch.bounds.max) - to_glm(patch.bounds.min));
        const glm::vec3 centre =
            glm::vec3(to_glm(patch.frame.datum) - request.detail_view.origin) + to_glm(patch.bounds.min) + half_size;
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
        candidates_.push_back({store.blocks[static_cast<std::size_t>(patch.block)].arena, distance, index});
    }
    // Ranks are random, so allow for eight standard deviations.
    max_plants = static_cast<std::size_t>(expected + 8 * std::sqrt(expected)) + 64;
    std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& a, const Candidate& b) {
        return std::tie(a.arena, a.distance) < std::tie(b.arena, b.distance);
    });
}

void CullPlan::write_patches(const CullRequest& request, const StoreContents& store) {
    patches.clear();
    runs.clear();
    for (const Candidate& candidate : candidates_) {
        if (runs.empty() || runs.back().arena != candidate.arena) {
            runs.push_back({candidate.arena, static_cast<std::uint32_t>(patches.size()), 0});
        }
        ++runs.back().count;
        const StoredPatch& patch = store.patches[candidate.patch];
        const PatchFrame& frame = patch.frame;
        const glm::dvec2 clumps = glm::dvec2(frame.datum.x, frame.datum.z) / double{looks[patch.variety].clump_size};
        patches.push_back({.offset = to_glm(frame.datum) - request.detail_view.origin,
                           .cell_size = static_cast<float>(frame.cell_size),
                           .box_min = to_glm(patch.bounds.min),
                           .first = store.blocks[static_cast<std::size_t>(patch.block)].first,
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

void CullPlan::lay_out_draws(const StoreContents& store, const LookTable& table) {
    commands.assign(2 * layout::detail_levels, {});
    meshes.clear();
    has_blades = false;
    bins = layout::detail_levels;
    for (std::size_t variety = 0; variety < looks.size(); ++variety) {
        if (!ranges_[variety].used) continue;
        const std::shared_ptr<const StoredMesh>& mesh = table[store.varieties[variety].look].mesh;
        has_blades = has_blades || !mesh;
        if (!mesh) continue;
        looks[variety].first_bin = bins;
        meshes.push_back({mesh, static_cast<std::uint32_t>(commands.size())});
        for (const StoredMesh::Group& group : mesh->groups) {
            for (layout::DrawCommand command : group.commands) {
                command.first_plant += bins;
                commands.push_back(command);
            }
        }
        bins += layout::detail_levels;
    }
}

void CullPlan::write_uniforms(const CulledCamera& camera, const CullInputs& scene, const glm::dmat4& matrix,
                              const Planes& planes) {
    const glm::dvec3& origin = camera.detail_view.origin;
    uniforms = {};
    std::copy(planes.begin(), planes.end(), uniforms.planes);
    uniforms.eye = eye_of(matrix, camera.view.depth);
    // A shadow map's texels are larger than blades, and filling them would blacken the ground.
    const double pixels = camera.casts_shadow ? 0.0 : scene.settings.min_blade_pixels;
    uniforms.min_width = pixel_size(matrix, camera.view.viewport_height) * pixels;
    const GroundColour& ground = scene.ground;
    uniforms.has_ground_map = ground.texture != 0 ? 1 : 0;
    if (ground.texture != 0) {
        uniforms.ground_map = glm::dvec4(1, 1, origin.x - ground.min_x, origin.z - ground.min_z) /
                              glm::dvec4(ground.size_x, ground.size_z, ground.size_x, ground.size_z);
    }
    scene.wind.write(uniforms.now, origin);
    scene.trample.now().write(uniforms.now, origin);
    scene.previous_wind.write(uniforms.before, origin);
    scene.trample.before().write(uniforms.before, origin);
    uniforms.capacity =
        static_cast<std::uint32_t>(std::min({max_plants, static_cast<std::size_t>(scene.settings.max_drawn),
                                             scene.max_storage_bytes / (camera.stride() * sizeof(glm::uvec4))}));
    uniforms.stride = camera.stride();
    uniforms.casts_shadow = camera.casts_shadow ? 1 : 0;
    uniforms.host_reach = scene.host_reach;
    uniforms.bin_count = bins;
    uniforms.command_count = static_cast<std::uint32_t>(commands.size());
}

void CullPlan::clear_counters() {
    layout::CullCounters head{};
    for (glm::uvec4& dispatch : head.clusters) dispatch = {0, 1, 1, 0};
    counters.assign(sizeof head / sizeof(std::uint32_t) + 2 * bins, 0);
    std::memcpy(counters.data(), &head, sizeof head);
}

}  // namespace sward::gpu
