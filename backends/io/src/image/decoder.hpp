#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sward/io/image_options.hpp"

#include "image/georeference.hpp"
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

/// The sample that means all of something: the largest of an integer type, and 1 for a float.
template <class T>
inline constexpr double full_scale_of = std::is_integral_v<T> ? static_cast<double>(std::numeric_limits<T>::max()) : 1;

/// A sample's share of its full scale, in 8 bits.
template <class T>
std::uint8_t to_unorm8(T sample) {
    if constexpr (std::is_same_v<T, std::uint8_t>) {
        return sample;
    } else {
        const double share = static_cast<double>(sample) / full_scale_of<T>;
        return share > 0 ? static_cast<std::uint8_t>(std::floor(std::min(share, 1.0) * 255 + 0.5)) : 0;
    }
}

/// Pixels that the file says hold no data, by other means than their value.
enum class Gaps : std::uint8_t {
    none,
    masked,     ///< Each is written, and then blanked.
    unwritten,  ///< Some are only blanked.
};

/// How a file was read before the rules were corrected, for worlds that were sculpted then.
struct FirstReading {
    std::optional<Georeference> georeference;
    std::string pixels;  ///< What was otherwise about them, as a clause; empty if nothing.
};

struct ImageHeader {
    std::string format;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    int channels = 1;  ///< 1 grey, 2 grey and alpha, 3 RGB, 4 or more RGBA.
    SampleType type = SampleType::u8;
    std::optional<double> no_data;
    std::optional<Georeference> georeference;
    std::vector<std::string> notes;         ///< What had to be assumed.
    std::vector<std::string> height_notes;  ///< The same, where it matters only if the samples are heights.
    Gaps gaps = Gaps::none;
    bool alpha_is_mask = false;                 ///< Heights whose alpha is 0 are no data.
    std::optional<ByteOrder> byte_order;        ///< Of a RAW file, if it was given or is clear.
    std::optional<FirstReading> first_reading;  ///< None if it was the same.
    std::vector<std::filesystem::path> files;   ///< Others that were read with it.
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

template <class T>
T sample_of(const Run& run, std::size_t pixel, int channel) {
    const std::size_t index = pixel * static_cast<std::size_t>(run.channels) + static_cast<std::size_t>(channel);
    T value;
    std::memcpy(&value, static_cast<const char*>(run.samples) + index * sizeof value, sizeof value);
    return value;
}

/// Pixels of one row that hold no data.
struct Gap {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t count = 0;
};

class ImageSink {
public:
    virtual ~ImageSink() = default;
    /// Returns whether it wants the pixels.
    virtual bool begin(const ImageHeader& header) = 0;
    virtual void write(const Run& run) = 0;
    /// Called only if the header has gaps.
    virtual void blank(const Gap&) {}
};

/// Which of an image's channels is meant: the first, unless one is named. None for an alpha that it lacks.
std::optional<int> channel_index(std::optional<Channel> channel, int channels);

void check_image_size(std::int64_t width, std::int64_t height);

void decode_png(Input& input, const ImageOptions& options, ImageSink& sink);
void decode_jpeg(Input& input, const ImageOptions& options, ImageSink& sink);
void decode_tiff(Input& input, const ImageOptions& options, ImageSink& sink);
void decode_exr(Input& input, const ImageOptions& options, ImageSink& sink);
void decode_tga(Input& input, const ImageOptions& options, ImageSink& sink);
void decode_srtm(Input& input, const ImageOptions& options, ImageSink& sink);
void decode_ascii_grid(Input& input, const ImageOptions& options, ImageSink& sink);
bool starts_ascii_grid(std::string_view start);
void decode_tiles(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink);
void decode_raw(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink);

/// Whether a file's first bytes are those of an image that can be read.
bool has_image_signature(Input& input);

/// Picks the decoder: by extension for files without a header, and otherwise by the file's first bytes.
void decode_image(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink);

/// Runs every check that a decoder makes before it unpacks the pixels.
ImageHeader inspect_image(Input& input, std::string_view extension, const ImageOptions& options);

bool is_image_extension(std::string_view extension);

}  // namespace sward::io
