// The values of flags, from text. An error gives the cause, and the caller adds the flag's name.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

#include <sward/geometry.hpp>
#include <sward/io/terrain_export.hpp>
#include <sward/result.hpp>

#include "commands/picture_size.hpp"
#include "commands/scatter.hpp"
#include "world/assignment.hpp"
#include "world/cameras.hpp"

namespace sward::viewer {

Result<Assignment> parse_assignment(std::string_view text);
Result<CameraChoice> parse_camera(std::string_view text);
Result<std::filesystem::path> parse_file_name(std::string_view text);
Result<double> parse_fps(std::string_view text);
Result<std::uint32_t> parse_frames(std::string_view text);
Result<io::HeightFormat> parse_height_format(std::string_view text);
Result<std::uint64_t> parse_length(std::string_view text);
Result<ScatterPath> parse_path(std::string_view text);
Result<Vec2d> parse_point(std::string_view text);
Result<Rect> parse_region(std::string_view text);
Result<double> parse_seconds(std::string_view text);
Result<std::array<Vec3d, 2>> parse_sight(std::string_view text);
Result<PictureSize> parse_size(std::string_view text);
Result<unsigned> parse_threads(std::string_view text);
Result<std::vector<Vec2d>> parse_trail(std::string_view text);

}  // namespace sward::viewer
