#include "scheduler/work/builder.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "scheduler/support.hpp"

namespace sward::detail {
namespace {

constexpr double longest_upload_ms = 1000;

std::size_t bytes_of(const Patch& patch) {
    if (patch.tile) {
        return std::max(patch.tile->words.size() * sizeof(std::uint32_t), patch.tile->capacity * sizeof(Instance));
    }
    return patch.instances.size() * sizeof(Instance) + patch.clusters.size() * sizeof(Cluster) +
           patch.transforms.size() * sizeof(Transform);
}

}  // namespace

/// Permission to call the renderer, which can't be replaced while this lives.
class Builder::RendererLock {
public:
    RendererLock(Builder& builder, const std::atomic<bool>& cancelled) : builder_(builder) {
        const std::lock_guard lock(builder_.mutex_);
        if (cancelled || !builder_.renderer_) return;
        builder_.preparing_.push_back(thread_);
        renderer_ = builder_.renderer_;
    }
    RendererLock(const RendererLock&) = delete;
    RendererLock& operator=(const RendererLock&) = delete;
    ~RendererLock() {
        if (!renderer_) return;
        const std::lock_guard lock(builder_.mutex_);
        auto& threads = builder_.preparing_;
        threads.erase(std::find(threads.begin(), threads.end(), thread_));
        if (threads.empty()) builder_.none_preparing_.notify_all();
    }

    Renderer* renderer() const { return renderer_; }

private:
    Builder& builder_;
    Renderer* renderer_ = nullptr;
    std::thread::id thread_ = std::this_thread::get_id();  // a fibre may end on another
};

Builder::Builder(const Grid& grid, std::pmr::memory_resource* memory, std::shared_ptr<Profiler> profiler)
    : grid_(grid), memory_(memory), profiler_(std::move(profiler)) {}

BuiltPtr Builder::build(const Ground& ground, RecipePtr recipe, Cell cell, Tier tier,
                        const std::atomic<bool>& cancelled, Ledger::Reservation& reservation) noexcept {
    BuiltPtr built(new (std::nothrow) Built{.recipe = std::move(recipe), .tier = tier});
    try {
        if (built) fill(*built, ground, cell, cancelled, reservation);
    } catch (...) {
        built->error = current_error();
    }
    return built;
}

void Builder::fill(Built& built, const Ground& ground, Cell cell, const std::atomic<bool>& cancelled,
                   Ledger::Reservation& reservation) {
    const Recipe& recipe = *built.recipe;
    Patch patch = [&] {
        const ProfilerZone zone(profiler_.get(), "sward.scatter");
        const std::vector<Area> areas = ground.exclusions.areas(recipe.type, cell_rect(grid_, cell));
        const ScatterOptions scatter{
            .density_scale = recipe.density_scale, .exclusions = areas, .rank_limit = rank_limit_of(built.tier)};
        return build_patch(recipe.placement, *ground.surface, cell, {scatter, recipe.content, memory_});
    }();
    if (patch.empty()) {
        if (patch.rank_limit == 1) built.tier = Tier::full;
        return;
    }
    const RendererLock renderer_lock(*this, cancelled);
    if (!renderer_lock.renderer()) return;

    const ProfilerZone zone(profiler_.get(), "sward.prepare");
    const std::size_t own_bytes = bytes_of(patch);
    Lease lease(reservation);
    built.patch = {.info = {lease.id(), ground.chunk, ground.revision},
                   .frame = patch.frame,
                   .bounds = patch.bounds,
                   .count = patch.tile ? patch.tile->capacity : static_cast<std::uint32_t>(patch.instances.size()),
                   .rank_limit = patch.rank_limit};
    const Result<Prepared> prepared = renderer_lock.renderer()->prepare(built.patch.info, std::move(patch));
    if (!prepared) {
        built.error = prepared.error();
        return;
    }
    lease.hold(prepared->handle, built.patch.count, prepared->bytes != 0 ? prepared->bytes : own_bytes, reservation);
    built.lease = std::move(lease);
    built.patch.handle = prepared->handle;
    built.provisional = prepared->provisional;
    built.upload_ms = prepared->upload_ms > 0 ? std::min(prepared->upload_ms, longest_upload_ms) : 0;
}

void Builder::set_renderer(Renderer* renderer) {
    std::unique_lock lock(mutex_);
    none_preparing_.wait(lock, [this] { return preparing_.empty(); });
    renderer_ = renderer;
}

bool Builder::is_preparing_on_this_thread() const {
    const std::lock_guard lock(mutex_);
    return std::find(preparing_.begin(), preparing_.end(), std::this_thread::get_id()) != preparing_.end();
}

}  // namespace sward::detail
