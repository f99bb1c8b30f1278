#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>
#include <utility>

#include "support/painted_ground.hpp"
#include "support/random_cell.hpp"
#include "sward/patch.hpp"

namespace sward::testing {
namespace {

/// What a thin patch has to hold, by the definition: the whole patch, less the plants of high rank.
std::vector<Instance> low_ranks_of(CellCase cell) {
    const float limit = std::exchange(cell.rank_limit, 1.0F);
    const Patch whole = build_patch(cell.placement, *cell.ground, cell.cell, {cell.options()});
    std::vector<Instance> kept;
    std::ranges::copy_if(whole.instances, std::back_inserter(kept),
                         [&](const Instance& instance) { return decode(whole.frame, instance).rank < limit; });
    return kept;
}

Patch thin_patch(const CellCase& cell, PatchContent content = PatchContent::instances) {
    return build_patch(cell.placement, *cell.ground, cell.cell, {cell.options(), content});
}

void expect_subset_on_every_path(const CellCase& cell) {
    ScatterOptions options = cell.options();
    options.path = Path::reference;
    const Patch expected = build_patch(cell.placement, *cell.ground, cell.cell, {options});
    ASSERT_TRUE(std::ranges::equal(expected.instances, low_ranks_of(cell)));
    options.path = Path::simd;
    for (const SimdTarget& target : simd_targets()) {
        options.simd_target = &target;
        const Patch patch = build_patch(cell.placement, *cell.ground, cell.cell, {options});
        ASSERT_TRUE(patch.instances == expected.instances) << target.name;
        ASSERT_TRUE(patch.clusters == expected.clusters) << target.name;
        ASSERT_EQ(patch.leaf_shift, expected.leaf_shift) << target.name;
        ASSERT_EQ(patch.rank_limit, expected.rank_limit) << target.name;
    }
}

CellCase level_cell(double density, float rank_limit) {
    return {.ground = Terrain{}.whole(), .placement = placement_of({.density = density}), .rank_limit = rank_limit};
}

TEST(RankLimit, EveryPathGivesThePlantsBelowItInTheirOrder) {
    std::size_t plants = 0;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        const CellCase cell = thin_cell(seed);
        ASSERT_NO_FATAL_FAILURE(expect_subset_on_every_path(cell)) << "seed " << seed;
        plants += thin_patch(cell).instances.size();
    }
    EXPECT_GT(plants, 30'000U);
}

TEST(RankLimit, HoldsAtAThousandPlantsASquareMetre) {
    for (const float limit : {1e-5F, 0.003F, 0.3F, 0.8F}) {
        expect_subset_on_every_path(
            {.ground = rough().whole(), .placement = placement_of({.density = 1000.0}, painted), .rank_limit = limit});
    }
}

TEST(RankLimit, APlantAtTheLimitIsLeftOutAndOneJustBelowIsKept) {
    const Patch whole = thin_patch(level_cell(32, 1));
    for (std::size_t index = 0; index < 40; ++index) {
        const float rank = decode(whole.frame, whole.instances[index]).rank;
        EXPECT_EQ(std::ranges::count(thin_patch(level_cell(32, rank)).instances, whole.instances[index]), 0);
        EXPECT_EQ(std::ranges::count(thin_patch(level_cell(32, std::nextafter(rank, 1.0F))).instances,
                                     whole.instances[index]),
                  1);
    }
}

TEST(RankLimit, IsClampedAndNanIsNoLimit) {
    const Patch whole = thin_patch(level_cell(32, 1));
    for (const float limit : {1.5F, HUGE_VALF, NAN}) {
        const Patch patch = thin_patch(level_cell(32, limit));
        EXPECT_TRUE(patch.instances == whole.instances && patch.clusters == whole.clusters) << limit;
        EXPECT_EQ(patch.rank_limit, 1);
    }
    for (const float limit : {0.0F, -1.0F, -HUGE_VALF}) {
        for (const PatchContent content : {PatchContent::instances, PatchContent::tiles}) {
            const Patch patch = thin_patch(level_cell(32, limit), content);
            EXPECT_TRUE(patch.empty()) << limit;
            EXPECT_EQ(patch.rank_limit, 0);
        }
    }
}

TEST(RankLimit, ATallyCountsTheCandidatesBelowItAndConsiderRefusesTheRest) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CellCase cell = thin_cell(seed, 300);
        cell.region.reset();
        Tally expected;
        for (std::uint32_t slot = 0; slot < cell.placement.slots_per_side * cell.placement.slots_per_side; ++slot) {
            const Verdict verdict = consider(cell.placement, *cell.ground, cell.cell, slot, cell.options());
            const std::uint32_t rank = draw(candidate_at(cell.placement, cell.cell, slot).traits, Stream::rank);
            if (rank * 0x1p-24 >= cell.rank_limit) {
                ASSERT_EQ(verdict.refusal, Refusal::density);
                continue;
            }
            ++expected.candidates;
            ++(verdict.refusal ? expected[*verdict.refusal] : expected.placed);
        }
        Tally tally;
        ScatterOptions options = cell.options();
        options.tally = &tally;
        build_patch(cell.placement, *cell.ground, cell.cell, {options});
        ASSERT_EQ(tally, expected) << "seed " << seed;
    }
}

