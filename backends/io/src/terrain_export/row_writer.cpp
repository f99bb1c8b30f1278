#include "terrain_export/row_writer.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <geokeys.h>
#include <geovalues.h>
#include <png.h>
#include <xtiffio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csetjmp>
#include <exception>

#include "failure.hpp"

namespace sward::io {
namespace {

/// A file for a library's callbacks, which may not throw. A failure waits for `check`.
class NothrowFile {
public:
    explicit NothrowFile(Output& file) : file_(file) {}

    std::uint64_t position() const { return position_; }
    std::uint64_t size() const { return size_; }

    void write(const void* bytes, std::size_t count) noexcept {
        attempt([&] { file_.write({static_cast<const char*>(bytes), count}); });
        position_ += count;
        size_ = std::max(size_, position_);
    }
    void seek(std::uint64_t position) noexcept {
        if (position != position_) attempt([&] { file_.seek(position); });
        position_ = position;
    }

    /// The libraries fail of their own accord only for want of memory.
    void check(bool library_succeeded = true) const {
        if (failure_) std::rethrow_exception(failure_);
        if (!library_succeeded) throw std::bad_alloc();
    }

private:
    template <class Step>
    void attempt(Step step) noexcept {
        try {
            if (!failure_) step();
        } catch (const std::exception&) {
            failure_ = std::current_exception();
        }
    }

    Output& file_;
    std::uint64_t position_ = 0;
    std::uint64_t size_ = 0;
    std::exception_ptr failure_;
};

template <class Sample>
class PngWriter final : public RowWriter<Sample> {
public:
    PngWriter(Output& file, Size2 size) : file_(file) {
        file_.check(state_.info != nullptr);
        call([&] {
            const auto write = [](png_structp png, png_bytep bytes, std::size_t count) {
                static_cast<NothrowFile*>(png_get_io_ptr(png))->write(bytes, count);
            };
            png_set_write_fn(state_.png, &file_, write, [](png_structp) {});
            png_set_IHDR(state_.png, state_.info, size.x, size.z, 8 * sizeof(Sample), PNG_COLOR_TYPE_GRAY,
                         PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
            png_set_compression_level(state_.png, 3);
            png_write_info(state_.png, state_.info);
            if constexpr (std::endian::native == std::endian::little) png_set_swap(state_.png);
        });
    }

    void write(std::span<const Sample> row) override {
        call([&] { png_write_row(state_.png, reinterpret_cast<png_const_bytep>(row.data())); });
    }
    void finish() override {
        call([&] { png_write_end(state_.png, state_.info); });
    }

private:
    struct State {
        State() = default;
        State(const State&) = delete;
        State& operator=(const State&) = delete;
        ~State() { png_destroy_write_struct(&png, &info); }

        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
        png_infop info = png_create_info_struct(png);
    };

    /// libpng leaves by longjmp, so `step` may own nothing that has a destructor.
    template <class Step>
    void call(Step step) {
        if (setjmp(png_jmpbuf(state_.png)) != 0) file_.check(false);
        step();
        file_.check();
    }

    NothrowFile file_;
    State state_;
};

template <class Sample>
class RawWriter final : public RowWriter<Sample> {
public:
    explicit RawWriter(Output& file) : file_(file) {}

    void write(std::span<const Sample> row) override {
        bytes_.assign(reinterpret_cast<const char*>(row.data()), row.size_bytes());
        if constexpr (std::endian::native == std::endian::big) {
            for (auto at = bytes_.begin(); at != bytes_.end(); at += sizeof(Sample))
                std::reverse(at, at + sizeof(Sample));
        }
        file_.write(bytes_);
    }

private:
    Output& file_;
    std::string bytes_;
};

/// On a plane of its own in metres, whose north is -z.
class GeoTiffWriter final : public RowWriter<float> {
public:
    GeoTiffWriter(Output& file, const Lattice& posts) : file_(file) {
        const auto no_read = [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; };
        const auto put = [](thandle_t self, void* bytes, tmsize_t count) {
            of(self).write(bytes, static_cast<std::size_t>(count));
            return count;
        };
        const auto seek = [](thandle_t self, toff_t offset, int from) -> toff_t {
            of(self).seek(offset + (from == SEEK_CUR ? of(self).position() : from == SEEK_END ? of(self).size() : 0));
            return of(self).position();
        };
        const auto no_close = [](thandle_t) { return 0; };
        const auto size = [](thandle_t self) -> toff_t { return of(self).size(); };
        tiff_.reset(TIFFClientOpen("TIFF", "w", &file_, no_read, put, seek, no_close, size, nullptr, nullptr));
        file_.check(tiff_ != nullptr);

        set(TIFFTAG_IMAGEWIDTH, posts.size->x);
        set(TIFFTAG_IMAGELENGTH, posts.size->z);
        set(TIFFTAG_SAMPLESPERPIXEL, 1);
        set(TIFFTAG_BITSPERSAMPLE, 32);
        set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
        set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        set(TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff_.get(), 0));
        set_list(TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE, std::vector{posts.spacing.x, posts.spacing.z, 0.0});
        set_list(TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE, std::vector{0.0, 0.0, 0.0, posts.origin.x, -posts.origin.z, 0.0});
        std::vector<std::uint16_t> keys{1, 1, 0, 2};
        keys.insert(keys.end(), {GTRasterTypeGeoKey, 0, 1, RasterPixelIsPoint});
        keys.insert(keys.end(), {ProjLinearUnitsGeoKey, 0, 1, Linear_Meter});
        set_list(TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT, keys);
    }

