#pragma once

#include <span>
#include <vector>

#include "scheduler/terrain.hpp"

// Questions about what grows on the newest ground. They read no view, patch or setting.
namespace sward::detail {

Result<std::vector<Plant>> plants_in(const Terrain& terrain, std::span<const GrassType> types, const Shape& shape,
                                     const QueryOptions& options);
Result<Cover> cover_at(const Terrain& terrain, std::span<const GrassType> types, Vec2d point,
                       const QueryOptions& options);

}  // namespace sward::detail
