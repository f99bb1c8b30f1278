#include "cull/projection.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "support/to_glm.hpp"
#include "sward/look.hpp"

namespace sward::gpu {

Status validate(const CameraPose& pose, const DepthConvention& depth, const char* name) {
    const auto refusal = [&](const char* cause) { return Error{std::string(name) + cause}; };
    if (!is_finite(to_glm(pose.position))) return refusal(".position is not finite");
    if (!can_divide_by(glm::determinant(to_glm(pose.view)))) return refusal(".view is not finite or has no inverse");
    const Matrix& projection = pose.projection;
    if (!can_divide_by(glm::determinant(to_glm(projection)))) {
        return refusal(".projection is not finite or has no inverse");
    }
    const bool orthographic = projection[3] == 0 && projection[7] == 0 && projection[11] == 0;
    if (orthographic == depth.orthographic) return {};
    return refusal(orthographic ? ".projection is orthographic, but depth.orthographic is not set"
                                : ".projection has perspective, but depth.orthographic is set");
}

Status validate(const CameraView& view) {
    Status status = validate(view.pose, view.depth, "pose");
    if (status && view.previous) status = validate(*view.previous, view.depth, "previous");
    if (const std::optional<SecondEye>& second = view.second_eye; status && second) {
        if (second->previous.has_value() != view.previous.has_value())
            return Error{"second_eye.previous must be given if and only if previous is"};
        if (view.occluders.texture != 0)
            return Error{"occluders hide plants from one eye only, so they can't go with second_eye"};
        status = validate(second->pose, view.depth, "second_eye.pose");
        if (status && second->previous) status = validate(*second->previous, view.depth, "second_eye.previous");
    }
    if (status) status = detail::check_range("jitter[0]", view.jitter[0], -1, 1);
    if (status) status = detail::check_range("jitter[1]", view.jitter[1], -1, 1);
    if (status) status = detail::check_range("viewport_height", static_cast<float>(view.viewport_height), 1, 65536);
    if (status) status = detail::check_range("distance_scale", view.distance_scale, 1e-3F, 1e3F);
    if (status) status = detail::check_range("detail_scale", view.detail_scale, 1e-3F, 1e3F);
    return status;
}

glm::dmat4 view_projection(const CameraPose& pose, const glm::dvec3& origin) {
    glm::dmat4 translation(1);
    translation[3] = glm::dvec4(origin - to_glm(pose.position), 1);
    return to_glm(pose.projection) * to_glm(pose.view) * translation;
}

Planes frustum_planes(const glm::dmat4& matrix, const DepthConvention& depth, double margin, bool has_near_plane) {
    const glm::dmat4 rows = glm::transpose(matrix);
    const auto plane = [](const glm::dvec4& equation) {
        const double length = glm::length(glm::dvec3(equation));
        return length > 1e-12 ? glm::vec4(equation / length) : no_plane;
    };
    const glm::dvec4 w = rows[3] * (1 + margin);
    const glm::vec4 least_depth = plane(depth.zero_to_one ? rows[2] : rows[3] + rows[2]);
    const glm::vec4 greatest_depth = plane(rows[3] - rows[2]);
    const glm::vec4 near_plane = depth.reversed ? greatest_depth : least_depth;
    const glm::vec4 far_plane = depth.reversed ? least_depth : greatest_depth;
    Planes planes{plane(w + rows[0]),
                  plane(w - rows[0]),
                  plane(w + rows[1]),
                  plane(w - rows[1]),
                  depth.infinite ? no_plane : far_plane,
                  has_near_plane ? near_plane : no_plane};
    std::fill(planes.begin() + 6, planes.end(), no_plane);
    return planes;
}

glm::vec4 eye_of(const glm::dmat4& matrix, const DepthConvention& depth) {
    // The one point at which clip x, y and w are all 0.
    const glm::dvec4 eye = glm::inverse(matrix) * glm::dvec4(0, 0, depth.reversed ? 1 : -1, 0);
    return depth.orthographic ? glm::dvec4(glm::normalize(glm::dvec3(eye)), 0) : eye / eye.w;
}

float detail_scale_of(const CameraView& view) {
    constexpr double rows = 1080;
    double pixels = 1;
    if (!view.depth.orthographic) {
        // The part of clip y that is across the axis, so that neither the host's units nor an off-centre view matter.
        const glm::dmat4 clip = glm::transpose(to_glm(view.pose.projection) * to_glm(view.pose.view));
        const glm::dvec3 axis(clip[3]);
        const double cotangent = glm::length(glm::cross(glm::dvec3(clip[1]), axis)) / glm::dot(axis, axis);
        pixels = std::min<double>(view.viewport_height, rows) / rows * std::tan(glm::radians(27.5)) * cotangent;
    }
    const double own = view.detail_scale;
    return static_cast<float>(std::clamp(own > 1 ? std::max(pixels, own) : pixels * own, 1e-6, 1e6));
}

Cone cone_around(const CameraPose& pose) {
    const glm::dmat4 clip = glm::transpose(to_glm(pose.projection) * to_glm(pose.view));
    const glm::dmat3 to_ray = glm::inverse(glm::transpose(glm::dmat3(clip[0], clip[1], clip[3])));
    const glm::dvec3 axis = glm::normalize(to_ray[2]);
    double cosine = 1;
    for (const double x : {-1, 1}) {
        for (const double y : {-1, 1})
            cosine = std::min(cosine, glm::dot(axis, glm::normalize(to_ray * glm::dvec3(x, y, 1))));
    }
    if (!is_finite(axis)) return {};
    return {{axis.x, axis.y, axis.z}, std::max(2 * glm::degrees(std::acos(std::max(cosine, -1.0))), 1e-3)};
}

double view_height(const glm::dmat4& matrix) { return 2 / glm::length(glm::dvec3(glm::transpose(matrix)[1])); }

glm::dvec4 pixel_size(const glm::dmat4& matrix, std::uint32_t viewport_height) {
    return glm::transpose(matrix)[3] * (view_height(matrix) / viewport_height);
}

}  // namespace sward::gpu
