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

using Texel = std::array<std::uint8_t, 4>;

/// `source` has a border of one post.
void add_heights(GroundTexels& texels, const GroundPosts& source, Size2 size) {
    const std::size_t row = std::size_t{size.x} + 2;
    for (std::size_t z = 1; z <= size.z; ++z) {
        for (std::size_t index = z * row + 1; index <= z * row + size.x; ++index) {
            const float* height = &source.heights[index];
            const bool whole = std::isfinite(height[0] + height[1] + height[row] + height[row + 1]);
            texels.heights.push_back(std::isfinite(*height) ? *height : no_height);
            texels.holes.push_back(!whole || (!source.holes.empty() && source.holes[index] != 0) ? 255 : 0);
        }
    }
}

void add_grass(std::span<Texel> cover, const FarMap& map) {
    const auto roots_of = [](Rgb colour, float alpha) {
        return Texel{to_byte(std::sqrt(colour.r)), to_byte(std::sqrt(colour.g)), to_byte(std::sqrt(colour.b)),
                     to_byte(alpha)};
    };
    // Metres between which a lawn becomes long grass.
    constexpr float mown = 0.08F;
    constexpr float unmown = 0.16F;
    const std::size_t count = map.texels.size();
    for (std::size_t i = 0; i < count; ++i) {
        const float lawn = map.texels[i].thickness > 0 ? (unmown - map.heights[i]) / (unmown - mown) : 0;
        const FarBloom& bloom = map.blooms[i];
        const auto leaves = [&](float Rgb::* of) {
            return std::max(map.texels[i].colour.*of - bloom.colour.*of, 0.0F) / std::max(1 - bloom.share, 0.02F);
        };
        cover[slice::colour * count + i] =
            roots_of({leaves(&Rgb::r), leaves(&Rgb::g), leaves(&Rgb::b)}, map.texels[i].thickness);
        cover[slice::habit * count + i] = {to_byte(lawn), to_byte(map.ground_blends[i]), 0, 0};
        cover[slice::bloom * count + i] = roots_of(bloom.colour, std::sqrt(bloom.share));
    }
}

/// From the top down, each layer takes its weight of what is left. So the weights of a splat map, which add up to 1,
/// stay as they are, and a full weight hides all that is under it.
void add_shares(std::span<Texel> cover, const Surface& surface, Size2 size, std::uint32_t samples,
                std::span<const LayerId> painted) {
    const Rect rect = surface.bounds();
    const Vec2d stride{(rect.max.x - rect.min.x) / (size.x * samples), (rect.max.z - rect.min.z) / (size.z * samples)};
    const std::size_t count = std::size_t{size.x} * size.z;
    for (std::uint32_t index = 0; index < count && !painted.empty(); ++index) {
        const Size2 first{index % size.x * samples, index / size.x * samples};
        float left = 1;
        for (std::size_t layer = painted.size(); layer-- > 0 && left > 0;) {
            float weight = 0;
            for (std::uint32_t z = first.z; z < first.z + samples; ++z) {
                for (std::uint32_t x = first.x; x < first.x + samples; ++x)
                    weight += surface.weight_at(painted[layer],
                                                {rect.min.x + (x + 0.5) * stride.x, rect.min.z + (z + 0.5) * stride.z});
            }
            const float share = std::min(weight / static_cast<float>(samples * samples), left);
            cover[(slice::shares + layer / 4) * count + index][layer % 4] = to_byte(share);
            left -= share;
        }
    }
}

}  // namespace

int cover_slices(std::size_t painted) { return slice::shares + static_cast<int>((painted + 3) / 4); }

GroundTexels ground_texels(const GroundSource& ground, const Canopy* canopy, const Clipmap& clipmap, int level,
                           const PostRect& posts, std::span<const LayerId> painted) {
    const std::int64_t step = std::int64_t{1} << level;
    const bool is_fine = clipmap.fineness() > 0;
    // Between the posts a texel is the mean of several samples a side, so that a thin line fades and doesn't break.
    const int samples = is_fine ? static_cast<int>(std::min<std::int64_t>(step, 4)) : 1;
    // Slopes and holes look at the neighbours, hence the border.
    PostWindow window{(posts.min_x - 1) * step, (posts.min_z - 1) * step, step, posts.columns() * samples + 2,
                      posts.rows() * samples + 2};
    if (is_fine) {
        window.fineness = clipmap.fineness() + 1;
        window.step = 2 * step / samples;
        window.first_x = (2 * posts.min_x - 1) * step - window.step / 2;
        window.first_z = (2 * posts.min_z - 1) * step - window.step / 2;
    }
    const GroundPosts source = ground.fill(window);
    const Size2 size{static_cast<std::uint32_t>(posts.columns()), static_cast<std::uint32_t>(posts.rows())};
    GroundTexels texels;
    if (!is_fine) add_heights(texels, source, size);
    texels.cover.resize(std::size_t{size.x} * size.z * static_cast<std::size_t>(cover_slices(painted.size())));

    const GroundLayout& layout = clipmap.layout();
    const Vec2d spacing{layout.spacing_x * static_cast<double>(step), layout.spacing_z * static_cast<double>(step)};
    const auto corner = [&](std::int64_t x, std::int64_t z) {
        return Vec2d{layout.origin_x + (static_cast<double>(x) - 0.5) * spacing.x,
                     layout.origin_z + (static_cast<double>(z) - 0.5) * spacing.z};
    };
    const auto side = static_cast<std::uint32_t>(samples);
    const LevelSurface surface(source, {corner(posts.min_x, posts.min_z), corner(posts.max_x, posts.max_z)},
                               {size.x * side, size.z * side}, !is_fine && level >= 2);
    add_shares(texels.cover, surface, size, side, painted);
    if (canopy == nullptr) return texels;
    const Result<FarMap> map = canopy->bake_far_map({.rect = surface.bounds(),
                                                     .size = size,
                                                     .ground = &surface,
                                                     .ground_spacing = std::max(spacing.x, spacing.z) / samples,
                                                     .max_samples = 4,
                                                     .drifts = true});
    if (!map) throw std::runtime_error(map.error().message);  // only for want of memory
    add_grass(texels.cover, *map);
    return texels;
}

}  // namespace sward::viewer
