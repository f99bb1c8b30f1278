// Each grows one variant of a built-in plant at one level of detail. The levels have about the same outline and area,
// and the finest keeps within what the compute rasteriser draws.
#pragma once

#include "look/plant_builder.hpp"

namespace sward::detail {

void grow_poppy(Shoot& shoot, const Dice& plant);
void grow_daisy(Shoot& shoot, const Dice& plant);
void grow_buttercup(Shoot& shoot, const Dice& plant);
void grow_goldenrod(Shoot& shoot, const Dice& plant);

void grow_cotton_grass(Shoot& shoot, const Dice& plant);
void grow_plume(Shoot& shoot, const Dice& plant);
void grow_seed_head(Shoot& shoot, const Dice& plant);
void grow_bulrush(Shoot& shoot, const Dice& plant);
void grow_wheat(Shoot& shoot, const Dice& plant);

}  // namespace sward::detail
