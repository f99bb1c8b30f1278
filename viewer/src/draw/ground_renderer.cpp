#include "draw/ground_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "draw/noise_textures.hpp"

namespace sward::viewer {

GroundRenderer::Levels::Levels(const Gl& gl, const GroundSource* source, int posts, const std::vector<LayerId>& painted)
    : maps(gl, source, Clipmap(source != nullptr ? source->layout() : GroundLayout{}, posts), painted),
      mist(gl, std::min(posts, 512)),
      terrain(gl, maps.clipmap()) {
    if (const GroundLayout& layout = maps.clipmap().layout(); layout.fineness > 0)
        fine_maps.emplace(gl, source, Clipmap::between_posts(layout, 2 * posts), painted);
}

GroundRenderer::GroundRenderer(const Gl& gl)
    : gl_(&gl), palette_textures_(gl), litter_(make_litter_texture(gl)), thatch_(make_thatch_texture(gl)) {}

template <class Change>
void GroundRenderer::for_all_maps(Change change) {
    if (levels_) change(levels_->maps);
    if (levels_ && levels_->fine_maps) change(*levels_->fine_maps);
}

void GroundRenderer::set_source(const GroundSource* source) {
    source_ = source;
    layer_.reset();
    levels_.reset();
}

void GroundRenderer::set_palette(GroundPalette palette) {
    if (palette.layers != palette_.layers) levels_.reset();
    palette_ = std::move(palette);
}

void GroundRenderer::set_canopy(const Canopy* canopy) {
    canopy_ = canopy;
    grass_changed({.everything = true});
}

void GroundRenderer::set_detail(int detail) {
    if (std::exchange(detail_, detail) != detail) levels_.reset();
}

void GroundRenderer::changed(const Rect& rect) {
    for_all_maps([&](GroundMaps& maps) { maps.changed(rect); });
    if (layer_) layer_->changed(rect);
}

void GroundRenderer::grass_changed(const StaleFarMap& stale) {
    for_all_maps([&](GroundMaps& maps) {
        if (stale.everything) maps.cover_changed();
        for (const Rect& rect : stale.grass) maps.cover_changed(rect);
    });
}

void GroundRenderer::sun_moved() {
    if (levels_) levels_->maps.sun_moved();
}

void GroundRenderer::update(const Vec3d& eye, SceneBlock& scene) {
    if (!levels_) levels_.emplace(*gl_, source_, 128 << detail_, palette_.layers);
    for_all_maps([&](GroundMaps& maps) { maps.update({eye.x, eye.z}, canopy_, scene); });
    palette_textures_.bind(palette_, eye);
    gl_->BindTextureUnit(unit::litter, litter_.name());
    gl_->BindTextureUnit(unit::thatch, thatch_.name());
    if (source_ == nullptr) scene.mist = 0;
    scene.mist_warp = 1 / std::log2(1 + scene.horizon_distance / mist_knee);
}

void GroundRenderer::bake(const Programs& programs, const SceneBlock& scene) {
    levels_->maps.bake(programs);
    if (scene.mist > 0) levels_->mist.bake(programs);
}

std::uint64_t GroundRenderer::draw(const Programs& programs, const SceneBlock& scene, double eye_altitude) {
    return levels_->terrain.draw(programs, levels_->maps, scene, eye_altitude);
}

void GroundRenderer::draw_layer(const Programs& programs, const Frame& frame, const Pose& pose,
                                const Texture& resolved) {
    if (!frame.shown_layer || source_ == nullptr) return layer_.reset();
    if (!layer_ || layer_->layer() != *frame.shown_layer) layer_.emplace(*gl_, *source_, *frame.shown_layer);
    layer_->draw(programs, frame.camera.position, pose, resolved);
}

}  // namespace sward::viewer
