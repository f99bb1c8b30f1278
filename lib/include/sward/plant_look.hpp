// What a look makes of one plant, for a host's own renderer or an export.
#pragma once

#include "sward/api.hpp"
#include "sward/instance.hpp"
#include "sward/look.hpp"

namespace sward {

/// As Sward's renderer draws it from nearby: in still air, uncut, and before any blend with the ground.
struct PlantLook {
    /// Multiplies the look's height, or its mesh: the instance's scale, with its clump's, its own and the paint's
    /// share, and a mesh's growth.
    float size = 1;
    float width = 1;       ///< Multiplies a blade's width. For a mesh it equals `size`.
    float brightness = 1;  ///< Multiplies a mesh's colours. A blade's have it already.
    Rgb root_colour;       ///< Blades.
    Rgb tip_colour;        ///< Blades.
    /// A mesh's colour is its own, times the look's tint, mixed this far towards the look's wash colour, and then
    /// times `brightness`.
    float wash = 0;
    /// A mesh leans this many degrees, towards `tilt_direction` degrees from its own x to its own z. It then moves
    /// down its new axis by `size` times the look's `sink`.
    float tilt = 0;
    float tilt_direction = 0;
};

/// The look must be valid. For a season, pass it through `in_season` first.
SWARD_API PlantLook look_of(const Look& look, const PatchFrame& frame, const Instance& instance);

}  // namespace sward
