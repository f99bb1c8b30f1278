#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sward/heightfield.hpp"
#include "sward/io/edits.hpp"
#include "sward/result.hpp"

namespace sward::io {

/// One value for each post of a window, in rows along +z.
struct Posts {
    std::vector<float> heights;  ///< Metres; always finite.
    /// Not 0 where the quad from the post to its +x, +z neighbour is a hole. Empty when there are none.
    std::vector<std::uint8_t> holes;
    std::vector<std::vector<std::uint8_t>> layers;  ///< By LayerId: the weight at the post.
};

/// The endless ground of a world that has no [terrain] table. Post (i, j) is at (i, j) * spacing.
struct ProceduralGround {
    std::vector<std::string> layers;
    double spacing = 1;
    /// Gives heights and `layers`, in that order; holes are ignored. It is called from any thread, for as long as the
    /// terrain lives. A post's values must depend on the seed and its indices alone.
    std::function<Posts(std::uint64_t seed, const Window& window)> fill;
};

/// Where a grid's samples are: (i, j) is at origin + (i, j) * spacing.
struct Lattice {
    Vec2d origin;
    Vec2d spacing{1, 1};
    std::optional<Size2> size;  ///< None: it has no edge, and indices may be negative.
    bool operator==(const Lattice&) const = default;
};

struct LayerLayout {
    std::string name;
    Lattice texels;
};

struct TerrainLayout {
    Lattice posts;
    Triangulation triangulation = Triangulation::main_diagonal;
    std::optional<Range> heights;     ///< Before any edit; none for procedural ground.
    std::vector<LayerLayout> layers;  ///< By LayerId.
};

/// Of chunks `quads` on a side, chunk (x, z) starts at post (x, z) * quads. The last ones of a map may be smaller.
struct ChunkKey {
    std::int32_t x = 0;
    std::int32_t z = 0;
    auto operator<=>(const ChunkKey&) const = default;
};

/// The chunks from `min` up to, and without, `max`.
struct ChunkRange {
    ChunkKey min;
    ChunkKey max;
};

namespace detail {
struct TerrainSource;
}

/// A world's ground before its edits, from files or procedural. It is immutable, cheap to copy and safe on any thread.
/// What it returns is a pure function of itself and the edits, so a saved world reopens to the same grass.
class SWARD_API Terrain {
public:
    explicit Terrain(std::shared_ptr<const detail::TerrainSource> source);

    const TerrainLayout& layout() const noexcept;
    /// The ground plan that it covers: all that Sward can reach, if it is procedural.
    Rect bounds() const noexcept;
    /// Held by its decoded images.
    std::uint64_t bytes() const noexcept;

    // In these three, a sample beyond the edge takes the value of the nearest one inside. With a step over 1,
    // slope rules and the holes of voids are judged at that step.
    Posts read(const Window& posts, const TerrainEdits& edits) const;
    std::vector<float> read_heights(const Window& posts, const TerrainEdits& edits) const;
    /// The window counts that layer's own texels.
    std::vector<std::uint8_t> read_layer(LayerId layer, const Window& texels, const TerrainEdits& edits) const;

    /// The chunks that overlap a rectangle. `quads` is 1 to 4,096.
    ChunkRange chunks_in(const Rect& rect, std::uint32_t quads) const noexcept;
    /// A chunk's arrays, for Heightfield::create or Heightfield::edited. They own all that they view. A chunk depends
    /// on posts and texels up to two beyond its edge, so an edit changes those that overlap it grown by that much.
    Result<HeightfieldDesc> chunk_desc(ChunkKey key, std::uint32_t quads, const TerrainEdits& edits) const;
    Result<std::shared_ptr<const Heightfield>> chunk(ChunkKey key, std::uint32_t quads,
                                                     const TerrainEdits& edits) const;

private:
    std::shared_ptr<const detail::TerrainSource> source_;
};

}  // namespace sward::io
