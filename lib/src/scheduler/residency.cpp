#include "sward/residency.hpp"

#include <algorithm>

namespace sward {

Residency residency(std::span<const GrassType> types, const Settings& settings) {
    const int quality = std::clamp(settings.quality, 0, quality_levels - 1);
    double longest = 0;
    bool is_unlimited = false;
    for (const GrassType& type : types) {
        for (const Variety& variety : type.varieties) {
            if (variety.density[quality] == 0) continue;
            longest = std::max(longest, variety.cull[quality].end);
            is_unlimited = is_unlimited || variety.cull[quality].end == 0;
        }
    }
    longest *= settings.cull_scale * settings.host_cull_scale;
    return {longest * settings.guard_band, longest * settings.discard_band, is_unlimited};
}

}  // namespace sward
