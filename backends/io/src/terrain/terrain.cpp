#include "sward/io/terrain.hpp"

#include <algorithm>
#include <cassert>

#include "failure.hpp"
#include "terrain/lattice.hpp"
#include "terrain/window_reader.hpp"

namespace sward::io {
namespace {

/// The first and last posts that exist.
struct PostRange {
    std::int64_t first_x = 0;
    std::int64_t first_z = 0;
    std::int64_t last_x = 0;
    std::int64_t last_z = 0;
};

PostRange all_posts(const Lattice& posts) {
    if (posts.size) return {0, 0, posts.size->x - 1, posts.size->z - 1};
    const auto reach = static_cast<std::int64_t>(limits::max_coordinate / posts.spacing.x);
    return {-reach, -reach, reach, reach};
}

Window posts_of_chunk(const Lattice& posts, ChunkKey key, std::int64_t quads) {
    const PostRange all = all_posts(posts);
    const PostRange own{std::max(key.x * quads, all.first_x), std::max(key.z * quads, all.first_z),
                        std::min(key.x * quads + quads, all.last_x), std::min(key.z * quads + quads, all.last_z)};
    if (own.first_x >= own.last_x || own.first_z >= own.last_z)
        fail("chunk ", key.x, ", ", key.z, " is off the terrain");
    return {own.first_x, own.first_z, 1, static_cast<std::uint32_t>(own.last_x - own.first_x + 1),
            static_cast<std::uint32_t>(own.last_z - own.first_z + 1)};
}

/// The texels that weights inside `rect` are blended from, and one more on each side.
Window texels_under(const Lattice& texels, const Rect& rect) {
    const auto span = [](double from, double to, double origin, double spacing, std::uint32_t count) {
        const double first = std::clamp(std::floor((from - origin) / spacing) - 1, 0.0, count - 1.0);
        const double last = std::clamp(std::floor((to - origin) / spacing) + 2, 0.0, count - 1.0);
        return std::pair{static_cast<std::int64_t>(first), std::max(static_cast<std::uint32_t>(last - first) + 1, 2U)};
    };
    const auto [x, columns] = span(rect.min.x, rect.max.x, texels.origin.x, texels.spacing.x, texels.size->x);
    const auto [z, rows] = span(rect.min.z, rect.max.z, texels.origin.z, texels.spacing.z, texels.size->z);
    return {x, z, 1, columns, rows};
}

HeightfieldDesc cut_chunk(const detail::TerrainSource& source, const Window& posts, const TerrainEdits& edits) {
    const TerrainLayout& layout = source.layout;
    const Rect rect{position_of(layout.posts, posts.first_x, posts.first_z),
                    position_of(layout.posts, posts.first_x + posts.columns - 1, posts.first_z + posts.rows - 1)};
    WindowReader reader(source, posts, edits);
    // Heights are floats whatever the file holds, so that sculpting one post cannot change the rounding of the others.
    const auto arrays = std::make_shared<Posts>(Posts{reader.heights(), reader.holes(), {}});
    arrays->layers.resize(layout.layers.size());

    HeightfieldDesc desc;
    desc.origin = rect.min;
    desc.spacing = layout.posts.spacing;
    desc.posts = {posts.columns, posts.rows};
    desc.heights = Samples<float>{arrays->heights};
    desc.triangulation = triangulation_from(layout.triangulation, posts.first_x, posts.first_z);
    if (!arrays->holes.empty()) desc.holes = {arrays->holes, 1, posts.columns};
    desc.owner = arrays;
    for (std::size_t index = 0; index < layout.layers.size(); ++index) {
        const Lattice& texels = layout.layers[index].texels;
        LayerDesc& layer = desc.layers.emplace_back(LayerDesc{.id = static_cast<LayerId>(index), .size = desc.posts});
        if (texels == layout.posts) {
            arrays->layers[index] = reader.weights(index);
        } else {
            const Window window = texels_under(texels, rect);
            arrays->layers[index] = read_texels(source, index, window, edits);
            layer.size = {window.columns, window.rows};
            layer.alignment = LayerAlignment::free;
            layer.origin = position_of(texels, window.first_x, window.first_z);
            layer.spacing = texels.spacing;
        }
        layer.weights = {arrays->layers[index]};
    }
    return desc;
}

}  // namespace

Terrain::Terrain(std::shared_ptr<const detail::TerrainSource> source) : source_(std::move(source)) {}

const TerrainLayout& Terrain::layout() const noexcept { return source_->layout; }

Rect Terrain::bounds() const noexcept {
    const Lattice& posts = layout().posts;
    const PostRange all = all_posts(posts);
    return {position_of(posts, all.first_x, all.first_z), position_of(posts, all.last_x, all.last_z)};
}

std::uint64_t Terrain::bytes() const noexcept {
    std::uint64_t bytes = source_->heightmap ? source_->heightmap->plane.bytes() : 0;
    for (const detail::LayerSource& layer : source_->layers) {
        if (const auto* plane = std::get_if<Plane>(&layer)) bytes += plane->bytes();
    }
    return bytes;
}

Posts Terrain::read(const Window& posts, const TerrainEdits& edits) const {
    WindowReader reader(*source_, posts, edits);
    Posts out{reader.heights(), reader.holes(), {}};
    for (std::size_t layer = 0; layer < source_->layers.size(); ++layer) out.layers.push_back(reader.weights(layer));
    return out;
}

std::vector<float> Terrain::read_heights(const Window& posts, const TerrainEdits& edits) const {
    return WindowReader(*source_, posts, edits).heights();
}

std::vector<std::uint8_t> Terrain::read_layer(LayerId layer, const Window& texels, const TerrainEdits& edits) const {
    const auto index = static_cast<std::size_t>(layer);
    assert(index < source_->layers.size());
    if (std::holds_alternative<Plane>(source_->layers[index])) return read_texels(*source_, index, texels, edits);
    return WindowReader(*source_, texels, edits).weights(index);
}

ChunkRange Terrain::chunks_in(const Rect& rect, std::uint32_t quads) const noexcept {
    assert(quads >= 1);
    const Rect all = bounds();
    if (!rect.overlaps(all) || rect.min.x >= rect.max.x || rect.min.z >= rect.max.z) return {};
    const Lattice& posts = layout().posts;
    const auto span = [quads](double from, double to, double origin, double spacing) {
        // Division only guesses. The edges as a chunk computes them decide.
        const auto edge = [&](std::int32_t chunk) { return origin + static_cast<double>(chunk) * quads * spacing; };
        auto first = static_cast<std::int32_t>(std::floor((from - origin) / spacing / quads)) - 1;
        auto end = static_cast<std::int32_t>(std::ceil((to - origin) / spacing / quads)) + 1;
        while (edge(first + 1) <= from) ++first;
        while (edge(end - 1) >= to) --end;
        return std::pair{first, end};
    };
    const auto x =
        span(std::max(rect.min.x, all.min.x), std::min(rect.max.x, all.max.x), posts.origin.x, posts.spacing.x);
    const auto z =
        span(std::max(rect.min.z, all.min.z), std::min(rect.max.z, all.max.z), posts.origin.z, posts.spacing.z);
    return {{x.first, z.first}, {x.second, z.second}};
}

Result<HeightfieldDesc> Terrain::chunk_desc(ChunkKey key, std::uint32_t quads, const TerrainEdits& edits) const {
    return without_exceptions([&]() -> Result<HeightfieldDesc> {
        if (quads < 1 || quads > 4096) fail("a chunk has 1 to 4096 quads a side, not ", quads);
        return cut_chunk(*source_, posts_of_chunk(layout().posts, key, quads), edits);
    });
}

Result<std::shared_ptr<const Heightfield>> Terrain::chunk(ChunkKey key, std::uint32_t quads,
                                                          const TerrainEdits& edits) const {
    Result<HeightfieldDesc> desc = chunk_desc(key, quads, edits);
    if (!desc) return desc.error();
    return Heightfield::create(std::move(*desc));
}

}  // namespace sward::io
