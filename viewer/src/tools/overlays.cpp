#include "tools/overlays.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/session.hpp"

namespace sward::viewer {
namespace {

constexpr Colour brush_colour{255, 255, 255, 255};
constexpr Colour exclusion_colour{255, 170, 60, 255};
constexpr Colour chosen_colour{255, 255, 120, 255};

/// Lines that follow the ground.
class GroundLines {
public:
    explicit GroundLines(const World& world) : world_(&world) {}

    void loop(const std::vector<Vec2d>& points, Colour colour, double longest_line) {
        if (points.empty()) return;
        constexpr double max_pieces = 32;
        Vec2d from = points.back();
        Vec3d last = above(from);
        for (const Vec2d to : points) {
            const double pieces =
                std::min(std::ceil(std::hypot(to.x - from.x, to.z - from.z) / longest_line), max_pieces);
            for (int i = 1; i <= pieces; ++i) {
                const Vec3d next = above({std::lerp(from.x, to.x, i / pieces), std::lerp(from.z, to.z, i / pieces)});
                lines.push_back({std::exchange(last, next), next, colour});
            }
            from = to;
        }
    }

    void shape(const Shape& shape, Colour colour, double longest_line = 2) {
        for (const auto& points : outline_of(shape)) loop(points, colour, longest_line);
    }

    void pin(Vec2d point, double top, Colour colour) {
        lines.push_back({above(point), {point.x, top, point.z}, colour});
    }

    std::vector<OverlayLine> lines;

private:
    Vec3d above(Vec2d point) const { return {point.x, world_->height_at(point) + 0.15, point.z}; }

    const World* world_;
};

int urgency_of(CellState state) {
    return state == CellState::empty ? 0 : state == CellState::shown ? 1 : 2 + static_cast<int>(state);
}

void outline_cells(GroundLines& ground_lines, const Session& session) {
    for (const CellStatus& cell : watched_cells(session)) {
        // Inset, so that neighbours' colours don't lie on one line.
        const auto [min, max] = cell.rect;
        const double inset = 0.03 * std::min(max.x - min.x, max.z - min.z);
        ground_lines.loop({{min.x + inset, min.z + inset},
                           {max.x - inset, min.z + inset},
                           {max.x - inset, max.z - inset},
                           {min.x + inset, max.z - inset}},
                          cell_legend[static_cast<std::size_t>(cell.state)].colour, 4 + cell.distance / 4);
    }
}

double end_cull_of(const Session& session) {
    const Settings& settings = session.settings().grass;
    const std::vector<GrassType>& types = session.world().description().types;
    for (const GrassType& type : types) {
        for (const Variety& variety : type.varieties) {
            if (variety_id(type, variety) != session.toolbox().watched_variety) continue;
            return variety.cull[settings.quality].end * settings.cull_scale * settings.host_cull_scale;
        }
    }
    return longest_cull(types, settings);
}

void outline_bands(GroundLines& ground_lines, const Session& session) {
    for (const Band& band : bands_of(session)) ground_lines.shape(band.circle, band.colour, band.circle.radius / 20);
}

void outline_tool(GroundLines& ground_lines, const Session& session) {
    const Toolbox& toolbox = session.toolbox();
    if (const auto& target = session.target()) {
        ground_lines.pin(plan_of(*target), target->y + 1, brush_colour);
        const double radius = effective_radius(toolbox.brush, session.world().ground().terrain.layout());
        if (toolbox.has_brush()) ground_lines.shape(Circle{plan_of(*target), radius}, brush_colour, radius);
        if (toolbox.mark_kind()) ground_lines.shape(Circle{plan_of(*target), toolbox.marks.radius}, brush_colour);
    }
    if (toolbox.tool != Tool::exclude) return;
    const std::vector<Exclusion>& exclusions = session.world().description().exclusions;
    for (std::size_t i = 0; i < exclusions.size(); ++i) {
        ground_lines.shape(exclusions[i].shape, toolbox.exclusions.selected == i ? chosen_colour : exclusion_colour);
    }
    if (const auto draft = toolbox.exclusions.draft()) ground_lines.shape(*draft, brush_colour);
}

}  // namespace

std::vector<CellStatus> watched_cells(const Session& session) {
    auto cells = session.world().system().cells();
    if (!cells) return {};
    if (const std::optional<VarietyId>& watched = session.toolbox().watched_variety) {
        std::erase_if(*cells, [&watched](const CellStatus& cell) { return cell.variety != *watched; });
    }
    const auto place_of = [](const CellStatus& cell) { return std::pair{cell.chunk, cell.cell}; };
    std::sort(cells->begin(), cells->end(), [&](const CellStatus& a, const CellStatus& b) {
        return std::pair{place_of(a), urgency_of(b.state)} < std::pair{place_of(b), urgency_of(a.state)};
    });
    const auto same_place = [&](const CellStatus& a, const CellStatus& b) { return place_of(a) == place_of(b); };
    cells->erase(std::unique(cells->begin(), cells->end(), same_place), cells->end());
    return *std::move(cells);
}

std::vector<Band> bands_of(const Session& session) {
    const Settings& settings = session.settings().grass;
    const double factors[] = {1, settings.guard_band, settings.discard_band};
    std::vector<Band> bands;
    for (const Vec3d& view : session.world().views()) {
        // Distances are in three dimensions, so a band is where a sphere meets the ground's height under the view.
        const double height = view.y - session.world().height_at(plan_of(view));
        for (std::size_t band = 0; band < std::size(factors); ++band) {
            const double distance = end_cull_of(session) * factors[band];
            if (distance <= std::abs(height)) continue;
            bands.push_back(
                {{plan_of(view), std::sqrt(distance * distance - height * height)}, band_legend[band].colour});
        }
    }
    return bands;
}

std::vector<OverlayLine> overlay_lines(const Session& session) {
    const World& world = session.world();
    GroundLines ground_lines(world);
    if (session.settings().view.show_cells) outline_cells(ground_lines, session);
    if (session.settings().view.show_bands) outline_bands(ground_lines, session);
    if (world.views().size() > 1) {
        const Vec3d& view = world.views()[1];
        ground_lines.pin(plan_of(view), view.y + 10, second_view_colour);
        for (const double radius : {1.0, 2.0, 3.0})
            ground_lines.shape(Circle{plan_of(view), radius}, second_view_colour);
    }
    outline_tool(ground_lines, session);
    return std::move(ground_lines.lines);
}

}  // namespace sward::viewer
