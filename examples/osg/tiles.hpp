#pragma once

#include <map>
#include <utility>
#include <vector>

#include <osg/Group>
#include <sward/system.hpp>

#include "grass.hpp"

namespace example {

/// Keeps the terrain around the eye in the scene, and tells Sward of each tile that comes, changes or goes.
class Tiles {
public:
    Tiles(osg::Group& parent, sward::System& system, Grass& grass) : parent_(parent), system_(system), grass_(grass) {}

    void load_around(const osg::Vec3d& eye);
    void raise(const Mound& mound);
    /// After a tick: draws, of each tile, the revision that its grass stands on.
    void show();

private:
    struct Tile {
        sward::ChunkId id{};
        osg::ref_ptr<osg::Group> node;
        std::map<sward::Revision, osg::ref_ptr<osg::Geometry>> waiting;
    };
    using Index = std::pair<int, int>;

    void load(const Index& index);

    osg::Group& parent_;
    sward::System& system_;
    Grass& grass_;
    std::map<Index, Tile> tiles_;
    std::vector<Mound> mounds_;
    std::uint64_t next_id_ = 1;
};

}  // namespace example
