#pragma once

#include <filesystem>
#include <vector>

#include <sward/result.hpp>

namespace sward::viewer {

struct InitOptions {
    std::filesystem::path file = "world.toml";
    std::filesystem::path heightmap;  ///< empty for the procedural landscape
    std::filesystem::path splat;      ///< empty for none
    std::vector<std::filesystem::path> plants;
    bool force = false;  ///< replace `file` if it exists
};

Status run_init(const InitOptions& options);

}  // namespace sward::viewer
