#pragma once

#include <string>

#include "sward/mesh.hpp"

namespace sward {

/// What is wrong with its size, or nothing.
std::string texture_fault(const MeshTexture& texture);

}  // namespace sward
