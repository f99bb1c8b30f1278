#include "sward/grass.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "ground/type_weight.hpp"
#include "scatter/blocks.hpp"
#include "scatter/sowing.hpp"
#include "support/checks.hpp"
#include "sward/detail/errors.hpp"
#include "sward/hash.hpp"
#include "sward/placement.hpp"

namespace sward {
namespace {

using detail::Checks;

constexpr Range unit{0, 1};
constexpr double largest_scale = 1000;

std::string label(const GrassType& type) { return "type '" + type.name + "'"; }
std::string label(const GrassType& type, const Variety& variety) {
    return label(type) + ", variety '" + variety.name + "'";
}

double densest(const Variety& variety) { return *std::ranges::max_element(variety.density.levels); }

Status check(const GrassType& type) {
    Checks checks(label(type));
    checks.ordered("weight", type.weight, unit);
    for (const LayerId layer : type.suppressed_by) {
        checks.require(layer != type.layer && std::ranges::count(type.also_on, layer, &LayerBand::layer) == 0,
                       "suppressed_by holds the type's own layer");
    }
    checks.require(type.layer || !type.band, "band needs a layer");
    checks.require(type.layer || type.also_on.empty(), "also_on needs a layer: without one it grows everywhere");
    detail::check_rows(checks, type.rows);
    std::vector<LayerBand> seen;
    detail::for_each_layer(type, [&](const LayerBand& read, std::int32_t sign) {
        if (sign < 0) return;
        if (read.band) checks.ordered("band", {1.0 * read.band->min, 1.0 * read.band->max}, {0, 255});
        checks.require(std::ranges::count(seen, read) == 0, "it grows on one layer twice, with the same band");
        seen.push_back(read);
    });
    return checks.status();
}

Status check(const GrassType& type, const Variety& variety) {
    Checks checks(label(type, variety));
    for (const double density : variety.density.levels) checks.within("density", density, {0, limits::max_density});
    checks.within("grid_density", variety.grid_density, {0, limits::max_density});
    if (variety.grid_density > 0 && variety.grid_density < densest(variety)) {
        checks.fail("grid_density (" + detail::text_of(variety.grid_density) + ") is below density (" +
                    detail::text_of(densest(variety)) + ")");
    }
    checks.within("jitter", variety.jitter, unit);
    checks.ordered("scale", variety.scale, {0, largest_scale});
    checks.require(variety.scale.max > 0, "scale must be above 0");
    checks.within("align_to_normal", variety.align_to_normal, unit);
    checks.ordered("slope", variety.slope, {0, 90});
    checks.ordered("altitude", variety.altitude, {-limits::max_height, limits::max_height});
    for (const Cull& cull : variety.cull.levels) {
        const Range distances{0, limits::max_coordinate};
        if (cull.end == 0) {
            checks.within("cull", cull.start, distances);
        } else {
            checks.ordered("cull", {cull.start, cull.end}, distances);
        }
    }
    checks.within("padding", variety.padding, {0, largest_scale});
    return checks.status();
}

std::uint64_t absorb(std::uint64_t state, std::string_view text) {
    for (const char letter : text) state = mix64(state ^ static_cast<unsigned char>(letter));
    // No letter is this large, so ("ab", "c") and ("a", "bc") differ.
    return mix64(state ^ 0x100);
}

double edge(double origin, double size, std::int32_t index) { return origin + size * index; }

/// The cell whose edges, as `edge` rounds them, hold the coordinate.
std::int32_t index_at(double origin, double size, double coordinate) {
    constexpr double far = (1 << 29) - 1;
    const double estimate = std::floor((coordinate - origin) / size);
    if (!(std::abs(estimate) < far)) return static_cast<std::int32_t>(estimate < 0 ? -far : far);
    const auto index = static_cast<std::int32_t>(estimate);
    if (coordinate < edge(origin, size, index)) return index - 1;
    return coordinate < edge(origin, size, index + 1) ? index : index + 1;
}

}  // namespace

Status validate(const Grid& grid) {
    return detail::without_exceptions([&]() -> Status {
        Checks checks("grid");
        checks.within("cell_size", grid.cell_size, limits::cell_size);
        checks.within("origin", grid.origin, detail::coordinate_range);
        return checks.status();
    });
}

Status validate(std::span<const GrassType> types) {
    return detail::without_exceptions([&]() -> Status {
        std::set<std::string_view> names;
        std::map<VarietyId, std::string> identities;
        for (const GrassType& type : types) {
            if (Status status = check(type); !status) return status;
            if (!names.insert(type.name).second) return Error{label(type) + ": another type has the same name"};
            for (const Variety& variety : type.varieties) {
                if (Status status = check(type, variety); !status) return status;
                const auto [other, added] = identities.emplace(variety_id(type, variety), label(type, variety));
                if (!added) return Error{label(type, variety) + ": has the same name or id as " + other->second};
            }
        }
        if (identities.size() > limits::max_varieties) {
            return Error{"there are " + std::to_string(identities.size()) + " varieties, and the limit is " +
                         std::to_string(limits::max_varieties)};
        }
        return {};
    });
}

VarietyId variety_id(std::string_view type_name, std::string_view variety_name) {
    return VarietyId{absorb(absorb(0, type_name), variety_name)};
}

VarietyId variety_id(const GrassType& type, const Variety& variety) {
    return variety.id ? *variety.id : variety_id(type.name, variety.name);
}

Cell cell_at(const Grid& grid, Vec2d point) {
    return {index_at(grid.origin.x, grid.cell_size, point.x), index_at(grid.origin.z, grid.cell_size, point.z)};
}

Rect cell_rect(const Grid& grid, Cell cell) {
    return {{edge(grid.origin.x, grid.cell_size, cell.x), edge(grid.origin.z, grid.cell_size, cell.z)},
            {edge(grid.origin.x, grid.cell_size, cell.x + 1), edge(grid.origin.z, grid.cell_size, cell.z + 1)}};
}

CellRange cells_in(const Grid& grid, const Rect& rect) {
    if (!(rect.min.x < rect.max.x && rect.min.z < rect.max.z)) return {};
    const Cell last = cell_at(grid, rect.max);
    const Vec2d corner = cell_rect(grid, last).min;
    return {cell_at(grid, rect.min),
            {last.x + (corner.x < rect.max.x ? 1 : 0), last.z + (corner.z < rect.max.z ? 1 : 0)}};
}

Result<Placement> make_placement(const Grid& grid, const GrassType& type, const Variety& variety, int quality) {
    return detail::without_exceptions([&]() -> Result<Placement> {
        Checks level(label(type, variety));
        level.within("quality", quality, {0, quality_levels - 1});
        for (const Status& status : {validate(grid), check(type), check(type, variety), level.status()}) {
            if (!status) return status.error();
        }
        const double area = grid.cell_size * grid.cell_size;
        const double grid_density = variety.grid_density > 0 ? variety.grid_density : densest(variety);
        const bool in_rows = type.rows.spacing > 0;
        const double slot_density = in_rows ? detail::slot_density_for(type.rows, grid_density) : grid_density;
        const double side =
            std::clamp(std::ceil(std::sqrt(slot_density * area)), 1.0, 1.0 * detail::most_blocks_per_side * block_side);
        const double candidates = in_rows && grid_density > 0 ? grid_density * area : side * side;
        return Placement{.grid = grid,
                         .variety = variety_id(type, variety),
                         .slots_per_side = static_cast<std::uint32_t>(side),
                         .fill = std::min(1.0, variety.density[quality] * area / candidates),
                         .jitter = variety.jitter,
                         .scale = variety.scale,
                         .random_yaw = variety.random_yaw,
                         .align_to_normal = variety.align_to_normal,
                         .slope = variety.slope,
                         .altitude = variety.altitude,
                         .layer = type.layer,
                         .suppressed_by = type.suppressed_by,
                         .weight = type.weight,
                         .density_scaling = type.density_scaling,
                         .band = type.band,
                         .also_on = type.also_on,
                         .rows = in_rows ? type.rows : Rows{},
                         .sown_share = candidates / (side * side)};
    });
}

}  // namespace sward
