#include "plant/geometry.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>

#include "draco/draco_mesh.hpp"
#include "plant/accessor.hpp"
#include "plant/mesh_parts.hpp"
#include "sward/detail/finite.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace {

constexpr std::size_t max_skin_matrices = 500'000;

enum class Mode : std::uint8_t { points_or_lines, triangles, strip, fan };

Mode mode_of(const Json& primitive) {
    const std::size_t mode = uint_in(primitive, "mode").value_or(4);
    return mode >= 4 && mode <= 6 ? static_cast<Mode>(mode - 3) : Mode::points_or_lines;
}

Vec3f direction_of(const glm::vec3& v) {
    const float length = glm::length(v);
    return length > 0 && sward::detail::is_finite(length) ? from_glm(v / length) : Vec3f{0, 1, 0};
}

std::vector<std::uint32_t> to_triangles(const std::vector<std::uint32_t>& indices, Mode mode) {
    if (mode == Mode::triangles)
        return {indices.begin(), indices.end() - static_cast<std::ptrdiff_t>(indices.size() % 3)};
    std::vector<std::uint32_t> triangles;
    for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
        if (mode == Mode::fan) {
            triangles.insert(triangles.end(), {indices[0], indices[i + 1], indices[i + 2]});
        } else {
            triangles.insert(triangles.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
        }
    }
    return triangles;
}

void compute_normals(MeshPart& part) {
    std::vector<glm::vec3> sums(part.vertices.size(), glm::vec3(0));
    for (std::size_t i = 0; i < part.indices.size(); i += 3) {
        const glm::vec3 face = face_normal(part, i);
        for (std::size_t n = 0; n < 3; ++n) sums[part.indices[i + n]] += face;
    }
    for (std::size_t i = 0; i < sums.size(); ++i) part.vertices[i].normal = direction_of(sums[i]);
}

void transform_vertices(std::span<MeshVertex> vertices, const glm::mat4& transform) {
    const glm::mat3 normal_transform = glm::transpose(glm::inverse(glm::mat3(transform)));
    for (MeshVertex& vertex : vertices) {
        vertex.position = from_glm(transform * glm::vec4(to_glm(vertex.position), 1));
        vertex.normal = direction_of(normal_transform * to_glm(vertex.normal));
    }
}

/// A primitive's attributes and triangles, from its accessors or from Draco.
class Primitive {
public:
    Primitive(GltfFile& file, const Json& json, std::span<const std::string> names)
        : file_(file), json_(json), packed_ids_(member_of(extension_in(json, draco_extension), "attributes")) {
        if (!packed_ids_.is_null()) {
            std::vector<std::uint32_t> ids;
            for (const std::string& name : names) {
                if (const auto id = uint_in(packed_ids_, name)) ids.push_back(static_cast<std::uint32_t>(*id));
            }
            packed_ = decode_draco_mesh(
                file.bytes_of_view(required_uint_in(extension_in(json, draco_extension), "bufferView")), ids,
                limits::max_mesh_vertices, limits::max_mesh_triangles);
        }
        positions_ = values_of("POSITION", 3).value_or(std::vector<glm::vec4>{});
    }

    const std::vector<glm::vec4>& positions() const { return positions_; }

    /// One for each vertex, or none.
    std::vector<glm::vec4> attribute(const std::string& name, std::size_t components) const {
        std::optional<std::vector<glm::vec4>> values = values_of(name, components);
        if (!values) return {};
        if (values->size() != positions_.size())
            corrupt(name, " has ", values->size(), " values for ", positions_.size(), " vertices");
        return *std::move(values);
    }

    std::vector<std::uint32_t> triangles() const {
        std::vector<std::uint32_t> indices;
        const auto add = [&](float index) {
            if (!(index >= 0 && index < static_cast<float>(positions_.size())))
                corrupt("an index is ", index, ", and there are ", positions_.size(), " vertices");
            indices.push_back(static_cast<std::uint32_t>(index));
        };
        if (!packed_ids_.is_null()) {
            for (const std::uint32_t index : packed_.indices) add(static_cast<float>(index));
            return indices;
        }
        if (const auto accessor = uint_in(json_, "indices")) {
            for (const glm::vec4& index :
                 read_accessor(file_, *accessor, 1, 3 * std::size_t{limits::max_mesh_triangles}))
                add(index.x);
        } else {
            indices.resize(positions_.size());
            std::iota(indices.begin(), indices.end(), 0U);
        }
        return to_triangles(indices, mode_of(json_));
    }

private:
    static constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

