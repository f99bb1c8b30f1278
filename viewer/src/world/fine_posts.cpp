#include "world/fine_posts.hpp"

#include <algorithm>
#include <cmath>

namespace sward::viewer {
namespace {

/// Where a row or a column of points lies among a lattice's samples.
struct AxisTaps {
    std::int64_t first = 0;
    std::uint32_t count = 0;
    std::vector<std::pair<std::size_t, float>> taps;  ///< The sample before, from `first`, and the way to the next.

    AxisTaps(double start, double stride, int points, std::uint32_t samples) {
        const auto place = [&](int point) { return std::clamp(start + point * stride, 0.0, samples - 1.0); };
        first = static_cast<std::int64_t>(place(0));
        for (int point = 0; point < points; ++point) {
            const double at = place(point) - static_cast<double>(first);
            taps.emplace_back(static_cast<std::size_t>(at), static_cast<float>(at - std::floor(at)));
        }
        count = static_cast<std::uint32_t>(taps.back().first) + 2;
    }
};

template <class Read>
auto interpolated(const io::Lattice& posts, const io::Lattice& lattice, const PostWindow& window, Read read) {
    const auto along = [&](double Vec2d::* axis, std::int64_t first, int points, std::uint32_t samples) {
        const double unit = std::ldexp(posts.spacing.*axis, -window.fineness);
        const double start = posts.origin.*axis - lattice.origin.*axis + static_cast<double>(first) * unit;
        return AxisTaps(start / lattice.spacing.*axis, static_cast<double>(window.step) * unit / lattice.spacing.*axis,
                        points, samples);
    };
    const Size2 size = lattice.size.value_or(Size2{1, 1});
    const AxisTaps x = along(&Vec2d::x, window.first_x, window.columns, size.x);
    const AxisTaps z = along(&Vec2d::z, window.first_z, window.rows, size.z);
    const auto samples = read(io::Window{x.first, z.first, 1, x.count, z.count});
    using Sample = typename decltype(samples)::value_type;

    std::vector<Sample> values;
    values.reserve(x.taps.size() * z.taps.size());
    const auto mix = [](float from, float to, float share) { return from + (to - from) * share; };
    for (const auto& [row, down] : z.taps) {
        for (const auto& [column, across] : x.taps) {
            const Sample* const at = &samples[row * x.count + column];
            const float value = mix(mix(at[0], at[1], across), mix(at[x.count], at[x.count + 1], across), down);
            values.push_back(static_cast<Sample>(std::is_integral_v<Sample> ? value + 0.5F : value));
        }
    }
    return values;
}

}  // namespace

int fineness_of(const io::TerrainLayout& layout) {
    double ratio = 1;
    for (const io::LayerLayout& layer : layout.layers) {
        ratio = std::max(
            {ratio, layout.posts.spacing.x / layer.texels.spacing.x, layout.posts.spacing.z / layer.texels.spacing.z});
    }
    return std::min(static_cast<int>(std::lround(std::log2(ratio))), max_fineness);
}

GroundPosts fine_posts(const Ground& ground, const PostWindow& window) {
    const io::TerrainLayout& layout = ground.terrain.layout();
    GroundPosts posts{.heights = interpolated(layout.posts, layout.posts, window, [&](const io::Window& part) {
                          return ground.terrain.read_heights(part, ground.edits);
                      })};
    for (std::size_t layer = 0; layer < layout.layers.size(); ++layer) {
        posts.layers.push_back(
            interpolated(layout.posts, layout.layers[layer].texels, window, [&](const io::Window& part) {
                return ground.terrain.read_layer(static_cast<LayerId>(layer), part, ground.edits);
            }));
    }
    return posts;
}

}  // namespace sward::viewer
