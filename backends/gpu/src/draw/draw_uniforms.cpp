#include "draw/draw_uniforms.hpp"

#include <algorithm>
#include <string>

#include <glm/geometric.hpp>

#include "cull/projection.hpp"
#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

/// From normalised device y to a texture's v.
double v_scale(ClipOrigin origin) { return origin == ClipOrigin::upper_left ? -0.5 : 0.5; }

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

/// A cascade's size, then its middle, in texels.
Result<glm::dvec4> region_of(const Shadows& shadows, std::uint32_t cascade, const ShadowTexture& texture) {
    const AtlasRegion& region = shadows.regions.at(cascade);
    const auto refusal = [&](const char* cause) {
        return Error{"shadows.regions[" + std::to_string(cascade) + "] " + cause};
    };
    if (region.side != 0 && texture.has_layers) return refusal("is for a 2D texture, not an array");
    if (region.side == 0 && !texture.has_layers && shadows.cascade_count > 1) {
        return refusal("needs a side, since the cascades share one 2D texture");
    }
    const glm::dvec2 corner(region.x, region.y);
    const glm::dvec2 size = region.side == 0 ? glm::dvec2(texture.size) : glm::dvec2(region.side);
    if (corner.x + size.x > texture.size.x || corner.y + size.y > texture.size.y)
        return refusal("reaches outside the texture");
    return glm::dvec4(size, corner + 0.5 * size);
}

Status write_shadows(layout::DrawUniforms& uniforms, const Shadows& shadows, const ShadowTexture& texture,
                     const glm::dvec3& origin) {
    if (shadows.texture == 0) return {};
    Status status =
        detail::check_range("shadows.cascade_count", static_cast<float>(shadows.cascade_count), 0, max_cascades);
    if (status) status = detail::check_range("shadows.bias", shadows.bias, 0, 100);
    if (!status) return status;
    if (!shadows.depth.orthographic) return Error{"shadows.depth.orthographic must be set: cascades are the sun's"};

    if (texture.has_layers && shadows.cascade_count > texture.layers) {
        return Error{"shadows.cascade_count is " + std::to_string(shadows.cascade_count) +
                     ", but the texture has only " + std::to_string(texture.layers) +
                     (texture.layers == 1 ? " layer" : " layers")};
    }

    glm::dmat4 to_texture(0.5);
    to_texture[1][1] = v_scale(texture.origin);
    to_texture[3] = {0, 0, shadows.depth.zero_to_one ? -0.5 : 0.0, 1};
    if (shadows.depth.zero_to_one) to_texture[2][2] = 1;
    for (std::uint32_t i = 0; i < shadows.cascade_count; ++i) {
        if (status = validate(shadows.cascades[i], shadows.depth, "shadows.cascades[]"); !status) return status;
        const Result<glm::dvec4> region = region_of(shadows, i, texture);
        if (!region) return region.error();
        uniforms.regions[i] = *region / glm::dvec4(texture.size, texture.size);
        const double texel = view_height(view_projection(shadows.cascades[i], origin)) / region->y;
        uniforms.cascade_texels[static_cast<int>(i)] = static_cast<float>(texel);
        const double bias = shadows.bias + texel;
        uniforms.cascades[i] =
            to_texture * view_projection(shadows.cascades[i], origin + glm::dvec3(uniforms.to_sun) * bias);
    }
    uniforms.flat_shadows = texture.has_layers ? 0 : 1;
    uniforms.cascade_count = shadows.cascade_count;
    return {};
}

}  // namespace

Result<layout::DrawUniforms> draw_uniforms(const CulledCamera& camera, const DrawOptions& options,
                                           const ShadowTexture& shadow_texture, ClipOrigin clip_origin) {
    const CameraView& view = camera.view;
    const glm::dvec3& origin = camera.detail_view.origin;
    if (options.second_eye && !view.second_eye)
        return Error{"second_eye needs a camera that was culled with CameraView::second_eye set"};
    const auto [pose, previous] =
        options.second_eye && view.second_eye ? *view.second_eye : SecondEye{view.pose, view.previous};
    const glm::dmat4 matrix = view_projection(pose, origin);
    layout::DrawUniforms uniforms{};
    uniforms.view_projection = matrix;
    uniforms.previous_view_projection = previous ? view_projection(*previous, origin) : matrix;
    uniforms.eye = eye_of(matrix, view.depth);
    uniforms.jitter = {view.jitter[0], view.jitter[1]};
    uniforms.to_texture = {0.5, v_scale(clip_origin)};
    uniforms.pixel_size = pixel_size(matrix, view.viewport_height);
    std::ranges::copy(camera.surfaces, uniforms.surfaces);
    uniforms.stride = camera.stride();
    uniforms.alpha_to_coverage = options.alpha_to_coverage ? 1 : 0;
    if (options.pass != Pass::colour) return uniforms;
    if (Status status = write_lighting(uniforms, options.lighting); !status) return status.error();
    if (Status status = write_shadows(uniforms, options.shadows, shadow_texture, origin); !status)
        return status.error();
    return uniforms;
}

void bring_nearer(layout::DrawUniforms& uniforms) {
    // A share of the distance, or metres without perspective.
    constexpr float step = 0.002F;
    uniforms.view_projection[3].z += step * (uniforms.view_projection * uniforms.eye).z;
}

}  // namespace sward::gpu
