// Truevision TGA. The libraries that read it fill in a truncated file without a word.
#include <algorithm>
#include <cstring>

#include "failure.hpp"
#include "image/decoder.hpp"

namespace sward::io {
namespace {

enum class TgaKind : std::uint8_t { palette = 1, colour = 2, grey = 3 };

struct TgaHeader {
    explicit TgaHeader(Input& input) {
        std::array<std::uint8_t, 18> bytes{};
        input.read(bytes.data(), bytes.size());
        const auto word = [&](std::size_t at) { return static_cast<std::uint32_t>(bytes[at] | bytes[at + 1] << 8); };
        const int type = bytes[2] & ~8;
        if (bytes[1] > 1 || type < 1 || type > 3) fail("not a TGA image of colours, greys or a palette");
        kind = static_cast<TgaKind>(type);
        packed = (bytes[2] & 8) != 0;
        first_colour = word(3);
        colours = bytes[1] == 1 ? word(5) : 0;
        colour_bits = bytes[7];
        width = word(12);
        height = word(14);
        bits = bytes[16];
        has_alpha_bits = (bytes[17] & 15) != 0;
        right_to_left = (bytes[17] & 16) != 0;
        top_down = (bytes[17] & 32) != 0;
        if (bytes[17] >= 64) fail("the TGA's rows are interleaved: save it again without that");
        input.seek(bytes.size() + bytes[0]);
    }

    TgaKind kind{};
    bool packed = false;
    std::uint32_t first_colour = 0;
    std::uint32_t colours = 0;
    unsigned colour_bits = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    unsigned bits = 0;
    bool has_alpha_bits = false;
    bool right_to_left = false;
    bool top_down = false;
};

std::size_t whole_bytes(unsigned bits) { return (bits + 7) / 8; }

/// Hands out the pixels as they are stored, with runs unpacked. A run may pass the end of a row.
class TgaPixels {
public:
    TgaPixels(Input& input, const TgaHeader& tga) : input_(input), packed_(tga.packed), size_(whole_bytes(tga.bits)) {}

    void read(std::uint8_t* out, std::size_t count) {
        if (!packed_) return input_.read(out, count * size_);
        while (count > 0) {
            if (left_ == 0) start_packet();
            const std::size_t taken = std::min(left_, count);
            if (!repeats_) input_.read(out, taken * size_);
            for (std::size_t n = 0; repeats_ && n < taken; ++n) std::memcpy(out + n * size_, pixel_.data(), size_);
            out += taken * size_;
            count -= taken;
            left_ -= taken;
        }
    }

private:
    void start_packet() {
        std::uint8_t head = 0;
        input_.read(&head, 1);
        left_ = (head & 127U) + 1;
        repeats_ = head >= 128;
        if (repeats_) input_.read(pixel_.data(), size_);
    }

    Input& input_;
    bool packed_;
    std::size_t size_;
    std::size_t left_ = 0;
    bool repeats_ = false;
    std::array<std::uint8_t, 4> pixel_{};
};

std::array<std::uint8_t, 4> rgba_of(const std::uint8_t* stored, unsigned bits) {
    if (bits >= 24) return {stored[2], stored[1], stored[0], bits == 32 ? stored[3] : std::uint8_t{255}};
    const int word = stored[0] | stored[1] << 8;
    const auto field = [word](int shift) { return static_cast<std::uint8_t>(((word >> shift & 31) * 255 + 15) / 31); };
    return {field(10), field(5), field(0), static_cast<std::uint8_t>(word >> 15 != 0 ? 255 : 0)};
}

ImageHeader describe_tga(const TgaHeader& tga) {
    check_image_size(tga.width, tga.height);
    ImageHeader header{.format = "TGA", .width = tga.width, .height = tga.height};
    if (tga.kind != TgaKind::colour && tga.bits != 8 && tga.bits != 16)
        fail("the TGA has ", tga.bits, " bits a pixel, and needs 8 or 16");
    if (tga.kind == TgaKind::grey) {
        if (tga.bits == 16 && tga.has_alpha_bits) header.channels = 2;
        if (tga.bits == 16 && !tga.has_alpha_bits) header.type = SampleType::u16;
        return header;
    }
    const unsigned bits = tga.kind == TgaKind::palette ? tga.colour_bits : tga.bits;
    if (bits != 15 && bits != 16 && bits != 24 && bits != 32)
        fail("the TGA has ", bits, " bits a colour, and needs 15, 16, 24 or 32");
    // Many programs keep weights in the fourth byte without declaring it.
    header.channels = bits == 32 || (bits == 16 && tga.has_alpha_bits) ? 4 : 3;
    return header;
}

}  // namespace

void decode_tga(Input& input, const ImageOptions&, ImageSink& sink) {
    const TgaHeader tga(input);
    const ImageHeader header = describe_tga(tga);
    std::vector<std::uint8_t> palette(tga.colours * whole_bytes(tga.colour_bits));
    input.read(palette.data(), palette.size());
    const std::size_t size = whole_bytes(tga.bits);
    const std::uint64_t count = std::uint64_t{tga.width} * tga.height;
    if (input.position() + (tga.packed ? count / 128 * (1 + size) : count * size) > input.size())
        fail("the file is truncated: ", input.size(), " bytes cannot hold ", tga.width, " x ", tga.height, " pixels");
    if (!sink.begin(header)) return;

    const auto convert = [&](const std::uint8_t* stored) -> std::array<std::uint8_t, 4> {
        if (tga.kind == TgaKind::colour) return rgba_of(stored, tga.bits);
        const std::uint8_t second = size == 2 ? stored[1] : 0;
        const auto value = static_cast<std::uint16_t>(stored[0] | second << 8);
        if (tga.kind == TgaKind::grey) {
            std::array<std::uint8_t, 4> grey{stored[0], second};
            if (header.type == SampleType::u16) std::memcpy(grey.data(), &value, sizeof value);
            return grey;
        }
        const std::uint32_t index = value - tga.first_colour;
        if (index >= tga.colours) fail("the TGA is corrupt: its palette has no colour ", value);
        return rgba_of(&palette[index * whole_bytes(tga.colour_bits)], tga.colour_bits);
    };
    const std::size_t pixel_bytes = tga.kind == TgaKind::grey ? size : static_cast<std::size_t>(header.channels);
    std::vector<std::uint8_t> stored(tga.width * size);
    std::vector<std::uint8_t> row(tga.width * pixel_bytes);
    TgaPixels pixels(input, tga);
    for (std::uint32_t y = 0; y < tga.height; ++y) {
        pixels.read(stored.data(), tga.width);
        for (std::size_t x = 0; x < tga.width; ++x) {
            const std::size_t column = tga.right_to_left ? tga.width - 1 - x : x;
            std::memcpy(&row[column * pixel_bytes], convert(&stored[x * size]).data(), pixel_bytes);
        }
        sink.write({.samples = row.data(),
                    .y = tga.top_down ? y : tga.height - 1 - y,
                    .count = tga.width,
                    .channels = header.channels});
    }
}

}  // namespace sward::io
