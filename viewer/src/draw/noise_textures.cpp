#include "draw/noise_textures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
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

constexpr int tile_size = 512;

/// It repeats, and has mipmaps.
Texture make_tile(const Gl& gl, GLenum format, GLenum type, const void* texels, float anisotropy) {
    Texture texture = make_texture(gl, {GL_TEXTURE_2D, format, tile_size, tile_size, 1, 10, GL_REPEAT});
    gl.TextureSubImage2D(texture.name(), 0, 0, 0, tile_size, tile_size, GL_RGBA, type, texels);
    finish_mipmaps(gl, texture, anisotropy);
    return texture;
}

/// Calls `paint(texel, offset)` for the texels in a square around `centre`, with the offset in radii.
template <class Paint>
void around(std::vector<glm::vec4>& tile, glm::vec2 centre, float radius, Paint paint) {
    const glm::ivec2 first = glm::floor(centre - radius);
    const glm::ivec2 last = glm::ceil(centre + radius);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            const int index = (y & (tile_size - 1)) * tile_size + (x & (tile_size - 1));
            paint(tile[static_cast<std::size_t>(index)], (glm::vec2(x, y) - centre) / radius);
        }
    }
}

glm::vec2 anywhere_on_tile(std::mt19937& random) {
    return glm::vec2{uniform(random), uniform(random)} * float{tile_size};
}

/// Later straws lie on earlier ones, and are brighter.
void strew_straws(std::vector<glm::vec4>& tile, std::mt19937& random) {
    constexpr int straws = 3600;
    for (int straw = 0; straw < straws; ++straw) {
        glm::vec2 at = anywhere_on_tile(random);
        const float heading = glm::radians(360.0F) * uniform(random);
        const float bend = 1.6F * (uniform(random) - 0.5F);
        const int length = 25 + static_cast<int>(45.0F * uniform(random));
        const float dryness = uniform(random);
        for (int step = 0; step < length; ++step) {
            const float t = static_cast<float>(step) / static_cast<float>(length);
            const float top = static_cast<float>(straw) / straws * (0.35F + 0.65F * t);
            at += glm::vec2(std::cos(heading + bend * t), std::sin(heading + bend * t));
            around(tile, at, 1.9F - 1.2F * t * t, [&](glm::vec4& texel, glm::vec2 offset) {
                const float cover = std::clamp(2.0F - 2.0F * glm::length(offset), 0.0F, 1.0F);
                texel.r += (top - texel.r) * cover;
                texel.g += (dryness - texel.g) * cover;
            });
        }
    }
}

void strew_pebbles(std::vector<glm::vec4>& tile, std::mt19937& random) {
    for (int pebble = 0; pebble < 2600; ++pebble) {
        const glm::vec2 at = anywhere_on_tile(random);
        const float radius = 1.4F / std::sqrt(uniform(random) + 0.02F);
        const float skew = uniform(random) - 0.5F;
        const float shade = uniform(random);
        around(tile, at, 1.4F * radius, [&](glm::vec4& texel, glm::vec2 offset) {
            const float rise = 1.0F - 2.0F * (glm::dot(offset, offset) + 2.0F * skew * offset.x * offset.y);
            const float height = std::sqrt(std::max(rise, 0.0F)) * radius / 10.0F;
            if (height > texel.b) texel = {texel.r, texel.g, height, shade};
        });
    }
}

/// Red is a distance from the nearest straw's middle, so that a shader can cut a sharp edge from it.
void lay_sharp_straws(std::vector<glm::vec4>& tile, std::mt19937& random) {
    for (int straw = 0; straw < 420; ++straw) {
        glm::vec2 at = anywhere_on_tile(random);
        const float heading = glm::radians(360.0F) * uniform(random);
        const float bend = 1.2F * (uniform(random) - 0.5F);
        const int length = 40 + static_cast<int>(110.0F * uniform(random) * uniform(random) + 30.0F * uniform(random));
        const float half_width = 0.9F + 1.1F * uniform(random);
        const float shade = uniform(random);
        for (int step = 0; step < length; ++step) {
            const float t = static_cast<float>(step) / static_cast<float>(length);
            const float edge = half_width * (1.0F - t * t * t);
            const float reach = edge + 2.5F;
            at += glm::vec2(std::cos(heading + bend * t), std::sin(heading + bend * t));
            around(tile, at, reach, [&](glm::vec4& texel, glm::vec2 offset) {
                const float inside = 0.2F * reach * (1.0F - glm::length(offset));
                if (inside > texel.r || inside > 0.5F) texel.g = shade;
                texel.r = std::max(texel.r, inside);
            });
        }
    }
}

