#include "draw/draw_uniforms.hpp"

#include <glm/geometric.hpp>

#include "cull/projection.hpp"
#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

Status write_lighting(layout::DrawUniforms& uniforms, const Lighting& lighting) {
    uniforms.to_sun = glm::normalize(to_glm(lighting.to_sun));
    uniforms.sun_colour = to_glm(lighting.sun_colour);
    uniforms.sky_colour = to_glm(lighting.sky_colour);
    uniforms.bounce_colour = to_glm(lighting.bounce_colour);
    if (!is_finite(uniforms.to_sun)) return Error{"lighting.to_sun is zero or not finite"};
    if (!is_finite(uniforms.sun_colour + uniforms.sky_colour + uniforms.bounce_colour)) {
        return Error{"a colour of the lighting is not finite"};
    }
    return {};
}

Status write_shadows(layout::DrawUniforms& uniforms, const Shadows& shadows, std::uint32_t side,
                     const glm::dvec3& origin) {
    if (shadows.texture == 0) return {};
    Status status =
        detail::check_range("shadows.cascade_count", static_cast<float>(shadows.cascade_count), 0, max_cascades);
    if (status) status = detail::check_range("shadows.bias", shadows.bias, 0, 100);
    if (!status) return status;
    if (!shadows.depth.orthographic) return Error{"shadows.depth.orthographic must be set: cascades are the sun's"};

    glm::dmat4 to_texture(0.5);
    to_texture[3] = {0, 0, shadows.depth.zero_to_one ? -0.5 : 0.0, 1};
    if (shadows.depth.zero_to_one) to_texture[2][2] = 1;
    for (std::uint32_t i = 0; i < shadows.cascade_count; ++i) {
        if (status = validate(shadows.cascades[i], shadows.depth, "shadows.cascades[]"); !status) return status;
        const double bias = shadows.bias + view_height(view_projection(shadows.cascades[i], origin)) / side;
        uniforms.cascades[i] =
            to_texture * view_projection(shadows.cascades[i], origin + glm::dvec3(uniforms.to_sun) * bias);
    }
    uniforms.cascade_count = shadows.cascade_count;
    return {};
}

}  // namespace

Result<layout::DrawUniforms> draw_uniforms(const CulledCamera& camera, const DrawOptions& options,
                                           std::uint32_t shadow_side) {
    const CameraView& view = camera.view;
    const glm::dvec3& origin = camera.detail_view.origin;
    const glm::dmat4 matrix = view_projection(view.pose, origin);
    layout::DrawUniforms uniforms{};
    uniforms.view_projection = matrix;
    uniforms.previous_view_projection = view.previous ? view_projection(*view.previous, origin) : matrix;
    uniforms.eye = eye_of(matrix, view.depth);
    uniforms.jitter = {view.jitter[0], view.jitter[1]};
    uniforms.stride = camera.stride();
    uniforms.alpha_to_coverage = options.alpha_to_coverage ? 1 : 0;
    if (options.pass != Pass::colour) return uniforms;
    if (Status status = write_lighting(uniforms, options.lighting); !status) return status.error();
    if (Status status = write_shadows(uniforms, options.shadows, shadow_side, origin); !status) return status.error();
    return uniforms;
}

}  // namespace sward::gpu
