#include "world/timed_strokes.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "world/camera.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

/// The share of a mower's or a fire's radius over which it fades.
constexpr double stroke_softness = 0.3;

Vec2d part_way(Vec2d a, Vec2d b, double share) { return {std::lerp(a.x, b.x, share), std::lerp(a.z, b.z, share)}; }

double length_of(const std::vector<Vec2d>& points) {
    double length = 0;
    for (std::size_t i = 1; i < points.size(); ++i) length += metres_between(points[i - 1], points[i]);
    return length;
}

/// The line between two shares of its length, with its corners. It is one point if that has no length.
std::vector<Vec2d> stretch_of(const std::vector<Vec2d>& points, Range shares) {
    const double length = length_of(points);
    std::vector<Vec2d> stretch;
    double start = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const double gap = metres_between(points[i - 1], points[i]);
        const Range part{shares.min * length - start, shares.max * length - start};
        start += gap;
        if (gap == 0 || part.max < 0 || part.min > gap) continue;
        for (const double metres : {part.min, part.max}) {
            const Vec2d point = part_way(points[i - 1], points[i], std::clamp(metres / gap, 0.0, 1.0));
            if (stretch.empty() || metres_between(stretch.back(), point) > 1e-6) stretch.push_back(point);
        }
    }
    return stretch.empty() ? std::vector{points.back()} : stretch;
}

bool sculpts(const io::TimedStroke& stroke) {
    return stroke.tool == io::StrokeTool::raise || stroke.tool == io::StrokeTool::lower;
}

Brush brush_of(const io::TimedStroke& stroke) {
    return {stroke.tool == io::StrokeTool::raise ? BrushKind::raise : BrushKind::lower, stroke.radius, stroke.amount};
}

Status mark_stretch(const World& world, Editor& editor, const io::TimedStroke& stroke, const std::vector<Vec2d>& line) {
    const double core = (1 - stroke_softness) * stroke.radius;
    io::WorldDescription description = world.description();
    const io::Mark mark{.kind = stroke.tool == io::StrokeTool::cut ? io::MarkKind::cut : io::MarkKind::burn,
                        .shape = line.size() == 1 ? Shape(Circle{line[0], core}) : Polyline{line, 2 * core},
                        .soft_edge = stroke.radius - core,
                        .amount = stroke.amount};
    description.condition.marks.push_back(mark);
    return editor.replant(description);
}

Status sculpt_stretch(const World& world, Editor& editor, const io::TimedStroke& stroke, const std::vector<Vec2d>& line,
                      double seconds) {
    const Brush brush = brush_of(stroke);
    if (line.size() == 1) return editor.apply(brush, line[0], seconds);
    // Dabs this close leave the same ridge at any frame rate.
    const double stride = effective_radius(brush, world.ground().terrain.layout()) / 8;
    const double length = length_of(line);
    for (std::size_t i = 1; i < line.size(); ++i) {
        const double gap = metres_between(line[i - 1], line[i]);
        const int dabs = static_cast<int>(std::ceil(gap / stride));
        for (int one = 0; one < dabs; ++one) {
            const Vec2d centre = part_way(line[i - 1], line[i], (one + 0.5) / dabs);
            if (Status made = editor.apply(brush, centre, seconds * gap / length / dabs); !made) return made;
        }
    }
    return {};
}

}  // namespace

Status play_strokes(const World& world, Editor& editor, double from, double to) {
    // A copy, since each edit replaces the description.
    const std::vector<io::TimedStroke> strokes = world.description().shot.strokes;
    for (std::size_t i = 0; i < strokes.size(); ++i) {
        const io::TimedStroke& stroke = strokes[i];
        if (stroke.time.min > to || stroke.time.max <= from) continue;
        const Range during{std::max(from, stroke.time.min), std::min(to, stroke.time.max)};
        const double whole = stroke.time.max - stroke.time.min;
        const std::vector<Vec2d> line =
            stretch_of(stroke.points,
                       whole > 0 ? Range{(during.min - stroke.time.min) / whole, (during.max - stroke.time.min) / whole}
                                 : Range{0, 1});
        const Status made = sculpts(stroke) ? sculpt_stretch(world, editor, stroke, line, during.max - during.min)
                                            : mark_stretch(world, editor, stroke, line);
        editor.finish_step();
        if (!made)
            return Error{"[[strokes]] number " + std::to_string(i + 1) + ": " + made.error().message,
                         made.error().kind};
    }
    return {};
}

std::vector<std::string> flaws_of(const io::TimedStroke& stroke, const io::Terrain& terrain, double length,
                                  double step) {
    std::vector<std::string> flaws;
    if (stroke.time.min > length || stroke.time.max > length + step)
        flaws.push_back(formatted("ends after the shot's last frame, which is at %g s", length));
    if (const double radius = effective_radius(brush_of(stroke), terrain.layout());
        sculpts(stroke) && radius != stroke.radius)
        flaws.push_back(formatted("has a radius of %g m, the nearest that this ground's spacing allows", radius));
    Rect around = square_around(stroke.points.front(), stroke.radius);
    for (const Vec2d point : stroke.points) around = united(around, square_around(point, stroke.radius));
    if (!around.overlaps(terrain.bounds())) flaws.emplace_back("is off the terrain");
    return flaws;
}

}  // namespace sward::viewer
