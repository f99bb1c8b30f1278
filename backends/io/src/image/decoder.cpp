#include "image/decoder.hpp"

#include <algorithm>

#include "sward/io/limits.hpp"

#include "failure.hpp"
#include "image/foreign.hpp"

namespace sward::io {
namespace {

using namespace std::string_view_literals;

constexpr std::array raw_extensions{".raw"sv, ".r8"sv, ".r16"sv, ".r32"sv};
constexpr std::array signature_extensions{".png"sv, ".tif"sv, ".tiff"sv, ".exr"sv, ".jpg"sv, ".jpeg"sv};
/// With the keys of a RAW file, these are read as one.
constexpr std::array signatureless_extensions{".tga"sv, ".hgt"sv, ".asc"sv};
constexpr std::size_t signature_bytes = 64;

template <class List>
bool contains(const List& list, std::string_view item) {
    return std::find(list.begin(), list.end(), item) != list.end();
}

using Decoder = void (*)(Input&, const ImageOptions&, ImageSink&);

Decoder decoder_for(std::string_view start) {
    if (start.starts_with("\x89PNG")) return decode_png;
    if (start.starts_with("\xFF\xD8\xFF")) return decode_jpeg;
    if (start.starts_with("v/1\x01")) return decode_exr;
    if (contains(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, start.substr(0, 4))) return decode_tiff;
    return nullptr;
}

/// For formats with no signature at their start.
Decoder decoder_without_signature(Input& input, std::string_view extension) {
    if (starts_ascii_grid(input.start(signature_bytes))) return decode_ascii_grid;
    if (extension == ".hgt" && !input.start(4).starts_with("PK\3\4")) return decode_srtm;
    const std::string start = input.start(2);
    constexpr std::string_view tga_footer = "TRUEVISION-XFILE.\0"sv;
    std::string end(tga_footer.size(), ' ');
    input.seek(input.size() - std::min<std::uint64_t>(end.size(), input.size()));
    input.read_some(end.data(), end.size());
    input.seek(0);
    const bool may_be_tga = start.size() == 2 && (start[1] == 0 || start[1] == 1);
    return may_be_tga && (end == tga_footer || extension_of(input.path()) == ".tga") ? decode_tga : nullptr;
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

std::optional<int> channel_index(std::optional<Channel> channel, int channels) {
    if (channel == Channel::a) return channels == 2 ? 1 : channels >= 4 ? std::optional(3) : std::nullopt;
    return channel && channels >= 3 ? static_cast<int>(*channel) : 0;
}

void check_image_size(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1) fail("the image is empty (", width, " x ", height, ")");
    if (width > limits::max_image_side || height > limits::max_image_side) {
        fail("the image is ", width, " x ", height, ", and the limit is ", limits::max_image_side, " a side");
    }
}

bool has_image_signature(Input& input) {
    return decoder_for(input.start(signature_bytes)) != nullptr || decoder_without_signature(input, "") != nullptr;
}

void decode_image(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink) {
    if (options.tiles) return decode_tiles(input, extension, options, sink);
    if (input.size() == 0) fail("the file is empty");
    const std::string start = input.start(signature_bytes);
    if (start.starts_with("version https://git-lfs")) fail(describe_foreign_file(input).value_or(""));

    const bool renamed_png = start.starts_with("\x89PNG\r\n\x1a\n");
    const bool described =
        options.size || options.byte_order || options.bits || options.channels || options.header_bytes;
    Decoder decode = decoder_for(start);
    if (decode != decode_exr && !options.channel_name.empty())
        fail("only an EXR has named channels: channel must be \"r\", \"g\", \"b\" or \"a\"");
    if (contains(raw_extensions, extension)
            ? !renamed_png
            : decode == nullptr && described && !contains(signature_extensions, extension)) {
        return decode_raw(input, extension, options, sink);
    }
    if (decode == nullptr) decode = decoder_without_signature(input, extension);
    if (decode == nullptr) {
        fail(describe_foreign_file(input).value_or(
            "not a PNG, TIFF, EXR, JPEG or TGA image, nor an ESRI ASCII grid (a file without a header needs the "
            "extension .raw, .r16, .r32 or .hgt)"));
    }
    if (described) {
        fail("size, bits, byte_order, channels and header are for RAW files, and this file has a header of its own");
    }
    decode(input, options, sink);
}

ImageHeader inspect_image(Input& input, std::string_view extension, const ImageOptions& options) {
    HeaderSink sink;
    decode_image(input, extension, options, sink);
    return std::move(sink.header);
}

bool is_image_extension(std::string_view extension) {
    return contains(raw_extensions, extension) || contains(signature_extensions, extension) ||
           contains(signatureless_extensions, extension);
}

}  // namespace sward::io
