#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "draw/draw_settings.hpp"
#include "draw/frame.hpp"
#include "draw/ground_palette.hpp"
#include "draw/ground_source.hpp"
#include "sward/canopy.hpp"
#include "sward/gl/backend.hpp"

namespace sward::viewer {

/// RGB with 8 bits a channel, sRGB, top row first.
struct Picture {
    FrameSize size;
    std::vector<std::uint8_t> pixels;
};

/// The counts and times of the grass are a few frames old, except after `capture`.
struct FrameStats {
    gl::CameraStats grass;
    gl::CameraStats grass_shadows;  ///< Summed over the cascades.
    std::uint64_t terrain_triangles = 0;
};

/// Draws everything in a frame: shadows, terrain, grass, spheres, sky and overlay lines. Every call, and its
/// destruction, belongs on the GL thread with the context current.
class FrameRenderer {
public:
    /// `grass` must outlive it, and stay where it is.
    static Result<FrameRenderer> create(const std::function<gl::Proc(const char*)>& get_proc_address,
                                        gl::Backend& grass);
    FrameRenderer(FrameRenderer&&) noexcept;
    FrameRenderer& operator=(FrameRenderer&&) noexcept;
    ~FrameRenderer();

    [[nodiscard]] const DrawSettings& settings() const;
    void set_settings(const DrawSettings& settings);

    /// `ground` is kept until the next call, and read only while drawing. Null draws no terrain.
    void set_ground(const GroundSource* ground);
    /// The next frame shows the new heights, holes and weights of the posts in `rect` or on its edge.
    void ground_changed(const Rect& rect);
    /// At most `max_painted_layers` layers. Images are uploaded again only if their addresses change.
    void set_palette(GroundPalette palette);
    /// The ground takes its colour from this one's far map. It is kept until the next call; null leaves the ground
    /// bare.
    void set_canopy(const Canopy* canopy);
    /// The next frame bakes those rectangles again, and the next few everything.
    void grass_changed(const StaleFarMap& stale);

    /// Updates the grass backend, and fills a framebuffer of `frame.size` (0 is the window's). Leaves that one bound,
    /// with depth test and blending off.
    Status draw(const Frame& frame, std::uint32_t framebuffer = 0);
    /// Culls the grass and draws nothing, so that the system learns what detail the frame's camera needs.
    Status announce(const Frame& frame);
    /// Draws into memory, and waits for the GPU. With `taa` and no history yet, it draws until the picture has settled.
    Result<Picture> capture(const Frame& frame);

    [[nodiscard]] FrameStats stats() const;

private:
    struct Parts;
    explicit FrameRenderer(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> parts_;
};

}  // namespace sward::viewer
