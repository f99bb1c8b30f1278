#include "world/starter_plant.hpp"

#include <algorithm>
#include <array>

#include "failure.hpp"
#include "image/decoder.hpp"
#include "plant/mesh_plant.hpp"
#include "world/write.hpp"

namespace sward::io {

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
