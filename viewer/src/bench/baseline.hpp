// The speed baseline: a tight one-thread scalar scatter over the yardstick's ground. It hashes, jitters, samples weight
// and height, tests slope and writes 16 bytes an instance. Its algorithm is fixed, so that ratios stay comparable.
#pragma once

#include <cstdint>
#include <vector>

namespace sward::viewer {

class Baseline {
public:
    static constexpr int cells_per_side = 32;
    static constexpr int slots_per_side = 128;  // 16 m cells at 64 slots a square metre
    static constexpr double candidates = 1.0 * cells_per_side * cells_per_side * slots_per_side * slots_per_side;

    struct Instance {
        std::uint32_t xz;
        std::int32_t y;
        std::uint32_t gradient;
        std::uint32_t hash;
    };

    struct Ground {
        std::vector<std::int32_t> heights;
        std::vector<std::int32_t> weights;
    };

    Baseline();

    /// Scatters every cell and returns how many instances were placed.
    std::uint64_t run();

private:
    Ground ground_;
    std::vector<Instance> instances_;
};

}  // namespace sward::viewer
