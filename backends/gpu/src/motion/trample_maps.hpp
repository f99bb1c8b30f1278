// Where grass is pressed down, in squares that follow the foci. A map belongs to one ground and lies in its
// coordinates, so a trail on a deck sails with the ship. It exists only while it has a trail. A backend keeps them all
// in one texture, and runs trample.glsl for each step.
#pragma once

#include <array>
#include <list>
#include <span>
#include <vector>

#include "store/ground.hpp"
#include "support/layout.hpp"
#include "sward/gpu/frame.hpp"
#include "sward/gpu/render_settings.hpp"

namespace sward::gpu {

class TrampleMaps {
public:
    /// Plans this frame's steps. It fails if more maps are being trodden on than there are, and still plans the rest.
    Status advance(const Frame& frame, double elapsed, const RenderSettings& settings,
                   const std::list<Ground>& grounds);

    /// For when the steps could not be run.
    void forget() { maps_ = {}; }

    [[nodiscard]] std::span<const layout::TrampleUniforms> steps() const { return steps_; }
    [[nodiscard]] std::span<const layout::TramplerRecord> tramplers() const { return records_; }
    /// How many maps the texture has to hold.
    [[nodiscard]] std::uint32_t rows() const;

    /// Writes where a ground's maps lie, from the world's `origin`. Returns its GroundRecord::trample_maps.
    std::uint32_t write(layout::CullUniforms& uniforms, const Ground& ground, const glm::dvec3& origin) const;
    /// Writes where the squares of this frame and of the last are.
    void write(layout::CullUniforms& uniforms) const;

private:
    /// Where a map lies on its ground at one moment.
    struct Placement {
        glm::dvec3 origin{0};
        double texel_size = 0;  ///< Metres. 0 when nothing is trampled.
        explicit operator bool() const { return texel_size != 0; }
    };

    struct Map {
        GroundId ground{};
        std::size_t focus = 0;
        Placement now;
        Placement before;
        std::uint32_t first_trampler = 0;
        std::uint32_t trampler_count = 0;
        double trail = 0;    ///< No texel's is stronger.
        double ringing = 0;  ///< Seconds for which springs may move once that has gone.
        double owed = 0;     ///< Recovery too small to take off a float yet.
    };

    void gather(std::span<const Trampler> tramplers, const Ground& ground, const Placement& placement);
    Map* find(GroundId ground, std::size_t focus);
    /// A free map, or else the one with the faintest trail that nothing treads on.
    Map* claim(GroundId ground, std::size_t focus);
    void step(std::uint32_t row, double elapsed, const RenderSettings& settings);

    std::array<Map, layout::max_trample_maps> maps_{};
    int column_ = 0;  ///< Of this frame's squares in the texture.
    std::vector<layout::TramplerRecord> records_;
    std::vector<layout::TrampleUniforms> steps_;
};

}  // namespace sward::gpu
