#include "scatter/tile.hpp"

#include <cmath>
#include <utility>

#include "scatter/blocks.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

namespace layout {
using uint = std::uint32_t;  // NOLINT(readability-identifier-naming): GLSL's name
#include "../../shaders/tile_layout.glsl"

#define SWARD_LIES_AT(type, field, word) static_assert(offsetof(type, field) == (word) * sizeof(uint))
SWARD_LIES_AT(TileHeader, key, tile_key);
SWARD_LIES_AT(TileHeader, slots, tile_slots);
SWARD_LIES_AT(TileHeader, steps, tile_steps);
SWARD_LIES_AT(TileHeader, triangulation, tile_triangulation);
SWARD_LIES_AT(TileHeader, altitudes, tile_altitudes);
SWARD_LIES_AT(TileHeader, slopes, tile_slopes);
SWARD_LIES_AT(TileHeader, curve, tile_curve);
SWARD_LIES_AT(TileHeader, base_weight, tile_base_weight);
SWARD_LIES_AT(TileHeader, mask, tile_mask);
SWARD_LIES_AT(TileHeader, blocks, tile_blocks);
SWARD_LIES_AT(TileHeader, plane_count, tile_plane_count);
SWARD_LIES_AT(TilePlane, x, plane_x);
SWARD_LIES_AT(TilePlane, z, plane_z);
SWARD_LIES_AT(TilePlane, start, plane_start);
SWARD_LIES_AT(TilePlane, columns, plane_columns);
SWARD_LIES_AT(TilePlane, rows, plane_rows);
SWARD_LIES_AT(TilePlane, sign, plane_sign);
#undef SWARD_LIES_AT
static_assert(sizeof(TileHeader) == tile_planes * sizeof(uint) && sizeof(TilePlane) == plane_words * sizeof(uint));
static_assert(Triangulation{split_main} == Triangulation::main_diagonal &&
              Triangulation{split_anti} == Triangulation::anti_diagonal &&
              Triangulation{split_alternating} == Triangulation::alternating &&
              Triangulation{split_alternating_anti} == Triangulation::alternating_anti &&
              Triangulation{split_bilinear} == Triangulation::bilinear);
}  // namespace layout

/// The least and, one past it, the greatest of some texels.
Interval texel_range(const Layer& layer, const Window& texels) {
    std::uint8_t least = 255;
    std::uint8_t most = 0;
    for (std::int32_t j = texels.z.begin; j < texels.z.end; ++j) {
        for (std::int32_t i = texels.x.begin; i < texels.x.end; ++i) {
            least = std::min(least, sample_at(layer.weights, i, j));
            most = std::max(most, sample_at(layer.weights, i, j));
        }
    }
    return {least, most + 1};
}

/// The pattern as seen from quad (i, j).
Triangulation pattern_from(Triangulation pattern, std::int32_t i, std::int32_t j) {
    const Triangulation split = split_of(pattern, i, j);
    if (split == pattern) return pattern;
    return split == Triangulation::main_diagonal ? Triangulation::alternating : Triangulation::alternating_anti;
}

void copy_posts(const Posts& posts, const Window& window, std::int32_t datum, std::uint32_t* out) {
    bool gaps = false;
    std::visit(
        [&](const auto& heights) {
            std::uint32_t* word = out;
            for (std::int32_t j = window.z.begin; j < window.z.end; ++j) {
                for (std::int32_t i = window.x.begin; i < window.x.end; ++i) {
                    const auto value = sample_at(heights, i, j);
                    const bool finite = is_finite(value);
                    gaps |= !finite;
                    *word++ = finite ? static_cast<std::uint32_t>(to_steps(posts.metres(value)) - datum) << 1 : 0;
                }
            }
        },
        posts.desc.heights);
    if (!gaps && posts.desc.holes.values.empty()) return;
    for (std::int32_t j = window.z.begin; j < window.z.end - 1; ++j, ++out) {
        for (std::int32_t i = window.x.begin; i < window.x.end - 1; ++i, ++out) {
            if (gaps ? !posts.quad(i, j) : posts.marked_as_hole(i, j)) *out |= 1;
        }
    }
}

void copy_texels(const Layer& layer, const Window& window, std::uint32_t* out) {
    for (std::int32_t j = window.z.begin; j < window.z.end; ++j) {
        const std::uint8_t* near = &sample_at(layer.weights, 0, layer.clamp_z(j));
        const std::uint8_t* far = &sample_at(layer.weights, 0, layer.clamp_z(j + 1));
        const auto column = [&](std::int32_t i) {
            const std::size_t at = static_cast<std::size_t>(layer.clamp_x(i)) * layer.weights.stride;
            return near[at] | std::uint32_t{far[at]} << 16;
        };
        std::uint32_t left = column(window.x.begin);
        for (std::int32_t i = window.x.begin; i < window.x.end; ++i) {
            const std::uint32_t right = column(i + 1);
            *out++ = left | right << 8;
            left = right;
        }
    }
}

void mark_excluded(const Area& area, const TileHeader& header, const CellGround& ground, std::uint32_t* mask) {
    const SlotGrid& grid = header.slots;
    for_each_block(grid.side, [&](Block block) {
        const Window slots = block.slots(grid.side);
        const auto corner = [&](std::int32_t column, std::int32_t row) {
            return ground.point_at(grid.edge(static_cast<std::uint32_t>(column)),
                                   grid.edge(static_cast<std::uint32_t>(row)));
        };
        if (!area.touches({corner(slots.x.begin, slots.z.begin), corner(slots.x.end, slots.z.end)})) return;
        for (auto row = static_cast<std::uint32_t>(slots.z.begin); std::cmp_less(row, slots.z.end); ++row) {
            const std::uint32_t half = mask_row(grid.side, block.x, row);
            for (auto column = static_cast<std::uint32_t>(slots.x.begin); std::cmp_less(column, slots.x.end);
                 ++column) {
                const std::uint32_t jitter = jitter_hash(header.key, hash(header.key, row * grid.side + column));
                if (area.contains(ground.point_at(grid.step_of(column, x_jitter_draw(jitter)),
                                                  grid.step_of(row, z_jitter_draw(jitter))))) {
                    mask[half / 2] |= 1U << (half % 2 * 16 + column % block_side);
                }
            }
        }
    });
}

}  // namespace

