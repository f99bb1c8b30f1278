#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sward/api.hpp"
#include "sward/exclusion.hpp"
#include "sward/grass.hpp"
#include "sward/heightfield.hpp"
#include "sward/mesh.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

class System;

namespace detail {
class ConditionMap;
class Stands;
}  // namespace detail

/// Where an edit of the condition acts. It spans at most 1,000 m along x and along z, and has at most 1,024 points.
struct Footprint {
    Shape shape;
    double soft_edge = 0;            ///< metres outside the shape over which the effect fades, 0 to 100
    std::vector<std::string> types;  ///< by name; none means all
};

/// An image that is stretched over a rectangle of the ground, and blended between its pixels' centres.
struct ConditionImage {
    Rect rect;
    Size2 size;
    /// In rows along +z: a byte each, or for a tint four, which are sRGB and a straight alpha. They aren't kept.
    std::span<const std::uint8_t> pixels;
    std::vector<std::string> types;  ///< by name; none means all
};

/// What a cut took of one variety in one square metre. It is worked out from the density, so it needn't be whole.
struct Clipping {
    VarietyId variety{};
    Vec3d position;     ///< the middle of what was cut, at the height of the cut
    double plants = 0;  ///< that were shortened
    double length = 0;  ///< the height that they lost together, in metres
    bool operator==(const Clipping&) const = default;
};

struct Harvest {
    std::vector<Clipping> clippings;
};

/// The condition of one variety in one place, now.
struct ConditionSample {
    double cut = 0;         ///< 1 when just cut, 0 when grown back or never cut
    double cut_height = 0;  ///< of the cut that `cut` is about: the one that has grown back least
    double burn = 0;        ///< 1 when just burnt, 0 when grown back or never burnt
    double burn_age = 0;    ///< seconds since the fire, while `burn` is above 0
    double dryness = 0;
    Rgb tint;
    double tint_amount = 0;
    double height_scale = 1;
};

/// Names the edits that a map holds. The default is that of a map which has had none.
struct ConditionVersion {
    std::uint64_t edits = 0;
    std::uint32_t history = 0;  ///< tells apart maps whose edits have differed
    bool operator==(const ConditionVersion&) const = default;
};

struct ConditionLimits {
    /// For the tiles. An edit or a load that would pass it is refused with `ErrorKind::out_of_memory`.
    std::size_t memory_bytes = std::size_t{64} << 20;
    /// For the recent edits, which `changes_since` sends as shapes. The oldest make way.
    std::size_t log_bytes = std::size_t{256} << 10;
};

struct ConditionStats {
    std::size_t tiles = 0;
    std::size_t memory_bytes = 0;
    std::size_t log_bytes = 0;
};

/// What has happened to the grass in each place. It moves no root, and the renderer hears of it in the next tick.
///
/// Get it from `System::condition`. Its calls count as the system's: one thread at a time, or const calls from any
/// number. A refused call changes nothing.
class SWARD_API Condition {
public:
    Condition(const Condition&) = delete;
    Condition& operator=(const Condition&) = delete;

    /// The host's game time, from 0 to 250,000,000 seconds. Edits happen at it, and it may not run backwards.
    Status set_time(double seconds);
    double time() const noexcept;

    /// To `height` metres above the ground, 0 to 8. The harvest counts the ground that is resident.
    Result<Harvest> cut(const Footprint& where, double height);
    Status burn(const Footprint& where, double amount = 1);
    // These three last until they are set again. Amounts and channels run from 0 to 1, and the scale from 0 to 2.
    Status set_dryness(const Footprint& where, double dryness);
    Status set_tint(const Footprint& where, Rgb colour, double amount = 1);
    Status set_height_scale(const Footprint& where, double scale);
    // The same three, from an image: each replaces its value all over the rectangle. They are sent as tiles.
    /// `values` are those of a black pixel and a white one, in that order.
    Status paint_dryness(const ConditionImage& image, Range values = {0, 1});
    Status paint_height_scale(const ConditionImage& image, Range values = {0, 1});
    /// `amount` multiplies the alpha.
    Status paint_tint(const ConditionImage& image, double amount = 1);
    /// Undoes all five.
    Status clear(const Footprint& where);

    /// How long cuts and burns take to grow back, for the varieties that have no time of their own. At first it is
    /// infinite. Ground frees its memory when the slowest variety has grown back.
    Status set_regrowth(double seconds);
    Status set_regrowth(VarietyId variety, double seconds);

    Result<ConditionSample> at(Vec2d point, VarietyId variety) const;

    /// The whole map, with its time and its regrowth. Equal maps give equal bytes.
    Result<std::vector<std::byte>> save() const;
    /// Only the ground in a rectangle, as for a chunk that unloads.
    Result<std::vector<std::byte>> save(const Rect& rect) const;
    /// Forgets the ground that `save(rect)` holds.
    Status erase(const Rect& rect);
    /// Replaces the whole map and its time, or just the rectangle that was saved.
    Status load(std::span<const std::byte> saved);

    ConditionVersion version() const noexcept;
    /// What a map at that version lacks: shapes while the log reaches back to it, and otherwise tiles.
    Result<std::vector<std::byte>> changes_since(ConditionVersion version) const;
    /// Takes another map's `changes_since`, for this one's version or an earlier one. It moves the time on to the
    /// sender's, if that is later.
    Status apply_changes(std::span<const std::byte> changes);

    /// Refuses a memory limit below what is in use.
    Status set_limits(const ConditionLimits& limits);
    ConditionStats stats() const noexcept;

private:
    friend class System;
    Condition(detail::ConditionMap& map, const detail::Stands& stands) : map_(map), stands_(stands) {}

    detail::ConditionMap& map_;
    const detail::Stands& stands_;
};

}  // namespace sward

#pragma pop_macro("Status")
