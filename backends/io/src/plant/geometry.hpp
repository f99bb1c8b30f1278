#pragma once

#include "plant/materials.hpp"
#include "plant/scene.hpp"

namespace sward::io {

/// Reads the meshes of a scene's nodes, within the limits on a plant's vertices and triangles.
class GeometryReader {
public:
    GeometryReader(GltfFile& file, const Scene& scene, Materials& materials, bool with_colours, LoadedPlant& plant);

    /// A part for each primitive, in the scene's space, with all of the node's instances.
    std::vector<MeshPart> parts_of(const SceneNode& node);
    /// Whether a part so far had vertex colours, used or not.
    bool has_seen_colours() const { return has_seen_colours_; }

private:
    MeshPart read_part(const Json& primitive, std::span<const glm::mat4> instances, std::span<const glm::mat4> joints);
    std::vector<glm::mat4> instance_transforms(const Json& node, const glm::mat4& transform);
    std::vector<glm::mat4> joints_of(const Json& skin);
    void count_against_limits(std::uint64_t vertices, std::uint64_t triangles);

    GltfFile& file_;
    Materials& materials_;
    bool with_colours_;
    bool has_seen_colours_ = false;
    LoadedPlant& plant_;
    std::map<std::size_t, glm::mat4> transforms_;  ///< By the file's node.
    std::map<std::size_t, std::vector<glm::mat4>> skins_;
    std::size_t skin_matrices_ = 0;
    std::size_t vertices_ = 0;
    std::size_t triangles_ = 0;
};

}  // namespace sward::io
