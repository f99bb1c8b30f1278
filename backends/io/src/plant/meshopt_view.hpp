#pragma once

#include "plant/gltf_json.hpp"

namespace sward::io {

/// The bytes of a buffer view with EXT_ or KHR_meshopt_compression, which is `extension`.
std::string unpack_meshopt(const Json& extension, std::string_view packed, std::uint64_t most_bytes);

}  // namespace sward::io
