#include "sward/io/host_grass.hpp"

#include <algorithm>
#include <utility>

#include "failure.hpp"
#include "input.hpp"
#include "sward/io/limits.hpp"
#include "world/idle_keys.hpp"
#include "world/load.hpp"
#include "world/parse.hpp"

namespace sward::io {
namespace {

/// Turns a type's layers from the file's indices into the host's ids.
void use_host_layers(const WorldDescription& world, const HostGrassOptions& options, GrassType& type) {
    const auto host_id = [&](LayerId index) {
        const std::string& name = world.layers[static_cast<std::size_t>(index)].name;
        if (const auto found = options.layers.find(name); found != options.layers.end()) return found->second;
        std::vector<std::string_view> known;
        known.reserve(options.layers.size());
        for (const auto& [other, id] : options.layers) known.emplace_back(other);
        fail("type ", excerpt(type.name), " names the layer ", excerpt(name),
             ", which is not among the host's layers; ", advice_on(name, known));
    };
    std::vector<LayerBand> layers = std::exchange(type.also_on, {});
    if (type.layer) layers.insert(layers.begin(), {*type.layer, type.band});
    type.layer.reset();
    type.band.reset();
    for (const auto& [index, band] : layers) {
        const std::optional<LayerId> id = host_id(index);
        if (id && type.layer) {
            type.also_on.push_back({*id, band});
        } else if (id) {
            type.layer = id;
            type.band = band;
        }
    }
    for (const LayerId index : std::exchange(type.suppressed_by, {})) {
        const std::optional<LayerId> id = host_id(index);
        if (id && std::ranges::count(type.suppressed_by, *id) == 0) type.suppressed_by.push_back(*id);
    }
}

Planting planting_of(const WorldDescription& world, const HostGrassOptions& options) {
    Planting planting{.types = world.types};
    for (GrassType& type : planting.types) {
        use_host_layers(world, options, type);
        for (Variety& variety : type.varieties) {
            const auto index = static_cast<std::size_t>(variety.look);
            variety.look = LookHandle{static_cast<std::uint64_t>(variety_id(type, variety))};
            planting.looks[variety.look] = world.appearances[index].look;
        }
    }
    require(validate(planting.types));
    return planting;
}

}  // namespace

Result<HostGrass> load_grass(const std::filesystem::path& path, const HostGrassOptions& options) {
    return without_exceptions([&]() -> Result<HostGrass> {
        // A file without a [terrain] takes the host's layers as it takes those of a procedural ground.
        WorldOptions known = options.world;
        known.procedural = {};
        for (const auto& [name, id] : options.layers) known.procedural.layers.push_back(name);
        const std::string toml = within(path, [&] { return Input(path).read_all(limits::max_world_file_bytes); });
        World world = load_without_ground(parse_description(toml, path, known), known);
        note_idle_keys(toml, world);
        WorldDescription& description = world.description;
        return HostGrass{.grid = description.grid,
                         .planting = within(path, [&] { return planting_of(description, options); }),
                         .wind = description.wind,
                         .exclusions = std::move(description.exclusions),
                         .files = std::move(world.files),
                         .notes = std::move(world.notes),
                         .condition = std::move(description.condition),
                         .season = description.season};
    });
}

}  // namespace sward::io
