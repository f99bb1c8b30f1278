#include "scatter/tile.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "scatter/blocks.hpp"
#include "scatter/cluster_tree.hpp"
#include "scatter/face_bins.hpp"
#include "scatter/scratch.hpp"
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
SWARD_LIES_AT(TileFace, least, face_least);
SWARD_LIES_AT(TileFace, most, face_most);
SWARD_LIES_AT(TileFace, edges, face_edges);
SWARD_LIES_AT(TileFace, dx, face_rise);
SWARD_LIES_AT(TileFace, height, face_height);
SWARD_LIES_AT(TileFace, adds, face_adds);
SWARD_LIES_AT(TileFace, takes, face_takes);
#undef SWARD_LIES_AT
static_assert(sizeof(TileFace) == weighted_face_words * sizeof(uint) && Triangulation{split_mesh} == split_by_mesh);
static_assert(sizeof(TileHeader) == tile_planes * sizeof(uint) && sizeof(TilePlane) == plane_words * sizeof(uint));
static_assert(Triangulation{split_main} == Triangulation::main_diagonal &&
              Triangulation{split_anti} == Triangulation::anti_diagonal &&
              Triangulation{split_alternating} == Triangulation::alternating &&
              Triangulation{split_alternating_anti} == Triangulation::alternating_anti &&
              Triangulation{split_bilinear} == Triangulation::bilinear &&
              Triangulation{split_rows} == Triangulation::alternating_rows &&
              Triangulation{split_rows + 1} == Triangulation::alternating_rows_anti &&
              Triangulation{split_columns} == Triangulation::alternating_columns &&
              Triangulation{split_columns + 1} == Triangulation::alternating_columns_anti);
}  // namespace layout

/// Texels are read in runs of one vector's length. The last run of a row overlaps the one before.
constexpr std::int32_t texel_run = 16;

template <class Visitor>
void for_each_run(Interval texels, Visitor visit) {
    for (std::int32_t first = texels.begin; first < texels.end; first += texel_run)
        visit(std::min(first, texels.end - texel_run));
}

/// The least and, one past it, the greatest of some texels.
Interval texel_range(const LayerFootprint& layer, const Window& texels) {
    std::array<std::uint8_t, texel_run> least;
    std::array<std::uint8_t, texel_run> most{};
    least.fill(255);
    const auto take = [&](std::size_t lane, std::uint8_t texel) {
        least[lane] = std::min(least[lane], texel);
        most[lane] = std::max(most[lane], texel);
    };
    const SampleView<std::uint8_t> weights = layer.layer->weights;
    const bool in_runs = weights.stride == 1 && !layer.band && texels.x.size() >= texel_run;
    for (std::int32_t j = texels.z.begin; j < texels.z.end; ++j) {
        if (in_runs) {
            for_each_run(texels.x, [&](std::int32_t i) {
                std::array<std::uint8_t, texel_run> run;
                std::memcpy(run.data(), &sample_at(weights, i, j), sizeof run);
#pragma GCC unroll 1  // or it is unrolled before it can be vectorised
                for (std::size_t lane = 0; lane < run.size(); ++lane) take(lane, run[lane]);
            });
        } else {
            for (std::int32_t i = texels.x.begin; i < texels.x.end; ++i) take(0, layer.texel(i, j));
        }
    }
    return {std::ranges::min(least), std::ranges::max(most) + 1};
}

bool all_finite(std::span<const std::uint16_t> /*heights*/) { return true; }

bool all_finite(std::span<const float> heights) {
    // Only an exponent of all ones carries into the sign.
    std::uint32_t carries = 0;
    for (const float height : heights) carries |= (std::bit_cast<std::uint32_t>(height) & 0x7f800000) + 0x00800000;
    return carries >> 31 == 0;
}

