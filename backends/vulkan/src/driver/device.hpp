// gpu::Device in Vulkan. It records into whichever command buffer the host's current call has brought.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "device/device.hpp"
#include "parts/barriers.hpp"
#include "parts/descriptors.hpp"
#include "parts/host_images.hpp"
#include "parts/timestamps.hpp"

namespace sward::vulkan {

enum class Recording : std::uint8_t { work, draws };

class Device final : public gpu::Device {
public:
    static Result<std::shared_ptr<Device>> open(const HostDevice& host, std::uint32_t frames_in_flight,
                                                std::span<const VkDescriptorSetLayout> host_layouts);
    Device(const Api& api, const HostDevice& host, std::uint32_t frames_in_flight);

    GlslCompiler compiler;

    [[nodiscard]] const Api& api() const { return api_; }
    Timeline& timeline() { return timeline_; }
    HostImages& host_images() { return host_images_; }
    Descriptors& descriptors() { return descriptors_; }

    /// Commands go into `commands` until `end_call`. `scope` is for a pass, and outlives the call.
    Status begin_call(VkCommandBuffer commands, Recording recording, const RenderScope* scope);
    /// Fails if a command had to be left out.
    Status end_call();

    Status check() override;
    [[nodiscard]] std::uint64_t objects() const override { return timeline_.objects(); }
    [[nodiscard]] std::uint64_t bytes() const override { return timeline_.bytes() + descriptors_.bytes(); }
    gpu::Staging& staging() override { return staging_; }

    // objects.cpp
    Result<gpu::Buffer> make_buffer(std::size_t bytes, std::span<const std::byte> contents) override;
    Result<gpu::MappedBuffer> make_mapped_buffer(std::size_t bytes, gpu::Mapping mapping) override;
    Result<gpu::Uniforms> make_uniforms(std::size_t bytes) override;
    Result<gpu::Texture> make_texture(const gpu::TextureShape& shape, std::span<const MeshTexture> levels) override;
    Result<gpu::Texture> make_texel_view(const gpu::Buffer& buffer) override;
    gpu::Geometry make_geometry(const gpu::Buffer& indices, const gpu::Buffer* vertices) override;
    Result<gpu::Program> make_compute_program(const gpu::ShaderSource& compute) override;
    Result<gpu::Program> make_draw_program(const gpu::ShaderSource& vertex, const gpu::ShaderSource& fragment) override;
    [[nodiscard]] gpu::ColourMasks outputs_of(const gpu::Program& program) const override;

    [[nodiscard]] std::optional<gpu::HostTexture> describe(gpu::HostTextureId texture) const override;
    [[nodiscard]] std::string_view name_of(gpu::TextureKind kind) const override;
    [[nodiscard]] gpu::ClipOrigin clip_origin() const override;
    [[nodiscard]] gpu::RasterTarget target() const override { return scope_->raster; }

    gpu::Fence insert_fence() override;
    bool has_passed(const gpu::Fence& fence) override;
    void write_timestamp(gpu::Timestamp& timestamp) noexcept override;
    std::optional<double> milliseconds_between(const gpu::Timestamp& begin, const gpu::Timestamp& end) override;
    void flush() override {}

    // commands.cpp
    void copy(const gpu::Buffer& from, std::size_t from_offset, const gpu::Buffer& to, std::size_t to_offset,
              std::size_t bytes) override;
    void copy(const gpu::Texture& from, const gpu::Texture& to, glm::uvec2 size) override;
    void zero_word(const gpu::Buffer& buffer, std::size_t offset) override;
    void barrier(gpu::Barrier /*next_uses*/) override { barriers_.request(); }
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
    void end_pass() override {}
    void draw(const gpu::Program& program, const gpu::DrawState& state, const gpu::Geometry& geometry,
              const gpu::IndirectDraws& draws) override;
    void draw(const gpu::Program& program, const gpu::DrawState& state, std::uint32_t vertices) override;

    /// Whether a program that reads the host's sets exists.
    [[nodiscard]] bool needs_host_sets() const { return host_set_users_.use_count() > 1; }

private:
    struct GeometryObject final : gpu::Resource {
        VkBuffer indices = VK_NULL_HANDLE;
        VkBuffer vertices = VK_NULL_HANDLE;
    };
    struct Compiled;

    void open_scope(bool /*always*/) override {}
    void close_scope() noexcept override { descriptors_.forget(binding::image); }
    void open_group(const char* name) override;
    void close_group() noexcept override;

    static VkBuffer buffer_of(const gpu::Buffer& buffer) { return object_of<BufferObject>(buffer).buffer.get(); }
    static ProgramObject& program_of(const gpu::Program& program);
    gpu::Program own(ProgramObject program);
    Status make_samplers();
    Status make_placeholders();

    /// Now if it can be, and otherwise at the start of the next call that can.
    template <class Command>
    void record(const Command& command) {
        if (commands_ != VK_NULL_HANDLE && recording_ == Recording::work) return command();
        timeline_.postpone(command);
    }
    /// After a failure, the rest of the call's dispatches and draws are left out.
    bool keep(const Status& status);
    bool ready_to_dispatch(const gpu::Program& program);
    bool ready_to_draw(const gpu::Program& program, const gpu::DrawState& state, bool has_vertices);

    // Each outlives what is declared after it.
    Api api_;
    Memory memory_;
    Timestamps timestamps_{api_};
    Timeline timeline_;
    Descriptors descriptors_{api_, memory_, timeline_};
    gpu::Staging staging_{*this};
    Barriers barriers_{api_};
    HostImages host_images_{api_};
    std::map<gpu::Sampler, Unique<VkSampler>> samplers_;
    gpu::Buffer unused_buffer_;
    gpu::Texture unused_image_;
    gpu::Texture unused_texels_;
    std::shared_ptr<void> host_set_users_ = std::make_shared<char>();

    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    Recording recording_ = Recording::work;
    const RenderScope* scope_ = nullptr;
    gpu::PassState pass_;
    VkPipeline pipeline_ = VK_NULL_HANDLE;  ///< That is bound.
    Status failure_;                        ///< Of this call.
    std::optional<Error> broken_by_;        ///< Work was left out, so what the GPU holds can't be trusted.
};

}  // namespace sward::vulkan
