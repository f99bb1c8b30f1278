#pragma once

#include <optional>
#include <vector>

#include "world/editor.hpp"

namespace sward::viewer {

enum class ShapeKind { circle, box, path, polygon };

/// Draws, selects and moves exclusions with a pointer. A circle is dragged from its centre and a box along its length;
/// a path or a polygon is clicked point by point, and then finished. Pressing on an exclusion picks it up.
class ExclusionTool {
public:
    ShapeKind kind = ShapeKind::circle;
    double width = 4;     ///< metres: of a box or a path, and of a shape that is clicked and not dragged
    bool smooth = false;  ///< of a path or a polygon
    double falloff = 0;
    std::optional<std::size_t> selected;

    void press(const World& world, Vec2d point);
    Status move(const World& world, Editor& editor, Vec2d point);
    Status release(const World& world, Editor& editor);
    /// Places the path or the polygon that has been clicked.
    Status finish(const World& world, Editor& editor);
    void cancel();
    Status remove_selected(const World& world, Editor& editor);

    /// The shape so far, if one is being drawn.
    std::optional<Shape> draft() const;

private:
    bool dragged_out() const { return kind == ShapeKind::circle || kind == ShapeKind::box; }

    std::vector<Vec2d> points_;
    std::optional<Vec2d> held_at_;  ///< while the selected exclusion is carried
};

/// Closed loops of points around a shape.
std::vector<std::vector<Vec2d>> outline_of(const Shape& shape);

}  // namespace sward::viewer
