#include "world/plant_keys.hpp"

#include <algorithm>

#include "world/parse.hpp"

namespace sward::io {

MeshPlant parse_mesh_plant(const Value& table) {
    MeshPlant plant{table.required("mesh", "a variety").path()};
    if (const auto root = table["root"]) plant.root = static_cast<PlantRoot>(root->choice(plant_roots));
    if (const auto colours = table["vertex_colours"]) plant.vertex_colours = colours->boolean();
    if (const auto texture = table["texture"]) plant.texture = texture->path();
    if (const auto variants = table["variants"]) plant.variants = variants->boolean();
    if (const auto nodes = table["node"]) {
        if (plant.variants) nodes->refuse("variants = true takes every node: leave it out, or leave out node");
        for (const Value& node : one_or_many(*nodes)) {
            if (plant.nodes.size() == max_mesh_variants) node.refuse("the limit is ", max_mesh_variants, " variants");
            if (std::ranges::count(plant.nodes, node.string()) > 0)
                node.refuse("node has ", excerpt(node.string()), " twice");
            plant.nodes.push_back(node.string());
        }
        if (plant.nodes.empty()) nodes->expected("a node's name, or a list of them");
    }
    return plant;
}

void check_mesh_file_keys(const Value& table, const PlantSource& plant) {
    if (std::holds_alternative<MeshPlant>(plant)) return;
    for (const std::string_view key : mesh_file_keys) {
        const bool suits_blades = key == "texture";
        if (suits_blades && std::holds_alternative<Blades>(plant)) continue;
        if (const auto value = table[key])
            value->refuse(key, " needs mesh = \"FILE.glb\"", suits_blades ? ", or a variety of blades" : "");
    }
}

}  // namespace sward::io
