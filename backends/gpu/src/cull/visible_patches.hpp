// Finds the patches that a camera may see, and bounds how many plants it can select from them, so that buffers are
// sized without reading anything back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "condition/condition_field.hpp"
#include "cull/projection.hpp"
#include "store/ground.hpp"

namespace sward::gpu {

/// One variety of one ground as a camera sees it.
struct SeenVariety {
    const Ground* ground = nullptr;
    VarietyId id{};
    layout::LookRecord look{};
    glm::vec2 cull{0};                          ///< Start and end.
    float range = 0;                            ///< Nothing is drawn beyond it.
    const ConditionField* condition = nullptr;  ///< Null if its ground has none.
};

struct VisiblePatch {
    const StoredPatch* patch = nullptr;
    std::uint32_t variety = 0;  ///< An index of the seen varieties.
    float distance = 0;         ///< To the middle of its cell, which is the same at every tier.
};

class VisiblePatches {
public:
    /// `planes` are relative to `origin`, from which distances are measured. `host_reach` is how far roots may move.
    void find(std::span<const SeenVariety> varieties, const glm::dvec3& origin, const Planes& planes, float host_reach);

    /// By variety, in an order that depends only on which patches are stored.
    [[nodiscard]] std::span<const VisiblePatch> patches() const { return patches_; }
    /// Those of them that may hold a close blade.
    [[nodiscard]] std::span<const VisiblePatch> close_patches() const { return close_patches_; }
    [[nodiscard]] std::size_t max_plants() const;
    /// No root of theirs is nearer or further.
    [[nodiscard]] float nearest() const { return nearest_; }
    [[nodiscard]] float furthest() const { return furthest_; }

private:
    struct Search;
    struct Part {
        float share;  ///< Of the plants that grow there, at most this is drawn.
        float slots;
    };

    void search_region(const Search& search, const Region& region);

    std::vector<VisiblePatch> patches_;
    std::vector<VisiblePatch> close_patches_;
    std::vector<Part> parts_;  ///< Of one patch.
    double expected_plants_ = 0;
    float nearest_ = 0;
    float furthest_ = 0;
};

}  // namespace sward::gpu
