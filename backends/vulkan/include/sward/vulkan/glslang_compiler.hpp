// A GlslCompiler for hosts that have none. It is compiled into the host, with the host's own glslang: link
// glslang::glslang, glslang::SPIRV and glslang::glslang-default-resource-limits.
#pragma once

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sward/vulkan/host.hpp"

namespace sward::vulkan {

inline Result<std::vector<std::uint32_t>> compile_with_glslang(VkShaderStageFlagBits stage, const std::string& glsl) {
    [[maybe_unused]] static const int initialised = glslang_initialize_process();
    glslang_input_t input{};
    input.language = GLSLANG_SOURCE_GLSL;
    input.stage = stage == VK_SHADER_STAGE_VERTEX_BIT ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT;
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) input.stage = GLSLANG_STAGE_COMPUTE;
    input.client = GLSLANG_CLIENT_VULKAN;
    // SPIR-V 1.6 would ask the device for one more feature, maintenance4.
    input.client_version = GLSLANG_TARGET_VULKAN_1_2;
    input.target_language = GLSLANG_TARGET_SPV;
    input.target_language_version = GLSLANG_TARGET_SPV_1_5;
    input.code = glsl.c_str();
    input.default_version = 460;
    input.default_profile = GLSLANG_CORE_PROFILE;
    input.messages = static_cast<glslang_messages_t>(GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT);
    input.resource = glslang_default_resource();

    const std::unique_ptr<glslang_shader_t, void (*)(glslang_shader_t*)> shader(glslang_shader_create(&input),
                                                                                glslang_shader_delete);
    // OpenGL lets a shading leave the location of its one output out.
    glslang_shader_set_options(shader.get(), GLSLANG_SHADER_AUTO_MAP_LOCATIONS);
    if (glslang_shader_preprocess(shader.get(), &input) == 0 || glslang_shader_parse(shader.get(), &input) == 0)
        return Error{glslang_shader_get_info_log(shader.get())};
    const std::unique_ptr<glslang_program_t, void (*)(glslang_program_t*)> program(glslang_program_create(),
                                                                                   glslang_program_delete);
    glslang_program_add_shader(program.get(), shader.get());
    if (glslang_program_link(program.get(), input.messages) == 0 || glslang_program_map_io(program.get()) == 0)
        return Error{glslang_program_get_info_log(program.get())};
    glslang_program_SPIRV_generate(program.get(), input.stage);
    const unsigned* const words = glslang_program_SPIRV_get_ptr(program.get());
    return std::vector<std::uint32_t>(words, words + glslang_program_SPIRV_get_size(program.get()));
}

}  // namespace sward::vulkan
