#include "canopy/condition_layer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sward::detail {

static_assert(std::endian::native == std::endian::little, "indices are copied into words as bytes");

LayerView::LayerView(const ConditionTile* tile, TypeKey type) {
    if (!tile) return;
    for (const ConditionLayer& layer : tile->layers) {
        if (layer.type == TypeKey{} || layer.type == type) words_ = layer.words.data();
    }
}

void LayerView::unpack(TexelIndices& indices) const {
    const std::uint32_t* const packed = words_ + 1 + state_words * count();
    if (count() == 1) {
        indices.fill(0);
    } else if (count() > 256) {
        std::memcpy(indices.data(), packed, sizeof indices);
    } else {
        std::copy_n(reinterpret_cast<const unsigned char*>(packed), tile_texels, indices.begin());
    }
}

LayerBuilder::LayerBuilder(std::uint32_t most_states)
    : mask_(2 * std::bit_ceil(std::min(most_states, tile_texels)) - 1) {
    std::fill_n(slots_.begin(), mask_ + 1, std::uint16_t{0});
}

std::uint16_t LayerBuilder::add(const TexelState& state) {
    std::uint32_t hash = 0;
    for (const std::uint32_t word : words_of(state)) hash = std::rotl(hash, 7) + word * jitter_mix;
    for (std::uint32_t slot = mix32(hash);; ++slot) {
        std::uint16_t& entry = slots_[slot & mask_];
        if (entry == 0) {
            states_[count_] = state;
            entry = static_cast<std::uint16_t>(++count_);
        }
        if (same_state(states_[entry - 1], state)) return static_cast<std::uint16_t>(entry - 1);
    }
}

LayerWords LayerBuilder::finish(const TexelIndices& indices) const {
    const std::uint32_t index_words = count_ == 1 ? 0 : tile_texels / (count_ > 256 ? 2 : 4);
    LayerWords words(1 + state_words * count_ + index_words);
    words[0] = count_;
    std::memcpy(&words[1], states_.data(), count_ * sizeof(TexelState));
    std::uint32_t* const packed = words.data() + 1 + state_words * count_;
    if (count_ > 256) {
        std::memcpy(packed, indices.data(), sizeof indices);
    } else if (count_ > 1) {
        std::ranges::transform(indices, reinterpret_cast<unsigned char*>(packed),
                               [](std::uint16_t index) { return static_cast<unsigned char>(index); });
    }
    return words;
}

TilePtr make_tile(std::vector<ConditionLayer> layers) {
    const auto is_default = [&layers](const ConditionLayer& layer) { return layer.words == layers[0].words; };
    layers.erase(std::remove_if(layers.begin() + 1, layers.end(), is_default), layers.end());
    if (layers.size() == 1 && LayerView(layers[0].words).is_untouched()) return nullptr;
    return std::make_shared<const ConditionTile>(ConditionTile{std::move(layers)});
}

std::vector<TypeKey> keys_of(const ConditionTile* a, const ConditionTile* b) {
    std::vector<TypeKey> keys{TypeKey{}};
    for (const ConditionTile* tile : {a, b}) {
        for (std::size_t i = 1; tile && i < tile->layers.size(); ++i) keys.push_back(tile->layers[i].type);
    }
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

}  // namespace sward::detail
