#include "image/texture.hpp"

#include <algorithm>

#include "failure.hpp"
#include "image/decoder.hpp"

namespace sward::io {
namespace {

struct TextureSink final : ImageSink {
    bool begin(const ImageHeader& image) override {
        texture = blank_texture(image.width, image.height, most_bytes);
        header = image;
        return true;
    }

    void write(const Run& run) override {
        std::uint8_t* const row = &texture.pixels[4 * (std::size_t{run.y} * header.width + run.x)];
        const bool grey = header.channels < 3;
        with_type(header.type, [&]<class From>(From) {
            // A pixel that is written after it was blanked is opaque again, unless it has an alpha of its own.
            for (std::size_t i = 0; header.gaps == Gaps::unwritten && run.first_channel == 0 && i < run.count; ++i)
                row[4 * i * run.step + 3] = 255;
            for (int c = 0; c < std::min(run.channels, 4); ++c) {
                const int channel = run.first_channel + c;
                const int first = grey && channel == 1 ? 3 : channel;
                const int count = grey && channel == 0 ? 3 : 1;
                for (std::size_t i = 0; i < run.count; ++i) {
                    std::fill_n(row + 4 * i * run.step + first, count, to_unorm8(sample_of<From>(run, i, c)));
                }
            }
        });
    }

    void blank(const Gap& gap) override {
        std::fill_n(&texture.pixels[4 * (std::size_t{gap.y} * header.width + gap.x)], std::size_t{4} * gap.count, 0);
    }

    std::uint64_t most_bytes = 0;
    ImageHeader header;
    MeshTexture texture;
};

}  // namespace

MeshTexture blank_texture(std::uint32_t width, std::uint32_t height, std::uint64_t most_bytes) {
    if (std::max(width, height) > max_mesh_texture_size)
        fail("the texture is ", width, " x ", height, ", and the limit is ", max_mesh_texture_size, " a side");
    const std::size_t bytes = std::size_t{4} * width * height;
    if (bytes > most_bytes) fail("it needs ", bytes, " bytes, and the limit on textures leaves ", most_bytes);
    return {width, height, std::vector<std::uint8_t>(bytes, 255)};
}

MeshTexture read_texture(Input& input, std::uint64_t most_bytes) {
    TextureSink sink;
    sink.most_bytes = most_bytes;
    decode_image(input, "", {}, sink);
    return std::move(sink.texture);
}

}  // namespace sward::io
