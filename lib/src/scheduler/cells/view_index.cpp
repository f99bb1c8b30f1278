#include "scheduler/cells/view_index.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scheduler/support.hpp"

namespace sward::detail {
namespace {

Box point_box(const Vec3d& at) { return {{{at.x, at.z}, {at.x, at.z}}, {at.y, at.y}}; }

double gap_squared(const Box& a, const Box& b) {
    const auto gap = [](double a_min, double a_max, double b_min, double b_max) {
        return std::max(std::max(a_min - b_max, b_min - a_max), 0.0);
    };
    const double x = gap(a.rect.min.x, a.rect.max.x, b.rect.min.x, b.rect.max.x);
    const double y = gap(a.heights.min, a.heights.max, b.heights.min, b.heights.max);
    const double z = gap(a.rect.min.z, a.rect.max.z, b.rect.min.z, b.rect.max.z);
    return x * x + y * y + z * z;
}

double weight_of(const ScaledView& view) { return 1 / (view.scale * view.scale); }

struct Sphere {
    Vec3d centre;
    double radius = 0;
};

Sphere sphere_of(const Box& box) {
    const Vec3d least{box.rect.min.x, std::max(box.heights.min, -limits::max_height), box.rect.min.z};
    const Vec3d most{box.rect.max.x, std::min(box.heights.max, limits::max_height), box.rect.max.z};
    return {{(least.x + most.x) / 2, (least.y + most.y) / 2, (least.z + most.z) / 2},
            distance_between(least, most) / 2};
}

/// How far a point is outside a cone; negative inside.
double distance_outside(const HeldCone& cone, const Vec3d& point) {
    const Vec3d to{point.x - cone.apex.x, point.y - cone.apex.y, point.z - cone.apex.z};
    const double length = distance_between(point, cone.apex);
    const double along = to.x * cone.axis.x + to.y * cone.axis.y + to.z * cone.axis.z;
    const double across = std::sqrt(std::max(length * length - along * along, 0.0));
    const double from_side = across * cone.cos - along * cone.sin;
    const bool apex_is_nearest = along * cone.cos + across * cone.sin < 0;
    return apex_is_nearest ? std::copysign(length, cone.cos) : from_side;
}

}  // namespace

bool HeldCone::reaches(const Box& box) const {
    if (holds_everything()) return true;
    const Sphere sphere = sphere_of(box);
    return distance_outside(*this, sphere.centre) <= sphere.radius + margin;
}

HeldCone::Overlap HeldCone::overlap(const Box& box) const {
    if (holds_everything()) return Overlap::all;
    const Sphere sphere = sphere_of(box);
    const double outside = distance_outside(*this, sphere.centre);
    // The sphere of a box inside can stand out of this one's.
    if (outside > 2 * sphere.radius + margin) return Overlap::none;
    return outside < -sphere.radius ? Overlap::all : Overlap::some;
}

double distance_between(const Vec3d& a, const Vec3d& b) { return std::sqrt(gap_squared(point_box(a), point_box(b))); }

void ViewIndex::assign(std::span<const ScaledView> views, bool regroup) {
    order_.reserve(views.size());
    nodes_.reserve(views.size());
    views_.assign(views.begin(), views.end());
    if (regroup || order_.size() != views_.size()) {
        order_.resize(views_.size());
        std::iota(order_.begin(), order_.end(), 0U);
        nodes_.clear();
        if (!views_.empty()) group(0, static_cast<std::uint32_t>(views_.size()));
    }
    for (std::size_t index = nodes_.size(); index-- > 0;) fit(index);
}

void ViewIndex::group(std::uint32_t first, std::uint32_t count) {
    constexpr std::uint32_t leaf_size = 4;
    const std::size_t index = nodes_.size();
    nodes_.push_back({.first = first, .count = count});
    fit(index);
    if (count <= leaf_size) return;
    const Rect rect = nodes_[index].bounds.rect;
    const auto axis = rect.max.x - rect.min.x >= rect.max.z - rect.min.z ? &Vec3d::x : &Vec3d::z;
    const auto begin = order_.begin() + first;
    std::nth_element(begin, begin + count / 2, begin + count, [&](std::uint32_t a, std::uint32_t b) {
        return views_[a].position.*axis < views_[b].position.*axis;
    });
    group(first, count / 2);
    nodes_[index].second_child = static_cast<std::uint32_t>(nodes_.size());
    group(first + count / 2, count - count / 2);
}

void ViewIndex::fit(std::size_t index) {
    Node& node = nodes_[index];
    node.bounds = {{{unlimited, unlimited}, {-unlimited, -unlimited}}, {unlimited, -unlimited}};
    node.weight = unlimited;
    const auto include = [&node](const Box& box, double weight) {
        const Range& heights = node.bounds.heights;
        node.bounds = {enclosing(node.bounds.rect, box.rect),
                       {std::min(heights.min, box.heights.min), std::max(heights.max, box.heights.max)}};
        node.weight = std::min(node.weight, weight);
    };
    if (node.second_child != 0) {
        for (const Node* child : {&nodes_[index + 1], &nodes_[node.second_child]})
            include(child->bounds, child->weight);
        return;
    }
    for (const std::uint32_t view : std::span(order_).subspan(node.first, node.count)) {
        include(point_box(views_[view].position), weight_of(views_[view]));
    }
}

template <class Visit>
void ViewIndex::search(std::size_t index, const Box& box, const double& bound, Visit& visit) const {
    const Node& node = nodes_[index];
    if (node.second_child == 0) {
        for (const std::uint32_t view : std::span(order_).subspan(node.first, node.count)) {
            const double squared = gap_squared(point_box(views_[view].position), box) * weight_of(views_[view]);
            if (squared < bound) visit(views_[view], squared);
        }
        return;
    }
    const auto child = [&](std::size_t at) {
        return std::pair(gap_squared(nodes_[at].bounds, box) * nodes_[at].weight, at);
    };
    auto nearer = child(index + 1);
    auto farther = child(node.second_child);
    if (farther.first < nearer.first) std::swap(nearer, farther);
    if (nearer.first < bound) search(nearer.second, box, bound, visit);
    if (farther.first < bound) search(farther.second, box, bound, visit);
}

template <class Counts>
double ViewIndex::nearest(const Box& box, Counts counts) const {
    double bound = unlimited;
    auto visit = [&](const ScaledView& view, double squared) {
        if (counts(view.cone)) bound = squared;
    };
    if (!nodes_.empty()) search(0, box, bound, visit);
    return std::sqrt(bound);
}

double ViewIndex::distance(const Box& box) const {
    return nearest(box, [&box](const HeldCone& cone) { return cone.reaches(box); });
}

double ViewIndex::least_distance(const Box& around) const {
    return nearest(around, [&around](const HeldCone& cone) { return cone.overlap(around) != HeldCone::Overlap::none; });
}

double ViewIndex::plan_distance(const Rect& rect) const {
    return nearest({rect, {-unlimited, unlimited}}, [](const HeldCone&) { return true; });
}

void ViewIndex::distances(std::span<const Box> boxes, const Box& around, std::span<double> result) const {
    std::fill_n(result.begin(), boxes.size(), unlimited);
    double bound = unlimited;  // the greatest result
    auto visit = [&](const ScaledView& view, double /*squared*/) {
        const HeldCone::Overlap overlap = view.cone.overlap(around);
        if (overlap == HeldCone::Overlap::none) return;
        const Box point = point_box(view.position);
        const double weight = weight_of(view);
        bound = 0;
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            if (overlap == HeldCone::Overlap::all || view.cone.reaches(boxes[i])) {
                result[i] = std::min(result[i], gap_squared(point, boxes[i]) * weight);
            }
            bound = std::max(bound, result[i]);
        }
    };
    if (!nodes_.empty()) search(0, around, bound, visit);
    for (std::size_t i = 0; i < boxes.size(); ++i) result[i] = std::sqrt(result[i]);
}

}  // namespace sward::detail
