// The varieties of the presets that are built-in plants. What preset_recipes.cpp says may never change holds here too.
#pragma once

#include "sward/detail/preset.hpp"

namespace sward::detail::recipes {

PresetVariety seed_heads();
PresetVariety plumes();
PresetVariety bulrushes();
PresetVariety poppies();
PresetVariety daisies();
PresetVariety buttercups();
PresetVariety ears();
PresetVariety goldenrods();
PresetVariety cotton_grass();

}  // namespace sward::detail::recipes
