#include <algorithm>
#include <bit>
#include <cmath>

#include "failure.hpp"
#include "image/decoder.hpp"
#include "image/foreign.hpp"

namespace sward::io {
namespace {

struct RawLayout {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::size_t sample_bytes = 2;
    std::size_t channels = 1;
    std::uint64_t start = 0;

    std::size_t pixel_bytes() const { return channels * sample_bytes; }
    std::size_t row_bytes() const { return width * pixel_bytes(); }
};

std::uint64_t nearest_side(std::uint64_t bytes, std::size_t pixel_bytes) {
    return static_cast<std::uint64_t>(
        std::llround(std::sqrt(static_cast<double>(bytes) / static_cast<double>(pixel_bytes))));
}

bool is_square(std::uint64_t bytes, std::size_t pixel_bytes) {
    const std::uint64_t side = nearest_side(bytes, pixel_bytes);
    return side * side * pixel_bytes == bytes;
}

bool fits(std::uint64_t bytes, std::size_t pixel_bytes, const ImageOptions& options) {
    if (!options.size) return is_square(bytes, pixel_bytes);
    return bytes == std::uint64_t{(*options.size)[0]} * (*options.size)[1] * pixel_bytes;
}

std::optional<std::size_t> named_sample_bytes(std::string_view extension, const ImageOptions& options) {
    if (options.bits) {
        const int bits = *options.bits;
        if (bits != 8 && bits != 16 && bits != 32) fail("bits is ", bits, ", and must be 8, 16 or 32");
        return static_cast<std::size_t>(bits / 8);
    }
    if (extension == ".r8") return 1;
    if (extension == ".r16") return 2;
    return extension == ".r32" ? std::optional<std::size_t>(4) : std::nullopt;
}

std::size_t guess_sample_bytes(std::uint64_t bytes, std::size_t channels, const ImageOptions& options) {
    if (channels > 1) {
        for (const std::size_t size : {1, 2, 4}) {
            if (fits(bytes, channels * size, options)) return size;
        }
        return 1;
    }
    if (options.size || !is_square(bytes, 1)) return 2;
    if (!is_square(bytes, 4)) return 1;
    fail(bytes, " bytes are a square of ", nearest_side(bytes, 1), " 8-bit samples a side, or of ",
         nearest_side(bytes, 4), " floats: set bits = 8 or 32, or name the file .r8 or .r32 (or set channels = 4 for ",
         nearest_side(bytes, 4), " RGBA pixels)");
}

/// The keys under which a file of this length would be whole; empty if there are none.
std::string other_channels(std::uint64_t bytes, std::optional<std::size_t> sample_bytes, const ImageOptions& options) {
    for (const std::size_t channels : {1, 3, 4, 2}) {
        for (const std::size_t size : {1, 2, 4}) {
            if (sample_bytes.value_or(size) != size || !fits(bytes, channels * size, options)) continue;
            const std::uint64_t side = nearest_side(bytes, channels * size);
            constexpr std::array in_words{"", "one channel", "two channels", "three channels", "four channels"};
            return text(options.size ? (*options.size)[0] : side, " x ", options.size ? (*options.size)[1] : side,
                        " with ", in_words.at(channels), " of ", size * 8, " bits: set channels = ", channels,
                        " and bits = ", size * 8);
        }
    }
    return {};
}

/// The length of a header that would leave a map of the given size, or else of a usual one.
std::optional<std::uint64_t> likely_header(std::uint64_t bytes, const RawLayout& layout, bool sized) {
    constexpr std::uint64_t longest = 4096;
    const std::uint64_t pixels = bytes / layout.pixel_bytes();
    const auto side = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(pixels)));
    if (!sized && !std::has_single_bit(side) && !std::has_single_bit(side - 1)) return std::nullopt;
    const std::uint64_t used = sized ? layout.row_bytes() * layout.height : side * side * layout.pixel_bytes();
    return used < bytes && bytes - used <= longest ? std::optional(bytes - used + layout.start) : std::nullopt;
}

RawLayout layout_of(Input& input, std::string_view extension, const ImageOptions& options) {
    RawLayout layout{.channels = static_cast<std::size_t>(options.channels.value_or(1)),
                     .start = options.header_bytes.value_or(0)};
    if (layout.channels < 1 || layout.channels > 4) fail("channels is ", *options.channels, ", and must be 1 to 4");
    if (layout.start >= input.size()) fail("header is ", layout.start, " bytes, and the file has ", input.size());
    const std::uint64_t bytes = input.size() - layout.start;
    const std::optional<std::size_t> named = named_sample_bytes(extension, options);
    layout.sample_bytes = named ? *named : guess_sample_bytes(bytes, layout.channels, options);
    const std::uint64_t side = std::max<std::uint64_t>(nearest_side(bytes, layout.pixel_bytes()), 1);
    const std::uint64_t width = options.size ? (*options.size)[0] : side;
    const std::uint64_t height = options.size ? (*options.size)[1] : side;
    const std::string offer = other_channels(bytes, named, options);
    if (offer.empty() || fits(bytes, layout.pixel_bytes(), options))
        check_image_size(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height));
    layout.width = static_cast<std::uint32_t>(width);
    layout.height = static_cast<std::uint32_t>(height);
    const std::uint64_t expected = width * height * layout.pixel_bytes();
    if (expected == bytes) return layout;

    if (!options.size && !options.header_bytes) {
        if (has_image_signature(input)) fail("this is an image with a header, not RAW: give it its own extension");
        if (const auto foreign = describe_foreign_file(input)) fail(*foreign);
    }
    if (!offer.empty() && !options.size)
        fail("its ", bytes, " bytes would be ", offer, ", or else size = [columns, rows]");
    const std::optional<std::uint64_t> header = likely_header(bytes, layout, options.size.has_value());
    fail("expected ", expected, " bytes for ", width, " x ", height, " pixels of ", layout.pixel_bytes() * 8,
         " bits, and the file has ", bytes, layout.start > 0 ? " after its header" : "",
         options.size ? ": check size and bits" : ": it is truncated, or needs size = [columns, rows]",
         offer.empty() ? "" : text("; it would be ", offer),
         header ? text("; header = ", *header, " would skip the bytes left over, if they are at its start") : "");
}

