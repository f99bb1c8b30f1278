#include "cull/visible_patches.hpp"

#include <algorithm>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

/// A square that may give more plants than this is bounded in quarters, if thinning or the frustum vary much across it.
constexpr float coarse_bound = 1500;
constexpr float even_share = 0.85F;
constexpr std::size_t most_parts = 256;

/// From the origin of the cull, in a ground's axes.
struct CentredBox {
    CentredBox(const glm::vec3& least, const glm::vec3& greatest)
        : centre(0.5F * (least + greatest)), half_size(0.5F * (greatest - least) + 0.01F) {}

    [[nodiscard]] float nearest() const { return glm::length(glm::max(glm::abs(centre) - half_size, 0.0F)); }
    [[nodiscard]] float furthest() const { return glm::length(glm::abs(centre) + half_size); }

    /// How far its innermost corner is inside the plane that it is least inside. With `sign` -1, its outermost corner.
    [[nodiscard]] float depth_in(const Planes& planes, float sign = 1) const {
        float depth = std::numeric_limits<float>::max();
        for (const glm::vec4& plane : planes) {
            const glm::vec3 normal(plane);
            depth = std::min(depth, glm::dot(normal, centre) + plane.w + sign * glm::dot(glm::abs(normal), half_size));
        }
        return depth;
    }

    glm::vec3 centre;
    glm::vec3 half_size;
};

}  // namespace

/// One variety's search, in its ground's coordinates.
struct VisiblePatches::Search {
    const SeenVariety& variety;
    std::uint32_t index;
    glm::dvec3 origin;
    Planes planes;
    float host_reach;

    /// From the root of any plant in the box to any part of it.
    [[nodiscard]] float reach(const CentredBox& box, float scale_max, float rank_limit) const {
        const float range = std::min(box.furthest(), variety.range);
        const float kept = std::min(layout::kept_rank(variety.look, range), layout::most_kept_of(rank_limit));
        return layout::reach_at(variety.look, kept) * scale_max + host_reach;
    }

    /// The share of a whole patch's plants that are in this one and are drawn from that far.
    [[nodiscard]] float drawn_share(const StoredPatch& patch, float distance) const {
        return std::min(layout::kept_rank(variety.look, distance) * layout::thinning_band, patch.rank_limit);
    }

    /// Lists the visible parts of a square of slots. `corner` and `size` are in slots, and `datum` is the patch's.
    void list_parts(const StoredPatch& patch, const glm::vec3& datum, float plant_reach, glm::ivec2 corner,
                    glm::ivec2 size, std::vector<Part>& parts) const {
        const auto slot = static_cast<float>(patch.frame.cell_size / patch.frame.slots_per_side);
        const glm::vec2 least = glm::vec2(corner) * slot;
        const glm::vec2 greatest = glm::vec2(corner + size) * slot;
        const CentredBox box(datum + glm::vec3(least.x, patch.bounds.min.y, least.y),
                             datum + glm::vec3(greatest.x, patch.bounds.max.y, greatest.y));
        const float distance = box.nearest();
        if (distance >= variety.range || box.depth_in(planes) < -plant_reach) return;
        const Part whole{drawn_share(patch, distance), static_cast<float>(size.x * size.y)};
        const auto is_even = [&] {
            const float furthest = box.furthest();
            return furthest < variety.range && box.depth_in(planes, -1) >= -plant_reach &&
                   drawn_share(patch, furthest) >= even_share * whole.share;
        };
        if (whole.share * whole.slots <= coarse_bound || parts.size() >= most_parts || is_even())
            return parts.push_back(whole);
        for (const glm::ivec2 side : {glm::ivec2(0, 0), glm::ivec2(1, 0), glm::ivec2(0, 1), glm::ivec2(1, 1)}) {
            list_parts(patch, datum, plant_reach, corner + side * (size / 2), (size + side) / 2, parts);
        }
    }

