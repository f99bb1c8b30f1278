#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <sward/result.hpp>

#include "commands/picture_size.hpp"
#include "world/assignment.hpp"
#include "world/cameras.hpp"

namespace sward::viewer {

struct RenderOptions {
    std::filesystem::path world;  ///< empty for the procedural world
    Assignments settings;
    std::filesystem::path out;
    PictureSize size;
    std::vector<CameraChoice> cameras;
    double time = 0;                           ///< seconds
    std::vector<Vec2d> trail;                  ///< along which a ball has just rolled
    std::string preset;                        ///< empty for none
    std::optional<std::uint32_t> frames = {};  ///< of a shot; none for a still
    std::optional<double> fps = {};
};

Status run_render(const RenderOptions& options);

}  // namespace sward::viewer
