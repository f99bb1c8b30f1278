#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <cstring>

#include "failure.hpp"
#include "image/decoder.hpp"

namespace sward::io {
namespace {

/// Checks every chunk's length and checksum, which is many times faster than inflating, so that damage near the end of
/// a large file is refused at once. Returns the size of the packed pixels.
std::uint64_t verify_chunks(Input& input) {
    std::vector<png_byte> block(std::size_t{1} << 16);
    std::uint64_t packed = 0;
    input.seek(8);
    for (bool ended = false; !ended;) {
        const std::uint64_t start = input.position();
        png_byte head[8];
        input.read(head, sizeof head);
        const std::uint64_t length = png_get_uint_32(head);
        if (start + length + 12 > input.size()) input.fail_truncated();

        uLong sum = crc32(0, head + 4, 4);
        for (std::uint64_t left = length; left > 0;) {
            const auto count = static_cast<uInt>(std::min<std::uint64_t>(left, block.size()));
            input.read(block.data(), count);
            sum = crc32(sum, block.data(), count);
            left -= count;
        }
        png_byte stored[4];
        input.read(stored, sizeof stored);
        const bool critical = (head[4] & 0x20) == 0;
        if (critical && sum != png_get_uint_32(stored)) fail("the PNG is corrupt: bad checksum at byte ", start);
        if (std::memcmp(head + 4, "IDAT", 4) == 0) packed += length;
        ended = std::memcmp(head + 4, "IEND", 4) == 0;
    }
    input.seek(0);
    return packed;
}

class PngReader {
public:
    explicit PngReader(Input& input) {
        png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
        info = png_create_info_struct(png);
        if (info == nullptr) {
            png_destroy_read_struct(&png, nullptr, nullptr);
            throw std::bad_alloc();
        }
        png_set_read_fn(png, &input, [](png_structp reader, png_bytep out, std::size_t count) {
            auto& source = *static_cast<Input*>(png_get_io_ptr(reader));
            if (source.read_some(out, count) != count) png_error(reader, "it ends too soon");
        });
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    /// libpng leaves by longjmp, so `step` may own nothing that has a destructor.
    template <class Step>
    void call(Step step) {
        if (setjmp(png_jmpbuf(png)) != 0) fail("the PNG is corrupt: ", message_);
        step();
    }

    png_structp png = nullptr;
    png_infop info = nullptr;

private:
    static void on_error(png_structp reader, png_const_charp message) {
        auto& self = *static_cast<PngReader*>(png_get_error_ptr(reader));
        std::snprintf(self.message_, sizeof self.message_, "%s", message);
        png_longjmp(reader, 1);
    }

    char message_[128] = {};
};

}  // namespace

void decode_png(Input& input, const ImageOptions&, ImageSink& sink) {
    const std::uint64_t packed = verify_chunks(input);
    PngReader reader(input);
    png_structp png = reader.png;
    png_infop info = reader.info;
    reader.call([&] {
        png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours is checked below, with a better message.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Gamma, profiles, text.
        png_read_info(png, info);
    });

    ImageHeader header;
    header.format = "PNG";
    header.width = png_get_image_width(png, info);
    header.height = png_get_image_height(png, info);
    check_image_size(header.width, header.height);
    constexpr std::uint64_t best_deflate_ratio = 1032;
    if (std::uint64_t{png_get_rowbytes(png, info)} * header.height > packed * best_deflate_ratio) {
        fail("the PNG is corrupt: ", packed, " bytes cannot hold ", header.width, " x ", header.height, " pixels");
    }
    reader.call([&] {
        png_set_expand(png);
        if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
        png_read_update_info(png, info);
    });
    header.channels = png_get_channels(png, info);
    header.type = png_get_bit_depth(png, info) == 16 ? SampleType::u16 : SampleType::u8;
    if (!sink.begin(header)) return;

    // Each interlace pass is read as a small image of its own, so that one row is all that is buffered.
    std::vector<png_byte> row(png_get_rowbytes(png, info));
    const bool interlaced = png_get_interlace_type(png, info) == PNG_INTERLACE_ADAM7;
    for (unsigned pass = 0; pass < (interlaced ? 7U : 1U); ++pass) {
        Run run{.samples = row.data(), .count = header.width, .channels = header.channels};
        std::uint32_t row_step = 1;
        if (interlaced) {
            run.x = PNG_PASS_START_COL(pass);
            run.y = PNG_PASS_START_ROW(pass);
            run.step = 1U << PNG_PASS_COL_SHIFT(pass);
            run.count = PNG_PASS_COLS(header.width, pass);
            row_step = 1U << PNG_PASS_ROW_SHIFT(pass);
        }
        for (; run.count > 0 && run.y < header.height; run.y += row_step) {
            reader.call([&] { png_read_row(png, row.data(), nullptr); });
            sink.write(run);
        }
    }
}

}  // namespace sward::io
