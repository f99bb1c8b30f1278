// What a world file says has happened to its grass, and how that grows back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sward/exclusion.hpp"
#include "sward/heightfield.hpp"
#include "sward/io/image_options.hpp"
#include "sward/mesh.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {
class Condition;  // in sward/condition.hpp
}

namespace sward::io {

enum class MarkKind : std::uint8_t { cut, burn, dryness, tint, height_scale, clear };

/// As a ConditionImage has them.
struct MarkPixels {
    Rect rect;
    Size2 size;
    std::vector<std::uint8_t> bytes;
};

/// For a dryness, a tint or a height scale.
struct MarkImage {
    std::filesystem::path path;
    ImageOptions image;
    std::optional<Rect> region;                ///< None: the whole terrain.
    double black = 0;                          ///< The height scale of a black pixel. A white one has the amount.
    std::shared_ptr<const MarkPixels> pixels;  ///< Null until the world is loaded.
    bool operator==(const MarkImage&) const = default;
};

/// One edit of the condition: a [[cuts]] table or one like it, or a stroke of a brush.
struct Mark {
    MarkKind kind = MarkKind::cut;
    Shape shape;
    double soft_edge = 0;
    std::vector<std::string> types;  ///< By name; none means all.
    double amount = 1;               ///< A cut's height, a height scale, or else a share.
    Rgb colour;                      ///< Of a tint.
    std::optional<MarkImage> image;  ///< In place of the shape and the colour.
    /// Of a cut or a burn: the seconds since it was made. It is no less than any age later in the list. A mark without
    /// one is as old as the next that has one, or else fresh.
    std::optional<double> age;
    bool operator==(const Mark&) const = default;
};

struct WorldCondition {
    std::optional<double> regrowth;  ///< Seconds, for the varieties that have no time of their own.
    std::map<VarietyId, double> variety_regrowth;
    std::vector<Mark> marks;  ///< In the order in which they are made.
    bool operator==(const WorldCondition&) const = default;
};

/// Whether it has a regrowth time that is finite.
SWARD_API bool grows_back(const WorldCondition& world);
/// The ground that a mark can change.
SWARD_API Result<Rect> ground_under(const Mark& mark);

/// Sets the regrowth, and makes the marks. Time can't run backwards, so the oldest is made at the condition's present
/// time, and **the time moves on by its age**: count the game's time from `condition.time()` afterwards.
/// The system needs the world's types, and no ground. Marks that can't reach `region` are left out.
/// A refusal names the mark, and leaves those before it made.
SWARD_API Status apply_condition(const WorldCondition& world, Condition& condition,
                                 const std::optional<Rect>& region = std::nullopt);
/// Makes it now, so one with an age above 0 is refused.
SWARD_API Status apply_mark(const Mark& mark, Condition& condition);

}  // namespace sward::io

#pragma pop_macro("Status")
