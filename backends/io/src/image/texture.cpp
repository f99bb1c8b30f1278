#include "image/texture.hpp"

#include <webp/decode.h>

#include <algorithm>
#include <cmath>

#include "failure.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace {

struct TextureLimits {
    std::uint32_t side;
    std::uint64_t bytes;
};

/// Opaque white, if the limits allow one of that size.
MeshTexture blank_texture(const ImageHeader& header, TextureLimits most) {
    if (std::max(header.width, header.height) > most.side)
        fail("the texture is ", header.width, " x ", header.height, ", and the limit is ", most.side, " a side");
    const std::size_t bytes = std::size_t{4} * header.width * header.height;
    if (bytes > most.bytes) fail("it needs ", bytes, " bytes, and the limit on textures leaves ", most.bytes);
    return {header.width, header.height, std::vector<std::uint8_t>(bytes, 255)};
}

template <class Sample>
std::uint8_t to_srgb8(Sample sample) {
    if constexpr (std::is_floating_point_v<Sample>) {
        const double light = sample;
        return to_unorm8(light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
    } else {
        return to_unorm8(sample);
    }
}

class ColourSink final : public ImageSink {
public:
    explicit ColourSink(TextureLimits most) : most_(most) {}

    bool begin(const ImageHeader& header) override {
        image = {header, blank_texture(header, most_)};
        return true;
    }

    void write(const Run& run) override {
        std::uint8_t* const row = pixel(run.x, run.y);
        const bool grey = image.header.channels < 3;
        const std::size_t stride = std::size_t{4} * run.step;
        // A pixel that is written after it was blanked is opaque again, unless it has an alpha of its own.
        for (std::size_t i = 0; image.header.gaps == Gaps::unwritten && run.first_channel == 0 && i < run.count; ++i)
            row[i * stride + alpha] = 255;
        with_type(image.header.type, [&]<class From>(From) {
            for (int c = 0; c < run.channels && run.first_channel + c <= alpha; ++c) {
                const int channel = grey && run.first_channel + c == 1 ? alpha : run.first_channel + c;
                const int copies = grey && channel == 0 ? 3 : 1;
                for (std::size_t i = 0; i < run.count; ++i) {
                    const From sample = sample_of<From>(run, i, c);
                    std::fill_n(row + i * stride + channel, copies,
                                channel == alpha ? to_unorm8(sample) : to_srgb8(sample));
                }
            }
        });
    }

    void blank(const Gap& gap) override { std::fill_n(pixel(gap.x, gap.y), std::size_t{4} * gap.count, 0); }

    ColourImage image;

private:
    static constexpr int alpha = 3;

    std::uint8_t* pixel(std::uint32_t x, std::uint32_t y) {
        return &image.texture.pixels[4 * (std::size_t{y} * image.texture.width + x)];
    }

    TextureLimits most_;
};

ColourImage read_webp(const std::string& bytes, TextureLimits most) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) fail("the WebP is truncated or corrupt");
    if (features.has_animation != 0) fail("this WebP is an animation: save one frame of it");
    const ImageHeader header{.format = "WebP",
                             .width = static_cast<std::uint32_t>(features.width),
                             .height = static_cast<std::uint32_t>(features.height),
                             .channels = features.has_alpha != 0 ? 4 : 3};
    MeshTexture texture = blank_texture(header, most);
    if (WebPDecodeRGBAInto(data, bytes.size(), texture.pixels.data(), texture.pixels.size(), 4 * features.width) ==
        nullptr)
        fail("the WebP is truncated or corrupt");
    return {header, std::move(texture)};
}

ColourImage decode_colours(Input& input, std::string_view extension, const ImageOptions& options, TextureLimits most) {
    if (const std::string start = input.start(12); start.starts_with("RIFF") && start.ends_with("WEBP")) {
        if (options.tiles) fail("tiles can't be WebP images: save them as PNG");
        return read_webp(input.read_all(limits::max_mesh_file_bytes), most);
    }
    ColourSink sink(most);
    decode_image(input, extension, options, sink);
    return std::move(sink.image);
}

void turn_upside_down(MeshTexture& texture) {
    const std::ptrdiff_t row = std::ptrdiff_t{4} * texture.width;
    for (auto top = texture.pixels.begin(), bottom = texture.pixels.end() - row; top < bottom;
         top += row, bottom -= row)
        std::swap_ranges(top, top + row, bottom);
}

}  // namespace

ColourImage read_colours(Input& input, const ImageOptions& options, std::uint64_t most_bytes) {
    ColourImage image =
        decode_colours(input, extension_of(input.path()), options, {limits::max_image_side, most_bytes});
    if (options.flip_rows) turn_upside_down(image.texture);
    return image;
}

MeshTexture read_texture(Input& input, std::uint64_t most_bytes) {
    return decode_colours(input, "", {}, {max_mesh_texture_size, most_bytes}).texture;
}

}  // namespace sward::io
