// Programs from the shaders that were embedded at build time.
#pragma once

#include <string>
#include <string_view>

#include "device/objects.hpp"

namespace sward::gl {

/// A file has no #version line. In it, `#include "name"` inserts another embedded file, once, and `#include "host"`
/// inserts `host`.
struct ShaderSource {
    std::string_view file;
    std::string defines{};  ///< Whole lines, put before the file.
    std::string_view host{};
};

/// A refusal carries the driver's log.
Result<Program> make_compute_program(Device& device, const ShaderSource& compute);
Result<Program> make_draw_program(Device& device, const ShaderSource& vertex, const ShaderSource& fragment);

}  // namespace sward::gl
