#include <algorithm>

#include "folder_lock.hpp"
#include "image/foreign.hpp"
#include "input.hpp"
#include "plant/mesh_plant.hpp"
#include "sward/blade_texture.hpp"
#include "sward/io/limits.hpp"
#include "sward/io/plants.hpp"
#include "sward/presets.hpp"
#include "terrain/corrections.hpp"
#include "terrain/source.hpp"
#include "world/edits_file.hpp"
#include "world/ground_images.hpp"
#include "world/idle_keys.hpp"
#include "world/load.hpp"
#include "world/marks.hpp"
#include "world/parse.hpp"
#include "world/preset_types.hpp"
#include "world/type_layers.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

bool on_one_grid(std::uint32_t posts, std::uint32_t texels) {
    return texels > 1 && ((texels - 1) % (posts - 1) == 0 || (posts - 1) % (texels - 1) == 0);
}

Lattice texels_of(const ImageLayer& layer, Size2 size, const Lattice& posts) {
    const bool fits = on_one_grid(posts.size->x, size.x) && on_one_grid(posts.size->z, size.z);
    const bool on_posts = layer.alignment ? layer.alignment == ImageAlignment::posts : fits;
    if (on_posts && size == posts.size) return posts;
    const Vec2d extent{(posts.size->x - 1) * posts.spacing.x, (posts.size->z - 1) * posts.spacing.z};
    if (on_posts && size.x > 1 && size.z > 1)
        return {posts.origin, {extent.x / (size.x - 1), extent.z / (size.z - 1)}, size};
    const Vec2d spacing{extent.x / size.x, extent.z / size.z};
    return {{posts.origin.x + spacing.x / 2, posts.origin.z + spacing.z / 2}, spacing, size};
}

bool decodes_alike(const ImageLayer& a, const ImageLayer& b) {
    // The decoder needs to know a channel only to choose among an EXR's names.
    ImageOptions same_pixels = b.image;
    same_pixels.flip_rows = a.image.flip_rows;
    if (extension_of(a.path) != ".exr") same_pixels.channel = a.image.channel;
    return a.path == b.path && a.image == same_pixels;
}

double hundredths(double value) { return std::round(value * 100) / 100 + 0.0; }

enum class Scale : std::uint8_t { as_described, assumed };

class Loader {
public:
    Loader(WorldDescription description, const WorldOptions& options)
        : world_{std::move(description), Terrain(source_)}, options_(options) {}

    /// `lock` has kept saves away since the world file was read.
    World load(Scale scale, FolderLock* lock = nullptr) && {
        WorldDescription& description = world_.description;
        require(validate(description.grid));
        require(validate(description.types));
        if (!description.path.empty()) world_.files.push_back(description.path);
        source_->seed = description.grid.seed;

        if (!description.edits_file.empty()) load_edits(description.edits_file);
        if (lock != nullptr) lock->release();

        // Large images take seconds to unpack, so whatever can be refused without that is refused first.
        check_images();
        load_plants();
        if (description.terrain) {
            within(description.terrain->heightmap, [&] { load_heightmap(*description.terrain, scale); });
        } else {
            use_procedural_ground();
        }
        load_layers();
        const auto bounds = description.terrain ? std::optional(world_.terrain.bounds()) : std::nullopt;
        load_marks(bounds);
        load_ground_images(world_, bounds, [this](const fs::path& path) { depend_on(path); });
        return std::move(world_);
    }

    World load_plants_alone() && {
        world_.files.push_back(world_.description.path);
        load_plants();
        load_marks(std::nullopt);
        return std::move(world_);
    }

private:
    Input open(const fs::path& path) {
        depend_on(path);
        return Input(path);
    }

    bool depends_on(const fs::path& path) const {
        return std::find(world_.files.begin(), world_.files.end(), path) != world_.files.end();
    }

    void depend_on(const fs::path& path) {
        if (!depends_on(path)) world_.files.push_back(path);
    }

    void note(const fs::path& path, const std::vector<std::string>& notes) {
        for (const std::string& one : notes) world_.notes.push_back(text(path, ": ", one));
    }

