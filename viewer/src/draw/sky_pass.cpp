#include "draw/sky_pass.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "draw/noise_textures.hpp"

namespace sward::viewer {
namespace {

constexpr int panorama_width(int detail) { return 512 << detail; }
constexpr int panorama_height(int detail) { return 128 << detail; }

/// The direction at these texture coordinates, as in sky_bake.glsl.
glm::vec3 panorama_ray(float u, float v) {
    const float turn = glm::radians(360.0F * u);
    const float level = std::sqrt(1.0F - v * v * v * v);
    return {std::sin(turn) * level, v * v, std::cos(turn) * level};
}

}  // namespace

int SkyPass::detail_for(const Pose& camera, FrameSize size) {
    // Clouds are soft, so a texel can cover a few pixels.
    const float pixels_around = glm::radians(180.0F) * camera.projection[1][1] * static_cast<float>(size.height);
    return static_cast<int>(std::ceil(std::log2(std::max(0.45F * pixels_around / panorama_width(0), 1.0F))));
}

SkyPass::SkyPass(const Gl& gl, int detail)
    : gl_(&gl),
      detail_(detail),
      panorama_(make_texture(gl, {.width = panorama_width(detail), .height = panorama_height(detail)})),
      billows_(make_billow_texture(gl)),
      vertices_(make_vertex_array(gl)) {
    gl.TextureParameteri(panorama_.name(), GL_TEXTURE_WRAP_S, GL_REPEAT);
}

bool SkyPass::tile_is_seen(int column, int row, const Pose& camera, float cloud_turn) {
    const auto ray_at = [&](float across, float up) {
        return panorama_ray((static_cast<float>(column) + across) / columns - cloud_turn,
                            (static_cast<float>(row) + up) / rows);
    };
    const glm::vec3 middle = ray_at(0.5F, 0.5F);
    // With a little to spare, since filtering reads across a tile's edge.
    const float radius = 1.2F * std::max(glm::distance(middle, ray_at(0, 0)), glm::distance(middle, ray_at(0, 1)));
    const glm::vec3 seen = glm::mat3(camera.view) * middle;
    const auto inside = [&](int axis) {
        const float zoom = camera.projection[axis][axis];
        return std::abs(seen[axis]) * zoom + seen.z <= radius * std::hypot(zoom, 1.0F);
    };
    return inside(0) && inside(1);
}

void SkyPass::bake(const Programs& programs, const Pose& camera, float cloud_turn) {
    const Gl& gl = *gl_;
    const int width = panorama_width(detail_) / columns;
    const int height = panorama_height(detail_) / rows;
    for (int tile = 0; tile < columns * rows; ++tile) {
        const auto [row, column] = std::div(tile, columns);
        if (baked_[static_cast<std::size_t>(tile)] || !tile_is_seen(column, row, camera, cloud_turn)) continue;
        baked_.set(static_cast<std::size_t>(tile));
        gl.UseProgram(programs.sky_bake.name());
        gl.BindTextureUnit(0, billows_.name());
        gl.BindImageTexture(0, panorama_.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
        gl.Uniform1i(0, 24 * (detail_ + 1));
        gl.Uniform2i(1, column * width, row * height);
        gl.DispatchCompute(static_cast<GLuint>(width / bake_group_size), static_cast<GLuint>(height / bake_group_size),
                           1);
        gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    }
}

void SkyPass::draw(const Programs& programs, const Pose& camera) const {
    const glm::mat3 to_ray = screen_to_ray(camera);
    gl_->UseProgram(programs.sky.name());
    gl_->UniformMatrix3fv(0, 1, GL_FALSE, &to_ray[0][0]);
    gl_->BindTextureUnit(0, panorama_.name());
    gl_->BindVertexArray(vertices_.name());
    gl_->DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace sward::viewer
