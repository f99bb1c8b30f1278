#include "sward/instance.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "sward/hash.hpp"

namespace sward {
namespace {

float unit_draw(const Instance& instance, Stream stream) {
    return static_cast<float>(draw(instance.traits, stream)) * 0x1p-24F;
}

Vec3f normalised(Vec3f v) {
    const float length = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    return {v.x / length, v.y / length, v.z / length};
}

Vec3d offset_of(const PatchFrame& frame, const Instance& instance) {
    const double step = frame.cell_size / steps_per_cell;
    return {((instance.position & 0xffff) + 0.5) * step,
            static_cast<double>(static_cast<std::int32_t>(instance.height) >> 4) / steps_per_metre,
            ((instance.position >> 16) + 0.5) * step};
}

Vec3f normal_of(const PatchFrame& frame, const Instance& instance) {
    const std::int32_t unit = 1 << (instance.height & 15);
    const std::int32_t dx = static_cast<std::int16_t>(instance.gradient) * unit;
    const std::int32_t dz = static_cast<std::int16_t>(instance.gradient >> 16) * unit;
    return normalised({static_cast<float>(-dx) * frame.slope_unit_x, 1, static_cast<float>(-dz) * frame.slope_unit_z});
}

float yaw_of(const PatchFrame& frame, const Instance& instance) {
    return frame.random_yaw ? unit_draw(instance, Stream::yaw) * 360 : 0;
}

float scale_of(const PatchFrame& frame, const Instance& instance) {
    return frame.scale_min + (frame.scale_max - frame.scale_min) * unit_draw(instance, Stream::scale);
}

std::uint64_t pair(float low, float high) {
    return std::bit_cast<std::uint32_t>(low) | std::uint64_t{std::bit_cast<std::uint32_t>(high)} << 32;
}

}  // namespace

Plant decode(const PatchFrame& frame, const Instance& instance) {
    const std::uint32_t column = (instance.position & 0xffff) * frame.slots_per_side / steps_per_cell;
    const std::uint32_t row = (instance.position >> 16) * frame.slots_per_side / steps_per_cell;
    const Vec3d offset = offset_of(frame, instance);
    return {.id = {frame.variety, frame.cell, row * frame.slots_per_side + column},
            .position = {frame.datum.x + offset.x, frame.datum.y + offset.y, frame.datum.z + offset.z},
            .normal = normal_of(frame, instance),
            .yaw = yaw_of(frame, instance),
            .scale = scale_of(frame, instance),
            .weight = static_cast<float>(instance.traits & 0xff) / 255,
            .tint = unit_draw(instance, Stream::tint),
            .phase = unit_draw(instance, Stream::phase),
            .rank = unit_draw(instance, Stream::rank)};
}

Transform transform_of(const PatchFrame& frame, const Instance& instance) {
    const Vec3f normal = normal_of(frame, instance);
    const float align = frame.align_to_normal;
    const Vec3f up = normalised({normal.x * align, 1 + (normal.y - 1) * align, normal.z * align});

    // Where the shortest turn from +y to `up` takes +x and +z.
    const float k = 1 / (1 + up.y);
    const float lean_x[3] = {1 - up.x * up.x * k, -up.x, -up.x * up.z * k};
    const float lean_y[3] = {up.x, up.y, up.z};
    const float lean_z[3] = {-up.x * up.z * k, -up.z, 1 - up.z * up.z * k};

    const float scale = scale_of(frame, instance);
    const float yaw = yaw_of(frame, instance) * (std::numbers::pi_v<float> / 180);
    const float cos = std::cos(yaw) * scale;
    const float sin = std::sin(yaw) * scale;
    const Vec3d offset = offset_of(frame, instance);
    const double root[3] = {offset.x, offset.y, offset.z};

    Transform transform;
    for (int row = 0; row < 3; ++row) {
        transform.rows[row][0] = lean_x[row] * cos - lean_z[row] * sin;
        transform.rows[row][1] = lean_y[row] * scale;
        transform.rows[row][2] = lean_x[row] * sin + lean_z[row] * cos;
        transform.rows[row][3] = static_cast<float>(root[row]);
    }
    return transform;
}

void Digest::add(const Plant& plant) {
    // Adding 0 makes -0 and +0 one value.
    const std::uint64_t words[] = {std::bit_cast<std::uint64_t>(plant.position.x + 0.0),
                                   std::bit_cast<std::uint64_t>(plant.position.y + 0.0),
                                   std::bit_cast<std::uint64_t>(plant.position.z + 0.0),
                                   pair(plant.normal.x, plant.normal.z),
                                   pair(plant.yaw, plant.scale),
                                   pair(plant.weight, plant.tint),
                                   pair(plant.phase, plant.rank)};
    auto state = static_cast<std::uint64_t>(plant.id.variety);
    for (const std::uint64_t word : words) state = mix64(state ^ word);
    value_ += state;
}

void Digest::add(const PatchFrame& frame, std::span<const Instance> instances) {
    for (const Instance& instance : instances) add(decode(frame, instance));
}

}  // namespace sward
