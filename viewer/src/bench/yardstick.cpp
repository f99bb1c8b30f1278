#include "bench/yardstick.hpp"

#include <algorithm>
#include <cmath>

namespace sward::viewer {
namespace {

constexpr LayerId grass_layer{0};
constexpr Range heights{-16, 16};

Result<std::shared_ptr<const Heightfield>> make_chunk(const YardstickLayout& layout, Vec2d origin) {
    struct Arrays {
        std::vector<std::uint16_t> heights;
        std::vector<std::uint8_t> weights;
    };
    const auto arrays = std::make_shared<Arrays>();
    const double scale = (heights.max - heights.min) / 65535;
    const std::uint32_t posts = layout.quads_per_chunk + 1;
    for (std::uint32_t j = 0; j < posts; ++j) {
        for (std::uint32_t i = 0; i < posts; ++i) {
            const double height = yardstick_height(origin.x + i * layout.spacing, origin.z + j * layout.spacing);
            arrays->heights.push_back(static_cast<std::uint16_t>(std::lround((height - heights.min) / scale)));
        }
    }
    const std::uint32_t texels = layout.quads_per_chunk * layout.texels_per_quad + 1;
    const double texel = layout.spacing / layout.texels_per_quad;
    for (std::uint32_t j = 0; j < texels; ++j) {
        for (std::uint32_t i = 0; i < texels; ++i)
            arrays->weights.push_back(yardstick_weight(origin.x + i * texel, origin.z + j * texel));
    }
    return Heightfield::create({.origin = origin,
                                .spacing = {layout.spacing, layout.spacing},
                                .posts = {posts, posts},
                                .heights = Samples<std::uint16_t>{arrays->heights},
                                .height_scale = scale,
                                .height_offset = heights.min,
                                .layers = {{grass_layer, {texels, texels}, {arrays->weights}}},
                                .owner = arrays});
}

}  // namespace

double yardstick_height(double x, double z) {
    return 12 * std::sin(x * 0.05) * std::cos(z * 0.04) + 2 * std::sin(x * 0.3 + z * 0.2);
}

std::uint8_t yardstick_weight(double x, double z) {
    return static_cast<std::uint8_t>(std::clamp(200 + 150 * std::sin(x * 0.11) * std::sin(z * 0.13), 0.0, 255.0));
}

Result<Yardstick> Yardstick::create(const YardstickLayout& layout) {
    Yardstick yardstick{.grid = {.seed = 1}, .type = {.name = "grass", .layer = grass_layer}};
    const Variety& blades =
        yardstick.type.varieties.emplace_back(Variety{.name = "blades", .density = 64.0, .slope = {0, 45}});
    Result<Placement> placement = make_placement(yardstick.grid, yardstick.type, blades);
    if (!placement) return placement.error();
    yardstick.placement = *placement;

    const double side = layout.quads_per_chunk * layout.spacing;
    for (std::uint32_t j = 0; j < layout.chunks_per_side; ++j) {
        for (std::uint32_t i = 0; i < layout.chunks_per_side; ++i) {
            Result<std::shared_ptr<const Heightfield>> chunk = make_chunk(layout, {i * side, j * side});
            if (!chunk) return chunk.error();
            yardstick.chunks.push_back(*chunk);
        }
    }
    yardstick.for_each_cell([&](const Heightfield& chunk, Cell cell) {
        yardstick.candidates += static_cast<double>(count_candidates(yardstick.placement, cell, chunk.bounds()));
    });
    return yardstick;
}

std::uint64_t Yardstick::build_all(const PatchOptions& options) const {
    std::uint64_t placed = 0;
    for_each_cell([&](const Heightfield& chunk, Cell cell) {
        placed += build_patch(placement, chunk, cell, options).instances.size();
    });
    return placed;
}

}  // namespace sward::viewer