    void write(std::span<const float> row) override {
        row_.assign(row.begin(), row.end());  // libtiff may change what it is given.
        file_.check(TIFFWriteScanline(tiff_.get(), row_.data(), next_row_++, 0) == 1);
    }
    void finish() override { file_.check(TIFFFlush(tiff_.get()) == 1); }

private:
    static NothrowFile& of(thandle_t self) { return *static_cast<NothrowFile*>(self); }

    template <class... Values>
    void set(std::uint32_t tag, Values... values) {
        file_.check(TIFFSetField(tiff_.get(), tag, values...) == 1);
    }

    template <class Item>
    void set_list(std::uint32_t tag, TIFFDataType type, const std::vector<Item>& items) {
        const TIFFFieldInfo field{tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, 1, tag_name_.data()};
        TIFFMergeFieldInfo(tiff_.get(), &field, 1);
        set(tag, static_cast<int>(items.size()), items.data());
    }

    NothrowFile file_;
    std::string tag_name_ = "GeoTIFF";
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
    std::vector<float> row_;
    std::uint32_t next_row_ = 0;
};

struct ExrOutput final : Imf::OStream {
    explicit ExrOutput(Output& output) : Imf::OStream("EXR"), file(output) {}

    void write(const char* bytes, int count) override { file.write(bytes, static_cast<std::size_t>(count)); }
    std::uint64_t tellp() override { return file.position(); }
    void seekp(std::uint64_t position) override { file.seek(position); }

    NothrowFile file;
};

class ExrWriter final : public RowWriter<float> {
public:
    ExrWriter(Output& file, Size2 size) : stream_(file) {
        Imf::Header header(static_cast<int>(size.x), static_cast<int>(size.z));
        header.channels().insert("Y", Imf::Channel(Imf::FLOAT));
        exr_ = std::make_unique<Imf::OutputFile>(stream_, header, 0);
    }

    void write(std::span<const float> row) override {
        Imf::FrameBuffer buffer;
        const Imath::V2i corner(0, exr_->currentScanLine());
        buffer.insert("Y", Imf::Slice::Make(Imf::FLOAT, row.data(), corner, std::ssize(row), 1));
        exr_->setFrameBuffer(buffer);
        exr_->writePixels(1);
        stream_.file.check();
    }
    void finish() override {
        exr_.reset();  // It writes its table of rows last.
        stream_.file.check();
    }

private:
    ExrOutput stream_;
    std::unique_ptr<Imf::OutputFile> exr_;
};

}  // namespace

template <class Sample>
std::unique_ptr<RowWriter<Sample>> png_writer(Output& file, Size2 size) {
    return std::make_unique<PngWriter<Sample>>(file, size);
}
template std::unique_ptr<RowWriter<std::uint8_t>> png_writer(Output&, Size2);
template std::unique_ptr<RowWriter<std::uint16_t>> png_writer(Output&, Size2);

template <class Sample>
std::unique_ptr<RowWriter<Sample>> raw_writer(Output& file) {
    return std::make_unique<RawWriter<Sample>>(file);
}
template std::unique_ptr<RowWriter<std::uint16_t>> raw_writer(Output&);
template std::unique_ptr<RowWriter<float>> raw_writer(Output&);

std::unique_ptr<RowWriter<float>> geotiff_writer(Output& file, const Lattice& posts) {
    return std::make_unique<GeoTiffWriter>(file, posts);
}

std::unique_ptr<RowWriter<float>> exr_writer(Output& file, Size2 size) {
    return std::make_unique<ExrWriter>(file, size);
}

}  // namespace sward::io
