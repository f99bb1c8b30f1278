#include "draw/sky_pass.hpp"

#include "draw/noise_textures.hpp"

namespace sward::viewer {

SkyPass::SkyPass(const Gl& gl, const Programs& programs, int detail) : gl_(&gl), vertices_(make_vertex_array(gl)) {
    const int width = 512 << detail;
    const int height = width / 4;
    panorama_ = make_texture(gl, {.width = width, .height = height});
    gl.TextureParameteri(panorama_.name(), GL_TEXTURE_WRAP_S, GL_REPEAT);
    const Texture billows = make_billow_texture(gl);
    gl.UseProgram(programs.sky_bake.name());
    gl.BindTextureUnit(0, billows.name());
    gl.BindImageTexture(0, panorama_.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    gl.Uniform1i(0, 16 << detail);
    gl.DispatchCompute(static_cast<GLuint>(width / bake_group_size), static_cast<GLuint>(height / bake_group_size), 1);
    gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

void SkyPass::draw(const Programs& programs, const Pose& eye) const {
    const glm::mat3 to_ray = screen_to_ray(eye);
    gl_->UseProgram(programs.sky.name());
    gl_->UniformMatrix3fv(0, 1, GL_FALSE, &to_ray[0][0]);
    gl_->BindTextureUnit(0, panorama_.name());
    gl_->BindVertexArray(vertices_.name());
    gl_->DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace sward::viewer
