// Placement version 1, pinned. If a digest here stops matching, saved worlds grow other grass: mend the code.
#pragma once

#include <array>
#include <string>

#include "support/random_ground.hpp"

namespace sward::testing {

struct GoldenWorld {
    std::string name;
    std::uint64_t digest = 0;
    std::vector<CellCase> cells;

    void add(const Chunks& chunks, const Placement& placement, const std::vector<Area>& exclusions = {}) {
        for (const auto& chunk : chunks) {
            for_each_cell(placement.grid, chunk->bounds(),
                          [&](Cell cell) { cells.push_back({chunk, placement, cell, exclusions}); });
        }
    }
};

inline std::vector<GoldenWorld> golden_worlds() {
    const auto rolling = [](int i, int j) { return 6 * noise(i / 8, j / 8, 1) + noise(i, j, 2) / 2; };
    const auto blotchy = [](std::uint64_t seed) {
        return [seed](int i, int j) { return static_cast<int>(255 * noise(i / 3, j / 3, seed)); };
    };
    const GrassType meadow{.name = "meadow", .layer = LayerId{0}, .weight = {0.15, 0.6}};
    const Variety fescue{.name = "fescue", .density = 64.0, .jitter = 0.8, .scale = {0.7, 1.3}, .slope = {0, 45}};

    GoldenWorld hills{"hills", 0x0020a9360dbddb22};
    hills.add(Terrain{.origin = {-24, -24}, .quads = {48, 48}, .height = rolling, .paints = {{LayerId{0}, blotchy(3)}}}
                  .chunks(31),
              placement_of(fescue, meadow, {.seed = 7}));

    GoldenWorld far{"far, high and uneven", 0xa8d8c0498fea6ce9};
    GrassType suppressed = meadow;
    suppressed.suppressed_by = {LayerId{5}};
    const Terrain uneven{.origin = {-999'950.3, 999'900.1},
                         .spacing = {0.7, 2.5},
                         .quads = {60, 20},
                         .triangulation = Triangulation::alternating,
                         .height =
                             [=](int i, int j) {
                                 return i == 9 && j == 4 ? static_cast<double>(std::bit_cast<float>(0x7fc00000U))
                                                         : 31'000 + rolling(i, j);
                             },
                         .hole = [](int i, int j) { return i == 30 && j == 10; },
                         .paints = {{LayerId{0}, blotchy(4), 2, LayerAlignment::texel_centres},
                                    {LayerId{5}, [](int i, int) { return i * 2; }}}};
    const Vec2d middle{-999'930, 999'925};
    far.add(uneven.chunks(17),
            placement_of({.name = "reed", .density = 11.1, .slope = {5, 60}}, suppressed, {99, 7.3, {0.5, -0.25}}),
            {value_of(Area::create(RotatedBox{middle, {6, 2}, 33})),
             value_of(Area::create(Polyline{{uneven.origin, middle}, 1.5}))});

    GoldenWorld cliffs{"cliffs", 0xb23319eb5da64786};
    cliffs.add({Terrain{.spacing = {30, 30},
                        .quads = {4, 4},
                        .triangulation = Triangulation::bilinear,
                        .height = [](int i, int j) { return 900 * noise(i, j, 5); }}
                    .whole()},
               placement_of({.name = "shrub", .density = 0.5, .altitude = {100, 700}}, {}, {.cell_size = 64}));

    GoldenWorld dense{"dense", 0xa29d25ef57503a75};
    dense.add(
        {Terrain{
            .spacing = {0.2, 0.2}, .quads = {40, 40}, .triangulation = Triangulation::anti_diagonal, .height = rolling}
             .whole()},
        placement_of({.name = "moss", .density = 1000.0}, {}, {.cell_size = 4}));

    GoldenWorld mixed{"200 random cells", 0x97497cf9a1fe3774};
    for (std::uint64_t seed = 0; seed < 200; ++seed) mixed.cells.push_back(random_cell(seed, 3000));

    GoldenWorld layered{"60 cells of bands and flipping diagonals", 0x90274b3f20065b5a};
    GoldenWorld meshes{"60 cells of meshes", 0x0754abf5e09785d2};
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        layered.cells.push_back(layered_cell(seed, 3000));
        meshes.cells.push_back(mesh_cell(seed, 3000));
    }
    return {hills, far, cliffs, dense, mixed, layered, meshes};
}

}  // namespace sward::testing
