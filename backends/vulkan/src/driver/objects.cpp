#include <cstring>
#include <string>
#include <vector>

#include "driver/device.hpp"

namespace sward::vulkan {
namespace {

constexpr VkBufferUsageFlags copy_usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
constexpr VkBufferUsageFlags any_usage = copy_usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                         VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;

/// A new image's contents, on their way to it.
struct ImageUpload {
    VkImage image;
    VkImageSubresourceRange whole;
    VkImageLayout layout;
    VkBuffer texels = VK_NULL_HANDLE;
    std::vector<VkBufferImageCopy> levels{};

    void record(const Api& api, const Barriers& barriers, VkCommandBuffer commands) const {
        if (levels.empty()) return barriers.move(image, whole, VK_IMAGE_LAYOUT_UNDEFINED, layout);
        constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        barriers.move(image, whole, VK_IMAGE_LAYOUT_UNDEFINED, written);
        api.CmdCopyBufferToImage(commands, texels, image, written, static_cast<std::uint32_t>(levels.size()),
                                 levels.data());
        barriers.move(image, whole, written, layout);
    }
};

VkSamplerAddressMode address_mode_of(Wrap wrap) {
    if (wrap == Wrap::clamp) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    return wrap == Wrap::repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
}

}  // namespace

Result<gpu::Buffer> Device::make_buffer(std::size_t bytes, std::span<const std::byte> contents) {
    Result<BufferObject> made = memory_.make_buffer(bytes, any_usage, Placed::on_device);
    if (!made) return made.error();
    auto buffer = in_flight<gpu::Buffer>(timeline_, std::move(*made), bytes);
    if (Status status = staging_.write(buffer, 0, contents); !status) return status.error();
    return buffer;
}

Result<gpu::MappedBuffer> Device::make_mapped_buffer(std::size_t bytes, gpu::Mapping mapping) {
    Result<BufferObject> made = memory_.make_buffer(
        bytes, copy_usage, mapping == gpu::Mapping::for_reading ? Placed::for_reading : Placed::for_writing);
    if (!made) return made.error();
    auto* const memory = static_cast<std::byte*>(made->memory->mapped);
    return gpu::MappedBuffer{in_flight<gpu::Buffer>(timeline_, std::move(*made), bytes), memory};
}

// Blocks are written into the descriptors' pages, so this holds nothing.
Result<gpu::Uniforms> Device::make_uniforms(std::size_t bytes) {
    if (bytes > api_.properties.limits.maxUniformBufferRange)
        return Error{"the device has no uniform blocks of " + std::to_string(bytes) + " bytes", ErrorKind::unsupported};
    return gpu::Uniforms(std::make_unique<gpu::Resource>());
}

Result<gpu::Texture> Device::make_texture(const gpu::TextureShape& shape, std::span<const MeshTexture> levels) {
    Result<TextureObject> made = memory_.make_image(shape);
    if (!made) return made.error();
    ImageUpload upload{made->image.get(), made->whole, made->layout};
    gpu::MappedBuffer texels;
    if (!levels.empty()) {
        if (Status status = gpu::assign(texels, make_mapped_buffer(shape.bytes(), gpu::Mapping::for_writing)); !status)
            return status.error();
        upload.texels = buffer_of(texels.buffer);
    }
    std::size_t offset = 0;
    for (const MeshTexture& level : levels) {
        std::memcpy(texels.memory + offset, level.pixels.data(), level.pixels.size());
        upload.levels.push_back(
            {.bufferOffset = offset,
             .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, static_cast<std::uint32_t>(upload.levels.size()), 0, 1},
             .imageExtent = {level.width, level.height, 1}});
        offset += level.pixels.size();
    }
    auto texture = in_flight<gpu::Texture>(timeline_, std::move(*made), shape.bytes());
    record([this, upload] { upload.record(api_, barriers_, commands_); });
    return texture;
}

Result<gpu::Texture> Device::make_texel_view(const gpu::Buffer& buffer) {
    const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = buffer_of(buffer),
                                      .format = VK_FORMAT_R32G32B32A32_UINT,
                                      .range = VK_WHOLE_SIZE};
    TextureObject view;
    if (Status status = view.texels.create(api_, api_.CreateBufferView, api_.DestroyBufferView, info, "a texel view");
        !status)
        return status.error();
    return in_flight<gpu::Texture>(timeline_, std::move(view));
}

