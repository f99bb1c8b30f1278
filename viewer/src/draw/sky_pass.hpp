#pragma once

#include "draw/eye_space.hpp"
#include "draw/gl_objects.hpp"
#include "draw/programs.hpp"

namespace sward::viewer {

/// Draws sky, sun and clouds wherever nothing else has been drawn. The clouds are lit once, into a panorama.
class SkyPass {
public:
    /// `detail` is 0 to 3. The scene block must be bound, and describe the daylight to keep.
    SkyPass(const Gl& gl, const Programs& programs, int detail);

    void draw(const Programs& programs, const Pose& eye) const;

private:
    const Gl* gl_;
    Texture panorama_;
    VertexArray vertices_;
};

}  // namespace sward::viewer
