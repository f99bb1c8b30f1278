#pragma once

#include <array>
#include <span>

#include "support/layout.hpp"
#include "sward/geometry.hpp"
#include "sward/gpu/frame.hpp"
#include "sward/look.hpp"

namespace sward::gpu {

/// The wind at one moment. Time and world positions stay in doubles here, and shaders get only small wrapped phases,
/// so motion is as smooth after days and 1,000 km as at the start.
class WindField {
public:
    /// Gusts travel on from where they were. If the wind turns or changes its scale, they pivot about the focus.
    void advance(const Frame& frame);

    /// Fills in all but trampling and local gusts, for positions relative to `origin`.
    void write(layout::Motion& motion, const glm::dvec3& origin) const;
    /// Into `records`, from the motion's `first_local_gust` on.
    void write_local_gusts(layout::Motion& motion, std::span<layout::LocalGustRecord> records,
                           const glm::dvec3& origin) const;

    [[nodiscard]] double time() const { return time_; }

private:
    /// A world position in gusts, along and across the wind.
    [[nodiscard]] glm::dvec2 in_gusts(double x, double z) const;

    Wind wind_{.strength = 0};
    double time_ = 0;
    bool started_ = false;
    std::array<glm::dvec2, 3> shifts_{};  ///< Of each layer of noise, in its own cycles.
    std::array<LocalGust, max_local_gusts> local_gusts_{};
    std::uint32_t local_gust_count_ = 0;
};

}  // namespace sward::gpu
