#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sward/api.hpp"
#include "sward/geometry.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

/// The host's own number for a painted layer.
enum class LayerId : std::uint32_t {};
/// What a variety's pattern is derived from. It is never an index, so varieties can be reordered freely.
enum class VarietyId : std::uint64_t {};
/// The host's or the renderer's own name for what a variety looks like. The core never reads it.
enum class LookHandle : std::uint64_t {};

/// The one global grid of cells. Changing any field changes the grass.
struct Grid {
    std::uint64_t seed = 0;
    double cell_size = 16;  ///< metres, 1 to 64
    Vec2d origin;
    bool operator==(const Grid&) const = default;
};

inline constexpr int quality_levels = 4;

/// One value for each quality level, lowest first. A single value stands for all four.
template <class T>
struct PerQuality {
    std::array<T, quality_levels> levels{};

    constexpr PerQuality() = default;
    constexpr PerQuality(T all) : levels{all, all, all, all} {}
    constexpr PerQuality(T low, T medium, T high, T top) : levels{low, medium, high, top} {}

    constexpr T& operator[](int quality) { return levels[static_cast<std::size_t>(quality)]; }
    constexpr const T& operator[](int quality) const { return levels[static_cast<std::size_t>(quality)]; }
    bool operator==(const PerQuality&) const = default;
};

/// Fading starts at `start` and ends at `end`, in metres from a view. An `end` of 0 means no limit.
struct Cull {
    double start = 60;
    double end = 80;
    bool operator==(const Cull&) const = default;
};

/// One kind of plant.
struct Variety {
    std::string name;
    /// By default made from the type's name and the variety's. Set it to keep the pattern through a rename.
    std::optional<VarietyId> id;
    /// Instances per square metre of ground plan at full weight, 0 to 1,000.
    PerQuality<double> density = 16.0;
    /// Fixes the slot grid, so that `density` can be tuned below it without moving a blade. 0: the densest level.
    double grid_density = 0;
    double jitter = 1;  ///< 0 keeps a plant at its slot's centre; 1 lets it stand anywhere in the slot
    Range scale{1, 1};
    bool random_yaw = true;
    double align_to_normal = 0;  ///< 0 grows straight up, 1 along the ground's normal
    Range slope{0, 90};          ///< degrees; both limits pass
    Range altitude{-limits::max_height, limits::max_height};
    PerQuality<Cull> cull = Cull{};
    LookHandle look{};
    /// How far a plant of scale 1 reaches from its root, in metres. Patch bounds hold roots only; a renderer pads them.
    double padding = 1;
    bool operator==(const Variety&) const = default;
};

/// Some of the values of a layer that holds numbers, such as a map of biomes; both limits pass. A texel in the band
/// has full weight and any other none. That is decided before texels are blended, so no number arises between two.
/// A layer that a surface lacks is all 0.
struct ValueBand {
    std::uint8_t min = 0;
    std::uint8_t max = 255;
    bool operator==(const ValueBand&) const = default;
};

/// A layer, or one band of its values.
struct LayerBand {
    LayerId layer{};
    std::optional<ValueBand> band;  ///< none: the layer's values are weights
    bool operator==(const LayerBand&) const = default;
};

/// Sows a type in straight, parallel rows. They hold all its plants, so the mean density stays what was asked for.
struct Rows {
    double spacing = 0;    ///< metres from one row to the next, 0.1 to 100; 0: no rows
    double direction = 0;  ///< degrees, as the wind's: at 0 they run along z, at 90 along x
    double width = 0;      ///< of a row's band of roots, from 0.01 m to 0.8 of the spacing; 0: a fifth of the spacing
    double offset = 0;     ///< metres from the grid's origin to a row: along +x at a direction of 0, along +z at 90
    bool operator==(const Rows&) const = default;
};

/// A named set of varieties that grows on painted layers.
struct GrassType {
    std::string name;
    std::optional<LayerId> layer;        ///< none: it grows everywhere
    std::vector<LayerId> suppressed_by;  ///< their weights are taken off the layer's
    Range weight{0, 1};                  ///< nothing below `min`, everything above `max`, smoothstep between
    bool density_scaling = true;         ///< whether the density scale thins it
    std::vector<Variety> varieties;
    std::optional<ValueBand> band{};  ///< of `layer`
    /// Their weights are added to `layer`'s, up to 1, before those that suppress it are taken off. Needs a `layer`.
    std::vector<LayerBand> also_on{};
    Rows rows{};
    bool operator==(const GrassType&) const = default;
};

SWARD_API Status validate(const Grid& grid);
/// Checks every field, and that no two types share a name and no two varieties an identity.
SWARD_API Status validate(std::span<const GrassType> types);

/// The identity that a variety has unless it sets its own.
SWARD_API VarietyId variety_id(std::string_view type_name, std::string_view variety_name);
SWARD_API VarietyId variety_id(const GrassType& type, const Variety& variety);

SWARD_API Cell cell_at(const Grid& grid, Vec2d point);
SWARD_API Rect cell_rect(const Grid& grid, Cell cell);
/// The cells that overlap a rectangle.
SWARD_API CellRange cells_in(const Grid& grid, const Rect& rect);

}  // namespace sward

#pragma pop_macro("Status")
