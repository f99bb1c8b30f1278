#include "sward/io/edits.hpp"

#include <algorithm>
#include <cassert>

namespace sward::io {
namespace {

constexpr int tile_shift = 6;
constexpr std::int64_t side = SparseGrid<float>::tile_side;
static_assert(side == 1 << tile_shift);

TileKey key_of(std::int64_t x, std::int64_t z) {
    return {static_cast<std::int32_t>(x >> tile_shift), static_cast<std::int32_t>(z >> tile_shift)};
}

std::size_t index_of(std::int64_t x, std::int64_t z) {
    return static_cast<std::size_t>((z & (side - 1)) * side + (x & (side - 1)));
}

/// Of a window's samples along one axis, the first at or after `position`.
std::int64_t first_from(std::int64_t position, std::int64_t first, std::int64_t step, std::int64_t count) {
    return std::clamp<std::int64_t>((position - first + step - 1) / step, 0, count);
}

/// Calls `visit` for the tiles under a window, until it returns true. Returns whether it did.
template <class Tiles, class Visit>
bool any_tile(const Tiles& tiles, const Window& window, Visit visit) {
    if (window.size() == 0) return false;
    const TileKey min = key_of(window.first_x, window.first_z);
    const TileKey max =
        key_of(window.first_x + (window.columns - 1) * window.step, window.first_z + (window.rows - 1) * window.step);
    for (auto tile = tiles.lower_bound(min); tile != tiles.end() && tile->first <= max; ++tile) {
        if (tile->first.z >= min.z && tile->first.z <= max.z && visit(tile->first, *tile->second)) return true;
    }
    return false;
}

}  // namespace

template <class T>
auto SparseGrid<T>::own_tile(TileKey key) -> Tile& {
    auto tile = tiles_.find(key);
    if (tile == tiles_.end()) {
        tile = tiles_.emplace(key, std::make_shared<Tile>()).first;
    } else if (tile->second.use_count() > 1) {
        tile->second = std::make_shared<Tile>(*tile->second);
    } else {
        // use_count orders nothing. Changing the count does, so that the write follows the reads of a thread that has
        // just dropped its snapshot.
        std::shared_ptr<const Tile>(tile->second).reset();
    }
    return const_cast<Tile&>(*tile->second);  // Every tile is made here or in set_tile, and not as const.
}

template <class T>
void SparseGrid<T>::set(std::int64_t x, std::int64_t z, T value) {
    Tile& tile = own_tile(key_of(x, z));
    tile.replaced[index_of(x, z)] = true;
    tile.values[index_of(x, z)] = value;
}

template <class T>
void SparseGrid<T>::erase(std::int64_t x, std::int64_t z) {
    if (!get(x, z)) return;
    Tile& tile = own_tile(key_of(x, z));
    tile.replaced[index_of(x, z)] = false;
    tile.values[index_of(x, z)] = 0;
    if (tile.replaced.none()) tiles_.erase(key_of(x, z));
}

template <class T>
std::optional<T> SparseGrid<T>::get(std::int64_t x, std::int64_t z) const {
    const auto tile = tiles_.find(key_of(x, z));
    if (tile == tiles_.end() || !tile->second->replaced[index_of(x, z)]) return std::nullopt;
    return tile->second->values[index_of(x, z)];
}

template <class T>
void SparseGrid<T>::overlay(const Window& window, std::span<T> values) const {
    assert(window.step >= 1 && values.size() == window.size());
    any_tile(tiles_, window, [&](TileKey key, const Tile& tile) {
        const auto column = [&](std::int64_t x) { return first_from(x, window.first_x, window.step, window.columns); };
        const auto row = [&](std::int64_t z) { return first_from(z, window.first_z, window.step, window.rows); };
        for (std::int64_t j = row(key.z * side), last_j = row(key.z * side + side); j < last_j; ++j) {
            for (std::int64_t i = column(key.x * side), last_i = column(key.x * side + side); i < last_i; ++i) {
                const std::size_t from = index_of(window.first_x + i * window.step, window.first_z + j * window.step);
                if (tile.replaced[from]) values[static_cast<std::size_t>(j * window.columns + i)] = tile.values[from];
            }
        }
        return false;
    });
}

template <class T>
bool SparseGrid<T>::touches(const Window& window) const {
    return any_tile(tiles_, window, [](TileKey, const Tile&) { return true; });
}

template <class T>
void SparseGrid<T>::set_tile(TileKey key, const Tile& tile) {
    if (tile.replaced.none()) {
        tiles_.erase(key);
    } else {
        tiles_.insert_or_assign(key, std::make_shared<Tile>(tile));
    }
}

template <class T>
bool SparseGrid<T>::operator==(const SparseGrid& other) const {
    return std::equal(tiles_.begin(), tiles_.end(), other.tiles_.begin(), other.tiles_.end(),
                      [](const auto& a, const auto& b) {
                          return a.first == b.first && (a.second == b.second || *a.second == *b.second);
                      });
}

template class SparseGrid<float>;
template class SparseGrid<std::uint8_t>;

}  // namespace sward::io
