#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sward/io/description.hpp"
#include "sward/io/edits.hpp"
#include "sward/io/terrain.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

// An error's message starts with the file that is at fault, and its line if it has lines.
namespace sward::io {

/// What a world file can name that only the host can make.
struct WorldOptions {
    ProceduralGround procedural;  ///< Without a `fill`, a world needs a [terrain] table.
    /// Beside those of `sward::builtin_plant`, or in place of one of the same name.
    std::vector<std::string> builtin_plants;
    /// Makes the mesh for `mesh = "builtin:NAME"`, NAME being one of `builtin_plants`. Called only while loading.
    std::function<std::shared_ptr<const Mesh>(std::string_view name)> make_builtin_plant;
    std::string preset = {};  ///< What grows on a bare heightmap. Empty: plain grass.
};

struct World {
    WorldDescription description;  ///< With its meshes loaded.
    Terrain terrain;
    TerrainEdits edits;
    std::vector<std::filesystem::path> files;  ///< All that were read: watch these to reload.
    std::vector<std::string> findings;         ///< A line for each file: what it turned out to hold.
    std::vector<std::string> notes;            ///< What was assumed or looks wrong. Show these to the user.
};

/// Opens a world file, or a bare heightmap, which gets default grass and notes on what was assumed.
SWARD_API Result<World> open_world(const std::filesystem::path& path, const WorldOptions& options = {});
/// Opens a world that is in memory. Paths in it are relative to the working directory.
SWARD_API Result<World> open_world_text(std::string_view toml, const WorldOptions& options = {});

/// Reads a world file's text and none of the files that it names. `path` is where it is, or would be.
SWARD_API Result<WorldDescription> parse_world(std::string_view toml, const std::filesystem::path& path,
                                               const WorldOptions& options = {});
/// Reads the files that a description names.
SWARD_API Result<World> load_world(WorldDescription description, const WorldOptions& options = {});

/// Writes the world file at `path`, which must end in .toml, and any terrain edits in a file beside it. If it fails or
/// is cut short, the last save stays whole. Images and meshes are referred to, and never written. Comments in the file
/// that it replaces stay with their keys. On success it updates the description's `path` and `edits_file`.
SWARD_API Status save_world(const std::filesystem::path& path, WorldDescription& description,
                            const TerrainEdits& edits);
/// The size of the world file that a save would write, without comments. `limits::max_world_file_bytes` bounds it.
SWARD_API Result<std::uint64_t> world_file_bytes(WorldDescription description);

/// What a new world is made from. Any may be left out.
struct StarterFiles {
    std::filesystem::path heightmap;            ///< Without one, the procedural ground.
    std::filesystem::path splat;                ///< Each of its painted channels becomes a layer.
    std::vector<std::filesystem::path> plants;  ///< glTF files and card images.
    std::string preset = {};                    ///< What grows beside `plants`. Empty: plain grass.
    /// Keys of [terrain] that say how to read the heightmap, each as KEY=VALUE: "encoding=mapbox".
    std::vector<std::string> heightmap_keys = {};
};

/// Reads the files and writes a commented world file for them at `path`, replacing any that is there.
SWARD_API Status write_starter_world(const std::filesystem::path& path, const StarterFiles& files = {});

}  // namespace sward::io

#pragma pop_macro("Status")
