#include "world/probe.hpp"

#include <algorithm>
#include <cmath>

#include "world/planting.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

/// The point being probed.
struct ProbePoint {
    const io::WorldDescription& world;
    const Heightfield& quad;
    Vec2d point;
    const ProbeOptions& options;

    const char* name_of(LayerId layer) const { return world.layers[static_cast<std::size_t>(layer)].name.c_str(); }
    double weight_of(LayerId layer) const { return quad.weight_at(layer, point); }
};

std::vector<Area> areas_for(const GrassType& type, const std::vector<Exclusion>& exclusions) {
    std::vector<Area> areas;
    for (const Exclusion& exclusion : exclusions) {
        const auto& names = exclusion.types;
        if (!names.empty() && std::find(names.begin(), names.end(), type.name) == names.end()) continue;
        if (auto area = Area::of(exclusion)) areas.push_back(*std::move(area));
    }
    return areas;
}

std::string why_too_thin(const ProbePoint& probed, const GrassType& type, const Variety& variety) {
    if (variety.density[probed.options.quality] == 0) {
        return formatted("its density is 0 at quality %d", probed.options.quality);
    }
    if (type.density_scaling && probed.options.density_scale <= 0) return "the density scale is 0";
    if (type.band || !type.also_on.empty()) {
        const GrassType unsuppressed{.layer = type.layer, .band = type.band, .also_on = type.also_on};
        if (const double weight = type_weight(unsuppressed, probed.quad, probed.point); weight <= type.weight.min) {
            return formatted("its layers and bands come to %.2f here, and it needs over %.2f", weight, type.weight.min);
        }
    } else if (type.layer && probed.weight_of(*type.layer) <= type.weight.min) {
        return formatted("layer '%s' is %.2f here, and it needs over %.2f", probed.name_of(*type.layer),
                         probed.weight_of(*type.layer), type.weight.min);
    }
    const auto lighter = [&](LayerId a, LayerId b) { return probed.weight_of(a) < probed.weight_of(b); };
    const auto heaviest = std::max_element(type.suppressed_by.begin(), type.suppressed_by.end(), lighter);
    if (heaviest != type.suppressed_by.end() && probed.weight_of(*heaviest) > 0) {
        return formatted("layer '%s' suppresses it (%.2f here)", probed.name_of(*heaviest),
                         probed.weight_of(*heaviest));
    }
    return formatted("the weight here is not over %.2f", type.weight.min);
}

std::string why_refused(const ProbePoint& probed, const GrassType& type, const Variety& variety, Refusal refusal) {
    const GroundPoint ground = probed.quad.ground_at(probed.point).value_or(GroundPoint{});
    switch (refusal) {
        case Refusal::no_surface: return "there is a hole here";
        case Refusal::excluded: return "an exclusion covers this point";
        case Refusal::altitude:
            return formatted("the altitude, %.1f m, is outside %g to %g", ground.height, variety.altitude.min,
                             variety.altitude.max);
        case Refusal::slope:
            return formatted("the slope, %.1f degrees, is outside %g to %g",
                             to_degrees(std::acos(std::min(1.0F, ground.normal.y))), variety.slope.min,
                             variety.slope.max);
        case Refusal::density: break;
    }
    return why_too_thin(probed, type, variety);
}

void examine(const ProbePoint& probed, const GrassType& type, const Variety& variety, std::span<const Area> areas,
             ProbeResult& finding) {
    const auto placement = make_placement(probed.world.grid, type, variety, probed.options.quality);
    if (!placement) {
        finding.reason = placement.error().message;
        return;
    }
    const ScatterOptions options{.density_scale = probed.options.density_scale, .exclusions = areas};
    const Density density = density_at(*placement, probed.quad, probed.point, options);
    const auto grows = [&](const Placement& other, std::span<const Area> around) {
        return !density_at(other, probed.quad, probed.point, {options.density_scale, around}).refusal;
    };
    Placement unsown = *placement;
    unsown.rows = {};
    finding.per_square_metre = density.per_square_metre;
    finding.refusal = density.refusal;
    const double end = variety.cull[probed.options.quality].end;
    if (density.refusal == Refusal::density && grows(unsown, areas)) {
        finding.reason = "this point is between its rows";
    } else if (density.refusal == Refusal::density && grows(unsown, {})) {
        finding.reason = "an exclusion's falloff thins it to nothing here";
    } else if (density.refusal) {
        finding.reason = why_refused(probed, type, variety, *density.refusal);
    } else if (end > 0 && probed.options.distance > end * probed.options.cull_scale) {
        finding.reason = formatted("it grows here, but is culled beyond %.0f m", end * probed.options.cull_scale);
    } else if (probed.options.over_budget_from > 0 && probed.options.distance >= probed.options.over_budget_from) {
        finding.reason =
            formatted("it grows here, but the memory budget runs out at %.0f m", probed.options.over_budget_from);
    }
}

}  // namespace

std::vector<ProbeResult> probe(const io::WorldDescription& world, const Ground& ground, Vec2d point,
                               const ProbeOptions& options) {
    const auto quad = ground.quad_at(point);
    std::vector<ProbeResult> findings;
    for (const GrassType& type : world.types) {
        const std::vector<Area> areas = areas_for(type, world.exclusions);
        for (const Variety& variety : type.varieties) {
            ProbeResult& finding = findings.emplace_back(ProbeResult{full_name(type, variety), variety.look});
            if (quad) {
                examine({world, *quad, point, options}, type, variety, areas, finding);
            } else {
                finding.refusal = Refusal::no_surface;
                finding.reason = "this is off the terrain";
            }
        }
    }
    return findings;
}

}  // namespace sward::viewer
