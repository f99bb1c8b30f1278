// Which files and defines make each shader.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "raster/host_shading.hpp"
#include "support/shader_text.hpp"
#include "sward/gpu/frame.hpp"

namespace sward::gpu::shaders {

enum class ScatterStep : std::uint8_t { count, write, write_and_tally };
enum class Plants : std::uint8_t { blades, meshes };
enum class RasterStep : std::uint8_t { triangles, slices };

ShaderSource scatter(ScatterStep step);
ShaderSource gather();
ShaderSource put();
ShaderSource trample();

ShaderSource pyramid(bool multisampled);
ShaderSource select();
ShaderSource limit();
ShaderSource order();
/// `shape`, which may hold a host's hooks, for culls that see some condition.
ShaderSource with_condition(ShaderSource shape);

std::string_view built_in_shading(Pass pass);
ShaderSource vertex(Plants plants);
ShaderSource fragment(Plants plants, std::string_view shade, bool flat_shadows);
/// For blades that show no surface.
ShaderSource plain_fragment(std::string_view shade, bool flat_shadows);

ShaderSource clear();
ShaderSource rasterise(RasterStep step, Plants plants, bool wide_atomics);
ShaderSource shade(const ComputeShading& shading);
ShaderSource find_depths();
ShaderSource strip_vertex();
/// With an empty shading it writes depth alone.
ShaderSource composite(const ComputeShading& shading);

enum class Stage : std::uint8_t { compute, vertex, fragment };

struct Named {
    std::string name;
    Stage stage;
    ShaderSource source;
};

/// Every shader that holds none of a host's text, for an API whose shaders are compiled ahead.
std::vector<Named> built_in();

}  // namespace sward::gpu::shaders
