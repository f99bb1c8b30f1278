#include "draw/clipmap.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "draw/scene_block.hpp"

namespace sward::viewer {
namespace {

/// Metres. The haze hides all that is further.
constexpr double least_horizon = 10'000.0;

std::int64_t floor_to_int(double value) {
    return static_cast<std::int64_t>(std::floor(std::clamp(value, -1e15, 1e15)));
}

}  // namespace

PostRect intersect(const PostRect& a, const PostRect& b) {
    return {std::max(a.min_x, b.min_x), std::max(a.min_z, b.min_z), std::min(a.max_x, b.max_x),
            std::min(a.max_z, b.max_z)};
}

std::vector<PostRect> subtract(const PostRect& a, const PostRect& b) {
    const PostRect both = intersect(a, b);
    std::vector<PostRect> parts = {a};
    if (!both.empty()) {
        parts = {{a.min_x, a.min_z, a.max_x, both.min_z},
                 {a.min_x, both.max_z, a.max_x, a.max_z},
                 {a.min_x, both.min_z, both.min_x, both.max_z},
                 {both.max_x, both.min_z, a.max_x, both.max_z}};
    }
    std::erase_if(parts, [](const PostRect& part) { return part.empty(); });
    return parts;
}

Clipmap::Clipmap(const GroundLayout& layout, int size) : layout_(layout), size_(size) {
    double wanted = least_horizon;
    if (layout.extent) {
        wanted = std::max(wanted, 2.0 * std::hypot(static_cast<double>(layout.extent->x) * layout.spacing_x,
                                                   static_cast<double>(layout.extent->z) * layout.spacing_z));
    }
    while (levels_ < max_levels && horizon() < wanted) ++levels_;
}

Clipmap Clipmap::between_posts(GroundLayout layout, int size) {
    const int fineness = std::exchange(layout.fineness, 0);
    layout.spacing_x = std::ldexp(layout.spacing_x, -fineness);
    layout.spacing_z = std::ldexp(layout.spacing_z, -fineness);
    if (layout.extent)
        layout.extent = {((layout.extent->x - 1) << fineness) + 1, ((layout.extent->z - 1) << fineness) + 1};
    Clipmap clipmap(layout, size);
    clipmap.levels_ = clipmap.fineness_ = fineness;
    return clipmap;
}

void Clipmap::move_to(Vec2d eye) {
    eye_ = {(eye.x - layout_.origin_x) / layout_.spacing_x, (eye.z - layout_.origin_z) / layout_.spacing_z};
}

double Clipmap::horizon() const {
    return std::ldexp(reach() * std::min(layout_.spacing_x, layout_.spacing_z), levels_ - 1);
}

Vec2d Clipmap::offset_of(int level, std::int64_t post_x, std::int64_t post_z) const {
    return {(static_cast<double>(post_x << level) - eye_.x) * layout_.spacing_x,
            (static_cast<double>(post_z << level) - eye_.z) * layout_.spacing_z};
}

PostRect Clipmap::around_eye(int level, int snap, int half_size) const {
    const std::int64_t x = floor_to_int(std::ldexp(eye_.x, -level) / snap + 0.5) * snap;
    const std::int64_t z = floor_to_int(std::ldexp(eye_.z, -level) / snap + 0.5) * snap;
    return {x - half_size, z - half_size, x + half_size, z + half_size};
}

// The square moves two blocks at a time, so that its edge lies between blocks of the next level. The window moves in
// smaller steps, which spreads the cost of filling it, and is wide enough to hold the square wherever that is.
PostRect Clipmap::square(int level) const { return around_eye(level, 2 * block_size(), reach() + block_size()); }

PostRect Clipmap::window(int level) const { return around_eye(level, block_size() / 2, size_ / 2); }

PostRect Clipmap::ground_quads(int level, int border) const {
    if (!layout_.extent) return {INT64_MIN, INT64_MIN, INT64_MAX, INT64_MAX};
    return {-border, -border, ((layout_.extent->x - 2) >> level) + 1 + border,
            ((layout_.extent->z - 2) >> level) + 1 + border};
}

PostRect Clipmap::held(int level) const { return intersect(window(level), ground_quads(level, 3)); }

PostRect Clipmap::touched(int level, const Rect& rect) const {
    const auto along_x = [&](double x) { return std::ldexp((x - layout_.origin_x) / layout_.spacing_x, -level); };
    const auto along_z = [&](double z) { return std::ldexp((z - layout_.origin_z) / layout_.spacing_z, -level); };
    // Beyond the ground's edge its last posts repeat, so a change to those reaches across the border.
    const std::int64_t margin = layout_.extent ? 4 : 1;
    return intersect(held(level),
                     {floor_to_int(along_x(rect.min.x)) - margin, floor_to_int(along_z(rect.min.z)) - margin,
                      floor_to_int(along_x(rect.max.x)) + margin + 2, floor_to_int(along_z(rect.max.z)) + margin + 2});
}

std::vector<PostRect> Clipmap::blocks(int level) const {
    const PostRect outer = square(level);
    const PostRect finer = level > 0 ? square(level - 1) : PostRect{};
    const PostRect inner{finer.min_x / 2, finer.min_z / 2, finer.max_x / 2, finer.max_z / 2};
    const PostRect ground = ground_quads(level, 0);
    std::vector<PostRect> blocks;
    for (std::int64_t z = outer.min_z; z < outer.max_z; z += block_size()) {
        for (std::int64_t x = outer.min_x; x < outer.max_x; x += block_size()) {
            const PostRect block{x, z, x + block_size(), z + block_size()};
            if (intersect(block, inner).empty() && !intersect(block, ground).empty()) blocks.push_back(block);
        }
    }
    return blocks;
}

}  // namespace sward::viewer
