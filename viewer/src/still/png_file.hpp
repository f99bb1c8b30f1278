#pragma once

#include <filesystem>
#include <span>

#include "draw/frame_renderer.hpp"

namespace sward::viewer {

/// Refuses a path that `write_png` surely can't write, or that is one of `sources`, before time goes into a picture.
Status check_png_path(const std::filesystem::path& path, std::span<const std::filesystem::path> sources);

/// If it fails, whatever was at `path` stays.
Status write_png(const std::filesystem::path& path, const Picture& picture);

}  // namespace sward::viewer
