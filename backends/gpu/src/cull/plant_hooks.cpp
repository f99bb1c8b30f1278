#include "cull/plant_hooks.hpp"

#include <utility>

namespace sward::gpu {
namespace {

/// Whether `name` appears outside comments.
bool mentions(std::string_view glsl, std::string_view name) {
    for (std::size_t at = 0; at < glsl.size(); ++at) {
        const std::string_view rest = glsl.substr(at);
        if (rest.starts_with(name)) return true;
        if (!rest.starts_with("//") && !rest.starts_with("/*")) continue;
        const std::size_t end = rest.find(rest[1] == '/' ? "\n" : "*/", 2);
        if (end == std::string_view::npos) break;
        at += end + (rest[1] == '/' ? 0 : 1);
    }
    return false;
}

}  // namespace

Result<ShaderSource> shape_source(std::string_view glsl) {
    ShaderSource source{.file = "cull/shape.glsl", .host = glsl};
    for (const auto& [function, macro] :
         {std::pair{"sward_host_root", "SWARD_HOST_ROOT"}, std::pair{"sward_host_bend", "SWARD_HOST_BEND"},
          std::pair{"sward_host_ground", "SWARD_HOST_GROUND"}, std::pair{"sward_host_sunlight", "SWARD_HOST_SUNLIGHT"},
          std::pair{"sward_host_size", "SWARD_HOST_SIZE"}, std::pair{"sward_host_colour", "SWARD_HOST_COLOUR"}}) {
        if (mentions(glsl, function)) source.defines.append("#define ").append(macro).append("\n");
    }
    if (!glsl.empty() && source.defines.empty()) {
        return Error{
            "the plant hooks define none of sward_host_root, sward_host_bend, sward_host_ground, "
            "sward_host_sunlight, sward_host_size and sward_host_colour"};
    }
    return source;
}

}  // namespace sward::gpu
