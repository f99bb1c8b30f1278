#include "parts/pipelines.hpp"

#include "looks/stored_mesh.hpp"

namespace sward::vulkan {
namespace {

Status make_module(const Api& api, Unique<VkShaderModule>& module, const StageCode& code) {
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.words.size() * sizeof(std::uint32_t),
                                        .pCode = code.words.data()};
    return module.create(api, api.CreateShaderModule, api.DestroyShaderModule, info, "a shader");
}

VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, const Unique<VkShaderModule>& module) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = module.get(),
            .pName = "main"};
}

auto mesh_attributes() {
    constexpr std::array formats{VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
                                 VK_FORMAT_R32G32B32A32_SFLOAT};
    std::array<VkVertexInputAttributeDescription, gpu::baked_vertex_floats.size()> attributes{};
    std::uint32_t offset = 0;
    for (std::uint32_t i = 0; i < attributes.size(); ++i) {
        attributes.at(i) = {i, 0, formats.at(gpu::baked_vertex_floats.at(i) - 1), offset};
        offset += gpu::baked_vertex_floats.at(i) * std::uint32_t{sizeof(float)};
    }
    return attributes;
}

auto blending_of(const PipelineState& state) {
    std::array<VkPipelineColorBlendAttachmentState, max_colour_attachments> attachments{};
    if (state.blends) {
        attachments[0] = {VK_TRUE,         VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                          VK_BLEND_OP_ADD, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                          VK_BLEND_OP_ADD};
    }
    for (std::size_t i = 0; i < attachments.size(); ++i) attachments.at(i).colorWriteMask = state.masks.at(i);
    return attachments;
}

constexpr std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT,
                                    VK_DYNAMIC_STATE_SCISSOR,
                                    VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
                                    VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
                                    VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,
                                    VK_DYNAMIC_STATE_DEPTH_BIAS,
                                    VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
                                    VK_DYNAMIC_STATE_STENCIL_OP,
                                    VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
                                    VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
                                    VK_DYNAMIC_STATE_STENCIL_REFERENCE};

Result<Unique<VkPipeline>> make_draw_pipeline(const Api& api, VkPipelineLayout layout,
                                              const std::array<Unique<VkShaderModule>, 2>& modules,
                                              const PipelineState& state) {
    const Attachments& target = state.attachments;
    const std::array stages{stage_of(VK_SHADER_STAGE_VERTEX_BIT, modules[0]),
                            stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, modules[1])};
    const VkVertexInputBindingDescription vertices{0, sizeof(gpu::BakedVertex), VK_VERTEX_INPUT_RATE_VERTEX};
    const auto attributes = mesh_attributes();
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = state.has_vertices ? 1U : 0U,
        .pVertexBindingDescriptions = &vertices,
        .vertexAttributeDescriptionCount = state.has_vertices ? static_cast<std::uint32_t>(attributes.size()) : 0U,
        .pVertexAttributeDescriptions = attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = state.clamps_depth ? VK_TRUE : VK_FALSE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = target.samples,
        .alphaToCoverageEnable = state.alpha_to_coverage ? VK_TRUE : VK_FALSE};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE};
    const auto blending = blending_of(state);
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = target.colour_count,
                                                    .pAttachments = blending.data()};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = dynamic_states.size(),
                                                   .pDynamicStates = dynamic_states.data()};
    const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .colorAttachmentCount = target.colour_count,
                                                  .pColorAttachmentFormats = target.colours.data(),
                                                  .depthAttachmentFormat = target.depth,
                                                  .stencilAttachmentFormat = target.stencil};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = target.render_pass == VK_NULL_HANDLE ? &rendering : nullptr,
                                            .stageCount = stages.size(),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout,
                                            .renderPass = target.render_pass,
                                            .subpass = target.subpass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    const VkResult result = api.CreateGraphicsPipelines(api.device, api.pipeline_cache, 1, &info, nullptr, &pipeline);
    if (Status status = api.check(result, "a pipeline"); !status) return status.error();
    return Unique<VkPipeline>(api, api.DestroyPipeline, pipeline);
}

}  // namespace

Result<ProgramObject> ProgramObject::compute(const Api& api, VkPipelineLayout layout, const StageCode& code) {
    Unique<VkShaderModule> module;
    if (Status status = make_module(api, module, code); !status) return status.error();
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stage_of(VK_SHADER_STAGE_COMPUTE_BIT, module),
                                           .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    const VkResult result = api.CreateComputePipelines(api.device, api.pipeline_cache, 1, &info, nullptr, &pipeline);
    if (Status status = api.check(result, "a pipeline"); !status) return status.error();
    ProgramObject program;
    program.compute_ = Unique<VkPipeline>(api, api.DestroyPipeline, pipeline);
    program.uses_host_sets_ = code.uses_host_sets;
    return program;
}

Result<ProgramObject> ProgramObject::drawing(const Api& api, const StageCode& vertex, const StageCode& fragment) {
    ProgramObject program;
    Status status = make_module(api, program.stages_[0], vertex);
    if (status) status = make_module(api, program.stages_[1], fragment);
    if (!status) return status.error();
    program.outputs_ = fragment.outputs;
    program.uses_host_sets_ = fragment.uses_host_sets;
    return program;
}

Result<VkPipeline> ProgramObject::draw_pipeline(const Api& api, VkPipelineLayout layout, const PipelineState& state) {
    Unique<VkPipeline>& pipeline = pipelines_[state];
    if (pipeline.get() != VK_NULL_HANDLE) return pipeline.get();
    if (Status status = gpu::assign(pipeline, make_draw_pipeline(api, layout, stages_, state)); !status)
        return status.error();
    return pipeline.get();
}

}  // namespace sward::vulkan
