#include "world/brush.hpp"

#include <algorithm>
#include <cmath>

namespace sward::viewer {
namespace {

constexpr double max_radius_in_samples = 128;
/// A sample moves the ground as far as its neighbours, and a slope rule reads one further. One more keeps the result
/// clear of a half-open rectangle's edge.
constexpr double reach_in_samples = 3;

bool paints(const Brush& brush) { return brush.kind == BrushKind::paint || brush.kind == BrushKind::erase; }
bool cuts(const Brush& brush) { return brush.kind == BrushKind::cut_hole || brush.kind == BrushKind::fill_hole; }

/// The samples that a brush writes: a layer's texels, the centres of quads, or posts.
std::optional<io::Lattice> lattice_of(const Brush& brush, const io::TerrainLayout& layout) {
    if (paints(brush)) {
        const auto layer = static_cast<std::size_t>(brush.layer);
        return layer < layout.layers.size() ? std::optional(layout.layers[layer].texels) : std::nullopt;
    }
    io::Lattice lattice = layout.posts;
    if (cuts(brush)) {
        lattice.origin = {lattice.origin.x + lattice.spacing.x / 2, lattice.origin.z + lattice.spacing.z / 2};
        if (lattice.size) lattice.size = Size2{lattice.size->x - 1, lattice.size->z - 1};
    }
    return lattice;
}

/// A brush laid on a lattice.
class Footprint {
public:
    struct Sample {
        std::int64_t x;
        std::int64_t z;
        std::size_t index;  ///< in the window
        double falloff;     ///< 1 at the centre and 0 at the rim
    };

    Footprint(const io::Lattice& lattice, Vec2d centre, double radius)
        : lattice_(lattice), centre_(centre), radius_(radius) {
        const auto first = [&](double from_origin, double spacing) {
            return static_cast<std::int64_t>(std::floor((from_origin - radius) / spacing)) - 1;
        };
        const auto count = [&](double spacing) { return static_cast<std::uint32_t>(2 * radius / spacing) + 5; };
        window_ = {.first_x = first(centre.x - lattice.origin.x, lattice.spacing.x),
                   .first_z = first(centre.z - lattice.origin.z, lattice.spacing.z),
                   .columns = count(lattice.spacing.x),
                   .rows = count(lattice.spacing.z)};
    }

    /// Holds every sample under the brush, and their neighbours.
    const io::Window& window() const { return window_; }

    /// Calls `write` for each sample under the brush; it returns whether it changed anything.
    template <class Write>
    std::optional<Rect> apply(Write write) const {
        std::optional<Rect> changed;
        const Vec2d reach{reach_in_samples * lattice_.spacing.x, reach_in_samples * lattice_.spacing.z};
        for (std::size_t index = 0; index < window_.size(); ++index) {
            const std::int64_t x = window_.first_x + static_cast<std::int64_t>(index % window_.columns);
            const std::int64_t z = window_.first_z + static_cast<std::int64_t>(index / window_.columns);
            if (lattice_.size && (x < 0 || z < 0 || x >= lattice_.size->x || z >= lattice_.size->z)) continue;
            const Vec2d at{lattice_.origin.x + static_cast<double>(x) * lattice_.spacing.x,
                           lattice_.origin.z + static_cast<double>(z) * lattice_.spacing.z};
            const double inside = 1 - std::hypot(at.x - centre_.x, at.z - centre_.z) / radius_;
            if (inside <= 0 || !write(Sample{x, z, index, inside * inside * (3 - 2 * inside)})) continue;
            const Rect around{{at.x - reach.x, at.z - reach.z}, {at.x + reach.x, at.z + reach.z}};
            changed = united(changed.value_or(around), around);
        }
        return changed;
    }

    double radius() const { return radius_; }

private:
    io::Lattice lattice_;
    Vec2d centre_;
    double radius_;
    io::Window window_;
};

std::optional<Rect> sculpt(Ground& ground, BrushKind kind, const Footprint& footprint, double amount) {
    const std::vector<float> heights = ground.terrain.read_heights(footprint.window(), ground.edits);
    const std::size_t row = footprint.window().columns;
    return footprint.apply([&](const Footprint::Sample& post) {
        const std::size_t i = post.index;
        double height = heights[i];
        if (kind == BrushKind::smooth) {
            const double mean = (height + heights[i - 1] + heights[i + 1] + heights[i - row] + heights[i + row]) / 5;
            height = std::lerp(height, mean, std::min(1.0, 60 * amount * post.falloff));
        } else {
            // In proportion to the radius, so that a hill has the same shape at any size.
            height += (kind == BrushKind::raise ? 1 : -1) * amount * footprint.radius() * post.falloff;
        }
        const auto stored = static_cast<float>(std::clamp(height, -limits::max_height, limits::max_height));
        if (stored == heights[i]) return false;
        ground.edits.heights.set(post.x, post.z, stored);
        return true;
    });
}

std::optional<Rect> paint(Ground& ground, const Brush& brush, const Footprint& footprint, double amount) {
    const auto weights = ground.terrain.read_layer(brush.layer, footprint.window(), ground.edits);
    const std::string& name = ground.terrain.layout().layers[static_cast<std::size_t>(brush.layer)].name;
    const bool erasing = brush.kind == BrushKind::erase;
    return footprint.apply([&](const Footprint::Sample& texel) {
        // Rounding up lets short frames make progress, and the ceiling keeps the rim soft however long it is held.
        const double before = erasing ? 255 - weights[texel.index] : weights[texel.index];
        const double ceiling = std::round(255 * std::min(1.0, 2 * texel.falloff));
        const double after = std::min(ceiling, before + std::ceil(255 * 12 * amount * texel.falloff));
        if (after <= before) return false;
        ground.edits.paint[name].set(texel.x, texel.z, static_cast<std::uint8_t>(erasing ? 255 - after : after));
        return true;
    });
}

std::optional<Rect> cut(Ground& ground, bool hole, const Footprint& footprint) {
    const std::vector<std::uint8_t> holes = ground.terrain.read(footprint.window(), ground.edits).holes;
    return footprint.apply([&](const Footprint::Sample& quad) {
        if ((!holes.empty() && holes[quad.index] != 0) == hole) return false;
        ground.edits.holes.set(quad.x, quad.z, hole ? 1 : 0);
        return true;
    });
}

}  // namespace

double effective_radius(const Brush& brush, const io::TerrainLayout& layout) {
    const Vec2d spacing = lattice_of(brush, layout).value_or(layout.posts).spacing;
    return std::min(std::max(brush.radius, 0.75 * std::hypot(spacing.x, spacing.z)),
                    max_radius_in_samples * std::min(spacing.x, spacing.z));
}

std::optional<Rect> dab(Ground& ground, const Brush& brush, Vec2d centre, double seconds) {
    const auto lattice = lattice_of(brush, ground.terrain.layout());
    const double radius = effective_radius(brush, ground.terrain.layout());
    const double amount = brush.strength * seconds;
    if (!lattice || !std::isfinite(radius + amount) ||
        !square_around(centre, radius).overlaps(ground.terrain.bounds())) {
        return std::nullopt;
    }
    const Footprint footprint(*lattice, centre, radius);
    if (cuts(brush)) return cut(ground, brush.kind == BrushKind::cut_hole, footprint);
    return paints(brush) ? paint(ground, brush, footprint, amount) : sculpt(ground, brush.kind, footprint, amount);
}

}  // namespace sward::viewer