void copy_posts(const Posts& posts, const Window& window, std::int32_t datum, std::uint32_t* out) {
    bool gaps = false;
    std::visit(
        [&](const auto& heights) {
            const auto word_of = [datum, scale = posts.desc.height_scale,
                                  offset = posts.desc.height_offset](double value) {
                return static_cast<std::uint32_t>(to_steps(value * scale + offset) - datum) << 1;
            };
            const std::ptrdiff_t stride = heights.stride;
            const auto columns = static_cast<std::size_t>(window.x.size());
            std::uint32_t* words = out;
            for (std::int32_t j = window.z.begin; j < window.z.end; ++j, words += columns) {
                const auto* row = &sample_at(heights, window.x.begin, j);
                if (stride == 1 && all_finite(std::span(row, columns))) {
                    // With no branch, it is vectorised.
                    std::transform(row, row + columns, words, word_of);
                    continue;
                }
                for (std::int32_t i = 0; i < window.x.size(); ++i) {
                    const bool finite = is_finite(row[i * stride]);
                    gaps |= !finite;
                    words[i] = finite ? word_of(row[i * stride]) : 0;
                }
            }
        },
        posts.heights);
    if (!gaps && posts.desc.holes.values.empty()) return;
    for (std::int32_t j = window.z.begin; j < window.z.end - 1; ++j, ++out) {
        for (std::int32_t i = window.x.begin; i < window.x.end - 1; ++i, ++out) {
            if (gaps ? !posts.quad(i, j) : posts.marked_as_hole(i, j)) *out |= 1;
        }
    }
}

/// The words of a run of squares, from two rows of texels. It is some twenty vector instructions, unless it is inlined.
[[gnu::noinline]] void pack_squares(const std::uint8_t* __restrict near, const std::uint8_t* __restrict far,
                                    std::uint32_t* out) {
    static_assert(std::endian::native == std::endian::little);
    auto* bytes = reinterpret_cast<std::uint8_t*>(out);
    for (std::ptrdiff_t i = 0; i < texel_run; ++i) {
        bytes[4 * i] = near[i];
        bytes[4 * i + 1] = near[i + 1];
        bytes[4 * i + 2] = far[i];
        bytes[4 * i + 3] = far[i + 1];
    }
}

void copy_texels(const Layer& layer, const Window window, std::uint32_t* out) {
    const std::ptrdiff_t stride = layer.weights.stride;
    // The squares that need neither a clamp nor a stride go in runs.
    Interval plain = window.x & Interval{0, static_cast<std::int32_t>(layer.x.samples) - 1};
    if (stride != 1 || plain.size() < texel_run) plain = {window.x.end, window.x.end};
    for (std::int32_t j = window.z.begin; j < window.z.end; ++j, out += window.x.size()) {
        const std::uint8_t* near = &sample_at(layer.weights, 0, layer.clamp_z(j));
        const std::uint8_t* far = &sample_at(layer.weights, 0, layer.clamp_z(j + 1));
        const auto copy_clamped = [&](std::int32_t begin, std::int32_t end) {
            for (std::int32_t i = begin; i < end; ++i) {
                const std::ptrdiff_t a = layer.clamp_x(i) * stride;
                const std::ptrdiff_t b = layer.clamp_x(i + 1) * stride;
                out[i - window.x.begin] =
                    near[a] | std::uint32_t{near[b]} << 8 | std::uint32_t{far[a]} << 16 | std::uint32_t{far[b]} << 24;
            }
        };
        copy_clamped(window.x.begin, plain.begin);
        for_each_run(plain, [&](std::int32_t i) { pack_squares(near + i, far + i, out + (i - window.x.begin)); });
        copy_clamped(plain.end, window.x.end);
    }
}

void keep_band(const std::optional<ValueBand> band, std::span<std::uint32_t> words) {
    if (!band) return;
    for (std::uint8_t& texel : std::span(reinterpret_cast<std::uint8_t*>(words.data()), words.size_bytes())) {
        texel = weight_in(band, texel);
    }
}

/// The bits that are set in each byte, lowest first.
struct SetBits {
    std::array<std::uint16_t, 8> indices[256] = {};
    std::uint8_t count[256] = {};

