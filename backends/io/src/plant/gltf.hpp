#pragma once

#include <tiny_gltf.h>

#include <array>
#include <filesystem>
#include <vector>

#include "failure.hpp"

// tinygltf checks few of a file's indices and none of its ranges, so every one is checked on the way out of it.
namespace sward::io {

/// Images are left packed, each in its `image` or its buffer view. `files` gains all that were read.
tinygltf::Model read_gltf(const std::filesystem::path& path, std::vector<std::filesystem::path>& files);

template <class Item>
const Item& item_at(const std::vector<Item>& items, int index, const char* what) {
    if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
        fail("the glTF is corrupt: it refers to ", what, ' ', index, ", and has ", items.size());
    }
    return items[static_cast<std::size_t>(index)];
}

std::string_view bytes_of_view(const tinygltf::Model& model, int view);

/// An accessor's elements as numbers, whatever their type and layout. Components that it lacks are 0.
std::vector<std::array<float, 4>> read_accessor(const tinygltf::Model& model, int accessor, int least_components,
                                                std::size_t most_elements);

}  // namespace sward::io
