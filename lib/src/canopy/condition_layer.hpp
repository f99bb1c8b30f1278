// One layer of a tile of the condition: a palette of states, and an index into it for each texel.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "canopy/shared_rules.hpp"
#include "sward/condition_tiles.hpp"

namespace sward::detail {

inline constexpr std::uint32_t tile_texels = condition_tile_side * condition_tile_side;
inline constexpr std::uint32_t state_words = 6;

using TexelState = glsl::SwardCondition;
using LayerWords = std::vector<std::uint32_t>;
using TilePtr = std::shared_ptr<const ConditionTile>;
using TexelIndices = std::array<std::uint16_t, tile_texels>;

struct TexelPlace {
    Cell tile;
    std::uint32_t texel = 0;
};

inline TexelPlace texel_at(Vec2d point) {
    const auto x = static_cast<std::int32_t>(std::floor(point.x * condition_texels_per_metre));
    const auto z = static_cast<std::int32_t>(std::floor(point.z * condition_texels_per_metre));
    return {{x >> 5, z >> 5}, static_cast<std::uint32_t>((z & 31) * condition_tile_side + (x & 31))};
}

inline Rect tile_rect(Cell place) {
    constexpr double side = double{condition_tile_side} / condition_texels_per_metre;
    return {{place.x * side, place.z * side}, {(place.x + 1) * side, (place.z + 1) * side}};
}

inline CellRange tiles_under(const Rect& rect) {
    const Cell last = texel_at(rect.max).tile;
    return {texel_at(rect.min).tile, {last.x + 1, last.z + 1}};
}

inline CellRange tiles_over(const CellRange& texels) {
    return {{texels.min.x >> 5, texels.min.z >> 5}, {(texels.max.x + 31) >> 5, (texels.max.z + 31) >> 5}};
}

inline bool same_state(const TexelState& a, const TexelState& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

inline TexelState state_from(const std::uint32_t* w) { return {w[0], w[1], w[2], w[3], w[4], w[5]}; }
inline std::array<std::uint32_t, state_words> words_of(const TexelState& s) {
    return {s.cut_time, s.older_cut_time, s.burn_time, s.cuts, s.paint, s.tint};
}

/// Reads a layer's words, which have to outlive it. Without any, it is untouched ground.
class LayerView {
public:
    LayerView() = default;
    explicit LayerView(const LayerWords& words) : words_(words.data()) {}
    /// The type's own layer, or else the default's.
    LayerView(const ConditionTile* tile, TypeKey type);

    std::uint32_t count() const { return words_[0]; }
    TexelState state(std::uint32_t index) const { return state_from(words_ + 1 + state_words * index); }
    TexelState at(std::uint32_t texel) const {
        return state_from(words_ +
                          glsl::sward_state_word(count(), texel, words_[glsl::sward_texel_word(count(), texel)]));
    }
    void unpack(TexelIndices& indices) const;
    bool is_untouched() const { return count() == 1 && same_state(state(0), {}); }

private:
    static constexpr std::uint32_t untouched[1 + state_words] = {1};
    const std::uint32_t* words_ = untouched;
};

/// Makes a layer. With states added in the order of the texels that first hold them, equal layers have equal words.
class LayerBuilder {
public:
    /// For at most this many calls of `add`.
    explicit LayerBuilder(std::uint32_t most_states);

    std::uint16_t add(const TexelState& state);
    LayerWords finish(const TexelIndices& indices) const;

private:
    std::uint32_t mask_;
    std::array<std::uint16_t, 2 * tile_texels> slots_;  // a hash table of indices + 1, used up to `mask_`
    std::array<TexelState, tile_texels> states_;
    std::uint32_t count_ = 0;
};

inline LayerWords uniform_layer(const TexelState& s) {
    return {1, s.cut_time, s.older_cut_time, s.burn_time, s.cuts, s.paint, s.tint};
}

/// The layer whose texels are `state_at(texel)`.
template <class StateAt>
LayerWords build_layer(StateAt state_at) {
    LayerBuilder builder(tile_texels);
    TexelIndices indices;
    for (std::uint32_t texel = 0; texel < tile_texels; ++texel) indices[texel] = builder.add(state_at(texel));
    return builder.finish(indices);
}

/// Leaves out the layers that equal the default's. Null if nothing is left.
TilePtr make_tile(std::vector<ConditionLayer> layers);
/// The keys of both tiles' layers and the default, in order.
std::vector<TypeKey> keys_of(const ConditionTile* a, const ConditionTile* b);

/// The tile whose layers are `remake(the old layer, whether the types name it)`. Each of the types gets a layer.
template <class Remake>
TilePtr with_layers(const ConditionTile* tile, std::span<const TypeKey> types, Remake remake) {
    std::vector<TypeKey> keys = keys_of(tile, nullptr);
    for (const TypeKey type : types) {
        const auto place = std::ranges::lower_bound(keys, type);
        if (place == keys.end() || *place != type) keys.insert(place, type);
    }
    std::vector<ConditionLayer> layers;
    layers.reserve(keys.size());
    for (const TypeKey type : keys)
        layers.push_back(
            {type, remake(LayerView(tile, type), types.empty() || std::ranges::binary_search(types, type))});
    return make_tile(std::move(layers));
}

/// The tile that has the texels of `inside` where `is_inside(texel)`, and those of `outside` elsewhere.
template <class IsInside>
TilePtr splice(const ConditionTile* inside, const ConditionTile* outside, IsInside is_inside) {
    std::vector<ConditionLayer> layers;
    for (const TypeKey type : keys_of(inside, outside)) {
        const LayerView in(inside, type);
        const LayerView out(outside, type);
        layers.push_back(
            {type, build_layer([&](std::uint32_t texel) { return (is_inside(texel) ? in : out).at(texel); })});
    }
    return make_tile(std::move(layers));
}

}  // namespace sward::detail