    constexpr SetBits() {
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            for (std::uint16_t bit = 0; bit < 8; ++bit) {
                if ((byte >> bit & 1) != 0) indices[byte][count[byte]++] = bit;
            }
        }
    }
};

/// 16 bits at a time, the first in the low half.
void copy_halves(std::span<const std::uint16_t> halves, std::uint32_t* out) {
    for (std::size_t at = 0; at + 1 < halves.size(); at += 2) *out++ = halves[at] | std::uint32_t{halves[at + 1]} << 16;
    if (halves.size() % 2 != 0) *out = halves.back();
}

}  // namespace

LeafList LeafList::of(const SlotMask& mask, std::uint32_t slots_per_side, std::pmr::memory_resource* memory) {
    BlockRuns blocks(memory);
    blocks.reserve(std::size_t{blocks_per_side(slots_per_side)} * blocks_per_side(slots_per_side));
    std::size_t total = 0;
    for_each_block(slots_per_side,
                   [&](Block block) { total += blocks.emplace_back(BlockRun{block, mask.open_in(block)}).count; });
    BlockRuns leaves(blocks, memory);
    LeafList list{join_into_leaves(slots_per_side, leaves), std::pmr::vector<std::uint32_t>(memory)};

    const std::size_t table = leaves.size() * layout::leaf_words;
    list.words.resize(table + (total + 1) / 2);
    auto first = static_cast<std::uint32_t>(2 * table);
    for (std::size_t index = 0; index < leaves.size(); ++index) {
        const BlockRun& leaf = leaves[index];
        list.words[index * layout::leaf_words + layout::leaf_square] =
            leaf.block.x | leaf.block.z << 8 | leaf.count << 16;
        list.words[index * layout::leaf_words + layout::leaf_first] = first;
        first += leaf.count;
    }

    // With no branch on the bits, which can't be predicted: eight places are written, and the open ones kept.
    static constexpr SetBits set_bits;
    const Scratch<std::uint16_t> places(total + 8, memory);
    std::uint16_t* place = places.data();
    const auto add = [&place](std::uint32_t open, std::uint32_t corner) {
        std::array<std::uint16_t, 8> eight = set_bits.indices[open];
        for (std::uint16_t& index : eight) index = static_cast<std::uint16_t>(index + corner);
        std::memcpy(place, eight.data(), sizeof eight);
        place += set_bits.count[open];
    };
    const std::uint32_t in_leaf = (block_side << list.shift) - 1;
    for (const BlockRun& run : blocks) {
        if (run.count == 0) continue;
        std::uint32_t corner = (run.block.x * block_side & in_leaf) | (run.block.z * block_side & in_leaf) << 8;
        for (const std::uint32_t closed : mask.rows_of(run.block)) {
            add(~closed & 0xff, corner);
            add(~closed >> 8 & 0xff, corner + 8);
            corner += 1 << 8;
        }
    }
    copy_halves({places.data(), total}, list.words.data() + table);
    return list;
}

