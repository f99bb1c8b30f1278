// GLSL wants #extension before any code, and a host's text comes after Sward's.
#pragma once

#include <string>
#include <string_view>

namespace sward::gpu {

/// Both parts keep the host's line numbers.
struct HoistedExtensions {
    /// The #extension lines, with the conditions and macros that decide on them. It leaves no macro defined, and is
    /// empty if there are none.
    std::string head;
    std::string body;  ///< The text without them.
};

HoistedExtensions hoist_extensions(std::string_view glsl);

}  // namespace sward::gpu
