// The viewer's world, drawn as the viewer draws it but with no window, for the scenarios that need a GPU.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "bench/headless.hpp"
#include "bench/report.hpp"
#include "bench/zone_times.hpp"
#include "commands/bench.hpp"
#include "stage/stage.hpp"

namespace sward::viewer {

class GpuScene {
public:
    /// The default world, with GPU timers on, settled around its start camera. `change` may alter the world first.
    static Result<std::unique_ptr<GpuScene>> create(const BenchOptions& options,
                                                    const std::function<void(io::WorldDescription&)>& change = {});

    Stage& stage() { return *stage_; }
    ZoneTimes& zones() { return *zones_; }
    const Camera& start() const { return start_; }
    FrameSize size() const { return size_; }
    /// At eye height, that many metres further on.
    Camera on_foot(const Camera& camera, double metres = 0) const;

    /// The length that was asked for, or else the one that suits this renderer.
    std::uint64_t length(std::uint64_t on_a_gpu, std::uint64_t in_software) const;
    /// Starts a report with the renderer and the picture's size, which is 1080p except in software.
    Report report() const;

    /// Changes the settings, and streams until the grass around `camera` is all there.
    Status settle(const Camera& camera, const std::function<void(ViewerSettings&)>& change = {});
    /// Stands still until spare memory has been given back.
    Result<gl::BackendStats> rest(const Camera& camera);

    /// Draws one frame at 60 a second of the world's time. Like a swap chain, it waits for the frame before last.
    Status draw(const Camera& camera);

private:
    GpuScene(gl::HeadlessContext context, std::optional<std::uint64_t> length);

    gl::HeadlessContext context_;
    std::optional<std::uint64_t> length_;
    FrameSize size_;
    Gl gl_ = load_headless_gl();
    Texture picture_;
    Framebuffer framebuffer_;
    FramesInFlight frames_;
    std::shared_ptr<ZoneTimes> zones_ = std::make_shared<ZoneTimes>();
    std::unique_ptr<Stage> stage_;
    Camera start_;
};

}  // namespace sward::viewer
