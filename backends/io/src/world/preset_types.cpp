#include "world/preset_types.hpp"

#include <algorithm>

#include "failure.hpp"
#include "sward/detail/preset.hpp"

namespace sward::io {

const Variety* PresetType::find(std::string_view variety) const {
    const auto found = std::ranges::find(type.varieties, variety, &Variety::name);
    return found == type.varieties.end() ? nullptr : &*found;
}

PresetType preset_type(std::string_view name) {
    sward::detail::Preset preset = value_of(sward::detail::find_preset(name));
    PresetType made{.type = {.name = std::string(preset.name), .weight = preset.weight}};
    for (auto& [variety, look, plant] : preset.varieties) {
        variety.look = LookHandle{made.appearances.size()};
        made.type.varieties.push_back(std::move(variety));
        Appearance& appearance = made.appearances.emplace_back();
        appearance.look = std::move(look);
        if (!plant.empty()) appearance.plant = BuiltinPlant{std::string(plant)};
    }
    return made;
}

std::optional<PresetType> preset_behind(const WorldDescription& world, const GrassType& type) {
    const auto name = world.presets.find(type.name);
    if (name == world.presets.end()) return std::nullopt;
    PresetType preset = preset_type(name->second);

    const auto is_blades = [](const Appearance& one) { return std::holds_alternative<Blades>(one.plant); };
    // A file gives the preset's varieties first and in their order, so only those that stand so can be inherited. It
    // can give one any plant, but has no way to turn a mesh into blades.
    std::vector<Variety> kept;
    for (const Variety& variety : preset.type.varieties) {
        const Variety* next = kept.size() < type.varieties.size() ? &type.varieties[kept.size()] : nullptr;
        const std::size_t look = next != nullptr ? static_cast<std::size_t>(next->look) : world.appearances.size();
        if (look < world.appearances.size() && next->name == variety.name &&
            (is_blades(preset.appearance_of(variety)) || !is_blades(world.appearances[look]))) {
            kept.push_back(variety);
        } else {
            preset.without.push_back(variety.name);
        }
    }
    if (kept.empty()) return std::nullopt;
    preset.type.varieties = std::move(kept);
    return preset;
}

}  // namespace sward::io
