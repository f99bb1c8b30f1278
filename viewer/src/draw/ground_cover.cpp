#include "draw/ground_cover.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <limits>

#include "draw/scene_block.hpp"
#include "draw/vectors.hpp"

namespace sward::viewer {
namespace {

/// One plant of scale 1.
struct Foliage {
    Rgb colour;
    float area = 0.0F;
    float height = 0.0F;
};

/// Linear colour times coverage, and the coverage.
glm::vec4 texel_at(const Mesh& mesh, const MeshMaterial& material, float u, float v) {
    if (material.texture == no_texture) return glm::vec4(1.0F);
    const MeshTexture& texture = mesh.textures[static_cast<std::size_t>(material.texture)];
    const auto wrap = [](float at, std::uint32_t size) {
        return std::min<std::size_t>(static_cast<std::size_t>((at - std::floor(at)) * static_cast<float>(size)),
                                     size - 1);
    };
    const std::uint8_t* texel = &texture.pixels[4 * (wrap(v, texture.height) * texture.width + wrap(u, texture.width))];
    if (static_cast<float>(texel[3]) < material.alpha_cutoff * 255.0F) return glm::vec4(0.0F);
    return {glm::pow(glm::vec3(texel[0], texel[1], texel[2]) / 255.0F, glm::vec3(2.2F)), 1.0F};
}

/// Samples every triangle. The upper parts of a plant count for more, since its neighbours hide the rest.
Foliage foliage_of(const Mesh& mesh) {
    constexpr int side = 6;
    constexpr float samples = side * (side + 1) / 2.0F;
    Foliage foliage;
    glm::vec4 sum(0.0F);
    for (const MeshPart& part : mesh.levels.front().parts) {
        const MeshMaterial& material = mesh.materials[part.material];
        for (std::size_t first = 0; first + 2 < part.indices.size(); first += 3) {
            const MeshVertex& a = part.vertices[part.indices[first]];
            const MeshVertex& b = part.vertices[part.indices[first + 1]];
            const MeshVertex& c = part.vertices[part.indices[first + 2]];
            const glm::vec3 corner = to_glm(a.position);
            const float area = 0.5F * glm::length(glm::cross(to_glm(b.position) - corner, to_glm(c.position) - corner));
            for (int i = 0; i < side; ++i) {
                for (int j = 0; i + j < side; ++j) {
                    const float s = (static_cast<float>(i) + 0.33F) / side;
                    const float t = (static_cast<float>(j) + 0.33F) / side;
                    const auto blend = [&](auto at_a, auto at_b, auto at_c) {
                        return at_a * (1.0F - s - t) + at_b * s + at_c * t;
                    };
                    const glm::vec3 tint =
                        to_glm(material.colour) * blend(to_glm(a.colour), to_glm(b.colour), to_glm(c.colour));
                    const glm::vec4 texel =
                        texel_at(mesh, material, blend(a.uv[0], b.uv[0], c.uv[0]), blend(a.uv[1], b.uv[1], c.uv[1]));
                    const float height = std::max(blend(a.position.y, b.position.y, c.position.y), 0.01F);
                    sum += texel * glm::vec4(tint, 1.0F) * (area * height * height);
                    foliage.area += texel.a * area / samples;
                    foliage.height = std::max(foliage.height, height * texel.a);
                }
            }
        }
    }
    if (sum.a > 0.0F) foliage.colour = {sum.r / sum.a, sum.g / sum.a, sum.b / sum.a};
    return foliage;
}

Foliage foliage_of(const Look& look) {
    if (look.mesh && validate(*look.mesh)) return foliage_of(*look.mesh);
    return {field_colour(look), 0.6F * look.width * look.height, look.height};
}

float weight_of(const GroundPosts& posts, LayerId layer, std::size_t index) {
    const auto number = static_cast<std::size_t>(layer);
    if (number >= posts.layers.size() || posts.layers[number].empty()) return 0.0F;
    return static_cast<float>(posts.layers[number][index]) / 255.0F;
}

std::uint8_t to_byte(float value) { return static_cast<std::uint8_t>(std::clamp(value * 255.0F + 0.5F, 0.0F, 255.0F)); }

}  // namespace

struct GroundCover::Mixture {
    glm::vec3 colour{0.0F};
    float prominence = 0.0F;
    float leaf_area = 0.0F;

    void add(const Canopy& canopy, float share) {
        colour += to_glm(canopy.colour) * (canopy.prominence * share);
        prominence += canopy.prominence * share;
        leaf_area += canopy.leaf_area * share;
    }

