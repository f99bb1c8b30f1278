// The keys of [ground] and [light], and those that give a layer its colour.
#pragma once

#include "sward/io/description.hpp"
#include "world/names.hpp"
#include "world/value.hpp"

namespace sward::io {

inline constexpr auto material_keys = names::list("colour", "texture", "texture_size", "shuffle");
inline constexpr auto daylights = names::list("morning", "noon", "afternoon", "golden-hour", "overcast");

struct LightKey {
    std::string_view name;
    float Light::* member;
    Range range;
};

/// Every member that always has a number.
inline constexpr LightKey light_keys[] = {{"sun_turn", &Light::sun_turn, {-360, 360}},
                                          {"exposure", &Light::exposure, {-8, 8}},
                                          {"haze", &Light::haze, {0, 100}},
                                          {"mist", &Light::mist, {0, 100}},
                                          {"mist_height", &Light::mist_height, {0.5, 200}}};

/// None if the table has none of `material_keys`.
std::optional<GroundMaterial> parse_material(const Value& table);
/// [ground] and [light]. The terrain must have been read.
void parse_scenery(const Value& root, WorldDescription& world);

/// The colour map and every texture, of colours that may be const.
template <class Colours>
auto ground_images(Colours& colours) {
    std::vector<decltype(&colours.map->image)> images;
    if (colours.map) images.push_back(&colours.map->image);
    if (colours.base && colours.base->texture) images.push_back(&*colours.base->texture);
    for (auto& [layer, material] : colours.layers) {
        if (material.texture) images.push_back(&*material.texture);
    }
    return images;
}

}  // namespace sward::io
