#pragma once

#include <filesystem>

#include <sward/geometry.hpp>
#include <sward/result.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

enum class ScatterPath { reference, simd, gl, vulkan };

struct ScatterCommandOptions {
    std::filesystem::path world;  ///< empty for the procedural world
    Assignments settings;
    Rect region;  ///< finite, not empty and within the range of coordinates
    ScatterPath path = ScatterPath::simd;
    unsigned threads = 0;  ///< 0 for one to a core
    bool digest = false;
    std::filesystem::path out;  ///< empty for none
    bool bake = false;
};

Status run_scatter(const ScatterCommandOptions& options);

}  // namespace sward::viewer
