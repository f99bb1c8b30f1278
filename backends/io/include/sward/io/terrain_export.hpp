#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sward/io/world.hpp"

namespace sward::io {

/// The first three hold metres as floats, exactly. The others hold 16 bits, from the lowest post to the highest.
enum class HeightFormat : std::uint8_t { tif, exr, r32, png, r16 };

struct TerrainExportOptions {
    HeightFormat format = HeightFormat::tif;
    std::optional<Rect> region;  ///< Grown to whole quads. None: the whole terrain, which must have edges.
};

/// One pixel is one sample, and the first row has the lowest z.
struct ExportedImage {
    std::filesystem::path path;
    Lattice pixels;
};

struct ExportedLayer {
    std::string name;
    ExportedImage image;  ///< An 8-bit grey PNG.
};

struct ExportedTerrain {
    ExportedImage heightmap;
    std::optional<Range> height;         ///< Of a 16-bit file: what 0 and 65,535 mean.
    std::optional<ExportedImage> holes;  ///< A pixel for each quad, white for a hole.
    std::vector<ExportedLayer> layers;   ///< By LayerId.
};

/// Writes a world's ground as it is after sculpting and painting into a folder, which is made if need be. It streams
/// in bounded memory, replaces no file until all are written, and refuses to replace one that the world was read from.
SWARD_API Result<ExportedTerrain> export_terrain(const std::filesystem::path& folder, const World& world,
                                                 const TerrainExportOptions& options = {});

}  // namespace sward::io
