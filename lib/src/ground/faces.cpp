#include "ground/faces.hpp"

#include <algorithm>
#include <cmath>

#include "ground/posts.hpp"
#include "support/rectangles.hpp"

namespace sward::detail {

const VertexLayer* Faces::vertex_layer(LayerId id) const {
    const auto found = std::ranges::find(desc_.vertex_layers, id, &VertexLayer::id);
    return found == desc_.vertex_layers.end() ? nullptr : &*found;
}

std::int32_t Faces::weight_of(const VertexLayer& layer, std::uint32_t vertex, const std::optional<ValueBand>& band) {
    if (const auto* bytes = std::get_if<VertexValues<std::uint8_t>>(&layer.weights)) {
        return weight_in(band, bytes->values[vertex * bytes->stride]) * 256;
    }
    const auto& floats = std::get<VertexValues<float>>(layer.weights);
    const std::int32_t weight = to_weight(floats.values[vertex * floats.stride]);
    return band ? weight_in(band, static_cast<std::uint8_t>((weight + 128) >> 8)) * 256 : weight;
}

std::array<std::uint32_t, 3> Faces::vertices_of(std::uint32_t face) const {
    const auto vertex = [this, first = std::size_t{face} * 3](std::size_t corner) {
        return std::visit(
            [at = first + corner](const auto& indices) {
                return static_cast<std::uint32_t>(indices.empty() ? at : indices[at]);
            },
            desc_.indices);
    };
    const bool clockwise = desc_.winding == Winding::clockwise;
    return {vertex(0), vertex(clockwise ? 2 : 1), vertex(clockwise ? 1 : 2)};
}

Vec3f Faces::position(std::uint32_t vertex) const {
    const float* numbers = &desc_.positions[vertex * desc_.stride];
    return {numbers[desc_.axes[0]], numbers[desc_.axes[1]], numbers[desc_.axes[2]]};
}

Face Faces::face(std::uint32_t index) const {
    Face face{vertices_of(index)};
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3f own = position(face.vertices[corner]);
        face.corners[corner] = {own.x * desc_.scale, own.y * desc_.scale, own.z * desc_.scale};
    }
    return face;
}

Rect Faces::in_own_units(const Rect& rect) const {
    const Rect wider = grown({from_origin(rect.min), from_origin(rect.max)}, lattice_grain / 4);
    const double per_metre = 1 / desc_.scale;
    return {{wider.min.x * per_metre, wider.min.z * per_metre}, {wider.max.x * per_metre, wider.max.z * per_metre}};
}

Faces::Summary Faces::summary_of(const Rect& rect) const {
    Summary summary{0, no_heights};
    const auto add = [&](std::size_t faces, double low, double high) {
        summary.count += faces;
        summary.heights = {std::min(summary.heights.min, desc_.origin.y + low),
                           std::max(summary.heights.max, desc_.origin.y + high)};
    };
    const double scale = desc_.scale;
    const Rect wanted = in_own_units(rect);
    const auto add_whole = [&](const Box3f& box, std::size_t faces) {
        add(faces, box.min.y * scale, box.max.y * scale);
        return true;
    };
    // A face may be far larger than the rectangle, and then most of its heights are somewhere else.
    const auto add_part = [&](std::uint32_t index, const Box3f& box) {
        if (box.max.x - box.min.x <= wanted.max.x - wanted.min.x &&
            box.max.z - box.min.z <= wanted.max.z - wanted.min.z) {
            add_whole(box, 1);
            return;
        }
        const Rect part = common(wanted, {{box.min.x, box.min.z}, {box.max.x, box.max.z}});
        const Face large = face(index);
        const Vec2d rise = large.gradient(large.heights());
        const double middle = large.value_at(
            large.heights(), {(part.min.x + part.max.x) / 2 * scale, (part.min.z + part.max.z) / 2 * scale});
        const double reach =
            (std::abs(rise.x) * (part.max.x - part.min.x) + std::abs(rise.z) * (part.max.z - part.min.z)) / 2 * scale;
        add(1, std::clamp(middle - reach, box.min.y * scale, box.max.y * scale),
            std::clamp(middle + reach, box.min.y * scale, box.max.y * scale));
    };
    tree_.visit(wanted, add_part, add_whole);
    return summary;
}

std::optional<Face> Faces::face_at(Vec2d point) const {
    if (!covers(bounds_, point)) return std::nullopt;
    const Vec2d at = from_origin(point);
    std::optional<Face> highest;
    double height = -HUGE_VAL;
    for_each_in({point, point}, [&](std::uint32_t index) {
        const Face candidate = face(index);
        for (std::size_t from = 0; from < 3; ++from) {
            // Rounding must leave no gap between two faces.
            const Vec3d edge = candidate.side(from, (from + 1) % 3);
            const Vec3d& start = candidate.corners[from];
            const double slack = (std::abs(edge.x) + std::abs(edge.z)) * 1e-9;
            if (edge.z * (at.x - start.x) - edge.x * (at.z - start.z) < -slack) return;
        }
        if (const double here = candidate.value_at(candidate.heights(), at); here > height) {
            height = here;
            highest = candidate;
        }
    });
    return highest;
}

float Faces::weight_at(const LayerBand& layer, Vec2d point) const {
    if (const Layer* mask = find_layer(masks_, layer.layer)) return mask->weight_at(point, layer.band);
    const VertexLayer* painted = vertex_layer(layer.layer);
    if (painted == nullptr) return weight_in(layer.band, 0) / 255.0F;
    const std::optional<Face> under = face_at(point);
    if (!under) return 0;
    std::array<double, 3> weights{};
    std::ranges::transform(under->vertices, weights.begin(),
                           [&](std::uint32_t vertex) { return weight_of(*painted, vertex, layer.band); });
    return static_cast<float>(std::clamp(under->value_at(weights, from_origin(point)) / full_weight, 0.0, 1.0));
}

}  // namespace sward::detail
