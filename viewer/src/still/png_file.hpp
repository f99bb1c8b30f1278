#pragma once

#include <deque>
#include <filesystem>
#include <future>
#include <span>

#include "draw/frame_renderer.hpp"

namespace sward::viewer {

/// Refuses a path that `write_png` surely can't write, or that is one of `sources`, before time goes into a picture.
Status check_png_path(const std::filesystem::path& path, std::span<const std::filesystem::path> sources);

/// If it fails, whatever was at `path` stays.
Status write_png(const std::filesystem::path& path, const Picture& picture);

/// Writes pictures on other threads, and holds only a few at a time.
class PngWriter {
public:
    /// It may wait for an earlier picture, and returns that one's failure.
    Status add(std::filesystem::path path, Picture picture);
    /// Waits for all of them.
    Status finish() { return wait_until(0); }

private:
    Status wait_until(std::size_t left);

    std::deque<std::future<Status>> writing_;
};

}  // namespace sward::viewer
