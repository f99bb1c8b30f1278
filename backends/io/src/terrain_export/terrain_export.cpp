#include "sward/io/terrain_export.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <list>
#include <set>
#include <utility>

#include "failure.hpp"
#include "sward/io/limits.hpp"
#include "terrain/lattice.hpp"
#include "terrain_export/row_writer.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

constexpr std::array height_extensions{".tif", ".exr", ".r32", ".png", ".r16"};

Window posts_to_export(const Terrain& terrain, const std::optional<Rect>& region) {
    const Lattice& posts = terrain.layout().posts;
    if (!region) {
        if (!posts.size) fail("the procedural ground is endless, so a region must say which part to export");
        return {0, 0, 1, posts.size->x, posts.size->z};
    }
    // A chunk of one quad is a quad.
    const ChunkRange quads = terrain.chunks_in(*region, 1);
    const std::int64_t columns = std::int64_t{quads.max.x} - quads.min.x + 1;
    const std::int64_t rows = std::int64_t{quads.max.z} - quads.min.z + 1;
    if (columns < 2 || rows < 2) fail("the region is empty, or off the terrain");
    if (std::max(columns, rows) > limits::max_image_side)
        fail("the region has ", columns, " x ", rows, " posts, and the limit is ", limits::max_image_side, " a side");
    return {quads.min.x, quads.min.z, 1, static_cast<std::uint32_t>(columns), static_cast<std::uint32_t>(rows)};
}

template <class Visit>
void for_each_band(const Window& whole, Visit visit) {
    constexpr std::uint32_t band_rows = 64;
    for (std::uint32_t row = 0; row < whole.rows; row += band_rows)
        visit(Window{whole.first_x, whole.first_z + row, 1, whole.columns, std::min(band_rows, whole.rows - row)});
}

template <class Sample>
void write_rows(RowWriter<Sample>& writer, const std::vector<Sample>& samples, std::uint32_t columns) {
    for (std::size_t at = 0; at < samples.size(); at += columns) writer.write({&samples[at], columns});
}

/// Spreads a range of heights over 16 bits.
class QuantisingWriter final : public RowWriter<float> {
public:
    QuantisingWriter(std::unique_ptr<RowWriter<std::uint16_t>> writer, Range range)
        : writer_(std::move(writer)), range_(range) {}

    void write(std::span<const float> row) override {
        words_.clear();
        for (const float height : row) {
            const double share = (height - range_.min) / (range_.max - range_.min);
            words_.push_back(static_cast<std::uint16_t>(std::lround(share * 65535)));
        }
        writer_->write(words_);
    }
    void finish() override { writer_->finish(); }

private:
    std::unique_ptr<RowWriter<std::uint16_t>> writer_;
    Range range_;
    std::vector<std::uint16_t> words_;
};

class TerrainExport {
public:
    TerrainExport(const fs::path& folder, const World& world, const TerrainExportOptions& options)
        : world_(world), format_(options.format), window_(posts_to_export(world.terrain, options.region)) {
        const TerrainLayout& layout = world.terrain.layout();
        const Vec2d spacing = layout.posts.spacing;
        const Vec2d origin = position_of(layout.posts, window_.first_x, window_.first_z);
        const Lattice posts{origin, spacing, Size2{window_.columns, window_.rows}};
        result_.heightmap = {folder / text("height", height_extensions.at(static_cast<std::size_t>(format_))), posts};
        result_.holes = {folder / "holes.png",
                         {{origin.x + spacing.x / 2, origin.z + spacing.z / 2},
                          spacing,
                          Size2{window_.columns - 1, window_.rows - 1}}};
        for (const LayerLayout& layer : layout.layers)
            result_.layers.push_back(
                {layer.name, {folder / file_name(layer.name), options.region ? posts : layer.texels}});
    }

