#include "cli/values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

namespace sward::viewer {
namespace {

constexpr unsigned max_threads = 1024;
/// About 300 years. Beyond it a double no longer tells one frame's wind from the next.
constexpr double max_seconds = 1e10;

std::string_view trimmed(std::string_view text) {
    const auto first = text.find_first_not_of(" \t");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

Error refuse(std::string_view text, const std::string& cause) { return {"'" + std::string(text) + "' " + cause}; }

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

template <class Number, std::size_t Count>
std::optional<std::array<Number, Count>> parse_list(std::string_view text, std::string_view separators) {
    std::array<Number, Count> values{};
    for (std::size_t i = 0; i < Count; ++i) {
        const auto end = text.find_first_of(separators);
        const auto value = parse_number<Number>(text.substr(0, end));
        if (!value || (end == std::string_view::npos) != (i + 1 == Count)) return std::nullopt;
        values[i] = *value;
        text.remove_prefix(end + 1);
    }
    return values;
}

bool in_range(double coordinate) { return std::abs(coordinate) <= limits::max_coordinate; }

}  // namespace

Result<Assignment> parse_assignment(std::string_view text) {
    const auto equals = text.find('=');
    if (equals == std::string_view::npos || trimmed(text.substr(0, equals)).empty()) {
        return refuse(text, "is not name=value");
    }
    return Assignment{std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
}

Result<CameraChoice> parse_camera(std::string_view text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) return CameraChoice(std::string(text));
    constexpr std::string_view ground = "ground";
    const std::string_view rest = trimmed(text.substr(comma + 1));
    const bool above_ground = rest.starts_with(ground);
    const std::string_view height = above_ground ? trimmed(rest.substr(ground.size())) : rest;
    const auto values = parse_list<double, 5>(std::string(text.substr(0, comma + 1)).append(height), ",");
    const bool has_sign = height.starts_with('+') || height.starts_with('-');
    if (!values || (above_ground && !has_sign))
        return refuse(text, "is not five finite numbers, X,Y,Z,YAW,PITCH, of which Y may be ground+METRES");
    const auto [x, y, z, yaw, pitch] = *values;
    if (!in_range(x) || !in_range(y) || !in_range(z)) return refuse(text, "is over 1,000 km from the origin");
    if (std::abs(pitch) > 90) return refuse(text, "has a pitch outside -90 to 90 degrees");
    return CameraChoice(
        io::NamedCamera{.position = {x, y, z}, .above_ground = above_ground, .yaw = yaw, .pitch = pitch});
}

Result<std::filesystem::path> parse_file_name(std::string_view text) {
    if (text.empty()) return Error{"the file name is empty"};
    return std::filesystem::path(text);
}

Result<ScatterPath> parse_path(std::string_view text) {
    if (text == "reference") return ScatterPath::reference;
    if (text == "simd") return ScatterPath::simd;
    if (text == "gl") return ScatterPath::gl;
    if (text == "vulkan") return ScatterPath::vulkan;
    return refuse(text, "is not one of reference, simd, gl and vulkan");
}

Result<io::HeightFormat> parse_height_format(std::string_view text) {
    using enum io::HeightFormat;
    for (const auto& [name, format] : {std::pair{"tif", tif}, {"exr", exr}, {"r32", r32}, {"png", png}, {"r16", r16}}) {
        if (text == name) return format;
    }
    return refuse(text, "is not one of tif, exr, r32, png and r16");
}

Result<Vec2d> parse_point(std::string_view text) {
    const auto values = parse_list<double, 2>(text, ",");
    if (!values) return refuse(text, "is not two finite numbers, X,Z");
    if (!std::all_of(values->begin(), values->end(), in_range)) return refuse(text, "is over 1,000 km from the origin");
    return Vec2d{(*values)[0], (*values)[1]};
}

Result<std::array<Vec3d, 2>> parse_sight(std::string_view text) {
    const auto values = parse_list<double, 6>(text, ",");
    if (!values) return refuse(text, "is not six finite numbers, X,Y,Z,X,Y,Z");
    if (!std::all_of(values->begin(), values->end(), in_range)) return refuse(text, "is over 1,000 km from the origin");
    const auto [x0, y0, z0, x1, y1, z1] = *values;
    return std::array{Vec3d{x0, y0, z0}, Vec3d{x1, y1, z1}};
}

Result<Rect> parse_region(std::string_view text) {
    const auto values = parse_list<double, 4>(text, ",");
    if (!values) return refuse(text, "is not four finite numbers, X0,Z0,X1,Z1");
    if (!std::all_of(values->begin(), values->end(), in_range)) {
        return refuse(text, "reaches over 1,000 km from the origin");
    }
    const auto [x0, z0, x1, z1] = *values;
    if (x1 <= x0 || z1 <= z0) return refuse(text, "is empty: X1 must be above X0, and Z1 above Z0");
    return Rect{{x0, z0}, {x1, z1}};
}

Result<std::vector<Vec2d>> parse_trail(std::string_view text) {
    std::vector<Vec2d> points;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', std::min(text.find(',', start), text.size()) + 1), text.size());
        const auto point = parse_list<double, 2>(text.substr(start, end - start), ",");
        if (!point) return refuse(text, "is not pairs of finite numbers, X,Z,X,Z,...");
        if (!std::all_of(point->begin(), point->end(), in_range))
            return refuse(text, "is over 1,000 km from the origin");
        points.push_back({(*point)[0], (*point)[1]});
        start = end + 1;
    }
    return points;
}

Result<double> parse_seconds(std::string_view text) {
    const auto seconds = parse_number<double>(text);
    if (!seconds || *seconds < 0 || *seconds > max_seconds) return refuse(text, "is not seconds from 0 to 1e10");
    return *seconds;
}

Result<PictureSize> parse_size(std::string_view text) {
    const auto sides = parse_list<int, 2>(text, "xX");
    if (!sides) return refuse(text, "is not WIDTHxHEIGHT in pixels, such as 1920x1080");
    const auto [width, height] = *sides;
    if (std::min(width, height) < 1 || std::max(width, height) > PictureSize::largest_side) {
        return refuse(text, "has a side outside 1 to " + std::to_string(PictureSize::largest_side));
    }
    return PictureSize{width, height};
}

Result<double> parse_fps(std::string_view text) {
    const auto fps = parse_number<double>(text);
    if (!fps || *fps < 0.001 || *fps > 1000) return refuse(text, "is not frames a second from 0.001 to 1,000");
    return *fps;
}

Result<std::uint32_t> parse_frames(std::string_view text) {
    const auto frames = parse_number<std::uint32_t>(text);
    if (!frames || *frames < 1 || *frames > 1'000'000) return refuse(text, "is not a whole number from 1 to 1,000,000");
    return *frames;
}

Result<std::uint64_t> parse_length(std::string_view text) {
    const auto length = parse_number<std::uint32_t>(text);
    if (!length || *length < 1) return refuse(text, "is not a whole number from 1 to 4,294,967,295");
    return *length;
}

Result<unsigned> parse_threads(std::string_view text) {
    const auto threads = parse_number<unsigned>(text);
    if (!threads || *threads < 1 || *threads > max_threads) {
        return refuse(text, "is not a whole number from 1 to " + std::to_string(max_threads));
    }
    return *threads;
}

}  // namespace sward::viewer
