#pragma once

#include <cmath>
#include <cstdlib>

#include "draw/frame_renderer.hpp"

namespace sward::viewer {

/// Counts the pixels for which `matches(red, green, blue)` holds.
template <class Matches>
int count_pixels(const Picture& picture, Matches matches) {
    int count = 0;
    for (std::size_t i = 0; i < picture.pixels.size(); i += 3) {
        count += matches(picture.pixels[i], picture.pixels[i + 1], picture.pixels[i + 2]) ? 1 : 0;
    }
    return count;
}

/// Counts the pixels that differ visibly. The pictures are of one size.
inline int count_changes(const Picture& a, const Picture& b) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); i += 3) {
        const auto change = [&](std::size_t channel) {
            return std::abs(a.pixels[i + channel] - b.pixels[i + channel]);
        };
        count += change(0) + change(1) + change(2) > 12 ? 1 : 0;
    }
    return count;
}

/// Summed over every channel of every pixel. The pictures are of one size.
inline double squared_error(const Picture& a, const Picture& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) sum += std::pow(a.pixels[i] - b.pixels[i], 2);
    return sum;
}

/// No ground, sky or grass has this colour, so a marker can be counted wherever it shows.
inline constexpr Rgb marker_colour{1.0F, 0.0F, 1.0F};
inline bool is_marker(int red, int green, int blue) { return red > green + 30 && blue > green + 30; }

/// Quick to draw, and with nothing that spreads one pixel's colour to the next.
inline DrawSettings plain_settings() {
    DrawSettings settings = cheap_draw_settings();
    settings.look = Daylight::noon;
    settings.resolution = 1;
    settings.haze = 0;
    settings.mist = 0;
    return settings;
}

}  // namespace sward::viewer