    std::optional<std::vector<glm::vec4>> values_of(const std::string& name, std::size_t components) const {
        const auto accessor = uint_in(member_of(json_, "attributes"), name);
        if (!accessor) return std::nullopt;
        const auto id = uint_in(packed_ids_, name);
        if (!id) return read_accessor(file_, *accessor, components, limits::max_mesh_vertices);
        const DracoMesh::Attribute& packed = packed_.attributes.at(static_cast<std::uint32_t>(*id));
        const float unit = packed.is_scaled ? 1 : unit_of_accessor(file_, *accessor);
        std::vector<glm::vec4> values;
        values.reserve(packed.values.size());
        for (const auto& [x, y, z, w] : packed.values) values.push_back(glm::vec4(x, y, z, w) / unit);
        return values;
    }

    GltfFile& file_;
    const Json& json_;
    const Json& packed_ids_;
    DracoMesh packed_;
    std::vector<glm::vec4> positions_;
};

/// Poses the vertices as the scene's joints stand.
void apply_skin(MeshPart& part, const Primitive& primitive, std::span<const glm::mat4> joints) {
    const std::vector<glm::vec4> indices = primitive.attribute("JOINTS_0", 4);
    const std::vector<glm::vec4> weights = primitive.attribute("WEIGHTS_0", 4);
    for (std::size_t i = 0; i < std::min(indices.size(), weights.size()); ++i) {
        glm::mat4 pose(0);
        float total = 0;
        for (int n = 0; n < 4; ++n) {
            if (!(weights[i][n] > 0)) continue;
            if (!(indices[i][n] >= 0 && indices[i][n] < static_cast<float>(joints.size())))
                corrupt("a vertex has joint ", indices[i][n], ", and its skin has ", joints.size());
            pose += joints[static_cast<std::size_t>(indices[i][n])] * weights[i][n];
            total += weights[i][n];
        }
        if (total > 0) transform_vertices({&part.vertices[i], 1}, pose / total);
    }
}

}  // namespace

GeometryReader::GeometryReader(GltfFile& file, const Scene& scene, Materials& materials, bool with_colours,
                               LoadedPlant& plant)
    : file_(file), materials_(materials), with_colours_(with_colours), plant_(plant) {
    for (const SceneNode& node : scene) transforms_.emplace(node.index, node.transform);
}

std::vector<MeshPart> GeometryReader::parts_of(const SceneNode& node) {
    if (!node.mesh) return {};
    const Json& json = file_.item("nodes", node.index, "node");
    std::span<const glm::mat4> joints;
    const auto skin = uint_in(json, "skin");
    if (skin) {
        if (!skins_.contains(*skin)) skins_[*skin] = joints_of(file_.item("skins", *skin, "skin"));
        joints = skins_[*skin];
    }
    // Only its joints place a skinned mesh.
    const std::vector<glm::mat4> instances = instance_transforms(json, skin ? glm::mat4(1) : node.transform);

    std::vector<MeshPart> parts;
    for (const Json& primitive : list_in(file_.item("meshes", *node.mesh, "mesh"), "primitives")) {
        if (mode_of(primitive) == Mode::points_or_lines || !member_of(primitive, "attributes").contains("POSITION")) {
            count_against_limits(1, 0);
            note_once(plant_, "its points and lines are left out");
            continue;
        }
        MeshPart part = read_part(primitive, instances, joints);
        if (part.indices.empty()) continue;
        drop_unused_vertices(part);
        part.material = materials_.index_for(primitive);
        parts.push_back(std::move(part));
    }
    if (parts.empty()) count_against_limits(instances.size(), 0);
    return parts;
}

