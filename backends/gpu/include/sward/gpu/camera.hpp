// Cameras, the same for every graphics API.
// They are declared in sward::gl, where hosts know them, and sward::gpu names them for any other backend.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "sward/api.hpp"
#include "sward/geometry.hpp"

namespace sward::gpu {
struct CameraState;
class FrontEnd;
}  // namespace sward::gpu

namespace sward::gl {

/// Column-major, as OpenGL and glm store it.
using Matrix = std::array<float, 16>;

inline constexpr Matrix identity_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/// What the projection does with depth. The host sets clip control to match.
struct DepthConvention {
    bool reversed = false;     ///< Nearer is greater.
    bool zero_to_one = false;  ///< Clip depth runs from 0 rather than from -1.
    bool infinite = false;     ///< There is no far plane.
    bool orthographic = false;
};

struct CameraPose {
    Vec3d position{};
    /// From (world position - `position`), in Sward's axes and metres, to the host's view space. Usually a rotation;
    /// it may also hold a change of axes or units, or a small translation.
    Matrix view = identity_matrix;
    Matrix projection = identity_matrix;  ///< Without jitter.
};

/// The depth of what the host has drawn already in this frame, from the same pose.
struct Occluders {
    /// A depth GL_TEXTURE_2D or GL_TEXTURE_2D_MULTISAMPLE, a number from vulkan::Backend::add_texture, or 0 for none.
    std::uint32_t texture = 0;
    /// The camera's viewport in it: x, y, width and height. All 0 is the whole texture.
    std::array<std::uint32_t, 4> viewport{};
};

/// The other half of a stereo pair.
struct SecondEye {
    CameraPose pose;
    std::optional<CameraPose> previous;  ///< Given if and only if the first eye's is.
};

struct CameraView {
    CameraPose pose;
    DepthConvention depth;
    std::array<float, 2> jitter{};  ///< Added to x and y in normalised device coordinates.
    /// The pose one frame ago. With it, culling also works out where plants were, for motion vectors.
    std::optional<CameraPose> previous;
    std::uint32_t viewport_height = 1080;  ///< Pixels. Detail follows them, and far blades stay wide enough.
    float distance_scale = 1.0F;           ///< Multiplies cull distances, as the streaming view's scale does.
    /// Detail and thinning distances follow the pixels and the lens. Up to 1, this multiplies that scale; above 1, it
    /// is the least that the scale can be.
    float detail_scale = 1.0F;
    Occluders occluders{};  ///< Plants that these hide are culled.
    /// Culls for both eyes at once. DrawOptions::second_eye then says which is drawn.
    std::optional<SecondEye> second_eye{};
    /// For a shadow camera: leaves out casters whose shadows its parent can't see.
    bool only_seen_shadows = false;
};

/// What turns plants into pixels.
enum class Rasteriser : std::uint8_t {
    automatic,  ///< Whichever a few of the host's frames show to be quicker.
    hardware,
    compute,
};

/// Counts and times come back from the GPU without a wait, so they are a few frames old. See Backend::finish.
struct CameraStats {
    std::uint64_t patches = 0;   ///< That passed culling.
    std::uint64_t clusters = 0;  ///< That passed culling.
    std::uint64_t drawn = 0;     ///< Instances.
    std::uint64_t triangles = 0;
    std::uint64_t dropped = 0;     ///< Visible instances beyond RenderSettings::max_drawn.
    std::uint32_t draw_calls = 0;  ///< In the latest pass.
    double cull_ms = 0.0;          ///< GPU times, while RenderSettings::timers is on.
    double colour_ms = 0.0;
    double depth_ms = 0.0;  ///< The depth pre-pass, or a shadow camera's pass.
    double motion_ms = 0.0;
    Rasteriser rasteriser = Rasteriser::hardware;  ///< Of the latest pass.
    /// Meshes that the compute rasteriser left to the hardware in the latest pass. `antialias` doesn't smooth them.
    std::uint32_t hardware_meshes = 0;
};

/// Owns one cull result, which any number of passes can draw. Keep one for each viewport and each shadow cascade.
/// Once culled it holds objects of the backend's device, so destroy it on the backend's thread.
class SWARD_API Camera {
public:
    Camera();
    Camera(Camera&&) noexcept;
    Camera& operator=(Camera&&) noexcept;
    ~Camera();

    [[nodiscard]] CameraStats stats() const;

    using State = gpu::CameraState;

private:
    friend class gpu::FrontEnd;
    std::shared_ptr<State> state_;
};

}  // namespace sward::gl

namespace sward::gpu {
inline namespace shared {
using gl::Camera, gl::CameraPose, gl::CameraStats, gl::CameraView, gl::DepthConvention, gl::identity_matrix, gl::Matrix,
    gl::Occluders, gl::Rasteriser, gl::SecondEye;
}  // namespace shared
}  // namespace sward::gpu
