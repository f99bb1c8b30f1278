#pragma once

#include <cstdint>
#include <optional>

#include "draw/ground_maps.hpp"
#include "draw/layer_pass.hpp"
#include "draw/mist_pass.hpp"
#include "draw/palette_textures.hpp"
#include "draw/terrain_pass.hpp"

namespace sward::viewer {

/// The terrain, and what is baked from it for every pass to read: its maps, its colours and the mist that lies on it.
/// The setters are FrameRenderer's.
class GroundRenderer {
public:
    explicit GroundRenderer(const Gl& gl);

    void set_source(const GroundSource* source);
    void set_palette(GroundPalette palette);
    void set_canopy(const Canopy* canopy);
    /// As DrawSettings::terrain_detail.
    void set_detail(int detail);
    void changed(const Rect& rect);
    void grass_changed(const StaleFarMap& stale);
    void sun_moved();

    /// Metres to which the canopy's blades are drawn; 0 without one.
    [[nodiscard]] double grass_distance() const { return canopy_ != nullptr ? canopy_->grass_distance() : 0; }

    /// Brings the maps up to date around the eye, binds them, and says in `scene` where they lie.
    void update(const Vec3d& eye, SceneBlock& scene);
    /// Relights the maps and marches the mist. `scene` must be bound.
    void bake(const Programs& programs, const SceneBlock& scene);
    /// Returns the number of triangles.
    std::uint64_t draw(const Programs& programs, const SceneBlock& scene, double eye_altitude);
    /// Tints the finished picture by the frame's layer, if it has one.
    void draw_layer(const Programs& programs, const Frame& frame, const Pose& pose, const Texture& resolved);

private:
    /// What depends on the ground's layout, the detail and the painted layers.
    struct Levels {
        Levels(const Gl& gl, const GroundSource* source, int posts, const std::vector<LayerId>& painted);

        GroundMaps maps;
        std::optional<GroundMaps> fine_maps;  ///< Only for ground whose layers are finer than its posts.
        MistPass mist;
        TerrainPass terrain;
    };

    template <class Change>
    void for_all_maps(Change change);

    const Gl* gl_;
    const GroundSource* source_ = nullptr;
    const Canopy* canopy_ = nullptr;
    int detail_ = 0;
    GroundPalette palette_;
    PaletteTextures palette_textures_;
    Texture litter_;
    Texture thatch_;
    // Each is dropped when what it was made from changes, and made again by the next frame.
    std::optional<Levels> levels_;
    std::optional<LayerPass> layer_;
};

}  // namespace sward::viewer
