#include "image/plane.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "failure.hpp"
#include "image/rgb_heights.hpp"
#include "image/tile_names.hpp"

namespace sward::io {
namespace {

template <class From>
using HeightType =
    std::conditional_t<sizeof(From) >= 4, float, std::conditional_t<std::is_signed_v<From>, std::int16_t, From>>;

template <class From>
HeightType<From> to_height(From value) {
    if constexpr (std::is_same_v<From, double>) value = std::clamp(value, -1e38, 1e38);
    return static_cast<HeightType<From>>(value);
}

template <class From>
std::uint8_t to_weight(From value) {
    if constexpr (std::is_same_v<From, std::uint8_t>) {
        return value;
    } else {
        constexpr double largest = std::is_integral_v<From> ? static_cast<double>(std::numeric_limits<From>::max()) : 1;
        const double share = static_cast<double>(value) / largest;
        return share > 0 ? static_cast<std::uint8_t>(std::floor(std::min(share, 1.0) * 255 + 0.5)) : 0;
    }
}

enum class PlaneUse : std::uint8_t { heights, weights };

/// Keeps one channel. If none was named it keeps the first, and watches for others that say something else.
class PlaneSink final : public ImageSink {
public:
    PlaneSink(PlaneUse use, const ImageOptions& options) : use_(use), options_(options) {}

    bool begin(const ImageHeader& header) override {
        plane_.header = header;
        alpha_ = channel_index(Channel::a, header.channels).value_or(-1);
        kept_ = channel_index(options_.channel, header.channels).value_or(-1);
        if (kept_ < 0) fail("channel is \"a\", and the image has no alpha");
        alpha_masks_ = use_ == PlaneUse::heights && header.alpha_is_mask && kept_ != alpha_;
        if (use_ == PlaneUse::weights) {
            plane_.samples = std::make_unique_for_overwrite<std::uint8_t[]>(plane_.size());
        } else if (header.gaps != Gaps::none || alpha_masks_) {
            plane_.samples = std::make_unique_for_overwrite<float[]>(plane_.size());  // A void is NaN.
        } else {
            with_type(header.type, [&]<class From>(From) {
                plane_.samples = std::make_unique_for_overwrite<HeightType<From>[]>(plane_.size());
            });
        }
        return true;
    }

    void write(const Run& run) override {
        if (use_ == PlaneUse::heights) watch_.look_at(plane_.header, run);
        with_type(plane_.header.type, [&]<class From>(From) {
            if (sizeof(From) < 4 && std::holds_alternative<Buffer<float>>(plane_.samples))
                return take<From>(run, [](From value) { return static_cast<float>(value); });
            if (use_ == PlaneUse::heights) return take<From>(run, [](From value) { return to_height(value); });
            const double no_data = plane_.header.no_data.value_or(0);
            take<From>(run, [this, no_data](From value) {
                if (static_cast<double>(value) == no_data) return std::uint8_t{0};
                this->clipped_ |= std::is_floating_point_v<From> && static_cast<double>(value) > 1.5;
                return to_weight(value);
            });
        });
    }

    void blank(const Gap& gap) override {
        if (use_ == PlaneUse::weights) {
            for (std::uint8_t& weight : std::span(start_of<std::uint8_t>(gap.x, gap.y), gap.count)) {
                mask_matters_ |= plane_.header.gaps == Gaps::masked && weight != 0;
                weight = 0;
            }
        } else {
            for (float& height : std::span(start_of<float>(gap.x, gap.y), gap.count))
                make_void(height, plane_.header.gaps == Gaps::masked);
        }
    }

    Plane finish() {
        const std::string advice = watch_.advice();
        // Some engines export heights in red and leave green and blue empty.
        if (colours_differ_ && (use_ == PlaneUse::weights || green_or_blue_)) {
            if (!advice.empty()) fail("its red, green and blue differ, and ", advice, "; or name one with channel");
            fail("its red, green and blue differ: say which to use with channel = \"r\", \"g\", \"b\" or \"a\"",
                 use_ == PlaneUse::heights ? ", or how they hold one height with encoding = \"mapbox\" or \"terrarium\""
                                           : "");
        }
        if (!advice.empty() && options_.channel) plane_.header.notes.push_back(text(advice, ", instead of channel"));
        if (mask_matters_ && plane_.header.first_reading) plane_.header.first_reading->pixels = "its mask was ignored";
        if (alpha_varies_) plane_.header.notes.emplace_back("its alpha varies and is ignored; channel = \"a\" uses it");
        if (clipped_) plane_.header.notes.emplace_back("it has values well above 1, which is full weight");
        return std::move(plane_);
    }

private:
    template <class To>
    To* start_of(std::uint32_t x, std::uint32_t y) {
        const std::size_t row = options_.flip_rows ? plane_.header.height - 1 - y : y;
        return std::get<Buffer<To>>(plane_.samples).get() + row * plane_.header.width + x;
    }

