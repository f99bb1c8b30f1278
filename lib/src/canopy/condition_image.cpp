#include "canopy/condition_image.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "canopy/byte_stream.hpp"
#include "support/rectangles.hpp"

namespace sward::detail {
namespace {

class ImagePainter {
public:
    ImagePainter(ConditionMap& map, const ConditionImage& image, const ImagePaint& paint)
        : map_(map),
          change_(map),
          image_(image),
          paint_(paint),
          channels_(paint.kind == EditKind::tint ? 4 : 1),
          texels_(texels_in(image.rect)),
          pixel_{(image.rect.max.x - image.rect.min.x) / image.size.x,
                 (image.rect.max.z - image.rect.min.z) / image.size.z},
          // Four steps from one pixel to the next look smooth, and keep a tile's states few.
          block_(static_cast<std::int32_t>(std::bit_floor(static_cast<std::uint32_t>(
              std::clamp(std::min(pixel_.x, pixel_.z) * condition_texels_per_metre / 4, 1.0, 16.0))))) {}

    void paint() && {
        change_.take_the_lead(checksum_of(std::as_bytes(image_.pixels)));
        ++change_.header().version.edits;
        change_.break_log();
        paint_tiles(tiles_over(texels_));
        change_.commit();
    }

private:
    using Pixel = std::array<float, 4>;
    using Values = std::array<std::int64_t, tile_texels>;
    static constexpr std::int64_t unpainted = -1;

    Pixel pixel_at(std::int32_t x, std::int32_t z) const {
        const std::uint8_t* const p = &image_.pixels[channels_ * (std::size_t{image_.size.x} * z + x)];
        if (channels_ == 1) return {0, 0, 0, static_cast<float>(p[0])};
        // Multiplied by alpha, so that a clear pixel's colour doesn't bleed.
        const auto alpha = static_cast<float>(p[3]);
        const auto root = [alpha](std::uint8_t byte) { return std::sqrt(linear_from_srgb(byte)) * alpha; };
        return {root(p[0]), root(p[1]), root(p[2]), alpha};
    }

    /// As a ConditionEdit has it.
    std::uint32_t value_of(const Pixel& pixel) const {
        const auto whole = [](double value) { return static_cast<std::uint32_t>(std::floor(value + 0.5)); };
        const auto [black, white] = paint_.values;
        const double value = black + (white - black) * pixel[3] / 255;
        if (paint_.kind == EditKind::height_scale) return whole(100 * value);
        if (paint_.kind == EditKind::dryness) return whole(255 * value);
        return whole(pixel[0] * white) | whole(pixel[1] * white) << 8 | whole(pixel[2] * white) << 16 |
               whole(255 * value) << 24;
    }

    std::uint32_t neutral() const { return paint_.kind == EditKind::height_scale ? 100 : 0; }

    /// In pixels from the centre of the first, for a place in texels.
    Vec2d pixel_place(double x, double z) const {
        return {
            std::clamp((x / condition_texels_per_metre - image_.rect.min.x) / pixel_.x - 0.5, 0.0, image_.size.x - 1.0),
            std::clamp((z / condition_texels_per_metre - image_.rect.min.z) / pixel_.z - 0.5, 0.0,
                       image_.size.z - 1.0)};
    }

    static Cell rounded_down(Vec2d at) { return {static_cast<std::int32_t>(at.x), static_cast<std::int32_t>(at.z)}; }
    static Cell rounded_up(Vec2d at) { return rounded_down({std::ceil(at.x), std::ceil(at.z)}); }

    std::uint32_t value_at(double x, double z) const {
        const Vec2d at = pixel_place(x, z);
        const Cell low = rounded_down(at);
        const Cell high = rounded_up(at);
        const auto between = [](Pixel a, const Pixel& b, double share) {
            for (std::size_t i = 0; i < a.size(); ++i) a[i] = glsl::mix(a[i], b[i], static_cast<float>(share));
            return a;
        };
        return value_of(between(between(pixel_at(low.x, low.z), pixel_at(high.x, low.z), at.x - low.x),
                                between(pixel_at(low.x, high.z), pixel_at(high.x, high.z), at.x - low.x),
                                at.z - low.z));
    }

