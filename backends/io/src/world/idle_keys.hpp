#pragma once

#include "image/decoder.hpp"
#include "sward/io/description.hpp"

namespace sward::io {

/// Adds a note for each key of a world file that changes nothing. `world` is what the text says, with its meshes.
void note_idle_keys(std::string_view toml, const WorldDescription& world, const std::optional<Rect>& terrain,
                    std::vector<std::string>& notes);

/// For those that only the file shows to do nothing.
std::vector<std::string> notes_on_idle_options(const ImageOptions& options, const ImageHeader& header);

}  // namespace sward::io
