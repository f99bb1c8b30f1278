#include "passes/depth_pyramid.hpp"

#include <glm/common.hpp>

#include "device/host_textures.hpp"
#include "passes/shaders.hpp"

namespace sward::gpu {

Result<layout::OcclusionUniforms> DepthPyramid::prepare(const CulledCamera& camera, const RenderSettings& settings) {
    if (camera.view.occluders.texture == 0 || !settings.occlusion || !settings.cull) return layout::OcclusionUniforms{};
    const Result<HostTexture> host = describe_occluders(device_, camera.view.occluders);
    if (!host) return host.error();
    multisampled_ = host->kind == TextureKind::multisampled;
    const OccluderTexture texture{.size = host->size,
                                  .samples = host->samples,
                                  .depth_bits = host->holds_floats ? 0 : host->depth_bits,
                                  .upside_down = host->upside_down,
                                  .depth_range = host->depth_range};
    Result<layout::OcclusionUniforms> uniforms = occlusion_uniforms(camera, texture, settings);
    if (!uniforms) return uniforms;

    Status status;
    if (Program& program = programs_[multisampled_ ? 1 : 0]; !program) {
        status = assign(program, device_.make_compute_program(shaders::pyramid(multisampled_)));
    }
    // Cameras share it, so it only grows.
    if (const glm::uvec2 size = glm::max(glm::uvec2(pyramid_size(*uniforms)), size_); status && size != size_) {
        status = assign(texture_, device_.make_texture({TexelFormat::one_float, size}, {}));
        if (status) size_ = size;
    }
    return status ? uniforms : status.error();
}

void DepthPyramid::build(const Occluders& occluders, const layout::OcclusionUniforms& uniforms) const {
    // The host's plant hooks find the image binding as the host left it.
    const Device::Scope scope(device_, true);
    device_.bind_texture(1, HostTextureId{occluders.texture},
                         multisampled_ ? TextureKind::multisampled : TextureKind::flat, {});
    device_.bind_image(texture_);
    device_.barrier(Barrier::images);  // The last camera has finished with it.
    device_.dispatch(programs_[multisampled_ ? 1 : 0], pyramid_groups(uniforms));
    device_.barrier(Barrier::sampling);
}

}  // namespace sward::gpu
