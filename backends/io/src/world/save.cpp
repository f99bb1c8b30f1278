// The world file names its side file by its content. A save first writes the new one, beside the old, then replaces
// the world file in one step, and only then removes the old one. So at every moment the disk holds one whole save.
// It holds the folder's lock throughout, or it could remove what another save has just written or found in place.
#include "folder_lock.hpp"
#include "input.hpp"
#include "output.hpp"
#include "sward/io/limits.hpp"
#include "world/edits_file.hpp"
#include "world/parse.hpp"
#include "world/scenery_keys.hpp"
#include "world/side_files.hpp"
#include "world/write.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> sources_of(const WorldDescription& world) {
    std::vector<fs::path> sources;
    if (world.terrain) sources.push_back(world.terrain->heightmap);
    for (const LayerDescription& layer : world.layers) {
        if (const auto* image = std::get_if<ImageLayer>(&layer.source)) sources.push_back(image->path);
    }
    for (const Appearance& appearance : world.appearances) {
        if (const auto* mesh = std::get_if<MeshPlant>(&appearance.plant)) {
            sources.push_back(mesh->path);
            if (!mesh->texture.empty()) sources.push_back(mesh->texture);
        }
        if (const auto* blades = std::get_if<Blades>(&appearance.plant); blades != nullptr && !blades->texture.empty())
            sources.push_back(blades->texture);
        if (const auto* card = std::get_if<CardPlant>(&appearance.plant)) sources.push_back(card->path);
    }
    for (const GroundImage* image : ground_images(world.ground)) sources.push_back(image->path);
    for (const Mark& mark : world.condition.marks) {
        if (mark.image) sources.push_back(mark.image->path);
    }
    return sources;
}

/// Options under which all that the description names is known.
WorldOptions options_for(const WorldDescription& world) {
    WorldOptions options;
    for (const LayerDescription& layer : world.layers) {
        if (std::holds_alternative<SuppliedLayer>(layer.source)) options.procedural.layers.push_back(layer.name);
    }
    for (const Appearance& appearance : world.appearances) {
        if (const auto* plant = std::get_if<BuiltinPlant>(&appearance.plant))
            options.builtin_plants.push_back(plant->name);
    }
    return options;
}

Comments comments_in(const fs::path& path) {
    try {
        const std::string toml = normalise_text(Input(path).read_all(limits::max_world_file_bytes));
        return collect_comments(toml, parse_document(toml, ""));
    } catch (const Failure&) {
        return {};  // A file left broken in an editor must not stand in the way of saving.
    }
}

void save(const fs::path& path, WorldDescription& description, const TerrainEdits& edits) {
    const std::string not_saved = text(path, ": not saved");
    const std::string side = is_empty(edits) ? "" : within(not_saved, [&] { return encode_edits(edits); });
    check_world_name(path);
    refuse_overwriting(path, sources_of(description));
    WorldDescription saved = description;
    saved.path = path;
    const fs::path target = target_of(path);
    saved.edits_file = side.empty() ? fs::path() : side_file_path(target, side);

    const FolderLock lock(folder_of(target), FolderLock::Use::writing);
    std::string toml;
    within(not_saved, [&] {
        toml = write_description(saved, comments_in(description.path.empty() ? path : description.path));
        parse_description(toml, {}, options_for(saved));  // A world that wouldn't open must not replace one that does.
    });
    const auto clear_away = [&] {
        if (!lock.held()) return;
        remove_unused_side_files(target);
        if (target != path) remove_unused_side_files(path);  // The first release wrote them beside the link.
        remove_abandoned_temporaries(folder_of(target));
    };

    Output world_file(path);
    world_file.write(toml);
    try {
        if (!side.empty()) write_side_file(saved.edits_file, side);
        world_file.commit();
    } catch (const Failure&) {
        clear_away();
        throw;
    }
    clear_away();
    description.path = saved.path;
    description.edits_file = saved.edits_file;
}

}  // namespace

Status save_world(const fs::path& path, WorldDescription& description, const TerrainEdits& edits) {
    return without_exceptions([&]() -> Status {
        save(path, description, edits);
        return Status();
    });
}

Result<std::uint64_t> world_file_bytes(WorldDescription description) {
    return without_exceptions([&]() -> Result<std::uint64_t> {
        if (description.path.empty()) description.path = "world.toml";
        return std::uint64_t{write_description(description, {}).size()};
    });
}

}  // namespace sward::io
