#pragma once

#include <memory>
#include <span>
#include <variant>

#include "image/decoder.hpp"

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
    /// `T` is the type of its samples.
    template <class T>
    T* data() const {
        return std::get<Buffer<T>>(samples).get();
    }
    /// Where the file's pixel (x, y) goes.
    template <class T>
    T* at(std::uint32_t x, std::uint32_t y, bool flip_rows) {
        return data<T>() + std::size_t{flip_rows ? header.height - 1 - y : y} * header.width + x;
    }
};

/// The largest value of an integer type, and 1 for a float.
double full_scale(SampleType type);
/// For example "512 x 512 16-bit PNG".
std::string describe(const ImageHeader& header);

/// Samples as they are stored, in the narrowest of the plane's types that holds them.
Plane read_height_plane(Input& input, std::string_view extension, const ImageOptions& options);
/// One plane of 8-bit weights for each of `options`, from one decoding.
std::vector<Plane> read_weight_planes(Input& input, std::string_view extension, std::span<const ImageOptions> options);

}  // namespace sward::io
