// The bindings of Sward's one descriptor set, which every shader shares.
#pragma once

#include <cstdint>

#include "support/layout.hpp"

namespace sward::vulkan::binding {

inline constexpr std::uint32_t uniforms = 0;
inline constexpr std::uint32_t first_storage = 1;
inline constexpr std::uint32_t first_texture = first_storage + gpu::layout::storage_binding_count;
inline constexpr std::uint32_t texels = first_texture + gpu::layout::texture_unit_count;
inline constexpr std::uint32_t image = texels + 1;
inline constexpr std::uint32_t count = image + 1;

}  // namespace sward::vulkan::binding
