#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <vector>

#include "sward/api.hpp"
#include "sward/instance.hpp"
#include "sward/placement.hpp"

namespace sward {

/// A node of a patch's cluster tree. A leaf is what grew in one square of slots: 1 to 256 instances. The square is a
/// block, unless a rank limit or rows have thinned the patch: see `Patch::leaf_shift`.
struct Cluster {
    Box3f bounds;                   ///< of the roots, relative to the datum
    std::uint32_t first = 0;        ///< its instances are one run
    std::uint32_t count = 0;        ///< never 0
    std::uint32_t first_child = 0;  ///< so are its children
    std::uint32_t children = 0;     ///< 0 for a leaf, otherwise at most 4
    bool operator==(const Cluster&) const = default;
};

/// All that a kernel needs to scatter one variety in one cell, in integers. docs/placement.md gives the layout.
struct GroundTile {
    std::pmr::vector<std::uint32_t> words;
    std::uint32_t slots_per_side = 0;
    std::uint32_t blocks = 0;      ///< of slots, in the whole cell
    std::uint32_t capacity = 0;    ///< no more instances than this can grow
    std::uint32_t estimate = 0;    ///< about this many will
    std::uint32_t leaf_shift = 0;  ///< as in Patch

    /// The squares that cover the cell, each of which holds at most 256 candidates: `blocks`, or fewer in a thin tile.
    std::uint32_t leaves() const {
        const std::uint32_t side = ((slots_per_side - 1) / block_side >> leaf_shift) + 1;
        return leaf_shift == 0 ? blocks : side * side;
    }
};

/// One variety in one cell of one chunk. It holds either instances and clusters, or a tile.
struct Patch {
    PatchFrame frame;
    Box3f bounds;  ///< of the roots, relative to the datum
    std::pmr::vector<Instance> instances;
    /// The root first, level by level, and the leaves last, in the order of the instances.
    std::pmr::vector<Cluster> clusters;
    std::pmr::vector<Transform> transforms;  ///< one for each instance, if they were asked for
    std::optional<GroundTile> tile;
    /// It holds every plant of the cell whose rank is below this: the limit that was asked for, or 1 where the paint,
    /// the altitude limits or the chunk's edge leave nothing to grow at any rank.
    float rank_limit = 1;
    /// A leaf's square is `block_side << leaf_shift` slots a side, and lies on that grid. It is up to 4 with a rank
    /// limit or rows, and otherwise 0.
    std::uint32_t leaf_shift = 0;

    bool empty() const { return instances.empty() && !tile; }
};

/// What a renderer wants to be given.
enum class PatchContent {
    instances,   ///< with the cluster tree
    transforms,  ///< those, and a transform for each
    /// A ground tile, to scatter for itself. It still gets instances where `cut_tile` gives nothing, or where the
    /// tile would be much larger than they are.
    tiles,
};

struct PatchOptions {
    ScatterOptions scatter;
    PatchContent content = PatchContent::instances;
    std::pmr::memory_resource* memory = nullptr;  ///< for the patch's arrays; null for the default resource
};

/// From ground to a finished patch, on any thread.
SWARD_API Patch build_patch(const Placement& placement, const Surface& surface, Cell cell,
                            const PatchOptions& options = {});

/// The tile of a cell even where nothing can grow in it, or few plants stand on many posts. Nothing if the surface has
/// neither posts nor a mesh there, if the tile would pass 32 MiB, or if over 128 of a mesh's faces crowd one spot.
SWARD_API std::optional<GroundTile> cut_tile(const Placement& placement, const Surface& surface, Cell cell,
                                             const ScatterOptions& options = {});

}  // namespace sward
