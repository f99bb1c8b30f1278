#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ground/interpolation.hpp"
#include "ground/lattice.hpp"
#include "ground/sample_view.hpp"
#include "support/checks.hpp"

namespace sward::detail {

/// What a stored value weighs, 0 to 255.
constexpr std::uint8_t weight_in(const std::optional<ValueBand>& band, std::uint8_t value) {
    if (!band) return value;
    return value >= band->min && value <= band->max ? 255 : 0;
}

/// A checked LayerDesc.
struct Layer {
    LayerId id{};
    Lattice x;
    Lattice z;
    SampleView<std::uint8_t> weights;

    std::int32_t clamp_x(std::int32_t i) const { return std::clamp(i, 0, static_cast<std::int32_t>(x.samples) - 1); }
    std::int32_t clamp_z(std::int32_t j) const { return std::clamp(j, 0, static_cast<std::int32_t>(z.samples) - 1); }
    /// The outermost texels extend for ever.
    std::uint8_t texel(std::int32_t i, std::int32_t j) const { return sample_at(weights, clamp_x(i), clamp_z(j)); }
    Corners corners(std::int32_t i, std::int32_t j, const std::optional<ValueBand>& band) const {
        return {weight_in(band, texel(i, j)), weight_in(band, texel(i + 1, j)), weight_in(band, texel(i, j + 1)),
                weight_in(band, texel(i + 1, j + 1))};
    }
    /// 0 to 1.
    float weight_at(Vec2d point, const std::optional<ValueBand>& band) const;
    float weight_at(Lattice::Position along_x, Lattice::Position along_z, const std::optional<ValueBand>& band) const {
        const auto [i, s] = along_x;
        const auto [j, t] = along_z;
        const Corners w = corners(i, j, band);
        if ((w[0] | w[1] | w[2] | w[3]) == 0) return 0;
        return static_cast<float>(((w[0] + (w[1] - w[0]) * s) * (1 - t) + (w[2] + (w[3] - w[2]) * s) * t) / 255);
    }
};

/// Null if there is none.
const Layer* find_layer(std::span<const Layer> layers, LayerId id);

/// The rectangle that layers are aligned to, as so many squares of one size.
struct LayerFrame {
    Vec2d origin;
    Vec2d spacing;
    Size2 quads;
};

/// Checks a layer and fills in its row stride. It is added unless a check has failed.
void add_layer(Checks& checks, const LayerFrame& frame, LayerDesc& layer, std::vector<Layer>& layers);

inline constexpr Range side_range{2, 1 << 20};  // in samples

/// Checks that an array is large enough, and fills in its row stride.
template <class T>
void settle(Checks& checks, const std::string& name, Samples<T>& samples, Size2 size) {
    if (samples.stride == 0) return checks.fail(name + " have a stride of 0");
    if (samples.row_stride == 0) samples.row_stride = samples.stride * size.x;
    // In doubles, so that an absurd stride can't wrap around.
    const double needed =
        static_cast<double>(samples.stride) * (size.x - 1) + static_cast<double>(samples.row_stride) * (size.z - 1) + 1;
    if (static_cast<double>(samples.values.size()) < needed) {
        checks.fail(name + " hold " + std::to_string(samples.values.size()) + " values, but " + std::to_string(size.x) +
                    " x " + std::to_string(size.z) + " samples need " + text_of(needed));
    }
}

/// Where a cell lies among a layer's texels.
struct LayerFootprint {
    const Layer* layer = nullptr;
    CellAxis x;
    CellAxis z;
    std::optional<ValueBand> band;

    static LayerFootprint of(const Layer& layer, const Grid& grid, Cell cell, std::optional<ValueBand> band = {});

    std::int32_t weight_at(std::int32_t step_x, std::int32_t step_z) const {
        return weight_between(layer->corners(x.index_at(step_x), z.index_at(step_z), band), x.axis.at(step_x),
                              z.axis.at(step_z));
    }
    /// What a texel inside the layer weighs, 0 to 255.
    std::uint8_t texel(std::int32_t i, std::int32_t j) const {
        return weight_in(band, sample_at(layer->weights, i, j));
    }
    /// The texels that count towards the weight at some steps.
    Window texels_under(const Window& steps) const;
};

}  // namespace sward::detail
