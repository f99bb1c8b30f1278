#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "ground/interpolation.hpp"
#include "ground/lattice.hpp"

// A face of a mesh in one cell, in placement's integers. The SIMD kernel and the compute shader follow this operation
// for operation. No product or sum here passes 32 bits.
namespace sward::detail {

/// Two numbers of 16 bits, x in the low half and z in the high.
struct Halves {
    std::uint32_t bits = 0;

    static Halves of(std::int32_t x, std::int32_t z) {
        return {(static_cast<std::uint32_t>(x) & 0xffff) | static_cast<std::uint32_t>(z) << 16};
    }
    std::int32_t x() const { return static_cast<std::int32_t>(bits & 0xffff); }
    std::int32_t z() const { return static_cast<std::int32_t>(bits >> 16); }
    std::int32_t signed_x() const { return static_cast<std::int16_t>(bits); }
    std::int32_t signed_z() const { return static_cast<std::int32_t>(bits) >> 16; }
    std::int32_t dot(std::int32_t p, std::int32_t q) const { return signed_x() * p + signed_z() * q; }
};

/// What changes evenly across a face.
struct Ramp {
    Halves gradient;
    std::int32_t shift = 0;
    std::int32_t base = 0;
    std::int32_t low = 0;
    std::int32_t high = 0;

    std::int32_t at(std::int32_t p, std::int32_t q) const {
        return std::clamp(base + (gradient.dot(p, q) >> shift), low, high);
    }
};

/// What a mesh's vertices add to a type's weight and take from it.
struct VertexWeights {
    std::int32_t adds = 0;
    std::int32_t takes = 0;
};

/// The ground under a candidate.
struct Root {
    Facet facet;
    VertexWeights weights;
};

/// Positions (p, q) count in steps from the middle of its box.
struct TileFace {
    /// Moved outwards by as much as its normal's rounding can move it in, so that two faces leave no gap.
    struct Edge {
        Halves normal;           // inwards
        std::int32_t above = 0;  // a position is inside if its product with the normal is above this
    };

    Halves least;  // the box of steps, with both of its ends
    Halves most;
    std::array<Edge, 3> edges;
    std::int32_t dx = 0;  // the rise over a metre
    std::int32_t dz = 0;
    Ramp height;
    Ramp adds;  // a tile leaves these two out if the type reads no vertex layer
    Ramp takes;

    Window steps() const { return {{least.x(), most.x() + 1}, {least.z(), most.z() + 1}}; }
    Halves middle() const { return Halves::of((least.x() + most.x() + 1) >> 1, (least.z() + most.z() + 1) >> 1); }

    /// False only if none of those steps is in the face, and exact for a single one.
    bool touches(const Window& window) const {
        const Window part = window & steps();
        return !part.empty() && std::ranges::all_of(edges, [&](const Edge& edge) {
            const std::int32_t x = edge.normal.signed_x() > 0 ? part.x.end - 1 : part.x.begin;
            const std::int32_t z = edge.normal.signed_z() > 0 ? part.z.end - 1 : part.z.begin;
            return edge.normal.dot(x - middle().x(), z - middle().z()) > edge.above;
        });
    }
    Root root_at(std::int32_t x, std::int32_t z) const {
        const std::int32_t p = x - middle().x();
        const std::int32_t q = z - middle().z();
        return {{height.at(p, q), dx, dz}, {adds.at(p, q), takes.at(p, q)}};
    }
};

}  // namespace sward::detail
