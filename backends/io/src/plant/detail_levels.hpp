#pragma once

#include "sward/mesh.hpp"

namespace sward::io {

/// Drops the vertices that no triangle uses, and orders the rest as the triangles do.
void drop_unused_vertices(MeshPart& part);

void append_part(MeshPart& to, const MeshPart& part);

/// Adds coarser levels after the mesh's only one, for as long as they save triangles and keep the plant's cover.
void generate_levels(Mesh& mesh);

}  // namespace sward::io
