#include "passes/trample_pass.hpp"

#include <utility>

namespace sward::gpu {

TramplePass::TramplePass(Device& device, Program program) : device_(device), program_(std::move(program)) {}

Status TramplePass::advance(const Frame& frame, double elapsed, const RenderSettings& settings,
                            const std::list<Ground>& grounds) {
    try {
        const Status planned = maps_.advance(frame, elapsed, settings, grounds);
        Status status = fit_texture();
        if (status && !maps_.steps().empty()) status = run_steps();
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
    constexpr std::uint32_t side = layout::trample_side;
    Result<Texture> larger = device_.make_texture({TexelFormat::four_words, {2 * side, rows * side}}, {});
    if (!larger) return larger.error();
    if (texture_) {
        device_.barrier(Barrier::texture_copies);
        device_.copy(texture_, *larger, {2 * side, rows_ * side});
    }
    texture_ = std::move(*larger);
    rows_ = rows;
    return {};
}

Status TramplePass::run_steps() {
    Status status = uniforms_ ? Status{} : assign(uniforms_, device_.make_uniforms(sizeof(layout::TrampleUniforms)));
    if (status) status = upload(device_, tramplers_, maps_.tramplers());
    if (!status) return status;
    const Device::DebugGroup group(device_, "Sward trample");
    device_.bind_storage(0, tramplers_);
    // No step reads a texel that any step writes.
    device_.bind_texture(0, texture_, {});
    device_.bind_image(texture_);
    device_.barrier(Barrier::images);
    constexpr std::uint32_t groups = layout::trample_side / layout::trample_group_side;
    for (const layout::TrampleUniforms& step : maps_.steps()) {
        bind_block(device_, uniforms_, step);
        device_.dispatch(program_, {groups, groups});
    }
    device_.barrier(Barrier::sampling);
    return {};
}

}  // namespace sward::gpu
