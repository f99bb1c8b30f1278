#include "support/host_extensions.hpp"

#include <cstddef>
#include <vector>

#include "support/glsl_tokens.hpp"

namespace sward::gpu {
namespace {

void blank(std::string& text, std::size_t start, std::size_t size) {
    for (std::size_t i = start; i < start + size; ++i) {
        if (text[i] != '\n') text[i] = ' ';
    }
}

}  // namespace

HoistedExtensions hoist_extensions(std::string_view glsl) {
    HoistedExtensions hoisted{.body = std::string(glsl)};
    std::string skeleton(glsl);
    blank(skeleton, 0, skeleton.size());
    std::string undefines;
    int open = 0;
    const std::vector<Token> tokens = tokens_of(glsl);
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::string_view line = tokens[i].directive;
        if (line.data() != tokens[i].text.data() || tokens[i + 1].directive.data() != line.data()) continue;
        const std::string_view name = tokens[i + 1].text;
        if (name == "error" || name == "pragma" || name == "line" || name == "version") continue;
        const auto start = static_cast<std::size_t>(line.data() - glsl.data());
        skeleton.replace(start, line.size(), line);
        open += static_cast<int>(name.starts_with("if")) - static_cast<int>(name == "endif");
        if (name == "define" && i + 2 < tokens.size()) undefines.append("\n#undef ").append(tokens[i + 2].text);
        if (name != "extension") continue;
        blank(hoisted.body, start, line.size());
        hoisted.head = skeleton.substr(0, start + line.size());
        for (int level = 0; level < open; ++level) hoisted.head += "\n#endif";
        hoisted.head += undefines + "\n";
    }
    return hoisted;
}

}  // namespace sward::gpu
