#pragma once

#include <algorithm>
#include <cstdint>

#include "sward/surface.hpp"

// Which layers a type reads, and what they come to. `Rules` is a GrassType or a Placement.
namespace sward::detail {

/// Calls `visit(layer, sign)` with 1 for each layer that it grows on, and then -1 for each that suppresses it.
template <class Rules, class Visitor>
void for_each_layer(const Rules& rules, Visitor visit) {
    if (rules.layer) visit(LayerBand{*rules.layer, rules.band}, 1);
    for (const LayerBand& more : rules.also_on) visit(more, 1);
    for (const LayerId id : rules.suppressed_by) visit(LayerBand{id}, -1);
}

/// 0 to 1, from `read(layer)`, which gives the weight of one LayerBand.
template <class Rules, class Reader>
float combined_weight(const Rules& rules, Reader read) {
    float weight = rules.layer ? 0 : 1;
    for_each_layer(rules, [&](const LayerBand& layer, std::int32_t sign) {
        if (sign > 0 || weight > 0) weight = std::clamp(weight + static_cast<float>(sign) * read(layer), 0.0F, 1.0F);
    });
    return weight;
}

/// 0 to 1, whatever the surface answers.
float layer_weight(const Surface& surface, const LayerBand& layer, Vec2d point);

}  // namespace sward::detail
