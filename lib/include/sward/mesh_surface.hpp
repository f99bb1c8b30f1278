#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "sward/api.hpp"
#include "sward/heightfield.hpp"
#include "sward/result.hpp"
#include "sward/space.hpp"
#include "sward/surface.hpp"

namespace sward {

/// A view of the host's own array. Vertex v has `values[v * stride]`.
template <class T>
struct VertexValues {
    std::span<const T> values;
    std::size_t stride = 1;  ///< in elements
};

/// A layer that is painted on the vertices, such as one channel of their colours.
struct VertexLayer {
    LayerId id{};
    std::variant<VertexValues<std::uint8_t>, VertexValues<float>> weights;  ///< full weight is 255, or 1
};

/// Which way a face's vertices go round, seen from outside.
enum class Winding { counter_clockwise, clockwise };

struct MeshSurfaceDesc {
    std::span<const float> positions;  ///< three numbers for each vertex
    std::size_t stride = 3;            ///< from one vertex to the next, in floats
    /// Three for each face. With none, each three vertices are a face.
    std::variant<std::span<const std::uint32_t>, std::span<const std::uint16_t>> indices;
    Winding winding = Winding::counter_clockwise;
    Vec3d origin;                               ///< a vertex lies at `origin + scale * position`
    double scale = 1;                           ///< above 0
    std::array<std::uint8_t, 3> axes{0, 1, 2};  ///< which of a position's numbers are x, y and z
    /// The chunk's rectangle; by default the least that holds every face. Faces may reach out of it.
    std::optional<Rect> bounds;
    std::vector<VertexLayer> vertex_layers;
    /// Layers that are projected straight down. Unless `free`, they are aligned to the chunk's rectangle.
    std::vector<LayerDesc> masks;
    /// Keeps the arrays alive. They must not change while the surface lives: an edit is a new surface.
    std::shared_ptr<const void> owner;
};

/// Takes a description in the host's axes and units, as `Space::heightfield_to_sward` does. No array is copied.
SWARD_API MeshSurfaceDesc mesh_to_sward(const Space& space, MeshSurfaceDesc desc);

namespace detail {
class Faces;
}

/// Ground that is any triangle mesh, in the host's own arrays, which are not copied. Grass grows on the faces that
/// look upward, at a slope of up to 88 degrees; where several lie over a point, on the highest.
class SWARD_API MeshSurface final : public Surface {
public:
    /// Checks every face, and indexes those that look upward.
    static Result<std::shared_ptr<const MeshSurface>> create(MeshSurfaceDesc desc);

    ~MeshSurface() override;

    Rect bounds() const override;
    std::optional<GroundPoint> ground_at(Vec2d point) const override;
    float weight_at(LayerId layer, Vec2d point) const override;
    Range height_range(const Rect& rect) const override;
    const MeshSurface* as_mesh() const noexcept override { return this; }

private:
    friend class detail::Faces;
    explicit MeshSurface(std::unique_ptr<const detail::Faces> faces);

    std::unique_ptr<const detail::Faces> faces_;
};

}  // namespace sward