TEST(RankLimit, ScalesTheDensityAtAPoint) {
    const CellCase cell = level_cell(16, 0.25F);
    EXPECT_EQ(density_at(cell.placement, *cell.ground, {3, 3}, cell.options()).per_square_metre, 4);
    EXPECT_EQ(density_at(cell.placement, *cell.ground, {3, 3}, {.rank_limit = 0}).refusal, Refusal::density);
}

TEST(RankLimit, TheGroundIsNeverAskedAboutAHighRank) {
    struct CountingSurface : PointSurface {
        using PointSurface::PointSurface;
        std::optional<GroundPoint> ground_at(Vec2d point) const override {
            ++asked;
            return PointSurface::ground_at(point);
        }
        mutable std::atomic<std::size_t> asked = 0;
    };
    const CountingSurface surface{Terrain{}};
    const Patch patch = build_patch(placement_of({.density = 16.0}), surface, {}, {{.rank_limit = 0.1F}});
    EXPECT_NEAR(static_cast<double>(patch.instances.size()), 410, 60);
    EXPECT_EQ(surface.asked, patch.instances.size());
}

TEST(RankLimit, ACellThatIsBarrenAtAnyRankSaysSo) {
    const Terrain unpainted{.paints = {{paint, [](int, int) { return 0; }}}};
    const auto posts = unpainted.whole();
    const PointSurface points(unpainted);
    const Placement anywhere = placement_of({.density = 32.0});
    const Placement alpine = placement_of({.density = 32.0, .altitude = {100, 200}});
    for (const Path path : {Path::simd, Path::reference}) {
        for (const PatchContent content : {PatchContent::instances, PatchContent::tiles}) {
            const auto held = [&](const Placement& placement, const Surface& surface, Cell cell, float limit = 0.25F) {
                return build_patch(placement, surface, cell, {{.path = path, .rank_limit = limit}, content}).rank_limit;
            };
            EXPECT_EQ(held(placement_of({.density = 32.0}, painted), *posts, {}), 1);
            for (const Surface* surface : std::initializer_list<const Surface*>{posts.get(), &points}) {
                EXPECT_EQ(held(alpine, *surface, {}), 1);
                EXPECT_EQ(held(anywhere, *surface, {3, 0}), 1);
                EXPECT_EQ(held(anywhere, *surface, {}), 0.25F);
                EXPECT_EQ(held(anywhere, *surface, {}, 1e-7F), 1e-7F) << "empty, but only at this rank";
            }
        }
    }
}

std::size_t leaves_of(const Patch& patch) {
    return static_cast<std::size_t>(std::ranges::count(patch.clusters, 0U, &Cluster::children));
}

