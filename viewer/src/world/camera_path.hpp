#pragma once

#include <array>
#include <span>
#include <vector>

#include "world/cameras.hpp"

namespace sward::viewer {

/// A smooth flight through viewpoints, which starts and ends at rest. It turns the short way round, and rises over any
/// ground that is in its way.
class CameraPath {
public:
    /// There is at least one stop.
    CameraPath(std::span<const Viewpoint> stops, const Ground& ground);

    /// `share` runs from 0 to 1 over the flight's time. The ground may have been sculpted since the path was made.
    Viewpoint at(double share, const Ground& ground) const;
    /// When it passes a stop.
    double share_at(std::size_t stop) const;

private:
    /// X, z, y, yaw, pitch and field of view.
    using Values = std::array<double, 6>;

    struct Stop {
        double time = 0;
        Values values{};
        Values rates{};
        double least_clearance = 0;  ///< metres
        std::vector<double> lifts;   ///< metres, at even times along the leg that starts here
    };

    void find_rates();
    Values curve_at(std::size_t leg, double along) const;
    double lowest_at(std::size_t leg, double along, const Values& values, const Ground& ground) const;
    std::vector<double> find_lifts(std::size_t leg, const Ground& ground) const;

    std::vector<Stop> stops_;
};

}  // namespace sward::viewer