double sample_at(const std::uint8_t* bytes, std::size_t sample_bytes, ByteOrder order) {
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < sample_bytes; ++i) {
        word = word << 8 | bytes[order == ByteOrder::big ? i : sample_bytes - 1 - i];
    }
    return sample_bytes == 2 ? static_cast<double>(word) : static_cast<double>(std::bit_cast<float>(word));
}

/// The squared step between neighbours. A float that no terrain would hold costs as much as the highest cliff.
double step_cost(double a, double b) {
    const auto plausible = [](double v) { return v == 0 || (std::abs(v) > 1e-12 && std::abs(v) < 65536.0); };
    return plausible(a) && plausible(b) ? (a - b) * (a - b) : 65536.0 * 65536.0;
}

std::optional<ByteOrder> smoother_order(Input& input, const RawLayout& layout) {
    constexpr std::uint32_t rows_sampled = 128;
    const std::size_t size = layout.sample_bytes;
    const std::size_t below = layout.height > 1 ? layout.row_bytes() : 0;
    std::vector<std::uint8_t> rows(layout.row_bytes() + below);
    double little = 0;
    double big = 0;
    std::array<bool, 2> byte_varies{};
    for (std::uint32_t y = 0; y < std::max(layout.height - 1, 1U); y += 1 + layout.height / rows_sampled) {
        input.seek(layout.start + std::uint64_t{y} * layout.row_bytes());
        input.read(rows.data(), rows.size());
        for (std::size_t at = 0; at + layout.pixel_bytes() < layout.row_bytes(); at += size) {
            const std::uint8_t* here = &rows[at];
            for (const std::uint8_t* next : {here + layout.pixel_bytes(), here + below}) {
                little += step_cost(sample_at(here, size, ByteOrder::little), sample_at(next, size, ByteOrder::little));
                big += step_cost(sample_at(here, size, ByteOrder::big), sample_at(next, size, ByteOrder::big));
                byte_varies[0] |= here[0] != next[0];
                byte_varies[1] |= here[1] != next[1];
            }
        }
    }
    // With 8 bits of data in 16, both readings have one shape, and the smaller is only lower, not smoother.
    if (size == 2 && !(byte_varies[0] && byte_varies[1])) return std::nullopt;
    constexpr double clearly = 4.0;
    if (little * clearly < big) return ByteOrder::little;
    if (big * clearly < little) return ByteOrder::big;
    return std::nullopt;
}

template <std::size_t size>
void swap_bytes(std::vector<std::uint8_t>& row) {
    for (std::uint8_t *sample = row.data(), *end = sample + row.size(); sample != end; sample += size) {
        std::reverse(sample, sample + size);
    }
}

}  // namespace

void decode_raw(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink) {
    const RawLayout layout = layout_of(input, extension, options);
    const std::size_t size = layout.sample_bytes;
    ImageHeader header;
    header.width = layout.width;
    header.height = layout.height;
    header.channels = static_cast<int>(layout.channels);
    header.type = size == 1 ? SampleType::u8 : size == 2 ? SampleType::u16 : SampleType::f32;

    std::optional<ByteOrder> order = options.byte_order;
    if (!order && size > 1) {
        order = smoother_order(input, layout);
        if (!order)
            header.notes.emplace_back("neither byte order is clearly smoother; assumed byte_order = \"little\"");
    }
    header.byte_order = order;
    const bool big = order == ByteOrder::big;
    header.format = size == 1 ? "RAW" : big ? "big-endian RAW" : "little-endian RAW";
    if (!sink.begin(header)) return;

    const bool swap = big != (std::endian::native == std::endian::big);
    std::vector<std::uint8_t> row(layout.row_bytes());
    input.seek(layout.start);
    for (std::uint32_t y = 0; y < layout.height; ++y) {
        input.read(row.data(), row.size());
        if (swap && size == 2) swap_bytes<2>(row);
        if (swap && size == 4) swap_bytes<4>(row);
        sink.write({.samples = row.data(), .y = y, .count = layout.width, .channels = header.channels});
    }
}

}  // namespace sward::io
