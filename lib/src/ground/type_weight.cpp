#include "ground/type_weight.hpp"

#include <cmath>

#include "ground/faces.hpp"
#include "ground/posts.hpp"
#include "support/rectangles.hpp"
#include "sward/placement.hpp"

namespace sward {

float detail::layer_weight(const Surface& surface, const LayerBand& layer, Vec2d point) {
    if (layer.band) {
        // The values have to be seen before they are blended.
        if (const MeshSurface* mesh = surface.as_mesh()) return Faces::of(*mesh).weight_at(layer, point);
        const Heightfield* field = surface.as_heightfield();
        const auto lent = field == nullptr ? surface.posts_under(grown({point, point}, lattice_grain)) : nullptr;
        if (lent) field = lent.get();
        if (field != nullptr) {
            const Layer* texels = field->posts().find(layer.layer);
            return texels != nullptr ? texels->weight_at(point, layer.band) : weight_in(layer.band, 0) / 255.0F;
        }
    }
    const float given = surface.weight_at(layer.layer, point);
    const float weight = given > 0 ? std::min(given, 1.0F) : 0;
    if (!layer.band) return weight;
    return weight_in(layer.band, static_cast<std::uint8_t>(std::lround(weight * 255))) / 255.0F;
}

float type_weight(const GrassType& type, const Surface& surface, Vec2d point) {
    return detail::combined_weight(type,
                                   [&](const LayerBand& layer) { return detail::layer_weight(surface, layer, point); });
}

}  // namespace sward
