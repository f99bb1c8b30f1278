#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sward::io {

struct StarterKey {
    std::string code;
    std::string comment;  ///< May be empty.
};

/// Reads a glTF file or a card, and gives the keys of a variety that suit it. `world` is the file that they are for.
std::vector<StarterKey> starter_keys(const std::filesystem::path& world, const std::filesystem::path& plant);

}  // namespace sward::io
