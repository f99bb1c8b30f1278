#pragma once

#include <filesystem>
#include <vector>

#include <sward/result.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

struct InitOptions {
    std::filesystem::path file = "world.toml";
    std::filesystem::path heightmap;  ///< empty for the procedural landscape
    std::filesystem::path splat;      ///< empty for none
    std::vector<std::filesystem::path> plants;
    bool force = false;                       ///< replace `file` if it exists
    Assignments settings;                     ///< checked, as by every command, though none changes the file
    std::string preset;                       ///< empty for none
    std::vector<std::string> heightmap_keys;  ///< each KEY=VALUE
};

Status run_init(const InitOptions& options);

}  // namespace sward::viewer
