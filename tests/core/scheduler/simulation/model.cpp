// What the host has done, and which cells and tiers follow from it.
#include "core/scheduler/simulation/model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sward::testing {
namespace {

double density_scale_of(const Settings& settings) { return settings.density_scale * settings.host_density_scale; }

double distance_from(const Vec3d& at, const Rect& rect, const Range& heights) {
    return std::hypot(at.x - std::clamp(at.x, rect.min.x, rect.max.x),
                      at.y - std::clamp(at.y, heights.min, heights.max),
                      at.z - std::clamp(at.z, rect.min.z, rect.max.z));
}

/// Whether a ball reaches into a view's cone, with its angle multiplied.
bool reaches_cone(const View& view, double widening, const Vec3d& centre, double radius) {
    const Vec3d to{centre.x - view.position.x, centre.y - view.position.y, centre.z - view.position.z};
    const Vec3d& axis = view.cone.axis;
    const double length = std::hypot(to.x, to.y, to.z);
    if (length <= radius) return true;
    const double cosine = (to.x * axis.x + to.y * axis.y + to.z * axis.z) / length / std::hypot(axis.x, axis.y, axis.z);
    return std::acos(std::clamp(cosine, -1.0, 1.0)) - std::asin(radius / length) <=
           view.cone.angle * widening * std::numbers::pi / 360;
}

}  // namespace

float Model::limit_of(int tier) {
    return static_cast<float>(std::pow(0.5, tier <= 6 ? tier / 3.0 : tier <= 10 ? tier / 2.0 - 1 : tier - 6.0));
}

void Model::note_ground(const std::vector<ChunkId>& replaced) {
    only_streaming_ = false;
    std::map<ChunkId, Chunk> before = std::exchange(chunks_, {});
    for (const auto& [id, surface] : host_.surfaces) {
        const bool stays = before.contains(id) && std::count(replaced.begin(), replaced.end(), id) == 0;
        if (stays) chunks_.insert(before.extract(id));
        Chunk& chunk = chunks_[id];
        if (!stays) chunk = {.rect = surface->bounds(), .replaces_others = !replaced.empty(), .bare_on = tick_};

        Version version{tick_, must(host_.system->chunk_status(id)).newest, surface, host_.exclusions};
        std::erase_if(version.exclusions,
                      [&](const auto& entry) { return !must(Area::create(entry.second.shape)).touches(chunk.rect); });
        if (!stays || chunk.versions.back().surface != surface ||
            chunk.versions.back().exclusions != version.exclusions) {
            chunk.versions.push_back(std::move(version));
        }
    }
    for (const auto& [id, gone] : before) {
        if (replaced.empty()) {
            std::erase_if(old_patches_, [&](const auto& old) { return old.second.rect.overlaps(gone.rect); });
        } else {
            retire(id, gone);
        }
    }
}

void Model::retire(ChunkId id, const Chunk& gone) {
    hindered_ = true;
    for (const auto& [spot, site] : gone.wanted) {
        for (auto& [successor_id, successor] : chunks_) {
            if (!successor.rect.overlaps(rect_of(gone, spot.cell))) continue;
            successor.wanted.try_emplace({successor_id, spot.cell, spot.variety},
                                         Site{.tier = site.tier, .densest_tier = site.densest_tier});
        }
    }
    for (const auto& [patch, record] : host_.renderer->shown) {
        if (record.spot.chunk != id || record.revision < gone.versions.front().revision) continue;
        old_patches_[patch] = {record.spot, rect_of(gone, record.spot.cell), heights_of(gone, record.spot.cell)};
    }
}

void Model::note_loss(PatchId id) {
    if (!old_patches_.contains(id)) lost_.insert(host_.renderer->shown.at(id).spot);
}

void Model::note_new_renderer() {
    for (auto& [id, chunk] : chunks_) {
        chunk.wanted.clear();
        chunk.bare_on = tick_;
    }
    old_patches_.clear();
    hindered_ = true;
}

void Model::read_settings() {
    // A shorter delay makes two revisions due at once, and a chunk shows one refresh a tick.
    hurried_ = hurried_ || (tick_ > 1 && host_.system->settings().show_delay_ticks < settings_.show_delay_ticks);
    settings_ = host_.system->settings();
    due_ = std::max(due_, tick_ - std::max(settings_.show_delay_ticks, 1));
    std::map<VarietyId, std::size_t> growing;
    for (const GrassType& type : host_.system->types()) {
        const Variety& variety = type.varieties.at(0);
        if (variety.density[settings_.quality] == 0) continue;
        const auto old = growing_.find(*variety.id);
        const Recipe* const recipe = old == growing_.end() ? nullptr : &recipes_[old->second];
        const bool same = recipe && recipe->type == type && recipe->settings.quality == settings_.quality &&
                          density_scale_of(recipe->settings) == density_scale_of(settings_);
        if (!same) recipes_.push_back({type, settings_});
        growing[*variety.id] = same ? old->second : recipes_.size() - 1;
    }
    if (!std::equal(growing.begin(), growing.end(), growing_.begin(), growing_.end(),
                    [](const auto& a, const auto& b) { return a.first == b.first; })) {
        note_new_renderer();
        check_all_grass_is_new();
    }
    growing_ = std::move(growing);

    hindered_ = hindered_ || std::ssize(chunks_) > settings_.edit_chunks || (stroke_open_ && !settings_.during_stroke);
    hurried_ = hurried_ || settings_.edit_budget_ms != infinity || settings_.memory_budget_mb != 0;
}

