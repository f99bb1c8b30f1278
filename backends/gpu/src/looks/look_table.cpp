#include "looks/look_table.hpp"

#include <numbers>

#include "support/to_glm.hpp"
#include "sward/blade_texture.hpp"

namespace sward::gpu {

layout::LookRecord StoredLook::record(const Season& season) const {
    const Look now = in_season(look, season);
    constexpr float radians = std::numbers::pi_v<float> / 180;
    // The most that shape.glsl's height_factor can be, and a little for the rounding of packed plants.
    const float tallest = (1 + now.clump_height) * (1 + now.height_variation) * 1.01F;
    const BladeColours colours = blade_colours(now);
    return {.root_colour = to_glm(colours.root),
            .height = mesh ? mesh->height : now.height,
            .tip_colour = to_glm(colours.tip),
            .width = now.width,
            .dry_colour = to_glm(now.dry_colour),
            .dryness = now.dryness,
            .tint = to_glm(now.tint),
            .tilt = now.tilt * radians,
            .wash_colour = to_glm(now.wash_colour),
            .wash = now.wash,
            .sink = now.sink,
            .growth = now.growth,
            .sparseness = 1,
            .unused = 0,
            .taper = now.taper,
            .lean = now.lean * radians,
            .curve = now.curve * radians,
            .height_variation = now.height_variation,
            .edge_height = now.edge_height,
            .clump_size = now.clump_size,
            .clump_height = now.clump_height,
            .clump_lean = now.clump_lean,
            .tufting = now.tufting,
            .clump_colour = now.clump_colour,
            .colour_variation = now.colour_variation,
            .ground_blend = now.ground_blend,
            .far_ground_blend = now.far_ground_blend,
            .occlusion = now.occlusion,
            .translucency = now.translucency,
            .sheen = now.sheen,
            .roughness = now.roughness,
            .roundness = now.roundness,
            .stiffness = now.stiffness,
            .trample = now.trample,
            .detail_distance = now.detail_distance,
            .levels_per_octave = 1 / std::log2(now.detail_ratio),
            .thin_distance = now.thin_distance,
            .thinning = now.thinning,
            .shadow_distance = now.shadow_distance,
            .reach = (mesh ? (mesh->radius + now.sink) * now.growth : now.height) * tallest,
            .first_bin = 0,
            .mesh_levels = mesh ? mesh->levels : 0,
            .type = {},
            .regrowth = 0,
            .handle = 0,
            .variant = 0,
            .variants = mesh ? mesh->variants : 1,
            .spread = mesh && mesh->spread > 0 ? mesh->spread / mesh->radius : 0,
            .ground = {}};
}

Status LookTable::set(LookHandle handle, const Look& look) {
    StoredLook stored{look, nullptr};
    for (const auto& [other_handle, other] : looks_) {
        if (other.look.mesh == look.mesh) stored.mesh = other.mesh;
    }
    if (Status status = stored.mesh ? check_fields("look.", look_fields(), look) : validate(look); !status)
        return status;
    if (look.mesh && !stored.mesh) {
        Result<std::shared_ptr<const StoredMesh>> mesh = upload_(bake_mesh(*look.mesh));
        if (!mesh) return mesh.error();
        stored.mesh = std::move(*mesh);
    }
    looks_[handle] = std::move(stored);
    return {};
}

const StoredLook& LookTable::operator[](LookHandle handle) const {
    const auto found = looks_.find(handle);
    return found == looks_.end() ? default_ : found->second;
}

}  // namespace sward::gpu
