#include "passes/hardware_pass.hpp"

#include <algorithm>
#include <vector>

#include "device/mesh_buffers.hpp"
#include "device/uploads.hpp"
#include "draw/blade_batches.hpp"
#include "passes/shaders.hpp"

namespace sward::gpu {

Status HardwarePass::create_objects() {
    const std::vector<std::uint16_t> indices = blade_batches();
    Status status = assign(blade_indices_, make_buffer_of<std::uint16_t>(device_, indices));
    if (status) status = assign(uniforms_, device_.make_uniforms(sizeof(layout::DrawUniforms)));
    if (status) status = assign(white_, make_white_texture(device_));
    if (status) blade_geometry_ = device_.make_geometry(blade_indices_, nullptr);
    return status;
}

Result<HardwarePass::Programs> HardwarePass::compile(std::string_view shade, Pass pass, bool flat_shadows) {
    const auto make = [&](shaders::Plants plants) {
        return device_.make_draw_program(shaders::vertex(plants), shaders::fragment(plants, shade, flat_shadows));
    };
    Programs programs;
    Status status = assign(programs.blades, make(shaders::Plants::blades));
    if (status) status = assign(programs.meshes, make(shaders::Plants::meshes));
    if (status && pass == Pass::colour) {
        status = assign(programs.plain_blades, device_.make_draw_program(shaders::vertex(shaders::Plants::blades),
                                                                         shaders::plain_fragment(shade, flat_shadows)));
    }
    if (!status) return status.error();
    programs.blade_outputs = device_.outputs_of(programs.blades);
    programs.mesh_outputs = device_.outputs_of(programs.meshes);
    return programs;
}

void HardwarePass::begin(const CameraState& camera, const layout::DrawUniforms& uniforms) const {
    bind_block(device_, uniforms_, uniforms);
    device_.bind_storage(0, camera.plants);
}

std::uint32_t HardwarePass::draw_blades(const CameraState& camera, const Programs& programs) const {
    if (!camera.has_blades) return 0;
    const bool has_texture = std::ranges::any_of(camera.surfaces, [](const layout::BladeSurface& surface) {
        return surface.dry_colour_texture >> layout::surface_column_shift != 0;
    });
    // Each level has two commands.
    const std::uint32_t first_plain = 2 * ((has_texture ? layout::last_textured_level : layout::first_far_level) + 1);
    device_.draw(programs.blades, {programs.blade_outputs}, blade_geometry_, {camera.commands, 0, first_plain});
    device_.draw(programs.plain_blades ? programs.plain_blades : programs.blades, {programs.blade_outputs},
                 blade_geometry_, {camera.commands, first_plain, 2 * layout::blade_levels - first_plain});
    return 2;
}

std::uint32_t HardwarePass::draw_mesh(const CameraState& camera, const MeshDraw& draw, const Programs& programs,
                                      bool alpha_to_coverage) const {
    const MeshBuffers& mesh = MeshBuffers::of(*draw.mesh);
    std::uint32_t first = draw.first_command;
    for (std::size_t i = 0; i < mesh.groups.size(); ++i) {
        const MeshBuffers::Group& group = mesh.groups[i];
        const auto count = static_cast<std::uint32_t>(group.commands.size());
        device_.bind_texture(1, mesh.textures[i] ? mesh.textures[i] : white_,
                             {.filter = Sampler::Filter::trilinear, .wrap = group.wrap});
        device_.draw(programs.meshes, {programs.mesh_outputs, alpha_to_coverage}, mesh.geometry,
                     {camera.commands, first, count});
        first += count;
    }
    return static_cast<std::uint32_t>(mesh.groups.size());
}

}  // namespace sward::gpu