TileCutter::TileCutter(const Placement& placement, const CellGround& ground, const ScatterOptions& options)
    : placement_(placement), ground_(ground), exclusions_(options.exclusions) {
    const Cell cell = ground.frame().cell;
    const Footprint& footprint = ground.footprint();
    header_ = {.key = cell_key(placement.grid.seed, placement.variety, cell),
               .slots = SlotGrid::of(placement),
               .steps = footprint.steps & steps_in(placement.grid, cell, options.region),
               .altitudes = ground.altitudes(),
               .slopes = SlopeLimits::of(placement.slope, ground.spacing()),
               .curve = DensityCurve::of(placement, options.density_scale),
               .base_weight = ground.base_weight()};
    if (header_.steps.empty()) {
        header_.steps = {};
        return;
    }
    sources_.reserve(1 + ground.terms().size());
    add_plane(nullptr, footprint.x, footprint.z, 0);
    header_.triangulation =
        pattern_from(ground.posts()->desc.triangulation, sources_[0].samples.x.begin, sources_[0].samples.z.begin);

    // A layer that is even all over the cell needs no plane.
    std::int32_t most_from_planes = 0;
    for (const auto& [layer, sign] : ground.terms()) {
        const Interval range = texel_range(*layer.layer, layer.texels_under(header_.steps));
        if (range.size() == 1) {
            header_.base_weight += sign * range.begin * 256;
        } else {
            add_plane(&layer, layer.x, layer.z, sign);
            most_from_planes += sign * (sign > 0 ? range.end - 1 : range.begin) * 256;
        }
    }
    barren_ = header_.curve.threshold(header_.base_weight + most_from_planes) == 0 ||
              (ground.heights() & header_.altitudes).empty();
}

void TileCutter::add_plane(const LayerFootprint* layer, const CellAxis& x, const CellAxis& z, std::int32_t sign) {
    Window samples{x.quads_under(header_.steps.x), z.quads_under(header_.steps.z)};
    if (layer == nullptr) {
        ++samples.x.end;
        ++samples.z.end;
    }
    const TilePlane plane{x.counted_from(samples.x.begin),
                          z.counted_from(samples.z.begin),
                          0,
                          static_cast<std::uint32_t>(samples.x.size()),
                          static_cast<std::uint32_t>(samples.z.size()),
                          sign};
    sources_.push_back({layer, samples, plane});
    size_ += std::size_t{plane.columns} * plane.rows;
    ++header_.plane_count;
}

std::uint32_t TileCutter::capacity() const {
    if (barren_) return 0;
    return static_cast<std::uint32_t>(header_.slots.slots_under(header_.steps.x).size() *
                                      header_.slots.slots_under(header_.steps.z).size());
}

std::uint32_t TileCutter::estimate() const {
    if (barren_) return 0;
    const std::int32_t probes = sources_.size() > 1 ? 8 : 1;
    const auto probe = [probes](Interval steps, std::int32_t index) {
        return steps.begin + steps.size() * (2 * index + 1) / (2 * probes);
    };
    double sum = 0;
    for (std::int32_t j = 0; j < probes; ++j) {
        for (std::int32_t i = 0; i < probes; ++i) {
            sum += header_.curve.threshold(ground_.weight_at(probe(header_.steps.x, i), probe(header_.steps.z, j)));
        }
    }
    return static_cast<std::uint32_t>(std::ceil(sum * 0x1p-24 / (probes * probes) * capacity()));
}

GroundTile TileCutter::cut(std::pmr::memory_resource* memory) const {
    const std::uint32_t side = header_.slots.side;
    const std::uint32_t blocks = blocks_per_side(side);
    const Rect rect = cell_rect(placement_.grid, ground_.frame().cell);
    const auto near = [&](const Area& area) { return area.touches(rect); };
    const std::uint32_t mask_words = std::ranges::any_of(exclusions_, near) ? (blocks * side + 1) / 2 : 0;

    std::uint32_t next = layout::tile_planes + header_.plane_count * layout::plane_words;
    GroundTile tile{std::pmr::vector<std::uint32_t>(next + size_ + blocks * blocks + mask_words + tile_padding, memory),
                    side, blocks * blocks, capacity()};
    std::uint32_t* words = tile.words.data();
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        Source source = sources_[index];
        source.plane.start = next;
        next += source.plane.columns * source.plane.rows;
        std::memcpy(words + layout::tile_planes + index * layout::plane_words, &source.plane, sizeof(TilePlane));
        if (source.layer == nullptr) {
            copy_posts(*ground_.posts(), source.samples, ground_.datum_steps(), words + source.plane.start);
        } else {
            copy_texels(*source.layer->layer, source.samples, words + source.plane.start);
        }
    }
    TileHeader header = header_;
    header.blocks = next;
    for_each_block(side, [&](Block block) { words[next++] = block.x | block.z << 8; });
    if (mask_words > 0) {
        header.mask = next;
        for (const Area& area : exclusions_) {
            if (near(area)) mark_excluded(area, header, ground_, words + next);
        }
    }
    std::memcpy(words, &header, sizeof(header));
    return tile;
}

}  // namespace sward::detail
