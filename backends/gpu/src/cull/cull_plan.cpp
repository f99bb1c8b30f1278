#include "cull/cull_plan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include <glm/common.hpp>

#include "cull/cull_volume.hpp"
#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

constexpr float unlimited = 1e9F;

/// Blades that were widened more than this for their quality level would no longer look like grass.
constexpr double max_sparseness = 5;

/// Patches are sorted into shells, eight to each doubling of distance from 1 m on.
constexpr std::uint32_t shells = 128;

std::uint32_t shell_of(float distance) {
    const std::uint32_t bits =
        std::bit_cast<std::uint32_t>(std::max(distance, 1.0F)) - std::bit_cast<std::uint32_t>(1.0F);
    return std::min(bits >> 20, shells - 1);
}

/// Where the world's x lies on a ground's plan once the sky is swung over that ground by the shortest way. So wind is
/// as strong on a wall or a planet's underside as on the level.
glm::vec2 wind_turn_of(const RigidTransform& transform) {
    const glm::dvec3 up = transform.rotation[1];
    constexpr double upside_down = -1 + 1e-9;
    const double k = up.y > upside_down ? up.x / (1 + up.y) : 0;
    const glm::dvec3 x = transform.turn_to_ground({1 - up.x * k, -up.x, -up.z * k});
    return {x.x, x.z};
}

layout::GroundRecord record_of(const Ground& ground, const glm::dvec3& origin) {
    const RigidTransform& now = ground.transform();
    const RigidTransform& before = ground.previous_transform();
    glm::dmat4 to_before(before.rotation * glm::transpose(now.rotation));
    to_before[3] = glm::dvec4(before.to_world(now.to_ground(origin)) - origin, 1);
    layout::GroundRecord record{};
    record.rotation = glm::dmat4(now.rotation);
    record.to_before = now == before ? glm::dmat4(1) : to_before;
    record.wind_turn = {wind_turn_of(now), wind_turn_of(before)};
    record.id = static_cast<std::uint32_t>(ground.id());
    return record;
}

}  // namespace

void CullPlan::build(const CulledCamera& camera, const CullInputs& inputs) {
    const glm::dvec3& origin = camera.detail_view.origin;
    const glm::dmat4 matrix = view_projection(camera.view.pose, origin);
    const Planes planes = cull_volume(camera, inputs.settings);
    uniforms = {};
    std::ranges::copy(planes, uniforms.planes);

    list_varieties(camera, inputs);
    visible_.find(varieties_, origin, planes, inputs.host_reach);
    lay_out_draws(inputs);
    sort_patches();
    write_patches(origin, inputs.max_storage_bytes);
    write_uniforms(camera, inputs, matrix);
    lay_out_work(inputs.store.pages().count());
}

void CullPlan::list_varieties(const CulledCamera& camera, const CullInputs& inputs) {
    const DetailView& from = camera.detail_view;
    const bool detail = inputs.settings.detail;
    varieties_.clear();
    sources_.clear();
    for (const Ground& ground : inputs.store.grounds()) {
        if (ground.regions().empty()) continue;
        layout::GroundRecord placed = record_of(ground, from.origin);
        placed.trample_maps = inputs.trample.write(uniforms, ground, from.origin);
        const ConditionField* const condition = inputs.condition.field_of(ground.id());
        for (const VarietyInfo& variety : ground.varieties()) {
            sources_.push_back({&inputs.looks[variety.look], condition});
            layout::LookRecord look = sources_.back().look->record(inputs.season);
            look.sparseness = static_cast<float>(std::min(1 / variety.density_share, max_sparseness));
            look.detail_distance = detail ? look.detail_distance * from.detail_scale : unlimited;
            look.close_distance *= camera.casts_shadow ? 0 : from.detail_scale;
            look.surface_distance *= camera.casts_shadow ? 0 : from.detail_scale;
            look.thin_distance *= from.detail_scale;
            if (!detail) look.thinning = 0;
            look.ground = placed;
            look.handle = static_cast<std::uint32_t>(variety.look);
            if (condition != nullptr) condition->write(look, variety.id);
            const glm::vec2 cull = variety.cull.end == 0
                                       ? glm::vec2(unlimited)
                                       : glm::vec2(variety.cull.start, variety.cull.end) * from.distance_scale;
            const float range = camera.casts_shadow ? std::min(cull.y, look.shadow_distance) : cull.y;
            varieties_.push_back({&ground, variety.id, look, cull, range, condition});
        }
    }
}