    void make_void(float& height, bool written) {
        mask_matters_ |= written && height > -9999 && height < 1e30F && height != plane_.header.no_data;
        height = std::numeric_limits<float>::quiet_NaN();
    }

    template <class From, class Convert>
    void take(const Run& run, Convert convert) {
        using To = decltype(convert(From{}));
        To* const out = start_of<To>(run.x, run.y);
        if (std::is_same_v<From, To> && use_ == PlaneUse::heights && plane_.header.channels == 1 && run.step == 1) {
            std::memcpy(out, run.samples, run.count * sizeof(To));
            return;
        }
        for (int c = 0; c < run.channels; ++c) {
            const int channel = run.first_channel + c;
            const auto each = [&](auto use) {
                for (std::size_t i = 0; i < run.count; ++i) use(out[i * run.step], convert(sample_of<From>(run, i, c)));
            };
            if (channel == kept_) {
                each([](To& kept, To value) { kept = value; });
            } else if (alpha_masks_ && channel == alpha_) {
                if constexpr (std::is_same_v<To, float>) {
                    each([&](float& kept, float alpha) {
                        if (alpha == 0) make_void(kept, true);
                    });
                }
            } else if (!options_.channel && channel == alpha_) {
                if (!first_alpha_) first_alpha_ = convert(sample_of<From>(run, 0, c));
                each([&](To, To value) { alpha_varies_ |= value != *first_alpha_; });
            } else if (!options_.channel && channel < 3) {
                each([&](To kept, To value) {
                    // Dithering leaves the channels of a grey image a step or two apart, and so does rounding.
                    using Stored = std::conditional_t<std::is_same_v<To, float>, HeightType<From>, To>;
                    const double dither =
                        std::is_integral_v<Stored>
                            ? std::floor(static_cast<double>(std::numeric_limits<Stored>::max()) / 100)
                            : std::max(std::abs(static_cast<double>(kept)), 1.0) / 500;
                    colours_differ_ |= std::abs(static_cast<double>(value) - kept) > dither;
                    green_or_blue_ |= value != 0;
                });
            }
        }
    }

    PlaneUse use_;
    ImageOptions options_;
    Plane plane_;
    int kept_ = 0;
    int alpha_ = -1;
    std::optional<double> first_alpha_;
    EncodingWatch watch_;
    bool alpha_masks_ = false;
    bool mask_matters_ = false;
    bool alpha_varies_ = false;
    bool clipped_ = false;
    bool colours_differ_ = false;
    bool green_or_blue_ = false;
};

struct FanOut final : ImageSink {
    bool begin(const ImageHeader& header) override {
        for (PlaneSink& sink : sinks) sink.begin(header);
        return true;
    }
    void write(const Run& run) override {
        for (PlaneSink& sink : sinks) sink.write(run);
    }
    void blank(const Gap& gap) override {
        for (PlaneSink& sink : sinks) sink.blank(gap);
    }

    std::vector<PlaneSink> sinks;
};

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
                    std::fill_n(row + 4 * i * run.step + first, count, to_weight(sample_of<From>(run, i, c)));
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

Plane with_note_of_tiles(Plane plane, const Input& input, const ImageOptions& options) {
    const std::size_t tiles = options.tiles ? 0 : find_tiles(input.path()).size();
    if (tiles > 1) {
        plane.header.notes.push_back(text(
            "it is one of ", tiles, " tiles, and the others are ignored: in a world file, tiles = true joins them"));
    }
    return plane;
}

}  // namespace

std::uint64_t Plane::bytes() const {
    return size() * std::visit([](const auto& buffer) { return sizeof buffer[0]; }, samples);
}

double full_scale(SampleType type) {
    return with_type(type, []<class T>(T) {
        return std::is_integral_v<T> ? static_cast<double>(std::numeric_limits<T>::max()) : 1.0;
    });
}

std::string describe(const ImageHeader& header) {
    const char* kind = with_type(header.type, []<class T>(T) {
        return std::is_floating_point_v<T> ? "float " : std::is_signed_v<T> ? "signed " : "";
    });
    const std::size_t bits = with_type(header.type, [](auto sample) { return 8 * sizeof sample; });
    return text(header.width, " x ", header.height, ' ', bits, "-bit ", kind, header.format);
}

Plane read_height_plane(Input& input, std::string_view extension, const ImageOptions& options) {
    if (options.encoding) return with_note_of_tiles(read_encoded_plane(input, extension, options), input, options);
    PlaneSink sink(PlaneUse::heights, options);
    decode_image(input, extension, options, sink);
    return with_note_of_tiles(sink.finish(), input, options);
}

std::vector<Plane> read_weight_planes(Input& input, std::string_view extension, std::span<const ImageOptions> options) {
    FanOut all;
    for (const ImageOptions& one : options) all.sinks.emplace_back(PlaneUse::weights, one);
    decode_image(input, extension, options.front(), all);
    std::vector<Plane> planes;
    planes.reserve(options.size());
    for (PlaneSink& sink : all.sinks) planes.push_back(with_note_of_tiles(sink.finish(), input, options.front()));
    return planes;
}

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
