#include "support/glsl_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <span>
#include <utility>

namespace sward::gpu {
namespace {

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

void mark_directive(std::string_view glsl, std::span<Token> line) {
    const auto start_of = [&](const Token& token) { return static_cast<std::size_t>(token.text.data() - glsl.data()); };
    const std::size_t start = start_of(line.front());
    const std::string_view whole = glsl.substr(start, start_of(line.back()) + line.back().text.size() - start);
    for (Token& token : line) token.directive = whole;
}

}  // namespace

std::vector<Token> tokens_of(std::string_view glsl) {
    std::vector<Token> tokens;
    bool in_directive = false;
    std::size_t directive = 0;  // Its first token.
    const auto end_line = [&] {
        if (std::exchange(in_directive, false)) mark_directive(glsl, std::span(tokens).subspan(directive));
    };
    int conditions = 0;
    for (std::string_view rest = glsl; !rest.empty();) {
        std::size_t length = 1;
        if (rest.starts_with("//")) {
            length = rest.find('\n');
        } else if (rest.starts_with("/*")) {
            length = std::min(rest.find("*/", 2), rest.size()) + 2;
        } else if (rest[0] == '\\') {
            length = rest.starts_with("\\\r\n") ? 3 : 2;
        } else if (rest[0] == '\n') {
            end_line();
        } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
            while (in_word(rest[0]) && length < rest.size() && in_word(rest[length])) ++length;
            const std::string_view text = rest.substr(0, length);
            if (in_directive && directive + 1 == tokens.size()) {
                conditions += static_cast<int>(text.starts_with("if")) - static_cast<int>(text == "endif");
            }
            if (text == "#" && !std::exchange(in_directive, true)) directive = tokens.size();
            tokens.push_back({text, {}, conditions > 0});
        }
        rest.remove_prefix(std::min(length, rest.size()));
    }
    end_line();
    return tokens;
}

}  // namespace sward::gpu
