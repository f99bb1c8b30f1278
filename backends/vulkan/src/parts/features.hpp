#pragma once

#include "parts/api.hpp"

namespace sward::vulkan {

/// Names the features that the device was made without, and the limits that it falls short of.
Status check_features(const Api& api, const Features& enabled);

inline bool has_wide_atomics(const Features& features) {
    return features.core.shaderInt64 == VK_TRUE && features.v12.shaderBufferInt64Atomics == VK_TRUE;
}

}  // namespace sward::vulkan
