#include "draw/terrain_pass.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace sward::viewer {
namespace {

/// Whether quad (i, j) is drawn split from (i, j) to (i + 1, j + 1).
bool main_diagonal(Triangulation pattern, int i, int j) {
    return split_of(pattern, i, j) != Triangulation::anti_diagonal;
}

/// Blocks start at even posts, so one pattern serves them all.
std::vector<std::uint16_t> block_indices(int quads, Triangulation triangulation) {
    std::vector<std::uint16_t> indices;
    for (int j = 0; j < quads; ++j) {
        for (int i = 0; i < quads; ++i) {
            const int a = j * (quads + 1) + i;
            const int b = a + 1;
            const int c = a + quads + 1;
            const int d = c + 1;
            const bool main = main_diagonal(triangulation, i, j);
            for (const int corner : main ? std::array{a, c, d, a, d, b} : std::array{a, c, b, b, c, d}) {
                indices.push_back(static_cast<std::uint16_t>(corner));
            }
        }
    }
    return indices;
}

/// Nearest level first, as the vertex shader takes them.
std::vector<glm::ivec3> visible_blocks(const GroundMaps& maps, const glm::mat4& view_projection, double eye_height) {
    // The four sides of the frustum meet at the eye, and it has no far plane.
    const glm::dmat4 rows = glm::transpose(view_projection);
    const std::array<glm::dvec3, 4> sides = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                                             rows[3] - rows[1]};
    const Clipmap& clipmap = maps.clipmap();
    std::vector<glm::ivec3> visible;
    for (int level = 0; level < clipmap.levels(); ++level) {
        const Range heights = maps.heights(level);
        if (heights.min > heights.max) continue;
        for (const PostRect& block : clipmap.blocks(level)) {
            const Vec2d low = clipmap.offset_of(level, block.min_x, block.min_z);
            const Vec2d high = clipmap.offset_of(level, block.max_x, block.max_z);
            const auto reaches_inside = [&](const glm::dvec3& side) {
                return glm::dot(side,
                                {side.x > 0 ? high.x : low.x, (side.y > 0 ? heights.max : heights.min) - eye_height,
                                 side.z > 0 ? high.z : low.z}) >= 0.0;
            };
            if (std::ranges::all_of(sides, reaches_inside)) visible.emplace_back(block.min_x, block.min_z, level);
        }
    }
    return visible;
}

}  // namespace

TerrainPass::TerrainPass(const Gl& gl, const Clipmap& clipmap)
    : gl_(&gl), indices_(make_buffer(gl)), blocks_(make_buffer(gl)), vertices_(make_vertex_array(gl)) {
    const std::vector<std::uint16_t> indices = block_indices(clipmap.block_size(), clipmap.layout().triangulation);
    index_count_ = static_cast<int>(indices.size());
    gl.NamedBufferStorage(indices_.name(), std::ssize(indices) * 2, indices.data(), 0);
    gl.VertexArrayElementBuffer(vertices_.name(), indices_.name());
    gl.VertexArrayVertexBuffer(vertices_.name(), 0, blocks_.name(), 0, sizeof(glm::ivec3));
    gl.VertexArrayBindingDivisor(vertices_.name(), 0, 1);
    gl.VertexArrayAttribIFormat(vertices_.name(), 0, 3, GL_INT, 0);
    gl.EnableVertexArrayAttrib(vertices_.name(), 0);
}

std::uint64_t TerrainPass::draw(const Programs& programs, const GroundMaps& maps, const SceneBlock& scene,
                                double eye_height) {
    const std::vector<glm::ivec3> blocks = visible_blocks(maps, scene.view_projection, eye_height);
    if (blocks.empty()) return 0;
    const Gl& gl = *gl_;
    gl.NamedBufferData(blocks_.name(), static_cast<GLsizeiptr>(blocks.size() * sizeof(glm::ivec3)), blocks.data(),
                       GL_STREAM_DRAW);

    const Clipmap& clipmap = maps.clipmap();
    const GroundLayout& layout = clipmap.layout();
    const auto post_x = static_cast<GLint>(std::floor(clipmap.eye().x));
    const auto post_z = static_cast<GLint>(std::floor(clipmap.eye().z));
    const Vec2d to_post = clipmap.offset_of(0, post_x, post_z);
    const auto rough_height = static_cast<float>(eye_height);
    constexpr GLint endless = 1 << 30;
    gl.UseProgram((maps.has_holes() ? programs.terrain_with_holes : programs.terrain).name());
    gl.Uniform1i(0, clipmap.block_size() + 1);
    gl.Uniform2i(1, post_x, post_z);
    gl.Uniform2f(2, static_cast<float>(-to_post.x), static_cast<float>(-to_post.z));
    gl.Uniform2f(3, rough_height, static_cast<float>(eye_height - rough_height));
    gl.Uniform2f(4, static_cast<float>(layout.spacing_x), static_cast<float>(layout.spacing_z));
    if (layout.extent) {
        gl.Uniform4i(5, 0, 0, static_cast<GLint>(layout.extent->x - 1), static_cast<GLint>(layout.extent->z - 1));
    } else {
        gl.Uniform4i(5, -endless, -endless, endless, endless);
    }
    const auto main = [&](int i, int j) { return main_diagonal(layout.triangulation, i, j); };
    gl.Uniform4i(6, main(0, 0), main(1, 0), main(0, 1), main(1, 1));
    gl.BindVertexArray(vertices_.name());
    gl.DrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_SHORT, nullptr,
                             static_cast<GLsizei>(blocks.size()));
    return blocks.size() * static_cast<std::uint64_t>(index_count_ / 3);
}

}  // namespace sward::viewer
