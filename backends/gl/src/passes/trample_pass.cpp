#include "passes/trample_pass.hpp"

#include <utility>

namespace sward::gl {

TramplePass::TramplePass(Device& device, Program program)
    : device_(device), program_(std::move(program)), sampler_(make_sampler(device, GL_NEAREST, GL_CLAMP_TO_EDGE)) {}

Status TramplePass::make_objects() {
    constexpr GLsizei side = layout::trample_side;
    Status status = uniforms_ ? Status{} : assign(uniforms_, make_uniform_buffer<layout::TrampleUniforms>(device_));
    for (Texture* texture : {&now_, &before_}) {
        if (status && !*texture)
            status = assign(*texture, make_texture(device_, {GL_RGBA32F, sizeof(glm::vec4), side, side}));
    }
    return status;
}

Status TramplePass::advance(StateGuard& state, const Frame& frame, double elapsed, const RenderSettings& settings) {
    const std::optional<layout::TrampleUniforms> step = map_.advance(frame, elapsed, settings);
    std::swap(now_, before_);
    if (!step) return {};
    Status status = make_objects();
    if (status) status = upload(device_, tramplers_, map_.tramplers());
    if (!status) {
        map_.forget();
        return status;
    }
    const DebugGroup group(device_, "Sward trample");
    const Gl& gl = device_.gl;
    write_uniforms(device_, uniforms_, *step);
    state.use_program(program_);
    state.bind_uniforms(uniforms_);
    state.bind_storage(0, tramplers_);
    state.bind_texture(0, GL_TEXTURE_2D, before_.name(), sampler_);
    state.bind_image_for_writing(now_, GL_RGBA32F);
    gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    constexpr GLuint groups = layout::trample_side / layout::trample_group_side;
    gl.DispatchCompute(groups, groups, 1);
    gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    return {};
}

}  // namespace sward::gl
