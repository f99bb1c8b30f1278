#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scheduler/wanted.hpp"
#include "sward/renderer.hpp"
#include "sward/settings.hpp"

namespace sward::detail {

/// All but the ground that decides a variety's patches. It is immutable, and workers share it.
struct Recipe {
    Placement placement;
    double density_scale = 1;
    PatchContent content = PatchContent::instances;
    std::string type;
    std::string name;            // for messages
    std::size_t most_bytes = 0;  // of a patch in which every slot grows
    std::uint64_t serial = 0;    // of the plan that brought it in, from 1
};

/// The types and the settings, reduced to what the scheduler needs. Varieties are in order of identity, so an index
/// means the same for as long as the set of varieties does.
struct Plan {
    std::vector<std::shared_ptr<const Recipe>> recipes;
    std::vector<Band> bands;
    double widest_guard = -1;  // below any distance when nothing grows
    std::shared_ptr<const std::vector<VarietyInfo>> varieties = std::make_shared<std::vector<VarietyInfo>>();
    std::uint64_t serial = 0;
};

/// What only the grid and a variety together can get wrong, at any quality level.
Status check_placements(const Grid& grid, std::span<const GrassType> types);

/// The types must be valid. Whatever is as it was in `previous` keeps its pointer.
Plan make_plan(const Grid& grid, std::span<const GrassType> types, const Settings& settings, PatchContent content,
               const Plan& previous);

bool same_varieties(const Plan& a, const Plan& b);

}  // namespace sward::detail
