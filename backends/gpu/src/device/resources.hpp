// The objects that a device makes, as the passes see them.
#pragma once

#include <array>
#include <bitset>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "support/layout.hpp"
#include "sward/mesh.hpp"
#include "sward/result.hpp"

namespace sward::gpu {

/// Each graphics API derives its objects from it. One may be destroyed while commands that use it are in flight.
class Resource {
public:
    Resource() = default;
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    virtual ~Resource() = default;
};

/// The device must outlive it.
template <class Tag>
class Owned {
public:
    Owned() = default;
    explicit Owned(std::unique_ptr<Resource> resource, std::size_t bytes = 0)
        : resource_(std::move(resource)), bytes_(bytes) {}

    explicit operator bool() const { return resource_ != nullptr; }
    [[nodiscard]] std::size_t bytes() const { return resource_ ? bytes_ : 0; }

    /// For the device that made it.
    template <class Native>
    [[nodiscard]] Native& as() const {
        return static_cast<Native&>(*resource_);
    }

private:
    std::unique_ptr<Resource> resource_;
    std::size_t bytes_ = 0;
};

using Buffer = Owned<struct BufferTag>;
/// One uniform block, which is written as it is bound.
using Uniforms = Owned<struct UniformsTag>;
using Texture = Owned<struct TextureTag>;
using Program = Owned<struct ProgramTag>;
/// The indices of a draw, and its vertices if it has any.
using Geometry = Owned<struct GeometryTag>;
/// Marks the commands given so far.
using Fence = Owned<struct FenceTag>;
using Timestamp = Owned<struct TimestampTag>;

/// Keeps what `object` held if `made` is a failure.
template <class Object>
Status assign(Object& object, Result<Object> made) {
    if (!made) return made.error();
    object = std::move(*made);
    return {};
}

enum class Mapping : std::uint8_t { for_writing, for_reading };

/// In the CPU's memory, and mapped coherently for as long as it lives.
struct MappedBuffer {
    Buffer buffer;
    std::byte* memory = nullptr;
};

enum class TextureKind : std::uint8_t { flat, layered, multisampled, other };

enum class TexelFormat : std::uint8_t {
    srgb,        ///< Four bytes, the last of them linear.
    one_float,   ///< Shaders may write it.
    four_words,  ///< Shaders may write it.
    depth,
};

struct TextureShape {
    TexelFormat format = TexelFormat::srgb;
    glm::uvec2 size{1};
    std::uint32_t levels = 1;
    TextureKind kind = TextureKind::flat;  ///< Or `layered`, with one layer.

    [[nodiscard]] std::size_t bytes() const;
};

struct Sampler {
    enum class Filter : std::uint8_t { nearest, linear, trilinear };
    /// Which depths count as lit, against the map's.
    enum class Lit : std::uint8_t { no_comparison, if_less, if_greater };

    Filter filter = Filter::nearest;
    Lit lit = Lit::no_comparison;
    std::array<Wrap, 2> wrap{Wrap::clamp, Wrap::clamp};

    bool operator==(const Sampler&) const = default;
    /// Spelt out, since libc++ 16's arrays have no <=>.
    auto operator<=>(const Sampler& other) const {
        return std::tie(filter, lit, wrap[0], wrap[1]) <=>
               std::tie(other.filter, other.lit, other.wrap[0], other.wrap[1]);
    }
};

/// All that the passes bind.
std::vector<Sampler> every_sampler();

/// Which channels of which colour attachments are written.
class ColourMasks {
public:
    static ColourMasks all() {
        ColourMasks masks;
        masks.channels_.set();
        return masks;
    }

    void set(std::uint32_t attachment, std::uint32_t channel) { channels_.set(4 * attachment + channel); }
    /// A bit for each channel, red first.
    [[nodiscard]] std::uint32_t of(std::uint32_t attachment) const {
        return static_cast<std::uint32_t>((channels_ >> (4 * std::size_t{attachment}) & Channels(0xf)).to_ulong());
    }

private:
    using Channels = std::bitset<128>;  ///< No API names more than 32 attachments.

    Channels channels_;
};

/// The number that a host puts into Shadows, Occluders or GroundColour.
enum class HostTextureId : std::uint32_t { none = 0 };

/// One of the host's textures, at the level that a sampler without mipmaps reads.
struct HostTexture {
    TextureKind kind = TextureKind::other;  ///< If it is that, the rest is not filled in.
    glm::uvec2 size{0};
    std::uint32_t layers = 1;
    std::uint32_t samples = 1;
    int depth_bits = 0;  ///< 0 if it holds no depth.
    bool holds_floats = false;
    bool holds_integers = false;
    bool gives_stencil = false;  ///< To a shader, in place of its depth.
    bool is_remapped = false;    ///< A base level or a swizzle hides the first channel of level 0.
    /// How depth was drawn into it.
    bool upside_down = false;
    glm::vec2 depth_range{0, 1};
};

}  // namespace sward::gpu
