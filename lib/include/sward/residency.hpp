// How far around a view a host has to keep its chunks resident.
#pragma once

#include <span>

#include "sward/api.hpp"
#include "sward/grass.hpp"
#include "sward/settings.hpp"

namespace sward {

/// Metres from a view whose `distance_scale` is 1, on the ground plan.
struct Residency {
    double needed = 0;  ///< a chunk that comes this near has to be resident, or grass that is wanted is missing
    double kept = 0;    ///< a chunk that is further holds no grass, and can be removed
    /// A variety has no cull distance, so it grows on all that is resident. The distances are the other varieties'.
    bool is_unlimited = false;
};

SWARD_API Residency residency(std::span<const GrassType> types, const Settings& settings);

}  // namespace sward
