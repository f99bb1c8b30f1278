#include "draw/fragment_needs.hpp"

#include <algorithm>

#include "support/glsl_tokens.hpp"

namespace sward::gpu {

bool needs_neighbours(std::string_view word) {
    constexpr std::array<std::string_view, 5> lookups{"texture", "textureOffset", "textureProj", "textureProjOffset",
                                                      "textureQueryLod"};
    return std::ranges::count(derivative_functions, word) + std::ranges::count(lookups, word) > 0;
}

bool is_store(std::string_view word) {
    return word == "imageStore" || word.starts_with("imageAtomic") ||
           (word.starts_with("atomic") && word.size() > 6 && word[6] != '_');
}

std::string cut_out_defines(std::string_view shade) {
    bool derives = false;
    bool may_store = false;
    bool read_only = false;  // In this declaration.
    for (const Token& token : tokens_of(shade)) {
        read_only = token.text == "readonly" || (read_only && token.text != ";");
        derives = derives || needs_neighbours(token.text);
        may_store = may_store || is_store(token.text) || (token.text == "buffer" && !read_only);
    }
    if (!derives) return {};
    return may_store ? "#define SWARD_WANTS_DEMOTE\n" : "#define SWARD_LATE_DISCARD\n";
}

}  // namespace sward::gpu