    void take_notes(const fs::path& path, const ImageOptions& options, const ImageHeader& header) {
        note(path, header.notes);
        note(path, notes_on_idle_options(options, header));
        for (const fs::path& file : header.files) depend_on(file);
    }

    /// `changes` are those since the first reading. Edits made from now on are made on the corrected one, and the next
    /// save says so.
    void settle_reading(const fs::path& path, ImageOptions& image, const std::string& changes, bool edited,
                        std::string_view table) {
        if (changes.empty() || image.reading) return;
        if (edited) {
            note(path, {text("the world's edits may date from when this file was misread: ", changes, ". Under ", table,
                             ", reading = 1 brings the old ground back, and reading = 2 keeps the new")});
        } else {
            image.reading = Reading::corrected;
        }
    }

    void check_images() {
        if (const auto& terrain = world_.description.terrain)
            within(terrain->heightmap, [&] { open(terrain->heightmap); });
        for (const LayerDescription& layer : world_.description.layers) {
            const auto* image = std::get_if<ImageLayer>(&layer.source);
            if (image == nullptr || depends_on(image->path)) continue;
            within(image->path, [&] {
                Input input = open(image->path);
                inspect_image(input, extension_of(image->path), image->image);
            });
        }
    }

    void load_heightmap(TerrainDescription& terrain, Scale scale) {
        Input input = open(terrain.heightmap);
        Heightmap& map = source_->heightmap.emplace(read_heightmap(input, terrain));
        const std::string format = describe(map.plane.header);
        settle_reading(terrain.heightmap, terrain.image, corrections_of(map, terrain), !is_empty(world_.edits),
                       "[terrain]");
        if (scale == Scale::assumed) assume_scale(map, terrain);
        apply_scale(map, terrain);

        const Range heights = map.heights();
        source_->layout.posts = {terrain.origin.value_or(Vec2d{}), map.spacing,
                                 Size2{map.plane.header.width, map.plane.header.height}};
        source_->layout.triangulation = terrain.triangulation;
        source_->layout.heights = heights;
        world_.findings.push_back(text(terrain.heightmap, ": ", format, ", values ",
                                       static_cast<float>(map.samples.min), " to ", static_cast<float>(map.samples.max),
                                       ", heights ", hundredths(heights.min), " to ", hundredths(heights.max), " m"));
        take_notes(terrain.heightmap, terrain.image, map.plane.header);
    }

    void use_procedural_ground() {
        const double spacing = options_.procedural.spacing;
        if (!options_.procedural.fill)
            fail(name(), ": the world has no [terrain], and this program has no procedural ground");
        if (!(spacing >= limits::spacing.min && spacing <= limits::spacing.max)) {
            fail("the procedural ground's spacing is ", spacing, " m, which is out of range");
        }
        source_->procedural = options_.procedural;
        source_->layout.posts.spacing = {spacing, spacing};
    }

