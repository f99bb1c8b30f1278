#include "scatter/cell_faces.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ground/posts.hpp"
#include "support/rectangles.hpp"

namespace sward::detail {
namespace {

constexpr std::int32_t largest_half = 32767;

/// The floor of a number, limited to ±`limit`. Without SSE 4.1, std::floor would be a call.
std::int32_t floor_within(double value, std::int32_t limit) {
    const double limited = std::clamp(value, -1.0 * limit, 1.0 * limit);
    const auto truncated = static_cast<std::int32_t>(limited);
    return truncated - (truncated > limited ? 1 : 0);
}

std::int32_t to_half(double value) { return floor_within(value + 0.5, largest_half); }

/// `first` is where the face's first corner lies, in steps from the middle of its box.
Ramp ramp_of(const Face& face, const std::array<double, 3>& values, Vec2d first, double step) {
    constexpr std::int32_t largest = 1 << 29;
    const Vec2d per_metre = face.gradient(values);
    const Vec2d rise{per_metre.x * step, per_metre.z * step};
    const auto size =
        static_cast<std::uint32_t>(floor_within(std::max(std::abs(rise.x), std::abs(rise.z)) * 2, (1 << 14) - 1));
    const std::int32_t shift = 16 - static_cast<std::int32_t>(std::bit_width(size));
    const double unit = 1 << shift;
    return {Halves::of(to_half(rise.x * unit), to_half(rise.z * unit)), shift,
            floor_within(values[0] - rise.x * first.x - rise.z * first.z + 0.5, largest),
            floor_within(std::min({values[0], values[1], values[2]}) + 0.5, largest),
            floor_within(std::max({values[0], values[1], values[2]}) + 0.5, largest)};
}

}  // namespace

CellFaces::CellFaces(const Faces& mesh, const Rect& cell, double cell_size)
    : mesh_(mesh),
      corner_(cell.min),
      step_(cell_size / steps_per_cell),
      per_metre_(steps_per_cell / cell_size),
      summary_{0, no_heights} {
    if (cell.overlaps(mesh.bounds()))
        summary_ = mesh.summary_of(common(rect_of({all_steps, all_steps}), mesh.bounds()));
}

/// From the first of their roots to the last.
Rect CellFaces::rect_of(const Window& steps) const {
    return {{corner_.x + (steps.x.begin + 0.5) * step_, corner_.z + (steps.z.begin + 0.5) * step_},
            {corner_.x + (steps.x.end - 0.5) * step_, corner_.z + (steps.z.end - 0.5) * step_}};
}

/// Roots stand at whole numbers.
Vec2d CellFaces::in_steps(const Vec3d& corner) const {
    return {(mesh_.origin().x - corner_.x + corner.x) * per_metre_ - 0.5,
            (mesh_.origin().z - corner_.z + corner.z) * per_metre_ - 0.5};
}

std::optional<TileFace> CellFaces::outline_of(const Face& face, const Window& steps) const {
    const std::array at{in_steps(face.corners[0]), in_steps(face.corners[1]), in_steps(face.corners[2])};
    const auto between = [](double a, double b, double c) {
        constexpr std::int32_t beyond = 2 * steps_per_cell;
        return Interval{-floor_within(-std::min({a, b, c}), beyond), floor_within(std::max({a, b, c}), beyond) + 1} &
               all_steps;
    };
    const Window box{between(at[0].x, at[1].x, at[2].x), between(at[0].z, at[1].z, at[2].z)};
    if ((box & steps).empty()) return std::nullopt;

    TileFace outline{Halves::of(box.x.begin, box.z.begin), Halves::of(box.x.end - 1, box.z.end - 1)};
    const Halves middle = outline.middle();
    for (std::size_t from = 0; from < 3; ++from) {
        const Vec3d side = face.side(from, (from + 1) % 3);
        const double scale = largest_half / std::max(std::abs(side.x), std::abs(side.z));
        const Vec2d inwards{side.z * scale, -side.x * scale};
        const Halves normal = Halves::of(to_half(inwards.x), to_half(inwards.z));
        const double exact = inwards.x * (at[from].x - middle.x()) + inwards.z * (at[from].z - middle.z());
        const double error = std::abs(normal.signed_x() - inwards.x) * (middle.x() - box.x.begin) +
                             std::abs(normal.signed_z() - inwards.z) * (middle.z() - box.z.begin);
        outline.edges[from] = {normal, floor_within(exact - error - 8, INT32_MAX)};
    }
    return outline.touches(steps) ? std::optional(outline) : std::nullopt;
}

void CellFaces::add_ramps(const Face& face, TileFace& outline) const {
    const Vec2d corner = in_steps(face.corners[0]);
    const Vec2d first{corner.x - outline.middle().x(), corner.z - outline.middle().z()};
    const Vec2d rise = face.gradient(face.heights());
    outline.dx = to_steps(rise.x);
    outline.dz = to_steps(rise.z);
    std::array<double, 3> heights = face.heights();
    for (double& height : heights) height = (mesh_.origin().y + height) * steps_per_metre;
    outline.height = ramp_of(face, heights, first, step_);
    for (std::int32_t* height : {&outline.height.base, &outline.height.low, &outline.height.high}) *height -= datum_;
    if (!weighted()) return;

    std::array<double, 3> adds{};
    std::array<double, 3> takes{};
    for (const Term& term : terms_) {
        for (std::size_t at = 0; at < 3; ++at) {
            double& sum = term.sign > 0 ? adds[at] : takes[at];
            sum = std::min<double>(sum + Faces::weight_of(*term.layer, face.vertices[at], term.band), full_weight);
        }
    }
    outline.adds = ramp_of(face, adds, first, step_);
    if (terms_.back().sign < 0) outline.takes = ramp_of(face, takes, first, step_);
}

std::optional<Root> CellFaces::root_at(std::int32_t x, std::int32_t z) const {
    const Window step{{x, x + 1}, {z, z + 1}};
    std::optional<Root> highest;
    std::uint32_t its_face = 0;
    mesh_.for_each_in(rect_of(step), [&](std::uint32_t index) {
        const Face face = mesh_.face(index);
        std::optional<TileFace> found = outline_of(face, step);
        if (!found) return;
        add_ramps(face, *found);
        const Root root = found->root_at(x, z);
        if (!highest || root.facet.height > highest->facet.height ||
            (root.facet.height == highest->facet.height && index < its_face)) {
            highest = root;
            its_face = index;
        }
    });
    return highest;
}

std::vector<TileFace> CellFaces::faces_in(const Window& steps) const {
    std::vector<std::uint32_t> indices;
    indices.reserve(summary_.count);
    mesh_.for_each_in(rect_of(steps), [&](std::uint32_t index) { indices.push_back(index); });
    std::ranges::sort(indices);
    std::vector<TileFace> faces;
    faces.reserve(indices.size());
    for (const std::uint32_t index : indices) {
        const Face face = mesh_.face(index);
        if (const auto outline = outline_of(face, steps)) add_ramps(face, faces.emplace_back(*outline));
    }
    return faces;
}

}  // namespace sward::detail
