#include "parts/host_images.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include <glm/common.hpp>

#include "support/to_glm.hpp"

namespace sward::vulkan {
namespace {

int depth_bits_of(VkFormat format) {
    switch (format) {
        case VK_FORMAT_D16_UNORM:
        case VK_FORMAT_D16_UNORM_S8_UINT: return 16;
        case VK_FORMAT_X8_D24_UNORM_PACK32:
        case VK_FORMAT_D24_UNORM_S8_UINT: return 24;
        case VK_FORMAT_D32_SFLOAT:
        case VK_FORMAT_D32_SFLOAT_S8_UINT: return 32;
        default: return 0;
    }
}

bool has_stencil(VkFormat format) { return format >= VK_FORMAT_S8_UINT && format <= VK_FORMAT_D32_SFLOAT_S8_UINT; }
bool is_wide(VkFormat format) { return format >= VK_FORMAT_R32_UINT && format <= VK_FORMAT_R64G64B64A64_SFLOAT; }

Error wrong_format(const std::string& field, VkFormat format, const char* cause) {
    return Error{field + " is VkFormat " + std::to_string(format) + ", which " + cause};
}

bool is_sample_count(VkSampleCountFlagBits samples) {
    return std::has_single_bit(static_cast<std::uint32_t>(samples)) && samples <= VK_SAMPLE_COUNT_64_BIT;
}

/// Vulkan's standard sample locations: x then y in sixteenths of a pixel, for 1, 2, 4, 8 and 16 samples in turn.
constexpr std::array<std::uint8_t, 31> standard_locations{
    0x88, 0xcc, 0x44, 0x62, 0xe6, 0x2a, 0xae, 0x95, 0x7b, 0xd9, 0x53, 0x3d, 0x17, 0xbf, 0xf1, 0x99,
    0x75, 0x5a, 0xc7, 0x36, 0xad, 0xdb, 0xb3, 0x6e, 0x81, 0x42, 0x2c, 0x08, 0xf4, 0xef, 0x10};

Status check_area(const Api& api, const Target& target) {
    const VkViewport& viewport = target.viewport;
    const VkPhysicalDeviceLimits& limits = api.properties.limits;
    const auto is_within = [](float value, float least, float most) {
        return detail::is_finite(value) && value >= least && value <= most;
    };
    const auto is_bounded = [&](float value) {
        return is_within(value, limits.viewportBoundsRange[0], limits.viewportBoundsRange[1]);
    };
    if (!is_within(viewport.width, 1, static_cast<float>(limits.maxViewportDimensions[0])) ||
        !is_within(std::abs(viewport.height), 1, static_cast<float>(limits.maxViewportDimensions[1]))) {
        return Error{"target.viewport is under a pixel wide or high, or larger than the device allows"};
    }
    if (!is_bounded(viewport.x) || !is_bounded(viewport.y) || !is_bounded(viewport.x + viewport.width) ||
        !is_bounded(viewport.y + viewport.height)) {
        return Error{"target.viewport is outside the device's viewportBoundsRange"};
    }
    if (!is_within(viewport.minDepth, 0, 1) || !is_within(viewport.maxDepth, 0, 1) ||
        viewport.minDepth + viewport.maxDepth == 0)
        return Error{"target.viewport needs a minDepth and a maxDepth from 0 to 1, and not both 0"};
    const VkRect2D& scissor = target.scissor;
    if (scissor.offset.x < 0 || scissor.offset.y < 0) return Error{"target.scissor has a negative offset"};
    if (scissor.extent.width == 0 || scissor.extent.height == 0)
        return Error{"target.scissor is empty: give it the render area"};
    if (std::int64_t{scissor.offset.x} + scissor.extent.width > limits.maxFramebufferWidth ||
        std::int64_t{scissor.offset.y} + scissor.extent.height > limits.maxFramebufferHeight) {
        return Error{"target.scissor is larger than any render area"};
    }
    const DepthBias& bias = target.depth_bias;
    if (!gpu::is_finite(glm::vec3(bias.constant, bias.clamp, bias.slope)))
        return Error{"target.depth_bias is not finite"};
    if (bias.clamp != 0 && !api.clamps_depth_bias)
        return Error{"target.depth_bias.clamp needs the depthBiasClamp feature", ErrorKind::unsupported};
    return {};
}

Status check_formats(const Api& api, const Target& target, const gpu::DrawOptions& options) {
    const std::size_t most = std::min<std::size_t>(max_colour_attachments, api.properties.limits.maxColorAttachments);
    if (target.colour_formats.size() > most)
        return Error{"target.colour_formats has more than " + std::to_string(most)};
    if (target.colour_formats.empty() && options.pass != gpu::Pass::depth)
        return Error{"target.colour_formats is empty, which suits only a depth pass"};
    for (std::size_t i = 0; i < target.colour_formats.size(); ++i) {
        const VkFormat format = target.colour_formats[i];
        if (format != VK_FORMAT_UNDEFINED && (api.features_of(format) & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) == 0)
            return wrong_format("target.colour_formats[" + std::to_string(i) + "]", format,
                                "can't be a colour attachment");
    }
    if (depth_bits_of(target.depth_format) == 0)
        return wrong_format("target.depth_format", target.depth_format, "holds no depth");
    if ((api.features_of(target.depth_format) & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) == 0)
        return wrong_format("target.depth_format", target.depth_format, "this device can't draw into");
    if (target.stencil_format != VK_FORMAT_UNDEFINED &&
        (!has_stencil(target.stencil_format) || target.stencil_format != target.depth_format))
        return wrong_format("target.stencil_format", target.stencil_format, "has no stencil or is not depth_format");
    if (target.stencil && target.stencil_format == VK_FORMAT_UNDEFINED)
        return Error{"target.stencil needs a stencil_format"};
    const VkPhysicalDeviceLimits& limits = api.properties.limits;
    VkSampleCountFlags offered = limits.framebufferDepthSampleCounts;
    if (!target.colour_formats.empty()) offered &= limits.framebufferColorSampleCounts;
    if (!is_sample_count(target.samples) || (offered & target.samples) == 0)
        return Error{"target.samples is " + std::to_string(target.samples) + ", which this device can't draw with"};
    return {};
}

Status describe_depth(const HostImages& images, const Target& target, gpu::RasterTarget& raster) {
    if (target.depth_texture == 0) return {};
    const HostImage* depth = images.find(gpu::HostTextureId{target.depth_texture});
    if (depth == nullptr) return Error{"target.depth_texture is not a texture"};
    if (depth->format != target.depth_format || depth->samples != target.samples)
        return Error{"target.depth_texture has another format or number of samples than the target"};
    if (target.depth_layer >= std::max(depth->layers, 1U))
        return Error{"target.depth_layer is beyond the texture's layers"};
    raster.end = glm::min(raster.end, glm::ivec2(depth->extent.width, depth->extent.height));
    raster.depth = depth->layers == 0 ? gpu::RasterTarget::Depth::texture : gpu::RasterTarget::Depth::layer;
    raster.depth_texture = target.depth_texture;
    raster.depth_layer = target.depth_layer;
    return {};
}

gpu::RasterTarget raster_target_of(const Api& api, const Target& target) {
    const VkViewport& viewport = target.viewport;
    const int bits = depth_bits_of(target.depth_format);
    gpu::RasterTarget raster{
        .zero_to_one = true,
        .depth_range = {viewport.minDepth, viewport.maxDepth},
        .polygon_offset = {target.depth_bias.slope, target.depth_bias.constant, target.depth_bias.clamp},
        .depth_bits = bits == 32 ? 0 : bits,
        .samples = static_cast<std::uint32_t>(target.samples),
        .wide_colour = !target.colour_formats.empty() && is_wide(target.colour_formats[0])};
    raster.set_viewport(
        {viewport.x, std::min(viewport.y, viewport.y + viewport.height), viewport.width, viewport.height});
    raster.cut_to({target.scissor.offset.x, target.scissor.offset.y},
                  {target.scissor.extent.width, target.scissor.extent.height});
    raster.knows_positions = raster.samples == 1 || api.properties.limits.standardSampleLocations == VK_TRUE;
    for (std::uint32_t i = 0; raster.can_be_rasterised() && i < raster.samples; ++i) {
        const std::uint8_t location = standard_locations.at(raster.samples - 1 + i);
        raster.positions.at(i) = glm::vec2(location >> 4, location & 15) / 16.0F;
    }
    return raster;
}

}  // namespace

Result<gpu::HostTextureId> HostImages::add(const HostImage& image) {
    if (image.view == VK_NULL_HANDLE) return Error{"image.view is null"};
    if (image.extent.width == 0 || image.extent.height == 0) return Error{"image.extent is empty"};
    if (!is_sample_count(image.samples)) return Error{"image.samples is not a number of samples"};
    const bool holds_depth = depth_bits_of(image.format) != 0;
    const VkFormatFeatureFlags needed =
        VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | (holds_depth ? 0 : VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    if ((api_.features_of(image.format) & needed) != needed)
        return wrong_format("image.format", image.format,
                            holds_depth ? "can't be sampled" : "is neither depth nor a colour that can be filtered");
    constexpr std::array readable{VK_IMAGE_LAYOUT_GENERAL,
                                  VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                  VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
                                  VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL,
                                  VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL,
                                  VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL};
    if (std::ranges::count(readable, image.layout) == 0)
        return Error{"image.layout is VkImageLayout " + std::to_string(image.layout) +
                     ", in which it can't be sampled"};
    for (const float depth : image.depth_range) {
        if (Status status = detail::check_range("image.depth_range", depth, 0, 1); !status) return status.error();
    }
    const gpu::HostTextureId id{++last_id_};
    images_[id] = image;
    return id;
}

const HostImage* HostImages::find(gpu::HostTextureId id) const {
    const auto found = images_.find(id);
    return found == images_.end() ? nullptr : &found->second;
}

std::optional<gpu::HostTexture> HostImages::describe(gpu::HostTextureId id) const {
    using enum gpu::TextureKind;
    const HostImage* image = find(id);
    if (image == nullptr) return std::nullopt;
    const bool has_samples = image->samples != VK_SAMPLE_COUNT_1_BIT;
    const gpu::TextureKind single = has_samples ? multisampled : flat;
    const gpu::TextureKind several = has_samples ? other : layered;
    return gpu::HostTexture{.kind = image->layers == 0 ? single : several,
                            .size = {image->extent.width, image->extent.height},
                            .layers = std::max(image->layers, 1U),
                            .samples = static_cast<std::uint32_t>(image->samples),
                            .depth_bits = depth_bits_of(image->format),
                            .holds_floats = depth_bits_of(image->format) == 32,
                            .upside_down = image->flipped,
                            .depth_range = {image->depth_range[0], image->depth_range[1]}};
}

Result<RenderScope> scope_of(const Api& api, const HostImages& images, const Target& target,
                             const gpu::DrawOptions& options) {
    Status status = check_area(api, target);
    if (status) status = check_formats(api, target, options);
    if (!status) return status.error();
    RenderScope scope{.attachments = {.colour_count = static_cast<std::uint32_t>(target.colour_formats.size()),
                                      .depth = target.depth_format,
                                      .stencil = target.stencil_format,
                                      .samples = target.samples,
                                      .render_pass = target.render_pass,
                                      .subpass = target.subpass},
                      .viewport = target.viewport,
                      .scissor = target.scissor,
                      .stencil = target.stencil,
                      .depth_bias = target.depth_bias,
                      .raster = raster_target_of(api, target)};
    std::ranges::copy(target.colour_formats, scope.attachments.colours.begin());
    if (status = describe_depth(images, target, scope.raster); !status) return status.error();
    const bool smooths_colour =
        options.antialias && options.pass == gpu::Pass::colour && target.samples == VK_SAMPLE_COUNT_1_BIT;
    if (smooths_colour && target.depth_texture == 0)
        return Error{"antialias reads the target's depth, so set target.depth_texture"};
    return scope;
}

}  // namespace sward::vulkan
