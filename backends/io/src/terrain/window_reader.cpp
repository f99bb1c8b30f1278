#include "terrain/window_reader.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "sward/detail/finite.hpp"
#include "terrain/lattice.hpp"

namespace sward::io {
namespace {

/// Where a window's samples are on a lattice: those beyond its edge are clamped to it.
class Indices {
public:
    Indices(const Window& window, const std::optional<Size2>& size) : window_(window) {
        if (!size) return;
        least_ = 0;
        last_x_ = std::int64_t{size->x} - 1;
        last_z_ = std::int64_t{size->z} - 1;
    }

    std::int64_t x(std::size_t i) const { return std::clamp(unclamped(window_.first_x, i), least_, last_x_); }
    std::int64_t z(std::size_t j) const { return std::clamp(unclamped(window_.first_z, j), least_, last_z_); }
    bool is_clamped(std::size_t i, std::size_t j) const {
        return x(i) != unclamped(window_.first_x, i) || z(j) != unclamped(window_.first_z, j);
    }

private:
    std::int64_t unclamped(std::int64_t first, std::size_t n) const {
        return first + static_cast<std::int64_t>(n) * window_.step;
    }

    Window window_;
    std::int64_t least_ = INT64_MIN;
    std::int64_t last_x_ = INT64_MAX;
    std::int64_t last_z_ = INT64_MAX;
};

template <class T, class Value>
std::vector<T> tabulate(const Window& window, Value value) {
    std::vector<T> values(window.size());
    T* out = values.data();
    for (std::size_t j = 0; j < window.rows; ++j) {
        for (std::size_t i = 0; i < window.columns; ++i) *out++ = value(i, j);
    }
    return values;
}

template <class To, class From, class Convert>
std::vector<To> gather(const From* samples, Size2 size, const Window& window, Convert convert) {
    const Indices at(window, size);
    return tabulate<To>(window,
                        [&](std::size_t i, std::size_t j) { return convert(samples[at.z(j) * size.x + at.x(i)]); });
}

template <class T>
void apply_edits(const SparseGrid<T>& edits, const Window& window, const std::optional<Size2>& size,
                 std::vector<T>& values) {
    if (edits.empty() || values.empty()) return;
    edits.overlay(window, values);
    const Indices at(window, size);
    if (!at.is_clamped(0, 0) && !at.is_clamped(window.columns - 1, window.rows - 1)) return;
    for (std::size_t j = 0; j < window.rows; ++j) {
        for (std::size_t i = 0; i < window.columns; ++i) {
            T& value = values[j * window.columns + i];
            if (at.is_clamped(i, j)) value = edits.get(at.x(i), at.z(j)).value_or(value);
        }
    }
}

const SparseGrid<std::uint8_t>& paint_of(const LayerLayout& layer, const TerrainEdits& edits) {
    static const SparseGrid<std::uint8_t> none;
    const auto paint = edits.paint.find(layer.name);
    return paint == edits.paint.end() ? none : paint->second;
}

std::vector<float> heights_in(const Heightmap& map, Size2 size, const Window& window) {
    const auto to_metres = [&map](float sample) {
        if (map.void_count > 0 && map.voids.holds(sample)) return std::numeric_limits<float>::quiet_NaN();
        return static_cast<float>(map.offset + map.scale * sample);
    };
    return std::visit([&](const auto& samples) { return gather<float>(samples.get(), size, window, to_metres); },
                      map.plane.samples);
}

/// The two texels on either side of a position, and the second one's share.
struct TexelPair {
    std::int64_t first = 0;
    std::int64_t second = 0;
    double share = 0;

