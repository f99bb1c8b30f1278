#pragma once

#include <array>
#include <bitset>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sward/api.hpp"

namespace sward::io {

/// Samples (first_x + i * step, first_z + j * step) of a grid, for i below `columns` and j below `rows`.
struct Window {
    std::int64_t first_x = 0;
    std::int64_t first_z = 0;
    std::int64_t step = 1;
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;

    std::size_t size() const { return std::size_t{columns} * rows; }
};

struct TileKey {
    std::int32_t x = 0;
    std::int32_t z = 0;
    auto operator<=>(const TileKey&) const = default;
};

/// The samples of an endless grid that have been replaced. Indices are within ±2^36. Made for float and std::uint8_t.
///
/// Copies share their tiles until one is written, so a copy is a cheap snapshot for undo, or for another thread.
template <class T>
class SWARD_API SparseGrid {
public:
    static constexpr int tile_side = 64;
    static constexpr std::size_t tile_size = std::size_t{tile_side} * tile_side;

    /// Rows along +z. Values that aren't replaced are 0.
    struct Tile {
        std::bitset<tile_size> replaced;
        std::array<T, tile_size> values{};
        bool operator==(const Tile&) const = default;
    };
    using Tiles = std::map<TileKey, std::shared_ptr<const Tile>>;

    void set(std::int64_t x, std::int64_t z, T value);
    void erase(std::int64_t x, std::int64_t z);
    std::optional<T> get(std::int64_t x, std::int64_t z) const;

    /// Writes the replaced samples of `window` over `values`, which holds the whole window in rows.
    void overlay(const Window& window, std::span<T> values) const;
    /// False only if no sample of `window` is replaced.
    bool touches(const Window& window) const;

    bool empty() const { return tiles_.empty(); }
    /// Two snapshots differ only where they hold different pointers.
    const Tiles& tiles() const { return tiles_; }
    void set_tile(TileKey key, const Tile& tile);

    bool operator==(const SparseGrid& other) const;

private:
    Tile& own_tile(TileKey key);

    Tiles tiles_;
};

extern template class SparseGrid<float>;
extern template class SparseGrid<std::uint8_t>;

/// What has been sculpted, cut and painted on a terrain, whether that comes from files or is procedural.
struct TerrainEdits {
    SparseGrid<float> heights;       ///< Metres, by post.
    SparseGrid<std::uint8_t> holes;  ///< Not 0 for a hole, by quad. Quad (i, j) has post (i, j) as its least corner.
    std::map<std::string, SparseGrid<std::uint8_t>> paint;  ///< Weights, by layer name and that layer's texel.

    bool operator==(const TerrainEdits&) const = default;
};

}  // namespace sward::io
