#include "plant/gltf.hpp"

#include <algorithm>
#include <bit>

#include "input.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

/// tinygltf recurses over JSON without a bound, and takes seconds to reach the end of a large file.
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

std::uint32_t little_endian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte)
        value = value << 8 | static_cast<unsigned char>(*byte);
    return value;
}

/// Checks that a GLB's chunks lie inside it, and returns the first.
std::string_view json_of_glb(std::string_view glb) {
    constexpr std::size_t header = 12;
    constexpr std::size_t chunk_header = 8;
    if (glb.size() < header + chunk_header) fail("the file is truncated: it ends after ", glb.size(), " bytes");
    if (const std::uint32_t version = little_endian(glb.substr(4, 4)); version != 2) {
        fail("this is glTF ", version, ", and only glTF 2 is read");
    }
    const std::size_t length = little_endian(glb.substr(8, 4));
    if (length > glb.size()) fail("the file is truncated: expected ", length, " bytes, and it has ", glb.size());
    for (std::size_t at = header; at == header || at < length;) {
        const std::size_t size = at + chunk_header <= length ? little_endian(glb.substr(at, 4)) : length;
        if (at + chunk_header + size > length) fail("the GLB is corrupt: the chunk at byte ", at, " runs past its end");
        at += chunk_header + size;
    }
    return glb.substr(header + chunk_header, little_endian(glb.substr(header, 4)));
}

/// The files that a glTF names, found as those of a world file are.
struct ExternalFiles {
    fs::path folder;
    std::vector<fs::path>& files;
    std::uint64_t bytes = 0;
    std::string problem;

    static ExternalFiles& of(void* self) { return *static_cast<ExternalFiles*>(self); }

    bool read(std::vector<unsigned char>& out, std::string_view uri) {
        const fs::path path = locate(folder, uri).lexically_normal();
        try {
            Input input(path);
            if (bytes += input.size(); bytes > limits::max_mesh_file_bytes) {
                fail("it takes the plant's files past the limit of ", limits::max_mesh_file_bytes, " bytes");
            }
            out.resize(static_cast<std::size_t>(input.size()));
            input.read(out.data(), out.size());
            files.push_back(path);
            return true;
        } catch (const Failure& failure) {
            if (problem.empty()) problem = text(path, ": ", failure.what());
            return false;
        }
    }
};

template <class Callbacks>
Callbacks callbacks_for(ExternalFiles& external) {
    Callbacks callbacks{};
    // Saying that every file exists leaves it to `read` to say which one doesn't.
    callbacks.FileExists = [](const std::string&, void*) { return true; };
    callbacks.ExpandFilePath = [](const std::string& uri, void*) { return uri; };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>* out, std::string*, const std::string& uri, void* self) {
        return ExternalFiles::of(self).read(*out, uri);
    };
    callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
        return false;
    };
    if constexpr (requires { callbacks.GetFileSizeInBytes; }) {  // From tinygltf 2.8.7.
        callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
            *size = 1;
            return true;
        };
    }
    callbacks.user_data = &external;
    return callbacks;
}

bool keep_packed(tinygltf::Image* image, const int, std::string*, std::string*, int, int, const unsigned char* bytes,
                 int size, void*) {
    if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
    return true;
}

void check_extensions(const tinygltf::Model& model) {
    for (const std::string& name : model.extensionsRequired) {
        const bool understood =
            name == "KHR_texture_transform" || name == "KHR_mesh_quantization" || name == "MSFT_lod";
        const bool only_shading = name.starts_with("KHR_materials_") || name == "KHR_lights_punctual";
        if (!understood && !only_shading) fail("it needs ", name, ", which is not supported: export it without");
    }
}

/// Elements of one type, a stride apart, that have been checked to lie inside their buffer view.
class Elements {
public:
    Elements(const tinygltf::Model& model, int view, std::size_t offset, int component_type, int components,
             std::size_t count)
        : bytes_(bytes_of_view(model, view)), type_(component_type) {
        const int size = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(component_type));
        if (size < 1 || size > 4 || type_ == TINYGLTF_COMPONENT_TYPE_INT) {
            fail("the glTF is corrupt: an accessor has component type ", component_type);
        }
        size_ = static_cast<std::size_t>(size);
        const std::size_t element = size_ * static_cast<std::size_t>(components);
        stride_ = std::max(item_at(model.bufferViews, view, "buffer view").byteStride, element);
        if (offset > bytes_.size() || (count > 0 && (count - 1) * stride_ + element > bytes_.size() - offset)) {
            fail("the glTF is corrupt: an accessor runs past the end of buffer view ", view);
        }
        bytes_.remove_prefix(offset);
    }

    float number(std::size_t element, std::size_t component, bool normalised) const {
        const std::uint32_t word = little_endian(bytes_.substr(element * stride_ + component * size_, size_));
        const auto scaled = [normalised](float value, float largest) {
            return normalised ? std::max(value / largest, -1.0F) : value;
        };
        switch (type_) {
            case TINYGLTF_COMPONENT_TYPE_FLOAT: return std::bit_cast<float>(word);
            case TINYGLTF_COMPONENT_TYPE_BYTE: return scaled(static_cast<std::int8_t>(word), 127);
            case TINYGLTF_COMPONENT_TYPE_SHORT: return scaled(static_cast<std::int16_t>(word), 32767);
            default: return scaled(static_cast<float>(word), size_ == 1 ? 255 : 65535);
        }
    }

