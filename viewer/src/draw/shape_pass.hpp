#pragma once

#include <glm/mat4x4.hpp>

#include "draw/frame.hpp"
#include "draw/gl_objects.hpp"
#include "draw/programs.hpp"

namespace sward::viewer {

/// Draws a frame's spheres and overlay lines.
class ShapePass {
public:
    explicit ShapePass(const Gl& gl);

    void draw_spheres(const Programs& programs, const Frame& frame, const glm::mat4& to_clip, gl::Pass pass) const;
    /// Over the finished picture, so that their colours are exact. `resolved` holds the scene's depth in its alpha.
    void draw_lines(const Programs& programs, const Frame& frame, const Texture& resolved) const;

private:
    const Gl* gl_;
    VertexArray no_vertices_;
    Buffer lines_;
    VertexArray line_vertices_;
};

}  // namespace sward::viewer