gpu::Geometry Device::make_geometry(const gpu::Buffer& indices, const gpu::Buffer* vertices) {
    auto geometry = std::make_unique<GeometryObject>();
    geometry->indices = buffer_of(indices);
    if (vertices != nullptr) geometry->vertices = buffer_of(*vertices);
    return gpu::Geometry(std::move(geometry));
}

struct Device::Compiled final : gpu::Resource {
    Compiled(Timeline& timeline, ProgramObject made) : program(timeline, std::move(made), 0) {}

    InFlight<ProgramObject> program;
    std::shared_ptr<void> host_set_user;
};

ProgramObject& Device::program_of(const gpu::Program& program) { return program.as<Compiled>().program.get(); }

gpu::Program Device::own(ProgramObject program) {
    auto compiled = std::make_unique<Compiled>(timeline_, std::move(program));
    if (compiled->program.get().uses_host_sets()) compiled->host_set_user = host_set_users_;
    return gpu::Program(std::move(compiled));
}

Result<gpu::Program> Device::make_compute_program(const gpu::ShaderSource& compute) {
    const Result<StageCode> code =
        code_of(compiler, compute, gpu::shaders::Stage::compute, descriptors_.host_set_count());
    if (!code) return code.error();
    Result<ProgramObject> program = ProgramObject::compute(api_, descriptors_.layout(), *code);
    if (!program) return program.error();
    return own(std::move(*program));
}

Result<gpu::Program> Device::make_draw_program(const gpu::ShaderSource& vertex, const gpu::ShaderSource& fragment) {
    const Result<StageCode> first =
        code_of(compiler, vertex, gpu::shaders::Stage::vertex, descriptors_.host_set_count());
    if (!first) return first.error();
    const Result<StageCode> second =
        code_of(compiler, fragment, gpu::shaders::Stage::fragment, descriptors_.host_set_count());
    if (!second) return second.error();
    Result<ProgramObject> program = ProgramObject::drawing(api_, *first, *second);
    if (!program) return program.error();
    return own(std::move(*program));
}

gpu::ColourMasks Device::outputs_of(const gpu::Program& program) const { return program_of(program).outputs(); }

Status Device::make_placeholders() {
    Status status = gpu::assign(unused_buffer_, make_buffer(sizeof(glm::uvec4), {}));
    if (status) status = gpu::assign(unused_texels_, make_texel_view(unused_buffer_));
    if (status) status = gpu::assign(unused_image_, make_texture({gpu::TexelFormat::one_float}, {}));
    if (!status) return status;
    const auto& image = object_of<TextureObject>(unused_image_);
    descriptors_.placeholders = {{buffer_of(unused_buffer_), 0, VK_WHOLE_SIZE},
                                 {samplers_.at({}).get(), image.view.get(), image.layout},
                                 object_of<TextureObject>(unused_texels_).texels.get()};
    return {};
}

Status Device::make_samplers() {
    using Filter = gpu::Sampler::Filter;
    using Lit = gpu::Sampler::Lit;
    for (const gpu::Sampler& sampler : gpu::every_sampler()) {
        const VkFilter filter = sampler.filter == Filter::nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
        const bool has_levels = sampler.filter == Filter::trilinear;
        const VkSamplerCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = filter,
            .minFilter = filter,
            .mipmapMode = has_levels ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
            .addressModeU = address_mode_of(sampler.wrap[0]),
            .addressModeV = address_mode_of(sampler.wrap[1]),
            .compareEnable = sampler.lit != Lit::no_comparison ? VK_TRUE : VK_FALSE,
            .compareOp = sampler.lit == Lit::if_less ? VK_COMPARE_OP_LESS_OR_EQUAL : VK_COMPARE_OP_GREATER_OR_EQUAL,
            .maxLod = has_levels ? VK_LOD_CLAMP_NONE : 0.0F};
        if (Status status = samplers_[sampler].create(api_, api_.CreateSampler, api_.DestroySampler, info, "a sampler");
            !status)
            return status;
    }
    return {};
}

}  // namespace sward::vulkan
