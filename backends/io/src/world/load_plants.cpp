#include <algorithm>

#include "failure.hpp"
#include "plant/mesh_plant.hpp"
#include "sward/blade_texture.hpp"
#include "sward/io/plants.hpp"
#include "sward/presets.hpp"
#include "world/load.hpp"
#include "world/report.hpp"

namespace sward::io {
namespace {

std::string describe_mesh(const Mesh& mesh) {
    std::string triangles;
    for (const MeshLevel& level : mesh.levels) {
        std::size_t count = 0;
        for (const MeshPart& part : level.parts) count += part.indices.size() / 3;
        triangles += text(triangles.empty() ? "" : " / ", count);
    }
    const std::uint32_t variants = variant_count(mesh);
    return text(triangles, " triangles by level, materials ", mesh.materials.size(), ", textures ",
                mesh.textures.size(), variants > 1 ? text(", in ", variants, " variants") : "");
}

class PlantLoader {
public:
    PlantLoader(World& world, const WorldOptions& options) : world_(world), options_(options) {}

    void load(const Blades& blades, Look& look) {
        if (blades.texture.empty()) return;
        if (++blade_textures_ > max_blade_textures)
            fail(blades.texture, ": the limit is ", max_blade_textures, " blade textures");
        depend_on(world_, blades.texture);
        look.blade_texture = value_of(load_blade_texture(blades.texture));
        world_.findings.push_back(text(blades.texture, ": a blade's texture"));
    }

    void load(const BuiltinPlant& plant, Look& look) const {
        if (std::ranges::count(builtin_plant_names(), plant.name) > 0 &&
            std::ranges::count(options_.builtin_plants, plant.name) == 0) {
            look.mesh = value_of(builtin_plant(plant.name));
        } else if (options_.make_builtin_plant) {
            look.mesh = options_.make_builtin_plant(plant.name);
        }
        if (!look.mesh)
            fail(world_name(world_.description.path), ": this program has no built-in plant \"", plant.name, '"');
    }

    void load(const MeshPlant& plant, Look& look) {
        look.mesh = adopt(plant.path, load_plant_in(world_.description, plant));
    }

    void load(const CardPlant& plant, Look& look) { look.mesh = adopt(plant.path, value_of(load_plant(plant))); }

private:
    std::shared_ptr<const Mesh> adopt(const std::filesystem::path& path, LoadedPlant loaded) {
        for (const std::filesystem::path& file : loaded.files) depend_on(world_, file);
        add_notes(world_, path, loaded.notes);
        world_.findings.push_back(text(path, ": ", describe_mesh(loaded.mesh)));
        return std::make_shared<const Mesh>(std::move(loaded.mesh));
    }

    World& world_;
    const WorldOptions& options_;
    std::uint32_t blade_textures_ = 0;
};

}  // namespace

void load_plants(World& world, const WorldOptions& options) {
    PlantLoader loader(world, options);
    std::vector<Appearance>& all = world.description.appearances;
    for (auto one = all.begin(); one != all.end(); ++one) {
        const auto same = std::ranges::find(all.begin(), one, one->plant, &Appearance::plant);
        one->look.mesh = same != one ? same->look.mesh : nullptr;
        one->look.blade_texture = same != one ? same->look.blade_texture : nullptr;
        if (same == one) std::visit([&](const auto& plant) { loader.load(plant, one->look); }, one->plant);
    }
}

}  // namespace sward::io
