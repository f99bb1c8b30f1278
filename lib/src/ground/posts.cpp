#include "ground/posts.hpp"

#include <limits>
#include <numeric>

#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

Range joined(Range a, Range b) { return {std::min(a.min, b.min), std::max(a.max, b.max)}; }

template <class T>
Range scan(const Posts& posts, const SampleView<T>& heights, const Window& window) {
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
    return std::visit([&](const auto& heights) { return scan(posts, heights, window); }, posts.heights);
}

constexpr std::int32_t sheet_side = 16 * Posts::summary_side;  // in quads

std::int32_t squares_in(std::int32_t posts, std::int32_t side) { return (posts - 2) / side + 1; }

std::size_t squares_in(const Window& posts, std::int32_t side) {
    return static_cast<std::size_t>(squares_in(posts.x.size(), side)) *
           static_cast<std::size_t>(squares_in(posts.z.size(), side));
}

/// Cuts `whole` into squares of `side` quads, and calls `visit` with the index and the posts of each of the fewest
/// that cover a window inside it.
template <class Visitor>
void for_each_square(const Window& whole, std::int32_t side, const Window& window, Visitor visit) {
    if (window.empty()) return;
    const auto covering = [side](Interval part, Interval all) {
        const std::int32_t first = (std::min(part.begin, all.end - 2) - all.begin) / side;
        return Interval{first, std::max(first + 1, squares_in(part.end - all.begin, side))};
    };
    const auto posts_of = [side](std::int32_t square, Interval all) {
        return Interval{all.begin + square * side, all.begin + (square + 1) * side + 1} & all;
    };
    const Window squares{covering(window.x, whole.x), covering(window.z, whole.z)};
    const auto row = static_cast<std::size_t>(squares_in(whole.x.size(), side));
    for (std::int32_t j = squares.z.begin; j < squares.z.end; ++j) {
        for (std::int32_t i = squares.x.begin; i < squares.x.end; ++i) {
            visit(static_cast<std::size_t>(j) * row + static_cast<std::size_t>(i),
                  Window{posts_of(i, whole.x), posts_of(j, whole.z)});
        }
    }
}

bool covers(const Window& outer, const Window& inner) {
    const Window part = outer & inner;
    return part.x.size() == inner.x.size() && part.z.size() == inner.z.size();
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

Window Posts::posts_under(const Rect& rect) const {
    return {posts_between(x, rect.min.x, rect.max.x), posts_between(z, rect.min.z, rect.max.z)};
}

Range Posts::height_range(const Window& posts) const {
    Range range = no_heights;
    for_each_square(all(), sheet_side, posts, [&](std::size_t sheet_index, const Window& sheet_posts) {
        const Sheet& sheet = *summary[sheet_index];
        if (covers(posts, sheet_posts)) {
            range = joined(range, sheet.all);
            return;
        }
        for_each_square(sheet_posts, summary_side, posts & sheet_posts, [&](std::size_t index, const Window& square) {
            range = joined(range, covers(posts, square) ? sheet.squares[index] : scan(*this, square & posts));
        });
    });
    return range;
}

void Posts::summarise(const Window& posts) {
    summary.resize(squares_in(all(), sheet_side));
    // A post on a square's edge is in its neighbour too.
    const Window around = Window{{posts.x.begin - 1, posts.x.end + 1}, {posts.z.begin - 1, posts.z.end + 1}} & all();
    for_each_square(all(), sheet_side, around, [&](std::size_t sheet_index, const Window& sheet_posts) {
        Sheet sheet = summary[sheet_index] ? *summary[sheet_index] : Sheet{};
        sheet.squares.resize(squares_in(sheet_posts, summary_side));
        for_each_square(sheet_posts, summary_side, around & sheet_posts,
                        [&](std::size_t index, const Window& square) { sheet.squares[index] = scan(*this, square); });
        sheet.all = std::accumulate(sheet.squares.begin(), sheet.squares.end(), no_heights, joined);
        summary[sheet_index] = std::make_shared<const Sheet>(std::move(sheet));
    });
}

PostsFootprint PostsFootprint::of(const Posts& posts, const Grid& grid, Cell cell) {
    const Vec2d corner = cell_rect(grid, cell).min;
    PostsFootprint footprint{posts.x.across(corner.x, grid.cell_size), posts.z.across(corner.z, grid.cell_size)};
    footprint.steps = {footprint.x.steps_inside(posts.x.samples), footprint.z.steps_inside(posts.z.samples)};
    if (!footprint.steps.empty()) {
        footprint.posts = {footprint.x.quads_under(footprint.steps.x), footprint.z.quads_under(footprint.steps.z)};
        ++footprint.posts.x.end;
        ++footprint.posts.z.end;
    }
    return footprint;
}

}  // namespace sward::detail
