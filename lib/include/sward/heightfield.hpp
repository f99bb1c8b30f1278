#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "sward/api.hpp"
#include "sward/result.hpp"
#include "sward/surface.hpp"

namespace sward {

/// A view of the host's own array. Sample (i, j) is `values[i * stride + j * row_stride]`; i runs along +x, j along +z.
template <class T>
struct Samples {
    std::span<const T> values;
    std::size_t stride = 1;      ///< in elements
    std::size_t row_stride = 0;  ///< in elements; 0 when the rows follow one another without a gap
    bool reverse_x = false;      ///< each row is stored from its greatest x to its least: i counts from the row's end
    bool reverse_z = false;      ///< the rows are stored from the greatest z to the least: j counts from the last
};

struct Size2 {
    std::uint32_t x = 0;
    std::uint32_t z = 0;
    bool operator==(const Size2&) const = default;
};

/// How the host draws the quad between posts (i, j) and (i+1, j+1). Those count along +x and +z, whichever way the
/// arrays run.
enum class Triangulation {
    main_diagonal,     ///< split from (i, j) to (i+1, j+1)
    anti_diagonal,     ///< split from (i+1, j) to (i, j+1)
    alternating,       ///< the main diagonal where i + j is even, counted in this chunk
    alternating_anti,  ///< the main diagonal where i + j is odd
    bilinear,
    alternating_rows,          ///< the main diagonal where j is even
    alternating_rows_anti,     ///< the main diagonal where j is odd
    alternating_columns,       ///< the main diagonal where i is even
    alternating_columns_anti,  ///< the main diagonal where i is odd
};

/// The pattern of a chunk whose first quad is quad (i, j) of a terrain.
constexpr Triangulation triangulation_from(Triangulation terrain, std::int64_t i, std::int64_t j) {
    const auto swapped_if_odd = [terrain](std::int64_t count, Triangulation one, Triangulation other) {
        return count % 2 == 0 ? terrain : terrain == one ? other : one;
    };
    using T = Triangulation;
    switch (terrain) {
        case T::alternating:
        case T::alternating_anti: return swapped_if_odd(i + j, T::alternating, T::alternating_anti);
        case T::alternating_rows:
        case T::alternating_rows_anti: return swapped_if_odd(j, T::alternating_rows, T::alternating_rows_anti);
        case T::alternating_columns:
        case T::alternating_columns_anti: return swapped_if_odd(i, T::alternating_columns, T::alternating_columns_anti);
        default: return terrain;
    }
}

/// How quad (i, j) is drawn: `main_diagonal`, `anti_diagonal` or `bilinear`.
constexpr Triangulation split_of(Triangulation pattern, std::int64_t i, std::int64_t j) {
    using T = Triangulation;
    switch (triangulation_from(pattern, i, j)) {
        case T::bilinear: return T::bilinear;
        case T::main_diagonal:
        case T::alternating:
        case T::alternating_rows:
        case T::alternating_columns: return T::main_diagonal;
        default: return T::anti_diagonal;
    }
}

enum class LayerAlignment {
    posts,          ///< the first and last texels lie on the chunk's edges
    texel_centres,  ///< the inner texels tile the chunk, and a border one texel wide repeats the neighbours'
    free,           ///< texels lie where the layer's `origin` and `spacing` say; the outermost extend for ever
};

struct LayerDesc {
    LayerId id{};
    Size2 size;                     ///< texels, any border included
    Samples<std::uint8_t> weights;  ///< 255 is full weight
    LayerAlignment alignment = LayerAlignment::posts;
    Vec2d origin;         ///< `free` only: the centre of texel (0, 0)
    Vec2d spacing{1, 1};  ///< `free` only
};

struct HeightfieldDesc {
    Vec2d origin;         ///< of post (0, 0)
    Vec2d spacing{1, 1};  ///< metres between posts, 0.01 to 1,000
    Size2 posts;          ///< one more than the quads; neighbouring chunks repeat their shared edge
    /// A height is `value * height_scale + height_offset`. A non-finite one makes a hole of the quads around it.
    std::variant<Samples<float>, Samples<std::uint16_t>> heights;
    double height_scale = 1;
    double height_offset = 0;
    Triangulation triangulation = Triangulation::main_diagonal;
    Samples<std::uint8_t> holes;  ///< one for each quad, non-zero for a hole; may be left empty
    std::vector<LayerDesc> layers;
    /// Keeps the arrays alive. They must not change while the heightfield lives: an edit is a new heightfield.
    std::shared_ptr<const void> owner;
};

namespace detail {
struct Posts;
}

/// The built-in surface: a grid of posts in the host's own arrays, which are not copied.
class SWARD_API Heightfield final : public Surface {
public:
    /// Reads every height once, to check it and to note the height ranges.
    static Result<std::shared_ptr<const Heightfield>> create(HeightfieldDesc desc);
    /// The next revision of this ground, whose heights differ only at posts in `changed` or on its edge. Only those
    /// are read, so the cost follows the edit and not the chunk.
    Result<std::shared_ptr<const Heightfield>> edited(HeightfieldDesc desc, const Rect& changed) const;

    explicit Heightfield(std::unique_ptr<const detail::Posts> posts);
    ~Heightfield() override;

    const HeightfieldDesc& desc() const noexcept;
    const detail::Posts& posts() const noexcept { return *posts_; }

    Rect bounds() const override;
    std::optional<GroundPoint> ground_at(Vec2d point) const override;
    float weight_at(LayerId layer, Vec2d point) const override;
    Range height_range(const Rect& rect) const override;
    const Heightfield* as_heightfield() const noexcept override { return this; }

private:
    std::unique_ptr<const detail::Posts> posts_;
};

}  // namespace sward