Model::Distance Model::distance_to(const Rect& rect, const Range& heights) const {
    const Vec3d centre{(rect.min.x + rect.max.x) / 2, (heights.min + heights.max) / 2, (rect.min.z + rect.max.z) / 2};
    const double radius = std::hypot(rect.max.x - rect.min.x, heights.max - heights.min, rect.max.z - rect.min.z) / 2;
    Distance nearest;
    for (const auto& [id, view] : views_) {
        const double distance = distance_from(view.position, rect, heights) / view.distance_scale;
        if (reaches_cone(view, settings_.discard_band, centre, radius + host_.system->grid().cell_size + 1e-6)) {
            nearest.least = std::min(nearest.least, distance);
        }
        if (reaches_cone(view, settings_.guard_band, centre, radius - 1e-6))
            nearest.most = std::min(nearest.most, distance);
    }
    return nearest;
}

double Model::cull_of(VarietyId variety) const {
    const double end = recipes_[growing_.at(variety)].type.varieties[0].cull[settings_.quality].end;
    return end == 0 ? infinity : end * settings_.cull_scale * settings_.host_cull_scale;
}

Rect Model::rect_of(const Chunk& chunk, Cell cell) const {
    const Rect whole = cell_rect(host_.system->grid(), cell);
    return {{std::max(whole.min.x, chunk.rect.min.x), std::max(whole.min.z, chunk.rect.min.z)},
            {std::min(whole.max.x, chunk.rect.max.x), std::min(whole.max.z, chunk.rect.max.z)}};
}

Range Model::heights_of(const Chunk& chunk, Cell cell) const {
    const Version& version = chunk.versions[chunk.shown];
    const auto [entry, is_new] = version.heights.try_emplace(cell);
    if (is_new) entry->second = version.surface->height_range(rect_of(chunk, cell));
    return entry->second;
}

std::uint64_t Model::digest_of(const Version& version, std::size_t recipe, Cell cell, float rank_limit) const {
    const auto [entry, is_new] = version.digests.try_emplace({recipe, cell, rank_limit});
    if (is_new) {
        const Recipe& how = recipes_[recipe];
        entry->second = scatter_afresh(host_.system->grid(), how.type, how.type.varieties[0], how.settings,
                                       *version.surface, version.exclusions, cell, rank_limit);
    }
    return entry->second;
}

void Model::update_wanted(ChunkId id, Chunk& chunk, const std::set<Spot>& claimed) const {
    const CellRange cells = cells_in(host_.system->grid(), chunk.rect);
    for (Cell cell = cells.min; cell.x < cells.max.x; ++cell.x) {
        for (cell.z = cells.min.z; cell.z < cells.max.z; ++cell.z) {
            const Rect rect = rect_of(chunk, cell);
            const Range heights = heights_of(chunk, cell);
            const Distance distance = distance_to(rect, heights);
            for (const auto& [variety, recipe] : growing_) {
                const Spot spot{id, cell, variety};
                const bool was_wanted = chunk.wanted.contains(spot);
                const double band = cull_of(variety) * (was_wanted ? settings_.discard_band : settings_.guard_band);
                if (distance.most <= band || (distance.least <= band && claimed.contains(spot))) {
                    update_tier(chunk.wanted[spot], !was_wanted, spot, rect, heights);
                } else {
                    chunk.wanted.erase(spot);
                }
            }
        }
    }
    if (chunk.wanted.empty()) chunk.bare_on = tick_;
}

void Model::update_tier(Site& site, bool is_new, const Spot& spot, const Rect& rect, const Range& heights) const {
    const Thinning& thinning = host_.renderer->thinning;
    if (thinning.power == 0 || !settings_.tiers) {
        site.tier = site.densest_tier = 0;
        return;
    }
    double distance = infinity;
    for (const auto& [id, view] : views_) {
        distance = std::min(distance, distance_from(view.position, rect, heights) / view.detail_scale);
    }
    for (const Viewpoint& each : host_.renderer->viewpoints) {
        distance = std::min(distance, distance_from(each.position, rect, heights) / each.detail_scale);
    }
    const GrassType& type = recipes_[growing_.at(spot.variety)].type;
    const double side = must(make_placement(host_.system->grid(), type, type.varieties[0])).slots_per_side;
    // The thinnest that has all that is drawn from a band nearer, and 16 candidates.
    const auto thinnest_within = [&](double band) {
        const double nearer = std::max(std::min(distance / (1 + (band - 1) / 4), distance - 24 * (band - 1)), 0.0);
        const double needed = std::max(std::pow(thinning.distance / nearer, thinning.power), 16 / (side * side));
        int tier = 0;
        while (limit_of(tier + 1) >= needed) ++tier;
        return tier;
    };
    // A change is made at the band, or up to half a guard band later.
    const double grace = (settings_.guard_band - 1) / 2;
    const int most = thinnest_within(settings_.guard_band);
    if (is_new) site.tier = site.densest_tier = most;
    site.tier =
        std::clamp(site.tier, thinnest_within(settings_.discard_band), thinnest_within(settings_.guard_band - grace));
    site.densest_tier = std::clamp(site.densest_tier, thinnest_within(settings_.discard_band + grace), most);
}

}  // namespace sward::testing
