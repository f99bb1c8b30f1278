#include "sward/mesh_surface.hpp"

#include <cmath>

#include "ground/faces.hpp"
#include "sward/detail/errors.hpp"

namespace sward {

MeshSurface::MeshSurface(std::unique_ptr<const detail::Faces> faces) : faces_(std::move(faces)) {}
MeshSurface::~MeshSurface() = default;

Result<std::shared_ptr<const MeshSurface>> MeshSurface::create(MeshSurfaceDesc desc) {
    return detail::without_exceptions([&]() -> Result<std::shared_ptr<const MeshSurface>> {
        auto faces = detail::Faces::create(std::move(desc));
        if (!faces) return faces.error();
        return std::shared_ptr<const MeshSurface>(new MeshSurface(std::move(*faces)));
    });
}

Rect MeshSurface::bounds() const { return faces_->bounds(); }

std::optional<GroundPoint> MeshSurface::ground_at(Vec2d point) const {
    const std::optional<detail::Face> face = faces_->face_at(point);
    if (!face) return std::nullopt;
    return detail::ground_point(faces_->origin().y + face->value_at(face->heights(), faces_->from_origin(point)),
                                face->gradient(face->heights()));
}

float MeshSurface::weight_at(LayerId layer, Vec2d point) const { return faces_->weight_at({layer}, point); }

Range MeshSurface::height_range(const Rect& rect) const { return faces_->summary_of(rect).heights; }

}  // namespace sward
