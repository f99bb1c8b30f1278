#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <sward/gl/backend.hpp>

#include "draw/frame_renderer.hpp"
#include "stage/settings.hpp"
#include "world/world.hpp"

namespace sward::viewer {

struct StageOptions {
    std::function<gl::Proc(const char*)> get_proc_address;
    ViewerSettings settings;
    std::shared_ptr<Executor> executor;  ///< null for a thread pool of the stage's own
    std::shared_ptr<Profiler> profiler;
};

/// A world, the OpenGL backend and the frame renderer, wired together. It needs a current context, and no window.
///
///     stage->world().set_views(...);
///     stage->tick();
///     stage->renderer().draw(stage->frame(camera, size, time));
class Stage {
public:
    static Result<std::unique_ptr<Stage>> create(io::World loaded, const StageOptions& options);

    World& world() { return *world_; }
    const World& world() const { return *world_; }
    gl::Backend& grass() { return grass_; }
    FrameRenderer& renderer() { return *renderer_; }

    /// A refusal keeps the old world. The new one has no views yet.
    Status replace_world(io::World loaded);

    const ViewerSettings& settings() const { return settings_; }
    /// A refusal keeps the old ones.
    Status set_settings(const ViewerSettings& settings);

    /// Gives the world a view for the scope if that is up, and takes it away if not.
    Status aim(const Camera& camera, FrameSize size);

    /// Ticks the world, and tells the renderers what changed in it.
    Status tick();
    /// Makes `camera` the only view, and streams until all its grass is on the GPU. The wind stands at `time`.
    Result<SettleEnd> settle(const Camera& camera, double timeout_seconds = patience, double time = 0);
    /// The same for a picture of that size, with the scope and all the detail that its lens needs.
    Result<SettleEnd> settle_for_picture(const Camera& camera, FrameSize size, double time = 0);

    /// With the world's wind and the settings' field of view, and no tramplers, spheres or lines yet.
    Frame frame(const Camera& camera, FrameSize size, double time) const;

private:
    static constexpr double patience = 600;  ///< seconds

    Stage(gl::Backend grass, std::shared_ptr<Executor> executor)
        : executor_(std::move(executor)), grass_(std::move(grass)) {}

    Status pass_changes_on();

    ViewerSettings settings_;
    std::shared_ptr<Executor> executor_;
    std::shared_ptr<Profiler> profiler_;
    gl::Backend grass_;
    std::unique_ptr<World> world_;
    std::optional<FrameRenderer> renderer_;
    std::optional<std::uint64_t> look_changes_;  ///< the world's count when the looks were last read
    std::size_t looks_ = 0;
    io::Light light_;  ///< the world's when it was last read. The settings follow its changes.
};

}  // namespace sward::viewer
