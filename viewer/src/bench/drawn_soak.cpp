// The soak on a GPU backend, with shadows and a trail.
#include <utility>

#include "bench/backend_host.hpp"
#include "bench/must.hpp"
#include "bench/scenarios.hpp"
#include "bench/soak.hpp"

namespace sward::viewer {
namespace {

class DrawnSoak final : public SoakRenderer {
public:
    DrawnSoak(BackendHost& host, const HostShape& shape, const Wind& wind)
        : host_(host), shape_(shape), first_(shape.settings.render), wind_(wind) {}

    std::shared_ptr<Renderer> renderer() override { return host_.renderer(); }

    void draw(const Camera& camera) override {
        const Vec3d foot{camera.position.x, camera.position.y - eye_height + 0.3, camera.position.z};
        const gl::Trampler walker{std::exchange(foot_, foot), foot};
        HostFrame frame = frame_from(camera, shape_, wind_);
        frame.frame.time = static_cast<double>(++frames_) / 60;
        latest_ = frame.frame;
        frame.frame.tramplers = {&walker, 1};
        must(host_.draw(frame));
    }

    void catch_up() override { must(host_.catch_up(latest_)); }

    /// Through scatter on either processor, with either rasteriser.
    void vary(bool back) override {
        gl::RenderSettings& settings = shape_.settings.render;
        if (back) {
            settings = first_;
        } else if (++variations_ % 2 == 1) {
            settings.gpu_scatter = !settings.gpu_scatter;
        } else {
            const bool computes = settings.rasteriser == gl::Rasteriser::compute;
            settings.rasteriser = computes ? gl::Rasteriser::hardware : gl::Rasteriser::compute;
        }
        must(host_.set_settings(settings));
    }

    Holdings holdings() const override {
        const gl::BackendStats stats = host_.stats();
        return {{"resident", stats.resident},           {"instance_bytes", stats.instance_bytes},
                {"scratch_bytes", stats.scratch_bytes}, {"condition_bytes", stats.condition_bytes},
                {"cpu_copy_bytes", stats.staged_bytes}, {"gl_objects", stats.gl_objects}};
    }

    std::uint64_t frames() const { return frames_; }

private:
    BackendHost& host_;
    HostShape shape_;
    gl::RenderSettings first_;
    Wind wind_;
    gl::Frame latest_;
    Vec3d foot_;
    std::uint64_t frames_ = 0;
    std::uint64_t variations_ = 0;
};

Report soak_on(Result<std::unique_ptr<BackendHost>> (*make_host)(const HostShape&), const BenchOptions& options) {
    const HostShape shape = must(HostShape::create(options));
    const std::unique_ptr<BackendHost> host = must(make_host(shape));
    DefaultWorld world = must(DefaultWorld::open(options));
    world.settings = shape.settings.grass;
    must(host->set_looks(world.description));
    DrawnSoak renderer(*host, shape, world.description.wind);
    const SoakPlan plan{
        .ticks = options.length.value_or(shape.in_software ? 500 : 5000), .ticks_per_lap = 250, .ticks_per_change = 25};
    Report report = soak(options, world, plan, renderer);
    const std::uint64_t lost = host->stats().lost_patches;
    if (lost > 0) report.set_fault("the backend lost patches");
    return report.add("renderer", host->device())
        .add("size", std::to_string(shape.size.width) + "x" + std::to_string(shape.size.height))
        .add("quality", world.settings.quality)
        .add("frames", renderer.frames())
        .add("lost_patches", lost);
}

}  // namespace

Result<Report> bench_gl_soak(const BenchOptions& options) { return soak_on(make_gl_host, options); }

#ifdef SWARD_WITH_VULKAN
Result<Report> bench_vulkan_soak(const BenchOptions& options) { return soak_on(make_vulkan_host, options); }
#endif

}  // namespace sward::viewer