    void load_layers() {
        const std::vector<LayerDescription>& layers = world_.description.layers;
        source_->layers.resize(layers.size());
        for (const LayerDescription& layer : layers)
            source_->layout.layers.push_back({layer.name, source_->layout.posts});
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const LayerDescription& layer = layers[index];
            if (const auto* rules = std::get_if<RuleLayer>(&layer.source)) {
                source_->layers[index] = Rules(*rules, layer.name, source_->seed);
            } else if (const auto* image = std::get_if<ImageLayer>(&layer.source)) {
                if (!std::holds_alternative<Plane>(source_->layers[index]))
                    within(image->path, [&] { load_image(*image); });
            } else {
                const std::vector<std::string>& supplied = source_->procedural.layers;
                const auto found = std::find(supplied.begin(), supplied.end(), layer.name);
                if (found == supplied.end()) fail(name(), ": the ground supplies no layer \"", layer.name, '"');
                source_->layers[index] = detail::SuppliedIndex{static_cast<std::size_t>(found - supplied.begin())};
            }
        }
    }

    /// Loads every layer that is a channel of this one's image.
    void load_image(const ImageLayer& first) {
        if (!source_->heightmap) fail("an image layer needs a [terrain] to cover");
        const std::vector<LayerDescription>& layers = world_.description.layers;
        std::vector<std::size_t> indices;
        std::vector<ImageOptions> options;
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const auto* image = std::get_if<ImageLayer>(&layers[index].source);
            if (image == nullptr || !decodes_alike(*image, first)) continue;
            indices.push_back(index);
            options.push_back(image->image);
        }
        Input input = open(first.path);
        std::vector<Plane> planes = read_weight_planes(input, extension_of(first.path), options);
        for (std::size_t n = 0; n < indices.size(); ++n) adopt(indices[n], std::move(planes[n]));
    }

    void adopt(std::size_t index, Plane plane) {
        LayerDescription& layer = world_.description.layers[index];
        auto& image = std::get<ImageLayer>(layer.source);
        const std::span weights(std::get<Buffer<std::uint8_t>>(plane.samples).get(), plane.size());
        const std::uint8_t flip = image.invert ? 255 : 0;
        std::uint64_t sum = 0;
        std::uint8_t most = 0;
        for (std::uint8_t& weight : weights) {
            weight ^= flip;
            sum += weight;
            most = std::max(most, weight);
        }

        note(image.path, notes_on_bands(world_.description, static_cast<LayerId>(index), weights));
        const double mean = static_cast<double>(sum) / 255 / static_cast<double>(plane.size());
        world_.findings.push_back(text(image.path, ": ", describe(plane.header), ", layer \"", layer.name,
                                       "\" has a mean weight of ", hundredths(mean)));
        const bool of_numbers = has_band(world_.description, static_cast<LayerId>(index));
        if (most <= (of_numbers ? 0 : 1) && !world_.edits.paint.contains(layer.name)) {
            plane.header.notes.push_back(
                text("layer \"", layer.name,
                     "\" is 0 everywhere, or nearly: is it the right channel, with white for full weight?"));
        }
        take_notes(image.path, image.image, plane.header);
        if (const auto& first = plane.header.first_reading) {
            settle_reading(image.path, image.image, first->pixels, world_.edits.paint.contains(layer.name),
                           text("[layers.", layer.name, ']'));
        }
        source_->layout.layers[index].texels =
            texels_of(image, {plane.header.width, plane.header.height}, source_->layout.posts);
        source_->layers[index] = std::move(plane);
    }

    void load_marks(const std::optional<Rect>& terrain) {
        load_mark_images(
            world_.description.condition, terrain, [this](const fs::path& path) { return open(path); }, world_.findings,
            world_.notes);
    }

    void load_edits(const fs::path& path) {
        world_.edits = within(path, [&] { return decode_edits(open(path).read_all(limits::max_edits_file_bytes)); });
        const std::vector<std::string_view> layers = names_of(world_.description.layers);
        std::size_t tiles = world_.edits.heights.tiles().size() + world_.edits.holes.tiles().size();
        for (const auto& [layer, grid] : world_.edits.paint) {
            tiles += grid.tiles().size();
            if (std::find(layers.begin(), layers.end(), layer) != layers.end()) continue;
            note(path,
                 {text("it has paint for \"", layer, "\", which is not a layer of the world; the paint is kept")});
        }
        world_.findings.push_back(text(path, ": ", tiles, " edited tiles"));
    }

    void load_plants() {
        std::vector<Appearance>& all = world_.description.appearances;
        for (auto one = all.begin(); one != all.end(); ++one) {
            const auto same =
                std::find_if(all.begin(), one, [&](const Appearance& other) { return other.plant == one->plant; });
            one->look.mesh = same != one
                                 ? same->look.mesh
                                 : std::visit([&](const auto& plant) { return this->mesh_of(plant); }, one->plant);
            one->look.blade_texture = same != one ? same->look.blade_texture : blade_texture_of(one->plant);
        }
    }

    std::shared_ptr<const BladeTexture> blade_texture_of(const PlantSource& plant) {
        const auto* blades = std::get_if<Blades>(&plant);
        if (blades == nullptr || blades->texture.empty()) return nullptr;
        if (++blade_textures_ > max_blade_textures)
            fail(blades->texture, ": the limit is ", max_blade_textures, " blade textures");
        depend_on(blades->texture);
        return value_of(load_blade_texture(blades->texture));
    }

    static std::shared_ptr<const Mesh> mesh_of(const Blades&) { return nullptr; }

    std::shared_ptr<const Mesh> mesh_of(const BuiltinPlant& plant) {
        if (std::ranges::count(builtin_plant_names(), plant.name) > 0 &&
            std::ranges::count(options_.builtin_plants, plant.name) == 0)
            return value_of(builtin_plant(plant.name));
        auto mesh = options_.make_builtin_plant ? options_.make_builtin_plant(plant.name) : nullptr;
        if (!mesh) fail(name(), ": this program has no built-in plant \"", plant.name, '"');
        return mesh;
    }

    LoadedPlant read_plant(const MeshPlant& plant) const { return load_plant_in(world_.description, plant); }
    static LoadedPlant read_plant(const CardPlant& plant) { return value_of(load_plant(plant)); }

    template <class FilePlant>
    std::shared_ptr<const Mesh> mesh_of(const FilePlant& plant) {
        LoadedPlant loaded = read_plant(plant);
        for (const fs::path& file : loaded.files) depend_on(file);
        note(plant.path, loaded.notes);
        std::string triangles;
        for (const MeshLevel& level : loaded.mesh.levels) {
            std::size_t count = 0;
            for (const MeshPart& part : level.parts) count += part.indices.size() / 3;
            triangles += text(triangles.empty() ? "" : " / ", count);
        }
        world_.findings.push_back(text(plant.path, ": ", triangles, " triangles by level, materials ",
                                       loaded.mesh.materials.size(), ", textures ", loaded.mesh.textures.size()));
        if (const std::uint32_t variants = variant_count(loaded.mesh); variants > 1)
            world_.findings.back() += text(", in ", variants, " variants");
        return std::make_shared<const Mesh>(std::move(loaded.mesh));
    }

    std::string name() const { return world_.description.path.empty() ? "world" : to_utf8(world_.description.path); }

    std::shared_ptr<detail::TerrainSource> source_ = std::make_shared<detail::TerrainSource>();
    World world_;
    const WorldOptions& options_;
    std::uint32_t blade_textures_ = 0;
};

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
    World world = Loader(std::move(description), options).load(Scale::assumed);
    world.notes.push_back(text(path, ": there is no world file, so it is centred on the origin and has ",
                               preset.empty() ? "default grass" : "the preset " + preset));
    return world;
}

