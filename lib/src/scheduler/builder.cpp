#include "scheduler/builder.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/support.hpp"

namespace sward::detail {
namespace {

std::size_t bytes_of(const Patch& patch) {
    if (patch.tile) {
        return std::max(patch.tile->words.size() * sizeof(std::uint32_t), patch.tile->capacity * sizeof(Instance));
    }
    return patch.instances.size() * sizeof(Instance) + patch.clusters.size() * sizeof(Cluster) +
           patch.transforms.size() * sizeof(Transform);
}

}  // namespace

/// Permission to call the renderer, which can't be replaced while this lives.
class Builder::Turn {
public:
    Turn(Builder& builder, const std::atomic<bool>& cancelled) : builder_(builder) {
        const std::lock_guard lock(builder_.mutex_);
        if (cancelled || !builder_.renderer_) return;
        builder_.preparing_.push_back(std::this_thread::get_id());
        renderer_ = builder_.renderer_;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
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

std::optional<Error> Builder::build(const Ground& ground, const Recipe& recipe, Cell cell,
                                    const std::atomic<bool>& cancelled, Built& built) noexcept {
    try {
        Patch patch = [&] {
            const ProfilerZone zone(profiler_.get(), "sward.scatter");
            const std::vector<Area> areas = ground.areas(recipe.type, cell_rect(grid_, cell));
            const PatchOptions options{.scatter = {.density_scale = recipe.density_scale, .exclusions = areas},
                                       .content = recipe.content,
                                       .memory = memory_};
            return build_patch(recipe.placement, *ground.surface, cell, options);
        }();
        const Turn turn(*this, cancelled);
        if (patch.empty() || !turn.renderer()) {
            built.lease = {};
            return std::nullopt;
        }

        const ProfilerZone zone(profiler_.get(), "sward.prepare");
        const std::size_t own_bytes = bytes_of(patch);
        built.patch.info = {built.lease.open(), ground.chunk, ground.revision};
        built.patch.frame = patch.frame;
        built.patch.bounds = patch.bounds;
        built.patch.count = patch.tile ? patch.tile->capacity : static_cast<std::uint32_t>(patch.instances.size());
        const Result<Prepared> prepared = turn.renderer()->prepare(built.patch.info, std::move(patch));
        if (!prepared) {
            built.lease = {};
            return prepared.error();
        }
        built.lease.hold(prepared->handle, built.patch.count);
        built.lease.resize(prepared->bytes != 0 ? prepared->bytes : own_bytes);
        built.patch.handle = prepared->handle;
        built.provisional = prepared->provisional;
        return std::nullopt;
    } catch (...) {
        built.lease = {};
        return current_error();
    }
}

std::optional<Error> Builder::compare(const Refresh& refresh, Dirt& dirt,
                                      std::vector<Refresh::Part>& parts) const noexcept {
    const ProfilerZone zone(profiler_.get(), "sward.diff");
    try {
        dirt = Dirt(grid_, *refresh.before, *refresh.after, refresh.changed);
        for (const Refresh::Lane& lane : refresh.lanes) {
            const Recipe& recipe = *refresh.plan->recipes[lane.variety];
            for_each_cell(common(lane.cells, dirt.bounds()), [&](Cell cell) {
                const std::uint64_t mask = bit(index_in(lane.cells, cell));
                if ((lane.wanted & mask) == 0) return;
                if ((lane.stale & mask) != 0 ? dirt.touches(cell) : dirt.dirties(recipe, cell)) {
                    parts.push_back({.cell = cell, .variety = lane.variety});
                }
            });
        }
        return std::nullopt;
    } catch (...) {
        return current_error();
    }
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
