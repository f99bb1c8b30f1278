#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sward/io/description.hpp>
#include <sward/placement.hpp>

#include "world/ground.hpp"

namespace sward::viewer {

struct ProbeOptions {
    int quality = quality_levels - 1;
    double density_scale = 1;
    double cull_scale = 1;
    double distance = 0;          ///< from the nearest view
    double over_budget_from = 0;  ///< Stats::nearest_over_budget
};

/// How one variety fares at a point.
struct ProbeResult {
    std::string variety;  ///< "type/variety"
    LookHandle look{};
    double per_square_metre = 0;
    std::optional<Refusal> refusal;
    std::string reason;  ///< why none is seen there, in a user's words; empty if some is
};

/// One finding for each variety, in the world's order.
std::vector<ProbeResult> probe(const io::WorldDescription& world, const Ground& ground, Vec2d point,
                               const ProbeOptions& options = {});

}  // namespace sward::viewer
