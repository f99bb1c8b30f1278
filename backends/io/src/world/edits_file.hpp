#pragma once

#include <string>
#include <string_view>

#include "sward/io/edits.hpp"

// The layout is in docs/world-files.md, and is promised for good.
namespace sward::io {

bool is_empty(const TerrainEdits& edits);
std::string encode_edits(const TerrainEdits& edits);
TerrainEdits decode_edits(std::string_view bytes);

}  // namespace sward::io
