#pragma once

#include <glm/mat4x4.hpp>

#include "plant/gltf.hpp"

namespace sward::io {

/// An accessor's elements as numbers, whatever their type and layout. Components that it lacks are 0.
std::vector<glm::vec4> read_accessor(GltfFile& file, std::size_t accessor, std::size_t least_components,
                                     std::size_t most_elements);

std::vector<glm::mat4> read_matrices(GltfFile& file, std::size_t accessor, std::size_t most_elements);

/// The stored value that means 1.
float unit_of_accessor(const GltfFile& file, std::size_t accessor);

}  // namespace sward::io
