#include "plant/gltf.hpp"

#include <algorithm>

#include "bytes.hpp"
#include "input.hpp"
#include "plant/meshopt_view.hpp"
#include "plant/uri.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

/// A parser takes seconds and gigabytes to reach the end of a large file that is cut short or all brackets.
void check_nesting(std::string_view json) {
    constexpr int deepest = 64;
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < json.size(); ++at) {
        const char letter = json[at];
        if (letter == '"') quoted = !quoted;
        if (quoted) {
            if (letter == '\\') ++at;
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if ((letter == '[' || letter == '{') && ++depth > deepest) {
            fail("the glTF is nested more than ", deepest, " deep");
        }
    }
    if (depth > 0) fail("the file is truncated or corrupt: its JSON does not end");
}

/// The JSON, then the binary part if there is one, and any others.
std::vector<std::string_view> chunks_of_glb(std::string_view glb) {
    constexpr std::size_t header = 12;
    constexpr std::size_t chunk_header = 8;
    if (glb.size() < header + chunk_header) fail("the file is truncated: it ends after ", glb.size(), " bytes");
    if (const std::uint32_t version = from_little_endian(glb.substr(4, 4)); version != 2) {
        fail("this is glTF ", version, ", and only glTF 2 is read");
    }
    const std::size_t length = from_little_endian(glb.substr(8, 4));
    if (length > glb.size()) fail("the file is truncated: expected ", length, " bytes, and it has ", glb.size());
    std::vector<std::string_view> chunks;
    for (std::size_t at = header; at == header || at < length;) {
        const std::size_t size = at + chunk_header <= length ? from_little_endian(glb.substr(at, 4)) : length;
        if (at + chunk_header + size > length) fail("the GLB is corrupt: the chunk at byte ", at, " runs past its end");
        if (chunks.size() < 2) chunks.push_back(glb.substr(at + chunk_header, size));
        at += chunk_header + size;
    }
    return chunks;
}

/// Names a model in another format, by its first bytes or else its extension, before its size can be held against it.
void refuse_other_formats(Input& input, std::string_view extension) {
    const std::string start = input.start(4096);
    const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    if (start.starts_with("glTF") || (first != std::string::npos && start[first] == '{')) return;
    if (start.starts_with("version https://git-lfs"))
        fail("this is a Git LFS pointer, not the plant: run git lfs pull");

    constexpr std::pair<std::string_view, std::string_view> models[] = {
        {".obj", "an OBJ"}, {".fbx", "an FBX"}, {".dae", "a COLLADA"}, {".blend", "a Blender"},
        {".usd", "a USD"},  {".usda", "a USD"}, {".usdc", "a USD"},    {".usdz", "a USD"},
        {".ply", "a PLY"},  {".stl", "an STL"}, {".3ds", "a 3DS"}};
    if (start.starts_with("Kaydara FBX") || start.starts_with("; FBX")) extension = ".fbx";
    if (start.starts_with("v ") || start.find("\nv ") != std::string::npos) extension = ".obj";
    for (const auto& [its_extension, name] : models) {
        if (extension != its_extension) continue;
        fail("this is ", name, " file, and only glTF is read: open it in Blender or the like, and export it as a .glb");
    }
    fail("not a glTF or GLB file (for an image, write card = instead of mesh =)");
}

void check_extensions(const Json& root) {
    constexpr std::string_view understood[] = {"KHR_texture_transform", "KHR_mesh_quantization", "MSFT_lod",
                                               "EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression",
                                               "EXT_meshopt_compression", "KHR_meshopt_compression", "EXT_texture_webp",
                                               "KHR_lights_punctual",
                                               // These are refused if a base colour needs them.
                                               "KHR_texture_basisu", "MSFT_texture_dds", "EXT_texture_avif"};
    for (const Json& required : list_in(root, "extensionsRequired")) {
        if (!required.is_string()) corrupt("extensionsRequired must hold names");
        const auto& name = required.get_ref<const std::string&>();
        if (!name.starts_with("KHR_materials_") && std::ranges::count(understood, name) == 0)
            fail("it needs ", name, ", which is not supported: export it without");
    }
}

}  // namespace