/// Blue is blades that grow along +v from dark roots, as they look once the tile is stretched eightfold that way.
void stand_blades(std::vector<glm::vec4>& tile, std::mt19937& random) {
    for (int blade = 0; blade < 4500; ++blade) {
        const glm::vec2 root = anywhere_on_tile(random);
        const int length = 20 + static_cast<int>(30.0F * uniform(random));
        const float lean = 36.0F * (uniform(random) - 0.5F);
        const float shade = 0.55F + 0.45F * uniform(random);
        for (int step = 0; step < length; ++step) {
            const float t = static_cast<float>(step) / static_cast<float>(length);
            const glm::vec2 at = root + glm::vec2(lean * t * (0.3F + 0.7F * t), step);
            around(tile, at, 2.4F - 1.6F * t * t, [&](glm::vec4& texel, glm::vec2 offset) {
                const float cover = std::clamp(2.0F - 2.0F * glm::length(offset), 0.0F, 1.0F);
                texel.b += (shade * (0.2F + 0.8F * t) - texel.b) * cover;
            });
        }
    }
}

void strew_crumbs(std::vector<glm::vec4>& tile, std::mt19937& random) {
    for (int crumb = 0; crumb < 16'000; ++crumb) {
        const glm::vec2 at = anywhere_on_tile(random);
        const float radius = 1.3F / std::sqrt(uniform(random) + 0.025F);
        const float shade = 0.4F + 0.5F * uniform(random);
        const float skew = 1.2F * (uniform(random) - 0.5F);
        around(tile, at, 1.3F * radius, [&](glm::vec4& texel, glm::vec2 offset) {
            const float rise = 1.0F - 1.7F * (glm::dot(offset, offset) + skew * offset.x * offset.y);
            if (rise > 0) texel.a = shade * (0.45F + 0.55F * std::sqrt(rise));
        });
    }
}

}  // namespace

Texture make_noise_texture(const Gl& gl) {
    constexpr std::size_t size = tile_size;
    constexpr std::size_t count = size * size;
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
    return make_tile(gl, GL_RGBA16, GL_UNSIGNED_SHORT, texels.data(), 4);
}

Texture make_litter_texture(const Gl& gl) {
    std::mt19937 random(3);
    std::vector<glm::vec4> tile(std::size_t{tile_size} * tile_size, {0.0F, 0.5F, 0.0F, 0.5F});
    strew_straws(tile, random);
    strew_pebbles(tile, random);
    return make_tile(gl, GL_RGBA8, GL_FLOAT, tile.data(), 8);
}

Texture make_thatch_texture(const Gl& gl) {
    std::mt19937 random(4);
    std::vector<glm::vec4> tile(std::size_t{tile_size} * tile_size, {0.0F, 0.5F, 0.1F, 0.25F});
    lay_sharp_straws(tile, random);
    stand_blades(tile, random);
    strew_crumbs(tile, random);
    // Blades and crumbs vary a colour, and must leave its mean.
    const glm::vec4 mean = std::accumulate(tile.begin(), tile.end(), glm::vec4(0)) / static_cast<float>(tile.size());
    for (glm::vec4& texel : tile) texel += glm::vec4(0, 0, 0.5F - mean.b, 0.5F - mean.a);
    return make_tile(gl, GL_RGBA8, GL_FLOAT, tile.data(), 8);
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
                    const int index = (z % size * size + y % size) * size + x % size;
                    std::uint8_t& texel = texels[static_cast<std::size_t>(index)];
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
