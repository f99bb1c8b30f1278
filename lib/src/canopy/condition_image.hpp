// Paints the condition from an image, a tile at a time.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "canopy/condition_map.hpp"

namespace sward::detail {

struct ImagePaint {
    EditKind kind = EditKind::dryness;  // or a tint, or a height scale
    Range values;                       // what black and white stand for; of a tint, its alpha
    std::span<const TypeKey> types;     // in order; none means all
};

/// The image must have been checked. It throws a Failure, and changes nothing, at the memory limit.
void paint_image(ConditionMap& map, const ConditionImage& image, const ImagePaint& paint);

}  // namespace sward::detail
