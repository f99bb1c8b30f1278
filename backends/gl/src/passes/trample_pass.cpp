#include "passes/trample_pass.hpp"

#include <utility>

namespace sward::gl {

TramplePass::TramplePass(Device& device, Program program)
    : device_(device), program_(std::move(program)), sampler_(make_sampler(device, GL_NEAREST, GL_CLAMP_TO_EDGE)) {}

Status TramplePass::advance(StateGuard& state, const Frame& frame, double elapsed, const RenderSettings& settings,
                            const std::list<gpu::Ground>& grounds) {
    try {
        const Status planned = maps_.advance(frame, elapsed, settings, grounds);
        Status status = fit_texture();
        if (status && !maps_.steps().empty()) status = run_steps(state);
        if (!status) maps_.forget();
        return status ? planned : status;
    } catch (...) {
        maps_.forget();
        throw;
    }
}

Status TramplePass::fit_texture() {
    const std::uint32_t rows = maps_.rows();
    // One map is kept, since a player who has stopped will walk on.
    if (rows == 0 && rows_ > 1) {
        texture_ = {};
        rows_ = 0;
    }
    if (rows <= rows_) return {};
    constexpr GLsizei side = layout::trample_side;
    Result<Texture> larger =
        make_texture(device_, {GL_RGBA32UI, sizeof(glm::uvec4), 2 * side, static_cast<GLsizei>(rows) * side});
    if (!larger) return larger.error();
    if (texture_) {
        device_.gl.MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
        device_.gl.CopyImageSubData(texture_.name(), GL_TEXTURE_2D, 0, 0, 0, 0, larger->name(), GL_TEXTURE_2D, 0, 0, 0,
                                    0, 2 * side, static_cast<GLsizei>(rows_) * side, 1);
    }
    texture_ = std::move(*larger);
    rows_ = rows;
    return {};
}

Status TramplePass::run_steps(StateGuard& state) {
    Status status = uniforms_ ? Status{} : assign(uniforms_, make_uniform_buffer<layout::TrampleUniforms>(device_));
    if (status) status = upload(device_, tramplers_, maps_.tramplers());
    if (!status) return status;
    const DebugGroup group(device_, "Sward trample");
    const Gl& gl = device_.gl;
    state.use_program(program_);
    state.bind_uniforms(uniforms_);
    state.bind_storage(0, tramplers_);
    // No step reads a texel that any step writes.
    state.bind_texture(0, GL_TEXTURE_2D, texture_.name(), sampler_);
    state.bind_image_for_writing(texture_, GL_RGBA32UI);
    gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    constexpr GLuint groups = layout::trample_side / layout::trample_group_side;
    for (const layout::TrampleUniforms& step : maps_.steps()) {
        write_uniforms(device_, uniforms_, step);
        gl.DispatchCompute(groups, groups, 1);
    }
    gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    return {};
}

}  // namespace sward::gl
