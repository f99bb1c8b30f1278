#include "sward/blade_texture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "look/mesh_texture.hpp"
#include "sward/detail/errors.hpp"
#include "sward/detail/srgb.hpp"

namespace sward {
namespace {

/// Linear colour times alpha, then alpha.
using WeightedTexel = std::array<float, 4>;

void add_weighted(WeightedTexel& sum, const WeightedTexel& texel, float weight) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += texel[i] * weight;
}

/// Texel `to` of `count`, from `length` others, by a tent filter that is as wide as the larger of the two kinds.
template <class TexelAt>
WeightedTexel resampled(std::size_t to, std::size_t count, std::size_t length, TexelAt texel_at) {
    const float step = static_cast<float>(length) / static_cast<float>(count);
    const float middle = (static_cast<float>(to) + 0.5F) * step - 0.5F;
    const float radius = std::max(step, 1.0F);
    WeightedTexel sum{};
    for (float at = std::ceil(middle - radius); at < middle + radius; ++at) {
        const auto from = static_cast<std::size_t>(std::clamp(at, 0.0F, static_cast<float>(length - 1)));
        add_weighted(sum, texel_at(from), (1 - std::abs(at - middle) / radius) / radius);
    }
    return sum;
}

using BladeRow = std::array<WeightedTexel, BladeTexture::width>;

/// Each row that isn't transparent, less its margins.
std::vector<BladeRow> trimmed_rows(const MeshTexture& picture) {
    std::vector<BladeRow> rows;
    for (std::size_t y = 0; y < picture.height; ++y) {
        auto row = std::span(picture.pixels).subspan(4 * y * picture.width, std::size_t{4} * picture.width);
        while (!row.empty() && row[3] < 128) row = row.subspan(4);
        while (!row.empty() && row.back() < 128) row = row.first(row.size() - 4);
        if (row.empty()) continue;
        const auto texel_at = [&](std::size_t x) {
            // A hole counts for a little, so that one of any size has a colour.
            const float alpha = std::max(static_cast<float>(row[4 * x + 3]) / 255, 1e-4F);
            return WeightedTexel{detail::to_linear(row[4 * x]) * alpha, detail::to_linear(row[4 * x + 1]) * alpha,
                                 detail::to_linear(row[4 * x + 2]) * alpha, alpha};
        };
        BladeRow& stretched = rows.emplace_back();
        for (std::size_t x = 0; x < stretched.size(); ++x)
            stretched[x] = resampled(x, stretched.size(), row.size() / 4, texel_at);
    }
    return rows;
}

/// By least squares. Where that would leave 0 to 1 it is made less steep, which keeps the mean.
BladeColours nearest_gradient(const MeshTexture& image) {
    const double texels = static_cast<double>(image.width) * image.height;
    const auto ends = [&](std::size_t channel) {
        double mean = 0;
        double moment = 0;
        for (std::size_t y = 0; y < image.height; ++y) {
            double row = 0;
            for (std::size_t x = 0; x < image.width; ++x)
                row += detail::to_linear(image.pixels[4 * (y * image.width + x) + channel]);
            mean += row / texels;
            moment += row / texels * (0.5 - (static_cast<double>(y) + 0.5) / image.height);
        }
        const double room = std::max(std::min(mean, 1 - mean), 0.0);
        const double half_rise = std::clamp(6 * moment, -room, room);
        return std::pair{static_cast<float>(mean - half_rise), static_cast<float>(mean + half_rise)};
    };
    const std::array channels{ends(0), ends(1), ends(2)};
    return {{channels[0].first, channels[1].first, channels[2].first},
            {channels[0].second, channels[1].second, channels[2].second}};
}

}  // namespace

Result<std::shared_ptr<const BladeTexture>> BladeTexture::create(const MeshTexture& picture) {
    return detail::without_exceptions([&]() -> Result<std::shared_ptr<const BladeTexture>> {
        if (const std::string fault = texture_fault(picture); !fault.empty()) return Error{"blade texture: " + fault};
        const std::vector<BladeRow> rows = trimmed_rows(picture);
        if (rows.empty()) return Error{"blade texture: it is transparent everywhere, so it has no colour to give"};

        BladeTexture texture;
        texture.image_ = {width, height, {}};
        for (std::size_t y = 0; y < height; ++y) {
            for (std::size_t x = 0; x < width; ++x) {
                const auto [r, g, b, alpha] =
                    resampled(y, height, rows.size(), [&](std::size_t from) { return rows[from][x]; });
                texture.image_.pixels.insert(
                    texture.image_.pixels.end(),
                    {detail::to_srgb(r / alpha), detail::to_srgb(g / alpha), detail::to_srgb(b / alpha), 255});
            }
        }
        texture.colours_ = nearest_gradient(texture.image_);
        return std::make_shared<const BladeTexture>(std::move(texture));
    });
}

BladeColours blade_colours(const Look& look) {
    if (!look.blade_texture) return {look.root_colour, look.tip_colour};
    const auto blended = [&](const Rgb& own, const Rgb& pictured) {
        return Rgb{std::lerp(own.r, pictured.r, look.texture_blend), std::lerp(own.g, pictured.g, look.texture_blend),
                   std::lerp(own.b, pictured.b, look.texture_blend)};
    };
    const BladeColours& pictured = look.blade_texture->colours();
    return {blended(look.root_colour, pictured.root), blended(look.tip_colour, pictured.tip)};
}

}  // namespace sward
