#pragma once

#include <optional>

#include "stage/settings.hpp"
#include "window/input.hpp"
#include "world/camera_path.hpp"

namespace sward::viewer {

/// The window's camera and its second view. The user steers the camera, or a preview flies it along a path.
class CameraRig {
public:
    explicit CameraRig(const Camera& home) : home_(home), camera_(home), second_(home), last_position_(home.position) {}

    const Camera& camera() const { return camera_; }
    const Camera& second() const { return second_; }
    /// Of the camera, before the latest `move`.
    const Vec3d& last_position() const { return last_position_; }

    /// Both stop a preview.
    void go_to(const Camera& camera);
    void go_home() { go_to(home_); }
    void place_second(const Camera& camera) { second_ = camera; }
    void swap();

    void start_preview(CameraPath path, double seconds);
    void stop_preview() { preview_.reset(); }
    bool previewing() const { return preview_.has_value(); }

    /// Steering stops a preview. Returns the field of view, if a preview placed the camera.
    std::optional<double> move(const Input& input, const ViewSettings& view, const Ground& ground, double seconds);

private:
    struct Preview {
        CameraPath path;
        double length = 1;  ///< seconds
        double elapsed = 0;
    };

    Camera home_;
    Camera camera_;
    Camera second_;
    Vec3d last_position_;
    std::optional<Preview> preview_;
};

}  // namespace sward::viewer
