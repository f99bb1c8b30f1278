// All that the passes ask of a graphics API. Commands run in the order in which they are given, and none waits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "device/resources.hpp"
#include "device/staging.hpp"
#include "raster/raster_plan.hpp"
#include "support/shader_text.hpp"

namespace sward::gpu {

struct DeviceLimits {
    std::size_t max_storage_bytes = 0;  ///< Of one storage block.
    std::size_t max_texel_rows = 0;     ///< Of a texel buffer.
    bool wide_atomics = false;          ///< Of 64 bits, on storage buffers.
    bool timestamps = true;
};

/// What may use, after a barrier, what shaders have written before it. Copies need none before shaders.
enum class Barrier : std::uint8_t {
    storage = 1,
    commands = 2,
    buffer_copies = 4,
    images = 8,
    sampling = 16,
    texture_copies = 32,
};

constexpr Barrier operator|(Barrier a, Barrier b) {
    return static_cast<Barrier>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

enum class DepthTest : std::uint8_t { less_or_equal, greater_or_equal, equal };

/// What holds for all the draws of a pass.
struct PassState {
    DepthTest depth_test = DepthTest::less_or_equal;
    bool writes_depth = true;
    bool writes_colour = true;
    bool casts_shadow = false;  ///< Depth is clamped, and may take the host's polygon offset.
};

struct DrawState {
    ColourMasks outputs;
    bool alpha_to_coverage = false;
    bool blends = false;       ///< Output 0 is premultiplied by its alpha.
    bool takes_offset = true;  ///< In a pass that casts shadows.
};

/// DrawCommands in a buffer.
/// Some may be empty. Mesa 22.3 goes on applying a count buffer to the draws that follow, so there is none.
struct IndirectDraws {
    const Buffer& commands;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    DeviceLimits limits;
    bool debug_groups = false;

    /// Fails if the device can't be used now, or is lost.
    virtual Status check() = 0;
    [[nodiscard]] virtual std::uint64_t objects() const = 0;
    [[nodiscard]] virtual std::uint64_t bytes() const = 0;
    virtual Staging& staging() = 0;

    // Objects. A refusal of a program carries the compiler's log.

    /// `contents` is empty or `bytes` long.
    virtual Result<Buffer> make_buffer(std::size_t bytes, std::span<const std::byte> contents) = 0;
    virtual Result<MappedBuffer> make_mapped_buffer(std::size_t bytes, Mapping mapping) = 0;
    virtual Result<Uniforms> make_uniforms(std::size_t bytes) = 0;
    /// `levels` are its sRGB texels, or none.
    virtual Result<Texture> make_texture(const TextureShape& shape, std::span<const MeshTexture> levels) = 0;
    /// Reads a buffer's uvec4s. The buffer must outlive it.
    virtual Result<Texture> make_texel_view(const Buffer& buffer) = 0;
    /// With `vertices`, which are BakedVertex, indices have 32 bits, and otherwise 16. The buffers must outlive it.
    virtual Geometry make_geometry(const Buffer& indices, const Buffer* vertices) = 0;
    virtual Result<Program> make_compute_program(const ShaderSource& compute) = 0;
    virtual Result<Program> make_draw_program(const ShaderSource& vertex, const ShaderSource& fragment) = 0;
    /// The channels that its fragment shader writes. Any other would be left undefined.
    [[nodiscard]] virtual ColourMasks outputs_of(const Program& program) const = 0;

    // The host's textures and target.

    /// Nothing if there is no such texture.
    [[nodiscard]] virtual std::optional<HostTexture> describe(HostTextureId texture) const = 0;
    /// For messages, in the API's own words.
    [[nodiscard]] virtual std::string_view name_of(TextureKind kind) const = 0;
    [[nodiscard]] virtual ClipOrigin clip_origin() const = 0;
    [[nodiscard]] virtual RasterTarget target() const = 0;

    // Results.

    /// None if the driver fails.
    virtual Fence insert_fence() = 0;
    /// The driver may flush.
    virtual bool has_passed(const Fence& fence) = 0;
    /// Makes it if it is none, and leaves it none if that fails.
    virtual void write_timestamp(Timestamp& timestamp) noexcept = 0;
    /// From the one to the other, once both are known.
    virtual std::optional<double> milliseconds_between(const Timestamp& begin, const Timestamp& end) = 0;
    virtual void flush() = 0;

    // Commands. All but copies of buffers belong in a Scope. A slot is the one that a shader gives
    // SWARD_STORAGE, SWARD_TEXTURE or SWARD_TEXELS.

    /// Restores the host's state when it ends, in an API that has any.
    class Scope {
    public:
        /// `always` restores it even for a host that has waived that.
        explicit Scope(Device& device, bool always = false) : device_(device) { device.open_scope(always); }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { device_.close_scope(); }

    private:
        Device& device_;
    };

    /// Names its commands for frame debuggers.
    class DebugGroup {
    public:
        DebugGroup(Device& device, const char* name) : device_(device.debug_groups ? &device : nullptr) {
            if (device_ != nullptr) device_->open_group(name);
        }
        DebugGroup(const DebugGroup&) = delete;
        DebugGroup& operator=(const DebugGroup&) = delete;
        ~DebugGroup() {
            if (device_ != nullptr) device_->close_group();
        }

    private:
        Device* device_;
    };

    virtual void copy(const Buffer& from, std::size_t from_offset, const Buffer& to, std::size_t to_offset,
                      std::size_t bytes) = 0;
    /// From corner to corner.
    virtual void copy(const Texture& from, const Texture& to, glm::uvec2 size) = 0;
    virtual void zero_word(const Buffer& buffer, std::size_t offset) = 0;
    virtual void barrier(Barrier next_uses) = 0;

    virtual void bind_uniforms(const Uniforms& uniforms, std::span<const std::byte> block) = 0;
    virtual void bind_storage(std::uint32_t slot, const Buffer& buffer) = 0;
    virtual void bind_texture(std::uint32_t slot, const Texture& texture, Sampler sampler) = 0;
    virtual void bind_texture(std::uint32_t slot, HostTextureId texture, TextureKind kind, Sampler sampler) = 0;
    virtual void bind_image(const Texture& texture) = 0;

    virtual void dispatch(const Program& program, glm::uvec2 groups) = 0;
    virtual void dispatch(const Program& program, const Buffer& groups, std::size_t offset) = 0;

    /// Dispatches may come between the two only in an API that can interrupt a pass.
    virtual void begin_pass(const PassState& pass) = 0;
    virtual void end_pass() = 0;
    virtual void draw(const Program& program, const DrawState& state, const Geometry& geometry,
                      const IndirectDraws& draws) = 0;
    /// Triangles with no inputs.
    virtual void draw(const Program& program, const DrawState& state, std::uint32_t vertices) = 0;

private:
    virtual void open_scope(bool always) = 0;
    virtual void close_scope() noexcept = 0;
    virtual void open_group(const char* name) = 0;
    virtual void close_group() noexcept = 0;
};

}  // namespace sward::gpu
