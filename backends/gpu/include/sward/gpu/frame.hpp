// What the host tells a backend each frame, as plain data. A texture is an OpenGL name, or in Vulkan a number from
// Backend::add_texture.
// They are declared in sward::gl, where hosts know them, and sward::gpu names them for any other backend.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "sward/geometry.hpp"
#include "sward/gpu/camera.hpp"
#include "sward/look.hpp"
#include "sward/season.hpp"

namespace sward::gl {

/// A capsule that pushes grass aside, or a sphere if its ends are the same. For a fast object, give the capsule from
/// where it was to where it is, and its trail has no gaps.
struct Trampler {
    Vec3d from{};
    Vec3d to{};
    float radius = 0.3F;
};

/// A host texture of linear colour (or in an sRGB format) that is laid over the world. Its alpha says how far it
/// applies.
struct GroundColour {
    std::uint32_t texture = 0;  ///< A GL_TEXTURE_2D, or 0 for none.
    double min_x = 0.0;         ///< Where u is 0.
    double min_z = 0.0;         ///< Where v is 0.
    double size_x = 1.0;
    double size_z = 1.0;
};

/// Wind in one place, on top of Frame::wind: a rotor's downwash, a blast, a passing car. It acts between two spheres
/// about its centre, and fades towards them. Its strengths are on the scale of Wind::strength, from -10 to 10.
struct LocalGust {
    Vec3d centre{};
    float radius = 5.0F;
    float inner_radius = 0.0F;  ///< The air within is calm. Grow both radii from frame to frame for a blast's ring.
    float outward = 1.0F;       ///< Away from the centre, along the ground.
    float swirl = 0.0F;         ///< Around the centre, anticlockwise from above.
    Vec3f wind{};               ///< One way throughout.
    float turbulence = 0.5F;    ///< Ripples and shaking, from 0 to 1.
};

inline constexpr std::size_t max_local_gusts = 32;
inline constexpr std::size_t max_other_foci = 3;

/// From Backend::add_ground. `first` is that of Backend::renderer.
enum class GroundId : std::uint32_t { first = 0 };

/// From a ground's own coordinates, in which its system works, to the world's, in which cameras, wind and tramplers do.
struct GroundTransform {
    /// Column-major, in Sward's axes and metres. It may turn and move, and not scale, shear or mirror.
    std::array<double, 16> matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
};

/// One ground in one frame.
struct GroundFrame {
    GroundId id = GroundId::first;
    GroundTransform transform{};  ///< It always applies, so give it with a `tick` too.
    /// As Frame::tick, in the ticks of this ground's system.
    std::uint64_t tick = (std::numeric_limits<std::uint64_t>::max)();
};

struct Frame {
    double time = 0.0;  ///< Seconds.
    Vec3d focus{};      ///< The player or main camera. Trails are kept around it.
    Wind wind;
    std::span<const Trampler> tramplers;  ///< Read during the call only.
    GroundColour ground;
    /// Only commits up to this tick are applied. A render thread passes the tick whose terrain it is drawing.
    /// It counts for the first ground alone.
    std::uint64_t tick = (std::numeric_limits<std::uint64_t>::max)();
    // These three are read during the call only.
    /// Up to max_other_foci more players, in the same order each frame. Each has trails as sharp as those of `focus`.
    std::span<const Vec3d> other_foci{};
    std::span<const LocalGust> gusts{};      ///< At most max_local_gusts.
    std::span<const GroundFrame> grounds{};  ///< Those that are left out stay where they are.
    Season season{};                         ///< Give Canopy::set_season the same, for the far map and the queries.
};

/// A white surface that faces the sun comes out as sun_colour plus its ambient light.
struct Lighting {
    Vec3f to_sun{0.45F, 0.75F, 0.48F};
    Rgb sun_colour{2.2F, 2.05F, 1.8F};
    Rgb sky_colour{0.42F, 0.52F, 0.68F};     ///< Ambient light on a surface that faces up.
    Rgb bounce_colour{0.12F, 0.14F, 0.08F};  ///< Ambient light on one that faces down.
};

inline constexpr std::uint32_t max_cascades = 4;

/// A square of a texture, in texels.
struct AtlasRegion {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t side = 0;  ///< 0 for the whole texture.
};

/// Which row of a target is its first, as glClipControl sets it.
enum class ClipOrigin : std::uint8_t { lower_left, upper_left };

/// The host's sun shadows. A point takes the first cascade that holds it, so put the smallest first.
struct Shadows {
    /// A depth GL_TEXTURE_2D_ARRAY with a layer for each cascade, a depth GL_TEXTURE_2D, or 0 for none.
    std::uint32_t texture = 0;
    std::uint32_t cascade_count = 0;  ///< At most max_cascades.
    std::array<CameraPose, max_cascades> cascades{};
    DepthConvention depth{.orthographic = true};
    float bias = 0.03F;                               ///< Metres towards the sun, on top of a texel's width.
    std::array<AtlasRegion, max_cascades> regions{};  ///< Where each cascade lies in a GL_TEXTURE_2D.
    /// That the maps were drawn with. By default it is that of the latest shadow camera's draw, or with none this
    /// draw's.
    std::optional<ClipOrigin> origin{};
};

enum class Pass : std::uint8_t {
    colour,  ///< Linear colour to output 0, or whatever the host's shading writes.
    depth,   ///< Depth alone: a pre-pass that matches the others exactly, or a shadow camera's map.
    motion,  ///< To output 0: this frame's texture coordinate less the last frame's, without jitter.
};

/// From Backend::add_shading.
enum class Shading : std::uint32_t { built_in = 0 };

struct ShadingOptions {
    /// Lets the compute rasteriser run a shading that uses `discard`, derivatives, implicit levels of detail or
    /// stores. Derivatives are then 0, `texture` reads level 0, and `discard` shows what the host drew behind the
    /// grass. A shading that it still can't run is refused.
    bool approximate = false;
};

/// Drawing goes into the framebuffer, viewport, scissor and stencil test that the host has set, or into a
/// vulkan::Target.
struct DrawOptions {
    Pass pass = Pass::colour;
    Shading shading = Shading::built_in;  ///< For the colour pass.
    Lighting lighting;
    Shadows shadows;
    bool after_depth_pass = false;   ///< Test for equal depth and write none.
    bool alpha_to_coverage = false;  ///< Smooth cut-outs on a multisampled target. Use the same in every pass.
    /// Takes four samples of each pixel of a single-sampled target, with the compute rasteriser. Colour is blended
    /// over what is there, so draw it after all that is behind it. Use the same in every pass.
    bool antialias = false;
    bool second_eye = false;  ///< Draws from CameraView::second_eye.
};

}  // namespace sward::gl

namespace sward::gpu {
inline namespace shared {
using gl::AtlasRegion, gl::ClipOrigin, gl::DrawOptions, gl::Frame, gl::GroundColour, gl::GroundFrame, gl::GroundId,
    gl::GroundTransform, gl::Lighting, gl::LocalGust, gl::max_local_gusts, gl::max_other_foci, gl::max_cascades,
    gl::Pass, gl::Shading, gl::ShadingOptions, gl::Shadows, gl::Trampler;
}  // namespace shared
}  // namespace sward::gpu
