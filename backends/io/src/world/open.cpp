// Opening a path or a text: a world file, a bare heightmap, or something else that is refused by name.
#include "image/decoder.hpp"
#include "image/foreign.hpp"
#include "sward/io/limits.hpp"
#include "world/idle_keys.hpp"
#include "world/load.hpp"
#include "world/parse.hpp"
#include "world/preset_types.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view default_grass = R"(
[[types]]
name = "meadow"
[[types.varieties]]
name = "grass"
density = [12, 24, 40, 64]
scale = [0.7, 1.3]
max_slope = 50
cull = [[30, 45], [50, 70], [70, 100], [100, 140]]
)";

World open_bare_heightmap(const fs::path& path, const WorldOptions& options) {
    const std::string preset = options.preset.empty() ? "" : preset_type(options.preset).type.name;
    WorldDescription description =
        parse_description(preset.empty() ? default_grass : text("[[types]]\npreset = ", in_quotes(preset)), {}, {});
    description.terrain.emplace().heightmap = path;
    World world = load_description(std::move(description), options, Scale::assumed);
    world.notes.push_back(text(path, ": there is no world file, so it is centred on the origin and has ",
                               preset.empty() ? "default grass" : "the preset " + preset));
    return world;
}

/// For a file that did not open as a world. Says what it is instead, unless it may be a world with a mistake in it.
void refuse_foreign_file(Input& input, std::string_view problem) {
    if (const auto foreign = describe_foreign_file(input)) fail(*foreign);
    const std::string extension = extension_of(input.path());
    const bool never_toml =
        problem.find("not valid TOML") != std::string_view::npos || input.size() > limits::max_world_file_bytes;
    const bool maybe_text = extension.empty() || extension == ".txt" ||
                            lower_case(to_utf8(input.path().filename())).find(".tom") != std::string::npos;
    if (!never_toml || extension == ".toml" || (maybe_text && input.start(512).find('\0') == std::string::npos)) return;
    fail(
        "not a world file (.toml), nor a heightmap that Sward reads: PNG, TIFF, EXR, JPEG, TGA, .asc, .hgt, or RAW "
        "named .raw, .r16 or .r32");
}

}  // namespace

Result<World> open_world(const fs::path& path, const WorldOptions& options) {
    return without_exceptions([&]() -> Result<World> {
        const std::string extension = extension_of(path);
        if (is_image_extension(extension)) return open_bare_heightmap(path, options);
        FolderLock lock(folder_of(target_of(path)), FolderLock::Use::reading);
        Input input = within(path, [&] {
            if (extension == ".glb" || extension == ".gltf")
                fail("a plant is not a world: name it in one, as mesh = \"...\"");
            return Input(path);
        });
        WorldDescription description;
        std::string bytes;
        try {
            bytes = within(path, [&] { return input.read_all(limits::max_world_file_bytes); });
            description = parse_description(bytes, path, options);
        } catch (const Failure& failure) {
            lock.release();
            // A misspelt key, such as cellsize, can make a world look like an ASCII grid.
            const bool misspelt = extension == ".toml" && starts_ascii_grid(bytes);
            if (!misspelt && has_image_signature(input)) return open_bare_heightmap(path, options);
            within(path, [&] { refuse_foreign_file(input, failure.what()); });
            throw;
        }
        if (!options.preset.empty())
            fail(path,
                 ": a preset is for a bare heightmap; in a world file, give a type preset = ", excerpt(options.preset));
        World world = load_description(std::move(description), options, Scale::as_described, &lock);
        note_idle_keys(bytes, world);
        return world;
    });
}

Result<World> open_world_text(std::string_view toml, const WorldOptions& options) {
    return without_exceptions([&]() -> Result<World> {
        World world = load_description(parse_description(toml, {}, options), options);
        note_idle_keys(toml, world);
        return world;
    });
}

}  // namespace sward::io
