#include "driver/device.hpp"

#include "host/queries.hpp"

namespace sward::gl {

Result<std::shared_ptr<Device>> Device::open(const BackendOptions& options) {
    auto device = std::make_shared<Device>();
    Context& context = device->context_;
    if (Status status = context.open(options); !status) return status.error();
    GLint64 block = 0;
    context.gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block);
    device->limits = {.max_storage_bytes = static_cast<std::size_t>(block),
                      .max_texel_rows = static_cast<std::size_t>(context.integer(GL_MAX_TEXTURE_BUFFER_SIZE)),
                      .wide_atomics = context.has_extension("GL_NV_shader_atomic_int64") &&
                                      context.has_extension("GL_ARB_gpu_shader_int64")};
    device->make_samplers();
    device->no_vertices_ = make_vertex_array(context.gl);
    return device;
}

std::optional<gpu::HostTexture> Device::describe(gpu::HostTextureId texture) const {
    return query_texture(context_, static_cast<GLuint>(texture));
}

std::string_view Device::name_of(gpu::TextureKind kind) const {
    if (kind == gpu::TextureKind::flat) return "GL_TEXTURE_2D";
    return kind == gpu::TextureKind::layered ? "GL_TEXTURE_2D_ARRAY" : "GL_TEXTURE_2D_MULTISAMPLE";
}

ClipOrigin Device::clip_origin() const {
    return context_.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT ? ClipOrigin::upper_left : ClipOrigin::lower_left;
}

gpu::RasterTarget Device::target() const { return query_target(context_); }

}  // namespace sward::gl
