#include "commands/render.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "headless_context.hpp"
#include "stage/light.hpp"
#include "stage/stage.hpp"
#include "still/png_file.hpp"
#include "still/trail.hpp"
#include "world/log.hpp"
#include "world/open.hpp"
#include "world/start_camera.hpp"

namespace sward::viewer {
namespace {

/// Streams until all the grass in range is shown, or as much of it as the memory budget allows.
Result<SettleEnd> grow_grass(Stage& stage, const Camera& camera, FrameSize size) {
    Result<SettleEnd> end = stage.settle_for_picture(camera, size);
    if (!end || *end == SettleEnd::settled) return end;
    if (*end != SettleEnd::over_budget) {
        return Error{std::string("the grass didn't finish growing: ") + name_of(*end), ErrorKind::failed};
    }
    log_warning("the farthest grass is missing, because it doesn't fit in grass.memory_budget_mb");
    return end;
}

Result<Picture> take_picture(Stage& stage, const Camera& camera, const RenderOptions& options) {
    Frame frame = stage.frame(camera, {options.size.width, options.size.height}, options.time);
    if (options.trail.empty()) return stage.renderer().capture(frame);
    const Result<Sphere> ball = roll_ball(stage, options.trail, frame);
    if (!ball) return ball.error();
    frame.spheres = {&*ball, 1};
    return stage.renderer().capture(frame);
}

/// Says why a picture may be emptier than was expected.
void warn_of_surprises(Stage& stage, const Camera& camera) {
    const gl::CameraStats drawn = stage.renderer().stats().grass;
    const Ground& ground = stage.world().ground();
    const Vec2d plan{camera.position.x, camera.position.z};
    if (ground.quad_at(plan) && camera.position.y < ground.height_at(plan)) {
        log_warning("the camera is under the ground, whose height there is " + std::to_string(ground.height_at(plan)));
    } else if (drawn.drawn == 0 && stage.settings().draw.grass) {
        log_warning("no grass is in view");
    }
    if (drawn.dropped > 0) log_warning(std::to_string(drawn.dropped) + " plants in view are beyond render.max_drawn");
}

}  // namespace

Status run_render(const RenderOptions& options) {
    Result<io::World> world =
        in_assigned_season(open_world_or_default(options.world, options.preset), options.settings);
    if (!world) return world.error();
    Result<ViewerSettings> settings = with_assignments(with_light({}, world->description.light), options.settings);
    if (!settings) return settings.error();
    // A timing would make the picture depend on what else the machine is doing.
    if (settings->render.rasteriser == gl::Rasteriser::automatic) settings->render.rasteriser = gl::Rasteriser::compute;
    if (Status usable = check_png_path(options.out, world->files); !usable)
        return Error{"--out " + usable.error().message};
    if (options.cameras.size() > 1) return Error{"--camera: one frame takes one camera"};
    std::optional<Camera> chosen;
    if (!options.cameras.empty()) {
        const Result<io::NamedCamera> found = find_camera(world->description.shot, options.cameras[0]);
        if (!found) return found.error();
        const Viewpoint viewpoint = viewpoint_of(*found, {world->terrain, world->edits}, settings->view.fov);
        chosen = viewpoint.camera;
        if (!sets_fov(options.settings)) settings->view.fov = static_cast<float>(viewpoint.fov);
    }
    log_notes(*world);

    const Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context) return context.error();
    const Result<std::unique_ptr<Stage>> made =
        Stage::create(*std::move(world), {gl::HeadlessContext::get_proc_address, *settings});
    if (!made) return made.error();
    Stage& stage = **made;

    if (const Status aged = stage.world().pass_time(options.time); !aged) return aged;
    const Camera camera = chosen ? *chosen : start_camera(stage.world().description(), stage.world().ground());
    const Result<SettleEnd> end = grow_grass(stage, camera, {options.size.width, options.size.height});
    if (!end) return end.error();
    const Result<Picture> picture = take_picture(stage, camera, options);
    if (!picture) return picture.error();
    if (Status written = write_png(options.out, *picture); !written) return written;
    warn_of_surprises(stage, camera);

    const FrameStats frame = stage.renderer().stats();
    const gl::BackendStats held = stage.grass().stats();
    const nlohmann::ordered_json report = {
        {"out", options.out.string()},
        {"size", {options.size.width, options.size.height}},
        {"camera", {camera.position.x, camera.position.y, camera.position.z, camera.yaw, camera.pitch}},
        {"renderer", context->renderer()},
        {"streaming", name_of(*end)},
        {"resident", held.resident},
        {"drawn", frame.grass.drawn},
        {"shadow_casters", frame.grass_shadows.drawn},
        {"grass_triangles", frame.grass.triangles},
        {"terrain_triangles", frame.terrain_triangles},
        {"instance_bytes", held.instance_bytes}};
    std::cout << report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    return {};
}

}  // namespace sward::viewer