    [[nodiscard]] std::array<std::uint8_t, 4> texel(Rgb if_bare) const {
        const glm::vec3 root = glm::sqrt(prominence > 0.0F ? colour / prominence : to_glm(if_bare));
        // Seen at a low angle, as far ground mostly is, leaves hide many times their area.
        return {to_byte(root.r), to_byte(root.g), to_byte(root.b), to_byte(1.0F - std::exp(-7.0F * leaf_area))};
    }
};

GroundCover::GroundCover(std::span<const GrassType> types, const LookOf& look_of) {
    float most = 0.0F;
    for (const GrassType& rules : types) {
        Type& type = types_.emplace_back(Type{rules, {}, {}});
        for (const Variety& variety : rules.varieties) {
            const Foliage foliage = foliage_of(look_of(variety.look));
            const auto scale = static_cast<float>(0.5 * (variety.scale.min + variety.scale.max));
            const auto density = static_cast<float>(*std::ranges::max_element(variety.density.levels));
            const float leaf_area = density * foliage.area * scale * scale;
            const float prominence = leaf_area * foliage.height * scale;
            type.canopies.push_back(
                {foliage.colour,
                 leaf_area,
                 prominence,
                 {std::cos(glm::radians(variety.slope.max)), std::cos(glm::radians(variety.slope.min))},
                 variety.altitude});
            if (prominence > most) {
                most = prominence;
                cull_ = variety.cull;
                usual_colour_ = foliage.colour;
            }
        }
    }
}

void GroundCover::set_exclusions(std::span<const Exclusion> exclusions) {
    for (Type& type : types_) type.exclusions.clear();
    for (const Exclusion& exclusion : exclusions) {
        const Result<Area> area = Area::create(exclusion.shape);
        // The system refuses the same shapes, so grass does grow in them.
        if (!area) continue;
        for (Type& type : types_) {
            if (exclusion.types.empty() || std::ranges::count(exclusion.types, type.rules.name) > 0) {
                type.exclusions.push_back(*area);
            }
        }
    }
}

double GroundCover::grass_distance(int quality) const {
    const double end = cull_[std::clamp(quality, 0, quality_levels - 1)].end;
    return end > 0.0 ? end : std::numeric_limits<double>::infinity();
}

float GroundCover::growth(const GrassType& rules, const GroundPosts& posts, std::size_t index) {
    double weight = rules.layer ? weight_of(posts, *rules.layer, index) : 1.0;
    for (const LayerId layer : rules.suppressed_by) weight -= weight_of(posts, layer, index);
    if (weight <= 0.0 || weight < rules.weight.min) return 0.0F;
    if (weight >= rules.weight.max) return 1.0F;
    return static_cast<float>(glm::smoothstep(rules.weight.min, rules.weight.max, weight));
}

GroundTexels GroundCover::texels(const GroundSource& ground, const Clipmap& clipmap, int level,
                                 const PostRect& posts) const {
    // Slopes and holes look at the neighbours, hence the border.
    const std::int64_t step = std::int64_t{1} << level;
    const GroundPosts source =
        ground.fill({(posts.min_x - 1) * step, (posts.min_z - 1) * step, step, posts.columns() + 2, posts.rows() + 2});
    const std::size_t row = static_cast<std::size_t>(posts.columns()) + 2;
    const GroundLayout& layout = clipmap.layout();
    const Vec2d spacing{layout.spacing_x * static_cast<double>(step), layout.spacing_z * static_cast<double>(step)};

    // A path that is narrower than a far level's quads would show as a row of dots.
    const bool close_gaps = level >= 2;

    GroundTexels texels;
    for (std::int64_t z = posts.min_z; z < posts.max_z; ++z) {
        std::size_t index = static_cast<std::size_t>(z - posts.min_z + 1) * row + 1;
        for (std::int64_t x = posts.min_x; x < posts.max_x; ++x, ++index) {
            const float* height = &source.heights[index];
            const bool whole = std::isfinite(height[0] + height[1] + height[row] + height[row + 1]);
            texels.heights.push_back(std::isfinite(*height) ? *height : no_height);
            texels.holes.push_back(!whole || (!source.holes.empty() && source.holes[index] != 0) ? 255 : 0);

            const double slope_x = (height[1] - *(height - 1)) / (2.0 * spacing.x);
            const double slope_z = (height[row] - *(height - row)) / (2.0 * spacing.z);
            const double steepness = slope_x * slope_x + slope_z * slope_z;
            const double cosine = std::isfinite(steepness) ? 1.0 / std::sqrt(1.0 + steepness) : 1.0;
            const Vec2d point{layout.origin_x + static_cast<double>(x) * spacing.x,
                              layout.origin_z + static_cast<double>(z) * spacing.z};
            Mixture mixture;
            for (const Type& type : types_) {
                const auto growth_at = [&](std::size_t post) { return growth(type.rules, source, post); };
                float share = growth_at(index);
                if (close_gaps && share < 1.0F) {
                    share = std::max({share, std::min(growth_at(index - 1), growth_at(index + 1)),
                                      std::min(growth_at(index - row), growth_at(index + row))});
                }
                const auto holds_point = [&](const Area& area) { return area.contains(point); };
                if (share == 0.0F || std::ranges::any_of(type.exclusions, holds_point)) continue;
                for (const Canopy& canopy : type.canopies) {
                    if (cosine < canopy.slope_cosine.min || cosine > canopy.slope_cosine.max) continue;
                    if (*height < canopy.altitude.min || *height > canopy.altitude.max) continue;
                    mixture.add(canopy, share);
                }
            }
            texels.cover.push_back(mixture.texel(usual_colour_));
        }
    }
    return texels;
}

}  // namespace sward::viewer
