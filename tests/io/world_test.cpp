#include "io/world_test.hpp"

#include <algorithm>
#include <cmath>

#include "sward/placement.hpp"

namespace sward::test {
namespace {

io::Posts rolling_ground(std::uint64_t seed, const io::Window& window) {
    io::Posts posts{.layers = {{}, {}}};
    for (std::int64_t j = 0; j < window.rows; ++j) {
        for (std::int64_t i = 0; i < window.columns; ++i) {
            const auto x = static_cast<double>(window.first_x + i * window.step);
            const auto z = static_cast<double>(window.first_z + j * window.step);
            posts.heights.push_back(static_cast<float>(static_cast<double>(seed) + std::sin(x / 7) + std::cos(z / 5)));
            posts.layers[0].push_back(x < 0 ? 255 : 100);
            posts.layers[1].push_back(z > 20 ? 255 : 0);
        }
    }
    return posts;
}

std::vector<Area> areas_for(const GrassType& type, const std::vector<Exclusion>& exclusions) {
    std::vector<Area> areas;
    for (const Exclusion& exclusion : exclusions) {
        const std::vector<std::string>& types = exclusion.types;
        if (types.empty() || std::count(types.begin(), types.end(), type.name) > 0) {
            areas.push_back(must(Area::of(exclusion)));
        }
    }
    return areas;
}

void scatter_chunk(const io::WorldDescription& world, const Heightfield& ground, const Rect& region,
                   const PatchVisitor& visit) {
    const CellRange cells = cells_in(world.grid, region);
    for (const GrassType& type : world.types) {
        const std::vector<Area> areas = areas_for(type, world.exclusions);
        for (const Variety& variety : type.varieties) {
            const Placement placement = must(make_placement(world.grid, type, variety));
            for (Cell cell = cells.min; cell.z < cells.max.z; ++cell.z) {
                for (cell.x = cells.min.x; cell.x < cells.max.x; ++cell.x) {
                    std::vector<Instance> instances;
                    scatter(placement, ground, cell, instances, {.exclusions = areas, .region = region});
                    visit(variety, frame_of(placement, ground, cell), instances);
                }
            }
        }
    }
}

}  // namespace

testing::AssertionResult says(const std::string& message, const std::vector<std::string>& parts) {
    for (const std::string& part : parts) {
        if (message.find(part) == std::string::npos) {
            return testing::AssertionFailure() << "no '" << part << "' in: " << message;
        }
    }
    return testing::AssertionSuccess() << message;
}

testing::AssertionResult mentions(const std::vector<std::string>& lines, const std::string& part) {
    std::string all;
    for (const std::string& line : lines) all += line + '\n';
    return says(all, {part});
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

io::WorldOptions host_options() {
    const auto reed = [](std::string_view) {
        return std::make_shared<const Mesh>(crossed_cards({1, 1, {40, 90, 20, 255}}, 0.1F, 1.5F));
    };
    return {{{"lush", "bare"}, 1, rolling_ground}, {"reed"}, reed};
}

void for_each_patch(const io::World& world, const Rect& region, const PatchVisitor& visit, std::uint32_t quads) {
    const io::ChunkRange chunks = world.terrain.chunks_in(region, quads);
    for (io::ChunkKey key = chunks.min; key.z < chunks.max.z; ++key.z) {
        for (key.x = chunks.min.x; key.x < chunks.max.x; ++key.x) {
            scatter_chunk(world.description, *must(world.terrain.chunk(key, quads, world.edits)), region, visit);
        }
    }
}

std::vector<Plant> plants_in(const io::World& world, const Rect& region) {
    std::vector<Plant> plants;
    for_each_patch(world, region, [&](const Variety&, const PatchFrame& frame, std::span<const Instance> instances) {
        for (const Instance& instance : instances) plants.push_back(decode(frame, instance));
    });
    return plants;
}

std::uint64_t digest_of(const io::World& world, const Rect& region, std::uint32_t quads) {
    Digest digest;
    const auto add = [&](const Variety&, const PatchFrame& frame, std::span<const Instance> instances) {
        digest.add(frame, instances);
    };
    for_each_patch(world, region, add, quads);
    EXPECT_NE(digest, Digest()) << "nothing grew";
    return digest.value();
}

io::Posts posts_of(const io::World& world) {
    const Size2 size = *world.terrain.layout().posts.size;
    return world.terrain.read({0, 0, 1, size.x, size.z}, world.edits);
}

Result<io::World> WorldTest::try_open(const std::string& text) {
    const bool has_types = text.find("[[types]]") != std::string::npos;
    return io::open_world(folder.write("world.toml", has_types ? text : text + '\n' + some_grass), host_options());
}

Result<io::World> WorldTest::try_terrain(const std::string& name, const std::string& bytes, const std::string& more) {
    folder.write(name, bytes);
    return try_open("[terrain]\nheightmap = \"" + name + "\"\n" + more);
}

}  // namespace sward::test
