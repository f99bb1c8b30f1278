// gpu::Device in OpenGL. Objects are made and changed by direct state access, so none disturbs a binding.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "device/device.hpp"
#include "host/context.hpp"
#include "host/state_guard.hpp"

namespace sward::gl {

/// Any of the device's objects that is one GL name.
struct Named final : gpu::Resource {
    explicit Named(Object made, GLenum its_target = GL_NONE, GLenum its_format = GL_NONE)
        : object(std::move(made)), target(its_target), format(its_format) {}

    Object object;
    GLenum target;  ///< Of a texture.
    GLenum format;  ///< Of a texture's texels, or a vertex array's indices.
};

template <class Tag>
GLuint gl_name(const gpu::Owned<Tag>& object) {
    return object.template as<Named>().object.name();
}

class Device final : public gpu::Device {
public:
    /// Names what the current context lacks.
    static Result<std::shared_ptr<Device>> open(const BackendOptions& options);

    Context& context() { return context_; }

    Status check() override { return context_.check(); }
    [[nodiscard]] std::uint64_t objects() const override { return gl_.objects; }
    [[nodiscard]] std::uint64_t bytes() const override { return gl_.bytes; }
    gpu::Staging& staging() override { return staging_; }

    // objects.cpp
    Result<gpu::Buffer> make_buffer(std::size_t bytes, std::span<const std::byte> contents) override;
    Result<gpu::MappedBuffer> make_mapped_buffer(std::size_t bytes, gpu::Mapping mapping) override;
    Result<gpu::Uniforms> make_uniforms(std::size_t bytes) override;
    Result<gpu::Texture> make_texture(const gpu::TextureShape& shape, std::span<const MeshTexture> levels) override;
    Result<gpu::Texture> make_texel_view(const gpu::Buffer& buffer) override;
    gpu::Geometry make_geometry(const gpu::Buffer& indices, const gpu::Buffer* vertices) override;

    // programs.cpp
    Result<gpu::Program> make_compute_program(const gpu::ShaderSource& compute) override;
    Result<gpu::Program> make_draw_program(const gpu::ShaderSource& vertex, const gpu::ShaderSource& fragment) override;
    [[nodiscard]] gpu::ColourMasks outputs_of(const gpu::Program& program) const override;

    [[nodiscard]] std::optional<gpu::HostTexture> describe(gpu::HostTextureId texture) const override;
    [[nodiscard]] std::string_view name_of(gpu::TextureKind kind) const override;
    [[nodiscard]] ClipOrigin clip_origin() const override;
    [[nodiscard]] gpu::RasterTarget target() const override;

    // results.cpp
    gpu::Fence insert_fence() override;
    bool has_passed(const gpu::Fence& fence) override;
    void write_timestamp(gpu::Timestamp& timestamp) noexcept override;
    std::optional<double> milliseconds_between(const gpu::Timestamp& begin, const gpu::Timestamp& end) override;
    void flush() override { gl_.Flush(); }

    // commands.cpp
    void copy(const gpu::Buffer& from, std::size_t from_offset, const gpu::Buffer& to, std::size_t to_offset,
              std::size_t bytes) override;
    void copy(const gpu::Texture& from, const gpu::Texture& to, glm::uvec2 size) override;
    void zero_word(const gpu::Buffer& buffer, std::size_t offset) override;
    void barrier(gpu::Barrier next_uses) override;
    void bind_uniforms(const gpu::Uniforms& uniforms, std::span<const std::byte> block) override;
    void bind_storage(std::uint32_t slot, const gpu::Buffer& buffer) override;
    void bind_texture(std::uint32_t slot, const gpu::Texture& texture, gpu::Sampler sampler) override;
    void bind_texture(std::uint32_t slot, gpu::HostTextureId texture, gpu::TextureKind kind,
                      gpu::Sampler sampler) override;
    void bind_image(const gpu::Texture& texture) override;
    void dispatch(const gpu::Program& program, glm::uvec2 groups) override;
    void dispatch(const gpu::Program& program, const gpu::Buffer& groups, std::size_t offset) override;

    // draws.cpp
    void begin_pass(const gpu::PassState& pass) override;
    void end_pass() override;
    void draw(const gpu::Program& program, const gpu::DrawState& state, const gpu::Geometry& geometry,
              const gpu::IndirectDraws& draws) override;
    void draw(const gpu::Program& program, const gpu::DrawState& state, std::uint32_t vertices) override;

private:
    void open_scope(bool always) override { scopes_.at(depth_++).emplace(context_, always); }
    void close_scope() noexcept override { scopes_[--depth_].reset(); }
    void open_group(const char* name) override { gl_.PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, name); }
    void close_group() noexcept override { gl_.PopDebugGroup(); }

    StateGuard& state() { return scopes_.at(depth_ - 1).value(); }
    void make_samplers();
    void set_draw_state(const gpu::Program& program, const gpu::DrawState& draw);

    Context context_;  ///< First, so that it outlives every object.
    const Gl& gl_ = context_.gl;
    gpu::Staging staging_{*this};
    std::map<gpu::Sampler, Object> samplers_;
    Object no_vertices_;
    std::array<std::optional<StateGuard>, 3> scopes_;
    std::size_t depth_ = 0;
    gpu::PassState pass_;
    bool keeps_offset_ = false;  ///< The pass casts shadows, and the host has a polygon offset on.
};

}  // namespace sward::gl
