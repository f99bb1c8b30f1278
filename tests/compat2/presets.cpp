// Ready-made grass, from a preset and from a world file, on the host's own terrain.
#include <filesystem>
#include <fstream>
#include <random>

#include <sward/canopy.hpp>
#include <sward/io/host_grass.hpp>
#include <sward/presets.hpp>

#include "../compat/host.hpp"

namespace {

using namespace compat;

constexpr sward::LayerId pasture{4};
constexpr sward::LayerId marsh{7};
constexpr sward::LayerId road{9};

void use_presets() {
    const sward::Planting planting = value_of(sward::plant_presets({
        {.preset = "meadow", .layer = pasture, .suppressed_by = {road}},
        {.preset = "reeds", .layer = marsh, .without = {"bulrushes"}},
    }));
    sward::System system = value_of(sward::System::create({.types = planting.types}));
    check(sward::set_looks(system.canopy(), planting));
    REQUIRE(system.types().size() == 2 && sward::preset_names().size() >= 6);
    REQUIRE(!value_of(sward::builtin_plant(sward::builtin_plant_names()[0]))->levels.empty());
}

void use_world_file(const std::filesystem::path& path) {
    const sward::io::HostGrass grass =
        value_of(sward::io::load_grass(path, {.layers = {{"pasture", pasture}, {"road", road}}}));
    sward::System system = value_of(sward::System::create({.grid = grass.grid, .types = grass.planting.types}));
    for (std::size_t n = 0; n < grass.exclusions.size(); ++n)
        check(system.set_exclusion(sward::ExclusionId{n}, grass.exclusions[n]));
    REQUIRE(system.types()[0].layer == pasture && grass.exclusions.size() == 1);
}

}  // namespace

int main() {
    use_presets();
    const auto path =
        std::filesystem::temp_directory_path() / ("sward-" + std::to_string(std::random_device()()) + ".toml");
    std::ofstream(path) << "exclusions = [{ shape = 'circle', centre = [8, 8], radius = 2 }]\n"
                           "[[types]]\npreset = 'meadow'\nlayer = 'pasture'\nsuppressed_by = 'road'\n";
    use_world_file(path);
    std::filesystem::remove(path);
}
