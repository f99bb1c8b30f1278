#include <half.h>
#include <tiffio.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>

#include "failure.hpp"
#include "image/decoder.hpp"
#include "image/geotiff.hpp"

namespace sward::io {
namespace {

class TiffFile {
public:
    explicit TiffFile(Input& input) : input_(input) {
        input.seek(0);
        const auto no_write = [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; };
        const auto no_close = [](thandle_t) { return 0; };
        const auto size = [](thandle_t self) -> toff_t { return of(self).input_.size(); };
#if TIFFLIB_VERSION >= 20221213
        TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
        if (options == nullptr) throw std::bad_alloc();
        TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options, [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        tiff_.reset(
            TIFFClientOpenExt("TIFF", "rm", this, read, no_write, seek, no_close, size, nullptr, nullptr, options));
        TIFFOpenOptionsFree(options);
#else
        // Before 4.5 the handlers are global, and so the host's.
        tiff_.reset(TIFFClientOpen("TIFF", "rm", this, read, no_write, seek, no_close, size, nullptr, nullptr));
#endif
        require(tiff_ != nullptr);
    }

    TIFF* get() const { return tiff_.get(); }

    void require(bool succeeded) const {
        if (!succeeded)
            fail("the TIFF is truncated or corrupt: ", message_[0] != 0 ? message_ : "it cannot be decoded");
    }

    template <class Value>
    Value field(std::uint32_t tag, Value otherwise) const {
        TIFFGetField(get(), tag, &otherwise);
        return otherwise;
    }

    /// Fails unless every strip or tile of the current image lies inside the file.
    void check_complete() const {
        const std::uint32_t blocks = TIFFIsTiled(get()) != 0 ? TIFFNumberOfTiles(get()) : TIFFNumberOfStrips(get());
        for (std::uint32_t block = 0; block < blocks; ++block) {
            const std::uint64_t start = TIFFGetStrileOffset(get(), block);
            if (start > input_.size() || TIFFGetStrileByteCount(get(), block) > input_.size() - start)
                input_.fail_truncated();
        }
    }

private:
    static TiffFile& of(void* self) { return *static_cast<TiffFile*>(self); }

    static tmsize_t read(thandle_t self, void* out, tmsize_t count) {
        return static_cast<tmsize_t>(of(self).input_.read_some(out, static_cast<std::size_t>(count)));
    }

    static toff_t seek(thandle_t self, toff_t offset, int from) {
        Input& input = of(self).input_;
        input.seek(offset + (from == SEEK_CUR ? input.position() : from == SEEK_END ? input.size() : 0));
        return input.position();
    }

    [[gnu::format(printf, 4, 0)]] static int on_error(TIFF*, void* self, const char*, const char* format,
                                                      va_list args) {
        std::vsnprintf(of(self).message_, sizeof message_, format, args);
        return 1;
    }

    Input& input_;
    char message_[200] = {};
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// How samples are stored, and their conversion where that is not one of the sample types.
class TiffSamples {
public:
    explicit TiffSamples(const TiffFile& file)
        : bits_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)),
          format_(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)),
          samples_(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)) {
        const auto colours = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        const bool small_unsigned = format_ == SAMPLEFORMAT_UINT && bits_ <= 16;
        if (colours == PHOTOMETRIC_YCBCR && file.field<std::uint16_t>(TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG) {
            file.require(TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) == 1);
        } else if (colours == PHOTOMETRIC_PALETTE) {
            file.require(small_unsigned && samples_ == 1 &&
                         TIFFGetField(file.get(), TIFFTAG_COLORMAP, &palette_[0], &palette_[1], &palette_[2]) == 1);
        } else if (colours > PHOTOMETRIC_RGB) {
            fail("the TIFF is neither grey, RGB nor a palette image");
        }
        inverted_ = colours == PHOTOMETRIC_MINISWHITE && small_unsigned;
        widened_ = small_unsigned && (inverted_ || palette_[0] != nullptr || bits_ % 8 != 0);
        if (samples_ < 1 || samples_ > 16) fail("the TIFF has ", samples_, " channels, and the limit is 16");
    }

    int channels() const { return palette_[0] != nullptr ? 3 : samples_; }

    SampleType type() const {
        if (widened_ && bits_ > 0) return SampleType::u16;
        if (format_ == SAMPLEFORMAT_IEEEFP && (bits_ == 16 || bits_ == 32)) return SampleType::f32;
        if (format_ == SAMPLEFORMAT_IEEEFP && bits_ == 64) return SampleType::f64;
        const bool is_signed = format_ == SAMPLEFORMAT_INT;
        if (is_signed || format_ == SAMPLEFORMAT_UINT || format_ == SAMPLEFORMAT_VOID) {
            if (bits_ == 8) return is_signed ? SampleType::i8 : SampleType::u8;
            if (bits_ == 16) return is_signed ? SampleType::i16 : SampleType::u16;
            if (bits_ == 32) return is_signed ? SampleType::i32 : SampleType::u32;
        }
        fail("the TIFF's samples (", bits_, " bits, format ", format_, ") are not supported: use 16 or 32 bits");
    }

