#include "draw/ground_texels.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "draw/scene_block.hpp"

namespace sward::viewer {
namespace {

/// A window of one level's posts, as ground for a far map. A point has the values of the nearest post inside the
/// window's border.
class LevelSurface final : public Surface {
public:
    LevelSurface(const GroundPosts& posts, const Rect& inner, Size2 size, bool is_coarse)
        : posts_(posts),
          inner_(inner),
          size_(size),
          row_(std::size_t{size.x} + 2),
          per_metre_{size.x / (inner.max.x - inner.min.x), size.z / (inner.max.z - inner.min.z)},
          is_coarse_(is_coarse) {}

    Rect bounds() const override { return inner_; }
    Range height_range(const Rect& /*rect*/) const override { return {-limits::max_height, limits::max_height}; }

    std::optional<GroundPoint> ground_at(Vec2d point) const override {
        const float* const height = &posts_.heights[index_at(point)];
        const double slope_x = 0.5 * (height[1] - *(height - 1)) * per_metre_.x;
        const double slope_z = 0.5 * (height[row_] - *(height - row_)) * per_metre_.z;
        const double up = 1 / std::sqrt(1 + slope_x * slope_x + slope_z * slope_z);
        if (!(up > 0)) return GroundPoint{*height};
        return GroundPoint{
            *height, {static_cast<float>(-slope_x * up), static_cast<float>(up), static_cast<float>(-slope_z * up)}};
    }

    float weight_at(LayerId layer, Vec2d point) const override {
        const auto number = static_cast<std::size_t>(layer);
        if (number >= posts_.layers.size() || posts_.layers[number].empty()) return 0;
        const std::uint8_t* const weight = &posts_.layers[number][index_at(point)];
        if (!is_coarse_) return static_cast<float>(*weight) / 255;
        // These posts skip most of the paint, so a narrow path would show as a row of dots.
        const auto median = [weight](std::size_t step) {
            const auto [low, high] = std::minmax(*(weight - step), weight[step]);
            return int{std::clamp(*weight, low, high)};
        };
        const int along_x = median(1);
        const int along_z = median(row_);
        return static_cast<float>(std::abs(along_x - *weight) > std::abs(along_z - *weight) ? along_x : along_z) / 255;
    }

private:
    std::size_t index_at(Vec2d point) const {
        const auto nearest = [](double posts, std::uint32_t count) {
            return static_cast<std::size_t>(std::clamp(static_cast<int>(posts), 0, static_cast<int>(count) - 1)) + 1;
        };
        return nearest((point.z - inner_.min.z) * per_metre_.z, size_.z) * row_ +
               nearest((point.x - inner_.min.x) * per_metre_.x, size_.x);
    }

    const GroundPosts& posts_;
    Rect inner_;
    Size2 size_;
    std::size_t row_;
    Vec2d per_metre_;
    bool is_coarse_;
};

std::uint8_t to_byte(float value) { return static_cast<std::uint8_t>(std::clamp(value * 255.0F + 0.5F, 0.0F, 255.0F)); }

}  // namespace

GroundTexels ground_texels(const GroundSource& ground, const Canopy* canopy, const Clipmap& clipmap, int level,
                           const PostRect& posts) {
    // Slopes and holes look at the neighbours, hence the border.
    const std::int64_t step = std::int64_t{1} << level;
    const GroundPosts source =
        ground.fill({(posts.min_x - 1) * step, (posts.min_z - 1) * step, step, posts.columns() + 2, posts.rows() + 2});
    const Size2 size{static_cast<std::uint32_t>(posts.columns()), static_cast<std::uint32_t>(posts.rows())};
    const std::size_t row = std::size_t{size.x} + 2;
    GroundTexels texels;
    for (std::size_t z = 1; z <= size.z; ++z) {
        for (std::size_t index = z * row + 1; index <= z * row + size.x; ++index) {
            const float* height = &source.heights[index];
            const bool whole = std::isfinite(height[0] + height[1] + height[row] + height[row + 1]);
            texels.heights.push_back(std::isfinite(*height) ? *height : no_height);
            texels.holes.push_back(!whole || (!source.holes.empty() && source.holes[index] != 0) ? 255 : 0);
        }
    }
    texels.cover.resize(texels.heights.size());
    if (canopy == nullptr) return texels;

    const GroundLayout& layout = clipmap.layout();
    const Vec2d spacing{layout.spacing_x * static_cast<double>(step), layout.spacing_z * static_cast<double>(step)};
    const auto corner = [&](std::int64_t x, std::int64_t z) {
        return Vec2d{layout.origin_x + (static_cast<double>(x) - 0.5) * spacing.x,
                     layout.origin_z + (static_cast<double>(z) - 0.5) * spacing.z};
    };
    const LevelSurface surface(source, {corner(posts.min_x, posts.min_z), corner(posts.max_x, posts.max_z)}, size,
                               level >= 2);
    const Result<FarMap> map = canopy->bake_far_map({.rect = surface.bounds(),
                                                     .size = size,
                                                     .ground = &surface,
                                                     .ground_spacing = std::max(spacing.x, spacing.z),
                                                     .max_samples = 4,
                                                     .drifts = true});
    if (!map) throw std::runtime_error(map.error().message);  // only for want of memory
    std::ranges::transform(map->texels, texels.cover.begin(), [](const FarTexel& texel) {
        return std::array{to_byte(std::sqrt(texel.colour.r)), to_byte(std::sqrt(texel.colour.g)),
                          to_byte(std::sqrt(texel.colour.b)), to_byte(texel.thickness)};
    });
    return texels;
}

}  // namespace sward::viewer
