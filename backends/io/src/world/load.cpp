#include "world/load.hpp"

#include <algorithm>

#include "sward/io/limits.hpp"
#include "terrain/corrections.hpp"
#include "terrain/source.hpp"
#include "world/edits_file.hpp"
#include "world/parse.hpp"
#include "world/report.hpp"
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

class Loader {
public:
    Loader(WorldDescription description, const WorldOptions& options)
        : world_{std::move(description), Terrain(source_)}, options_(options) {}

    World load(Scale scale, FolderLock* lock) && {
        WorldDescription& description = world_.description;
        require(validate(description.grid));
        require(validate(description.types));
        if (!description.path.empty()) world_.files.push_back(description.path);
        source_->seed = description.grid.seed;

        if (!description.edits_file.empty()) load_edits(description.edits_file);
        if (lock != nullptr) lock->release();

        // Large images take seconds to unpack, so whatever can be refused without that is refused first.
        check_images();
        load_plants(world_, options_);
        if (description.terrain) {
            within(description.terrain->heightmap, [&] { load_heightmap(*description.terrain, scale); });
        } else {
            use_procedural_ground();
        }
        load_layers();
        load_mark_images(world_);
        load_ground_images(world_);
        return std::move(world_);
    }

private:
    /// `changes` are those since the first reading. Edits made from now on are made on the corrected one, and the next
    /// save says so.
    void settle_reading(const fs::path& path, ImageOptions& image, const std::string& changes, bool edited,
                        std::string_view table) {
        if (changes.empty() || image.reading) return;
        if (edited) {
            add_notes(world_, path,
                      {text("the world's edits may date from when this file was misread: ", changes, ". Under ", table,
                            ", reading = 1 brings the old ground back, and reading = 2 keeps the new")});
        } else {
            image.reading = Reading::corrected;
        }
    }

    void check_images() {
        if (const auto& terrain = world_.description.terrain)
            within(terrain->heightmap, [&] { open_file_of(world_, terrain->heightmap); });
        for (const LayerDescription& layer : world_.description.layers) {
            const auto* image = std::get_if<ImageLayer>(&layer.source);
            if (image == nullptr || depends_on(world_, image->path)) continue;
            within(image->path, [&] {
                Input input = open_file_of(world_, image->path);
                inspect_image(input, extension_of(image->path), image->image);
            });
        }
    }

    void load_heightmap(TerrainDescription& terrain, Scale scale) {
        Input input = open_file_of(world_, terrain.heightmap);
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
                                       ", heights ", to_hundredths(heights.min), " to ", to_hundredths(heights.max),
                                       " m"));
        report_image(world_, terrain.heightmap, terrain.image, map.plane.header);
    }

    void use_procedural_ground() {
        const double spacing = options_.procedural.spacing;
        if (!options_.procedural.fill)
            fail(world_name(world_.description.path),
                 ": the world has no [terrain], and this program has no procedural ground");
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
                if (found == supplied.end())
                    fail(world_name(world_.description.path), ": the ground supplies no layer \"", layer.name, '"');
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
        Input input = open_file_of(world_, first.path);
        std::vector<Plane> planes = read_weight_planes(input, extension_of(first.path), options);
        for (std::size_t n = 0; n < indices.size(); ++n) adopt(indices[n], std::move(planes[n]));
    }

    void adopt(std::size_t index, Plane plane) {
        LayerDescription& layer = world_.description.layers[index];
        auto& image = std::get<ImageLayer>(layer.source);
        const std::span weights(plane.data<std::uint8_t>(), plane.size());
        const std::uint8_t flip = image.invert ? 255 : 0;
        std::uint64_t sum = 0;
        std::uint8_t most = 0;
        for (std::uint8_t& weight : weights) {
            weight ^= flip;
            sum += weight;
            most = std::max(most, weight);
        }

        add_notes(world_, image.path, notes_on_bands(world_.description, static_cast<LayerId>(index), weights));
        const double mean = static_cast<double>(sum) / 255 / static_cast<double>(plane.size());
        world_.findings.push_back(text(image.path, ": ", describe(plane.header), ", layer \"", layer.name,
                                       "\" has a mean weight of ", to_hundredths(mean)));
        const bool of_numbers = has_band(world_.description, static_cast<LayerId>(index));
        if (most <= (of_numbers ? 0 : 1) && !world_.edits.paint.contains(layer.name)) {
            plane.header.notes.push_back(
                text("layer \"", layer.name,
                     "\" is 0 everywhere, or nearly: is it the right channel, with white for full weight?"));
        }
        report_image(world_, image.path, image.image, plane.header);
        if (const auto& first = plane.header.first_reading) {
            settle_reading(image.path, image.image, first->pixels, world_.edits.paint.contains(layer.name),
                           text("[layers.", layer.name, ']'));
        }
        source_->layout.layers[index].texels =
            texels_of(image, {plane.header.width, plane.header.height}, source_->layout.posts);
        source_->layers[index] = std::move(plane);
    }

    void load_edits(const fs::path& path) {
        world_.edits = within(
            path, [&] { return decode_edits(open_file_of(world_, path).read_all(limits::max_edits_file_bytes)); });
        const std::vector<std::string_view> layers = names_of(world_.description.layers);
        std::size_t tiles = world_.edits.heights.tiles().size() + world_.edits.holes.tiles().size();
        for (const auto& [layer, grid] : world_.edits.paint) {
            tiles += grid.tiles().size();
            if (std::find(layers.begin(), layers.end(), layer) != layers.end()) continue;
            add_notes(world_, path,
                      {text("it has paint for \"", layer, "\", which is not a layer of the world; the paint is kept")});
        }
        world_.findings.push_back(text(path, ": ", tiles, " edited tiles"));
    }

    std::shared_ptr<detail::TerrainSource> source_ = std::make_shared<detail::TerrainSource>();
    World world_;
    const WorldOptions& options_;
};

}  // namespace

World load_description(WorldDescription description, const WorldOptions& options, Scale scale, FolderLock* lock) {
    return Loader(std::move(description), options).load(scale, lock);
}

World load_without_ground(WorldDescription description, const WorldOptions& options) {
    World world{std::move(description), Terrain(std::make_shared<detail::TerrainSource>())};
    depend_on(world, world.description.path);
    load_plants(world, options);
    load_mark_images(world);
    return world;
}

Result<World> load_world(WorldDescription description, const WorldOptions& options) {
    return without_exceptions([&]() -> Result<World> { return load_description(std::move(description), options); });
}

}  // namespace sward::io
