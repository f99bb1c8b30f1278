// A host that asks how each plant looks, and bakes a GLB.
#include <filesystem>
#include <sward/io/export.hpp>
#include <sward/plant_look.hpp>

#include "../compat/host.hpp"

int main() {
    using namespace compat;
    const sward::PlantLook blade = sward::look_of({}, {}, {.traits = 0x123456ff});
    REQUIRE(blade.size > 0.3F && blade.size < 2 && blade.tip_colour.g > blade.root_colour.g);

    sward::io::WorldOptions options;
    options.procedural.fill = [](std::uint64_t, const sward::io::Window&) { return sward::io::Posts{}; };
    const sward::io::World world = value_of(sward::io::open_world_text("types = []", options));
    const std::filesystem::path path = "compat2_baked.glb";
    check(value_of(sward::io::Exporter::create_with(path, world, {.glb_form = sward::io::GlbForm::baked})).finish());
    REQUIRE(std::filesystem::remove(path));
}
