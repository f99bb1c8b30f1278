// From a description to a checked mesh.
#include <algorithm>
#include <string>

#include "ground/faces.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

constexpr std::size_t most_vertices = UINT32_MAX;  // and as many indices

bool looks_upward(const Face& face) {
    if (!(face.plan_area() > 0)) return false;
    const Vec2d rise = face.gradient(face.heights());
    return rise.x * rise.x + rise.z * rise.z <= Faces::steepest * Faces::steepest;
}

template <class T>
void check_weights(Checks& checks, const std::string& name, const VertexValues<T>& weights, std::size_t vertices) {
    if (weights.stride == 0) return checks.fail(name + " has a stride of 0");
    const std::size_t count = weights.values.empty() ? 0 : (weights.values.size() - 1) / weights.stride + 1;
    if (count < vertices) {
        return checks.fail(name + " has weights for " + std::to_string(count) + " vertices, but there are " +
                           std::to_string(vertices));
    }
    if constexpr (std::is_same_v<T, float>) {
        for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
            if (const float weight = weights.values[vertex * weights.stride]; !(weight >= 0 && weight <= 1)) {
                return checks.within(name + "'s weight at vertex " + std::to_string(vertex), weight, {0, 1});
            }
        }
    }
}

}  // namespace

Result<std::unique_ptr<const Faces>> Faces::create(MeshSurfaceDesc desc) {
    auto faces = std::make_unique<Faces>();
    faces->desc_ = std::move(desc);
    Checks checks("mesh surface");
    faces->check_arrays(checks);
    if (checks.status()) faces->index_faces(checks);
    if (checks.status()) faces->check_layers(checks);
    if (!checks.status()) return checks.status().error();
    return std::unique_ptr<const Faces>(std::move(faces));
}

std::size_t Faces::vertex_count() const { return (desc_.positions.size() - 3) / desc_.stride + 1; }

std::size_t Faces::corner_count() const {
    const std::size_t indices = std::visit([](const auto& given) { return given.size(); }, desc_.indices);
    return indices > 0 ? indices : vertex_count();
}

void Faces::check_arrays(Checks& checks) const {
    checks.require(desc_.stride >= 3, "stride must be at least 3 floats, not " + std::to_string(desc_.stride));
    checks.require(desc_.positions.size() >= 3, "positions hold no vertex");
    checks.require(desc_.winding == Winding::counter_clockwise || desc_.winding == Winding::clockwise,
                   "winding is not one of the known kinds");
    checks.require(std::ranges::is_permutation(desc_.axes, std::array{0, 1, 2}), "axes must hold each of 0, 1 and 2");
    checks.within("scale", desc_.scale, {1e-9, 1e9});
    checks.within("origin", Vec2d{desc_.origin.x, desc_.origin.z}, coordinate_range);
    checks.within("origin's height", desc_.origin.y, coordinate_range);
    if (const auto& bounds = desc_.bounds) {
        checks.within("bounds", bounds->min, coordinate_range);
        checks.within("bounds", bounds->max, coordinate_range);
        checks.require(bounds->min.x < bounds->max.x && bounds->min.z < bounds->max.z,
                       "bounds must go from low to high");
    }
    if (!checks.status()) return;
    checks.require(std::max(corner_count(), vertex_count()) <= most_vertices,
                   "there are more than " + std::to_string(most_vertices) + " vertices or indices");
    checks.require(
        corner_count() % 3 == 0,
        "a face takes three indices, or without any three vertices, but there are " + std::to_string(corner_count()));
}

void Faces::index_faces(Checks& checks) {
    const std::size_t vertices = vertex_count();
    const auto faces = static_cast<std::uint32_t>(corner_count() / 3);
    std::vector<FaceTree::Leaf> upward;
    upward.reserve(faces);
    Box3f all;
    for (std::uint32_t index = 0; index < faces; ++index) {
        std::optional<Box3f> box;
        for (const std::uint32_t vertex : vertices_of(index)) {
            if (vertex >= vertices) {
                return checks.fail("face " + std::to_string(index) + " names vertex " + std::to_string(vertex) +
                                   ", but positions hold " + std::to_string(vertices));
            }
            const Vec3f at = position(vertex);
            if (!is_finite(double{at.x} + at.y + at.z)) {
                return checks.fail("the position of vertex " + std::to_string(vertex) + " is not finite");
            }
            box = enclosing(box.value_or(Box3f{at, at}), Box3f{at, at});
        }
        all = index == 0 ? *box : enclosing(all, *box);
        if (looks_upward(face(index))) upward.push_back({*box, index});
    }
    const auto placed = [this](double origin, float low, float high) {
        return Range{origin + low * desc_.scale, origin + high * desc_.scale};
    };
    const Range x = placed(desc_.origin.x, all.min.x, all.max.x);
    const Range z = placed(desc_.origin.z, all.min.z, all.max.z);
    checks.ordered("the vertices' x", x, coordinate_range);
    checks.ordered("the vertices' z", z, coordinate_range);
    checks.ordered("the vertices' heights", placed(desc_.origin.y, all.min.y, all.max.y),
                   {-limits::max_height, limits::max_height});
    checks.require(!upward.empty(),
                   "none of its " + std::to_string(faces) + " faces looks upward: check winding and axes");
    const Rect extent{{x.min, z.min}, {x.max, z.max}};
    bounds_ = desc_.bounds.value_or(extent);
    checks.require(bounds_.overlaps(extent),
                   "its faces cover nothing of its bounds, which count from the world's origin");
    if (checks.status()) tree_ = FaceTree(upward);
}

void Faces::check_layers(Checks& checks) {
    const LayerFrame frame{bounds_.min, {bounds_.max.x - bounds_.min.x, bounds_.max.z - bounds_.min.z}, {1, 1}};
    for (LayerDesc& mask : desc_.masks) add_layer(checks, frame, mask, masks_);
    for (const VertexLayer& layer : desc_.vertex_layers) {
        const std::string name = "layer " + std::to_string(static_cast<std::uint32_t>(layer.id));
        checks.require(vertex_layer(layer.id) == &layer && find_layer(masks_, layer.id) == nullptr,
                       name + " is given twice");
        std::visit([&](const auto& weights) { check_weights(checks, name, weights, vertex_count()); }, layer.weights);
    }
}

}  // namespace sward::detail
