// The picture tests' backend, when it is Vulkan's.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "sward/vulkan/backend.hpp"

namespace sward::testing {

using vulkan::BackendOptions;

class GpuTest : public ::testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;
};

/// A vulkan::Backend with the calls of a gl::Backend. It records into the test's command buffer, draws into the target
/// that was begun last, and turns clip depth from -1 into Vulkan's.
class Backend {
public:
    static Result<Backend> create(const BackendOptions& options);
    Backend(Backend&&) noexcept = default;
    Backend& operator=(Backend&&) noexcept = default;
    ~Backend();

    vulkan::Backend& native() { return *native_; }

    std::shared_ptr<Renderer> renderer() const { return native_->renderer(); }
    Result<gl::AddedGround> add_ground(const gl::GroundTransform& transform = {}) {
        return native_->add_ground(transform);
    }
    Status remove_ground(gl::GroundId ground) { return native_->remove_ground(ground); }
    Status set_look(LookHandle handle, const Look& look) { return native_->set_look(handle, look); }
    void remove_look(LookHandle handle) { native_->remove_look(handle); }
    gl::RenderSettings settings() const { return native_->settings(); }
    Status set_settings(const gl::RenderSettings& settings) { return native_->set_settings(settings); }
    Result<gl::Shading> add_shading(std::string_view glsl) { return native_->add_shading(glsl); }
    Result<gl::Shading> add_shading_with(std::string_view glsl, const gl::ShadingOptions& options) {
        return native_->add_shading(glsl, options);
    }
    void remove_shading(gl::Shading shading) { native_->remove_shading(shading); }
    Status set_plant_hooks(std::string_view glsl, float reach = 0) { return native_->set_plant_hooks(glsl, reach); }
    gl::BackendStats stats() const { return native_->stats(); }
    std::array<float, 12> gusts(const Vec3d& origin) const { return native_->gusts(origin); }

    Status update(gl::Frame frame);
    Status cull(gl::Camera& camera, const gl::CameraView& view);
    Status cull_shadow(gl::Camera& camera, const gl::CameraView& view, const gl::Camera& parent);
    Status cull_shadow_ahead(gl::Camera& camera, const gl::CameraView& view, const gl::CameraView& parent_view);
    Status draw(const gl::Camera& camera, gl::DrawOptions options = {});
    Status finish();

private:
    explicit Backend(vulkan::Backend native) : native_(std::make_unique<vulkan::Backend>(std::move(native))) {}

    /// The backend's number for one of the test's textures, which is made ready to sample.
    std::uint32_t texture_of(std::uint32_t texture);
    gl::CameraView adapted(gl::CameraView view);

    std::unique_ptr<vulkan::Backend> native_;
};

}  // namespace sward::testing
