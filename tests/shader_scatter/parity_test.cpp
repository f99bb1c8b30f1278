// Built for each backend, with its own scatterer_under_test.hpp.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "scatterer_under_test.hpp"
#include "support/golden.hpp"
#include "support/random_ground.hpp"

namespace sward::testing {
namespace {

class ShaderScatter : public ::testing::Test {
protected:
    void SetUp() override {
        Result<std::unique_ptr<ScattererUnderTest>> made = ScattererUnderTest::create();
        if (!made && std::getenv("CI") == nullptr) GTEST_SKIP() << made.error().message;
        ASSERT_TRUE(made) << made.error().message;
        under_test_ = std::move(*made);
    }

    std::vector<std::vector<Instance>> on_gpu(std::span<const CellCase> cells, Tally* tally = nullptr) {
        std::vector<GroundTile> tiles;
        for (const CellCase& one : cells)
            tiles.push_back(cut_tile(one.placement, *one.ground, one.cell, one.options()).value());
        return run(tiles, tally);
    }

    std::vector<std::vector<Instance>> run(std::span<const GroundTile> tiles, Tally* tally = nullptr) {
        return value_of(under_test_->scatterer.scatter(tiles, tally));
    }

    void expect_reference_bytes(std::span<const CellCase> cells, bool counting) {
        Tally tally;
        const auto found = on_gpu(cells, counting ? &tally : nullptr);
        Tally expected_tally;
        for (std::size_t index = 0; index < cells.size(); ++index) {
            ScatterOptions options = cells[index].options();
            options.path = Path::reference;
            options.tally = &expected_tally;
            std::vector<Instance> expected;
            scatter(cells[index].placement, *cells[index].ground, cells[index].cell, expected, options);
            ASSERT_EQ(found[index].size(), expected.size()) << "cell " << index;
            ASSERT_TRUE(found[index] == expected) << "cell " << index;
        }
        EXPECT_GT(expected_tally.placed, 0U);
        expected_tally.candidates = 0;
        expected_tally[Refusal::no_surface] = 0;
        EXPECT_EQ(tally, counting ? expected_tally : Tally{});
    }

private:
    std::unique_ptr<ScattererUnderTest> under_test_;
};

TEST_F(ShaderScatter, GivesTheReferencesBytesInOrderOnRandomCells) {
    std::vector<CellCase> cells;
    for (std::uint64_t seed = 1000; seed < 1200; ++seed) cells.push_back(random_cell(seed));
    expect_reference_bytes(cells, false);
    expect_reference_bytes(cells, true);
    // A small batch is split into more and shorter stretches.
    expect_reference_bytes(std::span(cells).first(12), false);
}

TEST_F(ShaderScatter, GivesTheReferencesBytesBelowARankLimit) {
    std::vector<CellCase> cells;
    for (std::uint64_t seed = 2000; seed < 2200; ++seed)
        cells.push_back(seed % 8 == 0 ? random_cell(seed) : thin_cell(seed));
    const Terrain terrain{.height = [](int i, int j) { return noise(i, j, 1); }};
    for (const float limit : {0.0F, 1e-4F, 0.01F, 0.3F}) {
        cells.push_back(
            {.ground = terrain.whole(), .placement = placement_of({.density = 1000.0}), .rank_limit = limit});
    }
    cells.push_back({.ground = terrain.whole(), .placement = placement_of({}), .cell = {3, 3}, .rank_limit = 0.5F});
    expect_reference_bytes(cells, false);
    expect_reference_bytes(cells, true);
    expect_reference_bytes(std::span(cells).last(12), false);
}

TEST_F(ShaderScatter, GivesTheReferencesBytesOnMeshesBandsAndFlippingDiagonals) {
    for (const auto cell_of : {&layered_cell, &mesh_cell}) {
        std::vector<CellCase> cells;
        for (std::uint64_t seed = 3000; seed < 3200; ++seed) cells.push_back(cell_of(seed, 5000));
        expect_reference_bytes(cells, false);
        expect_reference_bytes(cells, true);
    }
}

TEST_F(ShaderScatter, GivesTheReferencesBytesInRowsAndFalloffs) {
    std::vector<CellCase> cells;
    for (std::uint64_t seed = 4000; seed < 4200; ++seed) cells.push_back(farmed_cell(seed, 5000));
    expect_reference_bytes(cells, false);
    expect_reference_bytes(cells, true);
}

TEST_F(ShaderScatter, FillsAPatchsThinTileWithWhatTheCpuPlaces) {
    std::vector<GroundTile> tiles;
    std::vector<Patch> expected;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        const CellCase one = thin_cell(seed);
        Patch sent = build_patch(one.placement, *one.ground, one.cell, {one.options(), PatchContent::tiles});
        if (!sent.tile) continue;
        tiles.push_back(std::move(*sent.tile));
        expected.push_back(build_patch(one.placement, *one.ground, one.cell, {one.options()}));
    }
    ASSERT_GT(tiles.size(), 30U);
    const auto found = run(tiles);
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        ASSERT_TRUE(std::ranges::equal(found[index], expected[index].instances)) << "tile " << index;
    }
}

TEST_F(ShaderScatter, FillsTheLargestCellWithoutTruncating) {
    const Terrain terrain{.quads = {64, 64},
                          .height = [](int i, int j) { return noise(i, j, 1); },
                          .hole = [](int i, int j) { return i == 63 && j == 63; }};
    const CellCase largest{terrain.whole(), placement_of({.density = 1000.0}, {}, {.cell_size = 64})};
    expect_reference_bytes({&largest, 1}, false);
}

TEST_F(ShaderScatter, AgreesOnCliffsSlopesAtTheLimitAndHoles) {
    const Placement up_to_45 = placement_of({.density = 16.0, .slope = {0, 45}});
    const CellCase cells[] = {
        {Terrain{.height = [](int i, int) { return i < 8 ? 0.0 : 900.0; }}.whole(), placement_of({.density = 16.0})},
        {Terrain{.height = [](int i, int) { return 1.0 * i; }}.whole(), up_to_45},
        {Terrain{.height = [](int i, int j) { return 0.6 * i + 0.8 * j; }}.whole(), up_to_45},
        {Terrain{.hole = [](int i, int j) { return i == 5 && j == 9; }}.whole(), up_to_45},
        {Terrain{}.whole(), up_to_45, {3, 3}},
    };
    expect_reference_bytes(cells, true);
}

TEST_F(ShaderScatter, MatchesThePinnedDigests) {
    for (const GoldenWorld& world : golden_worlds()) {
        const auto found = on_gpu(world.cells);
        Digest digest;
        for (std::size_t index = 0; index < found.size(); ++index) {
            const CellCase& one = world.cells[index];
            digest.add(frame_of(one.placement, *one.ground, one.cell), found[index]);
        }
        EXPECT_EQ(digest.value(), world.digest) << world.name;
    }
}

}  // namespace
}  // namespace sward::testing
