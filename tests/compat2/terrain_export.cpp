// A tool that hands sculpted ground back to an engine.
#include <sward/io/terrain_export.hpp>

#include <random>

#include "../compat/host.hpp"

using namespace compat;

int main() {
    namespace fs = std::filesystem;
    sward::io::WorldOptions options;
    options.procedural.fill = [](std::uint64_t, const sward::io::Window& window) {
        return sward::io::Posts{.heights = std::vector<float>(window.size(), 3)};
    };
    sward::io::World world = value_of(sward::io::open_world_text("types = []", options));
    world.edits.heights.set(2, 2, 7);

    const fs::path folder = fs::temp_directory_path() / ("sward-compat-" + std::to_string(std::random_device{}()));
    const sward::io::ExportedTerrain written = value_of(sward::io::export_terrain(
        folder, world, {.format = sward::io::HeightFormat::r16, .region = sward::Rect{{0, 0}, {8, 8}}}));
    const auto bytes = fs::file_size(written.heightmap.path);
    fs::remove_all(folder);
    REQUIRE(bytes == 162 && written.height->min == 3 && written.height->max == 7 && !written.holes);
}
