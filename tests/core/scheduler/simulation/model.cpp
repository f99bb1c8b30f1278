#include "core/scheduler/simulation/model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sward::testing {
namespace {

[[noreturn]] void broken(const std::string& rule) { throw std::logic_error(rule); }
[[noreturn]] void broken(const char* rule, const Spot& spot) { broken(rule + (": " + text_of(spot))); }
[[noreturn]] void broken(const char* rule, ChunkId id) {
    broken(rule + (": chunk " + std::to_string(static_cast<std::uint64_t>(id))));
}

double density_scale_of(const Settings& settings) { return settings.density_scale * settings.host_density_scale; }

float limit_of(int tier) {
    return static_cast<float>(std::pow(0.5, tier <= 6 ? tier / 3.0 : tier <= 10 ? tier / 2.0 - 1 : tier - 6.0));
}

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
        for (auto& [heir_id, heir] : chunks_) {
            if (!heir.rect.overlaps(rect_of(gone, spot.cell))) continue;
            heir.wanted.try_emplace({heir_id, spot.cell, spot.variety},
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
        for (const auto& [id, record] : host_.renderer->shown) {
            if (record.shown_on < host_.stats().tick) broken("grass outlived the set of varieties", record.spot);
        }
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

void Model::note_build(const Spot& spot) {
    const auto chunk = chunks_.find(spot.chunk);
    if (chunk == chunks_.end() || !chunk->second.wanted.contains(spot)) return;
    Site& built = chunk->second.wanted.at(spot);
    built.may_have_begun = true;
    if (!only_streaming_ || has_had_faults_) return;
    for (const auto& [id, other] : chunks_) {
        for (const auto& [waiting, site] : other.wanted) {
            if (site.may_have_begun || site.status.state != CellState::queued) continue;
            // A bare cell goes before any rebuild, but for one that makes a patch denser.
            const bool is_urgent = !built.built || built.status.rank_limit < limit_of(built.densest_tier);
            if (!is_urgent || site.status.distance < built.status.distance - 1e-9) {
                misordered_ = text_of(spot) + " was built before " + text_of(waiting);
            }
        }
    }
}

void Model::note_waiting_cells() {
    only_streaming_ = host_.stats().chunks_edited == 0;
    for (auto& [id, chunk] : chunks_) {
        for (auto& [spot, site] : chunk.wanted) {
            site.may_have_begun = site.may_have_begun || site.built;
            for (std::size_t version = chunk.shown; !site.may_have_begun && version < chunk.versions.size();
                 ++version) {
                site.may_have_begun =
                    digest_of(chunk.versions[version], growing_.at(spot.variety), spot.cell, limit_of(site.tier)) == 0;
            }
        }
    }
}

void Model::check_stroke() {
    if (!stroke_open_ || settings_.during_stroke) {
        last_free_tick_ = tick_;
        return;
    }
    if (host_.stats().chunks_refreshing > refreshing_) broken("a refresh began under a stroke that holds them back");
    for (const auto& [id, chunk] : chunks_) {
        if (chunk.shown > 0 && chunk.versions[chunk.shown].set_after >= last_free_tick_) {
            broken("an edit is shown under a stroke that holds it back", id);
        }
    }
}

Grass Model::grass_of_residents() const {
    Grass grass;
    for (const auto& [id, record] : host_.renderer->shown) {
        if (old_patches_.contains(id)) continue;
        const auto chunk = chunks_.find(record.spot.chunk);
        if (chunk == chunks_.end() || !chunk->second.wanted.contains(record.spot)) {
            broken("an unwanted patch is shown", record.spot);
        }
        if (!grass.emplace(record.spot, record.digest).second) broken("two patches are shown", record.spot);
    }
    return grass;
}

void Model::check_cells(const std::vector<CellStatus>& cells, const Grass& grass) {
    std::size_t wanted = 0;
    for (const auto& [id, chunk] : chunks_) wanted += chunk.wanted.size();
    for (const CellStatus& cell : cells) {
        const Spot spot{cell.chunk, cell.cell, cell.variety};
        std::map<Spot, Site>& sites = chunks_.at(cell.chunk).wanted;
        const auto found = sites.find(spot);
        if (found == sites.end()) broken("a cell out of range is wanted", spot);
        Site& site = found->second;
        site.status = cell;
        if (cell.state == CellState::shown &&
            (cell.rank_limit < limit_of(site.tier) || cell.rank_limit > limit_of(site.densest_tier)))
            broken("a wrong tier stays", spot);
        if (cell.state == CellState::empty && cell.rank_limit < limit_of(site.tier))
            broken("too thin a tier stays", spot);
        const bool has_patch = grass.contains(spot);
        const bool left_out = cell.state == CellState::over_budget;
        if (left_out && (has_patch || settings_.memory_budget_mb == 0)) broken("a false shortfall", spot);
        if (left_out || lost_.contains(spot)) site.built = false;
        if (cell.state == CellState::queued && (site.built || has_patch)) broken("grass vanished", spot);
        site.built = site.built || has_patch ||
                     !(left_out || cell.state == CellState::queued || cell.state == CellState::failed);
    }
    if (cells.size() != wanted) broken("a cell in range isn't wanted");
    lost_.clear();
}

bool Model::grass_fits(Chunk& chunk, const Version& version, const Grass& grass) const {
    for (auto& [spot, site] : chunk.wanted) {
        if (!site.built) continue;
        const auto patch = grass.find(spot);
        const std::uint64_t digest = patch == grass.end() ? 0 : patch->second;
        bool fits = false;
        for (std::size_t recipe = growing_.at(spot.variety) + 1; !fits && recipe-- > 0;) {
            fits = recipes_[recipe].type.varieties[0].id == spot.variety &&
                   digest_of(version, recipe, spot.cell, site.status.rank_limit) == digest;
        }
        if (!fits) return false;
    }
    return true;
}

void Model::check_revision(ChunkId id, Chunk& chunk, const Grass& grass) {
    const Revision revision = host_.shown_revision(id);
    if (revision < std::exchange(chunk.shown_revision, revision)) broken("the shown revision went back", id);
    const auto is_built = [](const auto& entry) { return entry.second.built; };
    if (revision == Revision{}) {
        if (std::any_of(chunk.wanted.begin(), chunk.wanted.end(), is_built)) broken("grass stands on no revision", id);
        if (chunk.versions.front().set_after <= due_ && !chunk.replaces_others) broken("a new chunk is late", id);
        return;
    }
    const std::vector<Version>& versions = chunk.versions;
    const auto is_due = [&](std::size_t index) { return index < versions.size() && versions[index].set_after <= due_; };
    if (!hindered_ && !hurried_) {
        while (is_due(chunk.shown + 1)) ++chunk.shown;
        if (versions[chunk.shown].revision > revision) broken("an edit is late for no reason", id);
    }
    while (is_due(chunk.shown) &&
           (versions[chunk.shown].revision != revision || !grass_fits(chunk, versions[chunk.shown], grass))) {
        ++chunk.shown;
    }
    if (!is_due(chunk.shown)) broken("the grass isn't that of one revision that is due", id);
}

void Model::check_old_patches() {
    for (auto old = old_patches_.begin(); old != old_patches_.end();) {
        const OldPatch& patch = old->second;
        const bool stands = host_.renderer->shown.contains(old->first);
        const Distance distance = distance_to(patch.rect, patch.heights);
        const double discard = cull_of(patch.spot.variety) * settings_.discard_band;
        if (stands && distance.least > discard) broken("a replaced chunk's patch is kept out of range", patch.spot);
        for (const auto& [id, chunk] : chunks_) {
            const auto heir = chunk.wanted.find({id, patch.spot.cell, patch.spot.variety});
            if (heir == chunk.wanted.end() || !chunk.rect.overlaps(patch.rect)) continue;
            if (stands && heir->second.built) broken("old and new grass stand together", heir->first);
            const bool over_budget = heir->second.status.state == CellState::over_budget;
            if (!stands && distance.most <= discard && !heir->second.built && !over_budget) {
                broken("old grass went before the new was shown", heir->first);
            }
        }
        old = stands ? std::next(old) : old_patches_.erase(old);
    }
}

void Model::check_together() const {
    if (hindered_) return;
    for (const auto& [ahead_id, ahead] : chunks_) {
        for (const auto& [behind_id, behind] : chunks_) {
            if (!widened(ahead.rect, 0.01).overlaps(behind.rect) || ahead.shown == 0) continue;
            const std::int64_t batch = ahead.versions[ahead.shown].set_after;
            if (ahead.bare_on >= batch || behind.bare_on >= batch) continue;
            const auto same_batch = [batch](const Version& version) { return version.set_after == batch; };
            const auto edit = std::find_if(behind.versions.begin() + 1, behind.versions.end(), same_batch);
            if (edit != behind.versions.end() && edit->revision > behind.shown_revision) {
                broken("an edit is shown without its neighbour's", ahead_id);
            }
        }
    }
}

void Model::check_limits() {
    const Stats& stats = host_.stats();
    const auto limit = std::max(static_cast<std::uint64_t>(settings_.edit_chunks), refreshing_);
    refreshing_ = stats.chunks_refreshing;
    if (refreshing_ > limit) broken("too many chunks are refreshing");

    std::uint64_t bytes = 0;
    std::uint64_t instances = 0;
    for (const auto& [id, record] : host_.renderer->shown) {
        bytes += record.bytes;
        instances += record.count;
    }
    if (stats.bytes < bytes || stats.instances != instances || stats.patches != host_.renderer->shown.size()) {
        broken("the statistics disagree with the renderer");
    }
    if (settings_.memory_budget_mb != 0 && static_cast<double>(stats.bytes) > settings_.memory_budget_mb * (1 << 20)) {
        broken("the memory budget is passed");
    }

    std::vector<PatchHandle> handles;
    must(host_.system->for_each_handle({}, [&](PatchHandle handle) { handles.push_back(handle); }));
    std::sort(handles.begin(), handles.end());
    if (handles != host_.renderer->handles()) broken("the handles that are listed aren't those that are held");
    for (const std::string& complaint : host_.renderer->take_complaints()) broken(complaint);
}

void Model::check_tick() {
    ++tick_;
    read_settings();
    if (!misordered_.empty()) broken(misordered_);
    const std::vector<CellStatus> cells = host_.cells();
    std::set<Spot> claimed;
    for (const CellStatus& cell : cells) claimed.insert({cell.chunk, cell.cell, cell.variety});
    for (auto& [id, chunk] : chunks_) update_wanted(id, chunk, claimed);
    const Grass grass = grass_of_residents();
    check_cells(cells, grass);
    for (auto& [id, chunk] : chunks_) check_revision(id, chunk, grass);
    check_old_patches();
    check_together();
    check_stroke();
    check_limits();
    note_waiting_cells();
}

void Model::check_settled(SettleEnd end) {
    const bool held = stroke_open_ && !settings_.during_stroke;
    if (end == SettleEnd::timed_out || (end == SettleEnd::failed && !hindered_) ||
        (end == SettleEnd::held_by_stroke && !held) ||
        (end == SettleEnd::over_budget && host_.stats().cells_over_budget == 0)) {
        broken(std::string("settling ended for no cause as ") + name_of(end));
    }
    if (end != SettleEnd::settled && end != SettleEnd::over_budget) return;

    Grass fresh;
    for (const CellStatus& cell : host_.cells()) {
        if (cell.state == CellState::over_budget && end == SettleEnd::over_budget) continue;
        if (cell.state != CellState::shown && cell.state != CellState::empty) broken("a cell is busy after settling");
        const Version& newest = chunks_.at(cell.chunk).versions.back();
        const std::uint64_t digest = digest_of(newest, growing_.at(cell.variety), cell.cell, cell.rank_limit);
        if (digest != 0) fresh[{cell.chunk, cell.cell, cell.variety}] = digest;
    }
    if (fresh != host_.grass()) broken("the settled grass isn't a fresh scatter");
    hindered_ = false;
    hurried_ = false;
}

}  // namespace sward::testing
