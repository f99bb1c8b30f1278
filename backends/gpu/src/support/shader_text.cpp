#include "support/shader_text.hpp"

#include <algorithm>
#include <utility>

#include "support/host_extensions.hpp"
#include "support/shader_files.hpp"

namespace sward::gpu {

ShaderText::ShaderText(std::string preamble, const ShaderSource& source) : text_(std::move(preamble)) {
    text_ += "#define SWARD_SHARED\n" + source.defines;
    HoistedExtensions host = hoist_extensions(source.host);
    host_ = std::move(host.body);
    if (!host.head.empty()) mark(1, 0);
    text_ += host.head;
    include(source.file);
}

std::string ShaderText::legend() const {
    std::string legend = host_.empty() ? "sources:" : "sources: 0 the host's GLSL";
    for (std::size_t i = 0; i < files_.size(); ++i) {
        legend += " " + std::to_string(i + 1) + " " + std::string(files_[i]);
    }
    return legend;
}

void ShaderText::mark(std::size_t line, std::size_t source) {
    text_ += "\n#line " + std::to_string(line) + " " + std::to_string(source) + "\n";
}

void ShaderText::include(std::string_view name) {
    if (name == "host") {
        mark(1, 0);
        text_ += host_;
        return;
    }
    if (std::find(files_.begin(), files_.end(), name) != files_.end()) return;
    files_.push_back(name);
    const std::size_t source = files_.size();
    mark(1, source);
    std::string_view rest = shader_file(name);
    if (rest.empty()) text_ += "#error no such file\n";
    constexpr std::string_view directive = "#include \"";
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        rest.remove_prefix(line.size());
        if (line.starts_with(directive)) {
            include(line.substr(directive.size(), line.find('"', directive.size()) - directive.size()));
            mark(number + 1, source);
        } else {
            text_ += line;
        }
    }
}

}  // namespace sward::gpu
