#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "support/random_ground.hpp"
#include "sward/patch.hpp"

namespace sward::testing {
namespace {

Patch patch_of(const CellCase& random, Path path, const SimdTarget* target, Tally* tally) {
    ScatterOptions options = random.options();
    options.path = path;
    options.simd_target = target;
    options.tally = tally;
    return build_patch(random.placement, *random.ground, random.cell, {options});
}

class ParityOn : public ::testing::TestWithParam<CellCase (*)(std::uint64_t, double)> {};

INSTANTIATE_TEST_SUITE_P(Ground, ParityOn, ::testing::Values(&random_cell, &layered_cell, &mesh_cell, &farmed_cell),
                         [](const auto& kind) {
                             return kind.param == &random_cell    ? "Posts"
                                    : kind.param == &layered_cell ? "Layers"
                                    : kind.param == &mesh_cell    ? "Meshes"
                                                                  : "Farms";
                         });

TEST_P(ParityOn, EverySimdTargetGivesTheReferencesBytesClustersAndTally) {
#if defined(__x86_64__) || defined(__aarch64__)
    ASSERT_FALSE(simd_targets().empty());
#endif
    Tally total;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        const CellCase random = GetParam()(seed, 20'000);
        Tally expected_tally;
        const Patch expected = patch_of(random, Path::reference, nullptr, &expected_tally);
        for (const SimdTarget& target : simd_targets()) {
            SCOPED_TRACE(::testing::Message() << "seed " << seed << " on " << target.name);
            Tally tally;
            // Without a tally the kernel skips what is barren, so both ways are compared.
            for (Tally* counting : {&tally, static_cast<Tally*>(nullptr)}) {
                const Patch patch = patch_of(random, Path::simd, &target, counting);
                ASSERT_EQ(patch.instances.size(), expected.instances.size());
                ASSERT_TRUE(patch.instances == expected.instances);
                ASSERT_TRUE(patch.clusters == expected.clusters);
                ASSERT_EQ(patch.frame, expected.frame);
            }
            ASSERT_EQ(tally, expected_tally);
        }
        patch_of(random, Path::simd, nullptr, &total);
    }
    EXPECT_GT(total.placed, 100'000U);
    for (const std::uint64_t refused : total.refused) EXPECT_GT(refused, 10'000U);
}

TEST(Parity, TheLargestCellIsNotTruncated) {
    const Terrain terrain{.quads = {64, 64}, .height = [](int i, int j) { return noise(i, j, 1); }};
    const Placement placement = placement_of({.density = 1000.0}, {}, {.cell_size = 64});
    const Patch patch = build_patch(placement, *terrain.whole(), {0, 0});
    EXPECT_NEAR(static_cast<double>(patch.instances.size()), 4'096'000, 200);
    EXPECT_EQ(patch.clusters[0].count, patch.instances.size());
    EXPECT_TRUE(patch.instances ==
                build_patch(placement, *terrain.whole(), {0, 0}, {{.path = Path::reference}}).instances);
}

TEST_P(ParityOn, ConsideringEachSlotGivesWhatScatterGives) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CellCase random = GetParam()(seed, 300);
        random.rank_limit = 1;
        random.region.reset();
        const PatchFrame frame = frame_of(random.placement, *random.ground, random.cell);
        Tally scattered_tally;
        std::map<std::uint32_t, Instance> scattered;
        for (const Instance& instance : patch_of(random, Path::simd, nullptr, &scattered_tally).instances) {
            scattered[decode(frame, instance).id.slot] = instance;
        }
        Tally tally;
        for (std::uint32_t slot = 0; slot < frame.slots_per_side * frame.slots_per_side; ++slot, ++tally.candidates) {
            const Verdict verdict = consider(random.placement, *random.ground, random.cell, slot, random.options());
            ++(verdict.refusal ? tally[*verdict.refusal] : tally.placed);
            if (verdict.refusal) continue;
            ASSERT_EQ(verdict.instance, scattered[slot]) << "seed " << seed;
            const Vec3d root = decode(frame, verdict.instance).position;
            ASSERT_EQ(candidate_at(random.placement, random.cell, slot).point, (Vec2d{root.x, root.z}));
        }
        // A slot between rows is refused, but holds no candidate.
        const std::uint64_t unsown = tally.candidates - count_candidates(random.placement, random.cell,
                                                                         cell_rect(random.placement.grid, random.cell));
        tally.candidates -= unsown;
        tally[Refusal::density] -= unsown;
        ASSERT_EQ(tally, scattered_tally) << "seed " << seed;
    }
}

TEST(Parity, RootsLieOnTheDrawnGroundOverTheWholeRange) {
    std::size_t roots = 0;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        const CellCase random = random_cell(seed, 2000);
        const Patch patch = patch_of(random, Path::simd, nullptr, nullptr);
        roots += patch.instances.size();
        const Vec2d spacing = random.ground->as_heightfield()->desc().spacing;
        const double tolerance = std::max(spacing.x, spacing.z) > 4 ? 0.02 : 0.002;
        for (const Instance& instance : patch.instances) {
            const Plant plant = decode(patch.frame, instance);
            // Beside a crease the nearest ground is the next triangle's, so look all around.
            Range around{HUGE_VAL, -HUGE_VAL};
            const double r = tolerance * 0.65;
            for (const Vec2d offset :
                 {Vec2d{0, 0}, {r, r}, {-r, r}, {r, -r}, {-r, -r}, {r, 0}, {-r, 0}, {0, r}, {0, -r}}) {
                const auto ground =
                    random.ground->ground_at({plant.position.x + offset.x, plant.position.z + offset.z});
                if (!ground) continue;
                const double apart = (plant.position.y - ground->height) * (offset == Vec2d{} ? ground->normal.y : 1);
                around = {std::min(around.min, apart), std::max(around.max, apart)};
            }
            ASSERT_TRUE(around.min <= tolerance * 0.39 && around.max >= -tolerance * 0.39)
                << "seed " << seed << ": " << around.min << " to " << around.max;
        }
    }
    EXPECT_GT(roots, 5000U);
}

bool holds(const Box3f& box, const Transform& root) {
    return box.min.x <= root.rows[0][3] && root.rows[0][3] <= box.max.x && box.min.y <= root.rows[1][3] &&
           root.rows[1][3] <= box.max.y && box.min.z <= root.rows[2][3] && root.rows[2][3] <= box.max.z;
}

TEST(ClusterTree, EachNodeBoundsARunThatItsChildrenShareOut) {
    std::size_t most_nodes = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        const CellCase random = seed < 150 ? random_cell(seed) : thin_cell(seed);
        const Patch patch =
            build_patch(random.placement, *random.ground, random.cell, {random.options(), PatchContent::transforms});
        ASSERT_EQ(patch.transforms.size(), patch.instances.size());
        ASSERT_EQ(patch.clusters.empty(), patch.empty());
        if (patch.empty()) continue;
        ASSERT_EQ(patch.clusters[0].count, patch.instances.size());
        most_nodes = std::max(most_nodes, patch.clusters.size());
        for (const Cluster& node : patch.clusters) {
            ASSERT_TRUE(std::ranges::all_of(std::span(patch.transforms).subspan(node.first, node.count),
                                            [&](const Transform& root) { return holds(node.bounds, root); }));
            ASSERT_TRUE(node.count > 0 && node.children <= 4 && (node.children > 0 || node.count <= 256));
            std::uint32_t next = node.first;
            for (const Cluster& child : std::span(patch.clusters).subspan(node.first_child, node.children)) {
                ASSERT_EQ(child.first, next);
                next += child.count;
            }
            ASSERT_TRUE(node.children == 0 || next == node.first + node.count);
        }
    }
    EXPECT_GT(most_nodes, 85U);
}

TEST_P(ParityOn, ATilesCapacityAndBoundsHoldWhatGrows) {
    int tiles = 0;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        SCOPED_TRACE(seed);
        CellCase random = GetParam()(seed, 5000);
        if (seed >= 300) random.rank_limit = thin_cell(seed, 5000).rank_limit;
        const Patch grown =
            build_patch(random.placement, *random.ground, random.cell, {random.options(), PatchContent::transforms});
        const Patch sent =
            build_patch(random.placement, *random.ground, random.cell, {random.options(), PatchContent::tiles});
        ASSERT_EQ(sent.frame, grown.frame);
        if (!sent.tile) {
            ASSERT_TRUE(sent.instances == grown.instances);
            continue;
        }
        ++tiles;
        ASSERT_GE(sent.tile->capacity, grown.instances.size());
        ASSERT_LE(sent.tile->estimate, sent.tile->capacity);
        ASSERT_TRUE(
            std::ranges::all_of(grown.transforms, [&](const Transform& root) { return holds(sent.bounds, root); }));
    }
    EXPECT_GT(tiles, 100);
}

}  // namespace
}  // namespace sward::testing
