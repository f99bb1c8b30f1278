#include "export/glb_file.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>

#include "bytes.hpp"
#include "failure.hpp"

namespace sward::io {
namespace {

constexpr int unsigned_int_type = 5125;
constexpr int float_type = 5126;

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

int code_of(Wrap wrap) { return wrap == Wrap::clamp ? 33071 : wrap == Wrap::mirror ? 33648 : 10497; }

void add_bounds(Json& accessor, std::span<const float> positions) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        float low = positions[axis];
        float high = low;
        for (std::size_t i = axis; i < positions.size(); i += 3) {
            low = std::min(low, positions[i]);
            high = std::max(high, positions[i]);
        }
        accessor["min"].push_back(low);
        accessor["max"].push_back(high);
    }
}

}  // namespace

std::size_t GlbFile::add(const std::string& array, Json object) {
    Json& to = root_[array];
    to.push_back(std::move(object));
    return to.size() - 1;
}

void GlbFile::check_size(std::uint64_t bytes) const {
    if (bytes > UINT32_MAX) fail(path_, ": a GLB holds at most 4 GiB: export a smaller region, or CSV");
}

std::size_t GlbFile::add_view(std::string_view bytes, Target target) {
    const std::uint64_t offset = binary_.size();
    check_size(offset + bytes.size());
    binary_.write(bytes);
    binary_.write(std::string(-bytes.size() % 4, '\0'));
    Json view{{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}};
    if (target != Target::none) view["target"] = static_cast<int>(target);
    return add("bufferViews", std::move(view));
}

Json GlbFile::accessor_of(std::span<const float> values, std::size_t components, Target target) {
    std::string bytes;
    bytes.reserve(values.size_bytes());
    for (const float value : values) put(bytes, value);
    return {{"bufferView", add_view(bytes, target)},
            {"componentType", float_type},
            {"count", values.size() / components},
            {"type", components == 1 ? "SCALAR" : text("VEC", components)}};
}

std::size_t GlbFile::add_floats(std::span<const float> values, std::size_t components) {
    return add("accessors", accessor_of(values, components, Target::none));
}

std::size_t GlbFile::add_texture(const MeshTexture& texture, std::array<Wrap, 2> wrap) {
    constexpr int linear = 9729;
    constexpr int trilinear = 9987;
    if (!images_.contains(&texture)) {
        images_[&texture] =
            add("images", {{"mimeType", "image/png"}, {"bufferView", add_view(encode_png(texture), Target::none)}});
    }
    const std::size_t sampler = add(
        "samplers",
        {{"magFilter", linear}, {"minFilter", trilinear}, {"wrapS", code_of(wrap[0])}, {"wrapT", code_of(wrap[1])}});
    return add("textures", {{"source", images_[&texture]}, {"sampler", sampler}});
}

std::size_t GlbFile::add_material(const Mesh& mesh, const MeshMaterial& material, std::string_view name) {
    const Rgb& colour = material.colour;
    Json surface{{"metallicFactor", 0}, {"baseColorFactor", {share(colour.r), share(colour.g), share(colour.b), 1}}};
    if (material.texture != no_texture) {
        surface["baseColorTexture"]["index"] =
            add_texture(mesh.textures.at(static_cast<std::size_t>(material.texture)), material.wrap);
    }
    Json json{{"name", name}, {"doubleSided", true}, {"pbrMetallicRoughness", std::move(surface)}};
    if (material.alpha_cutoff > 0) json.update({{"alphaMode", "MASK"}, {"alphaCutoff", material.alpha_cutoff}});
    return add("materials", std::move(json));
}

Json GlbFile::add_primitive(const MeshPart& part, std::size_t material) {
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
    Json bounded = accessor_of(positions, 3, Target::vertices);
    add_bounds(bounded, positions);
    Json primitive{{"material", material}};
    Json& attributes = primitive["attributes"];
    attributes["POSITION"] = add("accessors", std::move(bounded));
    attributes["NORMAL"] = add("accessors", accessor_of(normals, 3, Target::vertices));
    attributes["COLOR_0"] = add("accessors", accessor_of(colours, 3, Target::vertices));
    if (root_["materials"][material]["pbrMetallicRoughness"].contains("baseColorTexture"))
        attributes["TEXCOORD_0"] = add("accessors", accessor_of(uvs, 2, Target::vertices));

    std::string bytes;
    for (const std::uint32_t index : part.indices) put(bytes, index);
    primitive["indices"] = add("accessors", {{"bufferView", add_view(bytes, Target::indices)},
                                             {"componentType", unsigned_int_type},
                                             {"type", "SCALAR"},
                                             {"count", part.indices.size()}});
    return primitive;
}

void GlbFile::require_extension(std::string_view name) {
    add("extensionsUsed", name);
    add("extensionsRequired", name);
}

void GlbFile::commit() {
    // glTF allows no empty array.
    Json scene = Json::object();
    const std::size_t nodes = root_.contains("nodes") ? root_["nodes"].size() : 0;
    for (std::size_t node = 0; node < nodes; ++node) scene["nodes"].push_back(node);
    add("scenes", std::move(scene));
    if (binary_.size() > 0) add("buffers", {{"byteLength", binary_.size()}});
    std::string json = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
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
