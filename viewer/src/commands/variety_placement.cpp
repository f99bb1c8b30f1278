#include "commands/variety_placement.hpp"

#include <algorithm>

namespace sward::viewer {

Result<std::vector<VarietyPlacement>> what_grows(const io::WorldDescription& world, const Settings& settings) {
    std::vector<VarietyPlacement> all;
    for (const GrassType& type : world.types) {
        std::vector<Area> areas;
        for (const Exclusion& exclusion : world.exclusions) {
            const std::vector<std::string>& types = exclusion.types;
            if (!types.empty() && std::find(types.begin(), types.end(), type.name) == types.end()) continue;
            const Result<Area> area = Area::of(exclusion);
            if (!area) return area.error();
            areas.push_back(*area);
        }
        for (const Variety& variety : type.varieties) {
            const Result<Placement> placement = make_placement(world.grid, type, variety, settings.quality);
            if (!placement) return placement.error();
            all.push_back({&type, &variety, *placement, areas, settings.density_scale * settings.host_density_scale});
        }
    }
    return all;
}

}  // namespace sward::viewer
