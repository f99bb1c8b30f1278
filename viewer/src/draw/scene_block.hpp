// What C++ and the viewer's GLSL both know. programs.cpp turns the constants into macros.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "draw/ground_source.hpp"
#include "sward/mesh.hpp"

namespace sward::viewer {

inline constexpr int cascade_count = 3;
inline constexpr int max_levels = 20;
inline constexpr int sphere_sides = 32;
inline constexpr int bake_group_size = 8;
inline constexpr float near_plane = 0.05F;
/// Stands for a height that isn't finite.
inline constexpr float no_height = -1e9F;
/// Metres after which the ground's detail and the clouds' shadows repeat.
inline constexpr float noise_period = 512.0F;
inline constexpr float cloud_period = 2600.0F;
inline constexpr float mist_period = 1400.0F;
/// Metres from the eye within which the mist's map has texels of one size. Beyond, they grow with the distance.
inline constexpr float mist_knee = 16.0F;
/// Repeats of a ground texture after which its shuffling repeats.
inline constexpr float shuffle_period = 32.0F;
inline constexpr int max_painted_layers = 64;

/// The slices of each level of the cover map.
namespace slice {
inline constexpr int colour = 0;  ///< The square root of the leaves' linear colour, and their thickness.
inline constexpr int habit = 1;   ///< How much it is a lawn, and its ground blend.
inline constexpr int bloom = 2;   ///< The square root of a FarBloom, so that filtering keeps its hue.
inline constexpr int shares = 3;  ///< From here on, how much shows of each of four painted layers.
}  // namespace slice

inline constexpr std::uint32_t scene_block_binding = 0;
inline constexpr std::uint32_t palette_block_binding = 1;

/// Texture units that stay bound for the whole frame. Units 0 and 1 are each pass's own.
namespace unit {
inline constexpr std::uint32_t noise = 2;
inline constexpr std::uint32_t heights = 3;
inline constexpr std::uint32_t relief = 4;
inline constexpr std::uint32_t cover = 5;
inline constexpr std::uint32_t holes = 6;
inline constexpr std::uint32_t cascades = 7;
inline constexpr std::uint32_t litter = 8;
inline constexpr std::uint32_t history = 9;
inline constexpr std::uint32_t motion = 10;
inline constexpr std::uint32_t thatch = 20;
inline constexpr std::uint32_t fine_cover = 21;
inline constexpr std::uint32_t colour_map = 22;
inline constexpr std::uint32_t tiles = 23;
inline constexpr std::uint32_t mist = 24;
}  // namespace unit

/// The twin of the block in scene.glsl, in its std140 layout.
struct SceneBlock {
    glm::mat4 view_projection;
    std::array<glm::mat4, cascade_count> cascades;
    glm::vec4 cascade_texels;  ///< Metres; 0 without shadows.
    std::array<float, 12> gusts;
    glm::vec3 sun_direction;
    float cloud_cover;
    Rgb sun_colour;
    float cloud_turn;
    Rgb sky_light;
    float cloud_shadow;
    Rgb bounce_light;
    float haze;  ///< Halvings of red light a metre.
    Rgb zenith;
    float grass_distance;
    Rgb horizon;
    float horizon_distance;
    Rgb sun_glow;
    float level_reach;       ///< A level is drawn to at least this many of its posts from the eye.
    glm::vec3 noise_origin;  ///< The eye, within noise_period.
    float last_level;
    glm::vec2 cloud_origin;
    glm::vec2 posts_per_metre;
    /// The eye's texture coordinates in each level, and how they change with each metre.
    std::array<glm::vec4, max_levels> level_origins;
    std::array<glm::vec4, max_fineness> fine_origins;
    glm::vec4 ground_bounds;  ///< The terrain's least and greatest x and z, from the eye.
    float fine_levels;
    float cover_slices;
    float eye_altitude;
    float thinness;  ///< The share of the grass that the settings leave out.
    glm::vec2 mist_origin;
    float mist;  ///< Halvings of light a metre; 0 for none.
    float mist_height;
    float mist_warp;  ///< The share of the radius of the mist's map for each doubling of the distance.
    float frost;
    float summer;  ///< 1 in summer, and 0 at frost.
    float padding;
};
static_assert(sizeof(SceneBlock) == 16 * (4 + 4 * cascade_count + 17 + max_levels + max_fineness));

}  // namespace sward::viewer
