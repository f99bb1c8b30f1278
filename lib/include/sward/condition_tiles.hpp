// The condition as a renderer gets it. condition.glsl reads the words, and docs/own-renderer.md describes them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sward/grass.hpp"

namespace sward {

inline constexpr std::int32_t condition_texels_per_metre = 16;
inline constexpr std::int32_t condition_tile_side = 32;  ///< in texels
inline constexpr std::uint32_t condition_steps_per_second = 16;

/// Stands for a type's name. The default stands for every type that has no layer of its own in a tile.
enum class TypeKey : std::uint64_t {};

struct ConditionLayer {
    TypeKey type{};
    std::vector<std::uint32_t> words;  ///< to be copied to the GPU as they are
    bool operator==(const ConditionLayer&) const = default;
};

/// A square of 2 m. It never changes, so any thread may keep it.
struct ConditionTile {
    std::vector<ConditionLayer> layers;  ///< in order of key, so the first is the default's
    bool operator==(const ConditionTile&) const = default;
};

struct ChangedTile {
    std::int32_t x = 0;  ///< its least corner is at (2x, 2z) metres, whatever the grid
    std::int32_t z = 0;
    std::shared_ptr<const ConditionTile> tile;  ///< null: nothing is left there
};

struct VarietyRegrowth {
    VarietyId variety{};
    TypeKey type{};
    float rate = 0;  ///< the share that grows back in one step of time
};

/// What has changed since the last commit that had one.
struct ConditionUpdate {
    std::uint32_t now = 0;       ///< the game time, in steps
    bool starts_afresh = false;  ///< drop every tile first
    std::vector<ChangedTile> tiles;
    /// Never null, and the same pointer while the types and their regrowth stay the same.
    std::shared_ptr<const std::vector<VarietyRegrowth>> varieties;
};

}  // namespace sward
