// Programs: a compute pipeline, or two stages and a graphics pipeline for each way in which they have been drawn.
#pragma once

#include <array>
#include <compare>
#include <map>

#include "parts/api.hpp"
#include "spirv/shader_module.hpp"

namespace sward::vulkan {

inline constexpr std::size_t max_colour_attachments = 8;

/// What a graphics pipeline has to know of a rendering scope.
struct Attachments {
    std::array<VkFormat, max_colour_attachments> colours{};
    std::uint32_t colour_count = 0;
    VkFormat depth = VK_FORMAT_UNDEFINED;
    VkFormat stencil = VK_FORMAT_UNDEFINED;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    VkRenderPass render_pass = VK_NULL_HANDLE;
    std::uint32_t subpass = 0;

    auto operator<=>(const Attachments&) const = default;
};

/// All else is dynamic state.
struct PipelineState {
    Attachments attachments;
    std::array<VkColorComponentFlags, max_colour_attachments> masks{};
    bool has_vertices = false;
    bool alpha_to_coverage = false;
    bool blends = false;
    bool clamps_depth = false;

    auto operator<=>(const PipelineState&) const = default;
};

class ProgramObject {
public:
    static Result<ProgramObject> compute(const Api& api, VkPipelineLayout layout, const StageCode& code);
    static Result<ProgramObject> drawing(const Api& api, const StageCode& vertex, const StageCode& fragment);

    [[nodiscard]] VkPipeline compute_pipeline() const { return compute_.get(); }
    /// Made at its first use.
    Result<VkPipeline> draw_pipeline(const Api& api, VkPipelineLayout layout, const PipelineState& state);

    [[nodiscard]] const gpu::ColourMasks& outputs() const { return outputs_; }
    [[nodiscard]] bool uses_host_sets() const { return uses_host_sets_; }

private:
    Unique<VkPipeline> compute_;
    std::array<Unique<VkShaderModule>, 2> stages_;
    std::map<PipelineState, Unique<VkPipeline>> pipelines_;
    gpu::ColourMasks outputs_;
    bool uses_host_sets_ = false;
};

}  // namespace sward::vulkan
