// What the host has bound or handed over, found without a GL error and without changing anything.
#pragma once

#include <optional>

#include "device/resources.hpp"
#include "host/context.hpp"
#include "raster/raster_plan.hpp"

namespace sward::gl {

GLenum target_of(gpu::TextureKind kind);

/// Nothing if `texture` is none.
std::optional<gpu::HostTexture> query_texture(const Context& context, GLuint texture);

/// The framebuffer that is bound, and the state that applies to grass as the host has set it.
gpu::RasterTarget query_target(const Context& context);

}  // namespace sward::gl
