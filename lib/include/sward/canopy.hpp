#pragma once

#include <optional>

#include "sward/api.hpp"
#include "sward/far_map.hpp"
#include "sward/grass.hpp"
#include "sward/look.hpp"
#include "sward/result.hpp"
#include "sward/season.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

class System;

namespace detail {
class Stands;
}  // namespace detail

struct CanopyHit {
    Vec3d position;
    double distance = 0;  ///< from the ray's start
};

/// The grass as gameplay asks about it: in still air, at each variety's densest quality level, on the newest surfaces,
/// exclusions and condition. It reads no view, patch or setting, so a server and its clients agree.
///
/// Get it from `System::canopy`. Its calls count as the system's: one thread at a time, or const calls from any number.
class SWARD_API Canopy {
public:
    Canopy(const Canopy&) = delete;
    Canopy& operator=(const Canopy&) = delete;

    /// The same look that the renderer is given. A handle without one has the default Look. The mesh isn't kept.
    Status set_look(LookHandle handle, const Look& look);
    /// The same season that the renderer is given. A new one makes the whole far map stale.
    Status set_season(const Season& season);
    Season season() const noexcept;

    /// Metres above the ground: the level above which leaves cover a tenth of it. 0 where nothing grows, or no ground
    /// is resident.
    Result<double> height_at(Vec2d point) const;
    /// Where a line of up to 10 km first comes between the ground and that height. Bare ground doesn't stop it.
    Result<std::optional<CanopyHit>> raycast(const Vec3d& from, const Vec3d& to) const;
    /// The share, 0 to 1, of a small target at one end of a line of up to 10 km that grass hides from the other. What
    /// the ground itself hides is the host's to test.
    Result<double> hidden(const Vec3d& from, const Vec3d& to) const;

    /// What the grass of a rectangle looks like from afar. A part of a map bakes as it does in the whole.
    Result<FarMap> bake_far_map(const FarMapDesc& desc) const;
    /// What a far map that was baked at that version has to bake again.
    Result<StaleFarMap> stale_since(FarMapVersion version) const;
    /// Where the variety that shows most ends, so that the ground has to stand in for it. This one call reads the
    /// quality and the cull scales. Infinite if that variety has no cull distance.
    double grass_distance() const noexcept;

private:
    friend class System;
    explicit Canopy(detail::Stands& stands) : stands_(stands) {}

    detail::Stands& stands_;
};

}  // namespace sward

#pragma pop_macro("Status")
