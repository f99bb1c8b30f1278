#include <utility>

#include "driver/device.hpp"
#include "host/queries.hpp"

namespace sward::gl {

void Device::copy(const gpu::Buffer& from, std::size_t from_offset, const gpu::Buffer& to, std::size_t to_offset,
                  std::size_t bytes) {
    gl_.CopyNamedBufferSubData(gl_name(from), gl_name(to), static_cast<GLintptr>(from_offset),
                               static_cast<GLintptr>(to_offset), static_cast<GLsizeiptr>(bytes));
}

void Device::copy(const gpu::Texture& from, const gpu::Texture& to, glm::uvec2 size) {
    gl_.CopyImageSubData(gl_name(from), GL_TEXTURE_2D, 0, 0, 0, 0, gl_name(to), GL_TEXTURE_2D, 0, 0, 0, 0,
                         static_cast<GLsizei>(size.x), static_cast<GLsizei>(size.y), 1);
}

void Device::zero_word(const gpu::Buffer& buffer, std::size_t offset) {
    gl_.ClearNamedBufferSubData(gl_name(buffer), GL_R32UI, static_cast<GLintptr>(offset), sizeof(std::uint32_t),
                                GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void Device::barrier(gpu::Barrier next_uses) {
    using gpu::Barrier;
    constexpr std::array<std::pair<Barrier, GLbitfield>, 6> bits{
        {{Barrier::storage, GL_SHADER_STORAGE_BARRIER_BIT},
         {Barrier::commands, GL_COMMAND_BARRIER_BIT},
         {Barrier::buffer_copies, GL_BUFFER_UPDATE_BARRIER_BIT},
         {Barrier::images, GL_SHADER_IMAGE_ACCESS_BARRIER_BIT},
         {Barrier::sampling, GL_TEXTURE_FETCH_BARRIER_BIT},
         {Barrier::texture_copies, GL_TEXTURE_UPDATE_BARRIER_BIT}}};
    GLbitfield wanted = 0;
    for (const auto& [use, bit] : bits) wanted |= (next_uses | use) == next_uses ? bit : 0;
    gl_.MemoryBarrier(wanted);
}

void Device::bind_uniforms(const gpu::Uniforms& uniforms, std::span<const std::byte> block) {
    gl_.NamedBufferSubData(gl_name(uniforms), 0, static_cast<GLsizeiptr>(block.size()), block.data());
    state().bind_uniforms(gl_name(uniforms));
}

void Device::bind_storage(std::uint32_t slot, const gpu::Buffer& buffer) {
    state().bind_storage(slot, gl_name(buffer));
}

void Device::bind_texture(std::uint32_t slot, const gpu::Texture& texture, gpu::Sampler sampler) {
    state().bind_texture(slot, texture.as<Named>().target, gl_name(texture), samplers_.at(sampler));
}

void Device::bind_texture(std::uint32_t slot, gpu::HostTextureId texture, gpu::TextureKind kind, gpu::Sampler sampler) {
    state().bind_texture(slot, target_of(kind), static_cast<GLuint>(texture), samplers_.at(sampler));
}

void Device::bind_image(const gpu::Texture& texture) {
    state().bind_image_for_writing(gl_name(texture), texture.as<Named>().format);
}

void Device::dispatch(const gpu::Program& program, glm::uvec2 groups) {
    state().use_program(gl_name(program));
    gl_.DispatchCompute(groups.x, groups.y, 1);
}

void Device::dispatch(const gpu::Program& program, const gpu::Buffer& groups, std::size_t offset) {
    state().use_program(gl_name(program));
    state().bind_buffer(GL_DISPATCH_INDIRECT_BUFFER, gl_name(groups));
    gl_.DispatchComputeIndirect(static_cast<GLintptr>(offset));
}

}  // namespace sward::gl
