// What the scheduler's scenarios need of a host, with no GPU and no terrain streaming to disturb the timings.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <sward/system.hpp>

#include "bench/yardstick.hpp"
#include "commands/bench.hpp"
#include "world/world.hpp"

namespace sward::viewer {

/// Takes patches and draws nothing. Given tiles, it reports their counts a tick later, as a GPU would.
class NullRenderer final : public Renderer {
public:
    /// With a `thinning`, far cells get thin patches, as they do for the backends.
    explicit NullRenderer(PatchContent content, Thinning thinning = {}) : content_(content), thinning_(thinning) {}

    /// Prepared and not yet released.
    std::uint64_t handles() const { return handles_; }

    PatchContent content() const noexcept override { return content_; }
    Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) override;
    void commit(Changes&& changes) noexcept override;
    void take_reports(std::vector<PatchReport>& reports) override;
    void describe_detail(std::span<const VarietyInfo> varieties, Detail& detail) override;

private:
    PatchContent content_;
    Thinning thinning_;
    std::atomic<std::uint64_t> handles_{0};
    std::vector<ShownPatch> unreported_;
};

/// "tiles" or "instances".
const char* name_of(PatchContent content);

/// Keeps a steady rate. A late frame isn't made up for with a short one.
class Pacer {
public:
    explicit Pacer(double per_second);
    void wait();

private:
    std::chrono::steady_clock::duration period_;
    std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now();
};

using ChunkSurfaces = std::map<io::ChunkKey, ChunkSurface>;

/// The default world, from which a scenario makes all its chunks before the clock starts.
struct DefaultWorld {
    static Result<DefaultWorld> open(const BenchOptions& options);

    Vec3d eye_over(Vec2d point) const;
    /// Every chunk that grass can reach from these places.
    Result<ChunkSurfaces> chunks_around(std::span<const Vec3d> views, const Settings& with) const;
    /// On a thread pool like the viewer's, settled around a view.
    Result<System> grow(const ChunkSurfaces& chunks, const Vec3d& view, PatchContent content,
                        const Settings& with) const;

    io::WorldDescription description;
    Ground ground;
    Vec2d start;
    Settings settings;
};

/// A system that wants all of the yardstick's grass, and has not ticked yet. `desc` has no grid and no types.
Result<System> yardstick_system(const Yardstick& yardstick, SystemDesc desc);

/// The defaults, with those that the command line sets.
Result<Settings> grass_settings(const BenchOptions& options);
Status add_chunks(System& system, const ChunkSurfaces& chunks);
/// An error unless everything wanted is shown.
Status require_settled(const Result<SettleEnd>& end);
/// What the C library's allocator has handed out; 0 where it doesn't say.
std::uint64_t heap_bytes();

}  // namespace sward::viewer
