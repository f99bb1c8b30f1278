#include "draw/shape_pass.hpp"

#include <cstddef>
#include <vector>

#include "draw/scene_block.hpp"
#include "draw/vectors.hpp"

namespace sward::viewer {
namespace {

struct LineInstance {
    glm::vec3 from;
    glm::vec3 to;
    std::array<std::uint8_t, 4> colour;
};

}  // namespace

ShapePass::ShapePass(const Gl& gl)
    : gl_(&gl), no_vertices_(make_vertex_array(gl)), lines_(make_buffer(gl)), line_vertices_(make_vertex_array(gl)) {
    const GLuint array = line_vertices_.name();
    gl.VertexArrayVertexBuffer(array, 0, lines_.name(), 0, sizeof(LineInstance));
    gl.VertexArrayBindingDivisor(array, 0, 1);
    gl.VertexArrayAttribFormat(array, 0, 3, GL_FLOAT, GL_FALSE, offsetof(LineInstance, from));
    gl.VertexArrayAttribFormat(array, 1, 3, GL_FLOAT, GL_FALSE, offsetof(LineInstance, to));
    gl.VertexArrayAttribFormat(array, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(LineInstance, colour));
    for (GLuint attribute = 0; attribute < 3; ++attribute) {
        gl.VertexArrayAttribBinding(array, attribute, 0);
        gl.EnableVertexArrayAttrib(array, attribute);
    }
}

void ShapePass::draw_spheres(const Programs& programs, const Frame& frame, const glm::mat4& to_clip,
                             gl::Pass pass) const {
    if (frame.spheres.empty()) return;
    const Gl& gl = *gl_;
    const bool coloured = pass == gl::Pass::colour;
    gl.UseProgram((coloured ? programs.sphere : programs.sphere_depth).name());
    gl.BindVertexArray(no_vertices_.name());
    gl.UniformMatrix4fv(0, 1, GL_FALSE, &to_clip[0][0]);
    for (const Sphere& sphere : frame.spheres) {
        const glm::vec3 centre = offset_between(frame.camera.position, sphere.centre);
        gl.Uniform4f(1, centre.x, centre.y, centre.z, sphere.radius);
        if (coloured) gl.Uniform3f(2, sphere.colour.r, sphere.colour.g, sphere.colour.b);
        gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (sphere_sides + 1), sphere_sides / 2);
    }
}

void ShapePass::draw_lines(const Programs& programs, const Frame& frame, const Texture& resolved) const {
    if (frame.lines.empty()) return;
    std::vector<LineInstance> lines;
    lines.reserve(frame.lines.size());
    for (const OverlayLine& line : frame.lines) {
        lines.push_back({offset_between(frame.camera.position, line.from),
                         offset_between(frame.camera.position, line.to), line.colour});
    }
    const Gl& gl = *gl_;
    gl.NamedBufferData(lines_.name(), static_cast<GLsizeiptr>(lines.size() * sizeof(LineInstance)), lines.data(),
                       GL_STREAM_DRAW);
    gl.UseProgram(programs.line.name());
    gl.Uniform2f(0, static_cast<float>(frame.size.width), static_cast<float>(frame.size.height));
    gl.BindTextureUnit(0, resolved.name());
    gl.BindVertexArray(line_vertices_.name());
    gl.Enable(GL_BLEND);
    gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(lines.size()));
    gl.Disable(GL_BLEND);
}

}  // namespace sward::viewer
