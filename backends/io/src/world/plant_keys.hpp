// The keys of a variety that say how to read its glTF file.
#pragma once

#include <array>

#include "sward/io/description.hpp"
#include "world/value.hpp"

namespace sward::io {

inline constexpr std::array<std::string_view, 5> mesh_file_keys{"root", "node", "variants", "vertex_colours",
                                                                "texture"};
inline constexpr std::array<std::string_view, 2> plant_roots{"origin", "base"};

/// `table` is a variety whose `mesh` is a file.
MeshPlant parse_mesh_plant(const Value& table);

/// Refuses these keys in a variety whose plant is no glTF file. Blades take a `texture` too.
void check_mesh_file_keys(const Value& table, const PlantSource& plant);

}  // namespace sward::io
