// World files, their terrain and plants, saving and export.
#include <array>
#include <filesystem>
#include <fstream>
#include <string>

#include <sward/io/export.hpp>
#include <sward/io/fields.hpp>
#include <sward/io/plants.hpp>
#include <sward/io/world.hpp>
#include <sward/placement.hpp>

#include "host.hpp"

namespace compat {
namespace {

namespace fs = std::filesystem;

constexpr const char* world_text = R"(
format = 1
[terrain]
heightmap = "level.r16"
height = [2.0, 10.0]
[layers.meadow]
fill = 1.0
[[types]]
name = "meadow"
layer = "meadow"
[[types.varieties]]
name = "blades"
density = 4.0
)";

constexpr const char* triangle_gltf = R"({
"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "triangle.bin", "byteLength": 36}]})";

void write_file(const fs::path& path, std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }

template <class T>
void use_sparse_grid(sward::io::SparseGrid<T>& samples, T value) {
    samples.set(1, 0, value);
    samples.set(2, 0, value);
    samples.erase(2, 0);
    REQUIRE(samples.get(1, 0) == value && !samples.get(2, 0));
    const sward::io::Window window{.columns = 2, .rows = 1};
    std::array<T, 2> values{};
    samples.overlay(window, values);
    REQUIRE(samples.touches(window) && values[1] == value);
    sward::io::SparseGrid<T> copy;
    for (const auto& [key, tile] : samples.tiles()) copy.set_tile(key, *tile);
    REQUIRE(!copy.empty() && copy == samples);
}

void use_terrain(const sward::io::Terrain& terrain, const sward::io::TerrainEdits& edits) {
    REQUIRE(terrain.layout().posts.size == sward::Size2{33, 33} && terrain.bytes() > 0);
    const sward::io::Window window{.columns = 2, .rows = 1};
    REQUIRE(terrain.read_heights(window, edits) == std::vector<float>{2, 3});
    REQUIRE(terrain.read_layer(sward::LayerId{0}, window, edits) == terrain.read(window, edits).layers.at(0));
    REQUIRE(terrain.chunks_in(terrain.bounds(), 16).max == sward::io::ChunkKey{2, 2});
    REQUIRE(value_of(terrain.chunk_desc({1, 1}, 16, edits)).origin == sward::Vec2d{16, 16});
}

void use_export(const sward::io::World& world) {
    const sward::GrassType& type = world.description.types.at(0);
    const auto placement = value_of(sward::make_placement(world.description.grid, type, type.varieties.at(0)));
    const auto ground = value_of(world.terrain.chunk({1, 1}, 16, world.edits));
    std::vector<sward::Instance> instances;
    REQUIRE(sward::scatter(placement, *ground, {1, 1}, instances) == plants_in_a_cell);

    sward::io::Exporter exporter = value_of(sward::io::Exporter::create("dropped.csv", world));
    exporter = value_of(sward::io::Exporter::create("grass.csv", world));
    check(exporter.add(sward::frame_of(placement, *ground, {1, 1}), instances));
    check(exporter.finish());
    REQUIRE(fs::file_size("grass.csv") > 40 * plants_in_a_cell && !fs::exists("dropped.csv"));
}

void use_plants() {
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    write_file("triangle.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    write_file("triangle.gltf", triangle_gltf);
    const sward::io::LoadedPlant plant = value_of(sward::io::load_plant(sward::io::MeshPlant{"triangle.gltf"}));
    REQUIRE(plant.mesh.levels.at(0).parts.at(0).indices.size() == 3);
    const auto missing = sward::io::load_plant(sward::io::CardPlant{"missing.png"});
    REQUIRE(!missing && missing.error().message.find("missing.png") != std::string::npos);
}

}  // namespace

void use_io() {
    fs::remove_all("compat_files");
    fs::create_directory("compat_files");
    fs::current_path("compat_files");
    write_file("level.r16", std::string(33 * 33 * 2, '\0'));

    sward::io::World world = value_of(sward::io::open_world_text(world_text));
    use_sparse_grid(world.edits.heights, 3.0F);
    use_sparse_grid(world.edits.paint["meadow"], std::uint8_t{9});
    check(sward::io::save_world("saved.toml", world.description, world.edits));
    const sward::io::World reopened = value_of(sward::io::open_world("saved.toml"));
    REQUIRE(reopened.edits == world.edits);
    use_terrain(reopened.terrain, reopened.edits);

    use_export(value_of(sward::io::load_world(value_of(sward::io::parse_world(world_text, "world.toml")))));
    use_plants();

    check(sward::io::write_starter_world("starter.toml",
                                         sward::io::StarterFiles{.heightmap = {}, .splat = {}, .plants = {}}));
    REQUIRE(std::filesystem::exists("starter.toml"));
    REQUIRE(!sward::io::variety_fields().empty() && !sward::io::type_fields().empty());
}

}  // namespace compat
