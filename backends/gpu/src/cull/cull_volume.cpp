#include "cull/cull_volume.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace sward::gpu {
namespace {

constexpr std::size_t side_planes = 4;
constexpr std::size_t near_plane_index = 5;

/// Room for jitter and for blades that are widened to whole pixels, in a viewport up to four times as high as wide.
double margin_of(const CameraView& view, const RenderSettings& settings) {
    return std::abs(view.jitter[0]) + std::abs(view.jitter[1]) + 8.0 * settings.min_blade_pixels / view.viewport_height;
}

/// Those of its near plane, then as many beyond any grass.
std::array<glm::dvec3, 8> corners_of(const glm::dmat4& matrix, const DepthConvention& depth, double margin) {
    constexpr double beyond_grass = 1e5;
    const glm::dmat4 inverse = glm::inverse(matrix);
    const auto point = [&](const glm::dvec2& place, double z) {
        const glm::dvec4 homogeneous = inverse * glm::dvec4(place, z, 1);
        return glm::dvec3(homogeneous) / homogeneous.w;
    };
    const double least = depth.zero_to_one ? 0 : -1;
    std::array<glm::dvec3, 8> corners{};
    for (std::size_t i = 0; i < 4; ++i) {
        const glm::dvec2 place = glm::dvec2(i % 2 == 0 ? -1 : 1, i < 2 ? -1 : 1) * (1 + margin);
        corners[i] = point(place, depth.reversed ? 1 : least);
        const glm::dvec3 along = glm::normalize(point(place, 0.5 * (least + 1)) - corners[i]);
        corners[i + 4] = depth.infinite ? corners[i] + along * beyond_grass : point(place, depth.reversed ? least : 1);
    }
    return corners;
}

/// How far a plane must move out to hold all the corners.
float shortfall(const glm::vec4& plane, std::span<const glm::dvec3> corners) {
    double most = 0;
    for (const glm::dvec3& corner : corners) most = std::max(most, -glm::dot(glm::dvec4(plane), glm::dvec4(corner, 1)));
    return static_cast<float>(most);
}

Planes seen_volume(const CameraView& view, const glm::dvec3& origin, double margin, bool has_near_plane) {
    const glm::dmat4 first = view_projection(view.pose, origin);
    Planes planes = frustum_planes(first, view.depth, margin, has_near_plane);
    if (!view.second_eye) return planes;

    // Each side takes the plane of whichever eye comes nearer to holding the other's frustum too.
    const glm::dmat4 second = view_projection(view.second_eye->pose, origin);
    const Planes others = frustum_planes(second, view.depth, margin, has_near_plane);
    const auto first_corners = corners_of(first, view.depth, margin);
    const auto second_corners = corners_of(second, view.depth, margin);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const float first_shift = shortfall(planes[i], second_corners);
        const float second_shift = shortfall(others[i], first_corners);
        if (second_shift < first_shift) planes[i] = others[i];
        planes[i].w += std::min(first_shift, second_shift);
    }
    return planes;
}

/// Sweeps the sides of `seen` towards the light, and writes the five planes at most that bound the result.
void sweep_to_light(const Planes& seen, const glm::vec4& light, float slack, std::span<glm::vec4> swept) {
    auto next = swept.begin();
    const auto add = [&](const glm::vec4& plane) {
        const float length = glm::length(glm::vec3(plane));
        if (length > 1e-4F && next != swept.end()) *next++ = plane / length + glm::vec4(0, 0, 0, slack);
    };
    for (std::size_t kept = 0; kept < side_planes; ++kept) {
        const float facing = glm::dot(seen[kept], light);
        if (facing < 0) continue;
        add(seen[kept]);
        // Where it meets a side that the light is outside of, a plane runs through their edge and the light.
        for (std::size_t other = 0; other < side_planes; ++other) {
            const float away = -glm::dot(seen[other], light);
            if (other / 2 != kept / 2 && away > 0) add(seen[kept] * away + seen[other] * facing);
        }
    }
}

}  // namespace

Planes cull_volume(const CulledCamera& camera, const RenderSettings& settings) {
    const CameraView& view = camera.view;
    const glm::dvec3& origin = camera.detail_view.origin;
    Planes planes = seen_volume(view, origin, margin_of(view, settings), !camera.casts_shadow);
    if (camera.casts_shadow && view.only_seen_shadows) {
        const glm::dmat4 light = view_projection(view.pose, origin);
        // A receiver's filter reads a few texels to each side.
        const double slack = view.depth.orthographic ? 4 * view_height(light) / view.viewport_height : 0;
        sweep_to_light(seen_volume(camera.parent_view, origin, margin_of(camera.parent_view, settings), true),
                       eye_of(light, view.depth), static_cast<float>(slack),
                       std::span(planes).subspan(near_plane_index));
    }
    if (!settings.cull) planes.fill(no_plane);
    return planes;
}

}  // namespace sward::gpu
