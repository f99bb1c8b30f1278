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
        if (use_ == PlaneUse::heights) encoding_detector_.look_at(plane_.header, run);
        with_type(plane_.header.type, [&]<class From>(From) {
            if (sizeof(From) < 4 && std::holds_alternative<Buffer<float>>(plane_.samples))
                return take<From>(run, [](From value) { return static_cast<float>(value); });
            if (use_ == PlaneUse::heights) return take<From>(run, [](From value) { return to_height(value); });
            const double no_data = plane_.header.no_data.value_or(0);
            take<From>(run, [this, no_data](From value) {
                if (static_cast<double>(value) == no_data) return std::uint8_t{0};
                this->clipped_ |= std::is_floating_point_v<From> && static_cast<double>(value) > 1.5;
                return to_unorm8(value);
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
        const std::string advice = encoding_detector_.advice();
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
        return plane_.at<To>(x, y, options_.flip_rows);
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
    EncodingDetector encoding_detector_;
    bool alpha_masks_ = false;
    bool mask_matters_ = false;
    bool alpha_varies_ = false;
    bool clipped_ = false;
    bool colours_differ_ = false;
    bool green_or_blue_ = false;
};

struct PlaneSinks final : ImageSink {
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

Plane with_notes(Plane plane, const Input& input, const ImageOptions& options) {
    if (plane.header.format.starts_with("JPEG"))
        plane.header.notes.emplace_back("JPEG decoders differ, so another machine may grow other grass: prefer PNG");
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
    return with_type(type, []<class T>(T) { return full_scale_of<T>; });
}

std::string describe(const ImageHeader& header) {
    const char* kind = with_type(header.type, []<class T>(T) {
        return std::is_floating_point_v<T> ? "float " : std::is_signed_v<T> ? "signed " : "";
    });
    const std::size_t bits = with_type(header.type, [](auto sample) { return 8 * sizeof sample; });
    return text(header.width, " x ", header.height, ' ', bits, "-bit ", kind, header.format);
}

Plane read_height_plane(Input& input, std::string_view extension, const ImageOptions& options) {
    if (options.encoding) return with_notes(read_encoded_plane(input, extension, options), input, options);
    PlaneSink sink(PlaneUse::heights, options);
    decode_image(input, extension, options, sink);
    return with_notes(sink.finish(), input, options);
}

std::vector<Plane> read_weight_planes(Input& input, std::string_view extension, std::span<const ImageOptions> options) {
    PlaneSinks all;
    for (const ImageOptions& one : options) {
        if (one.encoding) fail("encoding is for a heightmap, and this image is read as weights");
        all.sinks.emplace_back(PlaneUse::weights, one);
    }
    decode_image(input, extension, options.front(), all);
    std::vector<Plane> planes;
    planes.reserve(options.size());
    for (PlaneSink& sink : all.sinks) planes.push_back(with_notes(sink.finish(), input, options.front()));
    return planes;
}

}  // namespace sward::io
