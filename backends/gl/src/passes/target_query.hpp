#pragma once

#include "device/device.hpp"
#include "raster/raster_plan.hpp"

namespace sward::gl {

struct BoundTarget : gpu::RasterTarget {
    GLuint depth_texture = 0;  ///< Unless its depth is unreadable.
};

/// Describes the framebuffer that is bound, and the state that applies to grass as the host has set it.
BoundTarget query_target(const Device& device);

}  // namespace sward::gl
