#include "looks/look_table.hpp"

#include <numbers>

#include "support/to_glm.hpp"
#include "sward/blade_texture.hpp"

namespace sward::gpu {

layout::LookRecord StoredLook::record() const {
    constexpr float radians = std::numbers::pi_v<float> / 180;
    // The most that shape.glsl's height_factor can be, and a little for the rounding of packed plants.
    const float tallest = (1 + look.clump_height) * (1 + look.height_variation) * 1.01F;
    const BladeColours colours = blade_colours(look);
    return {.root_colour = to_glm(colours.root),
            .height = mesh ? mesh->height : look.height,
            .tip_colour = to_glm(colours.tip),
            .width = look.width,
            .dry_colour = to_glm(look.dry_colour),
            .dryness = look.dryness,
            .taper = look.taper,
            .lean = look.lean * radians,
            .curve = look.curve * radians,
            .height_variation = look.height_variation,
            .edge_height = look.edge_height,
            .clump_size = look.clump_size,
            .clump_height = look.clump_height,
            .clump_lean = look.clump_lean,
            .tufting = look.tufting,
            .clump_colour = look.clump_colour,
            .colour_variation = look.colour_variation,
            .ground_blend = look.ground_blend,
            .far_ground_blend = look.far_ground_blend,
            .occlusion = look.occlusion,
            .translucency = look.translucency,
            .sheen = look.sheen,
            .roughness = look.roughness,
            .roundness = look.roundness,
            .stiffness = look.stiffness,
            .trample = look.trample,
            .detail_distance = look.detail_distance,
            .levels_per_octave = 1 / std::log2(look.detail_ratio),
            .thin_distance = look.thin_distance,
            .thinning = look.thinning,
            .shadow_distance = look.shadow_distance,
            .reach = (mesh ? mesh->radius : look.height) * tallest,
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
