#include "scheduler/plan.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "scatter/sowing.hpp"

namespace sward::detail {
namespace {

struct Entry {
    Recipe recipe;
    VarietyInfo info;
    Band band;
    std::string name;
};

Entry make_entry(const Grid& grid, const GrassType& type, const Variety& variety, const Settings& settings,
                 PatchContent content) {
    Result<Placement> placement = make_placement(grid, type, variety, settings.quality);
    if (!placement) throw std::invalid_argument(placement.error().message);

    Entry entry;
    entry.recipe.placement = *std::move(placement);
    if (type.density_scaling) {
        entry.recipe.density_scale = std::clamp(settings.density_scale * settings.host_density_scale, 0.0, 1.0);
    }
    entry.recipe.content = content;
    entry.recipe.type = type.name;
    entry.name = type.name + "/" + variety.name;

    Cull cull = variety.cull[settings.quality];
    entry.band = {unlimited, unlimited};
    if (cull.end > 0) {
        const double scale = settings.cull_scale * settings.host_cull_scale;
        const double guard = cull.end * scale * settings.guard_band;
        const double discard = cull.end * scale * settings.discard_band;
        entry.band = {guard, discard};
        // A renderer reads an end of 0 as no limit, which a scale of 0 must not become.
        constexpr double shortest = 0.001;
        cull = {cull.start * scale, std::max(cull.end * scale, shortest)};
    }
    entry.info = {entry.recipe.placement.variety, variety.look, variety.padding, cull,
                  variety.density[settings.quality] / std::ranges::max(variety.density.levels)};
    return entry;
}

bool same_patches(const Recipe& a, const Recipe& b) {
    return a.placement == b.placement && a.density_scale == b.density_scale && a.content == b.content &&
           a.type == b.type;
}

}  // namespace

std::size_t Recipe::most_bytes(Tier tier) const {
    const std::size_t side = placement.slots_per_side;
    std::size_t plants = most_candidates(placement);
    if (tier != Tier::full) {
        // Ranks are random, so this allows for eight standard deviations.
        const double mean = static_cast<double>(plants) * rank_limit_of(tier);
        plants = std::min(plants, static_cast<std::size_t>(mean + 8 * std::sqrt(mean)) + 8);
    }
    const std::size_t each = sizeof(Instance) + (content == PatchContent::transforms ? sizeof(Transform) : 0);
    const std::size_t blocks = (side + block_side - 1) / block_side;
    // A tree has fewer inner nodes than leaves, but for its chains of only children.
    constexpr std::size_t deepest_tree = 8;
    return plants * each + (2 * std::min(blocks * blocks, plants) + deepest_tree) * sizeof(Cluster);
}

Status check_placements(const Grid& grid, std::span<const GrassType> types) {
    for (const GrassType& type : types) {
        for (const Variety& variety : type.varieties) {
            for (int quality = 0; quality < quality_levels; ++quality) {
                if (variety.density[quality] == 0) continue;
                const Result<Placement> placement = make_placement(grid, type, variety, quality);
                if (!placement) return placement.error();
            }
        }
    }
    return {};
}

Plan make_plan(const Grid& grid, std::span<const GrassType> types, const Settings& settings, PatchContent content,
               const Plan& previous) {
    std::vector<Entry> entries;
    for (const GrassType& type : types) {
        for (const Variety& variety : type.varieties) {
            if (variety.density[settings.quality] > 0) {
                entries.push_back(make_entry(grid, type, variety, settings, content));
            }
        }
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.info.id < b.info.id; });

    Plan plan;
    plan.serial = previous.serial + 1;
    std::vector<VarietyInfo> varieties;
    for (Entry& entry : entries) {
        const std::size_t index = plan.recipes.size();
        entry.recipe.serial = plan.serial;
        const bool unchanged = index < previous.recipes.size() && same_patches(*previous.recipes[index], entry.recipe);
        plan.recipes.push_back(unchanged ? previous.recipes[index] : std::make_shared<const Recipe>(entry.recipe));
        plan.bands.push_back(entry.band);
        plan.names.push_back(std::move(entry.name));
        varieties.push_back(entry.info);
    }
    plan.varieties = varieties == *previous.varieties ? previous.varieties
                                                      : std::make_shared<const std::vector<VarietyInfo>>(varieties);
    return plan;
}

bool same_varieties(const Plan& a, const Plan& b) {
    return std::equal(a.varieties->begin(), a.varieties->end(), b.varieties->begin(), b.varieties->end(),
                      [](const VarietyInfo& x, const VarietyInfo& y) { return x.id == y.id; });
}

}  // namespace sward::detail