private:
    std::string_view bytes_;
    int type_;
    std::size_t size_ = 0;
    std::size_t stride_ = 0;
};

}  // namespace

tinygltf::Model read_gltf(const fs::path& path, std::vector<fs::path>& files) {
    const std::string bytes = Input(path).read_all(limits::max_mesh_file_bytes);
    files.push_back(path);
    const bool binary = bytes.starts_with("glTF");
    if (const std::size_t start = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
        !binary && (start == std::string::npos || bytes[start] != '{')) {
        fail("not a glTF or GLB file (for an image, write card = instead of mesh =)");
    }
    check_nesting(binary ? json_of_glb(bytes) : std::string_view(bytes));

    ExternalFiles external{path.parent_path(), files};
    tinygltf::TinyGLTF reader;
    reader.SetFsCallbacks(callbacks_for<tinygltf::FsCallbacks>(external));
    reader.SetImageLoader(keep_packed, nullptr);
    tinygltf::Model model;
    std::string error;
    std::string warning;
    const auto size = static_cast<unsigned>(bytes.size());
    const bool parsed = binary ? reader.LoadBinaryFromMemory(&model, &error, &warning,
                                                             reinterpret_cast<const unsigned char*>(bytes.data()), size)
                               : reader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, "");
    check_extensions(model);
    if (!parsed && !external.problem.empty()) fail(external.problem);
    if (!parsed) fail("the glTF is corrupt: ", error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
    return model;
}

std::string_view bytes_of_view(const tinygltf::Model& model, int view) {
    const tinygltf::BufferView& part = item_at(model.bufferViews, view, "buffer view");
    const std::vector<unsigned char>& all = item_at(model.buffers, part.buffer, "buffer").data;
    if (part.byteOffset > all.size() || part.byteLength > all.size() - part.byteOffset) {
        fail("the glTF is corrupt: buffer view ", view, " runs past the end of its buffer");
    }
    return {reinterpret_cast<const char*>(all.data()) + part.byteOffset, part.byteLength};
}

std::vector<std::array<float, 4>> read_accessor(const tinygltf::Model& model, int accessor, int least_components,
                                                std::size_t most_elements) {
    const tinygltf::Accessor& from = item_at(model.accessors, accessor, "accessor");
    const int components = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(from.type));
    if (components < least_components || components > 4)
        fail("the glTF is corrupt: accessor ", accessor, " has the wrong type");
    if (from.count > most_elements) {
        fail("accessor ", accessor, " has ", from.count, " elements, and the limit leaves room for ", most_elements);
    }
    std::vector<std::array<float, 4>> out(from.count);
    const auto copy = [&](const Elements& elements, std::size_t element, std::size_t to) {
        for (std::size_t c = 0; c < static_cast<std::size_t>(components); ++c)
            out[to][c] = elements.number(element, c, from.normalized);
    };
    if (from.bufferView >= 0) {
        const Elements elements(model, from.bufferView, from.byteOffset, from.componentType, components, from.count);
        for (std::size_t i = 0; i < from.count; ++i) copy(elements, i, i);
    }
    if (const auto& sparse = from.sparse; sparse.isSparse) {
        const auto count = static_cast<std::size_t>(sparse.count);
        if (count > from.count) fail("the glTF is corrupt: sparse accessor ", accessor, " has too many values");
        const Elements indices(model, sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                               sparse.indices.componentType, 1, count);
        const Elements values(model, sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                              from.componentType, components, count);
        for (std::size_t i = 0; i < count; ++i) {
            const float to = indices.number(i, 0, false);
            if (!(to >= 0 && to < static_cast<float>(from.count)))
                fail("the glTF is corrupt: a sparse index is out of range");
            copy(values, i, static_cast<std::size_t>(to));
        }
    }
    return out;
}

}  // namespace sward::io
