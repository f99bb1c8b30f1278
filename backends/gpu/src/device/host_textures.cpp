#include "device/host_textures.hpp"

#include <optional>
#include <string>

namespace sward::gpu {
namespace {

/// A flat texture with an image, or one of `other_kind`.
Result<HostTexture> describe_as(const Device& device, const std::string& field, std::uint32_t id,
                                std::optional<TextureKind> other_kind) {
    const std::optional<HostTexture> texture = device.describe(HostTextureId{id});
    if (!texture) return Error{field + " is not a texture"};
    if (texture->kind != TextureKind::flat && texture->kind != other_kind) {
        const std::string flat(device.name_of(TextureKind::flat));
        return Error{other_kind ? field + " is neither a " + flat + " nor a " + std::string(device.name_of(*other_kind))
                                : field + " is not a " + flat};
    }
    if (texture->size.y == 0) return Error{field + " has no image"};
    return *texture;
}

}  // namespace

Result<ShadowTexture> describe_shadow_texture(const Device& device, const Shadows& shadows) {
    const Result<HostTexture> texture = describe_as(device, "shadows.texture", shadows.texture, TextureKind::layered);
    if (!texture) return texture.error();
    if (texture->depth_bits == 0) return Error{"shadows.texture holds no depth"};
    if (texture->gives_stencil) return Error{"shadows.texture has a stencil mode that hides its depth"};
    return ShadowTexture{texture->size, texture->kind == TextureKind::layered, texture->layers};
}

Result<HostTexture> describe_occluders(const Device& device, const Occluders& occluders) {
    Result<HostTexture> texture =
        describe_as(device, "occluders.texture", occluders.texture, TextureKind::multisampled);
    if (!texture) return texture;
    if (texture->depth_bits == 0) return Error{"occluders.texture holds no depth"};
    if (texture->gives_stencil || texture->is_remapped)
        return Error{"occluders.texture has a base level, a swizzle or a stencil mode that hides its depth"};
    return texture;
}

Status check_ground_texture(const Device& device, const GroundColour& ground) {
    if (ground.texture == 0) return {};
    const Result<HostTexture> texture = describe_as(device, "frame.ground.texture", ground.texture, std::nullopt);
    if (!texture) return texture.error();
    if (texture->holds_integers) return Error{"frame.ground.texture holds integers, not colours"};
    return {};
}

}  // namespace sward::gpu
