#include "tools/camera_rig.hpp"

#include <algorithm>
#include <utility>

#include "world/motion.hpp"

namespace sward::viewer {
namespace {

constexpr double turn_speed = 70;  ///< degrees a second, on the arrow keys
constexpr double sprint = 4;

}  // namespace

void CameraRig::go_to(const Camera& camera) {
    preview_.reset();
    camera_ = camera;
}

void CameraRig::swap() { go_to(std::exchange(second_, camera_)); }

void CameraRig::start_preview(CameraPath path, double seconds) { preview_ = Preview{std::move(path), seconds}; }

std::optional<double> CameraRig::move(const Input& input, const ViewSettings& view, const Ground& ground,
                                      double seconds) {
    last_position_ = camera_.position;
    const double steering[] = {input.forward, input.right,  input.up,    input.turn,
                               input.tilt,    input.drag_x, input.drag_y};
    const bool steers = std::ranges::any_of(steering, [](double amount) { return amount != 0; });
    if (steers) preview_.reset();
    if (preview_) {
        preview_->elapsed += seconds;
        const Viewpoint now = preview_->path.at(preview_->elapsed / preview_->length, ground);
        if (preview_->elapsed >= preview_->length) preview_.reset();
        camera_ = now.camera;
        return now.fov;
    }
    // A camera that is placed lower than flight goes stays there until it is moved.
    if (!steers && !view.walk && camera_.position.y > ground.height_at(plan_of(camera_.position))) return std::nullopt;
    camera_ = steer(camera_,
                    {.forward = input.forward,
                     .right = input.right,
                     .up = input.up,
                     .turn = (input.turn * turn_speed * seconds + input.drag_x * view.mouse_speed) / view.zoom(),
                     .tilt = (input.tilt * turn_speed * seconds - input.drag_y * view.mouse_speed) / view.zoom(),
                     .speed = (view.walk ? view.walk_speed : view.fly_speed) * (input.fast ? sprint : 1),
                     .walking = view.walk},
                    ground, seconds);
    return std::nullopt;
}

}  // namespace sward::viewer