    /// The value of all that is under some tiles, if it is one.
    std::optional<std::uint32_t> even_value(const CellRange& tiles) const {
        constexpr double side = condition_tile_side;
        const Cell low = rounded_down(pixel_place(tiles.min.x * side, tiles.min.z * side));
        const Cell high = rounded_up(pixel_place(tiles.max.x * side, tiles.max.z * side));
        const std::uint32_t value = value_of(pixel_at(low.x, low.z));
        for (std::int32_t z = low.z; z <= high.z; ++z) {
            for (std::int32_t x = low.x; x <= high.x; ++x) {
                if (value_of(pixel_at(x, z)) != value) return std::nullopt;
            }
        }
        return value;
    }

    /// Halves the range until it is even, so that a blank part of an image costs only its pixels.
    void paint_tiles(const CellRange& tiles) {
        if (is_empty(tiles)) return;
        const std::optional<std::uint32_t> even = even_value(tiles);
        const Cell size{tiles.max.x - tiles.min.x, tiles.max.z - tiles.min.z};
        if (even == neutral()) {
            for (const Cell place : map_.places(tiles)) paint_tile(place, even);
        } else if (even || size == Cell{1, 1}) {
            for_each_cell(tiles, [&](Cell place) { paint_tile(place, even); });
        } else if (size.x > size.z) {
            paint_tiles({tiles.min, {tiles.min.x + size.x / 2, tiles.max.z}});
            paint_tiles({{tiles.min.x + size.x / 2, tiles.min.z}, tiles.max});
        } else {
            paint_tiles({tiles.min, {tiles.max.x, tiles.min.z + size.z / 2}});
            paint_tiles({{tiles.min.x, tiles.min.z + size.z / 2}, tiles.max});
        }
    }

    LayerWords painted_layer(LayerView old, const Values* values) const {
        TexelIndices before;
        old.unpack(before);
        const auto value_in = [values](std::uint32_t texel) { return values ? (*values)[texel] : unpainted; };
        LayerBuilder builder(tile_texels);
        TexelIndices after;
        for (std::uint32_t texel = 0; texel < tile_texels; ++texel) {
            const std::int64_t value = value_in(texel);
            const auto repeats = [&](std::uint32_t back) {
                return texel >= back && before[texel - back] == before[texel] && value_in(texel - back) == value;
            };
            if (repeats(1) || repeats(condition_tile_side)) {
                after[texel] = after[texel - (repeats(1) ? 1 : condition_tile_side)];
            } else {
                const TexelState state = old.state(before[texel]);
                after[texel] = builder.add(
                    value == unpainted ? state : with_value(state, paint_.kind, static_cast<std::uint32_t>(value)));
            }
        }
        return builder.finish(after);
    }

    void paint_tile(Cell place, std::optional<std::uint32_t> even) {
        const Cell corner{place.x * condition_tile_side, place.z * condition_tile_side};
        const CellRange all{corner, {corner.x + condition_tile_side, corner.z + condition_tile_side}};
        const CellRange inside = common(all, texels_);
        Values values;
        values.fill(unpainted);
        for (std::int32_t z = corner.z; z < all.max.z; z += block_) {
            for (std::int32_t x = corner.x; x < all.max.x; x += block_) {
                const std::uint32_t value = even ? *even : value_at(x + block_ / 2.0, z + block_ / 2.0);
                for_each_cell(common(inside, {{x, z}, {x + block_, z + block_}}),
                              [&](Cell texel) { values[index_in(all, texel)] = value; });
            }
        }
        const auto painted = [&](LayerView old, bool is_named) {
            return painted_layer(old, is_named ? &values : nullptr);
        };
        change_.put(place, with_layers(map_.tile(place), paint_.types, painted), change_.header().version.edits);
    }

    const ConditionMap& map_;
    ConditionMap::Transaction change_;
    const ConditionImage& image_;
    const ImagePaint& paint_;
    std::size_t channels_;
    CellRange texels_;
    Vec2d pixel_;         // metres
    std::int32_t block_;  // texels along a side of those that share a value
};

}  // namespace

void paint_image(ConditionMap& map, const ConditionImage& image, const ImagePaint& paint) {
    ImagePainter(map, image, paint).paint();
}

}  // namespace sward::detail
