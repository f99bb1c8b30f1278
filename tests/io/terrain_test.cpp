// Layers, chunks and edits.
#include <cmath>
#include <numeric>

#include "io/world_test.hpp"

namespace sward::test {
namespace {

double flat(double, double) { return 0; }
double hills(double x, double y) { return 30000 + 9000 * std::sin(x / 9) * std::cos(y / 13); }

std::string grass_on(const std::string& layer, const std::string& more = "") {
    return "[[types]]\nname = \"meadow\"\nlayer = \"" + layer + "\"\n[[types.varieties]]\nname = \"blades\"\n" + more;
}

std::vector<std::uint8_t> texels_of(const io::World& world, std::uint32_t layer) {
    const Size2 size = *world.terrain.layout().layers[layer].texels.size;
    return world.terrain.read_layer(LayerId{layer}, {0, 0, 1, size.x, size.z}, world.edits);
}

double mean_of(const std::vector<std::uint8_t>& weights) {
    return std::accumulate(weights.begin(), weights.end(), 0.0) / 255 / static_cast<double>(weights.size());
}

class Layers : public WorldTest {
protected:
    /// On flat ground of 17 x 17 posts.
    Result<io::World> try_layers(const std::string& text) {
        return try_terrain("flat.png", png_of(grey_pixels(17, 17, flat)), text);
    }
    io::World layers(const std::string& text) { return must(try_layers(text)); }

