#include "sward/space.hpp"

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>

#include "sward/detail/finite.hpp"
#include "sward/mesh_surface.hpp"

namespace sward {
namespace {

using Triple = std::array<double, 3>;
using Axes = std::array<std::size_t, 3>;

/// For each of Sward's axes, the host's that it is.
Axes axes_of(const SpaceDesc& desc) {
    const bool right = desc.handedness == Handedness::right;
    if (desc.up == UpAxis::y) return right ? Axes{0, 1, 2} : Axes{2, 1, 0};
    return right ? Axes{1, 2, 0} : Axes{0, 2, 1};
}

Triple in_sward_order(const SpaceDesc& desc, const HostVec& v) {
    const Axes axes = axes_of(desc);
    const Triple host{v.x, v.y, v.z};
    return {host[axes[0]], host[axes[1]], host[axes[2]]};
}

HostVec in_host_order(const SpaceDesc& desc, const Triple& v) {
    const Axes axes = axes_of(desc);
    Triple host{};
    for (std::size_t i = 0; i < 3; ++i) host[axes[i]] = v[i];
    return {host[0], host[1], host[2]};
}

HostVec sum(const HostVec& a, const HostVec& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

HostVec host_point(const SpaceDesc& desc, Vec2d level, double height = 0) {
    return desc.up == UpAxis::y ? HostVec{level.x, height, level.z} : HostVec{level.x, level.z, height};
}

bool swaps_level_axes(const SpaceDesc& desc) { return axes_of(desc)[0] != 0; }

template <class T>
void transpose(Samples<T>& samples, std::size_t row_length) {
    if (samples.row_stride == 0) samples.row_stride = row_length * samples.stride;
    std::swap(samples.stride, samples.row_stride);
    std::swap(samples.reverse_x, samples.reverse_z);
}

/// Its mirror image about the main diagonal.
Triangulation transposed(Triangulation pattern) {
    switch (pattern) {
        case Triangulation::alternating_rows: return Triangulation::alternating_columns;
        case Triangulation::alternating_rows_anti: return Triangulation::alternating_columns_anti;
        case Triangulation::alternating_columns: return Triangulation::alternating_rows;
        case Triangulation::alternating_columns_anti: return Triangulation::alternating_rows_anti;
        default: return pattern;
    }
}

/// Swaps the two level axes in the posts and the holes.
void transpose(HeightfieldDesc& desc) {
    desc.triangulation = transposed(desc.triangulation);
    std::visit([&](auto& heights) { transpose(heights, desc.posts.x); }, desc.heights);
    if (!desc.holes.values.empty()) transpose(desc.holes, desc.posts.x - 1);
    std::swap(desc.posts.x, desc.posts.z);
    std::swap(desc.spacing.x, desc.spacing.z);
}

void layers_to_sward(const Space& space, std::vector<LayerDesc>& layers) {
    const SpaceDesc& desc = space.desc();
    for (LayerDesc& layer : layers) {
        if (layer.alignment == LayerAlignment::free) {
            layer.origin = space.to_plan(host_point(desc, layer.origin));
            layer.spacing = {layer.spacing.x / desc.units_per_metre, layer.spacing.z / desc.units_per_metre};
        }
        if (!swaps_level_axes(desc)) continue;
        transpose(layer.weights, layer.size.x);
        std::swap(layer.size.x, layer.size.z);
        std::swap(layer.spacing.x, layer.spacing.z);
    }
}

}  // namespace

Result<Space> Space::create(const SpaceDesc& desc) {
    if (!detail::is_finite(desc.units_per_metre) || desc.units_per_metre <= 0) {
        return Error{"space: units_per_metre must be finite and above 0, not " + std::to_string(desc.units_per_metre)};
    }
    if (!detail::is_finite(desc.origin.x) || !detail::is_finite(desc.origin.y) || !detail::is_finite(desc.origin.z)) {
        return Error{"space: origin must be finite"};
    }
    Space space;
    space.desc_ = desc;
    return space;
}

Space Space::shifted(const HostVec& shift) const noexcept {
    Space space = *this;
    space.desc_.origin = sum(desc_.origin, shift);
    return space;
}

Vec3d Space::to_sward(const HostVec& point) const noexcept {
    // Dividing, unlike multiplying by 0.01, takes whole centimetres to the very doubles that a host in metres has.
    const Triple p = in_sward_order(desc_, sum(point, desc_.origin));
    return {p[0] / desc_.units_per_metre, p[1] / desc_.units_per_metre, p[2] / desc_.units_per_metre};
}

Vec2d Space::to_plan(const HostVec& point) const noexcept {
    const Vec3d p = to_sward(point);
    return {p.x, p.z};
}

HostVec Space::to_host(const Vec3d& point) const noexcept {
    const double units = desc_.units_per_metre;
    const HostVec p = in_host_order(desc_, {point.x * units, point.y * units, point.z * units});
    return {p.x - desc_.origin.x, p.y - desc_.origin.y, p.z - desc_.origin.z};
}

Vec3f Space::direction_to_sward(const HostVec& direction) const noexcept {
    const Triple d = in_sward_order(desc_, direction);
    return {static_cast<float>(d[0]), static_cast<float>(d[1]), static_cast<float>(d[2])};
}

HostVec Space::direction_to_host(const Vec3f& direction) const noexcept {
    return in_host_order(desc_, {direction.x, direction.y, direction.z});
}

HeightfieldDesc Space::heightfield_to_sward(HeightfieldDesc desc) const {
    const double units = desc_.units_per_metre;
    const Vec3d corner = to_sward(host_point(desc_, desc.origin, desc.height_offset));
    desc.origin = {corner.x, corner.z};
    desc.height_offset = corner.y;
    desc.height_scale /= units;
    desc.spacing = {desc.spacing.x / units, desc.spacing.z / units};
    layers_to_sward(*this, desc.layers);
    if (swaps_level_axes(desc_)) transpose(desc);
    return desc;
}

MeshSurfaceDesc mesh_to_sward(const Space& space, MeshSurfaceDesc desc) {
    const Axes axes = axes_of(space.desc());
    desc.axes = {desc.axes[axes[0]], desc.axes[axes[1]], desc.axes[axes[2]]};
    desc.origin = space.to_sward({desc.origin.x, desc.origin.y, desc.origin.z});
    desc.scale /= space.desc().units_per_metre;
    if (desc.bounds) desc.bounds = space.rect_to_sward(*desc.bounds);
    layers_to_sward(space, desc.masks);
    return desc;
}

Rect Space::rect_to_sward(const Rect& rect) const noexcept {
    return {to_plan(host_point(desc_, rect.min)), to_plan(host_point(desc_, rect.max))};
}

Shape Space::shape_to_sward(Shape shape) const {
    const double units = desc_.units_per_metre;
    const auto convert = [this](Vec2d& point) { point = to_plan(host_point(desc_, point)); };
    if (auto* box = std::get_if<RotatedBox>(&shape)) {
        convert(box->centre);
        box->half_size = {box->half_size.x / units, box->half_size.z / units};
        if (swaps_level_axes(desc_)) std::swap(box->half_size.x, box->half_size.z);
        if (desc_.handedness == Handedness::left) box->yaw = -box->yaw;
    } else if (auto* circle = std::get_if<Circle>(&shape)) {
        convert(circle->centre);
        circle->radius /= units;
    } else if (auto* line = std::get_if<Polyline>(&shape)) {
        for (Vec2d& point : line->points) convert(point);
        line->width /= units;
    } else {
        for (Vec2d& point : std::get<Polygon>(shape).points) convert(point);
    }
    return shape;
}

Transform Space::transform_to_host(const Transform& transform) const noexcept {
    const Axes axes = axes_of(desc_);
    Transform host;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            host.rows[axes[row]][axes[column]] = transform.rows[row][column];
        }
        host.rows[axes[row]][3] = static_cast<float>(transform.rows[row][3] * desc_.units_per_metre);
    }
    return host;
}

std::array<float, 16> Space::view_to_sward(const std::array<double, 16>& view, const HostVec& eye) const noexcept {
    const Axes axes = axes_of(desc_);
    std::array<float, 16> relative{};
    for (std::size_t row = 0; row < 4; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            relative[column * 4 + row] = static_cast<float>(view[axes[column] * 4 + row] * desc_.units_per_metre);
        }
        // The large terms cancel here, in doubles.
        relative[12 + row] =
            static_cast<float>(view[row] * eye.x + view[4 + row] * eye.y + view[8 + row] * eye.z + view[12 + row]);
    }
    return relative;
}

}  // namespace sward
