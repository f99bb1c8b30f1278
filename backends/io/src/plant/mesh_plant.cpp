#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <numeric>
#include <set>

#include "image/plane.hpp"
#include "plant/detail_levels.hpp"
#include "plant/scene.hpp"
#include "sward/detail/finite.hpp"
#include "sward/io/limits.hpp"
#include "sward/io/plants.hpp"

namespace sward::io {
namespace {

glm::vec3 to_glm(const Vec3f& v) { return {v.x, v.y, v.z}; }

Vec3f direction_of(const glm::vec3& v) {
    const float length = glm::length(v);
    return length > 0 && sward::detail::is_finite(length) ? Vec3f{v.x / length, v.y / length, v.z / length}
                                                          : Vec3f{0, 1, 0};
}

/// Which coordinates a material's texture uses, and KHR_texture_transform of them.
struct Mapping {
    int set = 0;
    std::array<float, 2> offset{0, 0};
    std::array<float, 2> scale{1, 1};
    float rotation = 0;

    std::array<float, 2> operator()(float u, float v) const {
        const float cosine = std::cos(rotation);
        const float sine = std::sin(rotation);
        return {offset[0] + cosine * scale[0] * u + sine * scale[1] * v,
                offset[1] - sine * scale[0] * u + cosine * scale[1] * v};
    }
};

const tinygltf::Value& member_of(const tinygltf::Value& object, const char* key) {
    static const tinygltf::Value none;
    return object.Has(key) ? object.Get(key) : none;
}

int index_in(const tinygltf::Value& object, const char* key, int otherwise) {
    const tinygltf::Value& value = member_of(object, key);
    return value.IsInt() ? value.GetNumberAsInt() : otherwise;
}

Mapping mapping_of(int set, const tinygltf::Value& extensions) {
    const tinygltf::Value& transform = member_of(extensions, "KHR_texture_transform");
    return {index_in(transform, "texCoord", set), numbers_of<2>(transform, "offset", {0, 0}),
            numbers_of<2>(transform, "scale", {1, 1}), numbers_of<1>(transform, "rotation", {0})[0]};
}

struct BaseColour {
    Rgb factor{1, 1, 1};
    int texture = -1;
    Mapping mapping;
};

BaseColour base_colour_of(const tinygltf::Material& material) {
    // Older exports have their colours only in this extension.
    if (const auto old = material.extensions.find("KHR_materials_pbrSpecularGlossiness");
        old != material.extensions.end()) {
        const auto [r, g, b] = numbers_of<3>(old->second, "diffuseFactor", {1, 1, 1});
        const tinygltf::Value& texture = member_of(old->second, "diffuseTexture");
        return {{r, g, b},
                index_in(texture, "index", -1),
                mapping_of(index_in(texture, "texCoord", 0), member_of(texture, "extensions"))};
    }
    const tinygltf::TextureInfo& texture = material.pbrMetallicRoughness.baseColorTexture;
    BaseColour colour{.texture = texture.index,
                      .mapping = mapping_of(texture.texCoord, tinygltf::Value(texture.extensions))};
    if (const auto& c = material.pbrMetallicRoughness.baseColorFactor; c.size() >= 3) {
        colour.factor = {static_cast<float>(c[0]), static_cast<float>(c[1]), static_cast<float>(c[2])};
    }
    return colour;
}

std::vector<std::uint32_t> to_triangles(const std::vector<std::uint32_t>& indices, int mode) {
    if (mode == TINYGLTF_MODE_TRIANGLES)
        return {indices.begin(), indices.end() - static_cast<std::ptrdiff_t>(indices.size() % 3)};
    std::vector<std::uint32_t> triangles;
    for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
        if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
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
        const auto corner = [&](std::size_t n) { return to_glm(part.vertices[part.indices[i + n]].position); };
        const glm::vec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        for (std::size_t n = 0; n < 3; ++n) sums[part.indices[i + n]] += face;
    }
    for (std::size_t i = 0; i < sums.size(); ++i) part.vertices[i].normal = direction_of(sums[i]);
}

/// Turns a glTF scene into one part for each material, at each level of detail.
class Converter {
public:
    Converter(const tinygltf::Model& model, LoadedPlant& plant) : model_(model), plant_(plant) {}

