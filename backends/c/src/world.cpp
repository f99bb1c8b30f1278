#include "grass.hpp"

using namespace sward::c;

#ifdef SWARD_WITH_IO

#include "sward/io/host_grass.hpp"

namespace {

std::filesystem::path path_of(const char* path) {
    const std::string_view bytes = given(path, "path");
    return std::u8string(bytes.begin(), bytes.end());
}

auto marks_of(sward::io::WorldCondition marks) {
    return [marks = std::move(marks)](sward::Condition& onto) { return sward::io::apply_condition(marks, onto); };
}

std::shared_ptr<const sward::io::World> world_of(sward_grass grass) {
    auto world = find<GrassObject>(grass)->world;
    if (!world) throw Failure("this grass has no terrain, since it is not from sward_world_open");
    return world;
}

}  // namespace

sward_result sward_grass_open(const char* path, const char* const* layers, size_t count, sward_grass* grass) {
    return guarded("sward_grass_open", [&] {
        given(grass, "grass");
        sward::io::HostGrassOptions options;
        for (const std::string& name : strings_of(layers, count, "layers")) {
            const auto id = static_cast<sward::LayerId>(options.layers.size());
            if (!options.layers.emplace(name, id).second) throw Failure("layers holds \"" + name + "\" twice");
        }
        sward::io::HostGrass read = require(sward::io::load_grass(path_of(path), options));
        const auto made = std::make_shared<GrassObject>();
        made->grid = read.grid;
        made->planting = std::move(read.planting);
        made->wind = read.wind;
        made->season = read.season;
        made->exclusions = std::move(read.exclusions);
        made->notes = std::move(read.notes);
        made->make_marks = marks_of(std::move(read.condition));
        *grass = add(made);
    });
}

sward_result sward_world_open(const char* path, sward_grass* grass) {
    return guarded("sward_world_open", [&] {
        given(grass, "grass");
        const auto made = std::make_shared<GrassObject>();
        made->world = std::make_shared<const sward::io::World>(require(sward::io::open_world(path_of(path))));
        const sward::io::WorldDescription& read = made->world->description;
        made->grid = read.grid;
        made->planting.types = read.types;
        for (std::size_t index = 0; index < read.appearances.size(); ++index) {
            made->planting.looks[sward::LookHandle{index}] = read.appearances[index].look;
        }
        made->wind = read.wind;
        made->season = read.season;
        made->exclusions = read.exclusions;
        made->notes = made->world->notes;
        made->make_marks = marks_of(read.condition);
        *grass = add(made);
    });
}

sward_result sward_world_chunks(sward_grass world, const sward_rect* rect, uint32_t quads, int32_t range[4]) {
    return guarded("sward_world_chunks", [&] {
        const auto opened = world_of(world);
        const sward::Rect wanted = from_c(*given(rect, "rect"));
        if (!(wanted.min.x <= wanted.max.x && wanted.min.z <= wanted.max.z)) {
            throw Failure("rect must go from low to high, and hold no NaN");
        }
        if (quads < 1 || quads > 4096) throw Failure("quads must be 1 to 4096, not " + std::to_string(quads));
        const auto [min, max] = opened->terrain.chunks_in(wanted, quads);
        const int32_t found[] = {min.x, min.z, max.x, max.z};
        std::memcpy(given(range, "range"), found, sizeof found);
    });
}

sward_result sward_world_chunk(sward_grass world, int32_t x, int32_t z, uint32_t quads,
                               sward_heightfield* heightfield) {
    return guarded("sward_world_chunk", [&] {
        const auto opened = world_of(world);
        given(heightfield, "heightfield");
        *heightfield =
            add(std::make_shared<HeightfieldObject>(require(opened->terrain.chunk({x, z}, quads, opened->edits))));
    });
}

#else

namespace {
sward_result without_io(const char* function) {
    return guarded(function, [] { refuse_without("sward::io"); });
}
}  // namespace

sward_result sward_grass_open(const char*, const char* const*, size_t, sward_grass*) { return without_io(__func__); }
sward_result sward_world_open(const char*, sward_grass*) { return without_io(__func__); }
sward_result sward_world_chunks(sward_grass, const sward_rect*, uint32_t, int32_t[4]) { return without_io(__func__); }
sward_result sward_world_chunk(sward_grass, int32_t, int32_t, uint32_t, sward_heightfield*) {
    return without_io(__func__);
}

#endif
