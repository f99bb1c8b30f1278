#pragma once

#include <cstdint>

#include "sward/geometry.hpp"
#include "sward/grass.hpp"

// Every draw of placement comes from here. None of it can change: it would move every blade of every saved world.
namespace sward {

inline constexpr std::uint32_t placement_version = 1;

inline constexpr std::uint64_t cell_mix_increment = 0x9e3779b97f4a7c15;
inline constexpr std::uint64_t cell_mix_first = 0xbf58476d1ce4e5b9;
inline constexpr std::uint64_t cell_mix_second = 0x94d049bb133111eb;
inline constexpr std::uint32_t slot_mix_first = 0x7feb352d;
inline constexpr std::uint32_t slot_mix_second = 0x846ca68b;
inline constexpr std::uint32_t jitter_mix = 0x9e3779b1;

constexpr std::uint64_t mix64(std::uint64_t x) {
    x += cell_mix_increment;
    x = (x ^ (x >> 30)) * cell_mix_first;
    x = (x ^ (x >> 27)) * cell_mix_second;
    return x ^ (x >> 31);
}

constexpr std::uint32_t mix32(std::uint32_t x) {
    x = (x ^ (x >> 16)) * slot_mix_first;
    x = (x ^ (x >> 15)) * slot_mix_second;
    return x ^ (x >> 16);
}

/// Each cell walks the integers with a stride of its own. With a common stride, two cells whose starts were close
/// would hold the same run of plants, shifted.
struct CellKey {
    std::uint32_t start = 0;
    std::uint32_t stride = 1;  ///< odd
    std::uint32_t salt = 0;
};

constexpr CellKey cell_key(std::uint64_t seed, VarietyId variety, Cell cell) {
    const std::uint64_t place = static_cast<std::uint32_t>(cell.x) | std::uint64_t{static_cast<std::uint32_t>(cell.z)}
                                                                         << 32;
    const std::uint64_t key = mix64(mix64(mix64(seed) ^ static_cast<std::uint64_t>(variety)) ^ mix64(place));
    return {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32) | 1,
            static_cast<std::uint32_t>(mix64(key))};
}

/// A slot's hash.
constexpr std::uint32_t hash(const CellKey& key, std::uint32_t slot) { return mix32(key.start + slot * key.stride); }

/// A slot's second word, which holds the jitters and seeds the traits.
constexpr std::uint32_t jitter_hash(const CellKey& key, std::uint32_t slot_hash) {
    const std::uint32_t x = (slot_hash ^ key.salt) * jitter_mix;
    return x ^ (x >> 16);
}

/// 24 bits of a slot's `hash`. The candidate grows if they are below the density's threshold.
constexpr std::uint32_t density_draw(std::uint32_t slot_hash) { return slot_hash >> 8; }
/// 16 bits each of a slot's `jitter_hash`: where in the slot the candidate stands.
constexpr std::uint32_t x_jitter_draw(std::uint32_t jitter_word) { return jitter_word & 0xffff; }
constexpr std::uint32_t z_jitter_draw(std::uint32_t jitter_word) { return jitter_word >> 16; }
/// An instance's `traits` from its slot's `jitter_hash`, with a weight of 0.
constexpr std::uint32_t traits_seed(std::uint32_t jitter_word) { return jitter_word << 8; }

/// The draws that are made when an instance is decoded.
enum class Stream : std::uint32_t { yaw = 1, scale = 2, tint = 3, phase = 4, rank = 5, variant = 6 };

/// A draw of 24 bits from an instance's `traits`.
constexpr std::uint32_t draw(std::uint32_t traits, Stream stream) {
    return mix32((traits & 0xffffff00) | static_cast<std::uint32_t>(stream)) >> 8;
}

}  // namespace sward
