#include "scatter/cell_ground.hpp"

#include <cmath>

#include "ground/outline.hpp"
#include "ground/type_weight.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

/// Midway, so that the whole range of heights fits an instance's 28 bits.
double datum_height(Range heights) {
    if (!(heights.min <= heights.max)) return 0;
    const auto limited = [](double height) { return std::clamp(height, -limits::max_height, limits::max_height); };
    return std::floor((limited(heights.min) + limited(heights.max)) / 2);
}

}  // namespace

CellGround::CellGround(const Placement& placement, const Surface& surface, Cell cell)
    : placement_(placement),
      surface_(surface),
      base_weight_(placement.layer ? 0 : full_weight),
      bounds_(surface.bounds()) {
    const Grid& grid = placement.grid;
    const Rect rect = cell_rect(grid, cell);
    const Heightfield* field = surface.as_heightfield();
    const MeshSurface* mesh = field == nullptr ? surface.as_mesh() : nullptr;
    const bool overlaps = bounds_.overlaps(rect);
    if (field == nullptr && mesh == nullptr && overlaps) {
        lent_ = surface.posts_under(rect);
        field = lent_.get();
    }
    Range heights = no_heights;
    if (field != nullptr) {
        posts_ = &field->posts();
        footprint_ = PostsFootprint::of(*posts_, grid, cell);
        heights = posts_->height_range(footprint_.posts);
        find_terms(posts_->layers, cell);
    } else if (mesh != nullptr) {
        heights = faces_.emplace(Faces::of(*mesh), rect, grid.cell_size).summary().heights;
        find_terms(Faces::of(*mesh).masks(), cell);
    } else if (overlaps) {
        heights = surface.height_range(rect);
    }
    frame_ = {.variety = placement.variety,
              .cell = cell,
              .datum = {rect.min.x, datum_height(heights), rect.min.z},
              .cell_size = grid.cell_size,
              .slots_per_side = placement.slots_per_side,
              .slope_unit_x = static_cast<float>(1 / (spacing().x * steps_per_metre)),
              .slope_unit_z = static_cast<float>(1 / (spacing().z * steps_per_metre)),
              .scale_min = static_cast<float>(placement.scale.min),
              .scale_max = static_cast<float>(placement.scale.max),
              .align_to_normal = static_cast<float>(placement.align_to_normal),
              .random_yaw = placement.random_yaw};
    if (faces_) faces_->set_datum(datum_steps());
    if (has_tile() && heights.min <= heights.max) {
        // The most by which a facet's arithmetic can pass its corners.
        const std::int32_t rounding = faces_ ? CellFaces::rounding : 3;
        heights_ = {to_steps(heights.min) - datum_steps() - rounding,
                    to_steps(heights.max) - datum_steps() + rounding + 1};
    }
    constexpr double step = 1.0 / steps_per_metre;
    out_of_reach_ = has_tile()
                        ? (heights_ & altitudes()).empty()
                        : heights.max < placement.altitude.min - step || heights.min > placement.altitude.max + step;
}

void CellGround::find_terms(std::span<const Layer> layers, Cell cell) {
    for_each_layer(placement_, [&](const LayerBand& read, std::int32_t sign) {
        if (const Layer* layer = find_layer(layers, read.layer)) {
            terms_.push_back({LayerFootprint::of(*layer, placement_.grid, cell, read.band), sign});
        } else if (const VertexLayer* painted = faces_ ? faces_->mesh().vertex_layer(read.layer) : nullptr) {
            faces_->add_term(*painted, read.band, sign);
        } else {
            base_weight_ = add_weight(base_weight_, sign * weight_in(read.band, 0) * 256);
        }
    });
}

bool CellGround::add_falloffs(std::span<const Area> areas, const Window& steps) {
    if (steps.empty()) return false;
    for (const Area& area : areas) {
        const double texel = Outline::of(area).falloff_texel;
        if (texel == 0 || std::ranges::find(falloffs_, texel, &FalloffLayer::texel) != falloffs_.end()) continue;
        if (!area.touches({point_at(steps.x.begin, steps.z.begin), point_at(steps.x.end, steps.z.end)})) continue;
        terms_.push_back({falloffs_.emplace_front(placement_, frame_.cell, steps, texel, areas).footprint(), cap_sign});
    }
    return !falloffs_.empty();
}

Window CellGround::steps() const {
    return posts_ != nullptr ? footprint_.steps : steps_in(placement_.grid, frame_.cell, bounds_);
}

Interval CellGround::altitudes() const {
    return {to_steps(placement_.altitude.min) - datum_steps(), to_steps(placement_.altitude.max) - datum_steps() + 1};
}

Vec2d CellGround::point_at(std::int32_t x, std::int32_t z) const {
    return {coordinate_of(frame_.datum.x, frame_.cell_size, x), coordinate_of(frame_.datum.z, frame_.cell_size, z)};
}

std::optional<Root> CellGround::root_at(std::int32_t x, std::int32_t z) const {
    if (faces_) return bounds_.contains(point_at(x, z)) ? faces_->root_at(x, z) : std::nullopt;
    const std::optional<Facet> facet =
        posts_ != nullptr ? facet_between_posts(x, z) : facet_from_surface(point_at(x, z));
    return facet ? std::optional(Root{*facet}) : std::nullopt;
}

std::optional<Facet> CellGround::facet_between_posts(std::int32_t x, std::int32_t z) const {
    if (!footprint_.steps.x.contains(x) || !footprint_.steps.z.contains(z)) return std::nullopt;
    const std::int32_t i = footprint_.x.index_at(x);
    const std::int32_t j = footprint_.z.index_at(z);
    const auto metres = posts_->quad(i, j);
    if (!metres) return std::nullopt;
    Corners heights;
    std::ranges::transform(*metres, heights.begin(), [&](double height) { return to_steps(height) - datum_steps(); });
    return detail::facet_at(heights, split_of(posts_->desc.triangulation, i, j), footprint_.x.axis.at(x),
                            footprint_.z.axis.at(z));
}

std::optional<Facet> CellGround::facet_from_surface(Vec2d point) const {
    if (!bounds_.contains(point)) return std::nullopt;
    const std::optional<GroundPoint> ground = surface_.ground_at(point);
    if (!ground || !(std::abs(ground->height) <= limits::max_height)) return std::nullopt;
    // Only a surface whose height range was untrue can be this far from the datum.
    if (std::abs(ground->height - frame_.datum.y) > limits::max_height + 1) return std::nullopt;

    // A normal that is level or points down counts as the steepest slope that can be stored.
    const double up = std::max(double{ground->normal.y}, 1e-9);
    const double dx = -ground->normal.x / up;
    const double dz = -ground->normal.z / up;
    if (!is_finite(dx + dz)) return std::nullopt;
    const double ease = std::max(1.0, std::max(std::abs(dx), std::abs(dz)) / limits::max_height);
    return Facet{to_steps(ground->height) - datum_steps(), to_steps(dx / ease), to_steps(dz / ease)};
}

std::int32_t CellGround::weight_at(std::int32_t x, std::int32_t z, VertexWeights vertices) const {
    std::int32_t weight = add_weight(base_weight_, vertices.adds);
    if (!has_tile()) {
        const Vec2d point = point_at(x, z);
        for_each_layer(placement_, [&](const LayerBand& read, std::int32_t sign) {
            weight = add_weight(weight, sign * to_weight(layer_weight(surface_, read, point)));
        });
    }
    for (const Term& term : terms_) weight = with_layer(weight, term.sign, term.layer.weight_at(x, z));
    return std::max(weight - vertices.takes, 0);
}

}  // namespace sward::detail
