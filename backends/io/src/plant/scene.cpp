#include "plant/scene.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace sward::io {
namespace {

glm::mat4 local_transform(const tinygltf::Node& node) {
    const auto vector = [](const std::vector<double>& v) { return glm::dvec3(v[0], v[1], v[2]); };
    glm::dmat4 matrix(1);
    if (node.matrix.size() == 16) {
        for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = node.matrix[static_cast<std::size_t>(i)];
        return matrix;
    }
    if (node.translation.size() == 3) matrix = glm::translate(matrix, vector(node.translation));
    if (const auto& q = node.rotation; q.size() == 4)
        matrix *= glm::mat4_cast(glm::normalize(glm::dquat(q[3], q[0], q[1], q[2])));
    if (node.scale.size() == 3) matrix = glm::scale(matrix, vector(node.scale));
    return matrix;
}

/// The 2 of "Fern_LOD2", as Unity, Unreal and Godot name levels of detail.
std::optional<int> level_in_name(std::string_view name) {
    const std::string lower = lower_case(name);
    if (lower.empty() || lower.back() < '0' || lower.back() > '9') return std::nullopt;
    const std::string_view stem = std::string_view(lower).substr(0, lower.size() - 1);
    if (!stem.ends_with("lod") && !stem.ends_with("lod_")) return std::nullopt;
    return lower.back() - '0';
}

/// The nodes that stand in for this one at lower levels.
std::vector<int> coarser_nodes(const tinygltf::Node& node) {
    std::vector<int> nodes;
    const auto extension = node.extensions.find("MSFT_lod");
    if (extension == node.extensions.end() || !extension->second.Has("ids")) return nodes;
    const tinygltf::Value& ids = extension->second.Get("ids");
    for (int i = 0; static_cast<std::size_t>(i) < ids.ArrayLen(); ++i) {
        nodes.push_back(ids.Get(i).IsInt() ? ids.Get(i).GetNumberAsInt() : -1);
    }
    return nodes;
}

std::vector<int> root_nodes(const tinygltf::Model& model) {
    if (!model.scenes.empty()) return item_at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
    std::vector<bool> has_parent(model.nodes.size());
    for (const tinygltf::Node& node : model.nodes) {
        for (const std::vector<int>& others : {node.children, coarser_nodes(node)}) {
            for (const int other : others) {
                item_at(model.nodes, other, "node");
                has_parent[static_cast<std::size_t>(other)] = true;
            }
        }
    }
    std::vector<int> roots;
    for (std::size_t node = 0; node < has_parent.size(); ++node) {
        if (!has_parent[node]) roots.push_back(static_cast<int>(node));
    }
    return roots;
}

}  // namespace

std::vector<PlacedMesh> flatten_scene(const tinygltf::Model& model) {
    struct Visit {
        int node = 0;
        PlacedMesh parent;
        bool stands_in = false;
    };
    std::vector<Visit> waiting;
    for (const int root : root_nodes(model)) waiting.push_back({root});

    constexpr std::size_t most_nodes = 100'000;
    std::vector<PlacedMesh> placed;
    for (std::size_t next = 0; next < waiting.size(); ++next) {
        if (waiting.size() > most_nodes)
            fail("its scene has more than ", most_nodes, " nodes, or a node inside itself");
        const Visit visit = waiting[next];
        const tinygltf::Node& node = item_at(model.nodes, visit.node, "node");
        PlacedMesh here = visit.parent;
        here.mesh = node.mesh;
        here.transform = visit.parent.transform * local_transform(node);

        const std::vector<int> coarser = coarser_nodes(node);
        for (std::size_t i = 0; i < coarser.size(); ++i) {
            const int level = static_cast<int>(i) + 1;
            waiting.push_back(
                {coarser[i], {0, visit.parent.transform, level, i + 1 == coarser.size() ? INT32_MAX : level}, true});
        }
        if (!coarser.empty()) {
            here.last_level = here.first_level;
        } else if (const auto level = level_in_name(node.name); level && !visit.stands_in) {
            here.first_level = here.last_level = *level;
        }
        if (node.mesh >= 0) placed.push_back(here);
        for (const int child : node.children) waiting.push_back({child, here, visit.stands_in});
    }
    return placed;
}

}  // namespace sward::io
