// A world's named cameras: finding the one that is asked for, and changing the list.
#pragma once

#include <cstddef>
#include <string>
#include <variant>

#include <sward/io/description.hpp>
#include <sward/result.hpp>

#include "world/camera.hpp"
#include "world/ground.hpp"

namespace sward::viewer {

/// What `--camera` asks for: a place, or the name of one of the world's cameras.
using CameraChoice = std::variant<io::NamedCamera, std::string>;

/// A camera with its lens.
struct Viewpoint {
    Camera camera;
    double fov = 55;  ///< degrees
};

Result<io::NamedCamera> find_camera(const io::Shot& shot, const CameraChoice& choice);
/// `fov` is for one that has none of its own.
Viewpoint viewpoint_of(const io::NamedCamera& camera, const Ground& ground, double fov);

/// Puts it at a viewpoint. One that is near the ground takes its height from it, and so stays clear of sculpting.
void move_camera(io::NamedCamera& camera, const Viewpoint& to, const Ground& ground);
/// At the end of the list, under a name that is free.
Status add_camera(io::Shot& shot, const Viewpoint& at, const Ground& ground);
Status rename_camera(io::Shot& shot, std::size_t index, const std::string& name);

}  // namespace sward::viewer