MeshPart GeometryReader::read_part(const Json& primitive, std::span<const glm::mat4> instances,
                                   std::span<const glm::mat4> joints) {
    const UvTransform uv_transform = uv_transform_of(file_, primitive);
    const std::string uv_name = text("TEXCOORD_", uv_transform.set);
    const std::string names[] = {"POSITION", "NORMAL", uv_name, "COLOR_0", "JOINTS_0", "WEIGHTS_0"};
    const Primitive from(file_, primitive, names);
    MeshPart part{.indices = from.triangles()};
    const std::uint64_t copies = std::max<std::size_t>(instances.size(), 1);
    count_against_limits(copies * std::max<std::size_t>(from.positions().size(), 1),
                         copies * (part.indices.size() / 3));

    const std::vector<glm::vec4> normals = from.attribute("NORMAL", 3);
    const std::vector<glm::vec4> uvs = from.attribute(uv_name, 2);
    has_seen_colours_ = has_seen_colours_ || member_of(primitive, "attributes").contains("COLOR_0");
    const std::vector<glm::vec4> colours = with_colours_ ? from.attribute("COLOR_0", 3) : std::vector<glm::vec4>{};
    part.vertices.resize(from.positions().size());
    for (std::size_t i = 0; i < part.vertices.size(); ++i) {
        MeshVertex& vertex = part.vertices[i];
        vertex.position = from_glm(from.positions()[i]);
        if (!normals.empty()) vertex.normal = from_glm(normals[i]);
        if (!uvs.empty()) vertex.uv = uv_transform(uvs[i]);
        if (!colours.empty()) vertex.colour = {colours[i].x, colours[i].y, colours[i].z};
    }
    if (!joints.empty()) apply_skin(part, from, joints);

    MeshPart all;
    for (const glm::mat4& instance : instances) {
        const std::size_t first_index = all.indices.size();
        append_part(all, part);
        transform_vertices(std::span(all.vertices).last(part.vertices.size()), instance);
        if (glm::determinant(glm::mat3(instance)) >= 0) continue;
        for (std::size_t i = first_index; i < all.indices.size(); i += 3)
            std::swap(all.indices[i + 1], all.indices[i + 2]);
    }
    if (normals.empty()) compute_normals(all);
    return all;
}

std::vector<glm::mat4> GeometryReader::instance_transforms(const Json& node, const glm::mat4& transform) {
    const Json& attributes = member_of(extension_in(node, "EXT_mesh_gpu_instancing"), "attributes");
    std::optional<std::size_t> count;
    const auto read = [&](std::string_view name, std::size_t components) {
        const auto accessor = uint_in(attributes, name);
        if (!accessor) return std::vector<glm::vec4>{};
        std::vector<glm::vec4> values = read_accessor(file_, *accessor, components, limits::max_mesh_triangles);
        if (count.value_or(values.size()) != values.size()) corrupt("a node's instances differ in how many they are");
        count = values.size();
        return values;
    };
    const std::vector<glm::vec4> translations = read("TRANSLATION", 3);
    const std::vector<glm::vec4> rotations = read("ROTATION", 4);
    const std::vector<glm::vec4> scales = read("SCALE", 3);
    if (!count) return {transform};
    std::vector<glm::mat4> instances(*count);
    for (std::size_t i = 0; i < instances.size(); ++i) {
        instances[i] = transform * compose(translations.empty() ? glm::vec4(0) : translations[i],
                                           rotations.empty() ? glm::vec4(0, 0, 0, 1) : rotations[i],
                                           scales.empty() ? glm::vec4(1) : scales[i]);
    }
    return instances;
}

std::vector<glm::mat4> GeometryReader::joints_of(const Json& skin) {
    const Json::array_t& nodes = list_in(skin, "joints");
    if (nodes.size() > max_scene_nodes) fail("a skin has more than ", max_scene_nodes, " joints");
    const auto accessor = uint_in(skin, "inverseBindMatrices");
    std::vector<glm::mat4> joints =
        accessor ? read_matrices(file_, *accessor, max_scene_nodes) : std::vector(nodes.size(), glm::mat4(1));
    // Every skin is kept, and an accessor without data costs the file nothing.
    if (skin_matrices_ += joints.size(); skin_matrices_ > max_skin_matrices)
        fail("its skins have more than the limit of ", max_skin_matrices, " matrices in all");
    if (joints.size() < nodes.size()) corrupt("a skin has fewer matrices than joints");
    joints.resize(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        // A joint that the scene leaves out stays as it was bound.
        const auto placed = transforms_.find(to_uint(nodes[i], "a joint"));
        joints[i] = placed == transforms_.end() ? glm::mat4(1) : placed->second * joints[i];
    }
    return joints;
}

void GeometryReader::count_against_limits(std::uint64_t vertices, std::uint64_t triangles) {
    if (vertices > limits::max_mesh_vertices - vertices_)
        fail("it has more than the limit of ", limits::max_mesh_vertices, " vertices");
    if (triangles > limits::max_mesh_triangles - triangles_)
        fail("it has more than the limit of ", limits::max_mesh_triangles, " triangles");
    vertices_ += static_cast<std::size_t>(vertices);
    triangles_ += static_cast<std::size_t>(triangles);
}

}  // namespace sward::io
