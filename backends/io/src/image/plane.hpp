#pragma once

#include <memory>
#include <span>
#include <variant>

#include "image/decoder.hpp"
#include "sward/mesh.hpp"

namespace sward::io {

/// Left uninitialised, since the decoder writes every sample and clearing would take as long again.
template <class T>
using Buffer = std::unique_ptr<T[]>;

/// One channel of an image, in rows.
struct Plane {
    ImageHeader header;
    std::variant<Buffer<std::uint8_t>, Buffer<std::uint16_t>, Buffer<std::int16_t>, Buffer<float>> samples;

    std::size_t size() const { return std::size_t{header.width} * header.height; }
    std::uint64_t bytes() const;
};

/// The largest value of an integer type, and 1 for a float.
double full_scale(SampleType type);
/// For example "512 x 512 16-bit PNG".
std::string describe(const ImageHeader& header);

/// Samples as they are stored, in the narrowest of the plane's types that holds them.
Plane read_height_plane(Input& input, std::string_view extension, const ImageOptions& options);
/// One plane of 8-bit weights for each of `options`, from one decoding.
std::vector<Plane> read_weight_planes(Input& input, std::string_view extension, std::span<const ImageOptions> options);
/// Opaque white, if the limits allow one of that size.
MeshTexture blank_texture(std::uint32_t width, std::uint32_t height, std::uint64_t most_bytes);
MeshTexture read_texture(Input& input, std::uint64_t most_bytes);

}  // namespace sward::io
