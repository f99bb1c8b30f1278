#include "ground/posts.hpp"

#include <limits>

#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

Range joined(Range a, Range b) { return {std::min(a.min, b.min), std::max(a.max, b.max)}; }

template <class T>
Range scan(const Posts& posts, const Samples<T>& heights, const Window& window) {
    T least = std::numeric_limits<T>::max();
    T most = std::numeric_limits<T>::lowest();
    for (std::int32_t j = window.z.begin; j < window.z.end; ++j) {
        for (std::int32_t i = window.x.begin; i < window.x.end; ++i) {
            const T value = sample_at(heights, i, j);
            if (!is_finite(value)) continue;
            least = std::min(least, value);
            most = std::max(most, value);
        }
    }
    if (least > most) return no_heights;
    const double a = posts.metres(least);
    const double b = posts.metres(most);
    return {std::min(a, b), std::max(a, b)};
}

Range scan(const Posts& posts, const Window& window) {
    return std::visit([&](const auto& heights) { return scan(posts, heights, window); }, posts.desc.heights);
}

std::int32_t squares_in(std::int32_t posts) { return (posts - 2) / Posts::summary_side + 1; }

/// Calls `visit` with the index and the posts of each of the fewest squares of the summary that cover a window.
template <class Visitor>
void for_each_square(const Posts& posts, const Window& window, Visitor visit) {
    if (window.empty()) return;
    constexpr std::int32_t side = Posts::summary_side;
    const Window all = posts.all();
    const auto covering = [](Interval part, Interval whole) {
        const std::int32_t first = std::min(part.begin, whole.end - 2) / side;
        return Interval{first, std::max(first + 1, squares_in(part.end))};
    };
    const Window squares{covering(window.x, all.x), covering(window.z, all.z)};
    for (std::int32_t j = squares.z.begin; j < squares.z.end; ++j) {
        for (std::int32_t i = squares.x.begin; i < squares.x.end; ++i) {
            visit(static_cast<std::size_t>(j) * static_cast<std::size_t>(squares_in(all.x.end)) +
                      static_cast<std::size_t>(i),
                  Window{{i * side, (i + 1) * side + 1}, {j * side, (j + 1) * side + 1}} & all);
        }
    }
}

Interval posts_between(const Lattice& lattice, double from, double to) {
    const double last = lattice.samples - 1;
    const double begin = std::floor(lattice.position_of(from));
    const double end = std::ceil(lattice.position_of(to));
    if (!(begin <= last && end >= 0)) return {};
    return {static_cast<std::int32_t>(std::max(begin, 0.0)), static_cast<std::int32_t>(std::min(end, last)) + 1};
}

}  // namespace

std::optional<std::array<double, 4>> Posts::quad(std::int32_t i, std::int32_t j) const {
    const std::array corners{height(i, j), height(i + 1, j), height(i, j + 1), height(i + 1, j + 1)};
    if (marked_as_hole(i, j) || !is_finite(corners[0] + corners[1] + corners[2] + corners[3])) return std::nullopt;
    return corners;
}

const Layer* Posts::find(LayerId id) const {
    const auto found = std::ranges::find(layers, id, &Layer::id);
    return found == layers.end() ? nullptr : &*found;
}

Window Posts::posts_under(const Rect& rect) const {
    return {posts_between(x, rect.min.x, rect.max.x), posts_between(z, rect.min.z, rect.max.z)};
}

Range Posts::height_range(const Window& posts) const {
    Range range = no_heights;
    for_each_square(*this, posts, [&](std::size_t index, const Window& square) {
        const Window part = square & posts;
        const bool whole = part.x.size() == square.x.size() && part.z.size() == square.z.size();
        range = joined(range, whole ? summary[index] : scan(*this, part));
    });
    return range;
}

void Posts::summarise(const Window& posts) {
    summary.resize(static_cast<std::size_t>(squares_in(all().x.end)) *
                   static_cast<std::size_t>(squares_in(all().z.end)));
    // A post on a square's edge is in its neighbour too.
    const Window around = Window{{posts.x.begin - 1, posts.x.end + 1}, {posts.z.begin - 1, posts.z.end + 1}} & all();
    for_each_square(*this, around,
                    [&](std::size_t index, const Window& square) { summary[index] = scan(*this, square); });
}

Footprint Footprint::of(const Posts& posts, const Grid& grid, Cell cell) {
    const Vec2d corner = cell_rect(grid, cell).min;
    Footprint footprint{posts.x.across(corner.x, grid.cell_size), posts.z.across(corner.z, grid.cell_size)};
    footprint.steps = {footprint.x.steps_inside(posts.x.samples), footprint.z.steps_inside(posts.z.samples)};
    if (!footprint.steps.empty()) {
        footprint.posts = {footprint.x.quads_under(footprint.steps.x), footprint.z.quads_under(footprint.steps.z)};
        ++footprint.posts.x.end;
        ++footprint.posts.z.end;
    }
    return footprint;
}

LayerFootprint LayerFootprint::of(const Layer& layer, const Grid& grid, Cell cell) {
    const Vec2d corner = cell_rect(grid, cell).min;
    LayerFootprint footprint{&layer, layer.x.across(corner.x, grid.cell_size),
                             layer.z.across(corner.z, grid.cell_size)};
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
