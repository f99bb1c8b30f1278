#include "ground/diff.hpp"

#include <algorithm>
#include <cstring>

#include "ground/posts.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

template <class Differs>
bool any_sample(const Window& window, Differs differs) {
    for (std::int32_t j = window.z.begin; j < window.z.end; ++j) {
        for (std::int32_t i = window.x.begin; i < window.x.end; ++i) {
            if (differs(i, j)) return true;
        }
    }
    return false;
}

/// Compares bits, so a NaN equals itself.
template <class T>
bool same_bytes(const Samples<T>& a, const Samples<T>& b, const Window& window) {
    if (a.values.data() == b.values.data() && a.stride == b.stride && a.row_stride == b.row_stride) return true;
    const auto differ = [&](std::int32_t i, std::int32_t j, std::size_t count) {
        return std::memcmp(&sample_at(a, i, j), &sample_at(b, i, j), count * sizeof(T)) != 0;
    };
    if (a.stride != 1 || b.stride != 1) return !any_sample(window, [&](auto i, auto j) { return differ(i, j, 1); });
    const auto row = static_cast<std::size_t>(window.x.size());
    return !any_sample({{window.x.begin, window.x.begin + 1}, window.z},
                       [&](auto i, auto j) { return differ(i, j, row); });
}

bool same_stored_heights(const HeightfieldDesc& a, const HeightfieldDesc& b, const Window& posts) {
    if (a.height_scale != b.height_scale || a.height_offset != b.height_offset) return false;
    return std::visit(
        [&]<class Kind>(const Kind& heights) {
            const Kind* others = std::get_if<Kind>(&b.heights);
            return others != nullptr && same_bytes(heights, *others, posts);
        },
        a.heights);
}

bool heights_differ(const Posts& a, const Posts& b, const Window& posts) {
    if (same_stored_heights(a.desc, b.desc, posts)) return false;
    const auto steps = [](double height) { return is_finite(height) ? to_steps(height) : INT32_MIN; };
    return any_sample(posts, [&](auto i, auto j) { return steps(a.height(i, j)) != steps(b.height(i, j)); });
}

bool holes_differ(const Posts& a, const Posts& b, Window posts) {
    const bool in_a = !a.desc.holes.values.empty();
    const bool in_b = !b.desc.holes.values.empty();
    --posts.x.end;
    --posts.z.end;
    if (in_a == in_b && (!in_a || same_bytes(a.desc.holes, b.desc.holes, posts))) return false;
    return any_sample(posts, [&](auto i, auto j) { return a.marked_as_hole(i, j) != b.marked_as_hole(i, j); });
}

/// A layer that a surface lacks is all zeros.
bool weights_differ(const Layer* a, const Layer* b, const Grid& grid, Cell cell, const Window& steps) {
    const auto texels = [&](const Layer& layer) { return LayerFootprint::of(layer, grid, cell).texels_under(steps); };
    if (a != nullptr && b != nullptr && a->x == b->x && a->z == b->z)
        return !same_bytes(a->weights, b->weights, texels(*a));
    const auto painted = [&](const Layer* layer) {
        return layer != nullptr && any_sample(texels(*layer), [&](auto i, auto j) { return layer->texel(i, j) != 0; });
    };
    return painted(a) || painted(b);
}

/// The cells that a closed rectangle, grown by a margin, shares with a surface.
CellRange cells_near(const Grid& grid, const Rect& rect, Vec2d margin, const Rect& bounds) {
    return cells_in(grid,
                    {{std::max(rect.min.x - margin.x, bounds.min.x), std::max(rect.min.z - margin.z, bounds.min.z)},
                     {std::min(rect.max.x + margin.x, bounds.max.x), std::min(rect.max.z + margin.z, bounds.max.z)}});
}

/// How far a changed sample is felt.
Vec2d reach_of(const Posts& posts) {
    Vec2d reach = posts.desc.spacing;
    for (const Layer& layer : posts.layers)
        reach = {std::max(reach.x, layer.x.spacing), std::max(reach.z, layer.z.spacing)};
    return reach;
}

SurfaceDiff exact_diff(const Grid& grid, const Posts& before, const Posts& after, const CellRange& cells) {
    SurfaceDiff result;
    for (const Layer& layer : after.layers) result.layers.push_back({layer.id});
    for (const Layer& layer : before.layers) {
        if (after.find(layer.id) == nullptr) result.layers.push_back({layer.id});
    }
    // In the order in which cells sort.
    for (Cell cell = cells.min; cell.x < cells.max.x; ++cell.x) {
        for (cell.z = cells.min.z; cell.z < cells.max.z; ++cell.z) {
            const Footprint footprint = Footprint::of(after, grid, cell);
            if (footprint.steps.empty()) continue;
            if (heights_differ(before, after, footprint.posts) || holes_differ(before, after, footprint.posts)) {
                result.ground.push_back(cell);
            }
            for (SurfaceDiff::LayerCells& layer : result.layers) {
                if (weights_differ(before.find(layer.layer), after.find(layer.layer), grid, cell, footprint.steps)) {
                    layer.cells.push_back(cell);
                }
            }
        }
    }
    std::erase_if(result.layers, [](const SurfaceDiff::LayerCells& layer) { return layer.cells.empty(); });
    return result;
}

}  // namespace

bool SurfaceDiff::empty() const {
    return !everything && (named.min.x >= named.max.x || named.min.z >= named.max.z) && ground.empty() &&
           layers.empty();
}

bool SurfaceDiff::dirties(const Placement& placement, Cell cell) const {
    if (everything || named.contains(cell) || std::ranges::binary_search(ground, cell)) return true;
    return std::ranges::any_of(layers, [&](const LayerCells& changed) {
        const bool used =
            placement.layer == changed.layer || std::ranges::count(placement.suppressed_by, changed.layer) > 0;
        return used && std::ranges::binary_search(changed.cells, cell);
    });
}

SurfaceDiff diff(const Grid& grid, const Surface& before, const Surface& after, const std::optional<Rect>& changed) {
    if (&before == &after) return {};
    const Rect bounds = after.bounds();
    const Heightfield* old_field = before.as_heightfield();
    const Heightfield* new_field = after.as_heightfield();
    if (old_field != nullptr && new_field != nullptr) {
        const Posts& a = old_field->posts();
        const Posts& b = new_field->posts();
        if (a.x != b.x || a.z != b.z || a.desc.triangulation != b.desc.triangulation) return {.everything = true};
        return exact_diff(grid, a, b, cells_near(grid, changed.value_or(bounds), reach_of(b), bounds));
    }
    if (!changed || before.bounds() != bounds || old_field != new_field) return {.everything = true};
    constexpr double hair = 1e-6;
    return {.named = cells_near(grid, *changed, {hair, hair}, bounds)};
}

}  // namespace sward::detail
