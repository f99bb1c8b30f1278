#include "looks/mipmaps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/vec4.hpp>

namespace sward::gl {
namespace {

constexpr std::uint32_t least_side = 4;

float to_linear(std::uint8_t value) {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> linear{};
        for (std::size_t i = 0; i < linear.size(); ++i) {
            const float v = static_cast<float>(i) / 255;
            linear[i] = v <= 0.04045F ? v / 12.92F : std::pow((v + 0.055F) / 1.055F, 2.4F);
        }
        return linear;
    }();
    return table[value];
}

std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0F, 1.0F) * 255));
}

std::uint8_t to_srgb(float v) {
    return to_byte(v <= 0.0031308F ? v * 12.92F : 1.055F * std::pow(v, 1 / 2.4F) - 0.055F);
}

std::size_t offset_of(const MeshTexture& texture, std::uint32_t x, std::uint32_t y) {
    return (std::size_t{y} * texture.width + x) * 4;
}

/// A box filter, in which colour counts by its alpha.
MeshTexture halved(const MeshTexture& from, bool cut_out) {
    MeshTexture to{std::max(from.width / 2, 1U), std::max(from.height / 2, 1U), {}};
    to.pixels.reserve(std::size_t{4} * to.width * to.height);
    for (std::uint32_t y = 0; y < to.height; ++y) {
        for (std::uint32_t x = 0; x < to.width; ++x) {
            glm::vec4 sum(0);
            float texels = 0;
            for (std::uint32_t v = y * from.height / to.height; v < (y + 1) * from.height / to.height; ++v) {
                for (std::uint32_t u = x * from.width / to.width; u < (x + 1) * from.width / to.width; ++u) {
                    const std::uint8_t* texel = &from.pixels[offset_of(from, u, v)];
                    const float alpha = cut_out ? static_cast<float>(texel[3]) / 255 : 1.0F;
                    sum += glm::vec4(to_linear(texel[0]), to_linear(texel[1]), to_linear(texel[2]), 1) * alpha;
                    ++texels;
                }
            }
            const glm::vec4 mean = sum / std::max(sum.w, 1e-6F);
            // Never rounded down to 0, which marks a texel that has no colour yet.
            const float alpha = sum.w > 0 ? std::max(sum.w / texels, 1.0F / 255) : 0.0F;
            to.pixels.insert(to.pixels.end(), {to_srgb(mean.x), to_srgb(mean.y), to_srgb(mean.z), to_byte(alpha)});
        }
    }
    return to;
}

void fill_hidden_colour(MeshTexture& level, const MeshTexture& coarser) {
    for (std::uint32_t y = 0; y < level.height; ++y) {
        for (std::uint32_t x = 0; x < level.width; ++x) {
            std::uint8_t* texel = &level.pixels[offset_of(level, x, y)];
            if (texel[3] != 0) continue;
            const std::size_t parent =
                offset_of(coarser, x * coarser.width / level.width, y * coarser.height / level.height);
            std::copy_n(&coarser.pixels[parent], 3, texel);
        }
    }
}

/// For each alpha from 0 to 256, the share of texels that have at least that much.
std::array<double, 257> shares_at_least(const MeshTexture& level) {
    std::array<double, 257> shares{};
    for (std::size_t i = 3; i < level.pixels.size(); i += 4) ++shares[level.pixels[i]];
    for (std::size_t alpha = 256; alpha-- > 0;) shares[alpha] += shares[alpha + 1];
    for (double& share : shares) share /= static_cast<double>(level.width) * level.height;
    return shares;
}

/// Scales alpha so that `coverage` of the texels pass. Where many have the same alpha, it errs towards more: a plant
/// that thickens with distance is better than one that vanishes.
void keep_coverage(MeshTexture& level, float cutoff, double coverage) {
    const std::array<double, 257> shares = shares_at_least(level);
    std::size_t threshold = 255;
    while (threshold > 1 && shares[threshold] < coverage) --threshold;
    if (shares[threshold + 1] > 0.8 * coverage && coverage - shares[threshold + 1] < shares[threshold] - coverage) {
        ++threshold;
    }
    const float scale = cutoff / (static_cast<float>(threshold) - 0.5F);
    for (std::size_t i = 3; i < level.pixels.size(); i += 4) {
        const float alpha = static_cast<float>(level.pixels[i]) * scale;
        level.pixels[i] = to_byte(alpha + (level.pixels[i] >= threshold ? 1.0F : -1.0F) / 255);
    }
}

}  // namespace

std::vector<MeshTexture> make_mipmaps(const MeshTexture& texture, float alpha_cutoff) {
    const bool cut_out = alpha_cutoff > 0;
    std::vector<MeshTexture> levels{texture};
    while (levels.back().width > 1 || levels.back().height > 1) levels.push_back(halved(levels.back(), cut_out));
    if (!cut_out) return levels;

    for (std::size_t i = levels.size() - 1; i-- > 0;) fill_hidden_colour(levels[i], levels[i + 1]);
    while (levels.size() > 1 && std::min(levels.back().width, levels.back().height) < least_side) levels.pop_back();
    const double coverage = shares_at_least(texture)[static_cast<std::size_t>(std::ceil(alpha_cutoff * 255))];
    for (std::size_t i = 1; i < levels.size(); ++i) keep_coverage(levels[i], alpha_cutoff, coverage);
    return levels;
}

}  // namespace sward::gl
