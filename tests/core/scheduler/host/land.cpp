#include "core/scheduler/host/land.hpp"

#include <cmath>

#include "support/terrain.hpp"

namespace sward::testing {

std::shared_ptr<const Heightfield> Land::surface(const Rect& rect, double spacing) const {
    const auto sampler = [&](Tool tool, LayerId layer, double untouched) {
        std::vector<Dab> near;
        for (const Dab& dab : dabs_) {
            if (dab.tool == tool && dab.layer == layer && widened(dab.rect, spacing).overlaps(rect))
                near.push_back(dab);
        }
        return [=](int i, int j) {
            const Vec2d at{rect.min.x + i * spacing, rect.min.z + j * spacing};
            double value = untouched;
            for (const Dab& dab : near) {
                if (widened(dab.rect, 1e-9).contains(at)) value = dab.value + (tool == Tool::raise ? value : 0);
            }
            return value;
        };
    };
    const auto quads = [spacing](double extent) { return static_cast<std::uint32_t>(std::lround(extent / spacing)); };
    Terrain terrain{.origin = rect.min,
                    .spacing = {spacing, spacing},
                    .quads = {quads(rect.max.x - rect.min.x), quads(rect.max.z - rect.min.z)},
                    .height = sampler(Tool::raise, {}, 0),
                    .hole = [hole = sampler(Tool::hole, {}, 0)](int i, int j) { return hole(i, j) != 0; }};
    for (const LayerId layer : {meadow_layer, flower_layer}) {
        const auto weight = sampler(Tool::paint, layer, 1);
        terrain.paints.push_back({layer, [weight](int i, int j) { return static_cast<int>(255 * weight(i, j)); }});
    }
    return terrain.whole();
}

}  // namespace sward::testing
