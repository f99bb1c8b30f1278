#pragma once

#include <glm/mat4x4.hpp>

#include "plant/gltf.hpp"

namespace sward::io {

inline constexpr std::size_t max_scene_nodes = 100'000;

/// A node, where the scene puts it.
struct SceneNode {
    std::size_t index = 0;  ///< In the file.
    std::string_view name;
    /// In the scene, where it comes first. A node that stands in for another at lower levels counts as its child.
    std::optional<std::size_t> parent;
    std::optional<std::size_t> mesh;
    bool subtree_has_mesh = false;  ///< It has one, or a node under it does.
    glm::mat4 transform{1};
    /// The levels of detail that it is part of, as the file numbers them.
    int first_level = 0;
    int last_level = INT32_MAX;
};

using Scene = std::vector<SceneNode>;

Scene flatten_scene(const GltfFile& file);

/// One of the plants in a scene.
struct ScenePlant {
    std::string name;
    std::vector<std::size_t> tops;  ///< In the scene: a node, or one for each level of detail.
};

/// What stands side by side in the scene, below any nodes that only wrap it.
std::vector<ScenePlant> plants_in(const Scene& scene);

/// By a node's name, or by that of its levels without their "_LOD0". Fails with the names on offer.
ScenePlant plant_named(const Scene& scene, std::string_view name);

/// For each node, which of the plants it belongs to.
std::vector<std::optional<std::size_t>> owners_in(const Scene& scene, const std::vector<ScenePlant>& plants);

/// The first few, in quotes.
std::string list_names(const std::vector<ScenePlant>& plants);

/// Translation, rotation (x, y, z, w) and scale.
glm::mat4 compose(const glm::vec3& translation, const glm::vec4& rotation, const glm::vec3& scale);

}  // namespace sward::io
