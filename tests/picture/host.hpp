// What the picture tests need of a host, in whichever graphics API they are built for.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "backend_under_test.hpp"  // IWYU pragma: export
#include "picture/image.hpp"

namespace sward::testing {

// That header declares GpuTest, which gives each test a new device and fails it if the driver has anything to say;
// Backend, with the calls of gl::Backend; and BackendOptions.

/// With the hardware rasteriser, or the one that SWARD_TEST_RASTERISER names.
BackendOptions backend_options();

enum class ColourFormat : std::uint8_t { floats, halves };
enum class DepthFormat : std::uint8_t { floats, shorts, with_stencil };

struct TargetShape {
    int width = 128;
    int height = 96;
    int samples = 0;
    int outputs = 1;
    ColourFormat colour_format = ColourFormat::floats;
    DepthFormat depth_format = DepthFormat::floats;
    int layers = 0;  ///< Of its depth, which is then an array.
};

/// Pixels.
struct Area {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

/// Colour attachments, and a depth texture.
class Target {
public:
    explicit Target(const TargetShape& shape = {});
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    ~Target();

    /// Clears it, and has it drawn into: all of it, from the lower left.
    void begin(const gl::DepthConvention& depth = {}, int layer = 0) const;
    /// With SWARD_TEST_IMAGES set to a folder, it is also saved there.
    Image read(int output = 0) const;
    /// In every channel. Not for a multisampled target.
    Image read_depth(int layer = 0) const;
    /// Copies a layer of another's depth to `x`, `y`.
    void copy_depth(const Target& from, int layer, int x, int y) const;

    std::uint32_t depth_texture() const;

    const TargetShape shape;
    struct Parts;

private:
    std::unique_ptr<Parts> parts_;
};

// These apply to the target that was begun last. The first two last until the next `begin`, and the others to the end
// of the test.
void set_viewport(const Area& area);
void set_origin(gl::ClipOrigin origin);
void set_scissor(const std::optional<Area>& area);
void set_depth_range(float nearest, float farthest);
void set_depth_bias(float slope, float units);
/// Marks the area in the stencil buffer, and keeps the grass out of it.
void stencil_out(const Area& area);
void fill_colour(int output, const glm::vec4& colour);
void fill_depth(float depth, const std::optional<Area>& area = {});

/// Of RGBA bytes.
std::uint32_t make_colour_texture(int width, int height, std::span<const std::uint32_t> texels);
/// For the uniform block at binding 0.
void set_host_uniforms(std::span<const std::byte> bytes);
template <class Block>
void set_host_block(const Block& block) {
    set_host_uniforms(std::as_bytes(std::span(&block, 1)));
}
/// The storage block at binding 7 is one uint. This returns it, and makes it 0.
std::uint32_t take_host_counter();

void start_counting_fragments();
std::uint64_t stop_counting_fragments();

/// The test is about to give text that doesn't compile.
void expect_compiler_errors(bool expected);

}  // namespace sward::testing
