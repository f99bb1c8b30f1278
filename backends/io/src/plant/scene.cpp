#include "plant/scene.hpp"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace sward::io {
namespace {

glm::mat4 local_transform(const Json& node) {
    if (list_in(node, "matrix").size() == 16) return glm::make_mat4(numbers_in<16>(node, "matrix", {}).data());
    return compose(glm::make_vec3(numbers_in<3>(node, "translation", {}).data()),
                   glm::make_vec4(numbers_in<4>(node, "rotation", {0, 0, 0, 1}).data()),
                   glm::make_vec3(numbers_in<3>(node, "scale", {1, 1, 1}).data()));
}

struct LevelName {
    std::string plant;  ///< The name without the level.
    int level = 0;
};

/// "Fern_LOD2", as Unity, Unreal and Godot name levels of detail, or "Fern_LOD2.001", as Blender names a copy of it.
std::optional<LevelName> level_in_name(std::string_view name) {
    constexpr std::string_view digits = "0123456789";
    std::string_view copy;
    if (const std::size_t dot = name.find_last_not_of(digits);
        dot != std::string_view::npos && dot + 4 <= name.size() && (name[dot] == '.' || name[dot] == '_') && dot > 0 &&
        digits.find(name[dot - 1]) != std::string_view::npos) {
        copy = name.substr(dot);
        name.remove_suffix(copy.size());
    }
    const std::size_t number = name.find_last_not_of(digits) + 1;
    if (number == name.size() || number + 2 < name.size()) return std::nullopt;
    std::string_view stem = name.substr(0, number);
    if (stem.ends_with('_')) stem.remove_suffix(1);
    if (!lower_case(stem).ends_with("lod")) return std::nullopt;
    stem.remove_suffix(3);
    LevelName found{text(stem.substr(0, stem.find_last_not_of("_-. ") + 1), copy)};
    std::from_chars(name.data() + number, name.data() + name.size(), found.level);
    return found;
}

std::vector<std::size_t> nodes_in(const Json& object, std::string_view key) {
    std::vector<std::size_t> nodes;
    for (const Json& node : list_in(object, key)) nodes.push_back(to_uint(node, "a node's index"));
    return nodes;
}

/// The nodes that stand in for this one at lower levels.
std::vector<std::size_t> coarser_nodes(const Json& node) { return nodes_in(extension_in(node, "MSFT_lod"), "ids"); }

std::vector<std::size_t> root_nodes(const GltfFile& file) {
    if (!list_in(file.root(), "scenes").empty())
        return nodes_in(file.item("scenes", uint_in(file.root(), "scene").value_or(0), "scene"), "nodes");
    const Json::array_t& nodes = list_in(file.root(), "nodes");
    std::vector<bool> has_parent(nodes.size());
    for (const Json& node : nodes) {
        for (const std::vector<std::size_t>& others : {nodes_in(node, "children"), coarser_nodes(node)}) {
            for (const std::size_t other : others) {
                file.item("nodes", other, "node");
                has_parent[other] = true;
            }
        }
    }
    std::vector<std::size_t> roots;
    for (std::size_t node = 0; node < has_parent.size(); ++node) {
        if (!has_parent[node]) roots.push_back(node);
    }
    return roots;
}

/// Nodes that are levels of one plant go together.
std::vector<ScenePlant> group_levels(const Scene& scene, const std::vector<std::size_t>& nodes) {
    std::vector<ScenePlant> plants;
    std::map<std::string, std::size_t> with_levels;
    for (const std::size_t node : nodes) {
        const std::optional<LevelName> level = level_in_name(scene[node].name);
        const std::size_t index =
            level ? with_levels.emplace(level->plant, plants.size()).first->second : plants.size();
        if (index == plants.size()) plants.push_back({level ? level->plant : std::string(scene[node].name)});
        plants[index].tops.push_back(node);
        if (plants[index].name.empty()) plants[index].name = text('#', scene[node].index);
    }
    return plants;
}

}  // namespace

glm::mat4 compose(const glm::vec3& translation, const glm::vec4& rotation, const glm::vec3& scale) {
    const glm::quat turn = glm::normalize(glm::quat(rotation.w, rotation.x, rotation.y, rotation.z));
    return glm::scale(glm::translate(glm::mat4(1), translation) * glm::mat4_cast(turn), scale);
}

