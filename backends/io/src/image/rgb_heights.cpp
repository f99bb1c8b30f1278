#include "image/rgb_heights.hpp"

#include <algorithm>
#include <cmath>

#include "failure.hpp"

namespace sward::io {
namespace {

struct EncodingRule {
    const char* key;
    const char* name;
    double scale;
    double offset;
    double deepest;  ///< Below this, an image is more likely something else.
};

constexpr EncodingRule encoding_rules[] = {{"mapbox", "Mapbox's", 0.1, -10000, -3400},
                                           {"terrarium", "the Terrarium", 1.0 / 256, -32768, -8000}};

/// A float holds the 24 bits exactly.
class EncodedSink final : public ImageSink {
public:
    explicit EncodedSink(const ImageOptions& options) : options_(options) {}

    bool begin(const ImageHeader& header) override {
        if (header.type != SampleType::u8 || header.channels < 3)
            fail("encoding is for 8-bit red, green and blue, and this is ", describe(header), " of ", header.channels,
                 header.channels == 1 ? " channel" : " channels");
        const EncodingRule& rule = encoding_rules[static_cast<std::size_t>(*options_.encoding)];
        plane.header = header;
        plane.header.format += text(" in ", rule.name, " encoding");
        plane.header.no_data = 0;
        plane.header.first_reading.reset();
        if (!header.georeference) plane.header.georeference.emplace();
        plane.header.georeference->scale = rule.scale;
        plane.header.georeference->offset = rule.offset;
        plane.samples = std::make_unique_for_overwrite<float[]>(plane.size());
        return true;
    }

    void write(const Run& run) override {
        const auto* bytes = static_cast<const std::uint8_t*>(run.samples);
        float* const out = start_of(run.x, run.y);
        for (std::size_t i = 0; i < run.count; ++i) {
            float& number = out[i * run.step];
            for (int channel = run.first_channel; channel < run.first_channel + run.channels; ++channel, ++bytes) {
                if (channel < 3) number = (channel == 0 ? 0 : number * 256) + static_cast<float>(*bytes);
                if (channel == 3 && *bytes == 0) number = 0;
            }
        }
    }

    void blank(const Gap& gap) override { std::fill_n(start_of(gap.x, gap.y), gap.count, 0.0F); }

    Plane plane;

private:
    float* start_of(std::uint32_t x, std::uint32_t y) { return plane.at<float>(x, y, options_.flip_rows); }

    const ImageOptions& options_;
};

}  // namespace

Plane read_encoded_plane(Input& input, std::string_view extension, const ImageOptions& options) {
    EncodedSink sink(options);
    decode_image(input, extension, options, sink);
    return std::move(sink.plane);
}

void EncodingDetector::look_at(const ImageHeader& header, const Run& run) {
    if (header.type != SampleType::u8 || run.first_channel != 0 || run.channels < 3) return;
    const auto* pixel = static_cast<const std::uint8_t*>(run.samples);
    for (std::uint32_t i = 0; i < run.count; ++i, pixel += run.channels) {
        const auto number = static_cast<std::uint32_t>(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
        if (number == 0) continue;
        least_ = std::min(least_, number);
        most_ = std::max(most_, number);
        coloured_ |= std::abs(pixel[0] - pixel[1]) > 2 || std::abs(pixel[1] - pixel[2]) > 2;
    }
}

std::string EncodingDetector::advice() const {
    constexpr double highest = 9000;
    for (const EncodingRule& rule : encoding_rules) {
        const double low = rule.offset + rule.scale * least_;
        const double high = rule.offset + rule.scale * most_;
        if (!coloured_ || low < rule.deepest || high > highest) continue;
        return text("it looks like heights in ", rule.name, " RGB encoding: under [terrain], encoding = \"", rule.key,
                    "\" gives ", std::round(low) + 0.0, " to ", std::round(high) + 0.0, " m");
    }
    return {};
}

}  // namespace sward::io
