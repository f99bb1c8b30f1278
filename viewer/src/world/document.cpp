#include "world/document.hpp"

#include <algorithm>
#include <utility>

#include <sward/io/limits.hpp>

#include "world/open.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code missing;
    return a == b || fs::equivalent(a, b, missing);
}

bool taken(const fs::path& path) {
    std::error_code unreadable;
    return fs::exists(path, unreadable);
}

/// Whether edits made on one terrain mean the same on another.
bool edits_fit(const io::TerrainEdits& edits, const io::TerrainLayout& from, const io::TerrainLayout& to) {
    const auto carries_over = [&](const io::LayerLayout& layer) {
        const auto same = [&](const io::LayerLayout& other) {
            return other.name == layer.name && other.texels == layer.texels;
        };
        return !edits.paint.contains(layer.name) || std::any_of(to.layers.begin(), to.layers.end(), same);
    };
    return from.posts == to.posts && std::all_of(from.layers.begin(), from.layers.end(), carries_over);
}

/// Images are compared by address, so one that was only read again would be painted again, and restart the clock.
void share_unchanged_images(io::WorldCondition& next, const io::WorldCondition& now) {
    for (std::size_t i = 0; i < std::min(next.marks.size(), now.marks.size()); ++i) {
        std::optional<io::MarkImage>& image = next.marks[i].image;
        const std::optional<io::MarkImage>& old = now.marks[i].image;
        if (!image || !old || !image->pixels || !old->pixels) continue;
        const io::MarkPixels& read = *image->pixels;
        if (read.rect == old->pixels->rect && read.size == old->pixels->size && read.bytes == old->pixels->bytes)
            image->pixels = old->pixels;
    }
}

}  // namespace

Document::Document(World& world, fs::path source, std::vector<fs::path> files, Replace replace, std::string preset)
    : world_(&world),
      editor_(world),
      source_(std::move(source)),
      files_(std::move(files)),
      replace_(std::move(replace)),
      preset_(std::move(preset)) {
    watch_.watch(files_);
}

fs::path Document::default_save_path() const {
    if (!world_->description().path.empty()) return source_;
    const std::string stem = source_.empty() ? "world" : fs::path(source_).replace_extension().string();
    fs::path path = stem + ".toml";
    for (int number = 2; taken(path); ++number) path = stem + "-" + std::to_string(number) + ".toml";
    return path;
}

bool Document::would_replace(const fs::path& path) const {
    return taken(path) && (!same_file(path, source_) || !problem_.empty() || watch_.has_changed(source_));
}

Status Document::save(const fs::path& path, const std::optional<io::Light>& light) {
    const io::WorldDescription before = world_->description();
    if (Status saved = world_->save(path, light.value_or(before.light)); !saved) return saved;
    editor_.set_saved(true);
    problem_.clear();
    source_ = path;
    preset_.clear();

    std::erase_if(files_, [&](const fs::path& file) {
        return same_file(file, before.path) || same_file(file, before.edits_file);
    });
    files_.push_back(path);
    if (!world_->description().edits_file.empty()) files_.push_back(world_->description().edits_file);
    watch_.watch(files_);
    return {};
}

Result<LayerId> Document::add_layer(const std::string& name) {
    io::WorldDescription description = world_->description();
    std::vector<io::LayerDescription>& layers = description.layers;
    if (name.empty()) return Error{"a layer needs a name"};
    // A layer can't be taken away again, so one that a world file can't hold would stop every save.
    if (name.size() > limits::max_name_bytes)
        return Error{"a name can be " + std::to_string(limits::max_name_bytes) + " bytes long at most"};
    if (layers.size() >= limits::max_layers)
        return Error{"a world can have " + std::to_string(limits::max_layers) + " layers at most"};
    if (std::any_of(layers.begin(), layers.end(), [&name](const auto& layer) { return layer.name == name; })) {
        return Error{"there is already a layer '" + name + "'"};
    }
    const auto id = static_cast<LayerId>(layers.size());
    layers.push_back({name, io::RuleLayer{.fill = 0}});
    if (Status rebuilt = rebuild(std::move(description)); !rebuilt) return rebuilt.error();
    return id;
}

