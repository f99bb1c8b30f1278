#pragma once

#include <map>
#include <string>

#include "output.hpp"
#include "sward/mesh.hpp"

namespace sward::io {

/// Builds a GLB. Its JSON comes first but is known last, so the binary part waits in a scratch file and not in memory.
/// tinygltf's writer needs all of it in memory at once.
class GlbFile {
public:
    explicit GlbFile(const std::filesystem::path& path) : path_(path), output_(path), binary_(path) {}

    /// Appends a JSON object to a top-level array, and returns its index there.
    std::size_t add(const std::string& array, std::string_view object);
    /// An accessor of floats, with 1 to 4 to an element. `more` are further members for it, and `view_more` for its
    /// view.
    std::size_t add_floats(std::span<const float> values, std::size_t components, std::string_view more = "",
                           std::string_view view_more = "");
    /// The finest level, with its materials and textures.
    std::size_t add_mesh(const Mesh& mesh, std::string_view name);

    /// The scene is every node.
    void commit(std::string_view extension_used);

private:
    struct Array {
        std::string objects;
        std::size_t count = 0;
    };

    std::size_t add_view(std::string_view bytes, std::string_view more);
    std::size_t add_texture(const MeshTexture& texture);
    std::string add_primitive(const MeshPart& part, std::size_t material, bool textured);
    void check_size(std::uint64_t bytes) const;

    std::filesystem::path path_;
    Output output_;
    Output binary_;
    std::map<std::string, Array> arrays_;
};

}  // namespace sward::io
