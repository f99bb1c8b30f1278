#include <algorithm>
#include <bit>
#include <cmath>

#include "failure.hpp"
#include "image/decoder.hpp"

namespace sward::io {
namespace {

struct RawLayout {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::size_t sample_bytes = 2;

    std::size_t row_bytes() const { return width * sample_bytes; }
};

std::uint64_t nearest_side(std::uint64_t bytes, std::size_t sample_bytes) {
    return static_cast<std::uint64_t>(
        std::llround(std::sqrt(static_cast<double>(bytes) / static_cast<double>(sample_bytes))));
}

bool is_square(std::uint64_t bytes, std::size_t sample_bytes) {
    const std::uint64_t side = nearest_side(bytes, sample_bytes);
    return side * side * sample_bytes == bytes;
}

std::size_t sample_bytes_of(std::uint64_t bytes, std::string_view extension, const ImageOptions& options) {
    if (options.bits) {
        const int bits = *options.bits;
        if (bits != 8 && bits != 16 && bits != 32) fail("bits is ", bits, ", and must be 8, 16 or 32");
        return static_cast<std::size_t>(bits / 8);
    }
    if (extension == ".r8") return 1;
    if (extension == ".r32") return 4;
    if (extension == ".r16" || options.size || !is_square(bytes, 1)) return 2;
    if (!is_square(bytes, 4)) return 1;
    fail(bytes, " bytes are a square of ", nearest_side(bytes, 1), " 8-bit samples a side, or of ",
         nearest_side(bytes, 4), " floats: set bits = 8 or 32, or name the file .r8 or .r32");
}

RawLayout layout_of(std::uint64_t bytes, std::string_view extension, const ImageOptions& options) {
    const std::size_t sample_bytes = sample_bytes_of(bytes, extension, options);
    const std::uint64_t side = nearest_side(bytes, sample_bytes);
    const std::uint64_t width = options.size ? (*options.size)[0] : side;
    const std::uint64_t height = options.size ? (*options.size)[1] : side;
    check_image_size(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height));
    const std::uint64_t expected = width * height * sample_bytes;
    if (expected != bytes) {
        fail("expected ", expected, " bytes for ", width, " x ", height, " samples of ", sample_bytes * 8,
             " bits, and the file has ", bytes,
             options.size ? ": check size and bits" : ": it is truncated, or needs size = [columns, rows]");
    }
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), sample_bytes};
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
        input.seek(std::uint64_t{y} * layout.row_bytes());
        input.read(rows.data(), rows.size());
        for (std::size_t at = 0; at + size < layout.row_bytes(); at += size) {
            const std::uint8_t* here = &rows[at];
            for (const std::uint8_t* next : {here + size, here + below}) {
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
    const RawLayout layout = layout_of(input.size(), extension, options);
    const std::size_t size = layout.sample_bytes;
    ImageHeader header;
    header.width = layout.width;
    header.height = layout.height;
    header.type = size == 1 ? SampleType::u8 : size == 2 ? SampleType::u16 : SampleType::f32;

    std::optional<ByteOrder> order = options.byte_order;
    if (!order && size > 1) {
        order = smoother_order(input, layout);
        if (!order)
            header.notes.emplace_back("neither byte order is clearly smoother; assumed byte_order = \"little\"");
    }
    const bool big = order == ByteOrder::big;
    header.format = size == 1 ? "RAW" : big ? "big-endian RAW" : "little-endian RAW";
    if (!sink.begin(header)) return;

    const bool swap = big != (std::endian::native == std::endian::big);
    std::vector<std::uint8_t> row(layout.row_bytes());
    input.seek(0);
    for (std::uint32_t y = 0; y < layout.height; ++y) {
        input.read(row.data(), row.size());
        if (swap && size == 2) swap_bytes<2>(row);
        if (swap && size == 4) swap_bytes<4>(row);
        sink.write({.samples = row.data(), .y = y, .count = layout.width});
    }
}

}  // namespace sward::io
