#include "image/decoder.hpp"

#include <algorithm>

#include "sward/io/limits.hpp"

#include "failure.hpp"

namespace sward::io {
namespace {

using namespace std::string_view_literals;

constexpr std::array raw_extensions{".raw"sv, ".r8"sv, ".r16"sv, ".r32"sv};
constexpr std::array other_extensions{".png"sv, ".tif"sv, ".tiff"sv, ".exr"sv, ".jpg"sv, ".jpeg"sv};

template <class List>
bool contains(const List& list, std::string_view item) {
    return std::find(list.begin(), list.end(), item) != list.end();
}

using Decoder = void (*)(Input&, ImageSink&);

Decoder decoder_for(std::string_view start) {
    if (start.starts_with("\x89PNG")) return decode_png;
    if (start.starts_with("\xFF\xD8\xFF")) return decode_jpeg;
    if (start.starts_with("v/1\x01")) return decode_exr;
    if (contains(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, start.substr(0, 4))) return decode_tiff;
    return nullptr;
}

struct HeaderSink final : ImageSink {
    bool begin(const ImageHeader& image) override {
        header = image;
        return false;
    }
    void write(const Run&) override {}

    ImageHeader header;
};

}  // namespace

void check_image_size(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1) fail("the image is empty (", width, " x ", height, ")");
    if (width > limits::max_image_side || height > limits::max_image_side) {
        fail("the image is ", width, " x ", height, ", and the limit is ", limits::max_image_side, " a side");
    }
}

void decode_image(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink) {
    if (input.size() == 0) fail("the file is empty");
    char buffer[32];
    input.seek(0);
    const std::string_view start(buffer, input.read_some(buffer, sizeof buffer));
    input.seek(0);
    if (start.starts_with("version https://git-lfs"))
        fail("this is a Git LFS pointer, not the image: run git lfs pull");

    const bool renamed_png = start.starts_with("\x89PNG\r\n\x1a\n");
    if (contains(raw_extensions, extension) && !renamed_png) return decode_raw(input, extension, options, sink);

    const Decoder decode = decoder_for(start);
    const bool described = options.size || options.byte_order || options.bits;
    if (decode == nullptr) {
        if (described && !contains(other_extensions, extension)) return decode_raw(input, extension, options, sink);
        fail("not a PNG, TIFF, EXR or JPEG image (a file without a header needs the extension .raw, .r16 or .r32)");
    }
    if (described) fail("size, bits and byte_order are for RAW files, and this file has a header of its own");
    decode(input, sink);
}

ImageHeader inspect_image(Input& input, std::string_view extension, const ImageOptions& options) {
    HeaderSink sink;
    decode_image(input, extension, options, sink);
    return std::move(sink.header);
}

bool is_image_extension(std::string_view extension) {
    return contains(raw_extensions, extension) || contains(other_extensions, extension);
}

}  // namespace sward::io
