#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "world/editor.hpp"
#include "world/file_watch.hpp"

namespace sward::viewer {

/// Ties an open world to its files: saving, and following changes on disk without losing an edit.
class Document {
public:
    /// Puts a new world in the old one's place and returns it. A refusal must keep the old one.
    using Replace = std::function<Result<World*>(io::World)>;

    enum class Reload {
        nothing,   ///< no file has changed
        done,      ///< any unsaved sculpting, paint and holes lie on the new world
        failed,    ///< the old world stays; see `problem`
        conflict,  ///< held back, because unsaved edits would be lost
    };

    /// `source` is what the world was opened from, or empty, and `files` is all that was read. `preset` is what
    /// was asked for on a source that is no world file.
    Document(World& world, std::filesystem::path source, std::vector<std::filesystem::path> files, Replace replace,
             std::string preset = {});

    Editor& editor() { return editor_; }
    const Editor& editor() const { return editor_; }
    const std::filesystem::path& source() const { return source_; }

    /// The world's own file if it has one, and otherwise a name that isn't taken.
    std::filesystem::path default_save_path() const;
    /// Whether saving there would destroy something that isn't in this world.
    bool would_replace(const std::filesystem::path& path) const;
    /// From then on the world is that file's.
    /// Without a `light`, the world's own is written.
    Status save(const std::filesystem::path& path, const std::optional<io::Light>& light = {});

    /// Adds a blank layer to paint on. That can't be undone, though all before it still can.
    Result<LayerId> add_layer(const std::string& name);
    /// Gives the heightmap another spacing or range of heights, and clears the history. Paint and holes keep to their
    /// posts. It is refused for ground that has been sculpted.
    Status rescale(const io::TerrainDescription& terrain);
    /// Reloads when these change too.
    void depend_on(const std::vector<std::filesystem::path>& files);

    /// Call it a few times a second.
    Reload follow_files();
    /// Opens the source afresh, and drops all unsaved edits if that works.
    Reload revert();
    /// Why the world on screen isn't the one on disk; empty if it is.
    const std::string& problem() const { return problem_; }

private:
    /// A new world from this description, with the present edits.
    Status rebuild(io::WorldDescription description);
    Reload hold_back(Reload outcome, std::string problem);
    Reload take(io::World loaded, bool same_ground, bool keeps_edits);

    World* world_;
    Editor editor_;
    std::filesystem::path source_;
    std::vector<std::filesystem::path> files_;
    Replace replace_;
    std::string preset_;
    FileWatch watch_;
    std::string problem_;
};

}  // namespace sward::viewer
