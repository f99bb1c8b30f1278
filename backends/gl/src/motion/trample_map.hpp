// Where grass is pressed down, in a square that follows the focus. It costs nothing while no trail is left.
#pragma once

#include <span>
#include <vector>

#include "device/layout.hpp"
#include "device/objects.hpp"
#include "device/state_guard.hpp"
#include "sward/gl/frame.hpp"
#include "sward/gl/render_settings.hpp"

namespace sward::gl {

class TrampleMap {
public:
    /// The map at one moment.
    struct Snapshot {
        Texture texture;
        glm::dvec3 origin{0};
        double texel_size = 0;  ///< Metres. 0 when nothing is trampled.

        /// For positions relative to `from`.
        void write(layout::Motion& motion, const glm::dvec3& from) const;
    };

    TrampleMap(Device& device, Program program);

    Status advance(StateGuard& state, const Frame& frame, double elapsed, const RenderSettings& settings);

    [[nodiscard]] const Snapshot& now() const { return now_; }
    [[nodiscard]] const Snapshot& before() const { return before_; }

private:
    void gather(std::span<const Trampler> tramplers, const glm::dvec3& origin, double size);
    Status make_textures();

    Device& device_;
    Program program_;
    Object sampler_;
    Snapshot now_;
    Snapshot before_;
    std::vector<layout::TramplerRecord> records_;
    Buffer record_buffer_;
    double strongest_ = 0;  ///< No texel is stronger.
    double owed_ = 0;       ///< Recovery too small to take off a float yet.
};

}  // namespace sward::gl
