#include "world/planting.hpp"

#include <algorithm>
#include <utility>

#include <sward/io/limits.hpp>
#include <sward/io/plants.hpp>
#include <sward/presets.hpp>

#include "world/text.hpp"

namespace sward::viewer {
namespace {

constexpr std::string_view blades_name = "blades";
constexpr std::string_view builtin_prefix = "builtin:";
/// To a square metre. A mesh at the density of blades would bring the window to a halt.
constexpr double densest_new_mesh = 2;

template <class Named>
bool has_name(const std::vector<Named>& all, const std::string& name) {
    return std::any_of(all.begin(), all.end(), [&name](const Named& one) { return one.name == name; });
}

template <class Named>
std::string unused_name(const std::vector<Named>& all, const std::string& stem) {
    std::string name = stem;
    for (int number = 2; has_name(all, name); ++number) {
        const std::string ending = "-" + std::to_string(number);
        name = (stem.size() + ending.size() <= limits::max_name_bytes ? stem : "copy") + ending;
    }
    return name;
}

template <class Named>
Status check_new_name(const std::vector<Named>& all, const std::string& name) {
    if (name.empty()) return Error{"a name can't be empty"};
    if (name.size() > limits::max_name_bytes)
        return Error{"a name can be " + std::to_string(limits::max_name_bytes) + " bytes long at most"};
    if (has_name(all, name)) return Error{"the name '" + name + "' is taken"};
    return {};
}

/// A renamed variety keeps the identity of its old name, so a new one of that name needs another.
void make_identity_unique(const io::WorldDescription& world, const GrassType& type, Variety& variety) {
    const auto taken = [&](const GrassType& other) {
        return std::any_of(other.varieties.begin(), other.varieties.end(),
                           [&](const Variety& one) { return variety_id(other, one) == variety_id(type, variety); });
    };
    variety.id.reset();
    for (int number = 2; std::any_of(world.types.begin(), world.types.end(), taken); ++number) {
        variety.id = variety_id(type.name, variety.name + "#" + std::to_string(number));
    }
}

VarietyPlace add_variety(io::WorldDescription& world, std::size_t type_index, Variety variety,
                         io::Appearance appearance) {
    GrassType& type = world.types[type_index];
    variety.name = unused_name(type.varieties, variety.name);
    make_identity_unique(world, type, variety);
    variety.look = LookHandle{world.appearances.size()};
    world.appearances.push_back(std::move(appearance));
    type.varieties.push_back(std::move(variety));
    return {type_index, type.varieties.size() - 1};
}

/// Exclusions and marks. One that was left with no names would act on every type, so it goes too.
template <class Items>
void forget_type(Items& items, const std::string& name) {
    const auto is_only_for_it = [&](const auto& item) {
        return !item.types.empty() && std::ranges::count(item.types, name) == std::ssize(item.types);
    };
    std::erase_if(items, is_only_for_it);
    for (auto& item : items) std::erase(item.types, name);
}

struct OpenedPlant {
    io::PlantSource source;
    std::shared_ptr<const Mesh> mesh;
    std::vector<std::filesystem::path> files;
};

template <class FilePlant>
Result<OpenedPlant> open_plant_file(const FilePlant& plant) {
    auto loaded = io::load_plant(plant);
    if (!loaded) return loaded.error();
    return OpenedPlant{plant, std::make_shared<const Mesh>(std::move(loaded->mesh)), std::move(loaded->files)};
}

Result<OpenedPlant> open_plant(std::string_view name) {
    if (name == blades_name) return OpenedPlant{};
    if (!name.starts_with(builtin_prefix)) {
        const bool card = lower_case(std::string(name)).ends_with(".png");
        return card ? open_plant_file(io::CardPlant{name}) : open_plant_file(io::MeshPlant{name});
    }
    const std::string builtin(name.substr(builtin_prefix.size()));
    auto mesh = builtin_plant(builtin);
    if (!mesh) return mesh.error();
    return OpenedPlant{io::BuiltinPlant{builtin}, *std::move(mesh)};
}

}  // namespace

std::string full_name(const GrassType& type, const Variety& variety) { return type.name + "/" + variety.name; }

std::optional<VarietyPlace> nearest_place(const io::WorldDescription& world, VarietyPlace place) {
    std::optional<VarietyPlace> nearest;
    for (std::size_t type = 0; type < world.types.size() && (!nearest || type <= place.type); ++type) {
        const std::size_t count = world.types[type].varieties.size();
        if (count > 0) nearest = {type, std::min(place.variety, count - 1)};
    }
    return nearest;
}

VarietyPlace add_type(io::WorldDescription& world, std::optional<LayerId> layer) {
    const std::string stem = layer ? world.layers[static_cast<std::size_t>(*layer)].name : "grass";
    world.types.push_back({.name = unused_name(world.types, stem), .layer = layer});
    return add_variety(world, world.types.size() - 1,
                       {.name = "grass",
                        .density = {12, 24, 40, 64},
                        .scale = {0.8, 1.2},
                        .slope = {0, 45},
                        .cull = {{20, 34}, {40, 60}, {60, 80}, {80, 110}}},
                       {});
}

VarietyPlace duplicate_variety(io::WorldDescription& world, VarietyPlace place) {
    const Variety& original = world.types[place.type].varieties[place.variety];
    std::map<VarietyId, double>& regrowth = world.condition.variety_regrowth;
    const auto own = regrowth.find(variety_id(world.types[place.type], original));
    const VarietyPlace copy =
        add_variety(world, place.type, original, world.appearances[static_cast<std::size_t>(original.look)]);
    const GrassType& type = world.types[copy.type];
    if (own != regrowth.end()) regrowth[variety_id(type, type.varieties[copy.variety])] = own->second;
    return copy;
}

void remove_variety(io::WorldDescription& world, VarietyPlace place) {
    std::vector<Variety>& varieties = world.types[place.type].varieties;
    world.condition.variety_regrowth.erase(variety_id(world.types[place.type], varieties[place.variety]));
    varieties.erase(varieties.begin() + static_cast<std::ptrdiff_t>(place.variety));
    if (!varieties.empty()) return;

    forget_type(world.exclusions, world.types[place.type].name);
    forget_type(world.condition.marks, world.types[place.type].name);
    world.presets.erase(world.types[place.type].name);
    world.types.erase(world.types.begin() + static_cast<std::ptrdiff_t>(place.type));
}

Status rename_variety(io::WorldDescription& world, VarietyPlace place, const std::string& name) {
    GrassType& type = world.types[place.type];
    if (Status free = check_new_name(type.varieties, name); !free) return free;
    Variety& variety = type.varieties[place.variety];
    variety.id = variety_id(type, variety);
    variety.name = name;
    return {};
}

Status rename_type(io::WorldDescription& world, std::size_t type, const std::string& name) {
    if (Status free = check_new_name(world.types, name); !free) return free;
    GrassType& renamed = world.types[type];
    for (Variety& variety : renamed.varieties) variety.id = variety_id(renamed, variety);
    for (Exclusion& exclusion : world.exclusions) {
        std::replace(exclusion.types.begin(), exclusion.types.end(), renamed.name, name);
    }
    if (auto preset = world.presets.extract(renamed.name)) world.presets[name] = preset.mapped();
    for (io::Mark& mark : world.condition.marks) std::ranges::replace(mark.types, renamed.name, name);
    renamed.name = name;
    return {};
}

std::string plant_name(const io::PlantSource& plant) {
    struct Name {
        std::string operator()(const io::Blades& /*blades*/) const { return std::string(blades_name); }
        std::string operator()(const io::BuiltinPlant& one) const { return std::string(builtin_prefix) + one.name; }
        std::string operator()(const io::MeshPlant& one) const { return one.path.string(); }
        std::string operator()(const io::CardPlant& one) const { return one.path.string(); }
    };
    return std::visit(Name{}, plant);
}

Result<std::vector<std::filesystem::path>> set_plant(io::WorldDescription& world, VarietyPlace place,
                                                     std::string_view name) {
    auto plant = open_plant(name);
    if (!plant) return plant.error();
    Variety& variety = world.types[place.type].varieties[place.variety];
    io::Appearance& appearance = world.appearances[static_cast<std::size_t>(variety.look)];
    if (plant->mesh && !appearance.look.mesh) {
        appearance.look = mesh_look(nullptr);
        for (double& density : variety.density.levels) density = std::min(density, densest_new_mesh);
    } else if (!plant->mesh && appearance.look.mesh) {
        appearance.look = {};
    }
    appearance.look.blade_texture = nullptr;
    appearance.look.mesh = std::move(plant->mesh);
    appearance.plant = std::move(plant->source);
    return std::move(plant->files);
}

LayerId first_growing_layer(const io::WorldDescription& world) {
    const auto grows = [](const Variety& variety) { return std::ranges::max(variety.density.levels) > 0; };
    for (const GrassType& type : world.types) {
        if (type.layer && std::ranges::any_of(type.varieties, grows)) return *type.layer;
    }
    return {};
}

Result<std::vector<std::filesystem::path>> add_plant(io::WorldDescription& world, VarietyPlace& place,
                                                     const std::filesystem::path& file) {
    if (std::ranges::count(plant_extensions, lower_case(file.extension().string())) == 0)
        return Error{file.string() + ": a plant is a .glb, a .gltf or a .png"};
    Result<OpenedPlant> plant = open_plant(file.string());
    if (!plant) return plant.error();
    const std::optional<VarietyPlace> beside = nearest_place(world, place);
    const VarietyPlace other = beside ? *beside : add_type(world, std::nullopt);
    place = add_variety(world, other.type, {.name = file.stem().string(), .density = densest_new_mesh},
                        {std::move(plant->source), mesh_look(std::move(plant->mesh))});
    if (!beside) {
        remove_variety(world, other);
        place = other;
    }
    return std::move(plant->files);
}

}  // namespace sward::viewer