    /// The tags speak of values as they are stored.
    void convert_tags(ImageHeader& header) const {
        if (!widened_ || palette_[0] != nullptr) return;
        if (header.georeference) header.georeference->scale *= largest() / 65535.0;
        if (header.first_reading && header.first_reading->georeference)
            header.first_reading->georeference->scale *= largest() / 65535.0;
        const double none = header.no_data.value_or(-1);
        header.no_data = none >= 0 && none <= largest() ? std::optional<double>(widen(static_cast<std::uint32_t>(none)))
                                                        : std::nullopt;
    }

    /// The samples of `run` as `type()`; valid until the next call.
    const void* convert(const std::uint8_t* row, const Run& run) {
        const std::size_t count = std::size_t{run.count} * static_cast<std::size_t>(palette_[0] ? 1 : run.channels);
        if (format_ == SAMPLEFORMAT_IEEEFP && bits_ == 16) {
            floats_.resize(count);
            for (std::size_t i = 0; i < count; ++i) floats_[i] = imath_half_to_float(stored(row, i));
            return floats_.data();
        }
        if (!widened_) return row;
        words_.clear();
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t value = stored(row, i);
            if (palette_[0] != nullptr) {
                for (const std::uint16_t* colour : palette_) words_.push_back(colour[value]);
            } else {
                words_.push_back(widen(value));
            }
        }
        return words_.data();
    }

private:
    std::uint32_t largest() const { return (1U << bits_) - 1; }

    std::uint16_t widen(std::uint32_t value) const {
        return static_cast<std::uint16_t>((inverted_ ? largest() - value : value) * 65535U / largest());
    }

    std::uint16_t stored(const std::uint8_t* row, std::size_t index) const {
        std::uint16_t value = 0;
        if (bits_ == 16) {
            std::memcpy(&value, row + 2 * index, sizeof value);
            return value;
        }
        for (std::size_t bit = index * bits_; bit < (index + 1) * bits_; ++bit) {
            value = static_cast<std::uint16_t>(value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1));
        }
        return value;
    }

    std::uint16_t bits_;
    std::uint16_t format_;
    std::uint16_t samples_;
    std::array<std::uint16_t*, 3> palette_{};
    bool inverted_ = false;
    bool widened_ = false;
    std::vector<std::uint16_t> words_;
    std::vector<float> floats_;
};

/// GDAL leaves out a strip or a tile that holds no data. `emit` gets its rows as null.
bool is_left_out(const TiffFile& file, std::uint32_t block) {
    return TIFFGetStrileOffset(file.get(), block) == 0 && TIFFGetStrileByteCount(file.get(), block) == 0;
}

template <class Emit>
void read_strips(const TiffFile& file, const ImageHeader& header, std::uint16_t plane, Emit emit) {
    const tmsize_t row_bytes = TIFFScanlineSize(file.get());
    file.require(row_bytes > 0);
    std::vector<std::uint8_t> row(static_cast<std::size_t>(row_bytes));
    for (std::uint32_t y = 0; y < header.height; ++y) {
        const bool left_out = is_left_out(file, TIFFComputeStrip(file.get(), y, plane));
        file.require(left_out || TIFFReadScanline(file.get(), row.data(), y, plane) == 1);
        emit(left_out ? nullptr : row.data(), 0, y, header.width);
    }
}

template <class Emit>
void read_tiles(const TiffFile& file, const ImageHeader& header, std::uint16_t plane, Emit emit) {
    constexpr tmsize_t largest_tile = tmsize_t{1} << 28;
    const auto width = file.field<std::uint32_t>(TIFFTAG_TILEWIDTH, 0);
    const auto height = file.field<std::uint32_t>(TIFFTAG_TILELENGTH, 0);
    const tmsize_t tile_bytes = TIFFTileSize(file.get());
    file.require(width > 0 && height > 0 && tile_bytes > 0);
    if (tile_bytes > largest_tile) fail("a tile of the TIFF has ", tile_bytes, " bytes; the limit is ", largest_tile);
    const auto row_bytes = static_cast<std::size_t>(TIFFTileRowSize(file.get()));
    std::vector<std::uint8_t> tile(static_cast<std::size_t>(tile_bytes));
    for (std::uint32_t top = 0; top < header.height; top += height) {
        for (std::uint32_t left = 0; left < header.width; left += width) {
            const bool left_out = is_left_out(file, TIFFComputeTile(file.get(), left, top, 0, plane));
            file.require(left_out || TIFFReadTile(file.get(), tile.data(), left, top, 0, plane) == tile_bytes);
            for (std::uint32_t row = 0; row < std::min(height, header.height - top); ++row) {
                emit(left_out ? nullptr : &tile[row * row_bytes], left, top + row,
                     std::min(width, header.width - left));
            }
        }
    }
}

template <class Emit>
void read_plane(const TiffFile& file, const ImageHeader& header, int plane, Emit emit) {
    if (TIFFIsTiled(file.get()) != 0) {
        read_tiles(file, header, static_cast<std::uint16_t>(plane), emit);
    } else {
        read_strips(file, header, static_cast<std::uint16_t>(plane), emit);
    }
}

