#pragma once

#include <cstdint>

#include "image/decoder.hpp"
#include "sward/mesh.hpp"

namespace sward::io {

struct ColourImage {
    ImageHeader header;
    MeshTexture texture;  ///< sRGB. Pixels that hold no data are transparent.
};

/// A WebP, or any image that `decode_image` reads, as RGBA. Floats are linear light.
ColourImage read_colours(Input& input, const ImageOptions& options, std::uint64_t most_bytes = UINT64_MAX);
/// The same, no larger than a plant's texture may be.
MeshTexture read_texture(Input& input, std::uint64_t most_bytes);

}  // namespace sward::io
