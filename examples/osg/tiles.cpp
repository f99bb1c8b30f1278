#include "tiles.hpp"

#include <cmath>

#include <osg/MatrixTransform>

#include "boundary.hpp"

namespace example {
namespace {

constexpr int tiles_around = 3;
constexpr double tile_size = TerrainTile::quads;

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
        check(system_.remove_chunk(tile.id));
        parent_.removeChild(tile.node);
        it = tiles_.erase(it);
    }
    for (int y = -tiles_around; y <= tiles_around; ++y) {
        for (int x = -tiles_around; x <= tiles_around; ++x) {
            const Index index{centre.first + x, centre.second + y};
            if (!tiles_.contains(index)) load(index);
        }
    }
}

void Tiles::load(const Index& index) {
    const auto ground = std::make_shared<const TerrainTile>(make_tile(corner_of(index), mounds_));
    Tile& tile = tiles_[index];
    tile.id = sward::ChunkId{next_id_++};
    tile.node = new osg::MatrixTransform(osg::Matrixd::translate(ground->corner));
    tile.node->addChild(ground->mesh);
    parent_.addChild(tile.node);
    check(system_.add_chunk(tile.id, grass_.surface_of(ground)));
}

void Tiles::raise(const Mound& mound) {
    mounds_.push_back(mound);
    // The triangles around a post that moves reach one quad further.
    const osg::Vec2d reach(mound.radius + 1, mound.radius + 1);
    const sward::Rect changed = to_rect(mound.centre - reach, mound.centre + reach);
    for (auto& [index, tile] : tiles_) {
        const osg::Vec3d corner = corner_of(index);
        const osg::Vec2d least(corner.x(), corner.y());
        if (!changed.overlaps(to_rect(least, least + osg::Vec2d(tile_size, tile_size)))) continue;
        const auto ground = std::make_shared<const TerrainTile>(make_tile(corner, mounds_));
        const sward::Revision revision = value_of(system_.set_surface(tile.id, grass_.surface_of(ground), changed));
        tile.waiting[revision] = ground->mesh;
    }
}

void Tiles::show() {
    for (auto& [index, tile] : tiles_) {
        if (tile.waiting.empty()) continue;
        const sward::Revision shown = value_of(system_.chunk_status(tile.id)).shown;
        while (!tile.waiting.empty() && tile.waiting.begin()->first <= shown) {
            tile.node->setChild(0, tile.waiting.begin()->second);
            tile.waiting.erase(tile.waiting.begin());
        }
    }
}

}  // namespace example
