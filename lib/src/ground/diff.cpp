#include "ground/diff.hpp"

#include <algorithm>
#include <cstring>

#include "ground/outline.hpp"
#include "ground/posts.hpp"
#include "ground/type_weight.hpp"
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
bool same_bytes(const SampleView<T>& a, const SampleView<T>& b, const Window& window) {
    if (a == b) return true;
    const auto differ = [&](std::int32_t i, std::int32_t j, std::size_t count) {
        return std::memcmp(&sample_at(a, i, j), &sample_at(b, i, j), count * sizeof(T)) != 0;
    };
    if (a.stride != 1 || b.stride != 1) return !any_sample(window, [&](auto i, auto j) { return differ(i, j, 1); });
    const auto row = static_cast<std::size_t>(window.x.size());
    return !any_sample({{window.x.begin, window.x.begin + 1}, window.z},
                       [&](auto i, auto j) { return differ(i, j, row); });
}

bool same_stored_heights(const Posts& a, const Posts& b, const Window& posts) {
    if (a.desc.height_scale != b.desc.height_scale || a.desc.height_offset != b.desc.height_offset) return false;
    return std::visit(
        [&]<class Kind>(const Kind& heights) {
            const Kind* others = std::get_if<Kind>(&b.heights);
            return others != nullptr && same_bytes(heights, *others, posts);
        },
        a.heights);
}

bool heights_differ(const Posts& a, const Posts& b, const Window& posts) {
    if (same_stored_heights(a, b, posts)) return false;
    const auto steps = [](double height) { return is_finite(height) ? to_steps(height) : INT32_MIN; };
    return any_sample(posts, [&](auto i, auto j) { return steps(a.height(i, j)) != steps(b.height(i, j)); });
}

bool holes_differ(const Posts& a, const Posts& b, Window posts) {
    const bool in_a = !a.desc.holes.values.empty();
    const bool in_b = !b.desc.holes.values.empty();
    --posts.x.end;
    --posts.z.end;
    if (in_a == in_b && (!in_a || same_bytes(a.holes, b.holes, posts))) return false;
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

}  // namespace

Vec2d reach_of_a_sample(const Surface& before, const Surface& after) {
    Vec2d reach{hair, hair};
    const auto widen = [&reach](const Lattice& x, const Lattice& z) {
        reach = {std::max(reach.x, x.spacing), std::max(reach.z, z.spacing)};
    };
    for (const Heightfield* field : {before.as_heightfield(), after.as_heightfield()}) {
        if (field == nullptr) continue;
        widen(field->posts().x, field->posts().z);
        for (const Layer& layer : field->posts().layers) widen(layer.x, layer.z);
    }
    return reach;
}

bool CellChange::dirties(const Placement& placement) const {
    bool dirty = ground;
    for_each_layer(placement, [&](const LayerBand& read, std::int32_t /*sign*/) {
        dirty |= std::ranges::count(layers, read.layer) > 0;
    });
    return dirty;
}

SurfaceDiff::SurfaceDiff(const Grid& grid, const Surface& before, const Surface& after, const Rect& bounds,
                         std::span<const Rect> changed)
    : grid_(grid) {
    if (&before == &after) return;
    const Heightfield* old_field = before.as_heightfield();
    const Heightfield* new_field = after.as_heightfield();
    bool comparable = old_field == nullptr && new_field == nullptr;
    if (old_field != nullptr && new_field != nullptr) {
        const Posts& a = old_field->posts();
        const Posts& b = new_field->posts();
        comparable = a.x == b.x && a.z == b.z && a.desc.triangulation == b.desc.triangulation;
        if (comparable) {
            before_ = &a;
            after_ = &b;
        }
    }
    if (!comparable || changed.empty()) changed = {&bounds, 1};
    const Vec2d margin = reach_of_a_sample(before, after);
    for (const Rect& rect : changed) reach_.push_back(cells_near(grid, rect, margin, bounds));
}

double SurfaceDiff::samples_per_cell() const {
    if (after_ == nullptr) return 1;
    const auto across = [this](const Lattice& lattice) { return grid_.cell_size / lattice.spacing + 2; };
    double samples = across(after_->x) * across(after_->z);
    for (const Layer& layer : after_->layers) samples += across(layer.x) * across(layer.z);
    return samples;
}

CellChange SurfaceDiff::at(Cell cell) const {
    if (std::ranges::none_of(reach_, [cell](const CellRange& range) { return range.contains(cell); })) return {};
    if (after_ == nullptr) return {.ground = true};
    const PostsFootprint footprint = PostsFootprint::of(*after_, grid_, cell);
    if (footprint.steps.empty()) return {};
    if (heights_differ(*before_, *after_, footprint.posts) || holes_differ(*before_, *after_, footprint.posts)) {
        return {.ground = true};
    }
    CellChange change;
    const auto compare = [&](LayerId id) {
        if (weights_differ(before_->find(id), after_->find(id), grid_, cell, footprint.steps)) {
            change.layers.push_back(id);
        }
    };
    for (const Layer& layer : after_->layers) compare(layer.id);
    for (const Layer& layer : before_->layers) {
        if (after_->find(layer.id) == nullptr) compare(layer.id);
    }
    return change;
}

}  // namespace sward::detail
