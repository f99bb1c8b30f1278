#pragma once

#include <cstddef>
#include <cstring>
#include <memory_resource>
#include <span>

#include "scatter/arithmetic.hpp"
#include "scatter/cell_ground.hpp"
#include "scatter/slot_mask.hpp"
#include "sward/patch.hpp"

namespace sward::detail {

/// Stands in the place of a triangulation.
inline constexpr Triangulation split_by_mesh{16};

/// The first words of a ground tile.
struct TileHeader {
    CellKey key;
    SlotGrid slots;
    Window steps;
    Triangulation triangulation{};  // with quad (0, 0) of the tile as the even one
    Interval altitudes;
    SlopeLimits slopes;
    DensityCurve curve;
    std::int32_t base_weight = 0;
    /// One bit for each slot, set where it is ruled out. A row of a block is one half of a word: see `mask_row`.
    std::uint32_t mask = 0;
    std::uint32_t blocks = 0;  // where they are listed, in the order of the walk: x | z << 8
    std::uint32_t plane_count = 0;
};

/// A rectangle of words, row by row. For the posts a word is height << 1 | whether the quad that starts there is a
/// hole. For a layer it is the four texels around one square: (i, j), (i+1, j), (i, j+1), (i+1, j+1), low byte first.
/// For a mesh a row is a TileFace, and `sign` says how many words after `start` its bins are.
struct TilePlane {
    Axis x;
    Axis z;
    std::uint32_t start = 0;
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    std::int32_t sign = 0;
};

/// A kernel may read this many words past any plane.
inline constexpr std::uint32_t tile_padding = 2 * block_side;

/// Reads a tile's words.
class TileView {
public:
    explicit TileView(std::span<const std::uint32_t> words) : words_(words), header_(read<TileHeader>(0)) {}

    const TileHeader& header() const { return header_; }
    TilePlane plane(std::uint32_t index) const {
        return read<TilePlane>(sizeof(TileHeader) + index * sizeof(TilePlane));
    }
    const std::int32_t* values(const TilePlane& plane) const {
        return reinterpret_cast<const std::int32_t*>(&words_[plane.start]);
    }
    std::uint32_t excluded(std::uint32_t block_x, std::uint32_t row) const {
        const std::uint32_t half = mask_row(header_.slots.side, block_x, row);
        return header_.mask == 0 ? 0 : words_[header_.mask + half / 2] >> (half % 2 * 16) & 0xffff;
    }

private:
    template <class T>
    T read(std::size_t byte) const {
        T value;
        std::memcpy(static_cast<void*>(&value), words_.data() + byte / sizeof(std::uint32_t), sizeof(T));
        return value;
    }

    std::span<const std::uint32_t> words_;
    TileHeader header_;
};

/// What a thin tile has besides: its candidates, leaf by leaf, so that a kernel needn't visit the other slots.
struct LeafList {
    std::uint32_t shift = 0;
    std::pmr::vector<std::uint32_t> words;

    /// Of the open slots. The bits past the last column must be set.
    static LeafList of(const SlotMask& mask, std::uint32_t slots_per_side, std::pmr::memory_resource* memory);
};

/// Measures a cell's tile before anything is copied, and then cuts it. The ground must have one.
class TileCutter {
public:
    TileCutter(const Placement& placement, const CellGround& ground, const ScatterOptions& options);

    /// Whether the paint, the altitude limits or the chunk's edge leave nothing to grow.
    bool barren() const { return barren_; }
    /// The words of the planes.
    std::size_t size() const { return size_; }
    std::uint32_t capacity() const;
    std::uint32_t estimate() const;
    const Window& steps() const { return header_.steps; }
    Window slots() const { return header_.slots.slots_under(header_.steps); }
    const CellKey& key() const { return header_.key; }
    const DensityCurve& curve() const { return header_.curve; }
    /// For each block, row by row, a weight that none of its candidates has more than.
    std::pmr::vector<std::int32_t> highest_weights(std::pmr::memory_resource* memory) const;

    /// A mesh's tile gets its faces and their bins only from this call. False if they are too crowded for a shader.
    bool add_faces();
    /// `mask` may be null. With `leaves`, which needs a mask, the tile is a thin one that ends in those words.
    GroundTile cut(const SlotMask* mask, const LeafList* leaves, std::pmr::memory_resource* memory) const;

private:
    struct Source {
        const LayerFootprint* layer = nullptr;  // null for the posts or the faces
        Window samples;
        TilePlane plane;
    };

    std::uint32_t face_words() const;
    void add_plane(const LayerFootprint* layer, const CellAxis& x, const CellAxis& z, std::int32_t sign);

    const CellGround& ground_;
    Range slope_;
    TileHeader header_;  // but for what only a tile that is cut needs
    std::vector<Source> sources_;
    std::vector<TileFace> faces_;
    std::vector<std::uint32_t> bins_;
    std::size_t size_ = 0;
    bool barren_ = true;
};

}  // namespace sward::detail