void CullPlan::list_blades(std::uint32_t variety, const CullInputs& inputs) {
    Sources& sources = sources_[variety];
    if (sources.record != unseen) return;
    sources.record = static_cast<std::uint32_t>(looks.size());
    has_blades = true;
    layout::LookRecord& look = looks.emplace_back(varieties_[variety].look);
    look.first_bin = layout::first_far_level;
    if (look.surface_distance == 0) return;
    const layout::BladeSurface surface = inputs.looks.surface_of(*sources.look, inputs.season);
    const auto known = std::ranges::find_if(surfaces, [&](const layout::BladeSurface& other) {
        return std::bit_cast<std::array<std::uint32_t, 4>>(other) ==
               std::bit_cast<std::array<std::uint32_t, 4>>(surface);
    });
    const auto number = static_cast<std::uint32_t>(known - surfaces.begin());
    if (number == layout::max_blade_surfaces) return;
    if (known == surfaces.end()) surfaces.push_back(surface);
    look.surface = number;
}

void CullPlan::lay_out_draws(const CullInputs& inputs) {
    looks.clear();
    mesh_looks_.clear();
    commands.assign(2 * layout::blade_levels, {});
    meshes.clear();
    has_blades = false;
    surfaces.assign(1, {});
    // These come first, in case there are more surfaces than numbers for them.
    for (const VisiblePatch& visible : visible_.close_patches()) {
        Sources& sources = sources_[visible.variety];
        if (sources.close_record != unseen) continue;
        list_blades(visible.variety, inputs);
        sources.close_record = static_cast<std::uint32_t>(looks.size());
        looks.emplace_back(layout::LookRecord(looks[sources.record])).first_bin = 0;
    }
    std::uint32_t bins = layout::blade_levels;
    for (const VisiblePatch& visible : visible_.patches()) {
        Sources& sources = sources_[visible.variety];
        if (sources.record != unseen) continue;
        const std::shared_ptr<const StoredMesh>& mesh = sources.look->mesh;
        if (!mesh) {
            list_blades(visible.variety, inputs);
            continue;
        }
        sources.record = static_cast<std::uint32_t>(looks.size());
        layout::LookRecord& look = looks.emplace_back(varieties_[visible.variety].look);
        // A look's draws serve every ground, so more grounds make no more draw calls.
        const auto known = std::ranges::find(mesh_looks_, sources.look, &MeshLook::look);
        look.first_bin = known == mesh_looks_.end() ? bins : known->first_bin;
        for (layout::LookRecord next = look; ++next.variant < next.variants;) {
            next.first_bin += layout::detail_levels;
            looks.push_back(next);
        }
        if (known != mesh_looks_.end()) continue;
        mesh_looks_.push_back({sources.look, bins});
        meshes.push_back({mesh, static_cast<std::uint32_t>(commands.size())});
        for (const StoredMesh::Group& group : mesh->groups) {
            for (layout::DrawCommand command : group.commands) {
                command.first_plant += bins;
                commands.push_back(command);
            }
        }
        bins += mesh->bins();
    }
    uniforms.bin_count = bins;
    uniforms.command_count = static_cast<std::uint32_t>(commands.size());
    counters.assign(sizeof(layout::CullCounters) / sizeof(std::uint32_t) + 2 * std::size_t{bins}, 0);
}

