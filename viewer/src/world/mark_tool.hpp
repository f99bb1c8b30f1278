#pragma once

#include <optional>
#include <string>
#include <vector>

#include "world/editor.hpp"

namespace sward::viewer {

/// The brushes that cut, burn, dry, tint, scale and restore grass. A stroke becomes marks in the world's description.
class MarkTool {
public:
    static constexpr Range radii{0.05, 32};

    double radius = 1;
    double softness = 0.3;  ///< the share of the radius over which it fades
    double cut_height = 0.1;
    double burn = 1;
    double dryness = 1;
    Rgb tint{0.8F, 0.8F, 0.75F};
    double tint_amount = 1;
    double height_scale = 1.5;
    std::vector<std::string> types;  ///< none means all

    /// Starts a stroke, or carries one on to this point.
    Status draw(const World& world, Editor& editor, io::MarkKind kind, Vec2d point);
    /// The next point starts a new stroke.
    void lift() { last_.reset(); }

private:
    io::Mark mark_along(const World& world, io::MarkKind kind, const std::vector<Vec2d>& points) const;

    std::optional<io::Mark> last_;  ///< of the stroke that is being drawn
    std::vector<Vec2d> points_;     ///< of that mark
};

}  // namespace sward::viewer
