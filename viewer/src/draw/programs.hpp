#pragma once

#include <array>
#include <string>

#include "draw/gl_objects.hpp"
#include "sward/result.hpp"

namespace sward::viewer {

/// All the viewer's shader programs.
struct Programs {
    Program relief_bake;
    Program sky_bake;
    Program mist_bed;
    Program mist;
    Program terrain;
    Program terrain_with_holes;  ///< Apart, because its `discard` costs the early depth test.
    Program sphere;
    Program sphere_depth;
    Program sky;
    Program silhouettes;
    Program temporal;
    Program resolve;
    Program resolve_multisampled;
    Program blur;
    Program tone_map;
    Program line;
    Program layer;
};

/// A refusal names the shader and carries the driver's log.
Result<Programs> compile_programs(const Gl& gl);

/// For the grass backend, which makes its plants part of the viewer's scene with them.
[[nodiscard]] std::string grass_shading_glsl();
[[nodiscard]] std::string grass_hooks_glsl();

}  // namespace sward::viewer
