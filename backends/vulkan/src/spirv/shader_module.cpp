#include "spirv/shader_module.hpp"

#include <spirv_cross_c.h>

#include <algorithm>
#include <memory>
#include <span>
#include <string>

/// Made by tools/compile_shaders.cpp, in the order of gpu::shaders::built_in(). Each is a count, then that many words.
extern "C" const std::uint32_t* const sward_embedded_spirv[];

namespace sward::vulkan {
namespace {

/// Where Sward's bindings are while a host's text is compiled, so that they can be told from the host's.
constexpr std::uint32_t marked_set = 31;

class Reflection {
public:
    Status read(const Spirv& words) {
        spvc_context context = nullptr;
        spvc_parsed_ir parsed = nullptr;
        bool understood = spvc_context_create(&context) == SPVC_SUCCESS;
        context_.reset(context);
        understood = understood &&
                     spvc_context_parse_spirv(context, words.data(), words.size(), &parsed) == SPVC_SUCCESS &&
                     spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                                  &compiler_) == SPVC_SUCCESS &&
                     spvc_compiler_create_shader_resources(compiler_, &resources_) == SPVC_SUCCESS;
        return understood ? Status{} : Error{"what the compiler gave is not SPIR-V that can be read"};
    }

    [[nodiscard]] std::span<const spvc_reflected_resource> list(spvc_resource_type type) const {
        const spvc_reflected_resource* first = nullptr;
        std::size_t count = 0;
        spvc_resources_get_resource_list_for_type(resources_, type, &first, &count);
        return {first, count};
    }

    [[nodiscard]] std::uint32_t decoration(const spvc_reflected_resource& resource, SpvDecoration kind) const {
        return spvc_compiler_get_decoration(compiler_, resource.id, kind);
    }

    /// The word of the SPIR-V that holds a resource's set.
    [[nodiscard]] std::uint32_t word_of_set(const spvc_reflected_resource& resource) const {
        unsigned word = 0;
        spvc_compiler_get_binary_offset_for_decoration(compiler_, resource.id, SpvDecorationDescriptorSet, &word);
        return word;
    }

    [[nodiscard]] gpu::ColourMasks outputs() const {
        gpu::ColourMasks masks;
        for (const spvc_reflected_resource& output : list(SPVC_RESOURCE_TYPE_STAGE_OUTPUT)) {
            if (decoration(output, SpvDecorationIndex) != 0) continue;
            const spvc_type type = spvc_compiler_get_type_handle(compiler_, output.type_id);
            const std::uint32_t count =
                spvc_type_get_num_array_dimensions(type) == 0 ? 1 : spvc_type_get_array_dimension(type, 0);
            for (std::uint32_t element = 0; element < count; ++element) {
                for (std::uint32_t channel = 0; channel < spvc_type_get_vector_size(type); ++channel) {
                    masks.set(decoration(output, SpvDecorationLocation) + element,
                              decoration(output, SpvDecorationComponent) + channel);
                }
            }
        }
        return masks;
    }

private:
    std::unique_ptr<spvc_context_s, void (*)(spvc_context)> context_{nullptr, spvc_context_destroy};
    spvc_compiler compiler_ = nullptr;
    spvc_resources resources_ = nullptr;
};

/// Moves Sward's bindings from `own_set` to the set after the host's.
Status place_sets(StageCode& code, const Reflection& reflection, std::uint32_t own_set, std::uint32_t host_sets) {
    if (!reflection.list(SPVC_RESOURCE_TYPE_PUSH_CONSTANT).empty())
        return Error{"the host's GLSL has push constants, which Sward's pipelines lack: use a uniform block"};
    for (const spvc_resource_type type :
         {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER, SPVC_RESOURCE_TYPE_SUBPASS_INPUT,
          SPVC_RESOURCE_TYPE_STORAGE_IMAGE, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, SPVC_RESOURCE_TYPE_SEPARATE_IMAGE,
          SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE}) {
        for (const spvc_reflected_resource& resource : reflection.list(type)) {
            const std::uint32_t set = reflection.decoration(resource, SpvDecorationDescriptorSet);
            if (set == own_set) {
                code.words.at(reflection.word_of_set(resource)) = host_sets;
            } else if (set < host_sets) {
                code.uses_host_sets = true;
            } else {
                return Error{std::string(resource.name) + " is in descriptor set " + std::to_string(set) +
                             ", but BackendOptions::host_set_layouts has " + std::to_string(host_sets)};
            }
        }
    }
    return {};
}

}  // namespace

Result<StageCode> code_of(const GlslCompiler& compiler, const gpu::ShaderSource& source, gpu::shaders::Stage stage,
                          std::uint32_t host_sets) {
    static const std::vector<gpu::shaders::Named> built_in = gpu::shaders::built_in();
    const auto found = std::ranges::find(built_in, source, &gpu::shaders::Named::source);
    StageCode code;
    if (found != built_in.end()) {
        const std::uint32_t* const counted = sward_embedded_spirv[found - built_in.begin()];
        code.words.assign(counted + 1, counted + 1 + counted[0]);
    } else if (Status status = gpu::assign(code.words, compile(compiler, source, stage, marked_set)); !status) {
        return status.error();
    }
    Reflection reflection;
    Status status = reflection.read(code.words);
    if (status) status = place_sets(code, reflection, found != built_in.end() ? 0 : marked_set, host_sets);
    if (!status) return status.error();
    if (stage == gpu::shaders::Stage::fragment) code.outputs = reflection.outputs();
    return code;
}

}  // namespace sward::vulkan
