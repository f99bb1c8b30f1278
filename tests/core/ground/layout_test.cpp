// Heightfields as other engines keep them.
#include <gtest/gtest.h>

#include <cmath>

#include "support/terrain.hpp"
#include "sward/space.hpp"

namespace sward::testing {
namespace {

double on_triangles(double h00, double h10, double h01, double h11, bool main, double s, double t) {
    if (main) return s > t ? h00 + s * (h10 - h00) + t * (h11 - h10) : h00 + t * (h01 - h00) + s * (h11 - h01);
    return s + t < 1 ? h00 + s * (h10 - h00) + t * (h01 - h00) : h11 + (1 - s) * (h01 - h11) + (1 - t) * (h10 - h11);
}

TEST(Layout, RootsLieOnDiagonalsThatFlipInArraysThatRunBackwards) {
    constexpr int columns = 13;
    constexpr int rows = 10;
    std::vector<float> heights;
    std::vector<std::uint8_t> paint;
    for (int at = 0; at < columns * rows; ++at) {
        heights.push_back(static_cast<float>(noise(at, 0, 3)));
        paint.push_back(at / columns < 3 ? 0 : 255);
    }
    std::vector<std::uint8_t> holes((columns - 1) * (rows - 1));
    holes.back() = 1;

    using T = Triangulation;
    for (const UpAxis up : {UpAxis::y, UpAxis::z}) {
        const Space space = value_of(Space::create({.up = up}));
        for (const T pattern :
             {T::alternating_rows, T::alternating_rows_anti, T::alternating_columns, T::alternating_columns_anti}) {
            const auto field = value_of(Heightfield::create(space.heightfield_to_sward({
                .posts = {columns, rows},
                .heights = Samples<float>{.values = heights, .reverse_z = true},
                .triangulation = pattern,
                .holes = {.values = holes, .reverse_z = true},
                .layers = {{.size = {columns, rows}, .weights = {.values = paint, .reverse_z = true}}},
            })));
            EXPECT_EQ(std::get<Samples<float>>(field->desc().heights).values.data(), heights.data());
            const auto plants = plants_on(*field, placement_of({.density = 64.0}, {.layer = LayerId{}}));
            EXPECT_NEAR(static_cast<double>(plants.size()), (12 * 6.5 - 1) * 64, 40);
            for (const Plant& plant : plants) {
                const HostVec root = space.to_host(plant.position);
                const double z = up == UpAxis::y ? root.z : root.y;
                const auto i = static_cast<int>(root.x);
                const auto j = static_cast<int>(z);
                const bool by_rows = pattern == T::alternating_rows || pattern == T::alternating_rows_anti;
                const bool main = (by_rows ? j : i) % 2 ==
                                  (pattern == T::alternating_rows || pattern == T::alternating_columns ? 0 : 1);
                const auto post = [&](int di, int dj) { return heights[(rows - 1 - j - dj) * columns + i + di]; };
                const double drawn =
                    on_triangles(post(0, 0), post(1, 0), post(0, 1), post(1, 1), main, root.x - i, z - j);
                ASSERT_NEAR(plant.position.y, drawn, 0.001);
                ASSERT_NEAR(field->ground_at({plant.position.x, plant.position.z})->height, drawn, 1e-6);
                ASSERT_TRUE(j < 7 && !(i == columns - 2 && j == 0));
            }
        }
    }
}

TEST(Layout, ChunksOfAnySizeKeepAPatternThatFlips) {
    for (const Triangulation pattern : {Triangulation::alternating_rows, Triangulation::alternating_columns_anti}) {
        const Terrain terrain{
            .quads = {20, 20}, .triangulation = pattern, .height = [](int i, int j) { return noise(i, j, 1); }};
        EXPECT_EQ(digest_of(terrain.chunks(7), placement_of({})), digest_of({terrain.whole()}, placement_of({})));
    }
}

}  // namespace
}  // namespace sward::testing
