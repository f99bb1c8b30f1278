#include "condition/condition_store.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

namespace sward::gpu {
namespace {

constexpr std::size_t least_entries = 256;
constexpr std::size_t least_spare_rows = 4096;
/// A rebuild hands over its rows in pieces of this many, so it needs no second copy of the condition.
constexpr std::size_t rows_per_write = std::size_t{1} << 16;
/// One write costs about what this many more rows of it do.
constexpr std::size_t rows_worth_a_write = 256;

std::uint32_t rows_of(const ConditionLayer& layer) { return static_cast<std::uint32_t>((layer.words.size() + 3) / 4); }

std::uint32_t rows_of(const ConditionTile& tile) {
    std::uint32_t rows = 0;
    for (const ConditionLayer& layer : tile.layers) rows += 1 + rows_of(layer);
    return rows;
}

void append_rows(std::vector<layout::uvec4>& rows, const ConditionTile& tile, std::uint32_t first) {
    auto following = static_cast<std::uint32_t>(tile.layers.size());
    std::uint32_t at = first + following;
    for (const ConditionLayer& layer : tile.layers) {
        const auto type = static_cast<std::uint64_t>(layer.type);
        rows.emplace_back(static_cast<std::uint32_t>(type), static_cast<std::uint32_t>(type >> 32), at, --following);
        at += rows_of(layer);
    }
    for (const ConditionLayer& layer : tile.layers) {
        const std::size_t start = rows.size();
        rows.resize(start + rows_of(layer), layout::uvec4(0));
        std::ranges::copy(layer.words, glm::value_ptr(rows[start]));
    }
}

layout::uvec3 table_key(GroundId ground, Cell place) { return {place.x, place.z, static_cast<std::uint32_t>(ground)}; }

}  // namespace

void ConditionStore::apply(GroundId ground, ConditionChanges& changes) {
    if (!changes.varieties) return;
    if (std::exchange(changes.starts_afresh, false)) remove(ground);
    try {
        ConditionField& field = fields_[ground];
        field.set_time(changes);
        for (auto next = changes.tiles.begin(); next != changes.tiles.end(); next = changes.tiles.erase(next))
            replace(ground, field, next->first, next->second);
        if (field.tiles().empty()) fields_.erase(ground);
    } catch (...) {
        stale_ = true;
        throw;
    }
    changes = {};
}

void ConditionStore::remove(GroundId ground) noexcept { stale_ = fields_.erase(ground) != 0 || stale_; }

void ConditionStore::replace(GroundId ground, ConditionField& field, Cell place,
                             const std::shared_ptr<const ConditionTile>& tile) {
    if (const auto old = field.tiles().find(place); !stale_ && old != field.tiles().end()) {
        const std::uint32_t rows = rows_of(*old->second.tile);
        free_.give(old->second.first, rows);
        tile_rows_ -= rows;
        --tiles_;
        if (!tile) erase_entry(slot_of(ground, place));
    }
    ConditionField::Held* const held = field.put(place, tile);
    if (held == nullptr) return;
    stale_ = stale_ || 2 * (tiles_ + 1) > table_.size() || free_.largest() < rows_of(*tile);
    if (!stale_) store(ground, place, *held);
}

void ConditionStore::store(GroundId ground, Cell place, ConditionField::Held& held) {
    const std::uint32_t rows = rows_of(*held.tile);
    held.first = free_.take(rows);
    tile_rows_ += rows;
    ++tiles_;
    if (runs_.empty() || runs_.back().first + runs_.back().rows != held.first) runs_.push_back({held.first, 0});
    runs_.back().rows += rows;
    append_rows(written_, *held.tile, held.first);
    const std::uint32_t slot = changed_slots_.emplace_back(slot_of(ground, place));
    table_[slot] = {table_key(ground, place), held.first};
}

std::uint32_t ConditionStore::slot_of(GroundId ground, Cell place) const {
    const layout::uvec3 key = table_key(ground, place);
    std::uint32_t slot = layout::condition_hash(key.x, key.y, key.z) & table_mask();
    while (table_[slot].w != 0 && layout::uvec3(table_[slot]) != key) slot = (slot + 1) & table_mask();
    return slot;
}

// Later entries move back into the hole if their probes pass through it, so the table never fills with dead ones.
void ConditionStore::erase_entry(std::uint32_t slot) {
    const std::uint32_t mask = table_mask();
    for (std::uint32_t next = (slot + 1) & mask; table_[next].w != 0; next = (next + 1) & mask) {
        const std::uint32_t home = layout::condition_hash(table_[next].x, table_[next].y, table_[next].z);
        if (((next - home) & mask) < ((next - slot) & mask)) continue;
        table_[slot] = table_[next];
        changed_slots_.push_back(std::exchange(slot, next));
    }
    table_[slot] = layout::uvec4(0);
    changed_slots_.push_back(slot);
}

Status ConditionStore::flush() {
    const bool is_roomy = capacity_ > (fields_.empty() ? 0 : 8 * (tile_rows_ + least_spare_rows));
    // It stays stale if anything fails or throws.
    Status status = std::exchange(stale_, true) || is_roomy ? rebuild() : Status{};
    if (status) status = write_runs();
    if (changed_slots_.size() * rows_worth_a_write > table_.size()) {
        if (status) status = device_.write(0, table_);
    } else {
        for (const std::uint32_t slot : changed_slots_) {
            if (status) status = device_.write(slot, {&table_[slot], 1});
        }
    }
    changed_slots_.clear();
    if (written_.capacity() > least_spare_rows) written_ = std::vector<layout::uvec4>();
    stale_ = !status;
    return status;
}

Status ConditionStore::rebuild() {
    std::size_t tiles = 0;
    std::size_t rows = 0;
    for (auto& [ground, field] : fields_) {
        tiles += field.tiles().size();
        for (const auto& [place, held] : field.tiles()) rows += rows_of(*held.tile);
    }
    const std::size_t entries = tiles == 0 ? 0 : std::bit_ceil(std::max(3 * tiles, least_entries));
    capacity_ = tiles == 0 ? 0 : entries + rows + rows / 2 + least_spare_rows;
    tiles_ = tile_rows_ = 0;
    runs_.clear();
    written_.clear();
    changed_slots_.clear();
    free_ = {};
    if (Status status = device_.resize(capacity_); !status) return status;
    table_ = std::vector<layout::uvec4>(entries, layout::uvec4(0));
    free_.give(static_cast<std::uint32_t>(entries), static_cast<std::uint32_t>(capacity_ - entries));
    for (auto& [ground, field] : fields_) {
        for (auto& [place, held] : field.tiles()) {
            store(ground, place, held);
            if (Status status = written_.size() < rows_per_write ? Status{} : write_runs(); !status) return status;
        }
    }
    changed_slots_ = std::vector<std::uint32_t>();
    return entries == 0 ? Status{} : device_.write(0, table_);
}

Status ConditionStore::write_runs() {
    Status status;
    std::span<const layout::uvec4> rest = written_;
    for (const Run& run : runs_) {
        if (status) status = device_.write(run.first, rest.first(run.rows));
        rest = rest.subspan(run.rows);
    }
    runs_.clear();
    written_.clear();
    return status;
}

const ConditionField* ConditionStore::field_of(GroundId ground) const {
    const auto found = fields_.find(ground);
    return stale_ || found == fields_.end() ? nullptr : &found->second;
}

}  // namespace sward::gpu
