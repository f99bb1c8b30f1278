#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scheduler/cells/tiers.hpp"
#include "scheduler/support.hpp"
#include "sward/renderer.hpp"
#include "sward/settings.hpp"

namespace sward::detail {

/// Counts a system's plans, from 1.
using PlanSerial = std::uint32_t;

/// All but the ground that decides a variety's patches. It is immutable, and workers share it.
struct Recipe {
    Placement placement;
    double density_scale = 1;
    PatchContent content = PatchContent::instances;
    std::string type;
    PlanSerial serial = 0;  // of the plan that brought it in

    /// Of a patch in which every slot grows that the tier lets.
    std::size_t most_bytes(Tier tier) const;
};

using RecipePtr = std::shared_ptr<const Recipe>;

/// A cell becomes wanted within `guard` metres and stays wanted within `discard`.
struct Band {
    double guard = 0;
    double discard = 0;
    bool operator==(const Band&) const = default;
};

/// The types and the settings, reduced to what the scheduler needs. Varieties are in order of identity, so an index
/// means the same for as long as the set of varieties does.
struct Plan {
    std::vector<RecipePtr> recipes;
    std::vector<Band> bands;
    std::vector<std::string> names;  // for messages
    std::shared_ptr<const std::vector<VarietyInfo>> varieties = std::make_shared<std::vector<VarietyInfo>>();
    PlanSerial serial = 0;
};

using PlanPtr = std::shared_ptr<const Plan>;

/// What only the grid and a variety together can get wrong, at any quality level.
Status check_placements(const Grid& grid, std::span<const GrassType> types);

/// The types must be valid. Whatever is as it was in `previous` keeps its pointer.
Plan make_plan(const Grid& grid, std::span<const GrassType> types, const Settings& settings, PatchContent content,
               const Plan& previous);

bool same_varieties(const Plan& a, const Plan& b);

}  // namespace sward::detail
