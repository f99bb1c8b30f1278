#include "canopy/harvest.hpp"

#include <algorithm>
#include <vector>

#include "support/rectangles.hpp"

namespace sward::detail {
namespace {

/// The texels of a square metre that went from one state to another.
struct Transition {
    std::uint32_t indices = 0;  // before << 16 | after
    TexelState before;
    TexelState after;
    std::int32_t texels = 0;
    Cell sum;  // of their places in the tile
};

/// One layer of a tile, before and after.
class LayerChange {
public:
    LayerChange(LayerView before, LayerView after) : before_(before), after_(after) {
        before.unpack(from_);
        after.unpack(to_);
    }

    void list(const CellRange& texels, std::vector<Transition>& transitions) const {
        transitions.clear();
        for (std::int32_t z = texels.min.z; z < texels.max.z; ++z) {
            const auto indices_at = [&](std::int32_t x) {
                const std::int32_t texel = z * condition_tile_side + x;
                return std::uint32_t{from_[texel]} << 16 | to_[texel];
            };
            for (std::int32_t first = texels.min.x, end = first; first < texels.max.x; first = end) {
                const std::uint32_t indices = indices_at(first);
                while (end < texels.max.x && indices_at(end) == indices) ++end;
                const TexelState before = before_.state(indices >> 16);
                const TexelState after = after_.state(indices & 0xffff);
                if (before.cuts == after.cuts && before.cut_time == after.cut_time) continue;
                auto found = std::ranges::find(transitions, indices, &Transition::indices);
                if (found == transitions.end()) found = transitions.insert(found, {indices, before, after});
                found->texels += end - first;
                found->sum.x += (first + end - 1) * (end - first) / 2;
                found->sum.z += z * (end - first);
            }
        }
    }

private:
    LayerView before_;
    LayerView after_;
    TexelIndices from_;
    TexelIndices to_;
};

Vec2d middle_of(std::span<const Transition> transitions, Cell corner) {
    double texels = 0;
    Vec2d sum;
    for (const Transition& transition : transitions) {
        texels += transition.texels;
        sum = {sum.x + transition.sum.x, sum.z + transition.sum.z};
    }
    return {(corner.x + sum.x / texels + 0.5) / condition_texels_per_metre,
            (corner.z + sum.z / texels + 0.5) / condition_texels_per_metre};
}

Clipping clipping_of(const Stand& stand, std::span<const Transition> transitions, std::uint32_t now) {
    const std::array<float, 4>& heights = stand.model->foliage.heights();
    const double plants_per_texel = stand.density / (4.0 * condition_texels_per_metre * condition_texels_per_metre);
    Clipping clipping;
    for (const Transition& transition : transitions) {
        const float size = stand.natural_size * glsl::sward_height_scale(transition.after);
        const bool was_whole = transition.before.cuts == 0 && (transition.before.paint & 15) == 0;
        for (const float height : heights) {
            const float lost =
                (was_whole ? height * size
                           : glsl::sward_standing_height(transition.before, now, stand.rate, height * size)) -
                glsl::sward_standing_height(transition.after, now, stand.rate, height * size);
            if (lost <= 0) continue;
            clipping.plants += plants_per_texel * transition.texels;
            clipping.length += plants_per_texel * transition.texels * lost;
        }
    }
    return clipping;
}

}  // namespace

Harvest harvest_of(const Stands& stands, const ConditionMap& map, const ConditionEdit& cut,
                   std::span<const ConditionMap::Replaced> replaced) {
    constexpr std::int32_t metre = condition_texels_per_metre;
    const CellRange reach = texels_under(cut);
    Harvest harvest;
    Stands::Probe probe(stands);
    probe.set_footprint(1);
    std::vector<Transition> transitions;
    for (const auto& [place, before] : replaced) {
        const Cell corner{place.x * condition_tile_side, place.z * condition_tile_side};
        const CellRange within{{reach.min.x - corner.x, reach.min.z - corner.z},
                               {reach.max.x - corner.x, reach.max.z - corner.z}};
        const ConditionTile* const after = map.tile(place);
        const std::vector<TypeKey> keys = keys_of(before.tile.get(), after);
        for (const TypeKey key : keys) {
            const LayerChange change({before.tile.get(), key}, {after, key});
            for (const Cell square : {Cell{0, 0}, Cell{metre, 0}, Cell{0, metre}, Cell{metre, metre}}) {
                change.list(common(within, CellRange{square, {square.x + metre, square.z + metre}}), transitions);
                if (transitions.empty()) continue;
                const Vec2d middle = middle_of(transitions, corner);
                const std::optional<GroundPoint> ground = probe.move_to(middle);
                if (!ground) continue;
                for (const Stand& stand : probe.stands()) {
                    const TypeKey own = stand.model->type_key;
                    if (key != (std::ranges::binary_search(keys, own) ? own : TypeKey{})) continue;
                    Clipping clipping = clipping_of(stand, transitions, cut.time);
                    clipping.variety = map.header().regrowth->varieties[stand.index].variety;
                    clipping.position = {middle.x, ground->height + glsl::sward_cut_level(cut.value << 4), middle.z};
                    if (clipping.plants > 0) harvest.clippings.push_back(clipping);
                }
            }
        }
    }
    return harvest;
}

}  // namespace sward::detail
