#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sward/io/image_options.hpp"

#include "input.hpp"

// Each decoder describes its image, then hands over runs of samples exactly as they are stored: no gamma, no colour
// profile, no premultiplying. The sink keeps what it wants of them.
namespace sward::io {

enum class SampleType : std::uint8_t { u8, i8, u16, i16, u32, i32, f32, f64 };

/// Calls `work` with a zero of the sample type.
template <class Work>
auto with_type(SampleType type, Work work) {
    switch (type) {
        case SampleType::u8: return work(std::uint8_t{});
        case SampleType::i8: return work(std::int8_t{});
        case SampleType::u16: return work(std::uint16_t{});
        case SampleType::i16: return work(std::int16_t{});
        case SampleType::u32: return work(std::uint32_t{});
        case SampleType::i32: return work(std::int32_t{});
        case SampleType::f32: return work(float{});
        case SampleType::f64: break;
    }
    return work(double{});
}

/// What a GeoTIFF says about its ground.
struct Georeference {
    std::optional<std::array<double, 2>> spacing;  ///< Metres.
    std::string_view spacing_remark;               ///< How it was arrived at, to end a note with.
    bool rows_run_north = false;
    double scale = 1.0;  ///< metres = offset + scale * sample
    double offset = 0.0;
};

struct ImageHeader {
    std::string format;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    int channels = 1;  ///< 1 grey, 2 grey and alpha, 3 RGB, 4 or more RGBA.
    SampleType type = SampleType::u8;
    std::optional<double> no_data;
    std::optional<Georeference> georeference;
    std::vector<std::string> notes;  ///< What had to be assumed.
};

/// Pixels of one row, in the machine's byte order. A pixel's first channel is always handed over before its others.
struct Run {
    const void* samples = nullptr;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t count = 0;
    std::uint32_t step = 1;  ///< Columns from one pixel to the next.
    int first_channel = 0;
    int channels = 1;  ///< Interleaved in `samples`.
};

class ImageSink {
public:
    virtual ~ImageSink() = default;
    /// Returns whether it wants the pixels.
    virtual bool begin(const ImageHeader& header) = 0;
    virtual void write(const Run& run) = 0;
};

void check_image_size(std::int64_t width, std::int64_t height);

void decode_png(Input& input, ImageSink& sink);
void decode_jpeg(Input& input, ImageSink& sink);
void decode_tiff(Input& input, ImageSink& sink);
void decode_exr(Input& input, ImageSink& sink);
void decode_raw(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink);

/// Picks the decoder: by extension for files without a header, and otherwise by the file's first bytes.
void decode_image(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink);

/// Runs every check that a decoder makes before it unpacks the pixels.
ImageHeader inspect_image(Input& input, std::string_view extension, const ImageOptions& options);

bool is_image_extension(std::string_view extension);

}  // namespace sward::io
