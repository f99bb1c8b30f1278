// What a look makes of one plant, for a host's own renderer or an export.
#pragma once

#include "sward/api.hpp"
#include "sward/instance.hpp"
#include "sward/look.hpp"

namespace sward {

/// As Sward's renderer draws it from nearby: in still air, uncut, and before any blend with the ground.
struct PlantLook {
    /// Multiplies the look's height, or its mesh: the instance's scale, with its clump's, its own and the paint's
    /// share.
    float size = 1;
    float width = 1;       ///< Multiplies a blade's width. For a mesh it equals `size`.
    float brightness = 1;  ///< Multiplies a mesh's colours. A blade's have it already.
    Rgb root_colour;       ///< Blades.
    Rgb tip_colour;        ///< Blades.
};

/// The look must be valid.
SWARD_API PlantLook look_of(const Look& look, const PatchFrame& frame, const Instance& instance);

}  // namespace sward
