#pragma once

#include <span>

#include "canopy/stands.hpp"

namespace sward::detail {

/// What a cut took, from the tiles that it replaced and those that the map has now.
Harvest harvest_of(const Stands& stands, const ConditionMap& map, const ConditionEdit& cut,
                   std::span<const ConditionMap::Replaced> replaced);

}  // namespace sward::detail
