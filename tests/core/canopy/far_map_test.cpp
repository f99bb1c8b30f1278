#include <cmath>
#include <limits>

#include "core/canopy/field.hpp"
#include "sward/residency.hpp"

namespace sward::testing {
namespace {

using ::testing::HasSubstr;

struct FarSample {
    Rgb colour;
    float thickness = 0;
    float height = 0;
};

FarSample far_sample(const System& system, Vec2d corner, double side = 1) {
    const FarMap map = must(system.canopy().bake_far_map({{corner, {corner.x + side, corner.z + side}}, {1, 1}}));
    return {map.texels[0].colour, map.texels[0].thickness, map.heights[0]};
}

std::vector<GrassType> painted_hay() {
    std::vector<GrassType> types{field_types()[0]};
    types[0].layer = LayerId{0};
    return types;
}

TEST(FarMap, HasTheColourAndHeightOfTheField) {
    const FarSample field = far_sample(make_field({.types = {field_types()[0]}}), {});
    EXPECT_NEAR(field.colour.g, field_colour(level_look(1)).g, 1e-5);
    EXPECT_NEAR(field.height, 1, 0.01);
    EXPECT_GT(field.thickness, 0.95);
}

TEST(FarMap, FlowersColourItUntilTheyAreCut) {
    System system = make_field();
    const float green_field = far_sample(system, {}).colour.r;
    // Red above and green below, and a blue half that is cut out.
    const MeshTexture picture{2, 2, {255, 0, 0, 255, 0, 0, 255, 0, 0, 128, 0, 255, 0, 0, 255, 0}};
    must(system.canopy().set_look(LookHandle{2}, mesh_look(std::make_shared<Mesh>(crossed_cards(picture, 0.1F, 1)))));
    const Rgb flowering = far_sample(system, {}).colour;
    EXPECT_GT(flowering.r, green_field + 0.4);
    EXPECT_LT(flowering.b, 0.03);
    must(system.condition().cut({Circle{{}, 5}}, 0.1));
    EXPECT_LT(far_sample(system, {}).colour.r, flowering.r / 2);
}

TEST(FarMap, ShowsEachPartOfTheCondition) {
    System system = make_field({.types = {field_types()[0]}});
    Condition& condition = system.condition();
    const FarSample whole = far_sample(system, {});
    must(condition.set_regrowth(100));
    must(condition.cut({Circle{{-20, 0}, 3}}, 0.1));
    must(condition.burn({Circle{{-10, 0}, 3}}));
    must(condition.set_dryness({Circle{{0, 0}, 3}}, 1));
    must(condition.set_tint({Circle{{10, 0}, 3}}, {0, 0, 1}));
    must(condition.set_height_scale({Circle{{20, 0}, 3}}, 2));
    EXPECT_NEAR(far_sample(system, {-20, 0}).height, 0.1, 0.002);
    // Char and ash average to a dark grey.
    const Rgb burnt = far_sample(system, {-10, 0}).colour;
    EXPECT_NEAR(burnt.g, 0.05, 0.015);
    EXPECT_NEAR(burnt.r, burnt.b, 0.02);
    EXPECT_GT(far_sample(system, {-10, 0}).thickness, 0.75);
    EXPECT_GT(far_sample(system, {0, 0}).colour.r, 1.5 * whole.colour.r);
    EXPECT_GT(far_sample(system, {10, 0}).colour.b, 0.7);
    EXPECT_NEAR(far_sample(system, {20, 0}).height, 2 * whole.height, 0.01);
    must(condition.set_time(100));
    EXPECT_EQ(far_sample(system, {-10, 0}).colour, whole.colour);
}

TEST(FarMap, AndTheQueriesShowWideRowsAndTakeNarrowOnesAsEven) {
    std::vector<GrassType> types{field_types()[0]};
    const float even = far_sample(make_field({.types = types}), {}).thickness;
    const double even_height = must(make_field({.types = types}).canopy().height_at({}));
    std::vector<GrassType> as_dense_as_a_row = types;
    as_dense_as_a_row[0].varieties[0].density = 400;
    const double row_height = must(make_field({.types = as_dense_as_a_row}).canopy().height_at({}));
    types[0].rows = {.spacing = 4, .width = 1};
    const System vines = make_field({.types = types});
    EXPECT_GT(far_sample(vines, {3.5, 0}).thickness, even);
    EXPECT_EQ(far_sample(vines, {1.5, 0}).thickness, 0);
    EXPECT_NEAR(must(vines.canopy().height_at({4, 3})), row_height, 0.01);
    EXPECT_EQ(must(vines.canopy().height_at({2, 3})), 0);
    EXPECT_NEAR(must(vines.cover_at({4, 3})).per_square_metre, 400, 1);
    EXPECT_EQ(must(vines.cover_at({2, 3})).per_square_metre, 0);

    types[0].rows = {.spacing = 0.23};
    const System wheat = make_field({.types = types});
    for (const double x : {0.0, 0.1, 5.0}) {
        EXPECT_EQ(far_sample(wheat, {x, 0}).thickness, even);
        EXPECT_NEAR(must(wheat.canopy().height_at({x, 3})), even_height, 0.01);
    }
}

TEST(FarMap, AndTheQueriesFollowAFalloff) {
    System system = make_field({.types = {field_types()[0]}});
    const FarSample whole = far_sample(system, {});
    const Exclusion pond{.shape = Circle{{}, 2}, .falloff = 8};
    must(system.set_exclusion(ExclusionId{1}, pond));
    EXPECT_EQ(must(system.exclusions()).at(0).exclusion, pond);
    EXPECT_LT(far_sample(system, {2.2, -0.5}).thickness, whole.thickness / 2);
    EXPECT_LT(far_sample(system, {4.5, -0.5}).height, 0.9 * whole.height);
    EXPECT_EQ(far_sample(system, {10, 0}).height, whole.height);
    EXPECT_LT(must(system.canopy().height_at({5, 0})), 0.9 * must(system.canopy().height_at({11, 0})));
    EXPECT_NEAR(must(system.cover_at({6, 0})).per_square_metre, 50, 2);
}

TEST(FarMap, IsBareUnderHolesSlopesAndExclusionsAndOffTheGround) {
    std::vector<GrassType> types{field_types()[0]};
    types[0].varieties[0].slope = {0, 30};
    System system = make_field({.types = types}, {.quads = {64, 8},
                                                  .height = [](int i, int) { return std::max(i - 50, 0); },
                                                  .hole = [](int i, int) { return i == 40; }});
    must(system.set_exclusion(ExclusionId{1}, {Circle{{10, 4}, 2}}));
    for (const double x : {-5.0, 10.0, 40.0, 55.0}) {
        EXPECT_EQ(far_sample(system, {x, 4}).thickness, 0) << x;
        EXPECT_NEAR(far_sample(system, {x, 4}).colour.g, far_sample(system, {20, 4}).colour.g, 1e-5) << x;
    }
}

TEST(FarMap, FineStripesAverageOutAtAnyResolution) {
    const Terrain striped{.quads = {256, 256},
                          .paints = {{LayerId{0}, [](int i, int) { return i % 4 < 2 ? 255 : 0; }}}};
    const System system = make_field({.types = painted_hay()}, striped);
    const auto bake = [&](std::uint32_t side, std::uint32_t samples) {
        return must(
            system.canopy().bake_far_map({.rect = striped.bounds(), .size = {side, side}, .max_samples = samples}));
    };
    const float mean = must(system.canopy().bake_far_map(
                                {.rect = {{}, {4, 4}}, .size = {1, 1}, .ground_spacing = 0.07, .max_samples = 64}))
                           .texels[0]
                           .thickness;
    EXPECT_NEAR(mean, 0.65, 0.1);
    for (const std::uint32_t side : {64U, 32U, 16U, 8U, 7U}) {
        for (const FarTexel& texel : bake(side, 8).texels) ASSERT_NEAR(texel.thickness, mean, 0.12) << side;
    }
    EXPECT_GT(std::abs(bake(64, 1).texels[0].thickness - bake(8, 8).texels[0].thickness), 0.15);
}

TEST(FarMap, ANarrowPathOrCutCountsByItsArea) {
    System system = make_field({.types = {field_types()[0]}});
    const FarSample whole = far_sample(system, {}, 8);
    must(system.set_exclusion(ExclusionId{1}, {Polyline{{{1, -5}, {1, 15}}, 0.5}}));
    EXPECT_NEAR(far_sample(system, {}, 8).thickness / whole.thickness, 15.0 / 16, 0.02);
    must(system.condition().cut({Polyline{{{17, -5}, {17, 15}}, 1}}, 0));
    EXPECT_NEAR(far_sample(system, {16, 0}, 8).height / whole.height, 7.0 / 8, 0.02);
}

TEST(FarMap, TakesGroundThatIsNotResident) {
    System system = must(System::create({.types = painted_hay()}));
    const auto ground = Terrain{
        .origin = {5000, 0},
        .spacing = {8, 8},
        .paints = {{LayerId{0}, [](int i, int) {
                        return i < 8 ? 255 : 0;
                    }}}}.whole();
    must(system.set_exclusion(ExclusionId{1}, {Circle{{5012, 4}, 6}}));
    const FarMap map =
        must(system.canopy().bake_far_map({.rect = ground->bounds(), .size = {16, 16}, .ground = ground.get()}));
    EXPECT_GT(map.texels[4].thickness, 0.9);
    EXPECT_EQ(map.texels[1].thickness, 0);
    EXPECT_EQ(map.texels[12].thickness, 0);
}

TEST(FarMap, BakingWhatWentStaleGivesTheWholeMapAgain) {
    Terrain terrain{.origin = {-32, -32}, .quads = {64, 64}, .paints = {{LayerId{0}, [](int, int) { return 255; }}}};
    std::vector<GrassType> types = field_types();
    types[0].layer = LayerId{0};
    System system = make_field({.types = types}, terrain);
    const Canopy& canopy = system.canopy();
    const FarMapDesc whole{.rect = terrain.bounds(), .size = {32, 32}, .max_samples = 2};
    FarMap kept = must(canopy.bake_far_map(whole));
    FarMapVersion version = must(canopy.stale_since({})).version;
    const auto stale_texels = [&] {
        StaleFarMap stale = must(canopy.stale_since(version));
        version = stale.version;
        EXPECT_FALSE(stale.everything);
        stale.grass.insert(stale.grass.end(), stale.ground.begin(), stale.ground.end());
        const FarMap fresh = must(canopy.bake_far_map(whole));
        int count = 0;
        for (std::size_t i = 0; i < kept.texels.size(); ++i) {
            const Vec2d corner{2.0 * static_cast<int>(i % 32) - 32, 2.0 * static_cast<int>(i / 32) - 32};
            const Rect texel{corner, {corner.x + 2, corner.z + 2}};
            if (std::ranges::any_of(stale.grass, [&](const Rect& rect) { return rect.overlaps(texel); })) {
                const FarMap part = must(canopy.bake_far_map({.rect = texel, .size = {1, 1}, .max_samples = 2}));
                kept.texels[i] = part.texels[0];
                kept.heights[i] = part.heights[0];
                ++count;
            }
            EXPECT_EQ(kept.texels[i].colour, fresh.texels[i].colour) << i;
        }
        EXPECT_EQ(kept.heights, fresh.heights);
        return count;
    };
    must(system.condition().set_regrowth(64));
    EXPECT_EQ(stale_texels(), 0);
    must(system.condition().cut({Circle{{5, 5}, 0.9}}, 0.1));
    EXPECT_EQ(stale_texels(), 1);
    must(system.condition().set_time(10));
    EXPECT_EQ(stale_texels(), 1);
    must(system.condition().set_time(100));
    EXPECT_EQ(stale_texels(), 1);
    must(system.condition().set_time(200));
    EXPECT_EQ(stale_texels(), 0);

    for (const double x : {-9.0, 9.0}) {
        must(system.set_exclusion(ExclusionId{1}, {Circle{{x, 9}, 0.9}}));
        EXPECT_EQ(stale_texels(), x < 0 ? 1 : 2);
    }
    must(system.set_exclusion(ExclusionId{1}, {Circle{{9, 9}, 0.9}}));
    EXPECT_EQ(stale_texels(), 0);

    terrain.paints[0].weight = [](int i, int j) { return i == 4 && j == 4 ? 0 : 255; };
    must(system.set_surface(ChunkId{1}, terrain.chunks(32)[0], Rect{{-28, -28}, {-28, -28}}));
    EXPECT_EQ(stale_texels(), 4);
    must(system.remove_chunk(ChunkId{2}));
    EXPECT_EQ(stale_texels(), 256);

    std::mt19937 random(1);
    for (int i = 0; i < 600; ++i) edit_at_random(system.condition(), random);  // more than the log lists
    EXPECT_LT(stale_texels(), 700);
    must(system.canopy().set_look(LookHandle{1}, {}));
    EXPECT_TRUE(must(canopy.stale_since(version)).everything);
}

TEST(FarMap, RegrowthIsReportedInSteps) {
    System system = make_field();
    must(system.condition().set_regrowth(32));
    must(system.condition().cut({Circle{}}, 0));
    FarMapVersion version = must(system.canopy().stale_since({})).version;
    int reports = 0;
    for (int frame = 1; frame <= 640; ++frame) {
        must(system.condition().set_time(frame / 64.0));
        const StaleFarMap stale = must(system.canopy().stale_since(version));
        version = stale.version;
        reports += stale.grass.empty() ? 0 : 1;
    }
    EXPECT_EQ(reports, 10);
}

TEST(FarMap, SaysHowFarGrassAndItsGroundReach) {
    std::vector<GrassType> types = field_types();
    types[0].varieties[0].cull = Cull{50, 100};
    types[1].varieties[0].cull = {{0, 0}, {0, 0}, {0, 200}, {0, 200}};
    Settings settings{.cull_scale = 0.5};
    EXPECT_EQ(make_field({.types = types, .settings = settings}).canopy().grass_distance(), 50);
    EXPECT_DOUBLE_EQ(residency(types, settings).needed, 115);
    EXPECT_DOUBLE_EQ(residency(types, settings).kept, 130);
    EXPECT_FALSE(residency(types, settings).is_unlimited);
    settings.quality = 0;
    EXPECT_TRUE(residency(types, settings).is_unlimited);
}

TEST(FarMap, GrassDoesNotReachAsFarAsAVarietyThatTheQualityLevelLeavesOut) {
    std::vector<GrassType> types = field_types();
    types[0].varieties[0].density[0] = 0;
    types[0].varieties[0].cull = Cull{50, 100};
    types[1].varieties[0].cull = Cull{20, 30};
    EXPECT_EQ(make_field({.types = types, .settings = {.quality = 1}}).canopy().grass_distance(), 100);
    EXPECT_EQ(make_field({.types = types, .settings = {.quality = 0}}).canopy().grass_distance(), 30);
}

TEST(FarMap, APartOverACoarseChunkBakesAsItDoesBesideAFineOne) {
    const Terrain::Paint speckled{LayerId{0}, [](int i, int j) { return (i * 37 + j * 101) % 64; }};
    const Terrain coarse{.spacing = {4, 4}, .quads = {4, 4}, .paints = {speckled}};
    const Terrain fine{.origin = {16, 0}, .paints = {speckled}};
    System system = must(System::create({.types = painted_hay()}));
    must(system.add_chunk(ChunkId{1}, coarse.whole()));
    must(system.add_chunk(ChunkId{2}, fine.whole()));
    const FarMap whole = must(system.canopy().bake_far_map({{{0, 0}, {32, 4}}, {8, 1}}));
    for (std::size_t i = 0; i < whole.texels.size(); ++i) {
        EXPECT_GT(whole.texels[i].thickness, 0);
        EXPECT_EQ(far_sample(system, {4.0 * static_cast<double>(i), 0}, 4).thickness, whole.texels[i].thickness) << i;
    }
}

TEST(FarMap, TheLastTexelOfALayerThatIsDroppedMakesAllThatItReachedStale) {
    const std::vector<float> level(std::size_t{49} * 49);
    const std::vector<std::uint8_t> texels{0, 0, 0, 0, 255, 0, 0, 0, 0};
    HeightfieldDesc desc{.posts = {49, 49}, .heights = Samples<float>{level}, .layers = {{{}, {3, 3}, {texels}}}};
    System system = must(System::create({.types = painted_hay()}));
    must(system.add_chunk(ChunkId{1}, must(Heightfield::create(desc))));
    const FarMapVersion version = must(system.canopy().stale_since({})).version;
    desc.layers.clear();
    must(system.set_surface(ChunkId{1}, must(Heightfield::create(desc)), Rect{{24, 24}, {24, 24}}));
    EXPECT_EQ(must(system.canopy().stale_since(version)).ground, (std::vector{Rect{{0, 0}, {48, 48}}}));
}

TEST(FarMap, RefusesBadInputByName) {
    const System system = make_field();
    const auto refusal = [&](const FarMapDesc& desc) { return refusal_of(system.canopy().bake_far_map(desc)); };
    const Rect rect{{}, {1, 1}};
    EXPECT_THAT(refusal({{{std::nan(""), 0}, {1, 1}}, {1, 1}}), HasSubstr("rect"));
    EXPECT_THAT(refusal({{{2, 0}, {1, 1}}, {1, 1}}), HasSubstr("inside out"));
    EXPECT_THAT(refusal({rect, {0, 1}}), HasSubstr("size"));
    EXPECT_THAT(refusal({rect, {1 << 20, 1 << 20}}), HasSubstr("count of texels"));
    EXPECT_THAT(refusal({.rect = rect, .size = {1, 1}, .ground_spacing = -1}), HasSubstr("ground_spacing"));
    EXPECT_THAT(refusal({.rect = rect, .size = {1, 1}, .max_samples = 0}), HasSubstr("max_samples"));
}

}  // namespace
}  // namespace sward::testing
