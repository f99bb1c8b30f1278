#pragma once

#include "sward/mesh.hpp"

namespace sward::io {

/// Whether the vertex colours look like data for an engine's wind shader, and not like a plant's.
bool has_wind_masks(const Mesh& mesh);

}  // namespace sward::io
