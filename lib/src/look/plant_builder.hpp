// The few shapes that the built-in plants are made of. Metres, degrees and linear colours.
#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <span>

#include "look/small_vectors.hpp"
#include "sward/hash.hpp"
#include "sward/mesh.hpp"

namespace sward::detail {

/// Repeatable draws. Take one to a statement or to a member in braces, whose order is fixed.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : seed_(mix64(seed + 1)) {}

    float operator()(float low, float high) {
        return blend(low, high, static_cast<float>(mix64(seed_ + ++draws_) >> 40U) / 16777216.0F);
    }
    /// Those of one organ. They don't depend on what was drawn before, so every level of detail gets the same.
    [[nodiscard]] Dice of(int organ) const { return Dice(seed_ + 1000 * static_cast<std::uint64_t>(organ + 1)); }

private:
    std::uint64_t seed_;
    std::uint64_t draws_ = 0;
};

inline float share(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }
/// The heading of the nth leaf or branch around a stem.
inline float spiral(int nth) { return 137.5F * static_cast<float>(nth); }

/// The curve of a stem, a branch or a midrib. `t` runs from 0 to 1.
struct Arc {
    Float3 start;
    float length = 1;
    float heading = 0;   ///< About +y.
    float tilt = 0;      ///< From straight up, at the start.
    float bend = 0;      ///< Further tilt by the end.
    float lateness = 1;  ///< 1 bends evenly, and more keeps the bend for the end.
    float twist = 0;     ///< Further heading by the end.

    [[nodiscard]] Float3 at(float t) const;
    [[nodiscard]] Float3 direction(float t) const;
    /// A direction across it, `degrees` around from the level one.
    [[nodiscard]] Float3 across(float t, float degrees = 0) const;
    /// The arc that carries on from the end of this one.
    [[nodiscard]] Arc continued(float further, float further_bend = 0) const;
};

/// A plant's materials, in their order. `head` and `picture` have the tissue of its heads.
enum class Stuff : std::uint8_t { solid, leaf, head, picture };

struct Shades {
    Float3 base{1, 1, 1};
    Float3 tip{1, 1, 1};

    [[nodiscard]] Float3 at(float t) const { return blend(base, tip, t); }
    friend Shades operator*(const Shades& shades, float by) { return {shades.base * by, shades.tip * by}; }
};

/// With a width of 0 at one end, it comes to a point there.
struct Strip {
    float width = 0.01F;
    float tip_width = 0.01F;
    Shades shades;
    int segments = 1;
};

struct Ring {
    float t = 0;
    float radius = 0;
    Float3 colour;
};

struct Leaf {
    float width = 0.02F;
    Shades shades;
    int rows = 3;  ///< With 1 it is a triangle, and with over 2 it is folded along its midrib.
};

/// One of those around the end of a stem.
struct Petal {
    float turn = 0;  ///< About the stem.
    float span = 90;
    float tip_span = 90;
    float length = 0.03F;  ///< Out from the stem.
    float depth = 0;       ///< How far it rises along the stem.
    float droop = 0;       ///< How far its tip falls back.
    float ruffle = 0;
    Shades shades;
    int rows = 1;
    int columns = 1;
};

/// A flat shape that faces the eye. It stands for something round, or for what is too far to need more.
struct Spot {
    Float3 centre;
    Float3 axis{0, 1, 0};
    float width = 0.05F;
    float length = 0.05F;
    Shades shades;
};
enum class SpotShape : std::uint8_t { peak, wedge, diamond, square };

/// One variant of a plant at one level of detail.
class Shoot {
public:
    Shoot(int detail_level, std::uint32_t variant) : level_(detail_level), variant_(variant) {}

    [[nodiscard]] int level() const { return level_; }
    [[nodiscard]] std::uint32_t variant() const { return variant_; }
    template <class T>
    [[nodiscard]] T by_level(T finest, T fine, T coarse, T coarsest) const {
        return std::array{finest, fine, coarse, coarsest}.at(static_cast<std::size_t>(level_));
    }

    /// A tube at the finest level and a ribbon at the next. After that it is a triangle that stands on its point.
    void add_stem(const Arc& arc, const Strip& strip);
    /// It turns about the arc to face the eye, and shows the whole picture, whose bottom edge is at the start.
    void add_ribbon(Stuff stuff, const Arc& arc, const Strip& strip);
    /// Something round about an arc.
    void add_body(Stuff stuff, const Arc& arc, int sides, std::span<const Ring> rings);
    void add_body(Stuff stuff, const Arc& arc, int sides, std::initializer_list<Ring> rings) {
        add_body(stuff, arc, sides, std::span(rings.begin(), rings.size()));
    }
    void add_leaf(const Arc& midrib, const Leaf& leaf);
    void add_petal(Stuff stuff, const Arc& stem, const Petal& petal);
    void add_spot(Stuff stuff, SpotShape outline, const Spot& spot);

    /// Moves the parts that have anything in them to `into`.
    void finish(MeshLevel& into);

private:
    struct Point {
        Float3 core;
        Float3 offset;
        Float3 colour;
        Float3 normal;
        Float3 axis;
    };
    struct Lattice {
        int rows = 1;
        int columns = 1;
        bool starts_pointed = false;
        bool ends_pointed = false;
    };
    /// Given u across and v along, each from 0 to 1.
    using Shape = std::function<Point(float, float)>;

    MeshPart& part_of(Stuff stuff) { return parts_.at(static_cast<std::size_t>(stuff)); }
    void add_vertex(Stuff stuff, const Point& point, float u, float v);
    void add_lattice(Stuff stuff, const Lattice& lattice, const Shape& shape);
    /// The same, with normals from the shape's own slopes.
    void add_sheet(Stuff stuff, const Lattice& lattice, const Shape& shape);

    int level_;
    std::uint32_t variant_;
    std::array<MeshPart, 4> parts_;
};

}  // namespace sward::detail
