#pragma once

#include <cstdint>

/// What sward::io accepts. Each limit is checked before the memory that it guards is allocated.
namespace sward::io::limits {

inline constexpr std::uint32_t image_side = 16'385;  ///< Posts of a heightmap, texels of a weight map.
inline constexpr std::uint32_t texture_side = 8'192;
inline constexpr std::uint64_t texture_bytes = std::uint64_t{512} << 20;  ///< Decoded, for one plant.

inline constexpr std::uint64_t world_file_bytes = std::uint64_t{2} << 20;
inline constexpr std::uint32_t layers = 64;

inline constexpr std::uint64_t mesh_file_bytes = std::uint64_t{128} << 20;  ///< A glTF file, or one that it names.
inline constexpr std::uint32_t mesh_vertices = 1'000'000;
inline constexpr std::uint32_t mesh_triangles = 1'000'000;
inline constexpr std::uint32_t mesh_primitives = 256;

inline constexpr std::uint32_t edit_tiles = 131'072;  ///< Of 64 x 64 samples, over all of a save's grids.

}  // namespace sward::io::limits
