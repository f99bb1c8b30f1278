#pragma once

#include <glm/vec4.hpp>

#include "input.hpp"
#include "plant/gltf.hpp"
#include "sward/io/plants.hpp"

namespace sward::io {

/// Adds the note, unless it is there.
void note_once(LoadedPlant& plant, const std::string& note);

/// Which coordinates a material's texture uses, and KHR_texture_transform of them.
struct UvTransform {
    std::size_t set = 0;
    std::array<float, 2> offset{0, 0};
    std::array<float, 2> scale{1, 1};
    float rotation = 0;

    std::array<float, 2> operator()(const glm::vec4& uv) const;
};

UvTransform uv_transform_of(const GltfFile& file, const Json& primitive);

/// Gives a plant the materials and textures that its primitives ask for, and no others.
class Materials {
public:
    Materials(GltfFile& file, const MeshPlant& source, LoadedPlant& plant)
        : file_(file), source_(source), plant_(plant) {}

    /// An index into the mesh's.
    std::uint32_t index_for(const Json& primitive);
    /// Whether its alpha cuts all of it out.
    bool is_invisible(std::uint32_t index) const { return invisible_[index]; }
    /// Fails if the plant was given a texture that nothing could take.
    void check_given_texture() const;

private:
    /// What a primitive's material is made from.
    enum class Kind : std::uint8_t { own, given_texture, vertex_colours, uncoloured };
    using Key = std::pair<Kind, std::size_t>;

    Key key_of(const Json& primitive);
    MeshMaterial given_material();
    MeshMaterial own_material(std::size_t index);
    std::int32_t texture_for(const Json& texture);
    std::int32_t add_texture(Input& input);

    GltfFile& file_;
    const MeshPlant& source_;
    LoadedPlant& plant_;
    std::map<Key, std::uint32_t> indices_;
    std::map<std::size_t, std::int32_t> textures_;  ///< By the file's image.
    std::vector<bool> invisible_;
    std::uint64_t texture_bytes_ = 0;
};

}  // namespace sward::io
