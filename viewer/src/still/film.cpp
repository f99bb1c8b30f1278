#include "still/film.hpp"

#include <string>
#include <utility>
#include <vector>

#include "still/trail.hpp"
#include "world/timed_strokes.hpp"

namespace sward::viewer {
namespace {

Status set_fov(Stage& stage, double fov) {
    ViewerSettings settings = stage.settings();
    const auto degrees = static_cast<float>(fov);
    return std::exchange(settings.view.fov, degrees) == degrees ? Status{} : stage.set_settings(settings);
}

/// Streams until all the grass in range is shown, or as much of it as the memory budget allows.
Result<SettleEnd> grow_grass(Stage& stage, const Camera& camera, FrameSize size, double time) {
    Result<SettleEnd> end = stage.settle_for_picture(camera, size, time);
    if (!end || *end == SettleEnd::settled || *end == SettleEnd::over_budget) return end;
    return Error{std::string("the grass didn't finish growing: ") + name_of(*end), ErrorKind::failed};
}

}  // namespace

Status film(Stage& stage, const CameraPath& path, const FilmOptions& options,
            const std::function<Status(FilmedFrame)>& take) {
    World& world = stage.world();
    Editor editor(world);
    std::vector<Sphere> balls;
    double last_time = 0;
    double last_seconds = -1;
    for (std::uint32_t index = 0; index < options.frames; ++index) {
        const double seconds = index / options.fps;
        const double time = options.time + seconds;
        if (Status aged = world.pass_time(time - last_time); !aged) return aged;
        if (Status made = options.strokes ? play_strokes(world, editor, last_seconds, seconds) : Status{}; !made)
            return made;

        const auto [camera, fov] = path.at(index > 0 ? index / (options.frames - 1.0) : 0, world.ground());
        if (Status set = set_fov(stage, fov); !set) return set;
        // At the last frame's time, so that motion vectors hold the wind's whole step.
        const Result<SettleEnd> end = grow_grass(stage, camera, options.size, last_time);
        if (!end) return end.error();

        Frame frame = stage.frame(camera, options.size, time);
        if (index == 0 && !options.trail.empty()) {
            const Result<Sphere> ball = roll_ball(stage, options.trail, frame);
            if (!ball) return ball.error();
            balls.push_back(*ball);
        }
        frame.spheres = balls;
        Result<Picture> picture = stage.renderer().capture(frame);
        if (!picture) return picture.error();
        if (Status taken = take({index, camera, *end, *std::move(picture)}); !taken) return taken;
        last_time = time;
        last_seconds = seconds;
    }
    return {};
}

}  // namespace sward::viewer