    /// As if the patch's plants had filled the slots from which the most are drawn.
    [[nodiscard]] float bound_in_parts(const StoredPatch& patch, const glm::vec3& datum, float plant_reach,
                                       std::vector<Part>& parts) const {
        parts.clear();
        list_parts(patch, datum, plant_reach, {0, 0}, glm::ivec2(static_cast<int>(patch.frame.slots_per_side)), parts);
        std::ranges::sort(parts, std::greater{}, &Part::share);
        float unplaced = static_cast<float>(patch.count) / patch.rank_limit;
        float bound = 0;
        for (const Part& part : parts) {
            const float plants = std::min(part.slots, unplaced);
            bound += plants * part.share;
            unplaced -= plants;
        }
        return bound;
    }
};

void VisiblePatches::find(std::span<const SeenVariety> varieties, const glm::dvec3& origin, const Planes& planes,
                          float host_reach) {
    patches_.clear();
    close_patches_.clear();
    expected_plants_ = 0;
    nearest_ = std::numeric_limits<float>::max();
    furthest_ = 0;
    for (std::uint32_t index = 0; index < varieties.size(); ++index) {
        const SeenVariety& variety = varieties[index];
        const RigidTransform& transform = variety.ground->transform();
        Search search{variety, index, transform.to_ground(origin), planes, host_reach};
        for (glm::vec4& plane : search.planes) plane = glm::vec4(transform.turn_to_ground(glm::dvec3(plane)), plane.w);

        constexpr std::int32_t first = std::numeric_limits<std::int32_t>::min();
        const Ground::Regions& regions = variety.ground->regions();
        for (auto region = regions.lower_bound({variety.id, {first, first}});
             region != regions.end() && region->first.variety == variety.id; ++region) {
            search_region(search, region->second);
        }
    }
}

void VisiblePatches::search_region(const Search& search, const Region& region) {
    const SeenVariety& variety = search.variety;
    const CentredBox all(region.least - search.origin, region.greatest - search.origin);
    if (all.nearest() >= variety.range) return;
    const float tallest = variety.condition != nullptr ? variety.condition->tallest() : 1;
    const float most_reach = search.reach(all, region.scale_max * tallest, region.least_rank_limit);
    if (all.depth_in(search.planes) < -most_reach) return;
    const bool all_inside = all.depth_in(search.planes, -1) >= 0;
    // Between two levels, a mesh is in both.
    const layout::LookRecord& look = variety.look;
    const float last_level_from =
        look.mesh_levels < 2 ? 0
                             : 1.01F * look.detail_distance *
                                   std::exp2(static_cast<float>(look.mesh_levels - 2) / look.levels_per_octave);

    for (const StoredPatch& patch : region.patches) {
        if (!patch.source) continue;
        const glm::vec3 datum = to_glm(patch.frame.datum) - search.origin;
        const CentredBox box(datum + to_glm(patch.bounds.min), datum + to_glm(patch.bounds.max));
        const float distance = box.nearest();
        if (distance >= variety.range) continue;
        const float depth = all_inside ? 0 : box.depth_in(search.planes);
        const auto reach = [&] {
            const float lifted = tallest > 1 ? variety.condition->tallest_near(patch.frame).value_or(1) : 1;
            return search.reach(box, patch.frame.scale_max * lifted, patch.rank_limit);
        };
        if (depth < 0 && (depth < -most_reach || depth < -reach())) continue;

        float bound = static_cast<float>(patch.count) * search.drawn_share(patch, distance) / patch.rank_limit;
        if (bound > coarse_bound) bound = search.bound_in_parts(patch, datum, reach(), parts_);
        if (bound == 0) continue;
        expected_plants_ += distance < last_level_from ? 2 * bound : bound;
        nearest_ = std::min(nearest_, distance);
        furthest_ = std::max(furthest_, std::min(box.furthest(), variety.range));
        const float half_cell = 0.5F * static_cast<float>(patch.frame.cell_size);
        patches_.push_back({&patch, search.index, glm::length(datum + glm::vec3(half_cell, 0, half_cell))});
        if (distance < look.close_distance) close_patches_.push_back(patches_.back());
    }
}

std::size_t VisiblePatches::max_plants() const {
    // Ranks are random, so allow for eight standard deviations. A mesh that counts twice doubles the variance.
    return static_cast<std::size_t>(expected_plants_ + 8 * std::sqrt(2 * expected_plants_)) + 64;
}

}  // namespace sward::gpu