Status Document::rescale(const io::TerrainDescription& terrain) {
    if (!world_->ground().edits.heights.empty()) {
        return Error{"the terrain can't be rescaled once it is sculpted, since those heights are in metres"};
    }
    const Vec2d spacing = terrain.spacing.value_or(Vec2d{1, 1});
    const auto allowed = [](double metres) { return metres >= limits::spacing.min && metres <= limits::spacing.max; };
    if (!allowed(spacing.x) || !allowed(spacing.z)) {
        return Error{formatted("the spacing must be %g to %g m", limits::spacing.min, limits::spacing.max)};
    }
    if (terrain.height && !(terrain.height->min < terrain.height->max)) {
        return Error{"the second height must be above the first"};
    }
    io::WorldDescription description = world_->description();
    description.terrain = terrain;
    if (Status rebuilt = rebuild(std::move(description)); !rebuilt) return rebuilt;
    editor_.forget_history();
    return {};
}

void Document::depend_on(const std::vector<fs::path>& files) {
    files_.insert(files_.end(), files.begin(), files.end());
    watch_.follow(files_);
}

Document::Reload Document::follow_files() {
    const std::vector<fs::path> changed = watch_.poll();
    if (changed.empty()) return Reload::nothing;
    auto loaded = open_world_or_default(source_, preset_);
    if (!loaded) return hold_back(Reload::failed, loaded.error().message);

    const io::WorldDescription& now = world_->description();
    const io::WorldDescription& next = loaded->description;
    const Ground& ground = world_->ground();
    const bool unsaved = editor_.unsaved();
    if (unsaved && (editor_.planting_unsaved() || next.edits_file != now.edits_file ||
                    !edits_fit(ground.edits, ground.terrain.layout(), loaded->terrain.layout()))) {
        return hold_back(Reload::conflict, changed[0].string() + " has changed on disk, but there are unsaved edits");
    }
    if (unsaved) loaded->edits = ground.edits;

    const bool only_text = problem_.empty() && changed.size() == 1 && same_file(changed[0], now.path);
    const bool same_ground = only_text && next.grid == now.grid && next.terrain == now.terrain &&
                             next.layers == now.layers && next.edits_file == now.edits_file;
    return take(*std::move(loaded), same_ground, unsaved);
}

Document::Reload Document::revert() {
    watch_.watch(files_);
    auto loaded = open_world_or_default(source_, preset_);
    return loaded ? take(*std::move(loaded), false, false) : hold_back(Reload::failed, loaded.error().message);
}

Status Document::rebuild(io::WorldDescription description) {
    description.condition = world_->aged_condition();
    auto loaded = io::load_world(std::move(description), world_options());
    if (!loaded) return loaded.error();
    if (loaded->terrain.layout().posts.size != world_->ground().terrain.layout().posts.size) {
        return Error{"the heightmap has changed on disk; open the world again first"};
    }
    loaded->edits = world_->ground().edits;
    const auto world = replace_(*std::move(loaded));
    if (!world) return world.error();
    world_ = *world;
    editor_.move_to(*world_);
    return {};
}

Document::Reload Document::hold_back(Reload outcome, std::string problem) {
    problem_ = std::move(problem);
    return outcome;
}

Document::Reload Document::take(io::World loaded, bool same_ground, bool keeps_edits) {
    std::vector<fs::path> files = loaded.files;
    if (same_ground) {
        // In place, so that the grass doesn't blink while its numbers are tuned in a text editor.
        editor_.finish_step();
        share_unchanged_images(loaded.description.condition, world_->description().condition);
        if (Status set = editor_.replant(loaded.description); !set)
            return hold_back(Reload::failed, set.error().message);
    } else {
        const auto world = replace_(std::move(loaded));
        if (!world) return hold_back(Reload::failed, world.error().message);
        world_ = *world;
        editor_ = Editor(*world_);
    }
    editor_.set_saved(!keeps_edits);
    editor_.set_planting_saved();
    problem_.clear();
    files_ = std::move(files);
    watch_.follow(files_);
    return Reload::done;
}

}  // namespace sward::viewer