World with_idle_keys_noted(std::string_view toml, World world) {
    const bool has_edges = world.terrain.layout().posts.size.has_value();
    note_idle_keys(toml, world.description, has_edges ? std::optional(world.terrain.bounds()) : std::nullopt,
                   world.notes);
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

TerrainDescription with_assumed_scale(TerrainDescription terrain) {
    WorldDescription description;
    description.terrain = std::move(terrain);
    const WorldOptions options;
    return *Loader(std::move(description), options).load(Scale::assumed).description.terrain;
}

World open_without_ground(const fs::path& path, const WorldOptions& options) {
    const std::string toml = within(path, [&] { return Input(path).read_all(limits::max_world_file_bytes); });
    return with_idle_keys_noted(toml, Loader(parse_description(toml, path, options), options).load_plants_alone());
}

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
        return with_idle_keys_noted(bytes, Loader(std::move(description), options).load(Scale::as_described, &lock));
    });
}

Result<World> open_world_text(std::string_view toml, const WorldOptions& options) {
    return without_exceptions([&]() -> Result<World> {
        return with_idle_keys_noted(toml,
                                    Loader(parse_description(toml, {}, options), options).load(Scale::as_described));
    });
}

Result<World> load_world(WorldDescription description, const WorldOptions& options) {
    return without_exceptions(
        [&]() -> Result<World> { return Loader(std::move(description), options).load(Scale::as_described); });
}

}  // namespace sward::io
