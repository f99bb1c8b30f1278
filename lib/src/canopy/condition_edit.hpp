// One edit of the condition, in integers: which texels it covers, and what it makes of each.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "canopy/condition_layer.hpp"
#include "sward/condition.hpp"

namespace sward::detail {

inline constexpr std::int64_t units_per_metre = 1024;
inline constexpr std::int64_t units_per_texel = units_per_metre / condition_texels_per_metre;
inline constexpr std::uint32_t full_strength = 15;
inline constexpr std::size_t max_edit_points = 1024;
inline constexpr double max_game_seconds = 250'000'000;
inline constexpr std::uint32_t max_game_steps = 250'000'000U * condition_steps_per_second;
/// A regrowth time.
inline constexpr std::uint32_t never = 0xffffffff;

struct UnitPoint {
    std::int64_t x = 0;
    std::int64_t z = 0;
};

/// Stored in saved bytes, so the numbers can't change.
enum class EditKind : std::uint8_t { cut, burn, dryness, tint, height_scale, clear, regrowth, variety_regrowth };

struct ConditionEdit {
    EditKind kind = EditKind::cut;
    std::uint32_t time = 0;
    std::uint32_t value = 0;  // as a TexelState holds it, except that a height scale is in percent; a regrowth's steps
    VarietyId variety{};      // of a `variety_regrowth`

    // All that is within `radius` of the chain of points, or that it encloses.
    std::vector<UnitPoint> points;
    bool closed = false;
    std::int64_t radius = 0;
    std::int64_t soft_edge = 0;
    std::vector<TypeKey> types;  // in order; none means all

    bool has_shape() const { return kind < EditKind::regrowth; }
};

/// The regrowth times of the quickest and the slowest variety.
struct RegrowthSpan {
    std::uint32_t quickest = never;
    std::uint32_t slowest = never;
    bool operator==(const RegrowthSpan&) const = default;
};

TypeKey type_key(std::string_view name);

/// These two throw a Failure that names what is wrong. The footprint's types are left to the caller.
ConditionEdit edit_over(const Footprint& where);
void check_edit(const ConditionEdit& edit);

/// Those whose centres are in the rectangle, so that chunks that touch share none. It throws for a bad one.
CellRange texels_in(const Rect& rect);
/// The texels that an edit can reach.
CellRange texels_under(const ConditionEdit& edit);

/// An edit's strength at each texel of a tile, 0 to `full_strength`.
struct Coverage {
    std::array<std::uint8_t, tile_texels> strengths;
    bool is_full = false;
};

/// Visits the tiles that an edit covers any of.
void for_each_covered_tile(const ConditionEdit& edit, const std::function<void(Cell, const Coverage&)>& visit);

TilePtr edited_tile(const ConditionTile* tile, const ConditionEdit& edit, const Coverage& coverage, RegrowthSpan span);
/// With a dryness, a tint or a height scale in place of its own.
TexelState with_value(TexelState state, EditKind kind, std::uint32_t value);
/// Without its cuts and burns.
TilePtr regrown_tile(const ConditionTile& tile);

}  // namespace sward::detail
