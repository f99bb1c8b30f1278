#include "core/scheduler/simulation/model.hpp"

#include <algorithm>
#include <cmath>

namespace sward::testing {
namespace {

[[noreturn]] void broken(const std::string& rule) { throw std::logic_error(rule); }
[[noreturn]] void broken(const char* rule, const Spot& spot) { broken(rule + (": " + text_of(spot))); }
[[noreturn]] void broken(const char* rule, ChunkId id) {
    broken(rule + (": chunk " + std::to_string(static_cast<std::uint64_t>(id))));
}

double density_scale_of(const Settings& settings) { return settings.density_scale * settings.host_density_scale; }

}  // namespace

void Model::note_ground(const std::vector<ChunkId>& replaced) {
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
            if (heir.rect.overlaps(rect_of(gone, spot.cell))) heir.wanted[{heir_id, spot.cell, spot.variety}];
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

double Model::distance_to(const Rect& rect, const Range& heights) const {
    double nearest = infinity;
    for (const auto& [id, view] : views_) {
        const Vec3d& at = view.position;
        const double x = at.x - std::clamp(at.x, rect.min.x, rect.max.x);
        const double y = at.y - std::clamp(at.y, heights.min, heights.max);
        const double z = at.z - std::clamp(at.z, rect.min.z, rect.max.z);
        nearest = std::min(nearest, std::sqrt(x * x + y * y + z * z) / view.distance_scale);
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

std::uint64_t Model::digest_of(const Version& version, std::size_t recipe, Cell cell) const {
    const auto [entry, is_new] = version.digests.try_emplace({recipe, cell});
    if (is_new) {
        const Recipe& how = recipes_[recipe];
        entry->second = scatter_afresh(host_.system->grid(), how.type, how.type.varieties[0], how.settings,
                                       *version.surface, version.exclusions, cell);
    }
    return entry->second;
}

void Model::update_wanted(ChunkId id, Chunk& chunk) const {
    const CellRange cells = cells_in(host_.system->grid(), chunk.rect);
    for (Cell cell = cells.min; cell.x < cells.max.x; ++cell.x) {
        for (cell.z = cells.min.z; cell.z < cells.max.z; ++cell.z) {
            const double distance = distance_to(rect_of(chunk, cell), heights_of(chunk, cell));
            for (const auto& [variety, recipe] : growing_) {
                if (distance <= cull_of(variety) * settings_.guard_band) chunk.wanted[{id, cell, variety}];
                if (distance > cull_of(variety) * settings_.discard_band) chunk.wanted.erase({id, cell, variety});
            }
        }
    }
    if (chunk.wanted.empty()) chunk.bare_on = tick_;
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

void Model::check_cells(const Grass& grass) {
    const std::vector<CellStatus> cells = host_.cells();
    std::size_t wanted = 0;
    for (const auto& [id, chunk] : chunks_) wanted += chunk.wanted.size();
    for (const CellStatus& cell : cells) {
        const Spot spot{cell.chunk, cell.cell, cell.variety};
        std::map<Spot, Site>& sites = chunks_.at(cell.chunk).wanted;
        const auto found = sites.find(spot);
        if (found == sites.end()) broken("a cell out of range is wanted", spot);
        Site& site = found->second;
        const bool has_patch = grass.contains(spot);
        const bool goes_without = cell.state == CellState::over_budget;
        if (goes_without && (has_patch || settings_.memory_budget_mb == 0)) broken("a false shortfall", spot);
        if (goes_without || lost_.contains(spot)) site.built = false;
        if (cell.state == CellState::queued && (site.built || has_patch)) broken("grass vanished", spot);
        site.built = site.built || has_patch ||
                     !(goes_without || cell.state == CellState::queued || cell.state == CellState::failed);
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
                   digest_of(version, recipe, spot.cell) == digest;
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
        const bool in_range =
            distance_to(patch.rect, patch.heights) <= cull_of(patch.spot.variety) * settings_.discard_band;
        if (stands && !in_range) broken("a replaced chunk's patch is kept out of range", patch.spot);
        for (const auto& [id, chunk] : chunks_) {
            const auto heir = chunk.wanted.find({id, patch.spot.cell, patch.spot.variety});
            if (heir == chunk.wanted.end() || !chunk.rect.overlaps(patch.rect)) continue;
            if (stands && heir->second.built) broken("old and new grass stand together", heir->first);
            if (!stands && in_range && !heir->second.built && settings_.memory_budget_mb == 0) {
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
    for (auto& [id, chunk] : chunks_) update_wanted(id, chunk);
    const Grass grass = grass_of_residents();
    check_cells(grass);
    for (auto& [id, chunk] : chunks_) check_revision(id, chunk, grass);
    check_old_patches();
    check_together();
    check_limits();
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
        const Version& newest = chunks_.at(cell.chunk).versions.back();
        const std::uint64_t digest = digest_of(newest, growing_.at(cell.variety), cell.cell);
        if (digest != 0) fresh[{cell.chunk, cell.cell, cell.variety}] = digest;
    }
    if (fresh != host_.grass()) broken("the settled grass isn't a fresh scatter");
    hindered_ = false;
    hurried_ = false;
}

}  // namespace sward::testing
