// Ground and varieties for the placement tests, the golden digests and the kernel benchmarks.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "sward/heightfield.hpp"
#include "sward/placement.hpp"

namespace sward::testing {

/// The value of something that the test's own input can't make fail.
template <class T>
T value_of(Result<T> result) {
    if (!result) {
        std::fprintf(stderr, "%s\n", result.error().message.c_str());
        std::abort();
    }
    return std::move(*result);
}

using Chunks = std::vector<std::shared_ptr<const Heightfield>>;

/// One terrain as functions of its post, quad and texel indices, which can be cut into chunks of any size.
struct Terrain {
    struct Paint {
        LayerId id{};
        std::function<int(int i, int j)> weight;
        std::uint32_t texels_per_quad = 1;
        LayerAlignment alignment = LayerAlignment::posts;
    };

    Vec2d origin;
    Vec2d spacing{1, 1};
    Size2 quads{16, 16};
    Triangulation triangulation = Triangulation::main_diagonal;
    std::function<double(int i, int j)> height = [](int, int) { return 0.0; };
    std::function<bool(int i, int j)> hole;
    std::vector<Paint> paints;

    Rect bounds() const { return {origin, {origin.x + spacing.x * quads.x, origin.z + spacing.z * quads.z}}; }

    /// The chunk that starts at a post.
    HeightfieldDesc describe(int first_i, int first_j, Size2 size) const {
        auto arrays = std::make_shared<Arrays>();
        HeightfieldDesc desc{.origin = {origin.x + spacing.x * first_i, origin.z + spacing.z * first_j},
                             .spacing = spacing,
                             .posts = {size.x + 1, size.z + 1},
                             .triangulation = triangulation_from(triangulation, first_i, first_j),
                             .owner = arrays};
        arrays->heights = fill<float>(height, first_i, first_j, desc.posts);
        desc.heights = Samples<float>{arrays->heights};
        if (hole) desc.holes.values = arrays->bytes.emplace_back(fill<std::uint8_t>(hole, first_i, first_j, size));
        for (const Paint& paint : paints) {
            const std::uint32_t border = paint.alignment == LayerAlignment::texel_centres ? 1 : 0;
            const Size2 texels{size.x * paint.texels_per_quad + 1 + border,
                               size.z * paint.texels_per_quad + 1 + border};
            const auto first = [&](int post) {
                return post * static_cast<int>(paint.texels_per_quad) - static_cast<int>(border);
            };
            arrays->bytes.push_back(fill<std::uint8_t>(paint.weight, first(first_i), first(first_j), texels));
            desc.layers.push_back({paint.id, texels, {arrays->bytes.back()}, paint.alignment});
        }
        return desc;
    }

    std::shared_ptr<const Heightfield> whole() const { return value_of(Heightfield::create(describe(0, 0, quads))); }

    Chunks chunks(std::uint32_t side) const {
        Chunks result;
        for (std::uint32_t j = 0; j < quads.z; j += side) {
            for (std::uint32_t i = 0; i < quads.x; i += side) {
                const Size2 size{std::min(side, quads.x - i), std::min(side, quads.z - j)};
                result.push_back(
                    value_of(Heightfield::create(describe(static_cast<int>(i), static_cast<int>(j), size))));
            }
        }
        return result;
    }

private:
    struct Arrays {
        std::vector<float> heights;
        std::vector<std::vector<std::uint8_t>> bytes;
    };

    template <class T, class Function>
    static std::vector<T> fill(const Function& function, int first_i, int first_j, Size2 size) {
        std::vector<T> values;
        values.reserve(std::size_t{size.x} * size.z);
        for (int j = 0; j < static_cast<int>(size.z); ++j) {
            for (int i = 0; i < static_cast<int>(size.x); ++i)
                values.push_back(static_cast<T>(function(first_i + i, first_j + j)));
        }
        return values;
    }
};

/// 0 up to 1, the same on every machine.
inline double noise(int i, int j, std::uint64_t seed) {
    return static_cast<double>(mix64(mix64(seed + static_cast<std::uint32_t>(i)) ^ static_cast<std::uint32_t>(j)) >>
                               40) *
           0x1p-24;
}

inline Placement placement_of(const Variety& variety, const GrassType& type = {}, const Grid& grid = {}) {
    return value_of(make_placement(grid, type, variety));
}

template <class Visitor>
void for_each_cell(const Grid& grid, const Rect& rect, Visitor visit) {
    const CellRange cells = cells_in(grid, rect);
    for (std::int32_t z = cells.min.z; z < cells.max.z; ++z) {
        for (std::int32_t x = cells.min.x; x < cells.max.x; ++x) visit(Cell{x, z});
    }
}

/// Everything that grows on a surface.
inline std::vector<Plant> plants_on(const Surface& surface, const Placement& placement,
                                    const ScatterOptions& options = {}) {
    std::vector<Plant> plants;
    for_each_cell(placement.grid, surface.bounds(), [&](Cell cell) {
        std::vector<Instance> instances;
        scatter(placement, surface, cell, instances, options);
        const PatchFrame frame = frame_of(placement, surface, cell);
        for (const Instance& instance : instances) plants.push_back(decode(frame, instance));
    });
    return plants;
}

inline Digest digest_of(const Chunks& chunks, const Placement& placement, const ScatterOptions& options = {}) {
    Digest digest;
    for (const auto& chunk : chunks) {
        for (const Plant& plant : plants_on(*chunk, placement, options)) digest.add(plant);
    }
    return digest;
}

}  // namespace sward::testing
