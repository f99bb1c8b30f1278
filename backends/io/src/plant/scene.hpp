#pragma once

#include <glm/mat4x4.hpp>

#include "plant/gltf.hpp"

namespace sward::io {

/// One node's mesh, where the scene puts it.
struct PlacedMesh {
    int mesh = 0;
    glm::mat4 transform{1};
    /// The levels of detail that it is part of, as the file numbers them.
    int first_level = 0;
    int last_level = INT32_MAX;
};

std::vector<PlacedMesh> flatten_scene(const tinygltf::Model& model);

/// The first numbers of an extension's array; `otherwise` for those that it lacks.
template <std::size_t count>
std::array<float, count> numbers_of(const tinygltf::Value& object, const char* key,
                                    std::array<float, count> otherwise) {
    if (!object.Has(key)) return otherwise;
    const tinygltf::Value& value = object.Get(key);
    if (value.IsNumber()) otherwise[0] = static_cast<float>(value.GetNumberAsDouble());
    for (std::size_t i = 0; i < std::min(count, value.ArrayLen()); ++i) {
        const tinygltf::Value& item = value.Get(static_cast<int>(i));
        if (item.IsNumber()) otherwise[i] = static_cast<float>(item.GetNumberAsDouble());
    }
    return otherwise;
}

}  // namespace sward::io
