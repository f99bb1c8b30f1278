// The draws: no two cells share a pattern, and no stream follows another.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/terrain.hpp"

namespace sward::testing {
namespace {

/// How often one of 65,536 cells holds two hashes in a row that another holds too, in either direction.
template <class Hash>
std::ptrdiff_t shared_runs(Hash hash_of) {
    constexpr std::uint32_t slots = 1024;
    std::vector<std::uint64_t> pairs;
    for_each_cell({.cell_size = 1}, {{-128, -128}, {128, 128}}, [&](Cell cell) {
        const auto in_cell = hash_of(cell);
        std::uint32_t last = in_cell(0);
        for (std::uint32_t slot = 1; slot < slots; ++slot) {
            const std::uint32_t next = in_cell(slot);
            // Which pairs are kept depends on their values alone, so a shared run is kept in both cells.
            if ((last ^ next) % 128 == 0)
                pairs.push_back(std::uint64_t{std::min(last, next)} << 32 | std::max(last, next));
            last = next;
        }
    });
    std::ranges::sort(pairs);
    return std::ranges::ssize(std::ranges::unique(pairs));
}

TEST(Hash, NoTwoOf65536CellsShareARunOfDraws) {
    const auto key_of = [](Cell cell) { return cell_key(1, variety_id("meadow", "fescue"), cell); };
    EXPECT_EQ(
        shared_runs([&](Cell cell) { return [key = key_of(cell)](std::uint32_t slot) { return hash(key, slot); }; }),
        0);
    // The same search finds the fault in a hash of a seed plus the slot.
    EXPECT_GT(shared_runs([&](Cell cell) {
                  return [seed = key_of(cell).start](std::uint32_t slot) { return mix32(seed + slot); };
              }),
              100);
}

TEST(Hash, MirroredAndSwappedCellsSeedsAndVarietiesHaveKeysOfTheirOwn) {
    std::vector<std::uint64_t> keys;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        for (std::uint64_t variety = 0; variety < 8; ++variety) {
            for_each_cell({.cell_size = 1}, {{-16, -16}, {17, 17}}, [&](Cell cell) {
                const CellKey key = cell_key(seed, VarietyId{variety}, cell);
                keys.push_back(std::uint64_t{key.start} << 32 | key.stride);
            });
        }
    }
    std::ranges::sort(keys);
    EXPECT_TRUE(std::ranges::unique(keys).empty());
}

TEST(Hash, EveryPairOfStreamsIsEvenAndIndependentWithinASlotAndAcrossNeighbours) {
    const auto ground = Terrain{.quads = {64, 64}}.whole();
    const Placement placement = placement_of({.scale = {1, 2}});
    constexpr std::size_t streams = 8;
    std::vector<std::array<double, streams>> draws;
    for (const Plant& plant : plants_on(*ground, placement)) {
        draws.push_back({std::fmod(plant.position.x * 4, 1.0), std::fmod(plant.position.z * 4, 1.0),
                         candidate_at(placement, plant.id.cell, plant.id.slot).density_draw * 0x1p-24,
                         plant.yaw / 360.0, plant.scale - 1.0, plant.tint, plant.phase, plant.rank});
    }
    const auto bin = [](double draw) { return std::min(static_cast<std::size_t>(draw * 8), std::size_t{7}); };
    // Within a block, the next plant is the neighbour along x and the sixteenth the one along z.
    for (const std::size_t apart : {0U, 1U, 16U}) {
        for (std::size_t a = 0; a < streams; ++a) {
            for (std::size_t b = apart == 0 ? a + 1 : 0; b < streams; ++b) {
                std::array<double, 64> counts{};
                for (std::size_t i = apart; i < draws.size(); ++i)
                    ++counts[bin(draws[i][a]) * 8 + bin(draws[i - apart][b])];
                const double expected = static_cast<double>(draws.size()) / 64;
                double chi_square = 0;
                for (const double count : counts) chi_square += (count - expected) * (count - expected) / expected;
                // With 63 degrees of freedom, chance passes 130 once in a million.
                EXPECT_LT(chi_square, 130) << "streams " << a << " and " << b << ", " << apart << " apart";
            }
        }
    }
}

}  // namespace
}  // namespace sward::testing
