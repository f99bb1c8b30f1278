// The world file names its edits by their content. A save first writes the new edits, beside the old, then replaces the
// world file in one step, and only then removes the old edits. So at every moment the disk holds one whole save.
#include "input.hpp"
#include "output.hpp"
#include "sward/hash.hpp"
#include "sward/io/limits.hpp"
#include "world/edits_file.hpp"
#include "world/parse.hpp"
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
        if (const auto* mesh = std::get_if<MeshPlant>(&appearance.plant)) sources.push_back(mesh->path);
        if (const auto* card = std::get_if<CardPlant>(&appearance.plant)) sources.push_back(card->path);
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

std::optional<std::string> try_reading(const fs::path& path, std::uint64_t limit) {
    try {
        return Input(path).read_all(limit);
    } catch (const Failure&) {
        return std::nullopt;
    }
}

/// Empty if it cannot be read.
std::string text_of_world(const fs::path& path) {
    return normalise_text(try_reading(path, limits::max_world_file_bytes).value_or(""));
}

/// What matters of a world file that is already on the disk.
struct ExistingFile {
    Comments comments;
    std::string edits_name;
};

ExistingFile read_earlier(const fs::path& path) {
    const std::string toml = text_of_world(path);
    try {
        const Node document = parse_document(toml, "");
        const Node* edits = document.find("edits");
        return {collect_comments(toml, document), edits != nullptr ? edits->string : ""};
    } catch (const Failure&) {
        return {};  // A file left broken in an editor must not stand in the way of saving.
    }
}

fs::path edits_path(const fs::path& world, std::string_view bytes) {
    std::uint64_t hash = 0;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * cell_mix_first + (hash >> 32);
    return world.parent_path() / from_utf8(text(world.stem(), '.', to_hex(mix64(hash ^ bytes.size())), ".edits"));
}

/// Removes edits that a save of `world` wrote, unless a world file beside it (a copy, say) still names them.
void remove_if_unused(const fs::path& world, const std::string& name) {
    const fs::path file = from_utf8(name);
    if (file.has_parent_path() || file.extension() != ".edits" || file.stem().stem() != world.stem()) return;
    const fs::path folder = world.has_parent_path() ? world.parent_path() : ".";
    const std::string mark = to_utf8(file.stem().extension()) + ".edits";
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (lower_case(to_utf8(entry->path().filename())).find(".toml") == std::string::npos) continue;
        if (text_of_world(entry->path()).find(mark) != std::string::npos) return;
    }
    if (!error) fs::remove(folder / file, error);
}

bool holds(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    return fs::file_size(path, error) == bytes.size() && try_reading(path, bytes.size()) == bytes;
}

void save(const fs::path& path, WorldDescription& description, const TerrainEdits& edits) {
    check_world_name(path);
    refuse_overwriting(path, sources_of(description));
    const ExistingFile replaced = read_earlier(path);
    const bool moved = !description.path.empty() && description.path != path;

    WorldDescription saved = description;
    saved.path = path;
    saved.edits_file.clear();
    std::string packed;
    std::string toml;
    within(text(path, ": not saved"), [&] {
        if (!is_empty(edits)) {
            packed = encode_edits(edits);
            saved.edits_file = edits_path(path, packed);
        }
        toml = write_description(saved, moved ? read_earlier(description.path).comments : replaced.comments);
        parse_description(toml, {}, options_for(saved));  // A world that wouldn't open must not replace one that does.
    });

    Output world_file(path);
    world_file.write(toml);
    if (!packed.empty() && !holds(saved.edits_file, packed)) write_file(saved.edits_file, packed);
    try {
        world_file.commit();
    } catch (const Failure&) {
        remove_if_unused(path, to_utf8(saved.edits_file.filename()));
        throw;
    }
    remove_if_unused(path, replaced.edits_name);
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

}  // namespace sward::io
