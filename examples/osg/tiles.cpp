#include "tiles.hpp"

#include <algorithm>
#include <cmath>

#include <osg/MatrixTransform>

#include "boundary.hpp"

namespace example {
namespace {

constexpr int tiles_around = 3;
constexpr double tile_size = TerrainTile::quads;
constexpr double split_within = 30;  // metres from a tile's middle

int index_of(double coordinate) { return static_cast<int>(std::floor(coordinate / tile_size)); }
osg::Vec3d corner_of(const std::pair<int, int>& index) {
    return {index.first * tile_size, index.second * tile_size, 0};
}

}  // namespace

void Tiles::load_around(const osg::Vec3d& eye) {
    const Index centre{index_of(eye.x()), index_of(eye.y())};
    for (auto it = tiles_.begin(); it != tiles_.end();) {
        const auto& [index, tile] = *it;
        if (std::max(std::abs(index.first - centre.first), std::abs(index.second - centre.second)) <= tiles_around) {
            ++it;
            continue;
        }
        for (const Chunk& chunk : tile.chunks) check(system_.remove_chunk(chunk.id));
        parent_.removeChild(tile.node);
        it = tiles_.erase(it);
    }
    for (int y = -tiles_around; y <= tiles_around; ++y) {
        for (int x = -tiles_around; x <= tiles_around; ++x) {
            const Index index{centre.first + x, centre.second + y};
            const osg::Vec3d to_middle = corner_of(index) + osg::Vec3d(tile_size / 2, tile_size / 2, eye.z()) - eye;
            const int per_side = to_middle.length() < split_within ? 2 : 1;
            if (std::ssize(tiles_[index].chunks) != per_side * per_side) divide(index, per_side);
        }
    }
}

void Tiles::divide(const Index& index, int per_side) {
    Tile& tile = tiles_[index];
    std::vector<sward::ChunkId> old_chunks;
    for (const Chunk& chunk : std::exchange(tile.chunks, {})) old_chunks.push_back(chunk.id);
    std::vector<sward::NewChunk> new_chunks;
    for (int y = 0; y < per_side; ++y) {
        for (int x = 0; x < per_side; ++x) {
            const osg::Vec3d corner = corner_of(index) + osg::Vec3d(x, y, 0) * tile_size / per_side;
            const auto ground = std::make_shared<const TerrainTile>(make_tile(corner, 1.0 / per_side, mounds_));
            const Chunk& chunk =
                tile.chunks.emplace_back(Chunk{sward::ChunkId{next_id_++}, corner, ground->spacing,
                                               new osg::MatrixTransform(osg::Matrixd::translate(corner))});
            chunk.node->addChild(ground->mesh);
            new_chunks.push_back({chunk.id, grass_.surface_of(ground)});
        }
    }
    if (!old_chunks.empty()) {
        tile.replaced = value_of(system_.replace_chunks(old_chunks, new_chunks));
        return;
    }
    for (const sward::NewChunk& chunk : new_chunks) check(system_.add_chunk(chunk.id, chunk.surface));
    for (const Chunk& chunk : tile.chunks) tile.node->addChild(chunk.node);
    parent_.addChild(tile.node);
}

void Tiles::raise(const Mound& mound) {
    mounds_.push_back(mound);
    // The triangles around a post that moves reach one quad further.
    const osg::Vec2d reach(mound.radius + 1, mound.radius + 1);
    const sward::Rect changed = to_rect(mound.centre - reach, mound.centre + reach);
    for (auto& [index, tile] : tiles_) {
        for (Chunk& chunk : tile.chunks) {
            const osg::Vec2d least(chunk.corner.x(), chunk.corner.y());
            if (!changed.overlaps(to_rect(least, least + osg::Vec2d(1, 1) * tile_size * chunk.spacing))) continue;
            const auto ground = std::make_shared<const TerrainTile>(make_tile(chunk.corner, chunk.spacing, mounds_));
            const sward::Revision revision =
                value_of(system_.set_surface(chunk.id, grass_.surface_of(ground), changed));
            chunk.waiting[revision] = ground->mesh;
        }
    }
}

void Tiles::show() {
    for (auto& [index, tile] : tiles_) show(tile);
}

void Tiles::show(Tile& tile) {
    const auto shown_of = [this](const Chunk& chunk) { return value_of(system_.chunk_status(chunk.id)).shown; };
    if (tile.replaced && shown_of(tile.chunks.front()) >= *tile.replaced) {
        tile.node->removeChildren(0, tile.node->getNumChildren());
        for (const Chunk& chunk : tile.chunks) tile.node->addChild(chunk.node);
        tile.replaced.reset();
    }
    for (Chunk& chunk : tile.chunks) {
        while (!chunk.waiting.empty() && chunk.waiting.begin()->first <= shown_of(chunk)) {
            chunk.node->setChild(0, chunk.waiting.begin()->second);
            chunk.waiting.erase(chunk.waiting.begin());
        }
    }
}

}  // namespace example
