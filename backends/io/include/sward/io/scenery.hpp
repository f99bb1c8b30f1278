// What a world file says of the ground's colours and of the light. The viewer draws them; a host may, or may pass
// over them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "sward/geometry.hpp"
#include "sward/io/image_options.hpp"
#include "sward/mesh.hpp"

namespace sward::io {

struct GroundImage {
    std::filesystem::path path;
    ImageOptions image = {};
    /// sRGB, with any flip done. Null until the world is loaded.
    std::shared_ptr<const MeshTexture> pixels = {};
    bool operator==(const GroundImage&) const = default;
};

/// A colour, a texture that repeats, or their product.
struct GroundMaterial {
    std::optional<Rgb> colour = {};  ///< Linear.
    std::optional<GroundImage> texture = {};
    double texture_size = 2;  ///< Metres across one repeat. Its other side follows the image's.
    bool shuffle = true;      ///< Shifts the texture from place to place, so that it shows no grid.
    bool operator==(const GroundMaterial&) const = default;
};

struct ColourMap {
    GroundImage image;                ///< Its first row has the lowest z, and its alpha says how far it applies.
    std::optional<Rect> region = {};  ///< None: the whole terrain.
    bool operator==(const ColourMap&) const = default;
};

/// From the bottom up: the base, the map, and the layers in the order of the description's.
struct GroundColours {
    std::optional<GroundMaterial> base;
    std::optional<ColourMap> map;
    std::map<std::string, GroundMaterial> layers;  ///< By the layer's name.
    bool operator==(const GroundColours&) const = default;
};

enum class Daylight : std::uint8_t { morning, noon, afternoon, golden_hour, overcast };

/// Angles are degrees, and an azimuth turns as a camera's yaw does.
struct Light {
    Daylight look = Daylight::afternoon;
    std::optional<float> sun_azimuth = {};    ///< None: the look's.
    std::optional<float> sun_elevation = {};  ///< None: the look's.
    float sun_turn = 0;                       ///< Added to the azimuth.
    float exposure = 0;                       ///< Stops added to the look's.
    float haze = 1;                           ///< Multiplies the look's.
    float mist = 1;                           ///< Multiplies the look's.
    float mist_height = 5;                    ///< Metres in which the mist thins to a half.
    bool operator==(const Light&) const = default;
};

}  // namespace sward::io
