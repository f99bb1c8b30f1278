#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <osg/Group>
#include <sward/system.hpp>

#include "grass.hpp"

namespace example {

/// Keeps the terrain around the eye in the scene, and tells Sward of each tile that comes, changes or goes. A tile near
/// the eye is split into four finer chunks.
class Tiles {
public:
    Tiles(osg::Group& parent, sward::System& system, Grass& grass) : parent_(parent), system_(system), grass_(grass) {}

    void load_around(const osg::Vec3d& eye);
    void raise(const Mound& mound);
    /// After a tick: draws, of each tile, the revision that its grass stands on.
    void show();

private:
    struct Chunk {
        sward::ChunkId id{};
        osg::Vec3d corner;
        double spacing = 1;
        osg::ref_ptr<osg::Group> node;
        std::map<sward::Revision, osg::ref_ptr<osg::Geometry>> waiting;
    };
    struct Tile {
        osg::ref_ptr<osg::Group> node = new osg::Group;  // holds the chunks that are drawn
        std::vector<Chunk> chunks;                       // those that Sward knows
        std::optional<sward::Revision> replaced;         // while the two differ
    };
    using Index = std::pair<int, int>;

    /// Gives a tile one chunk, or four, in place of those that it has.
    void divide(const Index& index, int per_side);
    void show(Tile& tile);

    osg::Group& parent_;
    sward::System& system_;
    Grass& grass_;
    std::map<Index, Tile> tiles_;
    std::vector<Mound> mounds_;
    std::uint64_t next_id_ = 1;
};

}  // namespace example