/// An image that is 0 where the first has no data: a later one in the same file, or GDAL's NAME.msk beside it.
class TiffMask {
public:
    TiffMask(Input& input, ImageHeader& header) {
        if (find_inside(input, header)) return;
        const std::filesystem::path path = from_utf8(text(input.path(), ".msk"));
        if (std::error_code error; input.path().empty() || !std::filesystem::exists(path, error)) return;
        header.files.push_back(path);
        within(path.filename(), [&] {
            file_.emplace(beside_.emplace(path));
            if (!covers(header)) fail("it is not a mask of ", header.width, " x ", header.height, " pixels");
            file_->check_complete();
        });
    }

    bool exists() const { return file_.has_value(); }

    void apply(const ImageHeader& header, bool bottom_up, ImageSink& sink) const {
        const bool bits = file_->field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1) == 1;
        read_plane(*file_, header, 0,
                   [&](const std::uint8_t* row, std::uint32_t x, std::uint32_t y, std::uint32_t count) {
                       const auto has_data = [&](std::uint32_t i) {
                           return row != nullptr && (bits ? row[i / 8] >> (7 - i % 8) & 1 : row[i]) != 0;
                       };
                       for (std::uint32_t end = 0; end < count; ++end) {
                           const std::uint32_t start = end;
                           while (end < count && !has_data(end)) ++end;
                           if (end > start) sink.blank({x + start, bottom_up ? header.height - 1 - y : y, end - start});
                       }
                   });
    }

private:
    bool covers(const ImageHeader& header) const {
        const auto bits = file_->field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
        return file_->field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0) == header.width &&
               file_->field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0) == header.height &&
               file_->field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1) == 1 && (bits == 1 || bits == 8);
    }

    bool find_inside(Input& input, ImageHeader& header) {
        constexpr int most_images = 64;  // Overviews may come first.
        TIFF* tiff = file_.emplace(input).get();
        for (int image = 1; image < most_images && TIFFLastDirectory(tiff) == 0; ++image) {
            if (TIFFReadDirectory(tiff) != 1) {
                header.notes.emplace_back("it is damaged after its first image, so any mask is lost");
                break;
            }
            if ((file_->field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & FILETYPE_MASK) == 0 || !covers(header)) continue;
            file_->check_complete();
            return true;
        }
        file_.reset();
        return false;
    }

    std::optional<Input> beside_;
    std::optional<TiffFile> file_;
};

bool ends_in_alpha(const TiffFile& file) {
    std::uint16_t count = 0;
    std::uint16_t* kinds = nullptr;
    return TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1 && count > 0 &&
           kinds[count - 1] != EXTRASAMPLE_UNSPECIFIED;
}

std::string no_data_row(const ImageHeader& header) {
    return with_type(header.type, [&]<class T>(T sample) {
        const double none = header.no_data.value_or(0);
        constexpr double lowest = std::numeric_limits<T>::lowest();
        if (std::is_floating_point_v<T> || (none >= lowest && none <= std::numeric_limits<T>::max()))
            sample = static_cast<T>(none);
        const std::vector<T> row(std::size_t{header.width} * header.channels, sample);
        return std::string(reinterpret_cast<const char*>(row.data()), row.size() * sizeof sample);
    });
}

}  // namespace

void decode_tiff(Input& input, const ImageOptions& options, ImageSink& sink) {
    const TiffFile file(input);
    ImageHeader header;
    header.format = "TIFF";
    header.width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
    header.height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0);
    check_image_size(header.width, header.height);
    file.check_complete();

    const auto orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    const bool bottom_up = orientation == ORIENTATION_BOTLEFT;
    if (orientation != ORIENTATION_TOPLEFT && !bottom_up)
        fail("the TIFF is stored turned or mirrored: save it upright");
    TiffSamples samples(file);
    header.channels = samples.channels();
    header.type = samples.type();
    read_geotiff_tags(file.get(), options, header);
    samples.convert_tags(header);
    std::optional<TiffMask> mask;
    if (options.reading != Reading::first) {
        if (mask.emplace(input, header).exists()) header.gaps = Gaps::masked;
        header.alpha_is_mask = header.georeference && header.channels == 2 && ends_in_alpha(file);
    }
    if (!sink.begin(header)) return;

    const bool planar = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE &&
                        file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1) > 1;
    std::string blank;
    for (int plane = 0; plane < (planar ? std::min(header.channels, 4) : 1); ++plane) {
        const auto emit = [&](const std::uint8_t* row, std::uint32_t x, std::uint32_t y, std::uint32_t count) {
            Run run{.x = x,
                    .y = bottom_up ? header.height - 1 - y : y,
                    .count = count,
                    .first_channel = plane,
                    .channels = planar ? 1 : header.channels};
            if (row == nullptr && blank.empty()) blank = no_data_row(header);
            run.samples = row == nullptr ? blank.data() : samples.convert(row, run);
            sink.write(run);
        };
        read_plane(file, header, plane, emit);
    }
    if (header.gaps == Gaps::masked) mask->apply(header, bottom_up, sink);
}

}  // namespace sward::io
