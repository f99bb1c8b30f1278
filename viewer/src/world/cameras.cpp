#include "world/cameras.hpp"

#include <algorithm>
#include <cmath>

#include <sward/io/limits.hpp>

namespace sward::viewer {
namespace {

/// Metres. A higher camera is an aerial one, which the ground right under it says nothing about.
constexpr double near_the_ground = 10;

bool has_camera(const io::Shot& shot, const std::string& name) {
    return std::ranges::count(shot.cameras, name, &io::NamedCamera::name) > 0;
}

/// So that a saved camera can be read.
double to_three_places(double value) { return std::round(1000 * value) / 1000; }

}  // namespace

Result<io::NamedCamera> find_camera(const io::Shot& shot, const CameraChoice& choice) {
    const auto* name = std::get_if<std::string>(&choice);
    if (name == nullptr) return std::get<io::NamedCamera>(choice);
    std::string known;
    for (const io::NamedCamera& camera : shot.cameras) {
        if (camera.name == *name) return camera;
        known += (known.empty() ? "'" : ", '") + camera.name + "'";
    }
    return Error{"--camera: '" + *name + "' is neither X,Y,Z,YAW,PITCH nor a camera of the world, which has " +
                 (known.empty() ? "none" : known)};
}

Viewpoint viewpoint_of(const io::NamedCamera& camera, const Ground& ground, double fov) {
    Vec3d position = camera.position;
    if (camera.above_ground) position.y += ground.height_at(plan_of(position));
    return {{position, std::fmod(camera.yaw, 360), camera.pitch}, camera.fov.value_or(fov)};
}

void move_camera(io::NamedCamera& camera, const Viewpoint& to, const Ground& ground) {
    const Vec3d& eye = to.camera.position;
    const double clearance = eye.y - ground.height_at(plan_of(eye));
    camera.above_ground = std::abs(clearance) < near_the_ground;
    camera.position = {to_three_places(eye.x), to_three_places(camera.above_ground ? clearance : eye.y),
                       to_three_places(eye.z)};
    camera.yaw = to_three_places(to.camera.yaw);
    camera.pitch = to_three_places(to.camera.pitch);
    camera.fov = to_three_places(to.fov);
}

Status add_camera(io::Shot& shot, const Viewpoint& at, const Ground& ground) {
    if (shot.cameras.size() >= limits::max_cameras)
        return Error{"a world can have " + std::to_string(limits::max_cameras) + " cameras at most"};
    std::size_t number = shot.cameras.size() + 1;
    while (has_camera(shot, "camera-" + std::to_string(number))) ++number;
    shot.cameras.push_back({.name = "camera-" + std::to_string(number)});
    move_camera(shot.cameras.back(), at, ground);
    return {};
}

Status rename_camera(io::Shot& shot, std::size_t index, const std::string& name) {
    if (name.empty()) return Error{"a name can't be empty"};
    if (name.find(',') != std::string::npos) return Error{"a camera's name can't have a comma"};
    if (name.size() > limits::max_name_bytes)
        return Error{"a name can be " + std::to_string(limits::max_name_bytes) + " bytes long at most"};
    if (has_camera(shot, name)) return Error{"the name '" + name + "' is taken"};
    shot.cameras[index].name = name;
    return {};
}

}  // namespace sward::viewer
