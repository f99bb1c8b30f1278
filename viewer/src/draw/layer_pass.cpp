#include "draw/layer_pass.hpp"

#include <cmath>
#include <utility>

namespace sward::viewer {
namespace {

constexpr int weight_map_size = 128;

}  // namespace

LayerPass::LayerPass(const Gl& gl, const GroundSource& ground, LayerId layer)
    : gl_(&gl),
      ground_(&ground),
      layer_(layer),
      clipmap_(ground.layout(), weight_map_size),
      levels_(static_cast<std::size_t>(clipmap_.levels()),
              {.weights = std::vector<std::uint8_t>(std::size_t{weight_map_size} * weight_map_size)}),
      map_(make_texture(
          gl, {GL_TEXTURE_2D_ARRAY, GL_R8, weight_map_size, weight_map_size, clipmap_.levels(), 1, GL_REPEAT})),
      vertices_(make_vertex_array(gl)) {}

void LayerPass::update(int number) {
    Level& level = levels_[static_cast<std::size_t>(number)];
    const PostRect held = clipmap_.held(number);
    std::vector<PostRect> stale = subtract(held, std::exchange(level.held, held));
    for (const Rect& rect : changes_) stale.push_back(clipmap_.touched(number, rect));
    std::erase_if(stale, [](const PostRect& posts) { return posts.empty(); });
    if (stale.empty()) return;

    const auto layer = static_cast<std::size_t>(layer_);
    const std::int64_t step = std::int64_t{1} << number;
    constexpr std::int64_t wrap = weight_map_size - 1;
    for (const PostRect& posts : stale) {
        const GroundPosts read =
            ground_->fill({posts.min_x * step, posts.min_z * step, step, posts.columns(), posts.rows()});
        const bool painted = layer < read.layers.size() && !read.layers[layer].empty();
        std::size_t next = 0;
        for (std::int64_t z = posts.min_z; z < posts.max_z; ++z) {
            for (std::int64_t x = posts.min_x; x < posts.max_x; ++x) {
                level.weights[static_cast<std::size_t>((z & wrap) * weight_map_size + (x & wrap))] =
                    painted ? read.layers[layer][next++] : 0;
            }
        }
    }
    gl_->TextureSubImage3D(map_.name(), 0, 0, 0, number, weight_map_size, weight_map_size, 1, GL_RED, GL_UNSIGNED_BYTE,
                           level.weights.data());
}

void LayerPass::draw(const Programs& programs, const Vec3d& eye, const Pose& pose, const Texture& resolved) {
    clipmap_.move_to({eye.x, eye.z});
    std::vector<glm::vec2> eyes;
    for (int level = 0; level < clipmap_.levels(); ++level) {
        update(level);
        const auto wrapped = [&](double post) { return std::remainder(std::ldexp(post, -level), weight_map_size); };
        eyes.emplace_back(wrapped(clipmap_.eye().x), wrapped(clipmap_.eye().z));
    }
    changes_.clear();

    const Gl& gl = *gl_;
    const glm::mat3 to_ray = screen_to_ray(pose);
    gl.UseProgram(programs.layer.name());
    gl.UniformMatrix3fv(0, 1, GL_FALSE, &to_ray[0][0]);
    gl.Uniform1f(3, static_cast<float>(clipmap_.reach()));
    gl.Uniform2fv(4, clipmap_.levels(), &eyes[0].x);
    gl.BindTextureUnit(0, resolved.name());
    gl.BindTextureUnit(1, map_.name());
    gl.BindVertexArray(vertices_.name());
    gl.Enable(GL_BLEND);
    gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
    gl.Disable(GL_BLEND);
}

}  // namespace sward::viewer