// The sort is stable, so the order is the same whenever the same patches are stored.
void CullPlan::sort_patches() {
    const auto for_each_listed = [&](auto visit) {
        for (const VisiblePatch& visible : visible_.close_patches())
            visit(ListedPatch{visible, sources_[visible.variety].close_record}, places_[shell_of(visible.distance)]);
        for (const VisiblePatch& visible : visible_.patches()) {
            const std::uint32_t first = sources_[visible.variety].record;
            for (std::uint32_t look = first; look < first + looks[first].variants; ++look) {
                visit(ListedPatch{visible, look},
                      places_[looks[look].first_bin / layout::detail_levels * shells + shell_of(visible.distance)]);
            }
        }
    };
    places_.assign(std::size_t{uniforms.bin_count} / layout::detail_levels * shells + 1, 0);
    for_each_listed([](const ListedPatch&, std::uint32_t& count) { ++count; });
    std::exclusive_scan(places_.begin(), places_.end(), places_.begin(), 0U);
    sorted_.resize(places_.back());
    for_each_listed([&](const ListedPatch& listed, std::uint32_t& place) { sorted_[place++] = listed; });
}

void CullPlan::write_patches(const glm::dvec3& origin, std::size_t max_storage_bytes) {
    // Each cluster has a slot and an entry in its page's list. Half of a block is left for the rest.
    const std::size_t max_clusters = std::min<std::size_t>(
        layout::max_cluster_slots, max_storage_bytes / (2 * sizeof(std::uint32_t) * (layout::slot_words + 1)));
    patches.clear();
    has_condition = false;
    double unlisted = 0;
    bool is_full = false;
    std::uint32_t clusters = 0;
    for (const ListedPatch& visible : sorted_) {
        const StoredPatch& patch = *visible.patch;
        const PatchFrame& frame = patch.frame;
        const SeenVariety& variety = varieties_[visible.variety];
        const Sources& sources = sources_[visible.variety];
        const bool is_close = visible.look == sources.close_record;
        // None is listed after the first that doesn't fit, so `patches` matches the start of `sorted_`.
        is_full = is_full || clusters + patch.clusters > max_clusters;
        if (is_full) {
            if (!is_close) unlisted += static_cast<double>(patch.count) / variety.look.variants;
            continue;
        }
        const glm::dvec2 clumps = glm::dvec2(frame.datum.x, frame.datum.z) / double{variety.look.clump_size};
        const glm::dvec2 clump_cell = glm::floor(clumps);
        patches.push_back(
            {.offset = variety.ground->transform().to_world(to_glm(frame.datum)) - origin,
             .cell_size = static_cast<float>(frame.cell_size),
             .plan_min = {patch.bounds.min.x, patch.bounds.min.z},
             .plan_max = {patch.bounds.max.x, patch.bounds.max.z},
             .first = patch.block.first,
             .clusters = patch.clusters,
             .first_slot = clusters,
             .first_group = 0,
             .slope_unit = {frame.slope_unit_x, frame.slope_unit_z},
             .scale = {frame.scale_min, frame.scale_max},
             .align_to_normal = frame.align_to_normal,
             .random_yaw = frame.random_yaw ? 1U : 0U,
             .leaf_size = patch.leaf_size,
             .look = visible.look,
             .cull = variety.cull,
             .clump_fraction = clumps - clump_cell,
             .clump_cell = clump_cell,
             .range = is_close ? std::min(variety.range, 1.01F * variety.look.close_distance) : variety.range,
             .most_kept = layout::most_kept_of(patch.rank_limit),
             .texel = {},
             .texel_fraction = glm::vec2(-1),
             .unused = {},
             .tallest = 1});
        if (sources.condition != nullptr && sources.condition->write(patches.back(), frame)) has_condition = true;
        clusters += patch.clusters;
    }
    uniforms.slot_count = clusters;
    unlisted_plants = static_cast<std::uint64_t>(std::ceil(unlisted));
}

