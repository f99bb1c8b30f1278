#include "commands/render.hpp"

#include <functional>
#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/progress.hpp"
#include "headless_context.hpp"
#include "stage/light.hpp"
#include "stage/stage.hpp"
#include "still/film.hpp"
#include "still/frame_names.hpp"
#include "still/png_file.hpp"
#include "world/log.hpp"
#include "world/open.hpp"
#include "world/start_camera.hpp"
#include "world/text.hpp"
#include "world/timed_strokes.hpp"

namespace sward::viewer {
namespace {

/// Its height, if the camera is under it.
std::optional<double> ground_above(const Ground& ground, const Camera& camera) {
    const Vec2d plan = plan_of(camera.position);
    const double height = ground.height_at(plan);
    return ground.quad_at(plan) && camera.position.y < height ? std::optional(height) : std::nullopt;
}

/// The files to write, none of which is one that the world was read from.
Result<std::function<std::filesystem::path(std::uint32_t index)>> plan_files(const RenderOptions& options,
                                                                             const io::World& world) {
    const Result<FrameNames> names = FrameNames::parse(options.out);
    if (options.frames && !names) return Error{"--out " + names.error().message};
    const std::function file_of = [names, &options](std::uint32_t index) {
        return options.frames ? names->of(index + 1) : options.out;
    };
    for (std::uint32_t index = 0; index < options.frames.value_or(1); ++index) {
        if (Status usable = check_png_path(file_of(index), world.files); !usable)
            return Error{"--out " + usable.error().message};
    }
    return file_of;
}

/// Those that `--camera` gives. Without it a shot passes all the world's, and a still is taken from the start.
Result<std::vector<Viewpoint>> plan_stops(const RenderOptions& options, const io::World& world, double fov) {
    std::vector<CameraChoice> choices = options.cameras;
    const io::Shot& shot = world.description.shot;
    if (choices.empty() && options.frames) choices.assign(shot.cameras.begin(), shot.cameras.end());
    const Ground ground{world.terrain, world.edits};
    std::vector<Viewpoint> stops;
    for (const CameraChoice& choice : choices) {
        Result<io::NamedCamera> camera = find_camera(shot, choice);
        if (!camera) return camera.error();
        if (sets_fov(options.settings)) camera->fov.reset();
        stops.push_back(viewpoint_of(*camera, ground, fov));
        const std::optional<double> above = ground_above(ground, stops.back().camera);
        if (!options.frames || !above) continue;
        const std::string which = camera->name.empty() ? "--camera number " + std::to_string(stops.size())
                                                       : "the camera '" + camera->name + "'";
        return Error{which + formatted(" is under the ground, whose height there is %.2f", *above)};
    }
    if (stops.empty()) stops.push_back({start_camera(world.description, ground), fov});
    return stops;
}

/// Says what a shot's pictures lack, or will be mixed up with.
void warn_of_loose_ends(const FilmOptions& film, const World& world, const std::filesystem::path& next_file) {
    const double length = (film.frames - 1) / film.fps;
    const std::vector<io::TimedStroke>& strokes = world.description().shot.strokes;
    for (std::size_t i = 0; i < strokes.size(); ++i) {
        for (const std::string& flaw : flaws_of(strokes[i], world.ground().terrain, length, 1 / film.fps))
            log_warning(formatted("[[strokes]] number %zu ", i + 1) + flaw);
    }
    if (std::error_code unreadable; exists(next_file, unreadable))
        log_warning(next_file.string() + " is left from a longer shot, and an encoder would take it too");
}

/// Says why a picture may be emptier than was expected.
void warn_of_surprises(Stage& stage, const Camera& camera) {
    const gl::CameraStats drawn = stage.renderer().stats().grass;
    if (const std::optional<double> above = ground_above(stage.world().ground(), camera)) {
        log_warning("the camera is under the ground, whose height there is " + std::to_string(*above));
    } else if (drawn.drawn == 0 && stage.settings().draw.grass) {
        log_warning("no grass is in view");
    }
    if (drawn.dropped > 0) log_warning(std::to_string(drawn.dropped) + " plants in view are beyond render.max_drawn");
}

}  // namespace

Status run_render(const RenderOptions& options) {
    if (!options.frames && options.fps) return Error{"--fps needs --frames"};
    if (!options.frames && options.cameras.size() > 1)
        return Error{"--camera is given more than once, which needs --frames"};
    Result<io::World> world =
        in_assigned_season(open_world_or_default(options.world, options.preset), options.settings);
    if (!world) return world.error();
    Result<ViewerSettings> settings = with_assignments(with_light({}, world->description.light), options.settings);
    if (!settings) return settings.error();
    // A timing would make the picture depend on what else the machine is doing.
    if (settings->render.rasteriser == gl::Rasteriser::automatic) settings->render.rasteriser = gl::Rasteriser::compute;
    const auto file_of = plan_files(options, *world);
    if (!file_of) return file_of.error();
    const Result<std::vector<Viewpoint>> stops = plan_stops(options, *world, settings->view.fov);
    if (!stops) return stops.error();
    log_notes(*world);

    const Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context) return context.error();
    const Result<std::unique_ptr<Stage>> made =
        Stage::create(*std::move(world), {gl::HeadlessContext::get_proc_address, *settings});
    if (!made) return made.error();
    Stage& stage = **made;

    const FilmOptions shot{.size = {options.size.width, options.size.height},
                           .frames = options.frames.value_or(1),
                           .fps = options.fps.value_or(FilmOptions{}.fps),
                           .time = options.time,
                           .strokes = options.frames.has_value(),
                           .trail = options.trail};
    Camera camera;
    SettleEnd end = SettleEnd::settled;
    PngWriter writer;
    std::optional<Progress> progress(std::in_place, "rendering");
    Status filmed = film(stage, CameraPath(*stops, stage.world().ground()), shot, [&](FilmedFrame frame) {
        camera = frame.camera;
        if (frame.streaming != SettleEnd::settled) end = frame.streaming;
        if (shot.frames > 1) progress->update((frame.index + 1.0) / shot.frames);
        return writer.add((*file_of)(frame.index), std::move(frame.picture));
    });
    if (filmed) filmed = writer.finish();
    progress.reset();
    if (!filmed) return filmed;
    if (end == SettleEnd::over_budget)
        log_warning("the farthest grass is missing, because it doesn't fit in grass.memory_budget_mb");
    warn_of_surprises(stage, camera);
    if (options.frames) warn_of_loose_ends(shot, stage.world(), (*file_of)(shot.frames));
    if (!options.frames && FrameNames::parse(options.out)) log_warning("without --frames, --out is a plain name");

    const FrameStats frame = stage.renderer().stats();
    const gl::BackendStats held = stage.grass().stats();
    nlohmann::ordered_json report = {
        {"out", options.out.string()},
        {"size", {options.size.width, options.size.height}},
        {"camera", {camera.position.x, camera.position.y, camera.position.z, camera.yaw, camera.pitch}},
        {"renderer", context->renderer()},
        {"streaming", name_of(end)},
        {"resident", held.resident},
        {"drawn", frame.grass.drawn},
        {"shadow_casters", frame.grass_shadows.drawn},
        {"grass_triangles", frame.grass.triangles},
        {"terrain_triangles", frame.terrain_triangles},
        {"instance_bytes", held.instance_bytes}};
    if (options.frames) report.update({{"frames", shot.frames}, {"fps", shot.fps}});
    std::cout << report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    return {};
}

}  // namespace sward::viewer
