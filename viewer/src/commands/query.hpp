#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include <sward/geometry.hpp>
#include <sward/result.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

struct QueryCommandOptions {
    std::filesystem::path world;  ///< empty for the procedural world
    Assignments settings;
    std::optional<Vec2d> canopy;
    std::optional<std::array<Vec3d, 2>> sight;
};

Status run_query(const QueryCommandOptions& options);

}  // namespace sward::viewer
