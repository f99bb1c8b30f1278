#pragma once

#include <string>
#include <vector>

#include "sward/grass.hpp"
#include "sward/placement.hpp"

namespace sward {

/// A query reads no view, patch or setting, so a server and its clients agree whatever each of them draws.
struct QueryOptions {
    std::vector<std::string> types;  ///< by name; none means all
    /// A lower level or scale gives a subset of a denser one, so ask for the lowest that any client may draw.
    int quality = quality_levels - 1;
    double density_scale = 1;
};

struct VarietyCover {
    VarietyId variety{};
    Density density;  ///< with the reason if nothing grows
};

/// What grows around a point.
struct Cover {
    double per_square_metre = 0;  ///< of all the varieties together
    std::vector<VarietyCover> varieties;
};

}  // namespace sward