GltfFile::GltfFile(const fs::path& path, std::vector<fs::path>& files) : folder_(path.parent_path()), files_(files) {
    Input input(path);
    refuse_other_formats(input, extension_of(path));
    bytes_ = input.read_all(limits::max_mesh_file_bytes);
    files_.push_back(path);
    std::string_view json = bytes_;
    if (json.starts_with("glTF")) {
        const std::vector<std::string_view> chunks = chunks_of_glb(bytes_);
        json = chunks[0];
        if (chunks.size() > 1) binary_chunk_ = chunks[1];
    }
    check_nesting(json);
    try {
        root_ = Json::parse(json);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        corrupt(message.substr(message.find(' ') + 1, 200));
    }
    if (string_in(member_of(root_, "asset"), "version").starts_with('1'))
        fail("this is glTF 1, and only glTF 2 is read");
    check_extensions(root_);
}

const Json& GltfFile::item(std::string_view list, std::size_t index, std::string_view what) const {
    const Json::array_t& items = list_in(root_, list);
    if (index >= items.size()) corrupt("it refers to ", what, ' ', index, ", and has ", items.size());
    return items[index];
}

std::string_view GltfFile::bytes_at(std::string_view uri) {
    if (uri.starts_with("data:")) return loaded_.emplace_back(bytes_of_data_uri(uri));
    const fs::path path = file_of_uri(folder_, uri);
    return within(path, [&]() -> std::string_view {
        Input input(path);
        if (external_bytes_ += input.size(); external_bytes_ > limits::max_mesh_file_bytes)
            fail("it takes the plant's files past the limit of ", limits::max_mesh_file_bytes, " bytes");
        files_.push_back(path);
        return loaded_.emplace_back(input.read_all(limits::max_mesh_file_bytes));
    });
}

std::string_view GltfFile::bytes_of_buffer(std::size_t index) {
    if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
    const Json& buffer = item("buffers", index, "buffer");
    const std::string_view uri = string_in(buffer, "uri");
    const std::optional<std::string_view> bytes = uri.empty() ? binary_chunk_ : bytes_at(uri);
    if (!bytes) corrupt("buffer ", index, " has no data");
    if (const std::size_t length = required_uint_in(buffer, "byteLength"); length > bytes->size())
        fail("buffer ", index, " is truncated: expected ", length, " bytes, and it has ", bytes->size());
    return buffers_[index] = *bytes;
}

std::string_view GltfFile::slice(const Json& range, std::size_t view) {
    const std::string_view all = bytes_of_buffer(required_uint_in(range, "buffer"));
    const std::size_t offset = uint_in(range, "byteOffset").value_or(0);
    const std::size_t length = required_uint_in(range, "byteLength");
    if (offset > all.size() || length > all.size() - offset)
        corrupt("buffer view ", view, " runs past the end of its buffer");
    return all.substr(offset, length);
}

bool GltfFile::has_fallback(const Json& view) const {
    for (const Json& required : list_in(root_, "extensionsRequired")) {
        if (required.get_ref<const std::string&>().ends_with("_meshopt_compression")) return false;
    }
    const std::size_t buffer = required_uint_in(view, "buffer");
    return !string_in(item("buffers", buffer, "buffer"), "uri").empty() || (buffer == 0 && binary_chunk_.has_value());
}

std::string_view GltfFile::bytes_of_view(std::size_t index) {
    const Json& view = item("bufferViews", index, "buffer view");
    const Json& older = extension_in(view, "EXT_meshopt_compression");
    const Json& packed = older.is_null() ? extension_in(view, "KHR_meshopt_compression") : older;
    if (packed.is_null()) return slice(view, index);
    if (const auto known = unpacked_views_.find(index); known != unpacked_views_.end()) return known->second;
    std::string_view bytes;
    try {
        bytes = loaded_.emplace_back(
            unpack_meshopt(packed, slice(packed, index), limits::max_mesh_file_bytes - unpacked_bytes_));
        unpacked_bytes_ += bytes.size();
    } catch (const Failure&) {
        if (!has_fallback(view)) throw;
        bytes = slice(view, index);
    }
    return unpacked_views_[index] = bytes;
}

}  // namespace sward::io
