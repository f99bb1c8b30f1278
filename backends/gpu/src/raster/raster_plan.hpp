// The CPU's share of a pass of the compute rasteriser: what it keeps of each sample, and the bands that it draws in.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cull/culled_camera.hpp"
#include "raster/host_shading.hpp"
#include "sward/gpu/frame.hpp"

namespace sward::gpu {

/// What the hardware would take from the host's state and framebuffer.
struct RasterTarget {
    /// Whether shaders can read its depth.
    enum class Depth : std::uint8_t { unreadable, texture, layer };

    glm::vec4 viewport{0};  ///< A corner and a size. The height is negative if clip space is upside down.
    glm::ivec2 start{0};    ///< The pixels that may be written.
    glm::ivec2 end{0};
    bool zero_to_one = false;
    glm::vec2 depth_range{0, 1};
    glm::vec3 polygon_offset{0};  ///< The factor, the units and the limit.
    int depth_bits = 0;           ///< 0 for floats.
    std::uint32_t samples = 1;
    std::array<glm::vec2, layout::max_raster_samples> positions{glm::vec2(0.5F)};
    bool wide_colour = false;  ///< Output 0 keeps more than 16 bits a channel.
    Depth depth = Depth::unreadable;
    std::uint32_t depth_layer = 0;
    std::uint32_t depth_texture = 0;  ///< Unless its depth is unreadable.
    bool knows_positions = true;

    /// Sets `viewport`, and `start` and `end` to its pixels.
    void set_viewport(const glm::vec4& corner_and_size);
    /// Leaves out the pixels outside a rectangle.
    void cut_to(glm::ivec2 corner, glm::dvec2 size);
    [[nodiscard]] bool can_be_rasterised() const;
};

class RasterPlan {
public:
    /// A depth pass has no outputs. The scratch buffer is kept within `max_bytes`, but for one strip.
    static Result<RasterPlan> create(const RasterTarget& target, const CulledCamera& camera, const DrawOptions& options,
                                     const ShadingOutputs& outputs, std::size_t max_bytes);

    [[nodiscard]] int bands() const { return bands_; }
    /// But for `keep` and `draw_count`.
    [[nodiscard]] layout::RasterUniforms band(int index) const;
    /// Of a band's samples and its records together.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    void place_samples(const RasterTarget& target, bool antialias);
    void cut_into_bands(const RasterTarget& target, std::size_t max_bytes);

    layout::RasterUniforms uniforms_{};
    int end_row_ = 0;
    int bands_ = 0;
    std::size_t bytes_ = 0;
};

}  // namespace sward::gpu
