#include "cull/occlusion.hpp"

#include <cmath>

#include "cull/projection.hpp"

namespace sward::gpu {

Result<layout::OcclusionUniforms> occlusion_uniforms(const CulledCamera& camera, const OccluderTexture& texture,
                                                     const RenderSettings& settings) {
    const CameraView& view = camera.view;
    const auto& [x, y, width, height] = view.occluders.viewport;
    const glm::dvec2 size =
        view.occluders.viewport == Occluders{}.viewport ? glm::dvec2(texture.size) : glm::dvec2(width, height);
    if (size.x == 0 || size.y == 0 || x + size.x > texture.size.x || y + size.y > texture.size.y) {
        return Error{"occluders.viewport is empty, or reaches outside the texture"};
    }
    const double sign = view.depth.reversed ? -1 : 1;
    const glm::dvec2 range = glm::dvec2(texture.depth_range) * sign;
    const glm::dvec2 half(0.5 * size.x, texture.upside_down ? -0.5 * size.y : 0.5 * size.y);
    glm::dmat4 to_pixels(1);
    to_pixels[0][0] = half.x;
    to_pixels[1][1] = half.y;
    to_pixels[2][2] = (range.y - range.x) * (view.depth.zero_to_one ? 1 : 0.5);
    to_pixels[3] = {0.5 * size + half * glm::dvec2(view.jitter[0], view.jitter[1]),
                    view.depth.zero_to_one ? range.x : 0.5 * (range.x + range.y), 1};
    // Blades are widened by the pixels that the camera says it has.
    const double widening = settings.min_blade_pixels * size.y / view.viewport_height;
    return layout::OcclusionUniforms{.to_pixels = to_pixels * view_projection(view.pose, camera.detail_view.origin),
                                     .corner = glm::ivec2(x, y),
                                     .size = size,
                                     .farness_sign = static_cast<float>(sign),
                                     .margin = static_cast<float>(1 + widening),
                                     .slack = texture.depth_bits == 0 ? 0 : std::ldexp(2.0F, -texture.depth_bits),
                                     .samples = texture.samples};
}

glm::ivec2 pyramid_groups(const layout::OcclusionUniforms& uniforms) {
    constexpr int side = 1 << layout::pyramid_coarsest;
    return (uniforms.size + side - 1) / side;
}

glm::ivec2 pyramid_size(const layout::OcclusionUniforms& uniforms) {
    return pyramid_groups(uniforms) * glm::ivec2(2 * layout::pyramid_group_side, layout::pyramid_group_side);
}

}  // namespace sward::gpu
