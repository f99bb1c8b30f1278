#include "plant/wind_masks.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec4.hpp>

#include "plant/rooting.hpp"

namespace sward::io {
namespace {

/// Of the vertex colours of a mesh's finest level.
struct ColourStatistics {
    BoundingBox range;
    glm::dvec3 rise{0};          ///< Each channel's correlation with height.
    double unnatural_share = 0;  ///< Of the vertices that aren't dark, those that are far from green, straw or grey.
    bool tints = false;          ///< They multiply a texture or a colour.
};

ColourStatistics colour_statistics(const Mesh& mesh) {
    ColourStatistics colours;
    glm::dvec4 sum(0);
    glm::dvec4 squares(0);
    glm::dvec3 with_height(0);
    double count = 0;
    double lit = 0;
    for (const MeshPart& part : mesh.levels.front().parts) {
        constexpr Rgb white{1, 1, 1};
        if (std::ranges::all_of(part.vertices, [&](const MeshVertex& vertex) { return vertex.colour == white; }))
            continue;
        const MeshMaterial& material = mesh.materials[part.material];
        const auto [least, most] = std::minmax({material.colour.r, material.colour.g, material.colour.b});
        colours.tints = colours.tints || material.texture != no_texture || most - least > 0.05F;
        for (const MeshVertex& vertex : part.vertices) {
            const auto [r, g, b] = vertex.colour;
            const glm::dvec4 sample(r, g, b, vertex.position.y);
            colours.range.add({r, g, b});
            sum += sample;
            squares += sample * sample;
            with_height += glm::dvec3(sample) * sample.w;
            ++count;
            if (std::max({r, g, b}) < 0.15F) continue;
            ++lit;
            if (g < 0.4F * std::max(r, b)) ++colours.unnatural_share;
        }
    }
    if (count == 0) return colours;
    const glm::dvec4 mean = sum / count;
    const glm::dvec4 deviation = glm::sqrt(glm::max(squares / count - mean * mean, 1e-12));
    colours.rise = (with_height / count - glm::dvec3(mean) * mean.w) / (glm::dvec3(deviation) * deviation.w);
    colours.unnatural_share /= std::max(lit, 1.0);
    return colours;
}

}  // namespace

bool has_wind_masks(const Mesh& mesh) {
    const ColourStatistics colours = colour_statistics(mesh);
    if (colours.range.empty()) return false;
    const auto is_unused = [&](int channel) { return colours.range.high[channel] < 0.02F; };
    const auto is_full = [&](int channel) {
        return colours.range.low[channel] < 0.1F && colours.range.high[channel] > 0.7F;
    };
    constexpr int red = 0;
    constexpr int green = 1;
    constexpr int blue = 2;
    // A flower's own colours redden towards the top too, but then its green changes with them.
    const auto is_ramp = [&](int channel) {
        return is_full(channel) && std::abs(colours.rise[channel]) > 0.85 && std::abs(colours.rise[green]) < 0.3;
    };
    if (is_ramp(red) || is_ramp(blue) || (is_unused(green) && (is_full(red) || is_full(blue)))) return true;
    return colours.tints && (colours.unnatural_share > 0.4 || (is_unused(red) && is_unused(blue) && is_full(green)));
}

}  // namespace sward::io
