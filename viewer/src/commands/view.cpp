#include "commands/view.hpp"

#include <chrono>
#include <csignal>
#include <cstdio>

#include <nlohmann/json.hpp>

#include "commands/render.hpp"
#include "tools/panels.hpp"
#include "tools/session.hpp"
#include "window/window.hpp"
#include "world/log.hpp"
#include "world/open.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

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
                                 .size = options.size,
                                 .camera = options.camera});
    if (written) {
        log_info("there is no display (" + reason + "), so one frame went to " + absolute(options.out).string());
    }
    return written;
}

void print_report(Session& session, const FrameTimes& times, double seconds) {
    constexpr const char* questions[] = {"", "close", "replace", "revert"};
    const Camera& camera = session.camera();
    const Stats& stats = session.world().system().stats();
    const nlohmann::ordered_json line = {
        {"frame", times.count},
        {"frame_ms", 1000 * seconds},
        {"tick_ms", stats.tick_ms},
        {"camera", {camera.position.x, camera.position.y, camera.position.z, camera.yaw, camera.pitch}},
        {"chunks", stats.chunks},
        {"builds", stats.builds},
        {"resident", stats.instances},
        {"drawn", session.stage().renderer().stats().grass.drawn},
        {"settled", session.world().idle()},
        {"tool", static_cast<int>(session.toolbox().tool)},
        {"balls", session.balls().size()},
        {"unsaved", session.document().editor().unsaved()},
        {"question", questions[static_cast<std::size_t>(session.question())]},
        {"problem", session.document().problem()}};
    std::puts(line.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace).c_str());
    std::fflush(stdout);
}

std::string title_of(const Document& document) {
    const std::string name = document.source().empty() ? "procedural world" : document.source().filename().string();
    return (document.editor().unsaved() ? "*" : "") + name + " - Sward";
}

Status draw(Session& session, FrameSize size) {
    const Frame frame = session.frame(size);
    if (size.width > 0 && size.height > 0) return session.stage().renderer().draw(frame);
    // A minimised window still takes the ticks' changes, or they would pile up.
    return session.stage().grass().update({.time = frame.time, .focus = frame.eye.position, .wind = frame.wind});
}

Status run_frames(Window& window, Session& session, bool report) {
    using Clock = std::chrono::steady_clock;
    std::signal(SIGINT, on_interrupt);
    FrameTimes times;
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
        if (report) print_report(session, times, seconds);
    }
    return {};
}

}  // namespace

Status run_view(const ViewOptions& options) {
    if (Status usable = check_save_path(options.save_as); !usable) return usable;
    const auto display = Display::connect();
    if (!display) return write_picture_instead(options, display.error().message);
    auto loaded = open_world_or_default(options.world);
    if (!loaded) return loaded.error();
    log_notes(*loaded);
    const auto window = Window::open(**display, {options.size.width, options.size.height});
    if (!window) return window.error();

    const std::string renderer = (*window)->renderer();
    const bool software = is_software(renderer);
    const auto settings = with_assignments(software ? software_settings() : ViewerSettings{}, options.settings);
    if (!settings) return settings.error();

    Session::Start start{options.world, loaded->files, options.save_as, options.camera};
    const auto stage = Stage::create(*std::move(loaded), {Window::get_proc_address, *settings});
    if (!stage) return stage.error();
    Session session(**stage, std::move(start));
    if (software) {
        session.tell(
            renderer + " is a software renderer, so the quality starts low; the Settings tab or --set raises it", 15);
    } else {
        log_info("drawing with " + renderer);
    }
    return run_frames(**window, session, options.report);
}

}  // namespace sward::viewer
