#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ground/face_tree.hpp"
#include "ground/layer.hpp"
#include "sward/mesh_surface.hpp"

namespace sward::detail {

/// One triangle of a mesh, counter-clockwise from outside.
struct Face {
    std::array<std::uint32_t, 3> vertices{};
    std::array<Vec3d, 3> corners;  // metres from the mesh's origin

    Vec3d side(std::size_t from, std::size_t to) const {
        return {corners[to].x - corners[from].x, corners[to].y - corners[from].y, corners[to].z - corners[from].z};
    }
    /// Twice the area of its plan; negative if it looks down.
    double plan_area() const { return side(0, 1).z * side(0, 2).x - side(0, 1).x * side(0, 2).z; }
    /// The rise over a metre along x and z of what has these values at the corners.
    Vec2d gradient(const std::array<double, 3>& values) const {
        const Vec3d a = side(0, 1);
        const Vec3d b = side(0, 2);
        const double along_a = values[1] - values[0];
        const double along_b = values[2] - values[0];
        const double per_area = 1 / plan_area();
        return {(along_b * a.z - along_a * b.z) * per_area, (along_a * b.x - along_b * a.x) * per_area};
    }
    /// The same at a point from the mesh's origin, which may lie outside the face.
    double value_at(const std::array<double, 3>& values, Vec2d point) const {
        const Vec2d rise = gradient(values);
        return values[0] + rise.x * (point.x - corners[0].x) + rise.z * (point.z - corners[0].z);
    }
    std::array<double, 3> heights() const { return {corners[0].y, corners[1].y, corners[2].y}; }
};

/// A checked mesh, with an index of the faces that look upward.
class Faces {
public:
    static constexpr double steepest = 28.64;  // the rise over run of 88 degrees

    static Result<std::unique_ptr<const Faces>> create(MeshSurfaceDesc desc);
    static const Faces& of(const MeshSurface& surface) { return *surface.faces_; }

    const Vec3d& origin() const { return desc_.origin; }
    const Rect& bounds() const { return bounds_; }
    std::span<const Layer> masks() const { return masks_; }
    /// Null if there is none.
    const VertexLayer* vertex_layer(LayerId id) const;
    /// 0 to `full_weight`.
    static std::int32_t weight_of(const VertexLayer& layer, std::uint32_t vertex, const std::optional<ValueBand>& band);

    Face face(std::uint32_t index) const;
    /// Calls `visit(index)`, in no set order, for every upward face that may touch a closed rectangle.
    template <class Visitor>
    void for_each_in(const Rect& rect, Visitor visit) const {
        tree_.visit(
            in_own_units(rect), [&](std::uint32_t index, const Box3f&) { visit(index); },
            [](const Box3f&, std::size_t) { return false; });
    }

    /// What `for_each_in` would visit.
    struct Summary {
        std::size_t count = 0;
        Range heights;  // of those faces' planes, inside both the rectangle and their own boxes
    };
    Summary summary_of(const Rect& rect) const;

    /// The highest upward face over a point of the chunk.
    std::optional<Face> face_at(Vec2d point) const;
    Vec2d from_origin(Vec2d point) const { return {point.x - desc_.origin.x, point.z - desc_.origin.z}; }
    /// 0 to 1.
    float weight_at(const LayerBand& layer, Vec2d point) const;

private:
    void check_arrays(Checks& checks) const;
    void index_faces(Checks& checks);
    void check_layers(Checks& checks);

    std::size_t vertex_count() const;
    /// Of the indices, or of the vertices that stand for them.
    std::size_t corner_count() const;
    std::array<std::uint32_t, 3> vertices_of(std::uint32_t face) const;
    /// In Sward's axes and the mesh's own units.
    Vec3f position(std::uint32_t vertex) const;
    Rect in_own_units(const Rect& rect) const;

    MeshSurfaceDesc desc_;
    Rect bounds_;
    FaceTree tree_;
    std::vector<Layer> masks_;
};

}  // namespace sward::detail
