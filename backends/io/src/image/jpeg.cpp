#include <csetjmp>
#include <cstdio>

// jpeglib.h needs FILE and size_t declared first.
#include <jpeglib.h>

// And jerror.h needs jpeglib.h.
#include <jerror.h>

#include "sward/io/limits.hpp"

#include "failure.hpp"
#include "image/decoder.hpp"

namespace sward::io {
namespace {

/// Whether a warning is about the file's wrapping, and every pixel is decoded all the same.
bool is_harmless(const jpeg_decompress_struct& state) {
    const jpeg_error_mgr& warning = *state.err;
    if (warning.msg_code == JWRN_JPEG_EOF) {
        // Only the end marker may be missing. If pixels are too, a single Huffman scan warns of that as well.
        return state.comps_in_scan > 0 && state.comps_in_scan == state.num_components &&
               state.progressive_mode == FALSE && state.arith_code == FALSE;
    }
    if (warning.msg_code == JWRN_EXTRANEOUS_DATA) {
        // Bytes left over before a restart marker mean that the decoder lost its place in the pixels.
        const int marker = warning.msg_parm.i[1];
        return marker < JPEG_RST0 || marker > JPEG_RST0 + 7;
    }
    return warning.msg_code == JWRN_NOT_SEQUENTIAL || warning.msg_code == JWRN_JFIF_MAJOR ||
           warning.msg_code == JWRN_ADOBE_XFORM;
}

class JpegReader {
public:
    JpegReader() {
        state.err = jpeg_std_error(&errors_);
        state.client_data = this;
        errors_.error_exit = on_error;
        // libjpeg only warns of missing or damaged data, and fills in grey.
        errors_.emit_message = [](j_common_ptr common, int level) {
            if (level < 0 && !is_harmless(static_cast<JpegReader*>(common->client_data)->state)) on_error(common);
        };
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&state); }

    /// libjpeg leaves by longjmp, so `step` may own nothing that has a destructor.
    template <class Step>
    void call(Step step) {
        if (setjmp(exit_) != 0) fail("the JPEG is corrupt: ", message_);
        step();
    }

    jpeg_decompress_struct state{};

private:
    static void on_error(j_common_ptr common) {
        auto& self = *static_cast<JpegReader*>(common->client_data);
        common->err->format_message(common, self.message_);
        std::longjmp(self.exit_, 1);
    }

    jpeg_error_mgr errors_{};
    std::jmp_buf exit_{};
    char message_[JMSG_LENGTH_MAX] = {};
};

}  // namespace

void decode_jpeg(Input& input, const ImageOptions&, ImageSink& sink) {
    const std::string bytes = input.read_all(limits::max_mesh_file_bytes);
    JpegReader reader;
    jpeg_decompress_struct& state = reader.state;
    reader.call([&] {
        jpeg_create_decompress(&state);
        jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        jpeg_read_header(&state, TRUE);
    });
    check_image_size(state.image_width, state.image_height);
    if (state.num_components != 1 && state.num_components != 3) fail("the JPEG is neither grey nor RGB");

    ImageHeader header;
    header.format = "JPEG";
    header.width = state.image_width;
    header.height = state.image_height;
    header.channels = state.num_components;
    if (!sink.begin(header)) return;

    reader.call([&] { jpeg_start_decompress(&state); });
    std::vector<JSAMPLE> samples(std::size_t{header.width} * static_cast<std::size_t>(header.channels));
    JSAMPROW row = samples.data();
    for (std::uint32_t y = 0; y < header.height; ++y) {
        reader.call([&] { jpeg_read_scanlines(&state, &row, 1); });
        sink.write({.samples = row, .y = y, .count = header.width, .channels = header.channels});
    }
}

}  // namespace sward::io
