#include "condition/condition_field.hpp"

#include <algorithm>

#include <glm/common.hpp>

namespace sward::gpu {
namespace {

namespace condition_rules {
using layout::uint, glm::max, glm::min, glm::mix, glm::smoothstep;
#define SWARD_SHARED [[maybe_unused]] inline
#include "../../../../lib/shaders/condition.glsl"
#undef SWARD_SHARED
}  // namespace condition_rules

static_assert(condition_texels_per_metre == 16 && condition_tile_side == 32 && condition_steps_per_second == 16,
              "cull/wear.glsl counts on these");

constexpr int tiles_to_block_shift = 3;
constexpr double block_metres = (condition_tile_side << tiles_to_block_shift) / double{condition_texels_per_metre};

std::uint64_t block_key(std::int32_t x, std::int32_t z) {
    return std::uint64_t{static_cast<std::uint32_t>(x)} << 32 | static_cast<std::uint32_t>(z);
}

float tallest_in(const ConditionTile& tile) {
    constexpr std::size_t state_words = 6;
    float tallest = 1;
    for (const ConditionLayer& layer : tile.layers) {
        for (std::size_t i = 0; i < layer.words[0]; ++i) {
            const std::uint32_t* const state = &layer.words[1 + state_words * i];
            tallest = std::max(tallest, condition_rules::sward_height_scale(
                                            {state[0], state[1], state[2], state[3], state[4], state[5]}));
        }
    }
    return tallest;
}

}  // namespace

void ConditionField::Tally::add(float tallest) {
    if (tallest > 1) tall_.insert(tallest);
    ++tiles_;
}

void ConditionField::Tally::remove(float tallest) {
    if (tallest > 1) tall_.erase(tall_.find(tallest));
    --tiles_;
}

// If an allocation fails halfway, a count is left too high, which costs a little time and draws the same.
ConditionField::Held* ConditionField::put(Cell place, const std::shared_ptr<const ConditionTile>& tile) {
    const std::uint64_t block = block_key(place.x >> tiles_to_block_shift, place.z >> tiles_to_block_shift);
    const float tallest = tile ? tallest_in(*tile) : 1;
    if (tile) {
        blocks_[block].add(tallest);
        all_.add(tallest);
    }
    if (const auto old = tiles_.find(place); old != tiles_.end()) {
        all_.remove(old->second.tallest);
        blocks_[block].remove(old->second.tallest);
        if (blocks_[block].empty()) blocks_.erase(block);
        tiles_.erase(old);
    }
    return tile ? &(tiles_[place] = {tile, 0, tallest}) : nullptr;
}

void ConditionField::set_time(const ConditionChanges& changes) {
    now_ = changes.now;
    varieties_ = changes.varieties;
}

void ConditionField::write(layout::LookRecord& look, VarietyId variety) const {
    look.ground.condition_time = now_;
    const auto found = std::ranges::find(*varieties_, variety, &VarietyRegrowth::variety);
    if (found == varieties_->end()) return;
    const auto type = static_cast<std::uint64_t>(found->type);
    look.type = {static_cast<std::uint32_t>(type), static_cast<std::uint32_t>(type >> 32)};
    look.regrowth = found->rate;
}

std::optional<float> ConditionField::tallest_near(const PatchFrame& frame) const {
    const glm::dvec2 corner(frame.datum.x, frame.datum.z);
    const glm::ivec2 first = glm::floor(corner / block_metres);
    const glm::ivec2 end = glm::ceil((corner + frame.cell_size) / block_metres);
    std::optional<float> tallest;
    for (std::int32_t z = first.y; z < end.y; ++z) {
        for (std::int32_t x = first.x; x < end.x; ++x) {
            const auto block = blocks_.find(block_key(x, z));
            if (block != blocks_.end()) tallest = std::max(tallest.value_or(1), block->second.tallest());
        }
    }
    return tallest;
}

bool ConditionField::write(layout::PatchRecord& record, const PatchFrame& frame) const {
    const std::optional<float> tallest = tallest_near(frame);
    if (!tallest) return false;
    const glm::dvec2 texels = glm::dvec2(frame.datum.x, frame.datum.z) * double{condition_texels_per_metre};
    record.texel = glm::floor(texels);
    record.texel_fraction = glm::fract(texels);
    record.tallest = *tallest;
    return true;
}

}  // namespace sward::gpu
