#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "stage/stage.hpp"
#include "world/camera_path.hpp"

namespace sward::viewer {

struct FilmOptions {
    FrameSize size;
    std::uint32_t frames = 1;
    double fps = 30;
    double time = 0;               ///< of the first frame, on the clock of the wind and of regrowth
    bool strokes = false;          ///< whether the world's timed strokes are made
    std::span<const Vec2d> trail;  ///< along which a ball has rolled by the first frame
};

struct FilmedFrame {
    std::uint32_t index = 0;
    Camera camera;
    SettleEnd streaming = SettleEnd::settled;  ///< or over the budget
    Picture picture;
};

/// Draws frames along a path, each with all its grass, and hands them to `take`, whose refusal ends the shot. The wind
/// and the anti-aliasing carry on from one to the next as they do in the window.
Status film(Stage& stage, const CameraPath& path, const FilmOptions& options,
            const std::function<Status(FilmedFrame)>& take);

}  // namespace sward::viewer
