// A picture of one blade, for Look::blade_texture.
#pragma once

#include <cstdint>
#include <memory>

#include "sward/api.hpp"
#include "sward/look.hpp"
#include "sward/mesh.hpp"
#include "sward/result.hpp"

namespace sward {

/// Different ones, among all the looks of a backend.
inline constexpr std::uint32_t max_blade_textures = 32;

/// A blade's colour runs evenly from the one to the other.
struct BladeColours {
    Rgb root;
    Rgb tip;
};

/// It never changes, so any number of looks and threads may share one.
class SWARD_API BladeTexture {
public:
    static constexpr std::uint32_t width = 128;
    static constexpr std::uint32_t height = 1024;

    /// `picture` has the tip at its top, and may be of any size. Alpha cuts nothing out of a blade: transparent margins
    /// are trimmed row by row, and what is left is stretched from edge to edge.
    static Result<std::shared_ptr<const BladeTexture>> create(const MeshTexture& picture);

    /// Opaque, and of `width` x `height`.
    [[nodiscard]] const MeshTexture& image() const { return image_; }
    /// The gradient that is nearest to it, which is all that far blades show.
    [[nodiscard]] const BladeColours& colours() const { return colours_; }

private:
    BladeTexture() = default;

    MeshTexture image_;
    BladeColours colours_;
};

/// A look's root_colour and tip_colour, with texture_blend of its texture's.
SWARD_API BladeColours blade_colours(const Look& look);

}  // namespace sward
