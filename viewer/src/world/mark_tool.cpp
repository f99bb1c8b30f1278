#include "world/mark_tool.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "world/camera.hpp"

namespace sward::viewer {
namespace {

// A mark is made anew for each point that it gains, so that it is just what its table will make. These bound that work.
constexpr std::size_t points_in_a_mark = 24;
constexpr double reach_of_a_mark = 40;
/// A longer step is the cursor slipping over a crest, and the ground between was never under it.
constexpr double longest_jump = 60;

/// So that a saved stroke is short and can be read.
double to_millimetres(double metres) { return std::round(1000 * metres) / 1000; }

}  // namespace

io::Mark MarkTool::mark_along(const World& world, io::MarkKind kind, const std::vector<Vec2d>& points) const {
    const double whole = std::clamp(radius, radii.min, radii.max);
    const double core = to_millimetres(whole * std::clamp(1 - softness, 0.05, 1.0));
    const double amounts[] = {cut_height, burn, dryness, tint_amount, height_scale, io::Mark{}.amount};
    io::Mark mark{.kind = kind,
                  .shape = points.size() == 1 ? Shape(Circle{points[0], core}) : Polyline{points, 2 * core},
                  .soft_edge = to_millimetres(std::max(whole - core, 0.0)),
                  .amount = to_millimetres(amounts[static_cast<std::size_t>(kind)])};
    if (kind == io::MarkKind::tint) mark.colour = tint;
    for (const GrassType& type : world.description().types) {
        if (std::ranges::count(types, type.name) > 0) mark.types.push_back(type.name);
    }
    return mark;
}

Status MarkTool::draw(const World& world, Editor& editor, io::MarkKind kind, Vec2d point) {
    point = {to_millimetres(point.x), to_millimetres(point.z)};
    const std::vector<io::Mark>& marks = world.description().condition.marks;
    const bool carries_on =
        !marks.empty() && marks.back() == last_ && metres_between(points_.back(), point) <= longest_jump;
    if (carries_on && metres_between(points_.back(), point) < radius / 4) return {};

    const bool extends = carries_on && mark_along(world, kind, points_) == last_ && points_.size() < points_in_a_mark &&
                         metres_between(points_.front(), point) <= reach_of_a_mark;
    std::vector<Vec2d> points = extends ? points_ : carries_on ? std::vector{points_.back()} : std::vector<Vec2d>{};
    points.push_back(point);
    io::WorldDescription description = world.description();
    if (extends) description.condition.marks.pop_back();
    description.condition.marks.push_back(mark_along(world, kind, points));
    if (Status made = editor.replant(description); !made) return made;
    last_ = std::move(description.condition.marks.back());
    points_ = std::move(points);
    return {};
}

}  // namespace sward::viewer
