#include "passes/depth_pyramid.hpp"

#include <algorithm>

#include <glm/common.hpp>

#include "device/program.hpp"

namespace sward::gl {

Result<layout::OcclusionUniforms> DepthPyramid::prepare(const gpu::CulledCamera& camera,
                                                        const RenderSettings& settings) {
    const Gl& gl = device_.gl;
    const GLuint name = camera.view.occluders.texture;
    if (name == 0 || !settings.occlusion || !settings.cull) return layout::OcclusionUniforms{};
    const GLenum kind = device_.target_of(name);
    if (kind == 0) return Error{"occluders.texture is not a texture"};
    multisampled_ = kind == GL_TEXTURE_2D_MULTISAMPLE;
    if (kind != GL_TEXTURE_2D && !multisampled_)
        return Error{"occluders.texture is neither a GL_TEXTURE_2D nor a GL_TEXTURE_2D_MULTISAMPLE"};
    const auto get = [&](GLenum what) {
        GLint value = 0;
        gl.GetTextureLevelParameteriv(name, 0, what, &value);
        return value;
    };
    const GLint bits = get(GL_TEXTURE_DEPTH_SIZE);
    if (bits == 0) return Error{"occluders.texture holds no depth"};
    if (!device_.reads_as_depth(name))
        return Error{"occluders.texture has a base level, a swizzle or a stencil mode that hides its depth"};
    gpu::OccluderTexture texture{.size = {get(GL_TEXTURE_WIDTH), get(GL_TEXTURE_HEIGHT)},
                                 .samples = static_cast<std::uint32_t>(std::max(get(GL_TEXTURE_SAMPLES), 1)),
                                 .depth_bits = get(GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT ? 0 : bits,
                                 .upside_down = device_.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT};
    gl.GetFloatv(GL_DEPTH_RANGE, &texture.depth_range.x);
    Result<layout::OcclusionUniforms> uniforms = gpu::occlusion_uniforms(camera, texture, settings);
    if (!uniforms) return uniforms;

    Status status;
    if (Program& program = programs_[multisampled_ ? 1 : 0]; !program) {
        status = assign(program, make_compute_program(device_, {"cull/pyramid.glsl",
                                                                multisampled_ ? "#define SWARD_MULTISAMPLED\n" : ""}));
    }
    // Cameras share it, so it only grows.
    if (const glm::ivec2 size = glm::max(gpu::pyramid_size(*uniforms), size_); status && size != size_) {
        status = assign(texture_, make_texture(device_, {GL_R32F, sizeof(float), size.x, size.y}));
        if (status) size_ = size;
    }
    return status ? uniforms : status.error();
}

void DepthPyramid::build(StateGuard& state, const Occluders& occluders, const layout::OcclusionUniforms& uniforms,
                         const Object& nearest) const {
    state.bind_texture(1, multisampled_ ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, occluders.texture, nearest);
    state.bind_image_for_writing(texture_, GL_R32F);
    state.use_program(programs_[multisampled_ ? 1 : 0]);
    const glm::uvec2 groups = gpu::pyramid_groups(uniforms);
    device_.gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last camera has finished with it.
    device_.gl.DispatchCompute(groups.x, groups.y, 1);
    device_.gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

}  // namespace sward::gl
