// Presets in the terms of a world's description.
#pragma once

#include "sward/io/description.hpp"

namespace sward::io {

struct PresetType {
    GrassType type;                       ///< Named after the preset.
    std::vector<Appearance> appearances;  ///< By its varieties' look handles.
    std::vector<std::string> without;     ///< The varieties that were taken out of `type`.

    const Appearance& appearance_of(const Variety& variety) const {
        return appearances[static_cast<std::size_t>(variety.look)];
    }
    /// Null if there is none.
    const Variety* find(std::string_view variety) const;
};

PresetType preset_type(std::string_view name);

/// What a type still has of the preset that it started from, if a file that names the preset can describe it.
std::optional<PresetType> preset_behind(const WorldDescription& world, const GrassType& type);

}  // namespace sward::io
