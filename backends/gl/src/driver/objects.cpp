#include <cstddef>

#include "device/uploads.hpp"
#include "driver/device.hpp"
#include "host/queries.hpp"
#include "looks/stored_mesh.hpp"

namespace sward::gl {
namespace {

/// Immutable storage. Running out of memory is seen from the buffer's size, which leaves the host's error queue alone.
template <class Handle>
Result<Handle> make_storage(const Gl& gl, std::size_t bytes, const void* data, GLbitfield flags) {
    GLuint name = 0;
    gl.CreateBuffers(1, &name);
    Object buffer(gl, Object::Kind::buffer, name, bytes);
    gl.NamedBufferStorage(name, static_cast<GLsizeiptr>(bytes), data, flags);
    GLint64 size = 0;
    gl.GetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &size);
    if (static_cast<std::size_t>(size) != bytes) return gpu::out_of_gpu_memory("buffer", bytes);
    return Handle(std::make_unique<Named>(std::move(buffer)), bytes);
}

GLenum format_of(gpu::TexelFormat format) {
    switch (format) {
        case gpu::TexelFormat::srgb: return GL_SRGB8_ALPHA8;
        case gpu::TexelFormat::one_float: return GL_R32F;
        case gpu::TexelFormat::four_words: return GL_RGBA32UI;
        case gpu::TexelFormat::depth: break;
    }
    return GL_DEPTH_COMPONENT16;
}

GLint mode_of(Wrap wrap) {
    if (wrap == Wrap::clamp) return GL_CLAMP_TO_EDGE;
    return wrap == Wrap::repeat ? GL_REPEAT : GL_MIRRORED_REPEAT;
}

}  // namespace

Result<gpu::Buffer> Device::make_buffer(std::size_t bytes, std::span<const std::byte> contents) {
    return make_storage<gpu::Buffer>(gl_, bytes, contents.empty() ? nullptr : contents.data(), 0);
}

Result<gpu::MappedBuffer> Device::make_mapped_buffer(std::size_t bytes, gpu::Mapping mapping) {
    const GLbitfield access = (mapping == gpu::Mapping::for_reading ? GL_MAP_READ_BIT : GL_MAP_WRITE_BIT) |
                              GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    Result<gpu::Buffer> buffer = make_storage<gpu::Buffer>(gl_, bytes, nullptr, access | GL_CLIENT_STORAGE_BIT);
    if (!buffer) return buffer.error();
    void* memory = gl_.MapNamedBufferRange(gl_name(*buffer), 0, static_cast<GLsizeiptr>(bytes), access);
    if (memory == nullptr) return gpu::out_of_gpu_memory("mapping", bytes);
    return gpu::MappedBuffer{std::move(*buffer), static_cast<std::byte*>(memory)};
}

Result<gpu::Uniforms> Device::make_uniforms(std::size_t bytes) {
    return make_storage<gpu::Uniforms>(gl_, bytes, nullptr, GL_DYNAMIC_STORAGE_BIT);
}

Result<gpu::Texture> Device::make_texture(const gpu::TextureShape& shape, std::span<const MeshTexture> levels) {
    const GLenum target = target_of(shape.kind);
    const GLenum format = format_of(shape.format);
    const glm::ivec2 size(shape.size);
    GLuint name = 0;
    gl_.CreateTextures(target, 1, &name);
    Object texture(gl_, Object::Kind::texture, name, shape.bytes());
    if (shape.kind == gpu::TextureKind::layered) {
        gl_.TextureStorage3D(name, static_cast<GLsizei>(shape.levels), format, size.x, size.y, 1);
    } else {
        gl_.TextureStorage2D(name, static_cast<GLsizei>(shape.levels), format, size.x, size.y);
    }
    GLint made = GL_FALSE;
    gl_.GetTextureParameteriv(name, GL_TEXTURE_IMMUTABLE_FORMAT, &made);
    if (made == GL_FALSE) return gpu::out_of_gpu_memory("texture", shape.bytes());

    // A host that waives restoring expects to set what draws read, and not what its own uploads do.
    StateGuard unpacking(context_, true);
    if (!levels.empty()) unpacking.unpack_tightly();
    for (std::size_t i = 0; i < levels.size(); ++i) {
        gl_.TextureSubImage2D(name, static_cast<GLint>(i), 0, 0, static_cast<GLsizei>(levels[i].width),
                              static_cast<GLsizei>(levels[i].height), GL_RGBA, GL_UNSIGNED_BYTE,
                              levels[i].pixels.data());
    }
    return gpu::Texture(std::make_unique<Named>(std::move(texture), target, format), shape.bytes());
}

Result<gpu::Texture> Device::make_texel_view(const gpu::Buffer& buffer) {
    GLuint name = 0;
    gl_.CreateTextures(GL_TEXTURE_BUFFER, 1, &name);
    Object texture(gl_, Object::Kind::texture, name);
    gl_.TextureBuffer(name, GL_RGBA32UI, gl_name(buffer));
    return gpu::Texture(std::make_unique<Named>(std::move(texture), GL_TEXTURE_BUFFER));
}

gpu::Geometry Device::make_geometry(const gpu::Buffer& indices, const gpu::Buffer* vertices) {
    Object array = make_vertex_array(gl_);
    gl_.VertexArrayElementBuffer(array.name(), gl_name(indices));
    if (vertices != nullptr) {
        gl_.VertexArrayVertexBuffer(array.name(), 0, gl_name(*vertices), 0, sizeof(gpu::BakedVertex));
        GLuint location = 0;
        GLuint offset = 0;
        for (const GLuint floats : gpu::baked_vertex_floats) {
            gl_.EnableVertexArrayAttrib(array.name(), location);
            gl_.VertexArrayAttribFormat(array.name(), location, static_cast<GLint>(floats), GL_FLOAT, GL_FALSE, offset);
            gl_.VertexArrayAttribBinding(array.name(), location++, 0);
            offset += floats * GLuint{sizeof(float)};
        }
    }
    const GLenum type = vertices != nullptr ? GL_UNSIGNED_INT : GL_UNSIGNED_SHORT;
    return gpu::Geometry(std::make_unique<Named>(std::move(array), GL_NONE, type));
}

void Device::make_samplers() {
    using Filter = gpu::Sampler::Filter;
    using Lit = gpu::Sampler::Lit;
    for (const gpu::Sampler& sampler : gpu::every_sampler()) {
        GLuint name = 0;
        gl_.CreateSamplers(1, &name);
        samplers_[sampler] = Object(gl_, Object::Kind::sampler, name);
        const GLint filter = sampler.filter == Filter::nearest ? GL_NEAREST : GL_LINEAR;
        gl_.SamplerParameteri(name, GL_TEXTURE_MAG_FILTER, filter);
        gl_.SamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                              sampler.filter == Filter::trilinear ? GL_LINEAR_MIPMAP_LINEAR : filter);
        gl_.SamplerParameteri(name, GL_TEXTURE_WRAP_S, mode_of(sampler.wrap[0]));
        gl_.SamplerParameteri(name, GL_TEXTURE_WRAP_T, mode_of(sampler.wrap[1]));
        if (sampler.lit == Lit::no_comparison) continue;
        gl_.SamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        gl_.SamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, sampler.lit == Lit::if_less ? GL_LEQUAL : GL_GEQUAL);
    }
}

}  // namespace sward::gl
