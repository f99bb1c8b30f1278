#include "ground/layer.hpp"

#include "sward/detail/finite.hpp"

namespace sward::detail {

float Layer::weight_at(Vec2d point, const std::optional<ValueBand>& band) const {
    if (is_nan(point.x) || is_nan(point.z)) return 0;
    return weight_at(x.locate(point.x), z.locate(point.z), band);
}

const Layer* find_layer(std::span<const Layer> layers, LayerId id) {
    const auto found = std::ranges::find(layers, id, &Layer::id);
    return found == layers.end() ? nullptr : &*found;
}

void add_layer(Checks& checks, const LayerFrame& frame, LayerDesc& layer, std::vector<Layer>& layers) {
    // The finest keeps a 64 m cell's texel positions in 16.16 fixed point; the coarsest spans the whole world.
    constexpr Range texel_spacing{0.004, 4 * limits::max_coordinate};
    const std::string name = "layer " + std::to_string(static_cast<std::uint32_t>(layer.id));
    checks.require(find_layer(layers, layer.id) == nullptr, name + " is given twice");
    const bool centred = layer.alignment == LayerAlignment::texel_centres;
    const bool free = layer.alignment == LayerAlignment::free;
    checks.require(centred || free || layer.alignment == LayerAlignment::posts,
                   name + "'s alignment is not one of the known kinds");
    checks.within(name + "'s size", Vec2d{1.0 * layer.size.x, 1.0 * layer.size.z},
                  {centred ? 3.0
                   : free  ? 1.0
                           : 2.0,
                   side_range.max});
    if (!checks.status()) return;
    settle(checks, name + "'s weights", layer.weights, layer.size);

    Vec2d origin = layer.origin;
    Vec2d spacing = layer.spacing;
    if (!free) {
        // The ratio comes first: it rounds alike for chunks of any size.
        const std::uint32_t spare = centred ? 2 : 1;
        spacing = {frame.spacing.x * (1.0 * frame.quads.x / (layer.size.x - spare)),
                   frame.spacing.z * (1.0 * frame.quads.z / (layer.size.z - spare))};
        origin = centred ? Vec2d{frame.origin.x - spacing.x / 2, frame.origin.z - spacing.z / 2} : frame.origin;
    }
    checks.within(name + "'s texel spacing", spacing, texel_spacing);
    checks.within(name + "'s origin", origin, {-2 * limits::max_coordinate, 2 * limits::max_coordinate});
    if (!checks.status()) return;
    layers.push_back({layer.id, Lattice::of(origin.x, spacing.x, layer.size.x),
                      Lattice::of(origin.z, spacing.z, layer.size.z),
                      SampleView<std::uint8_t>::of(layer.weights, layer.size)});
}

LayerFootprint LayerFootprint::of(const Layer& layer, const Grid& grid, Cell cell, std::optional<ValueBand> band) {
    const Vec2d corner = cell_rect(grid, cell).min;
    LayerFootprint footprint{&layer, layer.x.across(corner.x, grid.cell_size), layer.z.across(corner.z, grid.cell_size),
                             band};
    footprint.x.axis.base += texel_rounding;
    footprint.z.axis.base += texel_rounding;
    return footprint;
}

Window LayerFootprint::texels_under(const Window& steps) const {
    const auto last = [](const CellAxis& along, Interval range) {
        const bool on_texel = (along.axis.at(range.end - 1) >> 9 & 127) == 0;
        return along.index_at(range.end - 1) + (on_texel ? 0 : 1);
    };
    return {{layer->clamp_x(x.index_at(steps.x.begin)), layer->clamp_x(last(x, steps.x)) + 1},
            {layer->clamp_z(z.index_at(steps.z.begin)), layer->clamp_z(last(z, steps.z)) + 1}};
}

}  // namespace sward::detail
