#include <string>

#include "support/shader_files.hpp"
#include "sward/gpu/backend.hpp"

namespace sward::gl {

std::string_view field_glsl() {
    static const std::string text = std::string(gpu::shader_file("gust_layers.glsl"))
                                        .append(gpu::shader_file("field.glsl"))
                                        .append(gpu::shader_file("lamp.glsl"))
                                        .append(gpu::shader_file("far_ground.glsl"));
    return text;
}

}  // namespace sward::gl
