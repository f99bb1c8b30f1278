// Just enough of GLSL's grammar to see what a host's text uses.
#pragma once

#include <string_view>
#include <vector>

namespace sward::gpu {

struct Token {
    std::string_view text;       ///< A part of the text that was split.
    std::string_view directive;  ///< The whole preprocessor line that it is in, if any.
    bool conditional = false;    ///< Between an #if and its #endif.

    [[nodiscard]] bool in_directive() const { return !directive.empty(); }
};

/// Words, numbers and single marks, without comments.
std::vector<Token> tokens_of(std::string_view glsl);

}  // namespace sward::gpu
