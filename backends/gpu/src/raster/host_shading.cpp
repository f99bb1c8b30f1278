#include "raster/host_shading.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <vector>

#include "draw/fragment_needs.hpp"
#include "support/glsl_tokens.hpp"

namespace sward::gpu {
namespace {

int nesting_of(std::string_view mark) {
    return static_cast<int>(mark == "{" || mark == "(") - static_cast<int>(mark == "}" || mark == ")");
}

bool is_imitated(std::string_view word) { return word == "discard" || needs_neighbours(word) || is_store(word); }

bool is_for_fragments_only(std::string_view word) {
    return (word.starts_with("gl_") && word != "gl_FragCoord") || word.starts_with("interpolateAt") ||
           word == "textureQueryLod" || word == "early_fragment_tests";
}

/// The first global variable that has an initial value and can change. A fragment shader gives it that value for each
/// fragment, and compute only for each pixel.
std::string_view initialised_global(std::span<const Token> tokens) {
    int depth = 0;
    bool is_constant = false;
    std::string_view last;
    for (const Token& token : tokens) {
        if (token.in_directive()) continue;
        const std::string_view text = token.text;
        depth += nesting_of(text);
        if (depth != 0) continue;
        if (text == "=" && !is_constant) return last;
        is_constant = text == "const" || text == "uniform" || (is_constant && text != ";");
        if (std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_') last = text;
    }
    return {};
}

struct OutputType {
    std::string_view name;
    std::string_view stored_as;
    std::size_t components;
};

constexpr std::array<OutputType, 12> output_types{{{"float", "vec4", 1},
                                                   {"vec2", "vec4", 2},
                                                   {"vec3", "vec4", 3},
                                                   {"vec4", "vec4", 4},
                                                   {"int", "ivec4", 1},
                                                   {"ivec2", "ivec4", 2},
                                                   {"ivec3", "ivec4", 3},
                                                   {"ivec4", "ivec4", 4},
                                                   {"uint", "uvec4", 1},
                                                   {"uvec2", "uvec4", 2},
                                                   {"uvec3", "uvec4", 3},
                                                   {"uvec4", "uvec4", 4}}};

struct Output {
    std::span<const Token> qualifiers;
    OutputType type;
    std::string_view name;
    std::string_view location;  ///< Empty if the linker chooses.

    [[nodiscard]] bool is_first() const { return location.empty() || location == "0"; }
};

/// `statement` is without its semicolon.
Result<Output> output_of(std::span<const Token> statement) {
    const Error refusal{"it declares an output in another way than `layout(location = N) out TYPE name;`"};
    if (statement.size() < 3) return refusal;
    const auto* type = std::ranges::find(output_types, statement[statement.size() - 2].text, &OutputType::name);
    if (type == output_types.end()) return refusal;
    Output output{statement.first(statement.size() - 2), *type, statement.back().text, {}};
    if (output.qualifiers[0].text != "layout") return output;
    const bool plain = statement.size() >= 9 && statement[2].text == "location" && statement[5].text == ")" &&
                       std::isdigit(static_cast<unsigned char>(statement[4].text[0])) != 0;
    if (!plain) return refusal;
    output.location = statement[4].text;
    return output;
}

Result<std::vector<Output>> outputs_of(std::span<const Token> tokens) {
    std::vector<Output> outputs;
    std::size_t start = 0;
    int depth = 0;
    bool is_output = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view text = tokens[i].text;
        const bool in_directive = tokens[i].in_directive();
        if (text == "out" && depth == 0 && (in_directive || tokens[i].conditional)) {
            return Error{"it declares an output in a macro or under an #if"};
        }
        if (!in_directive) depth += nesting_of(text);
        if (depth != 0) continue;
        is_output = is_output || text == "out";
        if (!in_directive && text != ";" && text != "}") continue;
        if (is_output) {
            const Result<Output> output = output_of(tokens.subspan(start, i - start));
            if (!output) return output.error();
            outputs.push_back(*output);
        }
        is_output = false;
        start = i + 1;
    }
    if (outputs.empty()) return Error{"it declares no output"};
    const auto has_no_location = [](const Output& output) { return output.location.empty(); };
    if (outputs.size() > 1 && std::ranges::any_of(outputs, has_no_location)) {
        return Error{"one of its several outputs has no location"};
    }
    return outputs;
}

/// Takes the place of `discard` in a function that returns `type`.
std::string leaving(std::string_view type) {
    const std::string leave = type == "void" ? "return;" : std::string(type) + " sward_nothing; return sward_nothing;";
    return "do { sward_discarded = true; " + leave + " } while (false)";
}

std::string with_plain_outputs(std::string_view glsl, std::span<const Token> tokens, std::span<const Output> outputs) {
    std::string text;
    std::size_t copied = 0;
    int depth = 0;
    std::string_view return_type;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (!token.in_directive()) {
            if (depth == 0 && token.text == "(" && i >= 2) return_type = tokens[i - 2].text;
            depth += nesting_of(token.text);
        }
        const bool qualifies = std::ranges::any_of(outputs, [&](const Output& output) {
            return &token >= output.qualifiers.data() && &token <= &output.qualifiers.back();
        });
        if (!qualifies && token.text != "discard" && token.text != "gl_FragCoord") continue;
        const auto start = static_cast<std::size_t>(token.text.data() - glsl.data());
        text += glsl.substr(copied, start - copied);
        if (!qualifies) text += token.text == "discard" ? leaving(return_type) : "sward_frag_coord";
        copied = start + token.text.size();
    }
    return text.append(glsl.substr(copied));
}

}  // namespace

