#pragma once

#include <optional>
#include <vector>

#include "draw/clipmap.hpp"
#include "draw/gl_objects.hpp"
#include "draw/ground_texels.hpp"
#include "draw/programs.hpp"
#include "draw/scene_block.hpp"

namespace sward::viewer {

/// Keeps the ground around the eye in textures, fetching only the posts that have come into range or changed.
class GroundMaps {
public:
    /// Null ground gives maps of flat, bare, sunlit ground, for the grass to read. A clipmap between the posts has a
    /// cover map alone.
    GroundMaps(const Gl& gl, const GroundSource* ground, const Clipmap& clipmap, std::vector<LayerId> painted);

    void changed(const Rect& rect) { changes_.push_back(rect); }
    void sun_moved();
    /// Has each coming frame fetch one level again, so that dragging a colour doesn't stall.
    void cover_changed();
    /// The same at once, for a part of the ground whose heights are as they were.
    void cover_changed(const Rect& rect) { cover_changes_.push_back(rect); }

    /// Fetches posts, binds the maps, and says in `scene` where they lie.
    void update(Vec2d eye, const Canopy* canopy, SceneBlock& scene);
    /// Relights the levels that `update` changed. The scene block must be bound.
    void bake(const Programs& programs);

    [[nodiscard]] const Clipmap& clipmap() const { return clipmap_; }
    /// Holds every height in a level's map.
    [[nodiscard]] Range heights(int level) const { return levels_[static_cast<std::size_t>(level)].heights; }
    [[nodiscard]] bool has_holes() const { return has_holes_; }

private:
    struct Level {
        PostRect held;
        Range heights{limits::max_height, -limits::max_height};
        bool baked = false;
        bool stale = false;  ///< Its cover is that of earlier grass.
    };
    struct Fetch {
        int level = 0;
        PostRect posts;
        bool is_cover_alone = false;
        GroundTexels texels;
    };

    std::vector<Fetch> plan_fetches();
    void upload(const Fetch& fetch);
    [[nodiscard]] bool is_fine() const { return clipmap_.fineness() > 0; }
    void describe(SceneBlock& scene) const;

    const Gl* gl_;
    const GroundSource* ground_;
    Clipmap clipmap_;
    std::vector<LayerId> painted_;
    std::vector<Level> levels_;
    std::vector<Rect> changes_;
    std::vector<Rect> cover_changes_;
    int next_refresh_ = 0;
    bool has_holes_ = false;
    Texture heights_;
    Texture relief_;
    Texture cover_;
    Texture holes_;
};

}  // namespace sward::viewer