    ExportedTerrain write() && {
        if (format_ == HeightFormat::png || format_ == HeightFormat::r16) result_.height = range_of_heights();
        const std::unique_ptr<RowWriter<float>> heights = height_writer(open(result_.heightmap.path));
        std::vector<std::unique_ptr<RowWriter<std::uint8_t>>> on_posts(result_.layers.size());
        for (std::size_t layer = 0; layer < on_posts.size(); ++layer) {
            const ExportedImage& image = result_.layers[layer].image;
            on_posts[layer] = png_writer<std::uint8_t>(open(image.path), *image.pixels.size);
            if (image.pixels != result_.heightmap.pixels) write_texels(layer, *std::exchange(on_posts[layer], nullptr));
        }
        const auto holes = png_writer<std::uint8_t>(open(result_.holes->path), *result_.holes->pixels.size);

        bool any_hole = false;
        for_each_band(window_, [&](const Window& band) {
            const Posts posts = world_.terrain.read(band, world_.edits);
            write_rows(*heights, posts.heights, band.columns);
            any_hole |= write_holes(*holes, band, posts.holes);
            for (std::size_t layer = 0; layer < on_posts.size(); ++layer) {
                if (on_posts[layer]) write_rows(*on_posts[layer], posts.layers[layer], band.columns);
            }
        });
        heights->finish();
        holes->finish();
        for (const auto& writer : on_posts) {
            if (writer) writer->finish();
        }

        // That of an earlier export is replaced even so, or it would show holes that have been filled.
        if (!any_hole && !fs::exists(result_.holes->path)) {
            result_.holes.reset();
            files_.pop_back();
        }
        for (Output& file : files_) file.flush();
        for (Output& file : files_) file.commit();
        return std::move(result_);
    }

private:
    /// One that every file system allows, and tells from the others.
    fs::path file_name(std::string name) {
        for (char& letter : name) {
            if (static_cast<unsigned char>(letter) < ' ' || std::string_view(R"(/\:*?"<>|)").find(letter) != name.npos)
                letter = '_';
        }
        name.resize(truncated(name, 200).size());
        std::string unique = name;
        for (int n = 2; !names_.insert(lower_case(unique)).second; ++n) unique = text(name, '-', n);
        return from_utf8(text("layer-", unique, ".png"));
    }

    Output& open(const fs::path& path) {
        refuse_overwriting(path, world_.files);
        return files_.emplace_back(path);
    }

    Range range_of_heights() const {
        Range range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
        for_each_band(window_, [&](const Window& band) {
            const auto [low, high] = std::ranges::minmax(world_.terrain.read_heights(band, world_.edits));
            range = {std::min<double>(range.min, low), std::max<double>(range.max, high)};
        });
        return {range.min, range.max > range.min ? range.max : range.min + 1};
    }

    std::unique_ptr<RowWriter<float>> height_writer(Output& file) const {
        const Lattice& posts = result_.heightmap.pixels;
        switch (format_) {
            case HeightFormat::tif: return geotiff_writer(file, posts);
            case HeightFormat::exr: return exr_writer(file, *posts.size);
            case HeightFormat::r32: return raw_writer<float>(file);
            case HeightFormat::png:
                return std::make_unique<QuantisingWriter>(png_writer<std::uint16_t>(file, *posts.size),
                                                          *result_.height);
            case HeightFormat::r16: break;
        }
        return std::make_unique<QuantisingWriter>(raw_writer<std::uint16_t>(file), *result_.height);
    }

    void write_texels(std::size_t layer, RowWriter<std::uint8_t>& writer) const {
        const Size2 size = *result_.layers[layer].image.pixels.size;
        for_each_band({0, 0, 1, size.x, size.z}, [&](const Window& band) {
            write_rows(writer, world_.terrain.read_layer(static_cast<LayerId>(layer), band, world_.edits), size.x);
        });
        writer.finish();
    }

    /// Returns whether there are any. The last row and column of posts have no quad.
    bool write_holes(RowWriter<std::uint8_t>& writer, const Window& band,
                     const std::vector<std::uint8_t>& holes) const {
        bool any = false;
        std::vector<std::uint8_t> row(band.columns - 1);
        for (std::uint32_t z = 0; z < band.rows && band.first_z + z < window_.first_z + window_.rows - 1; ++z) {
            for (std::size_t x = 0; !holes.empty() && x < row.size(); ++x) {
                row[x] = holes[std::size_t{z} * band.columns + x] != 0 ? 255 : 0;
                any |= row[x] != 0;
            }
            writer.write(row);
        }
        return any;
    }

    const World& world_;
    HeightFormat format_;
    Window window_;
    ExportedTerrain result_;
    std::set<std::string> names_;
    std::list<Output> files_;
};

}  // namespace

Result<ExportedTerrain> export_terrain(const fs::path& folder, const World& world,
                                       const TerrainExportOptions& options) {
    return without_exceptions([&]() -> Result<ExportedTerrain> {
        TerrainExport plan(folder, world, options);
        std::error_code error;
        if (!folder.empty()) fs::create_directories(folder, error);
        if (error) fail(folder, ": cannot be made a folder: ", error.message());
        return std::move(plan).write();
    });
}

}  // namespace sward::io
