#include "world/camera_path.hpp"

#include <algorithm>
#include <cmath>

namespace sward::viewer {
namespace {

namespace channel {
constexpr std::size_t x = 0;
constexpr std::size_t z = 1;
constexpr std::size_t y = 2;
constexpr std::size_t yaw = 3;
constexpr std::size_t pitch = 4;
constexpr std::size_t fov = 5;
}  // namespace channel

/// What a turn or a zoom counts as, when time is shared out among the legs.
constexpr double metres_a_degree = 0.1;
/// Between stops the camera may come this much closer to the ground than it is at them.
constexpr double share_of_clearance = 0.6;
/// Of the ground along a leg, and of those over which a lift builds up.
constexpr int lift_samples = 512;
constexpr int lift_reach = 64;

double eased(double share) {
    share = std::clamp(share, 0.0, 1.0);
    return share * share * (3 - 2 * share);
}

/// Scales a stop's rate to at most twice that of its slower leg, beyond which a cubic overshoots.
double brake(double rate, double before, double after) {
    return rate > 0 ? std::min(1.0, 2 * std::min(before, after) / rate) : 0;
}

}  // namespace

CameraPath::CameraPath(std::span<const Viewpoint> stops, const Ground& ground) {
    for (const auto& [camera, fov] : stops) {
        const Vec3d& eye = camera.position;
        const double clearance = eye.y - ground.height_at(plan_of(eye));
        Stop stop{.values = {eye.x, eye.z, eye.y, camera.yaw, camera.pitch, fov},
                  .least_clearance = std::min(clearance, share_of_clearance * std::min(clearance, eye_height))};
        if (!stops_.empty()) {
            const Values& last = stops_.back().values;
            stop.values[channel::yaw] = last[channel::yaw] + std::remainder(camera.yaw - last[channel::yaw], 360);
            const auto change = [&](std::size_t of) { return stop.values[of] - last[of]; };
            const double metres = std::hypot(change(channel::x), change(channel::y), change(channel::z));
            const double degrees = std::hypot(change(channel::yaw), change(channel::pitch), change(channel::fov));
            // The root keeps a long leg from taking all the time, and the curve from looping at a tight corner.
            stop.time = stops_.back().time + std::sqrt(std::max(metres + metres_a_degree * degrees, 0.1));
        }
        stops_.push_back(std::move(stop));
    }
    find_rates();
    for (std::size_t leg = 0; leg + 1 < stops_.size(); ++leg) stops_[leg].lifts = find_lifts(leg, ground);
}

void CameraPath::find_rates() {
    for (std::size_t i = 1; i + 1 < stops_.size(); ++i) {
        Stop& stop = stops_[i];
        const double time_before = stop.time - stops_[i - 1].time;
        const double time_after = stops_[i + 1].time - stop.time;
        Values before{};
        Values after{};
        for (std::size_t of = 0; of < before.size(); ++of) {
            before[of] = (stop.values[of] - stops_[i - 1].values[of]) / time_before;
            after[of] = (stops_[i + 1].values[of] - stop.values[of]) / time_after;
            stop.rates[of] = std::lerp(before[of], after[of], time_before / (time_before + time_after));
        }
        // X and z go together, so that the path doesn't depend on which way the axes lie.
        const auto speed = [](const Values& rates) { return std::hypot(rates[channel::x], rates[channel::z]); };
        const double in_plan = brake(speed(stop.rates), speed(before), speed(after));
        for (std::size_t of = 0; of < before.size(); ++of) {
            const bool turns_back = before[of] * after[of] <= 0;
            const double own = brake(std::abs(stop.rates[of]), std::abs(before[of]), std::abs(after[of]));
            stop.rates[of] *= of <= channel::z ? in_plan : turns_back ? 0 : own;
        }
    }
}

CameraPath::Values CameraPath::curve_at(std::size_t leg, double along) const {
    const Stop& from = stops_[leg];
    const Stop& to = stops_[leg + 1];
    const double swing = (to.time - from.time) * along * (1 - along);
    Values values{};
    for (std::size_t of = 0; of < values.size(); ++of) {
        values[of] = std::lerp(from.values[of], to.values[of], eased(along)) +
                     swing * ((1 - along) * from.rates[of] - along * to.rates[of]);
    }
    return values;
}

double CameraPath::lowest_at(std::size_t leg, double along, const Values& values, const Ground& ground) const {
    return ground.height_at({values[channel::x], values[channel::z]}) +
           std::lerp(stops_[leg].least_clearance, stops_[leg + 1].least_clearance, eased(along));
}

std::vector<double> CameraPath::find_lifts(std::size_t leg, const Ground& ground) const {
    std::vector<double> needed;
    for (int i = 0; i <= lift_samples; ++i) {
        const double along = static_cast<double>(i) / lift_samples;
        const Values values = curve_at(leg, along);
        needed.push_back(std::max(0.0, lowest_at(leg, along, values, ground) - values[channel::y]));
    }
    // Widened and then blurred by as much, a lift is smooth and still nowhere less than is needed. The reach shrinks
    // towards the stops, which have to stay where they are.
    const auto reach_at = [](int i) { return std::min({lift_reach, i / 2, (lift_samples - i) / 2}); };
    const auto sample = [](std::vector<double>& all, int i) -> double& { return all[static_cast<std::size_t>(i)]; };
    std::vector<double> widened(needed.size());
    for (int i = 0; i <= lift_samples; ++i) {
        for (int j = i - reach_at(i); j <= i + reach_at(i); ++j)
            sample(widened, j) = std::max(sample(widened, j), sample(needed, i));
    }
    std::vector<double> lifts(needed.size());
    for (int i = 0; i <= lift_samples; ++i) {
        double total = 0;
        for (int j = i - reach_at(i); j <= i + reach_at(i); ++j) {
            const double weight = eased(1 - std::abs(j - i) / (reach_at(i) + 1.0));
            sample(lifts, i) += weight * sample(widened, j);
            total += weight;
        }
        sample(lifts, i) /= total;
    }
    return lifts;
}

double CameraPath::share_at(std::size_t stop) const { return stop > 0 ? stops_[stop].time / stops_.back().time : 0; }

Viewpoint CameraPath::at(double share, const Ground& ground) const {
    Values values = stops_[0].values;
    double lowest = ground.height_at({values[channel::x], values[channel::z]}) + stops_[0].least_clearance;
    if (stops_.size() > 1) {
        const double time = std::clamp(share, 0.0, 1.0) * stops_.back().time;
        const auto next = std::ranges::lower_bound(stops_.begin() + 1, stops_.end(), time, {}, &Stop::time);
        const auto leg = static_cast<std::size_t>(next - stops_.begin()) - 1;
        const Stop& from = stops_[leg];
        const double along = (time - from.time) / (next->time - from.time);
        const double before = std::min(std::floor(along * lift_samples), lift_samples - 1.0);
        const auto index = static_cast<std::size_t>(before);
        values = curve_at(leg, along);
        values[channel::y] += std::lerp(from.lifts[index], from.lifts[index + 1], along * lift_samples - before);
        lowest = lowest_at(leg, along, values, ground);
    }
    const Vec3d eye{values[channel::x], std::max(values[channel::y], lowest), values[channel::z]};
    return {{eye, std::fmod(values[channel::yaw], 360), values[channel::pitch]}, values[channel::fov]};
}

}  // namespace sward::viewer
