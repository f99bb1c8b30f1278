#include "bench/host.hpp"

#include <algorithm>
#include <thread>

#include "stage/settings.hpp"
#include "world/open.hpp"
#include "world/start_camera.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace sward::viewer {

Result<Prepared> NullRenderer::prepare(const PatchInfo&, Patch&& patch) {
    ++handles_;
    if (!patch.tile) return Prepared{};
    return Prepared{.handle = PatchHandle{std::max(patch.tile->estimate, 1U)}, .provisional = true};
}

void NullRenderer::commit(Changes&& changes) noexcept {
    handles_ -= changes.released.size();
    unreported_ = std::move(changes.shown);
}

void NullRenderer::take_reports(std::vector<PatchReport>& reports) {
    for (const ShownPatch& patch : unreported_) {
        if (patch.handle != PatchHandle{}) reports.push_back({patch.info.id, static_cast<std::uint32_t>(patch.handle)});
    }
}

void NullRenderer::describe_detail(std::span<const VarietyInfo> /*varieties*/, Detail& detail) {
    std::ranges::fill(detail.thinning, thinning_);
}

const char* name_of(PatchContent content) { return content == PatchContent::tiles ? "tiles" : "instances"; }

Pacer::Pacer(double per_second)
    : period_(std::chrono::duration_cast<decltype(period_)>(std::chrono::duration<double>(1 / per_second))) {}

void Pacer::wait() {
    next_ = std::max(next_ + period_, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(next_);
}

Result<DefaultWorld> DefaultWorld::open(const BenchOptions& options) {
    const Result<Settings> settings = grass_settings(options);
    if (!settings) return settings.error();
    Result<io::World> world = open_world_or_default({});
    if (!world) return world.error();
    const Ground ground{world->terrain, world->edits};
    return DefaultWorld{world->description, ground, plan_of(start_camera(world->description, ground).position),
                        *settings};
}

Vec3d DefaultWorld::eye_over(Vec2d point) const { return {point.x, ground.height_at(point) + eye_height, point.z}; }

Result<ChunkSurfaces> DefaultWorld::chunks_around(std::span<const Vec3d> views, const Settings& with) const {
    const io::Terrain& terrain = ground.terrain;
    ChunkSurfaces chunks;
    for (const io::ChunkKey key :
         chunks_within(terrain, views, chunk_distances(description.types, with, terrain.layout()).load)) {
        const Result<ChunkSurface> chunk = terrain.chunk(key, chunk_quads(terrain.layout()), ground.edits);
        if (!chunk) return chunk.error();
        chunks[key] = *chunk;
    }
    return chunks;
}

Result<System> DefaultWorld::grow(const ChunkSurfaces& chunks, const Vec3d& view, PatchContent content,
                                  const Settings& with) const {
    const Result<std::shared_ptr<Executor>> pool = make_thread_pool();
    if (!pool) return pool.error();
    Result<System> system = System::create({.grid = description.grid,
                                            .types = description.types,
                                            .settings = with,
                                            .renderer = std::make_shared<NullRenderer>(content),
                                            .executor = *pool});
    if (!system) return system;
    Status status = add_chunks(*system, chunks);
    if (status) status = system->set_view({.position = view});
    if (status) status = require_settled(system->settle());
    if (!status) return status.error();
    return system;
}

Result<System> yardstick_system(const Yardstick& yardstick, SystemDesc desc) {
    desc.grid = yardstick.grid;
    desc.types = {yardstick.type};
    desc.types[0].varieties[0].cull = Cull{0, 0};
    Result<System> system = System::create(std::move(desc));
    if (!system) return system;
    if (const Status added = add_chunks(*system, {{{}, yardstick.chunks.front()}}); !added) return added.error();
    return system;
}

Result<Settings> grass_settings(const BenchOptions& options) {
    const Result<ViewerSettings> settings = with_assignments({}, options.settings);
    if (!settings) return settings.error();
    return settings->grass;
}

Status add_chunks(System& system, const ChunkSurfaces& chunks) {
    for (const auto& [key, surface] : chunks) {
        if (const Result<Revision> added = system.add_chunk(id_of(key), surface); !added) return added.error();
    }
    return {};
}

Status require_settled(const Result<SettleEnd>& end) {
    if (!end) return end.error();
    if (*end == SettleEnd::settled) return {};
    return Error{std::string("the grass did not settle: ") + name_of(*end), ErrorKind::failed};
}

std::uint64_t heap_bytes() {
#ifdef __GLIBC__
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

}  // namespace sward::viewer