    void convert() {
        const std::vector<PlacedMesh> placed = flatten_scene(model_);
        std::set<int> levels;
        for (const PlacedMesh& one : placed) {
            if (one.first_level > 0 || one.last_level != INT32_MAX) levels.insert(one.first_level);
        }
        if (levels.empty()) levels.insert(0);
        for (const int number : levels) {
            if (plant_.mesh.levels.size() == max_detail_levels) {
                note(text("only its first ", max_detail_levels, " levels of detail are used"));
                break;
            }
            MeshLevel level;
            for (const PlacedMesh& one : placed) {
                if (number < one.first_level || number > one.last_level) continue;
                for (const auto& primitive : item_at(model_.meshes, one.mesh, "mesh").primitives)
                    add(primitive, one.transform, level);
            }
            if (!level.parts.empty()) plant_.mesh.levels.push_back(std::move(level));
        }
        if (plant_.mesh.levels.empty()) fail("its scene has no triangles");
    }

private:
    void note(const std::string& line) {
        if (std::find(plant_.notes.begin(), plant_.notes.end(), line) == plant_.notes.end())
            plant_.notes.push_back(line);
    }

    std::vector<std::array<float, 4>> attribute(const tinygltf::Primitive& primitive, const std::string& name,
                                                int components, std::size_t count) const {
        const auto found = primitive.attributes.find(name);
        if (found == primitive.attributes.end()) return {};
        auto values = read_accessor(model_, found->second, components, limits::max_mesh_vertices);
        if (values.size() != count)
            fail("the glTF is corrupt: ", name, " has ", values.size(), " values for ", count, " vertices");
        return values;
    }

    std::vector<std::uint32_t> read_triangles(const tinygltf::Primitive& primitive, std::size_t vertices) {
        std::vector<std::uint32_t> indices;
        if (primitive.indices < 0) {
            indices.resize(vertices);
            std::iota(indices.begin(), indices.end(), 0U);
        } else {
            for (const auto& index :
                 read_accessor(model_, primitive.indices, 1, 3 * std::size_t{limits::max_mesh_triangles})) {
                if (!(index[0] >= 0 && index[0] < static_cast<float>(vertices))) {
                    fail("the glTF is corrupt: an index is ", index[0], ", and there are ", vertices, " vertices");
                }
                indices.push_back(static_cast<std::uint32_t>(index[0]));
            }
        }
        indices = to_triangles(indices, primitive.mode);
        if (triangles_ += indices.size() / 3; triangles_ > limits::max_mesh_triangles) {
            fail("it has more than the limit of ", limits::max_mesh_triangles, " triangles");
        }
        return indices;
    }

    MeshPart read_part(const tinygltf::Primitive& primitive, const glm::mat4& transform) {
        const auto positions = read_accessor(model_, primitive.attributes.at("POSITION"), 3, limits::max_mesh_vertices);
        if (vertices_ += std::max<std::size_t>(positions.size(), 1); vertices_ > limits::max_mesh_vertices) {
            fail("it has more than the limit of ", limits::max_mesh_vertices, " vertices");
        }
        const Mapping mapping = primitive.material < 0
                                    ? Mapping{}
                                    : base_colour_of(item_at(model_.materials, primitive.material, "material")).mapping;
        const auto normals = attribute(primitive, "NORMAL", 3, positions.size());
        const auto uvs = attribute(primitive, text("TEXCOORD_", mapping.set), 2, positions.size());
        const auto colours = attribute(primitive, "COLOR_0", 3, positions.size());
        const glm::mat3 normal_transform = glm::transpose(glm::inverse(glm::mat3(transform)));

        MeshPart part{std::vector<MeshVertex>(positions.size()), read_triangles(primitive, positions.size())};
        for (std::size_t i = 0; i < positions.size(); ++i) {
            MeshVertex& vertex = part.vertices[i];
            const glm::vec4 position = transform * glm::vec4(positions[i][0], positions[i][1], positions[i][2], 1);
            vertex.position = {position.x, position.y, position.z};
            if (!normals.empty())
                vertex.normal = direction_of(normal_transform * glm::vec3(normals[i][0], normals[i][1], normals[i][2]));
            if (!uvs.empty()) vertex.uv = mapping(uvs[i][0], uvs[i][1]);
            if (!colours.empty()) vertex.colour = {colours[i][0], colours[i][1], colours[i][2]};
        }
        if (glm::determinant(glm::mat3(transform)) < 0) {
            for (std::size_t i = 0; i < part.indices.size(); i += 3)
                std::swap(part.indices[i + 1], part.indices[i + 2]);
        }
        if (normals.empty()) compute_normals(part);
        return part;
    }

