// Each rule, checked against what the renderer shows and the system reports.
#include <algorithm>

#include "core/scheduler/simulation/model.hpp"

namespace sward::testing {
namespace {

[[noreturn]] void broken(const std::string& rule) { throw std::logic_error(rule); }
[[noreturn]] void broken(const char* rule, const Spot& spot) { broken(rule + (": " + text_of(spot))); }
[[noreturn]] void broken(const char* rule, ChunkId id) {
    broken(rule + (": chunk " + std::to_string(static_cast<std::uint64_t>(id))));
}

}  // namespace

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

void Model::check_all_grass_is_new() const {
    for (const auto& [id, record] : host_.renderer->shown) {
        if (record.shown_on < host_.stats().tick) broken("grass outlived the set of varieties", record.spot);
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
            const auto successor = chunk.wanted.find({id, patch.spot.cell, patch.spot.variety});
            if (successor == chunk.wanted.end() || !chunk.rect.overlaps(patch.rect)) continue;
            if (stands && successor->second.built) broken("old and new grass stand together", successor->first);
            const bool over_budget = successor->second.status.state == CellState::over_budget;
            if (!stands && distance.most <= discard && !successor->second.built && !over_budget) {
                broken("old grass went before the new was shown", successor->first);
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
