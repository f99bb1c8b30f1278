#include "draw/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "draw/vectors.hpp"

namespace sward::viewer {
namespace {

/// Metres from the camera at which each cascade ends. Hills cast their shadows through the ground maps instead.
/// They change in steps, since a cascade whose size kept changing would shimmer.
std::array<double, cascade_count> cascade_ends_for(double eye_height) {
    if (eye_height < 0.6) return {0.9, 6.0, 42.0};
    if (eye_height < 1.2) return {2.2, 9.5, 42.0};
    return {4.5, 14.0, 42.0};
}
/// How far towards the sun, outside a cascade, something may stand and still shade it.
constexpr double caster_reach = 25.0;

glm::dmat3 looking_along(const glm::dvec3& forward, const glm::dvec3& right) {
    return glm::transpose(glm::dmat3(right, glm::cross(right, forward), -forward));
}

/// Half the picture's width and height, one metre from the camera.
glm::dvec2 half_view(const FrameCamera& camera, FrameSize size) {
    const double half_height = std::tan(glm::radians(camera.fov) / 2.0);
    return {half_height * size.width / size.height, half_height};
}

}  // namespace

gl::CameraPose Pose::at(const Vec3d& camera) const {
    gl::CameraPose pose{camera};
    std::memcpy(pose.view.data(), &view, sizeof(view));
    std::memcpy(pose.projection.data(), &projection, sizeof(projection));
    return pose;
}

glm::dvec3 direction_of(double yaw, double pitch) {
    const double turn = glm::radians(yaw);
    const double rise = glm::radians(pitch);
    return {std::sin(turn) * std::cos(rise), std::sin(rise), -std::cos(turn) * std::cos(rise)};
}

Pose pose_of(const FrameCamera& camera, FrameSize size) {
    const glm::vec2 half = half_view(camera, size);
    glm::mat4 projection(0.0F);
    projection[0][0] = 1.0F / half.x;
    projection[1][1] = 1.0F / half.y;
    projection[2][3] = -1.0F;
    projection[3][2] = near_plane;
    return {glm::mat3(looking_along(direction_of(camera.yaw, camera.pitch), direction_of(camera.yaw + 90.0, 0.0))),
            projection};
}

glm::mat3 screen_to_ray(const Pose& pose) {
    const glm::mat3 axes = glm::transpose(glm::mat3(pose.view));
    return {axes[0] / pose.projection[0][0], axes[1] / pose.projection[1][1], -axes[2]};
}

std::array<Cascade, cascade_count> fit_cascades(const FrameCamera& camera, FrameSize size, const glm::vec3& to_sun,
                                                int texels, double eye_height) {
    const std::array<double, cascade_count> cascade_ends = cascade_ends_for(eye_height);
    const glm::dvec3 along = -glm::normalize(glm::dvec3(to_sun));
    const glm::dmat3 to_light = looking_along(along, glm::normalize(glm::cross(along, glm::dvec3(0.0, 1.0, 0.0))));
    const glm::dvec3 camera_in_light = to_light * to_glm(camera.position);
    // The sphere through the camera and the picture's corners, at a distance from the camera, holds all that is nearer.
    const double spread = glm::length(half_view(camera, size));
    const double cosine = 1.0 / std::sqrt(1.0 + spread * spread);
    const double centre_share = std::min(0.5 / cosine, cosine);
    const double radius_share = spread < 1.0 ? centre_share : spread * cosine;

    std::array<Cascade, cascade_count> cascades;
    for (std::size_t i = 0; i < cascades.size(); ++i) {
        const double radius = 1.05 * radius_share * cascade_ends[i];
        const double texel = 2.0 * radius / texels;
        const glm::dvec3 centre = to_light * direction_of(camera.yaw, camera.pitch) * (centre_share * cascade_ends[i]);
        const glm::dvec3 snapped = glm::round((camera_in_light + centre) / texel) * texel - camera_in_light;
        cascades[i] = {{glm::translate(glm::dmat4(1.0), -snapped) * glm::dmat4(to_light),
                        glm::orthoRH_ZO(-radius, radius, -radius, radius, radius, -radius - caster_reach)},
                       static_cast<float>(texel)};
    }
    return cascades;
}

}  // namespace sward::viewer
