#pragma once

#include <vector>

#include <sward/io/description.hpp>
#include <sward/placement.hpp>
#include <sward/settings.hpp>

namespace sward::viewer {

/// One variety of a world, ready to be scattered without a System.
struct VarietyPlacement {
    const GrassType* type = nullptr;
    const Variety* variety = nullptr;
    Placement placement;
    std::vector<Area> exclusions;  ///< Those that apply to its type.
    double density_scale = 1;

    ScatterOptions options() const { return {.density_scale = density_scale, .exclusions = exclusions}; }
};

/// Every variety, in the file's order. They point into `world`.
Result<std::vector<VarietyPlacement>> what_grows(const io::WorldDescription& world, const Settings& settings);

}  // namespace sward::viewer
