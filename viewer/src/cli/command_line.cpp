#include "cli/command_line.hpp"

#include <cstdio>
#include <exception>
#include <functional>
#include <new>
#include <string>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <sward/presets.hpp>

#include "cli/values.hpp"
#include "commands/bench.hpp"
#include "commands/check.hpp"
#include "commands/export_terrain.hpp"
#include "commands/init.hpp"
#include "commands/query.hpp"
#include "commands/render.hpp"
#include "commands/scatter.hpp"
#include "commands/settings.hpp"
#include "commands/view.hpp"
#include "stage/settings.hpp"
#include "world/log.hpp"

namespace sward::viewer {
namespace {

constexpr const char* camera_type = "NAME|X,Y,Z,YAW,PITCH";
constexpr const char* camera_help =
    "One of the world's, or metres and degrees; Y may be ground+1.7, and yaw 0 looks along -z (eye height over grass)";

/// Declares one subcommand's flags. Every value arrives as text, so that our own parsers word the errors.
class Flags {
public:
    Flags(CLI::App& program, const char* name, const char* description, Assignments& settings)
        : command_(program.add_subcommand(name, description)), settings_(&settings) {
        each("--set", "NAME=VALUE", "Change a setting; `sward settings` lists them",
             [&settings](const auto& text) { settings.push_back(checked("--set", parse_assignment(text))); });
    }

    CLI::Option* text(const char* name, const char* type, const char* help,
                      const std::function<void(const std::string&)>& take) {
        return command_->add_option_function<std::string>(name, take, help)->type_name(type);
    }

    /// For a flag that may be repeated.
    void each(const char* name, const char* type, const char* help, std::function<void(const std::string&)> take) {
        const auto take_all = [take = std::move(take)](const std::vector<std::string>& texts) {
            for (const auto& text : texts) take(text);
        };
        command_->add_option_function<std::vector<std::string>>(name, take_all, help)
            ->type_name(type)
            ->allow_extra_args(false);
    }

    template <class Target, class Value>
    CLI::Option* value(const char* name, const char* type, const char* help, Target& target,
                       Result<Value> (*parse)(std::string_view)) {
        return text(name, type, help,
                    [name, &target, parse](const auto& text) { target = checked(name, parse(text)); });
    }

    CLI::Option* file(const char* name, const char* help, std::filesystem::path& target) {
        return value(name, "FILE", help, target, parse_file_name);
    }

    void toggle(const char* name, const char* help, bool& target) { command_->add_flag(name, target, help); }

    CLI::Option* world(std::filesystem::path& target) {
        return file("WORLD", "A world file or a bare heightmap; without one, the procedural world", target);
    }

    void preset(std::string& target) {
        std::string help = "Ready-made grass:";
        for (const std::string_view name : preset_names()) help.append(" ").append(name);
        text("--preset", "NAME", help.c_str(), [&target](const auto& name) {
            target = checked("--preset", plant_presets({{.preset = name}})).types[0].name;
        });
    }

    template <class Size>
    void size(Size& target) {
        value("--size", "WxH", "Pixels (1280x720)", target, parse_size);
    }

    void camera(std::optional<CameraChoice>& target) {
        value("--camera", camera_type, camera_help, target, parse_camera);
    }

    void cameras(std::vector<CameraChoice>& target) {
        each("--camera", camera_type, (std::string(camera_help) + ". Repeat it for the path of --frames").c_str(),
             [&target](const auto& text) { target.push_back(checked("--camera", parse_camera(text))); });
    }

    bool chosen() const { return command_->parsed(); }
    const Assignments& settings() const { return *settings_; }

