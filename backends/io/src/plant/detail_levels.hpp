#pragma once

#include "sward/mesh.hpp"

namespace sward::io {

/// Adds coarser levels after the mesh's only one, for as long as they save triangles and keep the plant's cover.
void generate_levels(Mesh& mesh);

}  // namespace sward::io
