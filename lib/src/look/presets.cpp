#include "sward/presets.hpp"

#include <algorithm>

#include "look/name_tables.hpp"
#include "sward/detail/errors.hpp"
#include "sward/detail/preset.hpp"

namespace sward {
namespace {

using MeshesByName = std::map<std::string_view, std::shared_ptr<const Mesh>>;

Status add_preset(const PresetUse& use, MeshesByName& meshes, Planting& planting) {
    Result<detail::Preset> preset = detail::find_preset(use.preset);
    if (!preset) return preset.error();
    std::vector<std::string_view> names;
    names.reserve(preset->varieties.size());
    for (const detail::PresetVariety& one : preset->varieties) names.emplace_back(one.variety.name);
    for (const std::string& name : use.without) {
        if (std::ranges::find(names, name) != names.end()) continue;
        return Error{"preset \"" + use.preset + "\": " + detail::unknown_name("variety", name, names).message};
    }

    GrassType type{.name = use.name.empty() ? std::string(preset->name) : use.name,
                   .layer = use.layer,
                   .suppressed_by = use.suppressed_by,
                   .weight = preset->weight};
    for (auto& [variety, look, plant] : preset->varieties) {
        if (std::ranges::find(use.without, variety.name) != use.without.end()) continue;
        if (!plant.empty() && !meshes.contains(plant)) {
            Result<std::shared_ptr<const Mesh>> mesh = builtin_plant(plant);
            if (!mesh) return mesh.error();
            meshes[plant] = *std::move(mesh);
        }
        if (!plant.empty()) look.mesh = meshes[plant];
        variety.look = LookHandle{static_cast<std::uint64_t>(variety_id(type, variety))};
        planting.looks[variety.look] = std::move(look);
        type.varieties.push_back(std::move(variety));
    }
    planting.types.push_back(std::move(type));
    return {};
}

}  // namespace

Result<Planting> plant_presets(const std::vector<PresetUse>& uses) {
    return detail::without_exceptions([&]() -> Result<Planting> {
        Planting planting;
        MeshesByName meshes;
        for (const PresetUse& use : uses) {
            if (Status added = add_preset(use, meshes, planting); !added) return added.error();
        }
        if (Status valid = validate(planting.types); !valid) return valid.error();
        return planting;
    });
}

}  // namespace sward
