// The time of year. It changes looks, so it moves no root and rebuilds nothing.
#pragma once

#include <span>

#include "sward/api.hpp"
#include "sward/look.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

struct Season {
    static constexpr float spring = 0;
    static constexpr float summer = 1;  ///< Every look is as it was given.
    static constexpr float autumn = 2;
    static constexpr float frost = 3;
    static constexpr float next_spring = 4;  ///< The same as `spring`, so that a year can loop.

    float phase = summer;  ///< From `spring` to `next_spring`. Everything changes smoothly with it.

    friend bool operator==(const Season&, const Season&) = default;
};

SWARD_API std::span<const Field<Season>> season_fields();
SWARD_API Status validate(const Season& season);

/// What a valid season makes of a valid look, which is valid too. Sward's renderers and canopy do this themselves:
/// it is for a host's own renderer.
SWARD_API Look in_season(Look look, const Season& season);

}  // namespace sward

#pragma pop_macro("Status")
