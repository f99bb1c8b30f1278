#include "world/plant_keys.hpp"

#include <algorithm>
#include <cmath>

#include "image/decoder.hpp"
#include "plant/mesh_plant.hpp"
#include "world/parse.hpp"
#include "world/write.hpp"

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

std::vector<StarterKey> starter_keys(const std::filesystem::path& world, const std::filesystem::path& plant) {
    const StarterKey usual_scale{"scale = [0.8, 1.3]"};
    constexpr std::array<std::string_view, 3> other_images{".webp", ".ktx2", ".dds"};
    if (const std::string extension = extension_of(plant);
        is_image_extension(extension) || std::ranges::count(other_images, extension) > 0) {
        value_of(load_plant(CardPlant{plant}));
        return {{"card = " + spell_path(world, plant)}, {"card_height = 0.8"}, usual_scale};
    }

    ReviewedPlant reviewed = review_plant({plant});
    // A pack's plants can be measured only one by one.
    if (reviewed.mended != MeshPlant{plant}) reviewed = review_plant(MeshPlant(reviewed.mended));
    const MeshPlant& mended = reviewed.mended;
    std::vector<StarterKey> keys{{"mesh = " + spell_path(world, plant)}};
    if (mended.root) keys.push_back({"root = \"base\"", "it stands away from the file's origin"});
    if (mended.variants)
        keys.push_back({"variants = true", "a guess: the file is a pack; node = \"NAME\" picks one plant instead"});
    if (!mended.nodes.empty())
        keys.push_back({"node = " + in_quotes(mended.nodes.front()), "one plant of the pack; a list gives variants"});
    if (mended.vertex_colours) keys.push_back({"vertex_colours = false", "a guess: they look like wind masks"});

    const double unit = likely_unit(reviewed.size);
    if (unit == 1) {
        keys.push_back(usual_scale);
        return keys;
    }
    const char* const unit_name = unit > 1       ? "was shrunk a hundredfold"
                                  : unit > 0.005 ? "is in centimetres"
                                                 : "is in millimetres";
    keys.push_back({text("scale = [", static_cast<float>(0.8 * unit), ", ", static_cast<float>(1.3 * unit), ']'),
                    text("a guess: its size is ", reviewed.size, ", so the file ", unit_name)});
    keys.push_back({text("padding = ", std::min(reviewed.reach, 1000.0F)), "how far it reaches at scale 1"});
    return keys;
}

}  // namespace sward::io
