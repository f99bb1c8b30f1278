#include "bench/baseline.hpp"

#include "bench/yardstick.hpp"

namespace sward::viewer {
namespace {

constexpr int cells_per_side = Baseline::cells_per_side;
constexpr int slots_per_side = Baseline::slots_per_side;
constexpr int posts_per_side = cells_per_side * 16 + 1;
constexpr int one = 4096;    // one post spacing, in position units
constexpr int metre = 1024;  // in height units

std::uint32_t mix(std::uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

[[gnu::noinline]] int scatter_cell(const Baseline::Ground& ground, int cell, Baseline::Instance* out) {
    constexpr int row = posts_per_side;
    const int first_post = (cell / cells_per_side * row + cell % cells_per_side) * 16;
    const std::uint32_t seed = mix(static_cast<std::uint32_t>(cell) * 0x9e3779b9U);
    int placed = 0;
    for (int slot = 0; slot < slots_per_side * slots_per_side; ++slot) {
        const std::uint32_t hash = mix(seed + static_cast<std::uint32_t>(slot));
        const std::uint32_t jitter = mix(hash ^ 0x68bc21ebU);
        const int x = slot % slots_per_side * 512 + static_cast<int>(jitter & 511);
        const int z = slot / slots_per_side * 512 + static_cast<int>(jitter >> 9 & 511);
        const int fx = x % one;
        const int fz = z % one;
        const int post = first_post + z / one * row + x / one;

        const std::int32_t* w = ground.weights.data() + post;
        const int top = (w[0] * one + (w[1] - w[0]) * fx) >> 4;
        const int bottom = (w[row] * one + (w[row + 1] - w[row]) * fx) >> 4;
        if (static_cast<int>(hash >> 16) >= (top * (one - fz) + bottom * fz) >> 12) continue;

        const std::int32_t* h = ground.heights.data() + post;
        const int dx = fx >= fz ? h[1] - h[0] : h[row + 1] - h[row];
        const int dz = fx >= fz ? h[row + 1] - h[1] : h[row] - h[0];
        if (dx * dx + dz * dz > metre * metre) continue;

        out[placed++] = {static_cast<std::uint32_t>(x) | static_cast<std::uint32_t>(z) << 16,
                         h[0] + ((dx * fx + dz * fz) >> 12),
                         (static_cast<std::uint32_t>(dx) & 0xffff) | static_cast<std::uint32_t>(dz) << 16, hash};
    }
    return placed;
}

}  // namespace

Baseline::Baseline() : instances_(std::size_t{slots_per_side} * slots_per_side) {
    for (int z = 0; z < posts_per_side; ++z) {
        for (int x = 0; x < posts_per_side; ++x) {
            ground_.heights.push_back(static_cast<std::int32_t>(yardstick_height(x, z) * metre));
            ground_.weights.push_back(yardstick_weight(x, z));
        }
    }
}

std::uint64_t Baseline::run() {
    std::uint64_t placed = 0;
    for (int cell = 0; cell < cells_per_side * cells_per_side; ++cell) {
        placed += static_cast<std::uint64_t>(scatter_cell(ground_, cell, instances_.data()));
    }
    return placed;
}

}  // namespace sward::viewer
