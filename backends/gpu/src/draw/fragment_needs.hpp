// What a host's fragment code needs of the invocation that runs it.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace sward::gpu {

inline constexpr std::array<std::string_view, 9> derivative_functions{
    "dFdx", "dFdy", "dFdxFine", "dFdyFine", "dFdxCoarse", "dFdyCoarse", "fwidth", "fwidthFine", "fwidthCoarse"};

/// A derivative, or a lookup whose level of detail comes from one.
bool needs_neighbours(std::string_view word);
/// A function that writes to an image, a buffer or a counter.
bool is_store(std::string_view word);

/// Tells draw/fragment.glsl how to drop a cut-out fragment without harm to `shade`.
std::string cut_out_defines(std::string_view shade);

}  // namespace sward::gpu
