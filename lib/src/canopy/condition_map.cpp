#include "canopy/condition_map.hpp"

#include <algorithm>
#include <functional>
#include <new>
#include <string>

#include "support/rectangles.hpp"

namespace sward::detail {
namespace {

// The allowances for tables and for the allocator are fixed, so that every machine reaches a limit at the same edit.
std::size_t bytes_of(const TilePtr& tile) {
    if (!tile) return 0;
    std::size_t bytes = 160;
    for (const ConditionLayer& layer : tile->layers) bytes += 64 + 4 * layer.words.size();
    return bytes;
}

std::size_t bytes_of(const ConditionEdit& edit) { return 128 + 16 * edit.points.size() + 8 * edit.types.size(); }

std::optional<std::uint32_t> latest_wound(const TilePtr& tile) {
    std::optional<std::uint32_t> latest;
    for (std::size_t i = 0; tile && i < tile->layers.size(); ++i) {
        const LayerView layer(tile->layers[i].words);
        for (std::uint32_t index = 0; index < layer.count(); ++index) {
            const TexelState state = layer.state(index);
            if (state.cuts == 0 && (state.paint & 15) == 0) continue;
            latest = std::max({latest.value_or(0), state.cut_time, state.older_cut_time, state.burn_time});
        }
    }
    return latest;
}

}  // namespace

Failure past_limit(std::size_t memory_bytes) {
    return Failure("the condition would pass its memory limit of " + std::to_string(memory_bytes) +
                       " bytes: let it grow back, erase some, or raise memory_bytes",
                   ErrorKind::out_of_memory);
}

std::shared_ptr<const Regrowth> Regrowth::of(RegrowthTimes times, std::vector<VarietyRegrowth> varieties) {
    RegrowthSpan span = varieties.empty() ? RegrowthSpan{times.usual, times.usual} : RegrowthSpan{never, 0};
    for (VarietyRegrowth& variety : varieties) {
        const auto own = times.own.find(variety.variety);
        const std::uint32_t steps = own == times.own.end() ? times.usual : own->second;
        variety.rate = steps == never ? 0 : 1 / static_cast<float>(steps);
        span = {std::min(span.quickest, steps), std::max(span.slowest, steps)};
    }
    return std::make_shared<const Regrowth>(Regrowth{std::move(times), std::move(varieties), span});
}

ConditionMap::Transaction::~Transaction() {
    if (!is_committed_) {
        for (auto old = replaced_.rbegin(); old != replaced_.rend(); ++old) {
            const auto found = map_.entries_.find(key_of(old->place));
            if (found == map_.entries_.end()) continue;
            map_.bytes_ += bytes_of(old->entry.tile) - bytes_of(found->second.tile);
            found->second = old->entry;
        }
        for (; map_.log_.size() > logged_; map_.log_.pop_back()) map_.log_bytes_ -= bytes_of(map_.log_.back());
        map_.header_ = header_;
        map_.waits_are_stale_ = true;
    }
    for (const Replaced& old : replaced_) {
        const auto found = map_.entries_.find(key_of(old.place));
        if (found != map_.entries_.end() && !found->second.tile) map_.entries_.erase(found);
    }
}

void ConditionMap::Transaction::commit() noexcept {
    is_committed_ = true;
    for (const Cell place : confirmed_) {
        std::uint64_t& changed = map_.entries_.find(key_of(place))->second.changed;
        changed = std::max(changed, header().version.edits);
    }
    if (breaks_log_) {
        map_.log_.clear();
        map_.log_bytes_ = 0;
    }
    map_.trim_log();
    note_changes();
}

void ConditionMap::Transaction::note_changes() noexcept {
    if (header_.regrowth != map_.header_.regrowth && !map_.entries_.empty()) return map_.changes_.note_everything();
    std::optional<Rect> run;
    for (const Replaced& old : replaced_) {
        const Rect tile = tile_rect(old.place);
        if (run && !grown(*run, 16).overlaps(tile)) map_.changes_.note_grass(*std::exchange(run, std::nullopt));
        run = enclosing(run.value_or(tile), tile);
    }
    if (run) map_.changes_.note_grass(*run);
}

void ConditionMap::Transaction::put(Cell place, TilePtr tile, std::uint64_t changed) {
    const ConditionTile* const old = map_.tile(place);
    if (old && tile ? *old == *tile : old == tile.get()) return;
    const std::uint64_t key = key_of(place);
    Replaced& replaced = replaced_.emplace_back(Replaced{place, {}});
    Entry& entry = map_.entries_[key];
    replaced.entry = entry;

    const std::size_t bytes = map_.bytes_ - bytes_of(entry.tile) + bytes_of(tile);
    if (bytes > map_.limits_.memory_bytes) throw past_limit(map_.limits_.memory_bytes);
    const std::optional<std::uint32_t> wound = latest_wound(tile);
    if (wound && (!entry.wound || *wound < *entry.wound)) map_.wait({*wound, key});
    if (map_.shown_regrowth_) map_.unshown_.insert(key);
    entry = {std::move(tile), changed, wound};
    map_.bytes_ = bytes;
}

void ConditionMap::Transaction::advance(std::uint32_t time) {
    header().time = time;
    std::vector<Wait>& waits = map_.waits_;
    if (map_.waits_are_stale_ || waits.size() > 2 * map_.entries_.size() + 64) {
        waits.clear();
        for (const auto& [key, entry] : map_.entries_) {
            if (entry.wound) map_.wait({*entry.wound, key});
        }
        map_.waits_are_stale_ = false;
    }
    const std::uint32_t slowest = header().regrowth->span.slowest;
    if (slowest == never || time < slowest) return;
    while (!waits.empty() && waits.front().first <= time - slowest) {
        std::ranges::pop_heap(waits, std::greater{});
        const std::uint64_t key = waits.back().second;
        waits.pop_back();
        const auto found = map_.entries_.find(key);
        if (found == map_.entries_.end() || !found->second.wound) continue;
        if (*found->second.wound > time - slowest) {
            map_.wait({*found->second.wound, key});
        } else {
            put(place_of(key), regrown_tile(*found->second.tile), header().version.edits + 1);
        }
    }
}

void ConditionMap::Transaction::apply(const ConditionEdit& edit) {
    advance(edit.time);
    const std::uint64_t count = ++header().version.edits;
    if (edit.has_shape()) {
        for_each_covered_tile(edit, [&](Cell place, const Coverage& coverage) {
            put(place, edited_tile(map_.tile(place), edit, coverage, header().regrowth->span), count);
        });
    } else {
        RegrowthTimes times = header().regrowth->times;
        (edit.kind == EditKind::regrowth ? times.usual : times.own[edit.variety]) = edit.value;
        set_regrowth(std::move(times));
        advance(edit.time);
    }
    map_.log_.push_back(edit);
    map_.log_bytes_ += bytes_of(edit);
}

void ConditionMap::Transaction::set_regrowth(RegrowthTimes times) {
    if (times == header().regrowth->times) return;
    header().regrowth = Regrowth::of(std::move(times), header().regrowth->varieties);
}

void ConditionMap::Transaction::take_the_lead(std::uint32_t digest) {
    ConditionVersion& version = header().version;
    if (version.edits == 0 || header().is_follower) version.history = mix32(version.history + digest + 1);
    header().is_follower = false;
    advance(map_.now());
}

std::shared_ptr<const Regrowth> ConditionMap::regrowth_for(std::span<const GrassType> types) const {
    std::vector<VarietyRegrowth> varieties;
    for (const GrassType& type : types) {
        for (const Variety& variety : type.varieties)
            varieties.push_back({variety_id(type, variety), type_key(type.name)});
    }
    return Regrowth::of(header_.regrowth ? header_.regrowth->times : RegrowthTimes{}, std::move(varieties));
}

const ConditionTile* ConditionMap::tile(Cell place) const {
    const auto found = entries_.find(key_of(place));
    return found == entries_.end() ? nullptr : found->second.tile.get();
}

std::vector<Cell> ConditionMap::places(const std::optional<CellRange>& within) const {
    std::vector<Cell> places;
    if (within &&
        std::int64_t{within->max.x - within->min.x} * (within->max.z - within->min.z) < std::ssize(entries_)) {
        for_each_cell(*within, [&](Cell place) {
            if (tile(place)) places.push_back(place);
        });
        return places;
    }
    for (const auto& [key, entry] : entries_) {
        if (entry.tile && (!within || within->contains(place_of(key)))) places.push_back(place_of(key));
    }
    std::ranges::sort(places, [](Cell a, Cell b) { return std::pair(a.z, a.x) < std::pair(b.z, b.x); });
    return places;
}

std::vector<Cell> ConditionMap::wounded_since(std::uint32_t time) const {
    std::vector<Cell> places;
    for (const auto& [key, entry] : entries_) {
        if (entry.wound && *entry.wound >= time) places.push_back(place_of(key));
    }
    return places;
}

void ConditionMap::set_limits(const ConditionLimits& limits) {
    if (limits.memory_bytes < bytes_) {
        throw Failure("memory_bytes: " + std::to_string(limits.memory_bytes) + " is below the " +
                      std::to_string(bytes_) + " in use");
    }
    limits_ = limits;
    trim_log();
}

void ConditionMap::wait(Wait wait) {
    waits_.push_back(wait);
    std::ranges::push_heap(waits_, std::greater{});
}

void ConditionMap::trim_log() noexcept {
    for (; log_bytes_ > limits_.log_bytes; log_.pop_front()) log_bytes_ -= bytes_of(log_.front());
}

ConditionUpdate ConditionMap::empty_update() const {
    return {.now = now(), .varieties = {header_.regrowth, &header_.regrowth->varieties}};
}

std::shared_ptr<const ConditionUpdate> ConditionMap::take_update() {
    const bool has_aged = now() != shown_now_ || header_.regrowth != shown_regrowth_;
    if (unshown_.empty() && (entries_.empty() || !has_aged)) return nullptr;
    auto update = std::make_shared<ConditionUpdate>(empty_update());
    update->starts_afresh = !shown_regrowth_;
    std::vector<Cell> changed = update->starts_afresh ? places() : std::vector<Cell>{};
    for (const std::uint64_t key : unshown_) changed.push_back(place_of(key));
    std::ranges::sort(changed);
    for (const Cell place : changed)
        update->tiles.push_back({place.x, place.z, tile(place) ? entry(place).tile : nullptr});
    unshown_ = decltype(unshown_)();  // `clear` would cost what its largest size did, every time
    shown_regrowth_ = header_.regrowth;
    shown_now_ = now();
    return update;
}

std::shared_ptr<const ConditionUpdate> ConditionMap::last_update() noexcept {
    unshown_.clear();
    if (!std::exchange(shown_regrowth_, nullptr)) return nullptr;
    try {
        auto update = std::make_shared<ConditionUpdate>(empty_update());
        update->starts_afresh = true;
        return update;
    } catch (const std::bad_alloc&) {
        return nullptr;  // it has no patch left to draw with them
    }
}

}  // namespace sward::detail
