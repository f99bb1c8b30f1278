#include "draw/ground_maps.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <thread>

namespace sward::viewer {
namespace {

/// About a millisecond of work, which is worth a thread.
constexpr int posts_per_fetch = 4096;

Texture make_map(const Gl& gl, const Clipmap& clipmap, GLenum format, std::array<float, 4> initial, int slices = 1) {
    Texture map = make_texture(
        gl, {GL_TEXTURE_2D_ARRAY, format, clipmap.size(), clipmap.size(), clipmap.levels() * slices, 1, GL_REPEAT});
    gl.ClearTexImage(map.name(), 0, GL_RGBA, GL_FLOAT, initial.data());
    return map;
}

/// Cuts a rectangle into pieces of about `posts_per_fetch` that don't cross the seams of a map that wraps at `size`.
std::vector<PostRect> cut(const PostRect& posts, int size) {
    std::vector<PostRect> pieces;
    const auto next_seam = [&](std::int64_t post) { return (post | (size - 1)) + 1; };
    for (std::int64_t x = posts.min_x; x < posts.max_x;) {
        const std::int64_t end_x = std::min({posts.max_x, next_seam(x), x + 128});
        for (std::int64_t z = posts.min_z; z < posts.max_z;) {
            const std::int64_t end_z = std::min({posts.max_z, next_seam(z), z + posts_per_fetch / (end_x - x)});
            pieces.push_back({x, z, end_x, end_z});
            z = end_z;
        }
        x = end_x;
    }
    return pieces;
}

}  // namespace

GroundMaps::GroundMaps(const Gl& gl, const GroundSource* ground, const Clipmap& clipmap, std::vector<LayerId> painted)
    : gl_(&gl),
      ground_(ground),
      clipmap_(clipmap),
      painted_(std::move(painted)),
      levels_(static_cast<std::size_t>(clipmap_.levels())),
      cover_(make_map(gl, clipmap_, GL_RGBA8, {}, cover_slices(painted_.size()))) {
    const std::array<float, 4> green{0.3F, 0.4F, 0.2F, 0.0F};
    for (int level = 0; level < clipmap_.levels(); ++level) {
        gl.ClearTexSubImage(cover_.name(), 0, 0, 0, level * cover_slices(painted_.size()) + slice::colour,
                            clipmap_.size(), clipmap_.size(), 1, GL_RGBA, GL_FLOAT, green.data());
    }
    if (is_fine()) return;
    heights_ = make_map(gl, clipmap_, GL_R32F, {});
    relief_ = make_map(gl, clipmap_, GL_RGBA16F, {0.0F, 0.0F, 1.0F, 1.0F});
    holes_ = make_map(gl, clipmap_, GL_R8, {});
}

void GroundMaps::sun_moved() {
    for (Level& level : levels_) level.baked = false;
}

void GroundMaps::cover_changed() {
    for (Level& level : levels_) level.stale = !level.held.empty();
}

std::vector<GroundMaps::Fetch> GroundMaps::plan_fetches() {
    if (Level& level = levels_[static_cast<std::size_t>(next_refresh_)]; level.stale) {
        level = {};
        next_refresh_ = (next_refresh_ + 1) % clipmap_.levels();
    } else {
        next_refresh_ =
            static_cast<int>(std::ranges::find(levels_, true, &Level::stale) - levels_.begin()) % clipmap_.levels();
    }
    std::vector<Fetch> fetches;
    for (int number = 0; number < clipmap_.levels(); ++number) {
        Level& level = levels_[static_cast<std::size_t>(number)];
        const PostRect held = clipmap_.held(number);
        if (intersect(held, level.held).empty()) level.heights = Level{}.heights;
        const auto fetch = [&](std::vector<PostRect> wanted, const std::vector<Rect>& changes, bool is_cover_alone) {
            for (const Rect& change : changes) {
                // Changes overlap, the more so the coarser the level.
                const PostRect touched = clipmap_.touched(number, change);
                std::vector<PostRect> rest;
                for (const PostRect& earlier : wanted)
                    std::ranges::copy(subtract(earlier, touched), std::back_inserter(rest));
                if (!touched.empty()) rest.push_back(touched);
                wanted = std::move(rest);
            }
            for (const PostRect& posts : wanted) {
                for (const PostRect& piece : cut(posts, clipmap_.size()))
                    fetches.push_back({number, piece, is_cover_alone, {}});
            }
        };
        fetch(subtract(held, level.held), changes_, false);
        if (!level.held.empty()) fetch({}, cover_changes_, true);
        level.held = held;
    }
    changes_.clear();
    cover_changes_.clear();
    return fetches;
}

void GroundMaps::upload(const Fetch& fetch) {
    const auto put = [&](const Texture& map, GLenum channels, GLenum type, const void* texels, int slices = 1) {
        gl_->TextureSubImage3D(map.name(), 0, static_cast<GLint>(fetch.posts.min_x & (clipmap_.size() - 1)),
                               static_cast<GLint>(fetch.posts.min_z & (clipmap_.size() - 1)), fetch.level * slices,
                               fetch.posts.columns(), fetch.posts.rows(), slices, channels, type, texels);
    };
    put(cover_, GL_RGBA, GL_UNSIGNED_BYTE, fetch.texels.cover.data(), cover_slices(painted_.size()));
    if (fetch.is_cover_alone || is_fine()) return;
    put(heights_, GL_RED, GL_FLOAT, fetch.texels.heights.data());
    put(holes_, GL_RED, GL_UNSIGNED_BYTE, fetch.texels.holes.data());

    Level& level = levels_[static_cast<std::size_t>(fetch.level)];
    level.baked = false;
    for (const double height : fetch.texels.heights) {
        if (height > no_height)
            level.heights = {std::min(level.heights.min, height), std::max(level.heights.max, height)};
    }
    has_holes_ = has_holes_ || std::ranges::any_of(fetch.texels.holes, [](std::uint8_t hole) { return hole != 0; });
}

void GroundMaps::update(Vec2d eye, const Canopy* canopy, SceneBlock& scene) {
    clipmap_.move_to(eye);
    describe(scene);
    gl_->BindTextureUnit(is_fine() ? unit::fine_cover : unit::cover, cover_.name());
    if (!is_fine()) {
        gl_->BindTextureUnit(unit::heights, heights_.name());
        gl_->BindTextureUnit(unit::relief, relief_.name());
        gl_->BindTextureUnit(unit::holes, holes_.name());
    }
    if (ground_ == nullptr) return;

    std::vector<Fetch> fetches = plan_fetches();
    if (fetches.empty()) return;

    // The frame waits for these, so they don't queue behind streaming on the executor.
    std::int64_t posts = 0;
    for (const Fetch& fetch : fetches) posts += fetch.posts.columns() * fetch.posts.rows();
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < fetches.size(); i = next++) {
            fetches[i].texels = ground_texels(*ground_, canopy, clipmap_, fetches[i].level, fetches[i].posts, painted_);
        }
    };
    std::vector<std::future<void>> helpers;
    const std::int64_t threads = std::min<std::int64_t>(posts / posts_per_fetch, std::thread::hardware_concurrency());
    for (std::int64_t i = 1; i < threads; ++i) helpers.push_back(std::async(work));
    work();
    for (std::future<void>& helper : helpers) helper.get();

    gl_->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (const Fetch& fetch : fetches) upload(fetch);
}

