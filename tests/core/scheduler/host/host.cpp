#include "core/scheduler/host/host.hpp"

#include <algorithm>

#include <gtest/gtest.h>

namespace sward::testing {

GrassType meadow(double end_cull) {
    const Variety variety{.name = "blades", .id = blades, .density = 0.25, .cull = Cull{end_cull / 2, end_cull}};
    return {.name = "meadow", .layer = meadow_layer, .varieties = {variety}};
}

GrassType flowers(double end_cull) {
    const Variety variety{.name = "poppies", .id = poppies, .density = 0.0625, .cull = Cull{end_cull / 2, end_cull}};
    return {.name = "flowers", .layer = flower_layer, .varieties = {variety}};
}

std::uint64_t scatter_afresh(const Grid& grid, const GrassType& type, const Variety& variety, const Settings& settings,
                             const Surface& surface, const std::map<ExclusionId, Exclusion>& exclusions, Cell cell,
                             float rank_limit) {
    std::vector<Area> areas;
    for (const auto& [id, exclusion] : exclusions) {
        if (exclusion.types.empty() || std::count(exclusion.types.begin(), exclusion.types.end(), type.name) > 0) {
            areas.push_back(must(Area::of(exclusion)));
        }
    }
    const Placement placement = must(make_placement(grid, type, variety, settings.quality));
    std::vector<Instance> instances;
    scatter(placement, surface, cell, instances,
            {.density_scale = settings.density_scale * settings.host_density_scale, .exclusions = areas});
    // Thinned here, so that the scatter's own limit is checked too.
    const PatchFrame frame = frame_of(placement, surface, cell);
    if (rank_limit < 1)
        std::erase_if(instances, [&](const Instance& each) { return decode(frame, each).rank >= rank_limit; });
    Digest digest;
    digest.add(frame, instances);
    return digest.value();
}

Host::Host(SystemDesc desc) {
    if (!desc.renderer) desc.renderer = renderer;
    if (!desc.executor) desc.executor = executor;
    if (!desc.clock) desc.clock = clock;
    if (!desc.log) desc.log = log;
    if (desc.executor == executor) desc.cells_per_task = 1;
    system = must(System::create(std::move(desc)));
}

Host::~Host() {
    for (const std::string& complaint : close()) ADD_FAILURE() << complaint;
}

std::vector<std::string> Host::close() {
    renderer->on_commit = {};
    const bool was_open = system.has_value();
    system.reset();
    std::vector<std::string> complaints = renderer->take_complaints();
    if (was_open && !renderer->handles().empty()) complaints.emplace_back("a handle was never released");
    return complaints;
}

ChunkId Host::chunk_at(int x, int z) { return ChunkId{static_cast<std::uint64_t>(1000 * z + x)}; }

void Host::add_chunks(int columns, int rows, int first_x, int first_z) {
    for (int z = first_z; z < first_z + rows; ++z) {
        for (int x = first_x; x < first_x + columns; ++x) {
            add_chunk(chunk_at(x, z), square({(x + 0.5) * chunk_side, (z + 0.5) * chunk_side}, chunk_side / 2));
        }
    }
}

std::shared_ptr<const Surface> Host::surface_for(ChunkId id, const Rect& rect) const {
    std::shared_ptr<const Surface> surface = land.surface(rect, spacings_.at(id));
    return wrap ? wrap(std::move(surface)) : surface;
}

Revision Host::add_chunk(ChunkId id, const Rect& rect) {
    spacings_[id] = spacing;
    return must(system->add_chunk(id, surfaces[id] = surface_for(id, rect)));
}

void Host::remove_chunk(ChunkId id) {
    must(system->remove_chunk(id));
    surfaces.erase(id);
}

Revision Host::replace_chunks(const std::vector<ChunkId>& old_ids, const std::map<ChunkId, Rect>& rects) {
    for (const ChunkId id : old_ids) surfaces.erase(id);
    std::vector<NewChunk> chunks;
    for (const auto& [id, rect] : rects) {
        spacings_[id] = spacing;
        chunks.push_back({id, surfaces[id] = surface_for(id, rect)});
    }
    return must(system->replace_chunks(old_ids, chunks));
}

Revision Host::publish(const Rect& changed) {
    Revision revision{};
    for (auto& [id, surface] : surfaces) {
        const Rect felt = widened(changed, spacings_.at(id));
        if (!felt.overlaps(surface->bounds())) continue;
        surface = surface_for(id, surface->bounds());
        const Rect named = surface->as_heightfield() ? changed : felt;
        revision = must(system->set_surface(id, surface, name_rectangles ? std::optional(named) : std::nullopt));
    }
    return revision;
}

Revision Host::sculpt(const Rect& rect, double metres) {
    land.raise(rect, metres);
    return publish(rect);
}

Revision Host::paint(const Rect& rect, LayerId layer, double weight) {
    land.paint(rect, layer, weight);
    return publish(rect);
}

void Host::exclude(ExclusionId id, const std::optional<Exclusion>& exclusion) {
    if (exclusion) {
        must(system->set_exclusion(id, exclusions[id] = *exclusion));
    } else {
        must(system->remove_exclusion(id));
        exclusions.erase(id);
    }
}

void Host::look_from(const Vec3d& position, ViewId id) { must(system->set_view({id, position})); }

void Host::set(std::string_view name, std::string_view value) {
    Settings settings = system->settings();
    must(set_setting(settings, name, value));
    must(system->set_settings(settings));
}

const Changes& Host::tick() {
    must(system->tick());
    return renderer->last;
}

void Host::frames(int count) {
    for (int i = 0; i < count; ++i) {
        tick();
        executor->drain();
    }
}

SettleEnd Host::settle() {
    const SettleEnd end = must(system->settle());
    executor->drain();
    return end;
}

std::size_t Host::plants_of(VarietyId variety) const {
    std::size_t count = 0;
    for (const auto& [id, record] : renderer->shown) count += record.spot.variety == variety ? record.count : 0;
    return count;
}

Grass Host::fresh_grass() const {
    Grass grass;
    for (const CellStatus& cell : cells()) {
        for (const GrassType& type : system->types()) {
            for (const Variety& variety : type.varieties) {
                if (variety_id(type, variety) != cell.variety) continue;
                const std::uint64_t digest =
                    scatter_afresh(system->grid(), type, variety, system->settings(), *surfaces.at(cell.chunk),
                                   exclusions, cell.cell, cell.rank_limit > 0 ? cell.rank_limit : 1);
                if (digest != 0) grass[{cell.chunk, cell.cell, cell.variety}] = digest;
            }
        }
    }
    return grass;
}

std::vector<CellStatus> Host::cells(std::optional<CellState> state) const {
    std::vector<CellStatus> result = must(system->cells());
    std::erase_if(result, [state](const CellStatus& cell) { return state && cell.state != *state; });
    return result;
}

std::vector<Spot> spots_shown(const Changes& changes) {
    std::vector<Spot> spots;
    spots.reserve(changes.shown.size());
    for (const ShownPatch& patch : changes.shown)
        spots.push_back({patch.info.chunk, patch.frame.cell, patch.frame.variety});
    std::sort(spots.begin(), spots.end());
    return spots;
}

}  // namespace sward::testing
