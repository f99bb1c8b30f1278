#include "looks/mipmaps.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "sward/detail/srgb.hpp"

namespace sward::gpu {
namespace {

constexpr std::uint32_t least_side = 4;

using detail::to_byte, detail::to_linear, detail::to_srgb;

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

/// The share of a level that passes the cutoff as the GPU filters it, once its alpha is scaled.
class Coverage {
public:
    Coverage(const MeshTexture& level, float cutoff) : cutoff_(cutoff * 255), probes_(probe_count) {
        const glm::dvec2 size(level.width, level.height);
        // Steps of the plastic number's inverse powers spread points evenly, and line up with no texel grid.
        const glm::dvec2 step(0.7548776662466927, 0.5698402909980532);
        for (std::size_t i = 0; i < probes_.size(); ++i) {
            const glm::dvec2 point = glm::fract(0.5 + step * static_cast<double>(i)) * size - 0.5;
            for (int corner = 0; corner < 4; ++corner) {
                const glm::dvec2 at = glm::floor(point) + glm::dvec2(corner & 1, corner >> 1);
                const glm::uvec2 texel(glm::clamp(at, glm::dvec2(0), size - 1.0));
                const glm::dvec2 weight = 1.0 - glm::abs(point - at);
                probes_[i].alphas[corner] = level.pixels[offset_of(level, texel.x, texel.y) + 3];
                probes_[i].weights[corner] = static_cast<float>(weight.x * weight.y);
            }
        }
    }

    [[nodiscard]] std::ptrdiff_t passing(float scale) const {
        return std::count_if(probes_.begin(), probes_.end(), [&](const Probe& probe) {
            return glm::dot(glm::min(probe.alphas * scale, 255.0F), probe.weights) >= cutoff_ - 0.01F;
        });
    }

private:
    static constexpr std::size_t probe_count = 8192;

    struct Probe {
        glm::vec4 alphas;
        glm::vec4 weights;
    };

    float cutoff_;
    std::vector<Probe> probes_;
};

/// Scales alpha by as little as makes `wanted` probes pass. Where no scale gives just that many, it errs towards more:
/// a plant that thickens with distance is better than one that vanishes.
void keep_coverage(MeshTexture& level, float cutoff, std::ptrdiff_t wanted) {
    const Coverage coverage(level, cutoff);
    const std::ptrdiff_t unscaled = coverage.passing(1);
    if (std::abs(unscaled - wanted) <= wanted / 100) return;
    float too_little = unscaled < wanted ? 1 : cutoff;
    float enough = unscaled < wanted ? 255 : 1;
    for (int halving = 0; halving < 12; ++halving) {
        const float middle = std::sqrt(too_little * enough);
        (coverage.passing(middle) < wanted ? too_little : enough) = middle;
    }
    for (std::size_t i = 3; i < level.pixels.size(); i += 4) {
        level.pixels[i] = static_cast<std::uint8_t>(std::min(std::ceil(level.pixels[i] * enough), 255.0F));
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
    const std::ptrdiff_t coverage = Coverage(texture, alpha_cutoff).passing(1);
    for (std::size_t i = 1; i < levels.size(); ++i) keep_coverage(levels[i], alpha_cutoff, coverage);
    return levels;
}

}  // namespace sward::gpu
