#include "cull/detail_requests.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "cull/projection.hpp"
#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

/// A camera that asks for more than this is zoomed in, and can't afford it all round.
constexpr double modest_detail = 1.25;
/// A wider view turns through its whole width too quickly for a cone to save much.
constexpr double widest_cone = 80;
/// The cone reaches beyond the frustum's corners by this share of its angle.
constexpr double cone_margin = 0.15;

/// Of one camera between two updates. The oldest go first.
constexpr std::ptrdiff_t most_poses = 32;

constexpr double idle_seconds_allowed = 2;
/// A frame counts as this long at least if anything is culled in it, whatever the host's time does, and at most.
constexpr double shortest_frame = 1.0 / 60;
constexpr double longest_frame = 0.25;

/// Below this power, plants thin too slowly for a tier to hold fewer.
constexpr double least_power = 0.01;

Thinning thinning_of(const Look& look) {
    if (look.thinning < least_power) return {};
    // Plants are drawn, shrinking, up to the top of the band. The rest is for the shader's rounding.
    const double band = layout::thinning_band * 1.001;
    return {look.thin_distance * std::pow(band, 1.0 / look.thinning), look.thinning};
}

Vec3d plain(const glm::dvec3& v) { return {v.x, v.y, v.z}; }

}  // namespace

void DetailRequests::set_look(LookHandle handle, const Look& look) {
    const std::lock_guard lock(mutex_);
    thinning_[handle] = thinning_of(look);
}

void DetailRequests::remove_look(LookHandle handle) {
    const std::lock_guard lock(mutex_);
    thinning_.erase(handle);
}

void DetailRequests::set_settings(const RenderSettings& settings) {
    const std::lock_guard lock(mutex_);
    settings_ = settings;
}

void DetailRequests::note_cull(const std::shared_ptr<const void>& camera, const CameraView& view) {
    Viewpoint viewpoint{view.pose.position, detail_scale_of(view), {}};
    if (viewpoint.detail_scale > modest_detail && !view.depth.orthographic) {
        Cone cone = cone_around(view.pose);
        if (view.second_eye) {
            const Cone second = cone_around(view.second_eye->pose);
            const double cosine = std::clamp(glm::dot(to_glm(cone.axis), to_glm(second.axis)), -1.0, 1.0);
            cone.angle = std::max(cone.angle, second.angle + 2 * glm::degrees(std::acos(cosine)));
        }
        cone.angle *= 1 + cone_margin;
        if (cone.angle < widest_cone) viewpoint.cone = cone;
    }
    const std::lock_guard lock(mutex_);
    // Each pose takes the place of one from the last frame, so a tick in mid-frame still finds the rest.
    const auto is_ours = [&](const Request& other) { return other.camera.expired() || other.camera.lock() == camera; };
    auto place = std::ranges::find_if(
        requests_, [&](const Request& other) { return is_ours(other) && other.viewpoint == viewpoint; });
    if (place == requests_.end()) {
        place = std::ranges::find_if(requests_, [&](const Request& other) { return is_ours(other) && !other.fresh; });
    }
    if (place != requests_.end()) {
        *place = {camera, viewpoint};
        return;
    }
    if (std::ranges::count_if(requests_, is_ours) >= most_poses)
        requests_.erase(std::ranges::find_if(requests_, is_ours));
    requests_.push_back({camera, viewpoint});
}

void DetailRequests::advance(double elapsed) {
    const std::lock_guard lock(mutex_);
    const bool culled = std::ranges::any_of(requests_, &Request::fresh);
    const double seconds = std::clamp(elapsed, culled ? shortest_frame : 0, longest_frame);
    for (Request& request : requests_) {
        const auto replaces_it = [&](const Request& other) {
            return other.fresh && (request.camera.expired() || other.camera.lock() == request.camera.lock());
        };
        const bool replaced = !request.fresh && std::ranges::any_of(requests_, replaces_it);
        request.idle_seconds += replaced ? std::numeric_limits<double>::infinity() : seconds;
    }
    std::erase_if(requests_, [](const Request& request) { return request.idle_seconds > idle_seconds_allowed; });
    for (Request& request : requests_) request.fresh = false;
}

void DetailRequests::describe(std::span<const VarietyInfo> varieties, const RigidTransform& transform,
                              Detail& detail) const {
    const std::lock_guard lock(mutex_);
    if (!settings_.detail) return;
    detail.thinning.resize(varieties.size());
    for (std::size_t i = 0; i < varieties.size(); ++i) {
        const auto found = thinning_.find(varieties[i].look);
        detail.thinning[i] = found != thinning_.end() ? found->second : thinning_of({});
        detail.thinning[i].distance *= settings_.detail_scale;
    }
    for (const Request& request : requests_) {
        Viewpoint viewpoint = request.viewpoint;
        viewpoint.position = plain(transform.to_ground(to_glm(viewpoint.position)));
        if (viewpoint.cone != Cone{}) {
            viewpoint.cone.axis = plain(transform.turn_to_ground(to_glm(viewpoint.cone.axis)));
            detail.viewpoints.push_back({viewpoint.position, 1, {}});
        }
        detail.viewpoints.push_back(viewpoint);
    }
}

}  // namespace sward::gpu
