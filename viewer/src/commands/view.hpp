#pragma once

#include <filesystem>
#include <optional>

#include <sward/result.hpp>

#include "commands/picture_size.hpp"
#include "world/assignment.hpp"
#include "world/cameras.hpp"

namespace sward::viewer {

struct ViewOptions {
    std::filesystem::path world;  ///< empty for the procedural world
    Assignments settings;
    std::optional<PictureSize> size;
    std::optional<CameraChoice> camera;
    std::filesystem::path save_as;            ///< empty to choose from the world's name
    std::filesystem::path out = "sward.png";  ///< written instead when there is no display
    bool report = false;                      ///< print a line of JSON for each frame
    std::string preset;                       ///< empty for none
};

Status run_view(const ViewOptions& options);

}  // namespace sward::viewer
