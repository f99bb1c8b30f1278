// Where grass is pressed down, in a square that follows the focus. A backend keeps two textures, which swap places each
// frame, and runs trample.glsl from the one into the other. That costs nothing while no trail is left.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "support/layout.hpp"
#include "sward/gpu/frame.hpp"
#include "sward/gpu/render_settings.hpp"

namespace sward::gpu {

class TrampleMap {
public:
    /// Where the map lies at one moment.
    struct Placement {
        glm::dvec3 origin{0};
        double texel_size = 0;  ///< Metres. 0 when nothing is trampled.

        /// For positions relative to `from`.
        void write(layout::Motion& motion, const glm::dvec3& from) const;
    };

    /// The uniforms of this frame's step, if it needs one.
    std::optional<layout::TrampleUniforms> advance(const Frame& frame, double elapsed, const RenderSettings& settings);

    /// For when the step could not be run.
    void forget() { now_.texel_size = 0; }

    [[nodiscard]] std::span<const layout::TramplerRecord> tramplers() const { return records_; }
    [[nodiscard]] const Placement& now() const { return now_; }
    [[nodiscard]] const Placement& before() const { return before_; }

private:
    void gather(std::span<const Trampler> tramplers, const glm::dvec3& origin, double size);

    Placement now_;
    Placement before_;
    std::vector<layout::TramplerRecord> records_;
    double strongest_ = 0;  ///< No texel is stronger.
    double owed_ = 0;       ///< Recovery too small to take off a float yet.
};

}  // namespace sward::gpu
