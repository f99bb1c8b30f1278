#include "commands/view.hpp"

#include <chrono>
#include <cinttypes>
#include <csignal>
#include <cstdio>

#include <nlohmann/json.hpp>

#include "commands/render.hpp"
#include "stage/light.hpp"
#include "tools/panels.hpp"
#include "tools/session.hpp"
#include "window/window.hpp"
#include "world/log.hpp"
#include "world/open.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

/// A software renderer's time goes mostly by the pixel.
constexpr PictureSize software_window{960, 560};

volatile std::sig_atomic_t interrupted = 0;

/// The first Ctrl+C in the terminal closes the window as its button does, so unsaved edits are asked about.
void on_interrupt(int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
}

bool is_software(const std::string& renderer) {
    return renderer.find("llvmpipe") != std::string::npos || renderer.find("softpipe") != std::string::npos;
}

/// Now, and not after an hour's work.
Status check_save_path(const std::filesystem::path& path) {
    if (path.empty()) return {};
    const std::string flag = "--save-as " + path.string();
    if (lower_case(path.extension().string()) != ".toml") return Error{flag + ": a world file's name ends in .toml"};
    std::error_code unreadable;
    if (!is_directory(absolute(path).parent_path(), unreadable)) return Error{flag + ": there is no such folder"};
    return {};
}

Status write_picture_instead(const ViewOptions& options, const std::string& reason) {
    Status written = run_render({.world = options.world,
                                 .settings = options.settings,
                                 .out = options.out,
                                 .size = options.size.value_or(PictureSize{}),
                                 .cameras = options.camera ? std::vector{*options.camera} : std::vector<CameraChoice>{},
                                 .preset = options.preset});
    if (written) {
        log_info("there is no display (" + reason + "), so one frame went to " + absolute(options.out).string());
    }
    return written;
}

/// Prints a line of JSON for each frame, so that a script can follow the window.
class Reporter {
public:
    void print(Session& session, const FrameTimes& times, double seconds) {
        constexpr const char* questions[] = {"", "close", "replace", "revert"};
        const Camera& camera = session.camera();
        const Stats& stats = session.world().system().stats();
        const Vec2d corner{reach * std::round(camera.position.x / reach),
                           reach * std::round(camera.position.z / reach)};
        const Rect region = square_around(corner, reach);
        const Json line = {
            {"frame", times.count},
            {"frame_ms", 1000 * seconds},
            {"tick_ms", stats.tick_ms},
            {"camera", {camera.position.x, camera.position.y, camera.position.z, camera.yaw, camera.pitch}},
            {"chunks", stats.chunks},
            {"builds", stats.builds},
            {"resident", stats.instances},
            {"drawn", session.stage().renderer().stats().grass.drawn},
            {"settled", session.world().idle()},
            {"region", {region.min.x, region.min.z, region.max.x, region.max.z}},
            {"digest", digest_of(session, corner)},
            {"tool", static_cast<int>(session.toolbox().tool)},
            {"balls", session.balls().size()},
            {"cameras", session.world().description().shot.cameras.size()},
            {"unsaved", session.document().editor().unsaved()},
            {"question", questions[static_cast<std::size_t>(session.question())]},
            {"problem", session.document().problem()}};
        std::puts(line.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
        std::fflush(stdout);
    }

private:
    using Json = nlohmann::ordered_json;
    static constexpr double reach = 16;

    /// Null until the world has settled. It takes a scatter, so it is kept while nothing is built.
    Json digest_of(const Session& session, Vec2d centre) {
        const System& system = session.world().system();
        const std::pair state{centre, system.stats().builds};
        if (std::exchange(digested_, state) != state || !session.world().idle()) digest_ = nullptr;
        if (!digest_.is_null() || !session.world().idle()) return digest_;

        const auto plants = system.plants_in(RotatedBox{centre, {reach + 1, reach + 1}});
        if (!plants) return nullptr;
        Digest digest;
        for (const Plant& plant : *plants) {
            if (square_around(centre, reach).contains(plan_of(plant.position))) digest.add(plant);
        }
        return digest_ = formatted("%016" PRIx64, digest.value());
    }

    std::pair<Vec2d, std::uint64_t> digested_;
    Json digest_;
};

std::string title_of(const Document& document) {
    const std::string name = document.source().empty() ? "procedural world" : document.source().filename().string();
    return (document.editor().unsaved() ? "*" : "") + name + " - Sward";
}

Status draw(Session& session, FrameSize size) {
    const Frame frame = session.frame(size);
    if (size.width > 0 && size.height > 0) return session.stage().renderer().draw(frame);
    // A minimised window still takes the ticks' changes, or they would pile up.
    return session.stage().grass().update({.time = frame.time, .focus = frame.camera.position, .wind = frame.wind});
}

Status run_frames(Window& window, Session& session, bool report) {
    using Clock = std::chrono::steady_clock;
    std::signal(SIGINT, on_interrupt);
    FrameTimes times;
    Reporter reporter;
    double seconds = 0;
    for (auto start = Clock::now(); !session.finished();) {
        Input input = window.begin_frame(session.toolbox().tool == Tool::look);
        if (interrupted != 0) {
            interrupted = 0;
            input.actions.push_back(Action::quit);
        }
        session.handle(input, seconds);
        show_panels(session, times);
        session.tick();
        // A frame that can't be drawn must not cost the user their edits.
        if (Status drawn = draw(session, window.size()); !drawn) {
            if (times.count == 0) return drawn;
            session.report(drawn);
        }
        window.set_title(title_of(session.document()));
        window.set_vsync(session.settings().view.vsync);
        window.end_frame();

        const auto end = Clock::now();
        seconds = std::chrono::duration<double>(end - std::exchange(start, end)).count();
        times.add(1000 * seconds, session.world().system().stats().tick_ms);
        if (report) reporter.print(session, times, seconds);
    }
    return {};
}

}  // namespace

