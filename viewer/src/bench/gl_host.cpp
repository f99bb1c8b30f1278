#include <sward/gl/backend.hpp>

#include "bench/backend_host.hpp"
#include "bench/headless.hpp"

namespace sward::viewer {
namespace {

class GlHost final : public BackendHost {
public:
    GlHost(gl::HeadlessContext context, gl::Backend backend, const HostShape& shape)
        : context_(std::move(context)), backend_(std::move(backend)), shape_(shape) {
        colour_ = make_texture(gl_, {GL_TEXTURE_2D, GL_RGBA16F, shape.size.width, shape.size.height});
        depth_ = make_texture(gl_, {GL_TEXTURE_2D, GL_DEPTH_COMPONENT32F, shape.size.width, shape.size.height});
        maps_ = make_texture(
            gl_, {GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT16, shape.shadow_size, shape.shadow_size, cascade_count});
        target_ = make_framebuffer(gl_, colour_.name(), depth_.name());
        for (std::size_t i = 0; i < cascades_.size(); ++i) {
            cascades_[i] = make_framebuffer(gl_, 0);
            gl_.NamedFramebufferTextureLayer(cascades_[i].name(), GL_DEPTH_ATTACHMENT, maps_.name(), 0,
                                             static_cast<GLint>(i));
        }
        gl_.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
        gl_.ClearDepth(0);
    }

    std::string device() const override { return context_.renderer(); }
    std::shared_ptr<Renderer> renderer() const override { return backend_.renderer(); }
    gl::BackendStats stats() const override { return backend_.stats(); }
    const HostCameras& cameras() const override { return cameras_; }
    Status set_look(LookHandle handle, const Look& look) override { return backend_.set_look(handle, look); }
    Status set_settings(const gl::RenderSettings& settings) override { return backend_.set_settings(settings); }

    Status catch_up(const gl::Frame& frame) override {
        const Status updated = backend_.update(frame);
        return updated ? backend_.finish() : updated;
    }

    Status draw(HostFrame frame) override {
        frames_.begin(gl_);
        Status status = backend_.update(frame.frame);
        if (status) status = backend_.cull(cameras_.main, frame.view);
        for (std::size_t i = 0; status && i < cascades_.size(); ++i) {
            begin(cascades_[i], {shape_.shadow_size, shape_.shadow_size});
            status = backend_.cull_shadow(cameras_.casters[i], frame.lights[i], cameras_.main);
            if (status) status = backend_.draw(cameras_.casters[i], {.pass = gl::Pass::depth});
        }
        begin(target_, shape_.size);
        frame.options.shadows.texture = maps_.name();
        if (status) status = backend_.draw(cameras_.main, frame.options);
        frames_.end(gl_);
        return status;
    }

private:
    void begin(const Framebuffer& framebuffer, FrameSize size) const {
        gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
        gl_.Viewport(0, 0, size.width, size.height);
        gl_.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    }

    gl::HeadlessContext context_;
    gl::Backend backend_;
    HostCameras cameras_;
    HostShape shape_;
    Gl gl_ = load_headless_gl();
    Texture colour_;
    Texture depth_;
    Texture maps_;
    Framebuffer target_;
    std::array<Framebuffer, cascade_count> cascades_;
    FramesInFlight frames_;
};

}  // namespace

Result<std::unique_ptr<BackendHost>> make_gl_host(const HostShape& shape) {
    Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context) return context.error();
    auto backend = gl::Backend::create(
        {.get_proc_address = gl::HeadlessContext::get_proc_address, .settings = shape.settings.render});
    if (!backend) return backend.error();
    return std::unique_ptr<BackendHost>(std::make_unique<GlHost>(std::move(*context), std::move(*backend), shape));
}

}  // namespace sward::viewer
