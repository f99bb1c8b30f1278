#include "export/glb_file.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>

#include "bytes.hpp"
#include "failure.hpp"

namespace sward::io {
namespace {

constexpr std::string_view vertex_target = R"(,"target":34962)";
constexpr std::string_view index_target = R"(,"target":34963)";

std::string encode_png(const MeshTexture& texture) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = texture.width;
    image.height = texture.height;
    image.format = PNG_FORMAT_RGBA;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, texture.pixels.data(), 0, nullptr) == 0) {
        fail("a texture cannot be encoded: ", static_cast<const char*>(image.message));
    }
    bytes.resize(size);
    return bytes;
}

float share(float value) { return std::clamp(value, 0.0F, 1.0F); }

std::string bounds_of(const MeshPart& part) {
    Vec3f low = part.vertices.front().position;
    Vec3f high = low;
    for (const MeshVertex& vertex : part.vertices) {
        const Vec3f& p = vertex.position;
        low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
    const auto list = [](Vec3f v) { return text('[', double{v.x}, ',', double{v.y}, ',', double{v.z}, ']'); };
    return text(R"(,"min":)", list(low), R"(,"max":)", list(high));
}

}  // namespace

std::size_t GlbFile::add(const std::string& array, std::string_view object) {
    Array& to = arrays_[array];
    to.objects.append(to.count == 0 ? "" : ",").append(object);
    return to.count++;
}

void GlbFile::check_size(std::uint64_t bytes) const {
    if (bytes > UINT32_MAX) fail(path_, ": a GLB holds at most 4 GiB: export a smaller region, or CSV");
}

std::size_t GlbFile::add_view(std::string_view bytes, std::string_view more) {
    const std::uint64_t offset = binary_.size();
    check_size(offset + bytes.size());
    binary_.write(bytes);
    binary_.write(std::string(-bytes.size() % 4, '\0'));
    return add("bufferViews",
               text(R"({"buffer":0,"byteOffset":)", offset, R"(,"byteLength":)", bytes.size(), more, '}'));
}

std::size_t GlbFile::add_floats(std::span<const float> values, std::size_t components, std::string_view more,
                                std::string_view view_more) {
    std::string bytes;
    bytes.reserve(values.size_bytes());
    for (const float value : values) put(bytes, value);
    return add("accessors", text(R"({"bufferView":)", add_view(bytes, view_more), R"(,"componentType":5126,"count":)",
                                 values.size() / components, R"(,"type":")",
                                 components == 1 ? "SCALAR" : text("VEC", components), '"', more, '}'));
}

std::size_t GlbFile::add_texture(const MeshTexture& texture) {
    const std::size_t image =
        add("images", text(R"({"mimeType":"image/png","bufferView":)", add_view(encode_png(texture), ""), '}'));
    return add("textures", text(R"({"source":)", image, '}'));
}

std::string GlbFile::add_primitive(const MeshPart& part, std::size_t material, bool textured) {
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<float> colours;
    std::vector<float> uvs;
    for (const auto& [p, n, uv, c] : part.vertices) {
        const float length = std::hypot(n.x, n.y, n.z);
        const Vec3f unit = length > 0 ? Vec3f{n.x / length, n.y / length, n.z / length} : Vec3f{0, 1, 0};
        positions.insert(positions.end(), {p.x, p.y, p.z});
        normals.insert(normals.end(), {unit.x, unit.y, unit.z});
        colours.insert(colours.end(), {share(c.r), share(c.g), share(c.b)});
        uvs.insert(uvs.end(), {uv[0], uv[1]});
    }
    std::string attributes = text(R"("POSITION":)", add_floats(positions, 3, bounds_of(part), vertex_target));
    attributes += text(R"(,"NORMAL":)", add_floats(normals, 3, "", vertex_target));
    attributes += text(R"(,"COLOR_0":)", add_floats(colours, 3, "", vertex_target));
    if (textured) attributes += text(R"(,"TEXCOORD_0":)", add_floats(uvs, 2, "", vertex_target));

    std::string bytes;
    for (const std::uint32_t index : part.indices) put(bytes, index);
    const std::size_t indices =
        add("accessors", text(R"({"bufferView":)", add_view(bytes, index_target),
                              R"(,"componentType":5125,"type":"SCALAR","count":)", part.indices.size(), '}'));
    return text(R"({"attributes":{)", attributes, R"(},"indices":)", indices, R"(,"material":)", material, '}');
}

std::size_t GlbFile::add_mesh(const Mesh& mesh, std::string_view name) {
    std::map<std::int32_t, std::size_t> textures;
    std::string primitives;
    for (const MeshPart& part : mesh.levels.at(0).parts) {
        const auto& [colour, texture, cutoff, wrap] = mesh.materials.at(part.material);
        std::string material =
            text(R"({"doubleSided":true,"pbrMetallicRoughness":{"metallicFactor":0,"baseColorFactor":[)",
                 share(colour.r), ',', share(colour.g), ',', share(colour.b), ",1]");
        if (texture != no_texture) {
            if (!textures.contains(texture))
                textures[texture] = add_texture(mesh.textures.at(static_cast<std::size_t>(texture)));
            material += text(R"(,"baseColorTexture":{"index":)", textures[texture], '}');
        }
        material += cutoff > 0 ? text(R"(},"alphaMode":"MASK","alphaCutoff":)", cutoff, '}') : "}}";
        primitives +=
            text(primitives.empty() ? "" : ",", add_primitive(part, add("materials", material), texture != no_texture));
    }
    return add("meshes", text(R"({"name":)", in_quotes(name), R"(,"primitives":[)", primitives, "]}"));
}

void GlbFile::commit(std::string_view extension_used) {
    std::string json = R"({"asset":{"version":"2.0","generator":"Sward"},"scene":0)";
    std::string nodes;
    for (std::size_t node = 0; node < arrays_["nodes"].count; ++node) nodes += text(node == 0 ? "" : ",", node);
    // glTF allows no empty array.
    add("scenes", nodes.empty() ? "{}" : text(R"({"nodes":[)", nodes, "]}"));
    if (!nodes.empty()) add("extensionsUsed", in_quotes(extension_used));
    if (binary_.size() > 0) add("buffers", text(R"({"byteLength":)", binary_.size(), '}'));
    for (const auto& [name, array] : arrays_) {
        if (array.count > 0) json += text(",\"", name, "\":[", array.objects, ']');
    }
    json += '}';
    json.append(-json.size() % 4, ' ');

    const std::uint64_t size = 20 + json.size() + (binary_.size() > 0 ? 8 + binary_.size() : 0);
    check_size(size);
    std::string start = "glTF";
    for (const std::uint64_t word : {std::uint64_t{2}, size, std::uint64_t{json.size()}})
        put(start, static_cast<std::uint32_t>(word));
    start.append("JSON").append(json);
    if (binary_.size() > 0) {
        put(start, static_cast<std::uint32_t>(binary_.size()));
        start.append("BIN\0", 4);
    }
    output_.write(start);
    binary_.copy_to(output_);
    output_.commit();
}

}  // namespace sward::io