    /// The weights along x of a rule layer, on ground whose heights are in metres.
    std::vector<std::uint8_t> ruled(const std::vector<double>& heights, const std::string& rules) {
        const auto count = static_cast<std::uint32_t>(heights.size());
        const Pixels ground =
            grey_pixels(count, 2, [&](double x, double) { return heights[static_cast<std::size_t>(x)]; });
        std::vector<std::uint8_t> weights = texels_of(terrain("a.exr", exr_of(ground), "[layers.a]\n" + rules), 0);
        weights.resize(count);
        return weights;
    }
};

using Weights = std::vector<std::uint8_t>;

TEST_F(Layers, EachChannelIsReadAsStoredWhateverTheAlphaAndTheGamma) {
    const Pixels splat{3, 1, 4,
                       [](auto x, auto, int c) { return c == 3 ? (x == 2 ? 9 : 0) : 60.0 * c + 10.0 * x + 1; }};
    folder.write("splat.png", png_of(splat, {.bits = 8, .gamma = 0.45455}));
    const io::World world = layers(R"([layers]
        red = { image = "splat.png", channel = "r" }
        green = { image = "splat.png", channel = "G" }
        blue = { image = "splat.png", channel = "blue" }
        alpha = { image = "splat.png", channel = "a" }
        rest = { image = "splat.png", channel = "a", invert = true })");
    EXPECT_EQ(texels_of(world, 0), (Weights{1, 11, 21}));
    EXPECT_EQ(texels_of(world, 1), (Weights{61, 71, 81}));
    EXPECT_EQ(texels_of(world, 2), (Weights{121, 131, 141}));
    EXPECT_EQ(texels_of(world, 3), (Weights{0, 0, 9}));
    EXPECT_EQ(texels_of(world, 4), (Weights{255, 255, 246}));
}

TEST_F(Layers, DeeperImagesAreScaledToEightBits) {
    const auto shares = [](double full) { return grey_pixels(3, 2, [=](double x, double) { return x * full * 0.4; }); };
    for (const std::string& bytes : {png_of(shares(65535)), tiff_of(shares(65535)), exr_of(shares(1))}) {
        folder.write("mask.img", bytes);
        EXPECT_EQ(texels_of(layers("[layers.a]\nimage = \"mask.img\""), 0), (Weights{0, 102, 204, 0, 102, 204}));
    }
}

TEST_F(Layers, AnImageThatMayBeTheWrongOneGetsANote) {
    const std::string text = "[layers.a]\nimage = \"mask.img\"";
    folder.write("mask.img", png_of(grey_pixels(4, 4, flat)));
    EXPECT_TRUE(mentions(layers(text).notes, "0 everywhere"));
    folder.write("mask.img", exr_of(grey_pixels(4, 4, [](double x, double) { return 80 * x; })));
    EXPECT_TRUE(mentions(layers(text).notes, "above 1"));
    folder.write("mask.img",
                 png_of({4, 4, 4, [](auto x, auto, int c) { return c == 3 ? 80.0 * x : 255; }}, {.bits = 8}));
    EXPECT_TRUE(mentions(layers(text).notes, "alpha varies"));
}

TEST_F(Layers, AChannelIsNeverGuessed) {
    folder.write("splat.png", png_of({4, 4, 3, [](auto, auto, int c) { return c == 0 ? 200 : 0; }}, {.bits = 8}));
    EXPECT_TRUE(says(refusal_of(try_layers("[layers.a]\nimage = \"splat.png\"")), {"splat.png", "channel"}));
    EXPECT_TRUE(
        says(refusal_of(try_layers("[layers.a]\nimage = \"splat.png\"\nchannel = \"a\"")), {"splat.png", "no alpha"}));
}

TEST_F(Layers, ABrokenWeightMapIsReportedBeforeTheHeightmapIsDecoded) {
    folder.write("splat.png", png_of(grey_pixels(9, 9, hills)).substr(0, 90));
    const std::string all_voids =
        tiff_of(grey_pixels(4, 4, [](double, double) { return -9999; }), {.number = Number::f32});
    EXPECT_TRUE(says(refusal_of(try_terrain("a.tif", all_voids, "[layers.a]\nimage = \"splat.png\"")),
                     {"splat.png", "truncated"}));
}

TEST_F(Layers, GrassIsCentredOnOnePaintedTexelOfAMapOfAnySize) {
    struct Case {
        std::uint32_t side;
        std::string align;
        Vec2d centre;  ///< Of texel (5, 3).
        double texel;
    };
    for (const auto& [side, align, centre, texel] : std::vector<Case>{{17, "", {5, 3}, 1},
                                                                      {9, "", {10, 6}, 2},
                                                                      {8, "", {11, 7}, 2},
                                                                      {10, "", {8.8, 5.6}, 1.6},
                                                                      {11, "align = \"posts\"", {8, 4.8}, 1.6}}) {
        SCOPED_TRACE(side);
        folder.write("dot.png",
                     png_of(grey_pixels(side, side, [](double x, double y) { return x == 5 && y == 3 ? 65535 : 0; })));
        const io::World world =
            layers("[layers.dot]\nimage = \"dot.png\"\n" + align + '\n' + grass_on("dot", "density = 1000"));
        const std::vector<Plant> plants = plants_in(world, world.terrain.bounds());
        ASSERT_GT(plants.size(), 500);
        Vec2d sum;
        for (const Plant& plant : plants) sum = {sum.x + plant.position.x, sum.z + plant.position.z};
        EXPECT_NEAR(sum.x / static_cast<double>(plants.size()), centre.x, 0.05 * texel);
        EXPECT_NEAR(sum.z / static_cast<double>(plants.size()), centre.z, 0.05 * texel);
    }
}

TEST_F(Layers, AHeightRuleIsFullInItsBandAndFadesOverItsBlend) {
    EXPECT_EQ(ruled({9, 10, 20, 21}, "height = [10, 20]"), (Weights{0, 255, 255, 0}));
    EXPECT_EQ(ruled({6, 8, 10, 21, 24}, "height = [10, 20]\nheight_blend = 4"), (Weights{0, 128, 255, 215, 0}));
}

TEST_F(Layers, ASlopeRulePassesItsLimitAndRulesMultiply) {
    const std::vector<double> steepening{0, 0, 1, 2, 4, 6};
    EXPECT_EQ(ruled(steepening, "slope = [0, 45]"), (Weights{255, 255, 255, 0, 0, 0}));
    EXPECT_EQ(ruled(steepening, "slope = [0, 45]\nheight = [1, 9]\nfill = 0.2"), (Weights{0, 0, 51, 0, 0, 0}));
}

TEST_F(Layers, NoiseCoversAboutTheShareThatIsAskedFor) {
    for (const double coverage : {0.0, 0.1, 0.5, 0.8, 1.0}) {
        const io::World world = open("[layers.a]\nnoise = { size = 4, coverage = " + std::to_string(coverage) + " }");
        EXPECT_NEAR(mean_of(world.terrain.read_layer(LayerId{2}, {-300, -300, 3, 200, 200}, {})), coverage, 0.02);
    }
}

TEST_F(Layers, NoiseFollowsTheLayersNameUnlessItHasASeed) {
    const io::World world = layers(R"([layers]
        a.noise = { size = 3 }
        b.noise = { size = 3 }
        c.noise = { size = 3, seed = 5 }
        d.noise = { size = 3, seed = 5 })");
    EXPECT_NE(texels_of(world, 0), texels_of(world, 1));
    EXPECT_EQ(texels_of(world, 2), texels_of(world, 3));
}

TEST_F(Layers, TheProceduralGroundSuppliesLayersThatARuleCanReplace) {
    const io::World world = open("seed = 40\n[layers.bare]\nfill = 0.2");
    const io::Posts posts = world.terrain.read({-1, 0, 1, 2, 1}, {});
    EXPECT_EQ(posts.heights[1], 41);
    EXPECT_EQ(posts.layers, (std::vector<Weights>{{255, 100}, {51, 51}}));
    EXPECT_TRUE(says(refusal_of(io::open_world_text(some_grass)), {"no [terrain]"}));
}

class Chunks : public WorldTest {
protected:
    io::World hilly(const std::string& keys) {
        folder.write("mask.png", png_of(grey_pixels(100, 75, hills)));
        return terrain("hills.png", png_of(grey_pixels(140, 131, hills)), "height = [0, 20]\n" + keys + R"(
            [layers.mask]
            image = "mask.png"
            [layers.steep]
            slope = [14, 90]
            slope_blend = 3
            [[types]]
            name = "meadow"
            layer = "mask"
            suppressed_by = "steep"
            varieties = [{ name = "blades", density = 3 }])");
    }
};

TEST_F(Chunks, TheirSizeNeverChangesTheGrass) {
    for (const char* keys : {"", "spacing = [0.7, 1.1]\norigin = [-40.3, 7.9]", "triangulation = \"alternating\"",
                             "spacing = 0.3\norigin = [900000.1, -999000.7]\ntriangulation = \"bilinear\""}) {
        io::World world = hilly(keys);
        world.edits.heights.set(63, 63, 14);
        world.edits.holes.set(63, 64, 1);
        const std::uint64_t whole = digest_of(world, world.terrain.bounds(), 4096);
        for (const std::uint32_t quads : {63, 64, 127}) {
            EXPECT_EQ(digest_of(world, world.terrain.bounds(), quads), whole) << quads << ' ' << keys;
        }
    }
}

TEST_F(Chunks, AFullyPaintedMapIsFilledToItsEdgesAndNoFurther) {
    const io::World world = terrain("a.png", png_of(grey_pixels(125, 200, flat)), some_grass + "density = 1");
    EXPECT_EQ(plants_in(world, {{-20, -20}, {150, 220}}).size(), 124 * 199);
    EXPECT_TRUE(says(refusal_of(world.terrain.chunk({2, 0}, 64, {})), {"off the terrain"}));
    EXPECT_TRUE(says(refusal_of(world.terrain.chunk({0, 0}, 0, {})), {"4096"}));
}

TEST_F(Chunks, ARectangleIsHalfOpenAtTheirEdges) {
    const io::ChunkRange range = open("").terrain.chunks_in({{-64, 0}, {64, 64.5}}, 64);
    EXPECT_EQ(range.min, (io::ChunkKey{-1, 0}));
    EXPECT_EQ(range.max, (io::ChunkKey{1, 2}));
}

using Edits = WorldTest;

TEST_F(Edits, SculptingHolesAndPaintReachTheGrass) {
    io::World world = open(grass_on("lush"));
    for (int z = -70; z <= -60; ++z) {
        for (int x = -70; x <= -60; ++x) {
            world.edits.heights.set(x, z, 50);
            if (x <= -68) world.edits.paint["lush"].set(x, z, 0);
        }
    }
    world.edits.holes.set(-64, -65, 1);
    EXPECT_TRUE(plants_in(world, {{-70, -70}, {-68, -60}}).empty());
    EXPECT_TRUE(plants_in(world, {{-64, -65}, {-63, -64}}).empty());
    const std::vector<Plant> plants = plants_in(world, {{-66, -66}, {-62, -62}});
    EXPECT_EQ(plants.size(), 16 * 15);
    for (const Plant& plant : plants) ASSERT_NEAR(plant.position.y, 50, 1e-3);
}

TEST_F(Edits, ACopyIsASnapshotThatSharesUntouchedTiles) {
    io::SparseGrid<float> grid;
    grid.set(-1, -1, 1);
    grid.set(500, 0, 2);
    const io::SparseGrid<float> before = grid;
    grid.set(-1, -1, 3);
    EXPECT_EQ(before.get(-1, -1), 1);
    EXPECT_EQ(grid.get(-1, -1), 3);
    EXPECT_EQ(grid.get(-2, -1), std::nullopt);
    EXPECT_EQ(grid.tiles().at({7, 0}), before.tiles().at({7, 0}));
    grid.erase(-1, -1);
    grid.erase(500, 0);
    EXPECT_TRUE(grid.empty());
}

TEST_F(Edits, AWindowOfAnyStepSeesExactlyTheSamplesThatItLandsOn) {
    io::SparseGrid<float> grid;
    for (int n = -200; n < 200; ++n) grid.set(n, n / 3, static_cast<float>(n + 1000));
    for (const std::int64_t step : {1, 3, 64, 100}) {
        const io::Window window{-192, -64, step, 130, 50};
        std::vector<float> values(window.size());
        grid.overlay(window, values);
        for (std::int64_t n = 0; n < std::ssize(values); ++n) {
            ASSERT_EQ(values[n], grid.get(-192 + n % 130 * step, -64 + n / 130 * step).value_or(0)) << step << ' ' << n;
        }
    }
}

}  // namespace
}  // namespace sward::test
