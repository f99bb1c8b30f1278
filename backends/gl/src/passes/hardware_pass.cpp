#include "passes/hardware_pass.hpp"

#include <cstddef>
#include <string>
#include <vector>

#include "device/mesh_buffers.hpp"
#include "device/program.hpp"
#include "draw/blade_batches.hpp"
#include "draw/fragment_needs.hpp"

namespace sward::gl {

Status HardwarePass::create_objects() {
    const std::vector<std::uint16_t> indices = gpu::blade_batches();
    Status status = assign(blade_indices_, make_buffer(device_, std::span(indices).size_bytes(), indices.data()));
    if (status) status = assign(uniforms_, make_uniform_buffer<layout::DrawUniforms>(device_));
    if (status) status = assign(white_, make_white_texture(device_));
    if (!status) return status;
    blade_vertex_array_ = make_vertex_array(device_.gl);
    device_.gl.VertexArrayElementBuffer(blade_vertex_array_.name(), blade_indices_.name());
    constexpr std::pair<Wrap, GLint> modes[] = {
        {Wrap::repeat, GL_REPEAT}, {Wrap::clamp, GL_CLAMP_TO_EDGE}, {Wrap::mirror, GL_MIRRORED_REPEAT}};
    for (const auto& [u, u_mode] : modes) {
        for (const auto& [v, v_mode] : modes) {
            const Object& sampler = samplers_[{u, v}] = make_sampler(device_, GL_LINEAR_MIPMAP_LINEAR, u_mode);
            device_.gl.SamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_T, v_mode);
        }
    }
    return {};
}

Result<HardwarePass::Programs> HardwarePass::compile(std::string_view shade, bool flat_shadows) {
    const std::string choices = gpu::cut_out_defines(shade) + (flat_shadows ? "#define SWARD_FLAT_SHADOWS true\n"
                                                                            : "#define SWARD_FLAT_SHADOWS false\n");
    Programs programs;
    const auto make = [&](const char* vertex, const char* defines) {
        return make_draw_program(device_, {vertex, defines}, {"draw/fragment.glsl", choices + defines, shade});
    };
    Status status = assign(programs.blades, make("draw/blade.glsl", ""));
    if (status) status = assign(programs.meshes, make("draw/mesh.glsl", "#define SWARD_MESH\n"));
    if (!status) return status.error();
    programs.blade_outputs = outputs_of(device_, programs.blades);
    programs.mesh_outputs = outputs_of(device_, programs.meshes);
    return programs;
}

void HardwarePass::begin(StateGuard& state, const Camera::State& camera, const layout::DrawUniforms& uniforms) const {
    write_uniforms(device_, uniforms_, uniforms);
    state.bind_uniforms(uniforms_);
    state.bind_storage(0, camera.plants);
    state.bind_buffer(GL_DRAW_INDIRECT_BUFFER, camera.commands.name());
}

std::uint32_t HardwarePass::draw_blades(StateGuard& state, const Camera::State& camera,
                                        const Programs& programs) const {
    if (!camera.has_blades) return 0;
    state.use_program(programs.blades);
    state.bind_vertex_array(blade_vertex_array_);
    state.bind_buffer(GL_PARAMETER_BUFFER, camera.counters.name());
    device_.gl.MultiDrawElementsIndirectCount(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr,
                                              offsetof(layout::CullCounters, blade_commands), 2 * layout::detail_levels,
                                              sizeof(layout::DrawCommand));
    return 1;
}

std::uint32_t HardwarePass::draw_mesh(StateGuard& state, const gpu::MeshDraw& draw, const Programs& programs) const {
    state.use_program(programs.meshes);
    const MeshBuffers& mesh = MeshBuffers::of(*draw.mesh);
    state.bind_vertex_array(mesh.vertex_array);
    std::uintptr_t offset = draw.first_command * sizeof(layout::DrawCommand);
    for (std::size_t i = 0; i < mesh.groups.size(); ++i) {
        const MeshBuffers::Group& group = mesh.groups[i];
        state.bind_texture(1, GL_TEXTURE_2D, (mesh.textures[i] ? mesh.textures[i] : white_).name(),
                           samplers_.at(group.wrap));
        device_.gl.MultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, reinterpret_cast<const void*>(offset),
                                             static_cast<GLsizei>(group.commands.size()), sizeof(layout::DrawCommand));
        offset += std::span(group.commands).size_bytes();
    }
    return static_cast<std::uint32_t>(mesh.groups.size());
}

}  // namespace sward::gl