void GroundMaps::describe(SceneBlock& scene) const {
    const GroundLayout& layout = clipmap_.layout();
    const std::span<glm::vec4> origins = is_fine() ? std::span<glm::vec4>(scene.fine_origins) : scene.level_origins;
    for (int level = 0; level < clipmap_.levels(); ++level) {
        const double per_post = std::ldexp(1.0 / clipmap_.size(), -level);
        const auto origin = [&](double eye) { return std::remainder(eye * per_post, 1.0) + 0.5 / clipmap_.size(); };
        origins[static_cast<std::size_t>(level)] = glm::dvec4(origin(clipmap_.eye().x), origin(clipmap_.eye().z),
                                                              per_post / layout.spacing_x, per_post / layout.spacing_z);
    }
    if (is_fine()) {
        scene.fine_levels = static_cast<float>(clipmap_.levels());
        return;
    }
    scene.posts_per_metre = glm::dvec2(1.0 / layout.spacing_x, 1.0 / layout.spacing_z);
    scene.level_reach = static_cast<float>(clipmap_.reach());
    scene.last_level = static_cast<float>(clipmap_.levels() - 1);
    scene.horizon_distance = static_cast<float>(clipmap_.horizon());
    scene.cover_slices = static_cast<float>(cover_slices(painted_.size()));
    scene.ground_bounds = {-1e30F, -1e30F, 1e30F, 1e30F};
    if (layout.extent) {
        const Vec2d first = clipmap_.offset_of(0, 0, 0);
        const Vec2d last = clipmap_.offset_of(0, layout.extent->x - 1, layout.extent->z - 1);
        scene.ground_bounds = glm::dvec4(first.x, first.z, last.x, last.z);
    }
}

void GroundMaps::bake(const Programs& programs) {
    if (ground_ == nullptr) return;
    const Gl& gl = *gl_;
    for (int number = 0; number < clipmap_.levels(); ++number) {
        Level& level = levels_[static_cast<std::size_t>(number)];
        if (std::exchange(level.baked, true) || level.held.empty()) continue;
        const PostRect window = clipmap_.window(number);
        const Vec2d offset = clipmap_.offset_of(number, window.min_x, window.min_z);
        gl.UseProgram(programs.relief_bake.name());
        gl.BindImageTexture(0, relief_.name(), 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA16F);
        gl.Uniform1i(0, number);
        gl.Uniform2i(1, static_cast<GLint>(window.min_x), static_cast<GLint>(window.min_z));
        gl.Uniform2f(2, static_cast<float>(offset.x), static_cast<float>(offset.z));
        const auto groups = static_cast<GLuint>(clipmap_.size() / bake_group_size);
        gl.DispatchCompute(groups, groups, 1);
        gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    }
}

}  // namespace sward::viewer
