#include "sward/patch.hpp"

#include <utility>

#include "scatter/cell_scatter.hpp"
#include "scatter/cluster_tree.hpp"

namespace sward {
namespace {

/// A vector with this allocator copies its elements one by one, which is an eighth of a patch's instructions. With the
/// whole loop in sight, and told that nothing overlaps, a compiler makes one `memmove` of it.
[[gnu::flatten, gnu::noinline]] std::pmr::vector<Instance> copy_of(const Instance* __restrict first, std::size_t count,
                                                                   std::pmr::memory_resource* memory) {
    return {first, first + count, memory};
}

}  // namespace

std::size_t detail::scatter(const Placement& placement, const Surface& surface, Cell cell, void* container,
                            Append append, const ScatterOptions& options) {
    CellScatter cell_scatter(placement, surface, cell, options, std::pmr::get_default_resource());
    const std::span<const Instance> instances = cell_scatter.grow();
    if (!instances.empty()) append(container, instances);
    return instances.size();
}

Patch build_patch(const Placement& placement, const Surface& surface, Cell cell, const PatchOptions& options) {
    std::pmr::memory_resource* memory = options.memory != nullptr ? options.memory : std::pmr::get_default_resource();
    detail::CellScatter cell_scatter(placement, surface, cell, options.scatter, memory);
    const detail::CellGround& ground = cell_scatter.ground();
    Patch patch{.frame = ground.frame(),
                .instances = std::pmr::vector<Instance>(memory),
                .clusters = std::pmr::vector<Cluster>(memory),
                .transforms = std::pmr::vector<Transform>(memory),
                .rank_limit = cell_scatter.barren() ? 1 : detail::rank_limit_of(options.scatter)};

    if (options.content == PatchContent::tiles && cell_scatter.cutter() != nullptr) {
        if (cell_scatter.barren()) return patch;
        if (std::optional<GroundTile> tile = cell_scatter.worth_sending() ? cell_scatter.tile(false) : std::nullopt) {
            if (tile->capacity == 0) return patch;
            patch.leaf_shift = tile->leaf_shift;
            patch.tile.emplace(std::move(*tile));
            patch.bounds = detail::box_of(patch.frame, cell_scatter.cutter()->steps(), ground.heights().begin,
                                          ground.heights().end - 1);
            return patch;
        }
    }
    const std::span<const Instance> instances = cell_scatter.grow();
    if (instances.empty()) return patch;
    // Something grew, even if a host's surface gave a height range that said nothing could.
    patch.rank_limit = detail::rank_limit_of(options.scatter);
    patch.instances = copy_of(instances.data(), instances.size(), memory);
    if (cell_scatter.thin()) patch.leaf_shift = detail::join_into_leaves(placement.slots_per_side, cell_scatter.runs());
    detail::build_cluster_tree(patch.frame, cell_scatter.runs(), patch.leaf_shift, patch.clusters);
    patch.bounds = patch.clusters.front().bounds;
    if (options.content == PatchContent::transforms) {
        patch.transforms.reserve(patch.instances.size());
        for (const Instance& instance : patch.instances)
            patch.transforms.push_back(transform_of(patch.frame, instance));
    }
    return patch;
}

std::optional<GroundTile> cut_tile(const Placement& placement, const Surface& surface, Cell cell,
                                   const ScatterOptions& options) {
    detail::CellScatter cell_scatter(placement, surface, cell, options, std::pmr::get_default_resource());
    if (cell_scatter.cutter() == nullptr || cell_scatter.cutter()->size() > detail::largest_tile) return std::nullopt;
    return cell_scatter.tile(true);
}

}  // namespace sward
