#include <cmath>

#include "tools/panels.hpp"
#include "tools/widgets.hpp"

namespace sward::viewer {
namespace {

/// A square of the ground plan on the screen, with -z upwards.
struct MapArea {
    Vec2d centre;
    ImVec2 middle;
    double pixels_to_a_metre = 1;

    ImVec2 pixel_of(Vec2d point) const {
        return {middle.x + static_cast<float>((point.x - centre.x) * pixels_to_a_metre),
                middle.y + static_cast<float>((point.z - centre.z) * pixels_to_a_metre)};
    }

    Vec2d point_of(ImVec2 pixel) const {
        return {centre.x + (pixel.x - middle.x) / pixels_to_a_metre,
                centre.z + (pixel.y - middle.y) / pixels_to_a_metre};
    }
};

/// Around the camera, and wide enough that a second view can be put down clear of its bands.
MapArea plan_around(const Session& session, ImVec2 corner, float side) {
    const Settings& settings = session.settings().grass;
    const double cull = longest_cull(session.world().description().types, settings);
    const double reach = 1.6 * std::max(cull * settings.discard_band, 2 * session.world().description().grid.cell_size);
    return {plan_of(session.camera().position), {corner.x + side / 2, corner.y + side / 2}, side / 2 / reach};
}

void draw_cells(ImDrawList& canvas, const MapArea& plan, const Session& session) {
    for (const CellStatus& cell : watched_cells(session)) {
        const ImVec2 min = plan.pixel_of(cell.rect.min);
        const ImVec2 max = plan.pixel_of(cell.rect.max);
        const float gap = max.x - min.x > 4 ? 1 : 0;
        canvas.AddRectFilled(min, {max.x - gap, max.y - gap},
                             packed(cell_legend[static_cast<std::size_t>(cell.state)].colour));
    }
}

void draw_views(ImDrawList& canvas, const MapArea& plan, const Session& session) {
    for (const Band& band : bands_of(session)) {
        canvas.AddCircle(plan.pixel_of(band.circle.centre),
                         static_cast<float>(band.circle.radius * plan.pixels_to_a_metre), packed(band.colour), 64);
    }
    if (const auto views = session.world().views(); views.size() > 1) {
        canvas.AddCircleFilled(plan.pixel_of(plan_of(views[1])), em(0.3F), packed(second_view_colour));
    }
    const auto corner = [&](double turn, float length) {
        const double yaw = to_radians(session.camera().yaw + turn);
        return ImVec2{plan.middle.x + length * static_cast<float>(std::sin(yaw)),
                      plan.middle.y - length * static_cast<float>(std::cos(yaw))};
    };
    canvas.AddTriangleFilled(corner(0, em(0.6F)), corner(140, em(0.45F)), corner(220, em(0.45F)), IM_COL32_WHITE);
}

}  // namespace

void show_map(Session& session) {
    const float side = ImGui::GetContentRegionAvail().x;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const MapArea plan = plan_around(session, corner, side);
    ImGui::InvisibleButton("map", {side, side});
    if (ImGui::IsItemActive()) session.place_second_view(plan.point_of(ImGui::GetMousePos()));
    explain("Click to put a second view there.");

    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.PushClipRect(corner, {corner.x + side, corner.y + side}, true);
    draw_cells(canvas, plan, session);
    draw_views(canvas, plan, session);
    canvas.PopClipRect();
    ImGui::TextDisabled("%.0f m across", side / plan.pixels_to_a_metre);
    legend(cell_legend);
}

}  // namespace sward::viewer
