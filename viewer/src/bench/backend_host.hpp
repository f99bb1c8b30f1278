// The least of a host that draws grass with shadows, in either graphics API, to time and soak the two alike.
#pragma once

#include <array>
#include <memory>
#include <string>

#include <sward/gpu/backend.hpp>
#include <sward/io/description.hpp>

#include "commands/bench.hpp"
#include "draw/matrices.hpp"
#include "stage/settings.hpp"
#include "world/camera.hpp"

namespace sward::viewer {

struct HostShape {
    /// As for the viewer on this machine's OpenGL.
    static Result<HostShape> create(const BenchOptions& options);

    FrameSize size;  ///< Of a target of half floats, with a depth of floats.
    int shadow_size = 0;
    ViewerSettings settings;
    bool in_software = false;
};

struct HostFrame {
    gl::Frame frame;
    gl::CameraView view;
    std::array<gl::CameraView, cascade_count> lights;
    gl::DrawOptions options;  ///< But for the shadows' texture.
};

HostFrame frame_from(const Camera& camera, const HostShape& shape, const Wind& wind);

struct HostCameras {
    gl::Camera main;
    std::array<gl::Camera, cascade_count> casters;
};

class BackendHost {
public:
    virtual ~BackendHost() = default;

    [[nodiscard]] virtual std::string device() const = 0;
    [[nodiscard]] virtual std::shared_ptr<Renderer> renderer() const = 0;
    [[nodiscard]] virtual gl::BackendStats stats() const = 0;
    [[nodiscard]] virtual const HostCameras& cameras() const = 0;
    virtual Status set_look(LookHandle handle, const Look& look) = 0;
    virtual Status set_settings(const gl::RenderSettings& settings) = 0;
    Status set_looks(const io::WorldDescription& world);

    /// Updates, and waits for the GPU and its counts.
    virtual Status catch_up(const gl::Frame& frame) = 0;
    /// Like a swap chain, it waits for the frame before last.
    virtual Status draw(HostFrame frame) = 0;
};

Result<std::unique_ptr<BackendHost>> make_gl_host(const HostShape& shape);
/// Only in a build with Vulkan.
Result<std::unique_ptr<BackendHost>> make_vulkan_host(const HostShape& shape);

}  // namespace sward::viewer
