#include <string>

#include "driver/device.hpp"

namespace sward::vulkan {
namespace {

VkCompareOp compare_op_of(gpu::DepthTest test) {
    if (test == gpu::DepthTest::equal) return VK_COMPARE_OP_EQUAL;
    return test == gpu::DepthTest::less_or_equal ? VK_COMPARE_OP_LESS_OR_EQUAL : VK_COMPARE_OP_GREATER_OR_EQUAL;
}

}  // namespace

void Device::begin_pass(const gpu::PassState& pass) {
    pass_ = pass;
    const RenderScope& scope = *scope_;
    api_.CmdSetViewport(commands_, 0, 1, &scope.viewport);
    api_.CmdSetScissor(commands_, 0, 1, &scope.scissor);
    api_.CmdSetDepthWriteEnable(commands_, pass.writes_depth ? VK_TRUE : VK_FALSE);
    api_.CmdSetDepthCompareOp(commands_, compare_op_of(pass.depth_test));
    api_.CmdSetDepthBias(commands_, scope.depth_bias.constant, scope.depth_bias.clamp, scope.depth_bias.slope);
    constexpr VkStencilFaceFlags both = VK_STENCIL_FACE_FRONT_AND_BACK;
    const VkStencilOpState stencil = scope.stencil.value_or(VkStencilOpState{});
    api_.CmdSetStencilTestEnable(commands_, scope.stencil ? VK_TRUE : VK_FALSE);
    api_.CmdSetStencilOp(commands_, both, stencil.failOp, stencil.passOp, stencil.depthFailOp, stencil.compareOp);
    api_.CmdSetStencilCompareMask(commands_, both, stencil.compareMask);
    api_.CmdSetStencilWriteMask(commands_, both, stencil.writeMask);
    api_.CmdSetStencilReference(commands_, both, stencil.reference);
}

bool Device::ready_to_draw(const gpu::Program& program, const gpu::DrawState& state, bool has_vertices) {
    if (!failure_) return false;
    const Attachments& attachments = scope_->attachments;
    if (state.blends &&
        (api_.features_of(attachments.colours[0]) & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) == 0) {
        return keep(Error{"antialias blends, which target.colour_formats[0], VkFormat " +
                          std::to_string(attachments.colours[0]) + ", can't"});
    }
    PipelineState wanted{.attachments = attachments,
                         .has_vertices = has_vertices,
                         // Unlike OpenGL, Vulkan would apply it to one sample too.
                         .alpha_to_coverage = state.alpha_to_coverage && attachments.samples != VK_SAMPLE_COUNT_1_BIT,
                         .blends = state.blends,
                         .clamps_depth = pass_.casts_shadow};
    for (std::uint32_t i = 0; pass_.writes_colour && i < attachments.colour_count; ++i)
        wanted.masks.at(i) = state.outputs.of(i);
    ProgramObject& object = program_of(program);
    const Result<VkPipeline> pipeline = object.draw_pipeline(api_, descriptors_.layout(), wanted);
    if (!pipeline) return keep(pipeline.error());
    if (std::exchange(pipeline_, *pipeline) != *pipeline)
        api_.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, *pipeline);
    api_.CmdSetDepthBiasEnable(commands_, pass_.casts_shadow && state.takes_offset ? VK_TRUE : VK_FALSE);
    return keep(descriptors_.bind(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, object.uses_host_sets()));
}

void Device::draw(const gpu::Program& program, const gpu::DrawState& state, const gpu::Geometry& geometry,
                  const gpu::IndirectDraws& draws) {
    const auto& buffers = geometry.as<GeometryObject>();
    const bool has_vertices = buffers.vertices != VK_NULL_HANDLE;
    if (!ready_to_draw(program, state, has_vertices)) return;
    constexpr VkDeviceSize start = 0;
    if (has_vertices) api_.CmdBindVertexBuffers(commands_, 0, 1, &buffers.vertices, &start);
    api_.CmdBindIndexBuffer(commands_, buffers.indices, 0, has_vertices ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16);
    constexpr std::uint32_t stride = sizeof(gpu::layout::DrawCommand);
    static_assert(stride == sizeof(VkDrawIndexedIndirectCommand));
    const VkDeviceSize first = VkDeviceSize{draws.first} * stride;
    api_.CmdDrawIndexedIndirect(commands_, buffer_of(draws.commands), first, draws.count, stride);
}

void Device::draw(const gpu::Program& program, const gpu::DrawState& state, std::uint32_t vertices) {
    if (ready_to_draw(program, state, false)) api_.CmdDraw(commands_, vertices, 1, 0, 0);
}

}  // namespace sward::vulkan
