#include "cull/plant_hooks.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/glsl_tokens.hpp"

namespace sward::gpu {

Result<ShaderSource> shape_source(std::string_view glsl) {
    ShaderSource source{.file = "cull/shape.glsl", .host = std::string(glsl)};
    const std::vector<Token> tokens = tokens_of(glsl);
    for (const auto& [function, macro] :
         {std::pair{"sward_host_root", "SWARD_HOST_ROOT"}, std::pair{"sward_host_bend", "SWARD_HOST_BEND"},
          std::pair{"sward_host_ground", "SWARD_HOST_GROUND"}, std::pair{"sward_host_sunlight", "SWARD_HOST_SUNLIGHT"},
          std::pair{"sward_host_size", "SWARD_HOST_SIZE"}, std::pair{"sward_host_colour", "SWARD_HOST_COLOUR"}}) {
        if (std::ranges::count(tokens, function, &Token::text) != 0)
            source.defines.append("#define ").append(macro).append("\n");
    }
    if (!glsl.empty() && source.defines.empty()) {
        return Error{
            "the plant hooks define none of sward_host_root, sward_host_bend, sward_host_ground, "
            "sward_host_sunlight, sward_host_size and sward_host_colour"};
    }
    return source;
}

}  // namespace sward::gpu
