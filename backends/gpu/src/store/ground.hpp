// The patches of one system, and where its ground lies in the world.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <vector>

#include "store/intake.hpp"
#include "store/store_device.hpp"
#include "support/rigid_transform.hpp"

namespace sward::gpu {

/// Its block holds its cluster records, then its instances.
struct StoredPatch {
    PatchFrame frame;
    ChunkId chunk{};
    Box3f bounds;
    Block block;
    std::uint32_t clusters = 0;
    std::uint32_t count = 0;  ///< An upper bound while `pending`.
    float rank_limit = 1;
    float leaf_size = 0;  ///< Metres.
    bool pending = false;
    std::shared_ptr<StagedPatch> source;  ///< Null once it has been erased. Its replacement takes the same place.
};

/// The patches of one variety in a square of cells, which a cull can pass over together.
struct Region {
    struct Key {
        VarietyId variety{};
        Cell square;
        auto operator<=>(const Key&) const = default;
    };

    std::vector<StoredPatch> patches;  ///< In an order that doesn't depend on when they came.
    std::size_t live = 0;              ///< Of those, the ones with a source.
    glm::dvec3 least{0};               ///< Of their roots. These bounds only grow.
    glm::dvec3 greatest{0};
    float scale_max = 0;
    float least_rank_limit = 1;
};

class Ground {
public:
    using Regions = std::map<Region::Key, Region>;

    Ground(GroundId id, std::shared_ptr<Intake> intake) : id_(id), intake_(std::move(intake)) {}

    /// The next `advance` goes no further than this.
    void hold_at(std::uint64_t tick) { held_at_ = tick; }
    /// Takes the intake's transform, and its commits up to `tick`.
    std::list<Intake::Event> advance(std::uint64_t tick);

    void insert(StoredPatch patch);
    /// Null if it isn't stored. It lasts until the next insertion or erasure.
    [[nodiscard]] StoredPatch* find(const StagedPatch& patch);
    void erase(const StagedPatch& patch) noexcept;
    void clear() noexcept { regions_.clear(); }

    /// What has arrived, and is not yet in the condition store.
    [[nodiscard]] ConditionChanges& condition_changes() { return condition_changes_; }

    /// Whether the box, in its own coordinates, meets one around the roots of some of its patches.
    [[nodiscard]] bool has_roots_near(const glm::dvec3& least, const glm::dvec3& greatest) const;

    [[nodiscard]] GroundId id() const { return id_; }
    [[nodiscard]] Intake& intake() const { return *intake_; }
    [[nodiscard]] const Regions& regions() const { return regions_; }
    [[nodiscard]] std::span<const VarietyInfo> varieties() const { return *varieties_; }
    [[nodiscard]] const RigidTransform& transform() const { return transform_; }
    /// As of the update before the latest.
    [[nodiscard]] const RigidTransform& previous_transform() const { return previous_transform_; }

private:
    GroundId id_;
    std::shared_ptr<Intake> intake_;
    std::uint64_t held_at_ = std::numeric_limits<std::uint64_t>::max();
    ConditionChanges condition_changes_;
    Varieties varieties_ = std::make_shared<std::vector<VarietyInfo>>();
    Regions regions_;
    RigidTransform transform_;
    RigidTransform previous_transform_;
    bool placed_ = false;
};

}  // namespace sward::gpu
