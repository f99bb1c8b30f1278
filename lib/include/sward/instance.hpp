#pragma once

#include <cstdint>
#include <span>

#include "sward/api.hpp"
#include "sward/geometry.hpp"
#include "sward/grass.hpp"

namespace sward {

inline constexpr std::uint32_t steps_per_cell = 65536;  ///< a root stands at the centre of one of these steps
inline constexpr std::int32_t steps_per_metre = 4096;   ///< of height

/// One plant. It means something only with its patch's frame.
struct Instance {
    std::uint32_t position;  ///< x | z << 16, in steps of the cell
    std::uint32_t height;    ///< signed steps above the datum << 4 | the gradient's exponent
    std::uint32_t gradient;  ///< signed dx | signed dz << 16; shifted left by the exponent, in the frame's slope units
    std::uint32_t traits;    ///< the seed of yaw, scale, tint, phase and rank << 8 | the sampled weight
    bool operator==(const Instance&) const = default;
};
static_assert(sizeof(Instance) == 16);

/// What the instances of one variety in one cell of one surface share.
struct PatchFrame {
    VarietyId variety{};
    Cell cell;
    Vec3d datum;  ///< the cell's least corner, at a whole number of metres near the ground's height
    double cell_size = 16;
    std::uint32_t slots_per_side = 1;
    float slope_unit_x = 0;  ///< the rise over run of one unit of an instance's gradient
    float slope_unit_z = 0;
    float scale_min = 1;
    float scale_max = 1;
    float align_to_normal = 0;
    bool random_yaw = true;
    bool operator==(const PatchFrame&) const = default;
};

/// Names one plant for as long as the grid and the variety's slot grid stay the same.
struct InstanceId {
    VarietyId variety{};
    Cell cell;
    std::uint32_t slot = 0;
    auto operator<=>(const InstanceId&) const = default;
};

/// An instance, decoded.
struct Plant {
    InstanceId id;
    Vec3d position;
    Vec3f normal;      ///< of the ground
    float yaw = 0;     ///< degrees about +y, 0 to 360
    float scale = 1;   ///< in the variety's range
    float weight = 0;  ///< as sampled, 0 to 1
    float tint = 0;    ///< 0 to 1
    float phase = 0;   ///< of the wind, 0 to 1
    float rank = 0;    ///< 0 to 1; with distance a renderer drops the highest first
    bool operator==(const Plant&) const = default;
};

SWARD_API Plant decode(const PatchFrame& frame, const Instance& instance);
/// From the plant's own space (Y up, root at the origin) to the datum's: scale, yaw, then the lean to the normal.
SWARD_API Transform transform_of(const PatchFrame& frame, const Instance& instance);

/// A hash of decoded instances that ignores their order, and so how the ground was cut into chunks.
class SWARD_API Digest {
public:
    void add(const Plant& plant);
    void add(const PatchFrame& frame, std::span<const Instance> instances);
    void add(const Digest& other) { value_ += other.value_; }

    std::uint64_t value() const { return value_; }
    bool operator==(const Digest&) const = default;

private:
    std::uint64_t value_ = 0;
};

}  // namespace sward