    TexelPair(double texel, std::uint32_t count) {
        texel = std::clamp(texel, 0.0, count - 1.0);
        first = static_cast<std::int64_t>(texel);
        second = std::min<std::int64_t>(first + 1, count - 1);
        share = texel - static_cast<double>(first);
    }
};

}  // namespace

WindowReader::WindowReader(const detail::TerrainSource& source, const Window& window, const TerrainEdits& edits)
    : source_(source),
      edits_(edits),
      window_(window),
      padded_{window.first_x - window.step, window.first_z - window.step, window.step, window.columns + 2,
              window.rows + 2} {
    assert(window.step >= 1);
}

const Posts& WindowReader::ground() {
    if (ground_) return *ground_;
    const std::optional<Size2>& size = source_.layout.posts.size;
    if (source_.heightmap) {
        ground_.emplace().heights = heights_in(*source_.heightmap, *size, padded_);
    } else {
        ground_ = source_.procedural.fill(source_.seed, padded_);
        assert(ground_->heights.size() == padded_.size() && ground_->layers.size() == source_.procedural.layers.size());
    }
    apply_edits(edits_.heights, padded_, size, ground_->heights);
    return *ground_;
}

std::vector<float> WindowReader::heights() {
    const std::vector<float>& padded = ground().heights;
    const auto lowest = static_cast<float>(source_.layout.heights.value_or(Range{}).min);
    return tabulate<float>(window_, [&](std::size_t i, std::size_t j) {
        const std::size_t at = padded_index(i, j);
        if (!sward::detail::is_nan(padded[at])) return padded[at];
        // No quad at a void is drawn, but a smooth normal at the hole's rim still reads it: make it a neighbour's.
        for (const std::size_t next : {at - 1, at + 1, at - padded_.columns, at + padded_.columns}) {
            if (!sward::detail::is_nan(padded[next])) return padded[next];
        }
        return lowest;
    });
}

std::vector<std::uint8_t> WindowReader::holes() {
    const bool voids = source_.heightmap && source_.heightmap->void_count > 0;
    if (!voids && !edits_.holes.touches(window_)) return {};
    std::vector<std::uint8_t> holes(window_.size());
    edits_.holes.overlay(window_, holes);
    if (voids) {
        const std::vector<float>& padded = ground().heights;
        holes = tabulate<std::uint8_t>(window_, [&](std::size_t i, std::size_t j) {
            const float* near = &padded[padded_index(i, j)];
            const float* far = near + padded_.columns;
            return holes[j * window_.columns + i] != 0 || sward::detail::is_nan(near[0] + near[1] + far[0] + far[1]);
        });
    }
    if (std::all_of(holes.begin(), holes.end(), [](std::uint8_t hole) { return hole == 0; })) return {};
    return holes;
}

std::vector<std::uint8_t> WindowReader::apply(const Rules& rules) {
    const Lattice& posts = source_.layout.posts;
    const Indices at(padded_, posts.size);
    const float* const padded = rules.needs_heights() ? ground().heights.data() : nullptr;
    // A central difference, or a one-sided one at an edge or a void.
    const auto rise = [](const float* post, std::ptrdiff_t stride, std::array<std::int64_t, 3> index, double spacing) {
        const bool before = !sward::detail::is_nan(post[-stride]);
        const bool after = !sward::detail::is_nan(post[stride]);
        const std::int64_t run = index[after ? 2 : 1] - index[before ? 0 : 1];
        const double difference = double{post[after ? stride : 0]} - post[before ? -stride : 0];
        return run == 0 ? 0.0 : difference / (static_cast<double>(run) * spacing);
    };
    return tabulate<std::uint8_t>(window_, [&](std::size_t i, std::size_t j) -> std::uint8_t {
        const Vec2d point = position_of(posts, at.x(i + 1), at.z(j + 1));
        if (padded == nullptr) return rules.weight(point, 0, {});
        const float* post = padded + padded_index(i, j);
        if (sward::detail::is_nan(*post)) return 0;
        return rules.weight(point, *post,
                            {rise(post, 1, {at.x(i), at.x(i + 1), at.x(i + 2)}, posts.spacing.x),
                             rise(post, padded_.columns, {at.z(j), at.z(j + 1), at.z(j + 2)}, posts.spacing.z)});
    });
}

std::vector<std::uint8_t> WindowReader::resample(std::size_t layer) const {
    const Lattice& posts = source_.layout.posts;
    const Lattice& texels = source_.layout.layers[layer].texels;
    const SparseGrid<std::uint8_t>& paint = paint_of(source_.layout.layers[layer], edits_);
    const std::uint8_t* image = std::get<Plane>(source_.layers[layer]).data<std::uint8_t>();
    const auto texel = [&](std::int64_t x, std::int64_t z) -> double {
        const std::uint8_t stored = image[z * texels.size->x + x];
        return paint.empty() ? stored : paint.get(x, z).value_or(stored);
    };
    const Indices at(window_, posts.size);
    return tabulate<std::uint8_t>(window_, [&](std::size_t i, std::size_t j) {
        const auto [x, z] = position_of(posts, at.x(i), at.z(j));
        const TexelPair u((x - texels.origin.x) / texels.spacing.x, texels.size->x);
        const TexelPair v((z - texels.origin.z) / texels.spacing.z, texels.size->z);
        const auto along = [&](std::int64_t row) {
            return std::lerp(texel(u.first, row), texel(u.second, row), u.share);
        };
        return static_cast<std::uint8_t>(std::lround(std::lerp(along(v.first), along(v.second), v.share)));
    });
}

std::vector<std::uint8_t> WindowReader::weights(std::size_t layer) {
    const LayerLayout& layout = source_.layout.layers[layer];
    const detail::LayerSource& source = source_.layers[layer];
    if (std::holds_alternative<Plane>(source)) {
        return layout.texels == source_.layout.posts ? read_texels(source_, layer, window_, edits_) : resample(layer);
    }
    std::vector<std::uint8_t> weights;
    if (const auto* rules = std::get_if<Rules>(&source)) {
        weights = apply(*rules);
    } else {
        const std::vector<std::uint8_t>& padded = ground().layers[std::get<detail::SuppliedIndex>(source).value];
        assert(padded.size() == padded_.size());
        weights =
            tabulate<std::uint8_t>(window_, [&](std::size_t i, std::size_t j) { return padded[padded_index(i, j)]; });
    }
    apply_edits(paint_of(layout, edits_), window_, layout.texels.size, weights);
    return weights;
}

std::vector<std::uint8_t> read_texels(const detail::TerrainSource& source, std::size_t layer, const Window& window,
                                      const TerrainEdits& edits) {
    const LayerLayout& layout = source.layout.layers[layer];
    const std::uint8_t* image = std::get<Plane>(source.layers[layer]).data<std::uint8_t>();
    auto weights = gather<std::uint8_t>(image, *layout.texels.size, window, [](std::uint8_t weight) { return weight; });
    apply_edits(paint_of(layout, edits), window, layout.texels.size, weights);
    return weights;
}

}  // namespace sward::io
