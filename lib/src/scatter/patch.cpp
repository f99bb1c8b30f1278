#include "sward/patch.hpp"

#include <algorithm>

#include "scatter/cluster_tree.hpp"
#include "scatter/kernel.hpp"
#include "scatter/reference.hpp"
#include "scatter/scratch.hpp"
#include "scatter/tile.hpp"

namespace sward {
namespace {

using namespace detail;

constexpr std::size_t largest_tile = std::size_t{8} << 20;  // words

std::size_t slots_of(const Placement& placement) {
    return std::size_t{placement.slots_per_side} * placement.slots_per_side;
}

/// Copying a post into a tile costs about a tenth of what the reference spends on a candidate.
bool worth_cutting(const TileCutter& cutter, const Placement& placement) {
    return cutter.size() <= std::min(8 * slots_of(placement), largest_tile);
}

/// A tile for a renderer has to be uploaded, so it shouldn't be much larger than the instances.
bool worth_sending(const TileCutter& cutter, const Placement& placement) {
    return cutter.size() <= std::min(std::max<std::size_t>(4 * slots_of(placement), 1024), largest_tile);
}

/// The kernels never see the candidates off their part of the cell, so `no_surface` is what remains.
void add_to(Tally& total, Tally cell, std::uint64_t candidates) {
    cell[Refusal::no_surface] = 0;
    std::uint64_t accounted = cell.placed;
    for (const std::uint64_t count : cell.refused) accounted += count;
    cell[Refusal::no_surface] = candidates - accounted;
    total.candidates += candidates;
    total.placed += cell.placed;
    for (std::size_t reason = 0; reason < std::size(cell.refused); ++reason)
        total.refused[reason] += cell.refused[reason];
}

/// Scatters a cell by the best path that the options allow, and lends the result to `take`.
template <class Take>
void scatter_cell(const Placement& placement, const CellGround& ground, const ScatterOptions& options,
                  std::pmr::memory_resource* memory, Take take) {
    const Kernel kernel =
        options.path == Path::simd && ground.posts() != nullptr ? kernel_for(options.simd_target) : nullptr;
    std::optional<TileCutter> cutter;
    if (kernel != nullptr) cutter.emplace(placement, ground, options);
    if (cutter && cutter->barren() && options.tally == nullptr) return;

    Tally tally;
    BlockRuns runs(memory);
    runs.reserve(blocks_per_side(placement.slots_per_side) * blocks_per_side(placement.slots_per_side));
    if (cutter && worth_cutting(*cutter, placement)) {
        const GroundTile tile = cutter->cut(memory);
        const Scratch<Instance> instances(tile.capacity + kernel_overrun, memory);
        const std::size_t count = kernel(
            {TileView(tile.words), instances.data(), &runs, options.tally != nullptr ? &tally : nullptr, memory});
        take(std::span<const Instance>(instances.data(), count), runs);
    } else {
        std::pmr::vector<Instance> instances(memory);
        scatter_reference(placement, ground, options, instances, runs, tally);
        take(instances, runs);
    }
    if (options.tally != nullptr) {
        add_to(
            *options.tally, tally,
            options.region ? count_candidates(placement, ground.frame().cell, *options.region) : slots_of(placement));
    }
}

GroundTile tile_to_send(const TileCutter& cutter, std::pmr::memory_resource* memory) {
    GroundTile tile = cutter.cut(memory);
    tile.estimate = cutter.estimate();
    return tile;
}

}  // namespace

std::size_t detail::scatter(const Placement& placement, const Surface& surface, Cell cell, void* container,
                            Append append, const ScatterOptions& options) {
    std::size_t count = 0;
    scatter_cell(placement, CellGround(placement, surface, cell), options, std::pmr::get_default_resource(),
                 [&](std::span<const Instance> instances, const BlockRuns&) {
                     append(container, instances);
                     count = instances.size();
                 });
    return count;
}

Patch build_patch(const Placement& placement, const Surface& surface, Cell cell, const PatchOptions& options) {
    std::pmr::memory_resource* memory = options.memory != nullptr ? options.memory : std::pmr::get_default_resource();
    const CellGround ground(placement, surface, cell);
    Patch patch{ground.frame(),
                {},
                std::pmr::vector<Instance>(memory),
                std::pmr::vector<Cluster>(memory),
                std::pmr::vector<Transform>(memory)};

    if (options.content == PatchContent::tiles && ground.posts() != nullptr) {
        const TileCutter cutter(placement, ground, options.scatter);
        if (cutter.barren()) return patch;
        if (worth_sending(cutter, placement)) {
            patch.tile.emplace(tile_to_send(cutter, memory));
            patch.bounds = box_of(patch.frame, cutter.steps(), ground.heights().begin, ground.heights().end - 1);
            return patch;
        }
    }
    scatter_cell(placement, ground, options.scatter, memory,
                 [&](std::span<const Instance> instances, const BlockRuns& runs) {
                     patch.instances.assign(instances.begin(), instances.end());
                     build_cluster_tree(patch.frame, runs, patch.clusters);
                 });
    if (!patch.clusters.empty()) patch.bounds = patch.clusters.front().bounds;
    if (options.content == PatchContent::transforms) {
        patch.transforms.reserve(patch.instances.size());
        for (const Instance& instance : patch.instances)
            patch.transforms.push_back(transform_of(patch.frame, instance));
    }
    return patch;
}

std::optional<GroundTile> cut_tile(const Placement& placement, const Surface& surface, Cell cell,
                                   const ScatterOptions& options) {
    const CellGround ground(placement, surface, cell);
    if (ground.posts() == nullptr) return std::nullopt;
    const TileCutter cutter(placement, ground, options);
    if (cutter.size() > largest_tile) return std::nullopt;
    return tile_to_send(cutter, std::pmr::get_default_resource());
}

}  // namespace sward
