// Where the terrain's levels of detail lie around the eye. No GL here.
#pragma once

#include <cstdint>
#include <vector>

#include "draw/ground_source.hpp"
#include "sward/geometry.hpp"

namespace sward::viewer {

/// A half-open rectangle of one level's posts. Post (i, j) of level n is the ground's post (i, j) * 2^n.
struct PostRect {
    std::int64_t min_x = 0;
    std::int64_t min_z = 0;
    std::int64_t max_x = 0;
    std::int64_t max_z = 0;

    [[nodiscard]] int columns() const { return static_cast<int>(max_x - min_x); }
    [[nodiscard]] int rows() const { return static_cast<int>(max_z - min_z); }
    [[nodiscard]] bool empty() const { return max_x <= min_x || max_z <= min_z; }
    bool operator==(const PostRect&) const = default;
};

[[nodiscard]] PostRect intersect(const PostRect& a, const PostRect& b);
/// The parts of `a` outside `b`: at most four, none empty.
[[nodiscard]] std::vector<PostRect> subtract(const PostRect& a, const PostRect& b);

/// Nested squares around the eye, each with the same number of posts, twice as far apart as in the one inside it.
class Clipmap {
public:
    /// `size` is the posts along a side of each level's map: a power of two, at least 128.
    Clipmap(const GroundLayout& layout, int size);

    /// The levels between the ground's posts, of which there are `layout.fineness`. Their own layout counts those.
    [[nodiscard]] static Clipmap between_posts(GroundLayout layout, int size);

    void move_to(Vec2d eye);

    [[nodiscard]] const GroundLayout& layout() const { return layout_; }
    /// As in PostWindow.
    [[nodiscard]] int fineness() const { return fineness_; }
    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] int levels() const { return levels_; }
    /// Quads along a side of a block, the unit of drawing.
    [[nodiscard]] int block_size() const { return size_ / 32; }
    /// Every level is drawn to at least this many of its posts from the eye.
    [[nodiscard]] int reach() const { return 13 * block_size(); }
    /// Metres to which there is terrain on every side.
    [[nodiscard]] double horizon() const;

    /// The eye, in the finest level's posts.
    [[nodiscard]] Vec2d eye() const { return eye_; }
    /// From the eye to a post, in metres.
    [[nodiscard]] Vec2d offset_of(int level, std::int64_t post_x, std::int64_t post_z) const;

    /// The posts that a level's map covers, whether or not the ground reaches them.
    [[nodiscard]] PostRect window(int level) const;
    /// Those of them that are read: the ground's, and a border around it.
    [[nodiscard]] PostRect held(int level) const;
    /// The posts whose heights, normals or cover may change with the ground in `rect`.
    [[nodiscard]] PostRect touched(int level, const Rect& rect) const;
    /// The quads of each block that a level draws: its square, less the next finer level's.
    [[nodiscard]] std::vector<PostRect> blocks(int level) const;

private:
    [[nodiscard]] PostRect around_eye(int level, int snap, int half_size) const;
    [[nodiscard]] PostRect square(int level) const;
    [[nodiscard]] PostRect ground_quads(int level, int border) const;

    GroundLayout layout_;
    int size_;
    int levels_ = 1;
    int fineness_ = 0;
    Vec2d eye_;
};

}  // namespace sward::viewer