    template <class Value>
    static Value checked(const char* name, Result<Value> result) {
        if (!result) throw CLI::ValidationError(name, result.error().message);
        return *std::move(result);
    }

private:
    CLI::App* command_;
    const Assignments* settings_;
};

Flags declare(CLI::App& program, ViewOptions& options) {
    Flags flags(program, "view", "Fly over a world, edit it and save it", options.settings);
    flags.world(options.world);
    flags.preset(options.preset);
    flags.size(options.size);
    flags.camera(options.camera);
    flags.file("--save-as", "The world file that Save writes (WORLD itself, if it is one)", options.save_as);
    flags.file("--out", "The PNG to write when there is no display (sward.png)", options.out);
    flags.toggle("--report", "Print a line of JSON for each frame", options.report);
    return flags;
}

Flags declare(CLI::App& program, RenderOptions& options) {
    Flags flags(program, "render", "Draw a frame or a shot to PNGs, with no display", options.settings);
    flags.world(options.world);
    flags.preset(options.preset);
    flags.file("--out", "The PNG to write; with --frames, a pattern such as shot-%04d.png", options.out)->required();
    flags.size(options.size);
    flags.cameras(options.cameras);
    flags.value("--frames", "N", "Film a path through the world's cameras, in this many pictures", options.frames,
                parse_frames);
    flags.value("--fps", "F", "Frames to a second of wind (30)", options.fps, parse_fps);
    flags.value("--time", "SECONDS", "The clock of the wind and of regrowth (0)", options.time, parse_seconds);
    flags.value("--trail", "X,Z,X,Z,...", "Roll a ball through the grass along these points", options.trail,
                parse_trail);
    return flags;
}

Flags declare(CLI::App& program, ScatterCommandOptions& options) {
    Flags flags(program, "scatter", "Count, hash or export the grass in a rectangle", options.settings);
    flags.world(options.world);
    flags.value("--region", "X0,Z0,X1,Z1", "A half-open rectangle, in metres", options.region, parse_region)
        ->required();
    flags.value("--path", "reference|simd|gl|vulkan", "Which scatter to run (simd)", options.path, parse_path);
    flags.value("--threads", "N", "Worker threads (one to a core)", options.threads, parse_threads);
    flags.toggle("--digest", "Also print a hash of the instances that ignores their order", options.digest);
    flags.file("--out", "Write the instances to a .csv or a .glb", options.out);
    flags.toggle("--bake", "Give the .glb every plant's own triangles, for importers without instancing", options.bake);
    return flags;
}

Flags declare(CLI::App& program, ExportTerrainOptions& options) {
    Flags flags(program, "export-terrain", "Write the sculpted heights and the painted layers as images",
                options.settings);
    flags.world(options.world);
    flags.file("--out", "The folder to write them in", options.out)->type_name("FOLDER")->required();
    flags.value("--format", "tif|exr|r32|png|r16", "Of the heights: three of floats, two of 16 bits (tif)",
                options.terrain.format, parse_height_format);
    flags.value("--region", "X0,Z0,X1,Z1", "A rectangle, in metres (the whole terrain)", options.terrain.region,
                parse_region);
    return flags;
}

Flags declare(CLI::App& program, QueryCommandOptions& options) {
    Flags flags(program, "query", "Ask how tall the grass is, or how much it hides", options.settings);
    flags.world(options.world);
    flags.value("--canopy", "X,Z", "Print the grass's height above the ground at a point", options.canopy, parse_point);
    flags.value("--sight", "X,Y,Z,X,Y,Z", "Print the share of a line of sight that grass hides", options.sight,
                parse_sight);
    return flags;
}

Flags declare(CLI::App& program, InitOptions& options) {
    Flags flags(program, "init", "Write a commented world file to start from", options.settings);
    flags.file("FILE", "The file to write (world.toml)", options.file);
    flags.file("--heightmap", "The terrain's heights; without it, the procedural landscape", options.heightmap);
    flags.each("--heightmap-key", "KEY=VALUE", "How to read the heightmap, such as encoding=mapbox; may be repeated",
               [&options](const auto& text) { options.heightmap_keys.push_back(text); });
    flags.file("--splat", "A weight map, whose channels become layers", options.splat);
    flags.each("--plant", "FILE", "A glTF plant or a PNG card; may be repeated", [&options](const auto& text) {
        options.plants.push_back(Flags::checked("--plant", parse_file_name(text)));
    });
    flags.preset(options.preset);
    flags.toggle("--force", "Replace FILE if it exists", options.force);
    return flags;
}

Flags declare(CLI::App& program, CheckOptions& options) {
    Flags flags(program, "check", "Validate a world and print what was understood", options.settings);
    flags.file("WORLD", "A world file or a bare heightmap", options.world)->required();
    return flags;
}

Flags declare(CLI::App& program, BenchOptions& options) {
    Flags flags(program, "bench", "Run a named benchmark and print JSON", options.settings);
    flags.text("SCENARIO", "NAME", scenario_names().c_str(), [&options](const auto& text) { options.scenario = text; })
        ->required();
    flags.value("--length", "N", "How many ticks, frames, rounds or kilometres to run", options.length, parse_length);
    flags.each("--row", "NAME", "Run only this row of `frame`, or `calls` or `drawing` of `cut`; may be repeated",
               [&options](const auto& text) { options.rows.push_back(text); });
    return flags;
}

/// CLI11 looks for missing arguments before stray ones, but a misspelt flag is the likelier cause of both.
Error describe(const CLI::App& program, const CLI::ParseError& error) {
    const auto commands = program.get_subcommands();
    const std::string help = "; see `sward " + (commands.empty() ? "" : commands[0]->get_name() + " ") + "--help`";
    const auto stray = program.remaining(true);
    if (!stray.empty()) {
        const char* kind = stray[0].starts_with('-') ? "unknown flag"
                           : commands.empty()        ? "unknown command"
                                                     : "stray argument";
        return {std::string(kind) + " '" + stray[0] + "'" + help};
    }
    if (commands.empty()) return {"no command was given" + help};
    return {error.what()};
}

Status parse_and_run(int argc, const char* const* argv) {
    CLI::App program("Sward grows grass on terrain. Results go to stdout, and logs to stderr.", "sward");
    program.set_version_flag("--version", "sward " SWARD_VERSION);
    program.require_subcommand(1);

    ViewOptions view;
    RenderOptions render;
    ScatterCommandOptions scatter;
    ExportTerrainOptions export_terrain;
    QueryCommandOptions query;
    InitOptions init;
    CheckOptions check;
    BenchOptions bench;
    Assignments other_settings;
    struct Command {
        Flags flags;
        std::function<Status()> run;
    };
    const Command commands[] = {
        {declare(program, view), [&] { return run_view(view); }},
        {declare(program, render), [&] { return run_render(render); }},
        {declare(program, scatter), [&] { return run_scatter(scatter); }},
        {declare(program, export_terrain), [&] { return run_export_terrain(export_terrain); }},
        {declare(program, query), [&] { return run_query(query); }},
        {declare(program, init), [&] { return run_init(init); }},
        {declare(program, check), [&] { return run_check(check); }},
        {declare(program, bench), [&] { return run_bench(bench); }},
        {Flags(program, "settings", "List the names that --set takes", other_settings),
         [&] { return run_settings(other_settings); }},
    };

    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        program.exit(request);
        return {};
    } catch (const CLI::ParseError& error) {
        return describe(program, error);
    }
    for (const Command& command : commands) {
        if (!command.flags.chosen()) continue;
        // Checked here, so that a bad one is refused before any slow work, even by a command that doesn't read it.
        const auto settings = with_assignments({}, command.flags.settings());
        return settings ? command.run() : settings.error();
    }
    return {};
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
    Status status;
    try {
        status = parse_and_run(argc, argv);
    } catch (const std::bad_alloc&) {
        status = Error{"out of memory", ErrorKind::out_of_memory};
    } catch (const std::exception& exception) {
        status = Error{exception.what(), ErrorKind::failed};
    }
    if (status && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)) {
        status = Error{"cannot write the result to stdout", ErrorKind::failed};
    }
    if (status) return 0;
    log_error(status.error().message);
    return status.error().kind == ErrorKind::bad_input ? 2 : 1;
}

}  // namespace sward::viewer
