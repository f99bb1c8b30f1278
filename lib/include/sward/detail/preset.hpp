// For Sward's own libraries: a preset before its meshes are made.
#pragma once

#include <string_view>
#include <vector>

#include "sward/grass.hpp"
#include "sward/look.hpp"

namespace sward::detail {

struct PresetVariety {
    Variety variety;
    Look look;
    std::string_view plant;  ///< A built-in one; empty for blades.
};

struct Preset {
    Range weight;
    std::vector<PresetVariety> varieties;
    std::string_view name;  ///< As `preset_names` spells it.
};

SWARD_API Result<Preset> find_preset(std::string_view name);

}  // namespace sward::detail