Scene flatten_scene(const GltfFile& file) {
    // Until its turn comes, a node holds what it inherits.
    Scene scene;
    std::vector<bool> stands_in;
    const auto queue = [&](const SceneNode& node, bool is_stand_in) {
        if (scene.size() == max_scene_nodes)
            fail("its scene has more than ", max_scene_nodes, " nodes, or a node inside itself");
        scene.push_back(node);
        stands_in.push_back(is_stand_in);
    };
    for (const std::size_t root : root_nodes(file)) queue({.index = root}, false);

    for (std::size_t next = 0; next < scene.size(); ++next) {
        SceneNode here = scene[next];
        const Json& node = file.item("nodes", here.index, "node");
        const std::vector<std::size_t> coarser = coarser_nodes(node);
        for (std::size_t i = 0; i < coarser.size(); ++i) {
            const int level = static_cast<int>(i) + 1;
            queue({.index = coarser[i],
                   .parent = next,
                   .transform = here.transform,
                   .first_level = level,
                   .last_level = i + 1 == coarser.size() ? INT32_MAX : level},
                  true);
        }
        here.name = string_in(node, "name");
        here.mesh = uint_in(node, "mesh");
        here.transform *= local_transform(node);
        if (!coarser.empty()) {
            here.last_level = here.first_level;
        } else if (const auto named = level_in_name(here.name); named && !stands_in[next]) {
            here.first_level = here.last_level = named->level;
        }
        scene[next] = here;
        for (const std::size_t child : nodes_in(node, "children")) {
            queue({.index = child,
                   .parent = next,
                   .transform = here.transform,
                   .first_level = here.first_level,
                   .last_level = here.last_level},
                  stands_in[next]);
        }
    }
    for (auto node = scene.rbegin(); node != scene.rend(); ++node) {
        node->subtree_has_mesh = node->subtree_has_mesh || node->mesh.has_value();
        if (const auto parent = node->parent; parent && node->subtree_has_mesh) scene[*parent].subtree_has_mesh = true;
    }
    return scene;
}

std::vector<ScenePlant> plants_in(const Scene& scene) {
    std::map<std::optional<std::size_t>, std::vector<std::size_t>> children;
    for (std::size_t node = 0; node < scene.size(); ++node) {
        if (scene[node].subtree_has_mesh) children[scene[node].parent].push_back(node);
    }
    std::vector<ScenePlant> plants = group_levels(scene, children[std::nullopt]);
    const auto has_mesh = [&](std::size_t node) { return scene[node].mesh.has_value(); };
    while (plants.size() == 1 && std::ranges::none_of(plants[0].tops, has_mesh)) {
        std::vector<std::size_t> below;
        for (const std::size_t top : plants[0].tops)
            below.insert(below.end(), children[top].begin(), children[top].end());
        // Under "Fern_LOD0" and "Fern_LOD1" are the fern's parts, unless they name their levels too.
        const auto names_level = [&](std::size_t node) { return level_in_name(scene[node].name).has_value(); };
        if (plants[0].tops.size() > 1 && !std::ranges::all_of(below, names_level)) break;
        plants = group_levels(scene, below);
    }
    return plants;
}

ScenePlant plant_named(const Scene& scene, std::string_view name) {
    ScenePlant levels{std::string(name)};
    std::vector<std::size_t> exact;
    for (std::size_t node = 0; node < scene.size(); ++node) {
        if (!scene[node].subtree_has_mesh) continue;
        if (scene[node].name == name || name == text('#', scene[node].index)) exact.push_back(node);
        if (const auto level = level_in_name(scene[node].name); level && level->plant == name)
            levels.tops.push_back(node);
    }
    // Exporters often give a node's mesh to a child of the same name.
    const auto is_inside = [&](std::size_t node) { return scene[node].parent == exact.front(); };
    if (exact.size() > 1 && !std::all_of(exact.begin() + 1, exact.end(), is_inside)) {
        fail("it has ", exact.size(), " nodes called ", excerpt(name), ": choose one by its number, as \"#",
             scene[exact[0]].index, "\" or \"#", scene[exact[1]].index, '"');
    }
    if (!exact.empty()) return {std::string(name), {exact.front()}};
    if (levels.tops.empty())
        fail("it has no node ", excerpt(name), " with a mesh; it has ", list_names(plants_in(scene)));
    return levels;
}

std::vector<std::optional<std::size_t>> owners_in(const Scene& scene, const std::vector<ScenePlant>& plants) {
    std::vector<std::optional<std::size_t>> owners(scene.size());
    for (std::size_t plant = 0; plant < plants.size(); ++plant) {
        for (const std::size_t top : plants[plant].tops) owners[top] = plant;
    }
    for (std::size_t node = 0; node < scene.size(); ++node) {
        if (const auto parent = scene[node].parent; parent && !owners[node]) owners[node] = owners[*parent];
    }
    return owners;
}

std::string list_names(const std::vector<ScenePlant>& plants) {
    constexpr std::size_t most = 24;
    std::string names;
    for (std::size_t i = 0; i < std::min(plants.size(), most); ++i)
        names += text(i == 0 ? "" : ", ", excerpt(plants[i].name));
    if (plants.size() > most) names += text(" and ", plants.size() - most, " more");
    return plants.empty() ? "none" : names;
}

}  // namespace sward::io
