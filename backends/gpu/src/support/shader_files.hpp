#pragma once

#include <string_view>

namespace sward::gpu {

/// The text of a shader that was embedded at build time, by its path below a `shaders` folder. Empty if there is none.
std::string_view shader_file(std::string_view name);

}  // namespace sward::gpu
