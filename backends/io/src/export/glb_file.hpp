#pragma once

#include <map>
#include <string>

#include "json.hpp"
#include "output.hpp"
#include "sward/mesh.hpp"

namespace sward::io {

/// Builds a GLB. Its JSON comes first but is known last, so the binary part waits in a scratch file and not in memory.
class GlbFile {
public:
    explicit GlbFile(const std::filesystem::path& path) : path_(path), output_(path), binary_(path) {}

    /// Appends an object to a top-level array, and returns its index there.
    std::size_t add(const std::string& array, Json object);
    /// An accessor of floats that aren't a vertex's, with 1 to 4 to an element.
    std::size_t add_floats(std::span<const float> values, std::size_t components);
    /// With its texture and sampler. Each of the mesh's textures is written once.
    std::size_t add_material(const Mesh& mesh, const MeshMaterial& material, std::string_view name);
    /// Writes the vertices and the indices, and returns the primitive that has them.
    Json add_primitive(const MeshPart& part, std::size_t material);
    /// An importer that lacks it must refuse the file.
    void require_extension(std::string_view name);

    /// The scene is every node.
    void commit();

private:
    enum class Target : std::uint16_t { none = 0, vertices = 34962, indices = 34963 };

    std::size_t add_view(std::string_view bytes, Target target);
    Json accessor_of(std::span<const float> values, std::size_t components, Target target);
    std::size_t add_texture(const MeshTexture& texture, std::array<Wrap, 2> wrap);
    void check_size(std::uint64_t bytes) const;

    std::filesystem::path path_;
    Output output_;
    Output binary_;
    Json root_{{"asset", {{"version", "2.0"}, {"generator", "Sward"}}}, {"scene", 0}};
    std::map<const MeshTexture*, std::size_t> images_;
};

}  // namespace sward::io
