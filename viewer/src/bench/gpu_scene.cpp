#include "bench/gpu_scene.hpp"

#include <utility>

#include "bench/host.hpp"
#include "world/motion.hpp"
#include "world/open.hpp"
#include "world/start_camera.hpp"

namespace sward::viewer {

GpuScene::GpuScene(gl::HeadlessContext context, std::optional<std::uint64_t> length)
    : context_(std::move(context)), length_(length), size_(bench_size(context_)) {}

Result<std::unique_ptr<GpuScene>> GpuScene::create(const BenchOptions& options,
                                                   const std::function<void(io::WorldDescription&)>& change) {
    Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context) return context.error();
    std::unique_ptr<GpuScene> scene(new GpuScene(*std::move(context), options.length));
    scene->picture_ =
        make_texture(scene->gl_, {.format = GL_RGBA8, .width = scene->size_.width, .height = scene->size_.height});
    scene->framebuffer_ = make_framebuffer(scene->gl_, scene->picture_.name());

    const Result<ViewerSettings> settings = bench_settings(scene->context_, options);
    if (!settings) return settings.error();
    Result<io::World> world = open_world_or_default({});
    if (!world) return world.error();
    scene->start_ = start_camera(world->description, {world->terrain, world->edits});
    if (change) {
        change(world->description);
        world = io::load_world(world->description, world_options());
        if (!world) return world.error();
    }
    auto stage =
        Stage::create(*std::move(world), {gl::HeadlessContext::get_proc_address, *settings, nullptr, scene->zones_});
    if (!stage) return stage.error();
    scene->stage_ = *std::move(stage);
    if (Status settled = scene->settle(scene->start_); !settled) return settled.error();
    return scene;
}

Camera GpuScene::on_foot(const Camera& camera, double metres) const {
    return steer(camera, {.forward = 1, .speed = metres, .walking = true}, stage_->world().ground(), 1);
}

std::uint64_t GpuScene::length(std::uint64_t on_a_gpu, std::uint64_t in_software) const {
    return length_.value_or(context_.is_software() ? in_software : on_a_gpu);
}

Report GpuScene::report() const {
    return Report()
        .add("renderer", context_.renderer())
        .add("size", std::to_string(size_.width) + "x" + std::to_string(size_.height))
        .add("quality", stage_->settings().grass.quality);
}

Status GpuScene::settle(const Camera& camera, const std::function<void(ViewerSettings&)>& change) {
    if (change) {
        ViewerSettings settings = stage_->settings();
        change(settings);
        if (Status set = stage_->set_settings(settings); !set) return set;
    }
    return require_settled(stage_->settle_for_picture(camera, size_));
}

Result<gl::BackendStats> GpuScene::rest(const Camera& camera) {
    Status status = settle(camera);
    if (status) status = draw(camera);
    for (int frame = 0; status && frame < 120; ++frame) {
        status = stage_->tick();
        if (status) status = stage_->grass().update({.focus = camera.position});
        if (status) status = stage_->grass().finish();
    }
    if (!status) return status.error();
    return stage_->grass().stats();
}

Status GpuScene::draw(const Camera& camera) {
    frames_.begin(gl_);
    const Frame frame = stage_->frame(camera, size_, static_cast<double>(frames_.ended()) / 60);
    Status status = stage_->renderer().draw(frame, framebuffer_.name());
    frames_.end(gl_);
    return status;
}

}  // namespace sward::viewer
