#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <optional>

#include "draw/matrices.hpp"
#include "draw/scene_target.hpp"

namespace sward::viewer {

/// Temporal anti-aliasing. Grass is followed by its motion vectors, and all else by its depth.
class TemporalPass {
public:
    /// After this many frames from one place, the picture has settled.
    static constexpr int settling_frames = 16;

    /// `target` is single-sampled, and outlives it.
    TemporalPass(const Gl& gl, const SceneTarget& target);

    [[nodiscard]] int frames() const { return frames_; }
    /// Of the coming frame, in normalised device coordinates.
    [[nodiscard]] glm::vec2 jitter() const;
    /// Of the last frame, if there was one.
    [[nodiscard]] const std::optional<gl::CameraPose>& previous() const { return previous_; }

    /// Binds and clears a framebuffer for the grass's motion pass, which has the target's depth.
    void begin_motion() const;
    /// Blends the target into the history, and returns that.
    const Texture& resolve(const Programs& programs, const gl::CameraPose& pose);

private:
    const Gl* gl_;
    const SceneTarget* target_;
    Texture motion_;
    Framebuffer motion_framebuffer_;
    std::array<Texture, 2> history_;
    std::optional<gl::CameraPose> previous_;
    int frames_ = 0;
};

}  // namespace sward::viewer