void CullPlan::lay_out_work(std::uint32_t pages) {
    order_groups = (uniforms.slot_count + layout::order_group_size - 1) / layout::order_group_size;
    std::uint32_t size = 2 * pages;
    const auto section = [&](std::uint32_t words) { return std::exchange(size, size + words); };
    uniforms.bin_bases_at = section(uniforms.bin_count);
    uniforms.subtotals_at = section(layout::detail_levels * order_groups);
    uniforms.ranges_at = section(may_overflow ? layout::range_buckets : 0);
    const std::uint32_t groups_at = section(uniforms.slot_count);
    work.assign(size, 0);
    uniforms.slots_at = section(layout::slot_words * uniforms.slot_count);
    work_bytes = size * sizeof(std::uint32_t);

    // A page's entry is where its list of clusters starts and ends, and the list has each one's patch.
    places_.assign(pages, 0);
    for (std::size_t i = 0; i < patches.size(); ++i) places_[sorted_[i].patch->block.page] += patches[i].clusters;
    runs.clear();
    std::uint32_t end = groups_at;
    for (std::uint32_t page = 0; page < pages; ++page) {
        const std::uint32_t groups = std::exchange(places_[page], end);
        work[2 * std::size_t{page}] = end;
        work[2 * std::size_t{page} + 1] = end += groups;
        if (groups == 0) continue;
        const std::uint32_t rows = (groups - 1) / layout::max_groups + 1;
        runs.push_back({page, {(groups - 1) / rows + 1, rows}});
    }
    for (std::uint32_t i = 0; i < patches.size(); ++i) {
        std::uint32_t& place = places_[sorted_[i].patch->block.page];
        patches[i].first_group = place;
        std::fill_n(work.begin() + place, patches[i].clusters, i);
        place += patches[i].clusters;
    }
}

void CullPlan::write_uniforms(const CulledCamera& camera, const CullInputs& inputs, const glm::dmat4& matrix) {
    const glm::dvec3& origin = camera.detail_view.origin;
    uniforms.eye = eye_of(matrix, camera.view.depth);
    // A shadow map's texels are larger than blades, and filling them would blacken the ground.
    const double pixels = camera.casts_shadow ? 0.0 : inputs.settings.min_blade_pixels;
    uniforms.min_width = pixel_size(matrix, camera.view.viewport_height) * pixels;
    const GroundColour& ground = inputs.ground;
    uniforms.has_ground_map = ground.texture != 0 ? 1 : 0;
    if (ground.texture != 0) {
        uniforms.ground_map = glm::dvec4(1, 1, origin.x - ground.min_x, origin.z - ground.min_z) /
                              glm::dvec4(ground.size_x, ground.size_z, ground.size_x, ground.size_z);
    }
    inputs.wind.write(uniforms.now, origin);
    inputs.previous_wind.write(uniforms.before, origin);
    uniforms.before.first_local_gust = layout::max_local_gusts;
    inputs.wind.write_local_gusts(uniforms.now, uniforms.local_gusts, origin);
    inputs.previous_wind.write_local_gusts(uniforms.before, uniforms.local_gusts, origin);
    inputs.trample.write(uniforms);
    uniforms.condition_mask = inputs.condition.table_mask();

    const std::size_t room = std::min(static_cast<std::size_t>(inputs.settings.max_drawn),
                                      inputs.max_storage_bytes / (camera.stride() * word_bytes));
    may_overflow = visible_.max_plants() > room;
    uniforms.capacity = static_cast<std::uint32_t>(std::min(visible_.max_plants(), room));
    uniforms.may_overflow = may_overflow ? 1 : 0;
    uniforms.nearest = visible_.nearest();
    uniforms.range_scale = 1 / std::max(visible_.furthest() - visible_.nearest(), 1e-3F);
    uniforms.stride = camera.stride();
    uniforms.casts_shadow = camera.casts_shadow ? 1 : 0;
    uniforms.host_reach = inputs.host_reach;
}

}  // namespace sward::gpu
