#pragma once

#include "image/plane.hpp"

// Web maps spread a height over the red, green and blue of an 8-bit image, as one 24-bit number.
namespace sward::io {

/// The samples are those numbers, and the header's georeference turns them into metres. Black and transparent pixels
/// are voids.
Plane read_encoded_plane(Input& input, std::string_view extension, const ImageOptions& options);

/// Watches the pixels of an image that is being read as something else.
class EncodingDetector {
public:
    void look_at(const ImageHeader& header, const Run& run);
    /// Names the encoding that gives heights which the Earth has; empty if neither does.
    std::string advice() const;

private:
    std::uint32_t least_ = UINT32_MAX;
    std::uint32_t most_ = 0;
    bool coloured_ = false;
};

}  // namespace sward::io
