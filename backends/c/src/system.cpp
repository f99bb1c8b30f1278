#include "system.hpp"

#include "callbacks.hpp"
#include "grass.hpp"
#include "sward/canopy.hpp"
#include "sward/condition.hpp"

namespace sward::c {
namespace {

static_assert(SWARD_TIMED_OUT == static_cast<int>(SettleEnd::timed_out));

constexpr std::uint64_t first_file_exclusion = std::uint64_t{1} << 63;

void add_statistics(NameAccess& access, const Stats& stats) {
    access.add_statistic("tick", stats.tick);
    access.add_statistic("tick_ms", stats.tick_ms);
    access.add_statistic("chunks_visited", stats.chunks_visited);
    access.add_statistic("varieties_walked", stats.varieties_walked);
    access.add_statistic("patches_shown", stats.patches_shown);
    access.add_statistic("patches_released", stats.patches_released);
    access.add_statistic("chunks", stats.chunks);
    access.add_statistic("cells_wanted", stats.cells_wanted);
    access.add_statistic("cells_built", stats.cells_built);
    access.add_statistic("cells_in_flight", stats.cells_in_flight);
    access.add_statistic("cells_failed", stats.cells_failed);
    access.add_statistic("cells_over_budget", stats.cells_over_budget);
    access.add_statistic("chunks_refreshing", stats.chunks_refreshing);
    access.add_statistic("chunks_edited", stats.chunks_edited);
    access.add_statistic("patches", stats.patches);
    access.add_statistic("instances", stats.instances);
    access.add_statistic("handles", stats.handles);
    access.add_statistic("bytes", stats.bytes);
    access.add_statistic("nearest_over_budget", stats.nearest_over_budget);
    access.add_statistic("edit_latency_ticks", stats.edit_latency_ticks);
    access.add_statistic("builds", stats.builds);
    access.add_statistic("diffs", stats.diffs);
    access.add_statistic("failures", stats.failures);
    access.add_statistic("edits_on_time", stats.edits_on_time);
    access.add_statistic("edits_late", stats.edits_late);
    access.add_statistic("worst_edit_latency_ticks", stats.worst_edit_latency_ticks);
    access.add_statistic("bookkeeping_bytes", stats.bookkeeping_bytes);
    access.add_statistic("finding_cells", stats.finding_cells);
}

}  // namespace

void SystemObject::access_names(NameAccess& access) {
    Settings changed = settings();
    access.list = require(named_settings(changed));
    add_statistics(access, stats());
    access.add_statistic("condition_time", condition().time());
    access.act(access.list);
    if (access.writes) require(set_settings(changed));
}

void SystemObject::use_grass(const GrassObject& grass) {
    if (grass.grid != grid()) throw Failure("the grass has another seed or grid than the system, which can't change");
    require(set_types(grass.planting.types));
    use_looks(grass);
}

void SystemObject::use_looks(const GrassObject& grass) {
    require(set_looks(canopy(), grass.planting));
    require(canopy().set_season(grass.season));
}

}  // namespace sward::c

using namespace sward::c;

sward_result sward_system_create(const sward_system_desc* desc, sward_system* system) {
    return guarded("sward_system_create", [&] {
        const sward_system_desc host = read_struct(desc, "desc");
        given(system, "system");
        const auto grass = find<GrassObject>(host.grass);
        const auto made = std::make_shared<SystemObject>(require(sward::System::create({
            .grid = grass->grid,
            .types = grass->planting.types,
            .renderer = renderer_of(host),
            .executor = executor_of(host),
            .log = log_of(host),
        })));
        made->use_looks(*grass);
        std::uint64_t id = first_file_exclusion;
        for (const sward::Exclusion& exclusion : grass->exclusions) {
            require(made->set_exclusion(sward::ExclusionId{id++}, exclusion));
        }
        if (grass->make_marks) require(grass->make_marks(made->condition()));
        *system = add(made);
    });
}

sward_result sward_tick(sward_system system) {
    return guarded("sward_tick", [&] { require(find<SystemObject>(system)->tick()); });
}

sward_result sward_settle(sward_system system, double timeout_seconds, int32_t* end) {
    return guarded("sward_settle", [&] {
        given(end, "end");
        *end = static_cast<int32_t>(require(find<SystemObject>(system)->settle({.timeout_seconds = timeout_seconds})));
    });
}

sward_result sward_set_view(sward_system system, const sward_view* view) {
    return guarded("sward_set_view", [&] {
        const sward_view from = read_struct(view, "view");
        require(find<SystemObject>(system)->set_view({.id = sward::ViewId{from.id},
                                                      .position = from_c(from.position),
                                                      .distance_scale = or_default(from.distance_scale, 1.0),
                                                      .detail_scale = or_default(from.detail_scale, 1.0)}));
    });
}

sward_result sward_remove_view(sward_system system, uint64_t id) {
    return guarded("sward_remove_view", [&] { require(find<SystemObject>(system)->remove_view(sward::ViewId{id})); });
}

sward_result sward_add_chunk(sward_system system, uint64_t id, sward_heightfield ground) {
    return guarded("sward_add_chunk", [&] {
        require(find<SystemObject>(system)->add_chunk(sward::ChunkId{id}, find<HeightfieldObject>(ground)->surface));
    });
}

sward_result sward_edit_chunk(sward_system system, uint64_t id, sward_heightfield ground, const sward_rect* changed) {
    return guarded("sward_edit_chunk", [&] {
        std::optional<sward::Rect> rect;
        if (changed != nullptr) rect = from_c(*changed);
        require(find<SystemObject>(system)->set_surface(sward::ChunkId{id}, find<HeightfieldObject>(ground)->surface,
                                                        rect));
    });
}

sward_result sward_remove_chunk(sward_system system, uint64_t id) {
    return guarded("sward_remove_chunk",
                   [&] { require(find<SystemObject>(system)->remove_chunk(sward::ChunkId{id})); });
}

sward_result sward_replace_chunks(sward_system system, const uint64_t* old_ids, size_t old_count,
                                  const uint64_t* new_ids, const sward_heightfield* grounds, size_t new_count) {
    return guarded("sward_replace_chunks", [&] {
        const auto object = find<SystemObject>(system);
        std::vector<sward::ChunkId> old_chunks;
        for (const uint64_t id : array_of(old_ids, old_count, "old_ids")) old_chunks.push_back(sward::ChunkId{id});
        std::vector<sward::NewChunk> new_chunks;
        for (const uint64_t id : array_of(new_ids, new_count, "new_ids")) {
            const sward_heightfield ground = given(grounds, "grounds")[new_chunks.size()];
            new_chunks.push_back({sward::ChunkId{id}, find<HeightfieldObject>(ground)->surface});
        }
        require(object->replace_chunks(old_chunks, new_chunks));
    });
}

sward_result sward_chunk_up_to_date(sward_system system, uint64_t id, int32_t* up_to_date) {
    return guarded("sward_chunk_up_to_date", [&] {
        const sward::ChunkStatus status = require(find<SystemObject>(system)->chunk_status(sward::ChunkId{id}));
        *given(up_to_date, "up_to_date") = status.up_to_date ? 1 : 0;
    });
}

sward_result sward_begin_stroke(sward_system system) {
    return guarded("sward_begin_stroke", [&] { require(find<SystemObject>(system)->begin_stroke()); });
}

sward_result sward_end_stroke(sward_system system) {
    return guarded("sward_end_stroke", [&] { require(find<SystemObject>(system)->end_stroke()); });
}