TileCutter::TileCutter(const Placement& placement, const CellGround& ground, const ScatterOptions& options)
    : ground_(ground), slope_(placement.slope) {
    const Cell cell = ground.frame().cell;
    const PostsFootprint& footprint = ground.footprint();
    header_ = {.key = cell_key(placement.grid.seed, placement.variety, cell),
               .slots = SlotGrid::of(placement),
               .steps = ground.steps() & steps_in(placement.grid, cell, options.region),
               .altitudes = ground.altitudes(),
               .curve = DensityCurve::of(placement, options.density_scale),
               .base_weight = ground.base_weight()};
    if (header_.steps.empty()) {
        header_.steps = {};
        return;
    }
    sources_.reserve(1 + ground.terms().size());
    const CellFaces* faces = ground.faces();
    if (faces != nullptr) {
        // The plane stays empty unless `add_faces` is called.
        sources_.emplace_back();
        header_.plane_count = 1;
        header_.triangulation = split_by_mesh;
        size_ = faces->summary().count * face_words();
    } else {
        add_plane(nullptr, footprint.x, footprint.z, 0);
        const Window& posts = sources_[0].samples;
        header_.triangulation = triangulation_from(ground.posts()->desc.triangulation, posts.x.begin, posts.z.begin);
    }

    // A layer that is even all over the cell needs no plane, unless it has to wait for a sum to be limited.
    std::int32_t most = header_.base_weight + (faces != nullptr && faces->adds_weight() ? full_weight : 0);
    bool may_pass_full = most > full_weight;
    most = add_weight(most, 0);
    for (const auto& [layer, sign] : ground.terms()) {
        const Interval range = texel_range(layer, layer.texels_under(header_.steps));
        if (sign == cap_sign) {
            most = std::min(most, (range.end - 1) * 256);
            if (range.begin < 255) add_plane(&layer, layer.x, layer.z, sign);
            continue;
        }
        const std::int32_t best = sign * (sign > 0 ? range.end - 1 : range.begin) * 256;
        may_pass_full |= most + best > full_weight;
        most = add_weight(most, best);
        if (range.size() == 1 && (best >= 0 || !may_pass_full)) {
            header_.base_weight = add_weight(header_.base_weight, best);
        } else {
            add_plane(&layer, layer.x, layer.z, sign);
        }
    }
    barren_ = header_.curve.threshold(most) == 0 || ground.out_of_reach();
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

std::uint32_t TileCutter::face_words() const {
    return ground_.faces()->weighted() ? layout::weighted_face_words : layout::face_adds;
}

bool TileCutter::add_faces() {
    if (ground_.faces() == nullptr || header_.steps.empty()) return true;
    std::vector<TileFace> faces = ground_.faces()->faces_in(header_.steps);
    std::optional<std::vector<std::uint32_t>> bins = bin_words(faces, header_.steps);
    if (!bins) return false;
    faces_ = std::move(faces);
    bins_ = std::move(*bins);
    TilePlane& plane = sources_[0].plane;
    plane.columns = face_words();
    plane.rows = static_cast<std::uint32_t>(faces_.size());
    plane.sign = static_cast<std::int32_t>(plane.columns * plane.rows);
    return true;
}

std::uint32_t TileCutter::capacity() const { return barren_ ? 0 : slots().area(); }

std::pmr::vector<std::int32_t> TileCutter::highest_weights(std::pmr::memory_resource* memory) const {
    const SlotGrid& grid = header_.slots;
    const std::uint32_t blocks = blocks_per_side(grid.side);
    const bool from_vertices = ground_.faces() != nullptr && ground_.faces()->adds_weight();
    std::pmr::vector<std::int32_t> weights(std::size_t{blocks} * blocks,
                                           add_weight(header_.base_weight, from_vertices ? full_weight : 0), memory);
    for (const Source& source : sources_) {
        if (source.layer == nullptr) continue;
        // The texels of a column of blocks are the same in each row, and the other way about.
        std::array<Window, most_blocks_per_side> texels;
        for (std::uint32_t index = 0; index < blocks; ++index) {
            const Window steps = grid.steps_of(Block{index, index}.slots(grid.side)) & header_.steps;
            const Window under = source.layer->texels_under(
                {steps.x.empty() ? header_.steps.x : steps.x, steps.z.empty() ? header_.steps.z : steps.z});
            texels[index] = {steps.x.empty() ? Interval{} : under.x, steps.z.empty() ? Interval{} : under.z};
        }
        const LayerFootprint layer = *source.layer;
        const std::int32_t sign = source.plane.sign;
        const std::uint32_t flip = sign < 0 ? 255 : 0;  // a layer that suppresses adds most where it is least
        for (std::uint32_t z = 0; z < blocks; ++z) {
            for (std::uint32_t x = 0; x < blocks; ++x) {
                std::uint32_t most = 0;
                for (std::int32_t j = texels[z].z.begin; j < texels[z].z.end; ++j) {
                    for (std::int32_t i = texels[x].x.begin; i < texels[x].x.end && most != 255; ++i) {
                        most = std::max(most, layer.texel(i, j) ^ flip);
                    }
                }
                std::int32_t& weight = weights[z * blocks + x];
                weight = with_layer(weight, sign, static_cast<std::int32_t>(most ^ flip) * 256);
            }
        }
    }
    return weights;
}

std::uint32_t TileCutter::estimate() const {
    if (barren_) return 0;
    const std::int32_t probes = sources_.size() > 1 ? 8 : ground_.faces() != nullptr ? 4 : 1;
    const auto probe = [probes](Interval steps, std::int32_t index) {
        return steps.begin + steps.size() * (2 * index + 1) / (2 * probes);
    };
    double sum = 0;
    for (std::int32_t j = 0; j < probes; ++j) {
        for (std::int32_t i = 0; i < probes; ++i) {
            const std::int32_t x = probe(header_.steps.x, i);
            const std::int32_t z = probe(header_.steps.z, j);
            const std::optional<Root> root = ground_.faces() != nullptr ? ground_.root_at(x, z) : Root{};
            if (root) sum += header_.curve.threshold(ground_.weight_at(x, z, root->weights));
        }
    }
    return static_cast<std::uint32_t>(std::ceil(sum * 0x1p-24 / (probes * probes) * capacity()));
}

GroundTile TileCutter::cut(const SlotMask* mask, const LeafList* leaves, std::pmr::memory_resource* memory) const {
    const std::uint32_t side = header_.slots.side;
    const std::uint32_t blocks = blocks_per_side(side);
    const std::uint32_t mask_words = mask != nullptr ? (blocks * side + 1) / 2 : 0;
    const std::size_t list_words = leaves != nullptr ? leaves->words.size() : 0;

    const std::uint32_t after_planes = layout::tile_planes + header_.plane_count * layout::plane_words;
    std::uint32_t next = after_planes + (leaves != nullptr ? layout::thin_words : 0);
    std::size_t plane_words = bins_.size();
    for (const Source& source : sources_) plane_words += std::size_t{source.plane.columns} * source.plane.rows;
    GroundTile tile{std::pmr::vector<std::uint32_t>(
                        next + plane_words + blocks * blocks + mask_words + list_words + tile_padding, memory),
                    side, blocks * blocks, capacity()};
    std::uint32_t* words = tile.words.data();
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        Source source = sources_[index];
        source.plane.start = next;
        next += source.plane.columns * source.plane.rows;
        std::memcpy(words + layout::tile_planes + index * layout::plane_words, &source.plane, sizeof(TilePlane));
        if (source.layer == nullptr && ground_.faces() != nullptr) {
            for (std::size_t row = 0; row < faces_.size(); ++row) {
                std::memcpy(words + source.plane.start + row * face_words(), &faces_[row],
                            face_words() * sizeof *words);
            }
            std::ranges::copy(bins_, words + next);
            next += static_cast<std::uint32_t>(bins_.size());
        } else if (source.layer == nullptr) {
            copy_posts(*ground_.posts(), source.samples, ground_.datum_steps(), words + source.plane.start);
        } else {
            copy_texels(*source.layer->layer, source.samples, words + source.plane.start);
            keep_band(source.layer->band, {words + source.plane.start, words + next});
        }
    }
    TileHeader header = header_;
    header.slopes = SlopeLimits::of(slope_, ground_.spacing());
    header.blocks = next;
    for_each_block(side, [&](Block block) { words[next++] = block.x | block.z << 8; });
    if (mask != nullptr) {
        header.mask = next;
        copy_halves(mask->rows(), words + next);
        next += mask_words;
    }
    if (leaves != nullptr) {
        words[after_planes + layout::thin_leaves] = next;
        words[after_planes + layout::thin_leaf_shift] = tile.leaf_shift = leaves->shift;
        std::ranges::copy(leaves->words, words + next);
    }
    std::memcpy(words, &header, sizeof(header));
    return tile;
}

}  // namespace sward::detail
