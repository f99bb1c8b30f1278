#include "draw/mist_pass.hpp"

#include "draw/scene_block.hpp"

namespace sward::viewer {

MistPass::MistPass(const Gl& gl, int size)
    : gl_(&gl),
      size_(size),
      bed_(make_texture(gl, {.width = size / 2, .height = size / 2})),
      map_(make_texture(gl, {GL_TEXTURE_2D_ARRAY, GL_RGBA16F, size, size, 2})) {}

void MistPass::bake(const Programs& programs) const {
    const Gl& gl = *gl_;
    const auto fill = [&](const Program& program, const Texture& texture, int size, GLuint slices) {
        gl.UseProgram(program.name());
        gl.BindImageTexture(0, texture.name(), 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA16F);
        const auto groups = static_cast<GLuint>(size / bake_group_size);
        gl.DispatchCompute(groups, groups, slices);
        gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    };
    fill(programs.mist_bed, bed_, size_ / 2, 1);
    gl.BindTextureUnit(0, bed_.name());
    fill(programs.mist, map_, size_, 2);
    gl.BindTextureUnit(unit::mist, map_.name());
}

}  // namespace sward::viewer
