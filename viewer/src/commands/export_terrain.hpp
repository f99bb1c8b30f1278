#pragma once

#include <filesystem>
#include <string_view>

#include <sward/io/terrain_export.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

struct ExportTerrainOptions {
    std::filesystem::path world;  ///< empty for the procedural world
    std::filesystem::path out;
    io::TerrainExportOptions terrain;
    Assignments settings;  ///< checked, as by every command, though none changes the ground
};

Result<io::HeightFormat> parse_height_format(std::string_view text);
Status run_export_terrain(const ExportTerrainOptions& options);

}  // namespace sward::viewer
