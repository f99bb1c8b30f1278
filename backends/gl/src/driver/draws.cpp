#include <cstdint>

#include "driver/device.hpp"

namespace sward::gl {
namespace {

/// Of the compatibility profile, which the function table's header leaves out.
constexpr GLenum alpha_test = 0x0BC0;
constexpr GLenum polygon_stipple = 0x0B42;

GLenum function_of(gpu::DepthTest test) {
    if (test == gpu::DepthTest::equal) return GL_EQUAL;
    return test == gpu::DepthTest::less_or_equal ? GL_LEQUAL : GL_GEQUAL;
}

}  // namespace

void Device::begin_pass(const gpu::PassState& pass) {
    StateGuard& guard = state();
    for (const GLenum capability : std::array<GLenum, 9>{GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART,
                                                         GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_SAMPLE_COVERAGE,
                                                         GL_SAMPLE_MASK, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_SHADING}) {
        guard.enable(capability, false);
    }
    for (GLint i = 0; i < context_.max_clip_distances; ++i)
        guard.enable(GL_CLIP_DISTANCE0 + static_cast<GLenum>(i), false);
    if (context_.compatibility) {
        guard.enable(alpha_test, false);
        guard.enable(polygon_stipple, false);
    }
    guard.enable(GL_DEPTH_CLAMP, pass.casts_shadow);
    guard.enable(GL_DEPTH_TEST, true);
    guard.depth(function_of(pass.depth_test), pass.writes_depth);
    guard.fill_polygons();
    pass_ = pass;
    // A shadow map keeps the host's polygon offset, as its other casters do.
    keeps_offset_ = pass.casts_shadow && gl_.IsEnabled(GL_POLYGON_OFFSET_FILL) == GL_TRUE;
}

// A host that has waived restoring finds the same state whatever was drawn.
void Device::end_pass() {
    if (context_.restore_state) return;
    state().write_colour(pass_.writes_colour ? gpu::ColourMasks::all() : gpu::ColourMasks{});
    state().enable(GL_SAMPLE_ALPHA_TO_COVERAGE, false);
    state().enable(GL_POLYGON_OFFSET_FILL, keeps_offset_);
}

void Device::set_draw_state(const gpu::Program& program, const gpu::DrawState& draw) {
    StateGuard& guard = state();
    guard.use_program(gl_name(program));
    guard.write_colour(pass_.writes_colour ? draw.outputs : gpu::ColourMasks{});
    if (draw.blends) guard.blend_premultiplied();
    guard.enable(GL_SAMPLE_ALPHA_TO_COVERAGE, draw.alpha_to_coverage);
    guard.enable(GL_POLYGON_OFFSET_FILL, keeps_offset_ && draw.takes_offset);
}

void Device::draw(const gpu::Program& program, const gpu::DrawState& draw_state, const gpu::Geometry& geometry,
                  const gpu::IndirectDraws& draws) {
    set_draw_state(program, draw_state);
    state().bind_vertex_array(gl_name(geometry));
    state().bind_buffer(GL_DRAW_INDIRECT_BUFFER, gl_name(draws.commands));
    // Mesa 22.3 takes the count from any buffer that is bound here.
    state().bind_buffer(GL_PARAMETER_BUFFER, 0);
    constexpr GLsizei stride = sizeof(gpu::layout::DrawCommand);
    const auto* first = reinterpret_cast<const void*>(std::uintptr_t{draws.first} * stride);
    const GLenum type = geometry.as<Named>().format;
    const auto count = static_cast<GLsizei>(draws.count);
    gl_.MultiDrawElementsIndirect(GL_TRIANGLES, type, first, count, stride);
}

void Device::draw(const gpu::Program& program, const gpu::DrawState& draw_state, std::uint32_t vertices) {
    set_draw_state(program, draw_state);
    state().bind_vertex_array(no_vertices_.name());
    gl_.DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(vertices));
}

}  // namespace sward::gl
