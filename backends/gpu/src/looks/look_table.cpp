#include "looks/look_table.hpp"

#include <algorithm>
#include <numbers>
#include <string>

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/packing.hpp>

#include "device/mesh_buffers.hpp"
#include "support/to_glm.hpp"
#include "sward/blade_texture.hpp"

namespace sward::gpu {

layout::LookRecord StoredLook::record(const Season& season) const {
    const Look now = in_season(look, season);
    constexpr float radians = std::numbers::pi_v<float> / 180;
    // The most that shape.glsl's height_factor can be, and a little for the rounding of packed plants.
    const float tallest = (1 + now.clump_height) * (1 + now.height_variation) * 1.01F;
    const BladeColours colours = blade_colours(now);
    // At this many times its length, a blade's 8 segments are each 26 pixels long.
    constexpr float close_lengths = 5;
    // The close levels end before the first far one starts to morph.
    const float close_distance = std::min(close_lengths * now.height, now.detail_distance / now.detail_ratio);
    const bool is_plain = now.veins == 0 && now.ragged == 0 && now.dry_tips == 0;
    const float surface_reach = now.blade_texture ? now.detail_ratio : is_plain ? 0.0F : 1.0F;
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
            .flatness = mesh ? 0 : now.flatness,
            .close_distance = mesh ? 0 : close_distance,
            .surface_distance = mesh ? 0 : surface_reach * now.detail_distance,
            .surface = 0,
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
        Result<std::shared_ptr<const StoredMesh>> mesh = MeshBuffers::create(device_, bake_mesh(*look.mesh));
        if (!mesh) return mesh.error();
        stored.mesh = std::move(*mesh);
    }
    if (look.blade_texture) {
        if (Status status = admit(handle, look.blade_texture); !status) return status;
    }
    looks_[handle] = std::move(stored);
    release_idle_atlas();
    return {};
}

void LookTable::remove(LookHandle handle) {
    looks_.erase(handle);
    release_idle_atlas();
}

Status LookTable::admit(LookHandle handle, const std::shared_ptr<const BladeTexture>& texture) {
    if (std::ranges::any_of(columns_, [&](const auto& column) { return column->source == texture; })) return {};
    AtlasColumns columns = columns_;
    std::erase_if(columns, [&](const auto& column) {
        return std::ranges::none_of(looks_, [&](const auto& other) {
            return other.first != handle && other.second.look.blade_texture == column->source;
        });
    });
    if (columns.size() == max_blade_textures) {
        return Error{"look.blade_texture is one too many: all looks together may have " +
                     std::to_string(max_blade_textures) + " different ones"};
    }
    columns.push_back(std::make_shared<const AtlasColumn>(texture));
    const std::vector<MeshTexture> levels = atlas_levels(columns);
    Result<Texture> atlas = device_.make_texture(
        {.size = {levels[0].width, levels[0].height}, .levels = layout::blade_texture_levels}, levels);
    if (!atlas) return atlas.error();
    atlas_ = std::make_shared<const Texture>(std::move(*atlas));
    columns_ = std::move(columns);
    return {};
}

void LookTable::release_idle_atlas() {
    if (!atlas_ ||
        std::ranges::any_of(looks_, [](const auto& one) { return one.second.look.blade_texture != nullptr; }))
        return;
    atlas_.reset();
    columns_.clear();
}

layout::BladeSurface LookTable::surface_of(const StoredLook& stored, const Season& season) const {
    const auto packed = [](const glm::vec3& colour) { return glm::packUnorm4x8({glm::sqrt(colour), 0}); };
    const Look look = in_season(stored.look, season);
    layout::BladeSurface surface{glm::packUnorm4x8({look.veins, look.ragged, look.dry_tips, look.taper}),
                                 packed(to_glm(look.dry_colour)), 0, 0};
    if (!look.blade_texture) return surface;
    const auto column = std::ranges::find(columns_, look.blade_texture, &AtlasColumn::source);
    surface.dry_colour_texture |= static_cast<std::uint32_t>(column - columns_.begin() + 1)
                                  << layout::surface_column_shift;
    surface.texture_root = packed(to_glm(look.blade_texture->colours().root));
    surface.texture_tip = packed(to_glm(look.blade_texture->colours().tip));
    return surface;
}

const StoredLook& LookTable::operator[](LookHandle handle) const {
    const auto found = looks_.find(handle);
    return found == looks_.end() ? default_ : found->second;
}

}  // namespace sward::gpu