Result<ComputeShading> rewrite_for_compute(std::string_view glsl, bool approximate) {
    const std::vector<Token> tokens = tokens_of(glsl);
    for (const Token& token : tokens) {
        if (is_for_fragments_only(token.text) || (!approximate && is_imitated(token.text))) {
            return Error{"it uses " + std::string(token.text)};
        }
        if (token.text == "discard" && token.in_directive()) return Error{"it uses discard in a macro"};
    }
    if (const std::string_view name = initialised_global(tokens); !approximate && !name.empty()) {
        return Error{"its global " + std::string(name) + " has an initial value but is not const"};
    }
    const Result<std::vector<Output>> outputs = outputs_of(tokens);
    if (!outputs) return outputs.error();

    ComputeShading shading{.outputs = {.count = static_cast<std::uint32_t>(outputs->size())}};
    shading.defines = "#define SWARD_OUTPUTS " + std::to_string(outputs->size()) + "u\n";
    for (const std::string_view name : derivative_functions) {
        shading.defines.append("#define ").append(name).append("(x) ((x) * 0.0)\n");
    }
    std::string gather = "\nvoid sward_gather(inout uvec4 sward_words[SWARD_OUTPUTS]) {\n";
    std::string scatter = "void sward_scatter(uvec4 words[SWARD_OUTPUTS]) {\n";
    for (std::size_t i = 0; i < outputs->size(); ++i) {
        const Output& output = (*outputs)[i];
        const std::string index = std::to_string(i);
        const bool floats = output.type.stored_as == "vec4";
        shading.outputs.all_floats = shading.outputs.all_floats && floats;
        if (output.type.name == "vec4" && output.is_first())
            shading.defines += "#define SWARD_COVERAGE_OUTPUT " + index + "\n";
        gather.append("sward_words[").append(index).append("].").append("xyzw", output.type.components);
        gather.append(floats ? " = floatBitsToUint("
                             : std::string(" = ").append(output_types[7 + output.type.components].name).append("("));
        gather.append(output.name).append(");\n");
        shading.composite.append("layout(location = ").append(output.is_first() ? "0" : output.location).append(") ");
        shading.composite.append("out ").append(output.type.stored_as).append(" output_").append(index).append(";\n");
        scatter.append("output_").append(index).append(" = ").append(floats ? "uintBitsToFloat"
                                                                            : output.type.stored_as);
        scatter.append("(words[").append(index).append("]);\n");
    }
    const Output& first = outputs->front();
    shading.outputs.is_colour =
        outputs->size() == 1 && shading.outputs.all_floats && first.type.components >= 3 && first.is_first();
    shading.shade = with_plain_outputs(glsl, tokens, *outputs) + gather + "}\n";
    shading.composite += scatter + "}\n";
    return shading;
}

}  // namespace sward::gpu