    void add(const tinygltf::Primitive& primitive, const glm::mat4& transform, MeshLevel& level) {
        const bool solid = primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
        if (!solid || !primitive.attributes.contains("POSITION")) return note("its points and lines are left out");
        MeshPart part = read_part(primitive, transform);
        if (part.indices.empty()) return;
        drop_unused_vertices(part);
        part.material = material_for(primitive);

        const auto same = std::find_if(level.parts.begin(), level.parts.end(),
                                       [&](const MeshPart& other) { return other.material == part.material; });
        if (same == level.parts.end()) return level.parts.push_back(std::move(part));
        for (const std::uint32_t index : part.indices)
            same->indices.push_back(index + static_cast<std::uint32_t>(same->vertices.size()));
        same->vertices.insert(same->vertices.end(), part.vertices.begin(), part.vertices.end());
    }

    std::uint32_t material_for(const tinygltf::Primitive& primitive) {
        constexpr int vertex_colours = -1;
        constexpr int uncoloured = -2;
        const int key = primitive.material >= 0                    ? primitive.material
                        : primitive.attributes.contains("COLOR_0") ? vertex_colours
                                                                   : uncoloured;
        const auto [entry, is_new] = materials_.emplace(key, static_cast<std::uint32_t>(materials_.size()));
        if (!is_new) return entry->second;
        if (materials_.size() > limits::max_mesh_materials)
            fail("it has more than the limit of ", limits::max_mesh_materials, " materials");

        MeshMaterial material;
        if (key == uncoloured) {
            material.colour = {0.13F, 0.24F, 0.04F};
            note("it has no material, so it is coloured green");
        } else if (key >= 0) {
            const tinygltf::Material& from = item_at(model_.materials, key, "material");
            const BaseColour base = base_colour_of(from);
            material.colour = base.factor;
            if (base.texture >= 0) {
                material.texture = texture_for(item_at(model_.textures, base.texture, "texture").source);
            }
            if (from.alphaMode == "MASK")
                material.alpha_cutoff = static_cast<float>(std::clamp(from.alphaCutoff, 0.0, 1.0));
            if (from.alphaMode == "BLEND")
                material.alpha_cutoff = 0.5F;  // Instances aren't sorted, so they can't blend.
        }
        plant_.mesh.materials.push_back(material);
        return entry->second;
    }

    std::int32_t texture_for(int image_index) {
        const auto [entry, is_new] = textures_.emplace(image_index, static_cast<std::int32_t>(textures_.size()));
        if (!is_new) return entry->second;
        const tinygltf::Image& image = item_at(model_.images, image_index, "image");
        within(image.uri.empty() ? text("image ", image_index) : text("texture ", image.uri), [&] {
            if (image.bufferView < 0 && image.image.empty())
                fail("no such file beside the plant, or it cannot be read");
            Input input(image.bufferView >= 0
                            ? bytes_of_view(model_, image.bufferView)
                            : std::string_view(reinterpret_cast<const char*>(image.image.data()), image.image.size()));
            plant_.mesh.textures.push_back(read_texture(input, limits::max_texture_bytes - texture_bytes_));
        });
        texture_bytes_ += plant_.mesh.textures.back().pixels.size();
        return entry->second;
    }

    const tinygltf::Model& model_;
    LoadedPlant& plant_;
    std::map<int, std::uint32_t> materials_;  ///< From the file's indices to the mesh's.
    std::map<int, std::int32_t> textures_;
    std::size_t vertices_ = 0;
    std::size_t triangles_ = 0;
    std::uint64_t texture_bytes_ = 0;
};

void check_size(LoadedPlant& plant) {
    float reach = 0;
    for (const MeshPart& part : plant.mesh.levels.front().parts) {
        for (const MeshVertex& vertex : part.vertices) reach = std::max(reach, glm::length(to_glm(vertex.position)));
    }
    if (reach > 10'000) fail("it reaches ", reach, " m from its origin, and the limit is 10000");
    if (reach > 15 || reach < 0.01F) {
        plant.notes.push_back(
            text("it reaches ", reach, " m from its origin: if it isn't in metres, set the variety's scale"));
    }
}

}  // namespace

Result<LoadedPlant> load_plant(const MeshPlant& plant) {
    return without_exceptions([&]() -> Result<LoadedPlant> {
        return within(plant.path, [&] {
            LoadedPlant loaded;
            const tinygltf::Model model = read_gltf(plant.path, loaded.files);
            Converter(model, loaded).convert();
            require(validate(loaded.mesh));
            check_size(loaded);
            if (loaded.mesh.levels.size() == 1) generate_levels(loaded.mesh);
            return loaded;
        });
    });
}

}  // namespace sward::io
