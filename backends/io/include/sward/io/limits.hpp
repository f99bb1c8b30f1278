#pragma once

#include <cstdint>

#include "sward/geometry.hpp"

// What sward::io accepts, beyond the core's limits. Each is checked before the memory that it guards is allocated.
namespace sward::limits {

inline constexpr std::uint32_t max_image_side = 16'385;  ///< Posts of a heightmap, texels of a weight map.
inline constexpr std::uint32_t max_image_tiles = 4096;   ///< Files in a tiled set.
inline constexpr std::uint64_t max_texture_bytes = std::uint64_t{512} << 20;       ///< Decoded, for one plant.
inline constexpr std::uint64_t max_ground_texture_bytes = std::uint64_t{2} << 30;  ///< Decoded, for all layers.

inline constexpr std::uint64_t max_world_file_bytes = std::uint64_t{2} << 20;
inline constexpr std::uint32_t max_layers = 64;
inline constexpr std::uint32_t max_name_bytes = 255;  ///< Of a layer, a type or a variety.
inline constexpr std::uint32_t max_cameras = 1024;
inline constexpr Range camera_fov{10, 120};          ///< Degrees.
inline constexpr double max_mark_age = 100'000'000;  ///< Seconds.

/// A glTF file; and those that it names, together.
inline constexpr std::uint64_t max_mesh_file_bytes = std::uint64_t{128} << 20;
inline constexpr std::uint32_t max_mesh_vertices = 1'000'000;
inline constexpr std::uint32_t max_mesh_triangles = 1'000'000;
inline constexpr std::uint32_t max_mesh_materials = 256;

inline constexpr std::uint32_t max_edit_tiles = 131'072;  ///< Of 64 x 64 samples, over all of a save's grids.
inline constexpr std::uint64_t max_edits_file_bytes = std::uint64_t{1} << 30;

}  // namespace sward::limits