Status run_view(const ViewOptions& options) {
    if (Status usable = check_save_path(options.save_as); !usable) return usable;
    const auto display = Display::connect();
    if (!display) return write_picture_instead(options, display.error().message);
    auto loaded = in_assigned_season(open_world_or_default(options.world, options.preset), options.settings);
    if (!loaded) return loaded.error();
    std::optional<Viewpoint> chosen;
    if (options.camera) {
        const Result<io::NamedCamera> found = find_camera(loaded->description.shot, *options.camera);
        if (!found) return found.error();
        chosen = viewpoint_of(*found, {loaded->terrain, loaded->edits}, ViewSettings{}.fov);
    }
    const std::vector<std::string> notes = loaded->notes;
    const auto window = Window::open(**display);
    if (!window) return window.error();

    const std::string renderer = (*window)->renderer();
    const bool software = is_software(renderer);
    ViewerSettings defaults = software ? software_settings() : ViewerSettings{};
    if (chosen) defaults.view.fov = static_cast<float>(chosen->fov);
    const PictureSize usual = software ? software_window : PictureSize{};
    const FrameSize size = options.size ? FrameSize{options.size->width, options.size->height}
                                        : (*window)->enlarged({usual.width, usual.height});
    if (software && !options.size) {
        const float growth = static_cast<float>(size.width) / static_cast<float>(usual.width);
        defaults.draw.resolution = std::max(0.25F, defaults.draw.resolution / growth);
    }
    const auto settings = with_assignments(with_light(defaults, loaded->description.light), options.settings);
    if (!settings) return settings.error();

    Session::Start start{options.world, loaded->files, options.save_as, std::nullopt, options.preset};
    if (chosen) start.camera = chosen->camera;
    const auto stage = Stage::create(*std::move(loaded), {Window::get_proc_address, *settings});
    if (!stage) return stage.error();
    Session session(**stage, std::move(start));
    (*window)->show(size);
    if (software) {
        session.note(renderer +
                     " is a software renderer, so the grass starts thin and the picture coarse. The Scene tab raises "
                     "the quality.");
    } else {
        log_info("drawing with " + renderer);
    }
    for (const std::string& note : notes) session.note(note);
    return run_frames(**window, session, options.report);
}

}  // namespace sward::viewer
