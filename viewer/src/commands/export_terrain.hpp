#pragma once

#include <filesystem>

#include <sward/io/terrain_export.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

struct ExportTerrainOptions {
    std::filesystem::path world;  ///< empty for the procedural world
    std::filesystem::path out;
    io::TerrainExportOptions terrain;
    Assignments settings;  ///< checked, as by every command, though none changes the ground
};

Status run_export_terrain(const ExportTerrainOptions& options);

}  // namespace sward::viewer
