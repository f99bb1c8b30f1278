#include "world/start_camera.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "world/probe.hpp"

namespace sward::viewer {
namespace {

constexpr double search_reach = 240;  ///< metres from the origin that are searched on ground with no edge
constexpr std::size_t shortlist = 12;
constexpr int headings = 8;
constexpr double level_pitch = -6;

struct Spot {
    Vec2d point;
    double score = 0;
};

/// Rises with the length of plant on a square metre, and ever more slowly.
double lushness(const io::WorldDescription& world, const Ground& ground, Vec2d point) {
    double length = 0;
    for (const ProbeResult& finding : probe(world, ground, point)) {
        length += finding.per_square_metre * world.appearances[static_cast<std::size_t>(finding.look)].look.height;
    }
    return std::log1p(length);
}

/// The grassy points of a grid over `area`, best first. Those near the middle count for more.
std::vector<Spot> grassy_spots(const io::WorldDescription& world, const Ground& ground, const Rect& area, int side) {
    std::vector<Spot> spots;
    for (int i = 0; i < side * side; ++i) {
        const auto [row, column] = std::div(i, side);
        const double u = (column + 0.5) / side;
        const double v = (row + 0.5) / side;
        const Vec2d point{std::lerp(area.min.x, area.max.x, u), std::lerp(area.min.z, area.max.z, v)};
        const double score = lushness(world, ground, point) * (1 - std::hypot(u - 0.5, v - 0.5) / 2);
        if (score > 0) spots.push_back({point, score});
    }
    const auto order = [](const Spot& spot) { return std::tuple{-spot.score, spot.point.z, spot.point.x}; };
    std::sort(spots.begin(), spots.end(), [&](const Spot& a, const Spot& b) { return order(a) < order(b); });
    spots.resize(std::min(spots.size(), shortlist));
    return spots;
}

/// Grass ahead counts for a view, and ground that walls it in or falls away out of sight counts against it.
double outlook(const io::WorldDescription& world, const Ground& ground, const Camera& camera) {
    double score = 0;
    for (const double distance : {4.0, 12.0, 30.0, 70.0}) {
        const Vec2d ahead = plan_of(camera.ray().at(distance));
        const double rise = (ground.height_at(ahead) - (camera.position.y - eye_height)) / distance;
        score += lushness(world, ground, ahead) / (1 + 4 * std::abs(rise + 0.05));
    }
    return score;
}

Camera standing_at(const Ground& ground, Vec2d point, double yaw) {
    return {.position = {point.x, ground.height_at(point) + eye_height, point.z}, .yaw = yaw};
}

}  // namespace

Camera start_camera(const io::WorldDescription& world, const Ground& ground) {
    const Rect area = ground.terrain.layout().posts.size ? ground.terrain.bounds() : square_around({}, search_reach);
    std::vector<Spot> spots = grassy_spots(world, ground, area, 15);
    if (spots.empty()) spots = grassy_spots(world, ground, area, 101);

    Camera best = standing_at(ground, {(area.min.x + area.max.x) / 2, (area.min.z + area.max.z) / 2}, 0);
    double best_score = 0;
    for (const Spot& spot : spots) {
        for (int heading = 0; heading < headings; ++heading) {
            const Camera camera = standing_at(ground, spot.point, 360.0 * heading / headings);
            const double score = spot.score + outlook(world, ground, camera);
            if (score <= best_score) continue;
            best = camera;
            best_score = score;
        }
    }

    constexpr double look_distance = 12;
    const double rise = ground.height_at(plan_of(best.ray().at(look_distance))) - (best.position.y - eye_height);
    best.pitch = std::clamp(level_pitch + to_degrees(std::atan(rise / look_distance)) / 2, -30.0, 15.0);
    return best;
}

}  // namespace sward::viewer