TEST(ThinClusters, ShrinkWithThePatch) {
    EXPECT_EQ(leaves_of(thin_patch(level_cell(32, 1))), 36U);
    EXPECT_EQ(leaves_of(thin_patch(level_cell(32, 0.18F))), 9U);
    EXPECT_EQ(leaves_of(thin_patch(level_cell(32, 0.045F))), 4U);
    EXPECT_EQ(thin_patch(level_cell(32, 0.02F)).clusters.size(), 1U);
    EXPECT_EQ(thin_patch(level_cell(32, 0.18F), PatchContent::tiles).tile.value().leaves(), 9U);
    EXPECT_EQ(thin_patch(level_cell(1000, 0.01F), PatchContent::tiles).tile.value().leaves(), 16U);
}

TEST(ThinClusters, EachLeafIsOneSquareOfItsGrid) {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        const Patch patch = thin_patch(thin_cell(seed));
        const std::uint32_t side = patch.frame.slots_per_side;
        const auto square_of = [&](const Instance& instance) {
            const std::uint32_t slot = decode(patch.frame, instance).id.slot;
            return std::pair(slot % side / block_side >> patch.leaf_shift,
                             slot / side / block_side >> patch.leaf_shift);
        };
        std::uint32_t next = 0;
        for (const Cluster& leaf : std::span(patch.clusters).last(leaves_of(patch))) {
            ASSERT_EQ(leaf.first, next) << "seed " << seed;
            const auto square = square_of(patch.instances[next]);
            ASSERT_TRUE(next == 0 || square != square_of(patch.instances[next - 1]));
            for (; next < leaf.first + leaf.count; ++next) ASSERT_EQ(square_of(patch.instances[next]), square);
        }
        ASSERT_EQ(next, patch.instances.size());
    }
}

TEST(ThinTile, ItsCapacityIsTightAndAFewPlantsComeAsInstances) {
    for (const float limit : {0.05F, 0.2F, 0.7F}) {
        const auto plants = static_cast<double>(thin_patch(level_cell(32, limit)).instances.size());
        const GroundTile tile = thin_patch(level_cell(32, limit), PatchContent::tiles).tile.value();
        EXPECT_EQ(tile.capacity, plants);
        EXPECT_NEAR(tile.estimate, plants, plants / 8);
    }
    EXPECT_FALSE(thin_patch(level_cell(32, 0.01F), PatchContent::tiles).instances.empty());
}

/// A kernel that knows nothing of ranks reads the mask, so it places the same plants and stays within the capacity.
TEST(ThinTile, ItsMaskClosesEverySlotOfHighRank) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const CellCase cell = thin_cell(seed, 3000);
        const GroundTile tile = cut_tile(cell.placement, *cell.ground, cell.cell, cell.options()).value();
        ScatterOptions scalar = cell.options();
        scalar.path = Path::reference;
        ASSERT_TRUE(cut_tile(cell.placement, *cell.ground, cell.cell, scalar).value().words == tile.words);
        const std::uint32_t side = tile.slots_per_side;
        const auto closed = [&](std::uint32_t slot) {
            const std::uint32_t bit = (slot % side / 16 * side + slot / side) * 16 + slot % side % 16;
            return (tile.words[tile.words[32] + bit / 32] >> bit % 32 & 1) != 0;
        };
        for (std::uint32_t slot = 0; slot < side * side; ++slot) {
            const std::uint32_t rank = draw(candidate_at(cell.placement, cell.cell, slot).traits, Stream::rank);
            ASSERT_TRUE(rank * 0x1p-24 < cell.rank_limit || closed(slot)) << "seed " << seed;
        }
        const Patch patch = thin_patch(cell);
        ASSERT_GE(tile.capacity, patch.instances.size());
        for (const Instance& instance : patch.instances) ASSERT_FALSE(closed(decode(patch.frame, instance).id.slot));
    }
}

}  // namespace
}  // namespace sward::testing
