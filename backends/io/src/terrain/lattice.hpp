#pragma once

#include "sward/io/terrain.hpp"

namespace sward::io {

inline Vec2d position_of(const Lattice& lattice, std::int64_t x, std::int64_t z) {
    return {lattice.origin.x + static_cast<double>(x) * lattice.spacing.x,
            lattice.origin.z + static_cast<double>(z) * lattice.spacing.z};
}

}  // namespace sward::io
