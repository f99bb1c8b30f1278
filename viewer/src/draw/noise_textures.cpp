#include "draw/noise_textures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <numeric>
#include <random>
#include <vector>

namespace sward::viewer {
namespace {

/// The engine is the same in every standard library; the distributions aren't.
float uniform(std::mt19937& random) { return static_cast<float>(random() >> 8U) / 16777216.0F; }

/// Adds an octave of cubic value noise with `cells` values along a side.
void add_octave(std::vector<float>& field, std::size_t size, std::size_t cells, float amplitude, std::mt19937& random) {
    std::vector<float> values(cells * cells);
    for (float& value : values) value = (uniform(random) - 0.5F) * amplitude;
    // Each pass stretches the rows to full size and writes them as columns.
    for (int pass = 0; pass < 2; ++pass) {
        const std::size_t rows = values.size() / cells;
        std::vector<float> stretched(size * rows);
        for (std::size_t i = 0; i < size; ++i) {
            const float t = static_cast<float>(i * cells % size) / static_cast<float>(size);
            const float s = 1.0F - t;
            const std::array weights = {s * s * s, 4.0F + t * t * (3.0F * t - 6.0F), 4.0F + s * s * (3.0F * s - 6.0F),
                                        t * t * t};
            for (std::size_t k = 0; k < weights.size(); ++k) {
                const std::size_t cell = (i * cells / size + k) % cells;
                for (std::size_t row = 0; row < rows; ++row) {
                    stretched[i * rows + row] += values[row * cells + cell] * weights[k] / 6.0F;
                }
            }
        }
        values = std::move(stretched);
    }
    std::ranges::transform(field, values, field.begin(), std::plus{});
}

}  // namespace

Texture make_noise_texture(const Gl& gl) {
    constexpr int size = 512;
    constexpr std::size_t count = std::size_t{size} * size;
    struct Spectrum {
        std::size_t coarsest;  ///< Cells along a side.
        float gain;
    };
    constexpr std::array<Spectrum, 4> spectra = {{{12, 0.56F}, {11, 0.58F}, {23, 0.70F}, {47, 0.92F}}};
    std::mt19937 random(1);
    std::vector<std::uint16_t> texels(4 * count);
    for (std::size_t channel = 0; channel < spectra.size(); ++channel) {
        std::vector<float> field(count);
        float amplitude = 1.0F;
        for (std::size_t cells = spectra[channel].coarsest; cells < size; cells = cells * 2 - 1) {
            add_octave(field, size, cells, amplitude, random);
            amplitude *= spectra[channel].gain;
        }
        // Shaders cut the fields at thresholds, so each gets the same mean and deviation.
        const double mean = std::accumulate(field.begin(), field.end(), 0.0) / count;
        const double deviation =
            std::sqrt(std::inner_product(field.begin(), field.end(), field.begin(), 0.0) / count - mean * mean);
        for (std::size_t i = 0; i < count; ++i) {
            const double value = std::clamp(0.5 + 0.11 * (field[i] - mean) / deviation, 0.0, 1.0);
            texels[4 * i + channel] = static_cast<std::uint16_t>(value * 65535.0);
        }
    }
    Texture texture = make_texture(gl, {GL_TEXTURE_2D, GL_RGBA16, size, size, 1, 10, GL_REPEAT});
    gl.TextureSubImage2D(texture.name(), 0, 0, 0, size, size, GL_RGBA, GL_UNSIGNED_SHORT, texels.data());
    gl.GenerateTextureMipmap(texture.name());
    return texture;
}

Texture make_billow_texture(const Gl& gl) {
    constexpr int size = 48;
    std::mt19937 random(2);
    std::vector<glm::vec3> points(110);
    for (glm::vec3& point : points) point = {uniform(random), uniform(random), uniform(random)};
    // Each point lowers the texels around it, out to the distance at which they are white anyway.
    constexpr int reach = 10;
    std::vector<std::uint8_t> texels(std::size_t{size} * size * size, 255);
    for (const glm::vec3& point : points) {
        const glm::vec3 centre = point * float{size} + float{size};
        const glm::ivec3 first = glm::ivec3(centre) - reach;
        for (int z = first.z; z <= first.z + 2 * reach; ++z) {
            for (int y = first.y; y <= first.y + 2 * reach; ++y) {
                for (int x = first.x; x <= first.x + 2 * reach; ++x) {
                    const glm::vec3 away = (glm::vec3(x, y, z) - centre) / float{reach};
                    std::uint8_t& texel =
                        texels[static_cast<std::size_t>((z % size * size + y % size) * size + x % size)];
                    texel = static_cast<std::uint8_t>(std::min<float>(texel, 255.0F * glm::dot(away, away)));
                }
            }
        }
    }
    Texture texture = make_texture(gl, {GL_TEXTURE_3D, GL_R8, size, size, size, 1, GL_REPEAT});
    gl.TextureSubImage3D(texture.name(), 0, 0, 0, 0, size, size, size, GL_RED, GL_UNSIGNED_BYTE, texels.data());
    return texture;
}

}  // namespace sward::viewer
