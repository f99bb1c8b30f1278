#pragma once

#include <array>

#include "sward/api.hpp"
#include "sward/exclusion.hpp"
#include "sward/geometry.hpp"
#include "sward/heightfield.hpp"
#include "sward/result.hpp"

namespace sward {

/// A point or a direction in the host's own axes and units.
struct HostVec {
    double x = 0;
    double y = 0;
    double z = 0;
    bool operator==(const HostVec&) const = default;
};

enum class UpAxis { y, z };
enum class Handedness { right, left };

struct SpaceDesc {
    UpAxis up = UpAxis::y;
    Handedness handedness = Handedness::right;
    double units_per_metre = 1;  ///< 100 for centimetres
    HostVec origin;              ///< where the host's zero lies in its own world, if its origin floats
};

/// The one transform between a host's world and Sward's. It only reorders the axes and never negates one, so a box
/// keeps its least corner and a heightfield's arrays serve as they are. Sward's (x, y, z) is the host's:
///
///            right-handed   left-handed
///     Y up   (x, y, z)      (z, y, x)
///     Z up   (y, z, x)      (x, z, y)
class SWARD_API Space {
public:
    /// Sward's own conventions.
    Space() = default;
    static Result<Space> create(const SpaceDesc& desc);

    const SpaceDesc& desc() const noexcept { return desc_; }
    /// For a floating origin: the space after the host has subtracted `shift` from all its positions. Sward's
    /// positions stay as they were, so it needs no telling and rebuilds nothing.
    [[nodiscard]] Space shifted(const HostVec& shift) const noexcept;

    Vec3d to_sward(const HostVec& point) const noexcept;
    /// Where a point lies on the ground plan.
    Vec2d to_plan(const HostVec& point) const noexcept;
    HostVec to_host(const Vec3d& point) const noexcept;

    /// These keep lengths, so a normal stays one.
    Vec3f direction_to_sward(const HostVec& direction) const noexcept;
    HostVec direction_to_host(const Vec3f& direction) const noexcept;

    // These three take a description in the host's terms: every length is in its units, and each `x` and `z` stands
    // for the first and second of its level axes (x and y, if Z is up).

    /// No array is copied.
    HeightfieldDesc heightfield_to_sward(HeightfieldDesc desc) const;
    Rect rect_to_sward(const Rect& rect) const noexcept;
    /// A box's yaw turns the host's z towards its x if Y is up, and its x towards its y if Z is up.
    Shape shape_to_sward(Shape shape) const;

    /// An instance's transform for a mesh in the host's axes and units, relative to `to_host(datum)`. It never mirrors.
    Transform transform_to_host(const Transform& transform) const noexcept;

    /// Turns the host's column-major view matrix into one that takes offsets from `to_sward(eye)` in Sward's axes and
    /// metres, which is what a camera-relative renderer wants. The host's projection stays as it is.
    std::array<float, 16> view_to_sward(const std::array<double, 16>& view, const HostVec& eye) const noexcept;

private:
    SpaceDesc desc_;
};

}  // namespace sward
