#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sward/api.hpp"
#include "sward/exclusion.hpp"
#include "sward/grass.hpp"
#include "sward/hash.hpp"
#include "sward/instance.hpp"
#include "sward/result.hpp"
#include "sward/surface.hpp"

// The scatter as pure functions, safe on any thread. They pass on what a Surface or the caller's container throws.
namespace sward {

/// Slots are walked in square blocks of this side, so that a cluster is a contiguous run.
inline constexpr std::uint32_t block_side = 16;

/// All that decides one variety's instances at one quality level. Equal placements grow the same grass.
/// Get one from `make_placement`.
struct Placement {
    Grid grid;
    VarietyId variety{};
    std::uint32_t slots_per_side = 1;
    double fill = 0;  ///< the level's density over the slot grid's
    double jitter = 1;
    Range scale{1, 1};
    bool random_yaw = true;
    double align_to_normal = 0;
    Range slope{0, 90};
    Range altitude;
    std::optional<LayerId> layer;
    std::vector<LayerId> suppressed_by;
    Range weight{0, 1};
    bool density_scaling = true;
    std::optional<ValueBand> band{};
    std::vector<LayerBand> also_on{};
    /// With rows, the slot grid is finer and only the slots that they sow hold a candidate.
    Rows rows{};
    double sown_share = 1;  ///< of the slots; `fill` is then of those
    bool operator==(const Placement&) const = default;
};

SWARD_API Result<Placement> make_placement(const Grid& grid, const GrassType& type, const Variety& variety,
                                           int quality = quality_levels - 1);

/// Why a candidate doesn't grow, in the order of the tests.
enum class Refusal : std::uint8_t { no_surface, excluded, altitude, slope, density };
SWARD_API const char* name_of(Refusal refusal);

struct Tally {
    std::uint64_t candidates = 0;
    std::uint64_t placed = 0;
    std::uint64_t refused[5] = {};  ///< by Refusal

    std::uint64_t& operator[](Refusal refusal) { return refused[static_cast<std::size_t>(refusal)]; }
    std::uint64_t operator[](Refusal refusal) const { return refused[static_cast<std::size_t>(refusal)]; }
    bool operator==(const Tally&) const = default;
};

enum class Path {
    reference,  ///< one candidate at a time, as `consider` does it
    simd,       ///< the same bytes, faster; the reference where the surface has neither posts nor a mesh
};

/// An instruction set for the SIMD path.
struct SimdTarget {
    const char* name = "";  ///< such as "AVX2" or "NEON"
};

/// Those that this build has and this CPU runs, the best first. They all give the same bytes.
SWARD_API std::span<const SimdTarget> simd_targets();

struct ScatterOptions {
    double density_scale = 1;          ///< clamped to 0..1; ignored by types that don't allow it
    std::span<const Area> exclusions;  ///< those that apply to this type
    std::optional<Rect> region;        ///< only candidates rooted in it are considered and counted
    Path path = Path::simd;
    Tally* tally = nullptr;  ///< added to; a candidate on another chunk's part of the cell counts as `no_surface`
    const SimdTarget* simd_target = nullptr;  ///< an element of `simd_targets()`; null for the best
    /// Only candidates whose rank is below it are considered and counted, so a lower limit gives a subset in the same
    /// order. Clamped to 0..1; NaN is no limit. `density_at` is multiplied by it, and `consider` refuses a candidate at
    /// or above it for `density` before it samples anything.
    float rank_limit = 1;
};

/// A slot's plant, before anything is sampled. Slot `j * slots_per_side + i` is the i-th along x in the j-th row.
struct Candidate {
    Vec2d point;
    std::uint32_t position = 0;      ///< as in Instance
    std::uint32_t density_draw = 0;  ///< 24 bits
    std::uint32_t traits = 0;        ///< as in Instance, without the weight
};

struct Verdict {
    std::optional<Refusal> refusal;
    Instance instance{};  ///< when there is no refusal
};

/// What grows around a point.
struct Density {
    double per_square_metre = 0;
    double weight = 0;               ///< the type's layers, less those that suppress it
    std::optional<Refusal> refusal;  ///< why nothing does
};

SWARD_API Candidate candidate_at(const Placement& placement, Cell cell, std::uint32_t slot);
/// Those rooted in the region, of any rank. A Tally counts those below a rank limit. Neither counts a slot between
/// rows, which `consider` refuses for `density`.
SWARD_API std::uint64_t count_candidates(const Placement& placement, Cell cell, const Rect& region);
SWARD_API Density density_at(const Placement& placement, const Surface& surface, Vec2d point,
                             const ScatterOptions& options = {});
/// 0 to 1: the type's layers and bands, less those that suppress it, before its weight window.
SWARD_API float type_weight(const GrassType& type, const Surface& surface, Vec2d point);
SWARD_API Verdict consider(const Placement& placement, const Surface& surface, Cell cell, std::uint32_t slot,
                           const ScatterOptions& options = {});
/// The frame that decodes what `consider` and `scatter` give for this cell.
SWARD_API PatchFrame frame_of(const Placement& placement, const Surface& surface, Cell cell);

namespace detail {
using Append = void (*)(void* container, std::span<const Instance> run);
SWARD_API std::size_t scatter(const Placement& placement, const Surface& surface, Cell cell, void* container,
                              Append append, const ScatterOptions& options);
}  // namespace detail

/// Appends one cell of one variety to a container of Instance, and returns how many there were.
template <class Container>
std::size_t scatter(const Placement& placement, const Surface& surface, Cell cell, Container& out,
                    const ScatterOptions& options = {}) {
    const detail::Append append = [](void* container, std::span<const Instance> run) {
        auto& to = *static_cast<Container*>(container);
        to.insert(to.end(), run.begin(), run.end());
    };
    return detail::scatter(placement, surface, cell, &out, append, options);
}

}  // namespace sward
