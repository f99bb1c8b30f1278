#include "sward/io/terrain_export.hpp"

#include <sys/resource.h>

#include <csignal>
#include <iomanip>
#include <sstream>

#include "io/ramps.hpp"

namespace sward::test::ramps {
namespace {

class TerrainExports : public WorldTest {
protected:
    /// More rows than are written at once.
    io::World sculpted() {
        folder.write("splat.png", png_of(grey_pixels(16, 16, ramp8), {.bits = 8}));
        io::World world = terrain("a.tif", tiff_of(grey_pixels(9, 150, metres), {.number = Number::f32}), R"(
            spacing = [2, 0.5]
            origin = [-4, 3]
            [layers]
            lush = { image = "splat.png" }
            "wet/low" = { height = [-99, -20] }
            "WET:low" = { fill = 0.5 })");
        world.edits.heights.set(3, 100, 12.345F);
        world.edits.paint["lush"].set(15, 2, 255);
        world.edits.paint["wet/low"].set(1, 140, 77);
        return world;
    }

    io::World reopened(const io::ExportedTerrain& written) {
        const io::Lattice& posts = written.heightmap.pixels;
        std::ostringstream text;
        text << std::setprecision(17) << "[terrain]\nheightmap = " << written.heightmap.path << "\nspacing = ["
             << posts.spacing.x << ", " << posts.spacing.z << "]\n";
        if (written.height) text << "height = [" << written.height->min << ", " << written.height->max << "]\n";
        if (written.heightmap.path.extension().string().starts_with(".r"))
            text << "byte_order = \"little\"\nsize = [" << posts.size->x << ", " << posts.size->z << "]\n";
        for (const io::ExportedLayer& layer : written.layers)
            text << "[layers.\"" << layer.name << "\"]\nimage = " << layer.image.path << '\n';
        if (written.holes) text << "[layers.holes]\nimage = " << written.holes->path << '\n';
        return open(text.str());
    }

    const std::filesystem::path out = folder.path() / "out";
};

TEST_F(TerrainExports, EveryFormatReopensToTheSculptedHeightsAndPaintedLayers) {
    const io::World world = sculpted();
    const io::Posts expected = posts_of(world);
    using enum io::HeightFormat;
    for (const io::HeightFormat format : {tif, exr, r32, png, r16}) {
        const io::ExportedTerrain written = must(io::export_terrain(out, world, {.format = format}));
        EXPECT_EQ(written.heightmap.pixels, world.terrain.layout().posts);
        EXPECT_FALSE(written.holes);
        const io::World again = reopened(written);
        const io::Posts found = posts_of(again);
        EXPECT_EQ(found.layers, expected.layers);
        EXPECT_EQ(again.terrain.layout().layers[0].texels.size, (Size2{16, 16}));
        const double step = written.height ? (written.height->max - written.height->min) / 65535 : 0;
        ASSERT_EQ(found.heights.size(), expected.heights.size());
        for (std::size_t n = 0; n < found.heights.size(); ++n)
            ASSERT_NEAR(found.heights[n], expected.heights[n], step * 0.51) << written.heightmap.path << n;
    }
    EXPECT_EQ(must(io::open_world(out / "height.tif")).terrain.layout().posts.spacing, (Vec2d{2, 0.5}));
    EXPECT_FALSE(folder.read("out/layer-WET_low-2.png").empty());
}

TEST_F(TerrainExports, ARegionOfProceduralGroundKeepsItsPlaceAndItsHoles) {
    io::World world = open("seed = 3\n");
    world.edits.holes.set(-2, 5, 1);
    EXPECT_TRUE(says(refusal_of(io::export_terrain(out, world)), {"endless", "region"}));
    EXPECT_TRUE(
        says(refusal_of(io::export_terrain(out, world, {.region = Rect{{0, 0}, {1e5, 9}}})), {"100001", "16385"}));
    const io::TerrainExportOptions part{.region = Rect{{-2.5, 4}, {1, 6.5}}};
    const io::ExportedTerrain written = must(io::export_terrain(out, world, part));
    EXPECT_EQ(written.heightmap.pixels, (io::Lattice{{-3, 4}, {1, 1}, Size2{5, 4}}));
    const io::World again = reopened(written);
    const io::Posts expected = world.terrain.read({-3, 4, 1, 5, 4}, world.edits);
    EXPECT_EQ(posts_of(again).heights, expected.heights);
    EXPECT_EQ(posts_of(again).layers[0], expected.layers[0]);
    const auto holes = [&](const io::World& of) { return of.terrain.read_layer(LayerId{2}, {0, 0, 1, 4, 3}, {}); };
    EXPECT_EQ(holes(again), (std::vector<std::uint8_t>{0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0}));

    world.edits = {};
    EXPECT_EQ(holes(reopened(must(io::export_terrain(out, world, part)))), std::vector<std::uint8_t>(12));
}

TEST_F(TerrainExports, NoFileIsReplacedIfALaterOneHasNoRoom) {
    const io::World world = terrain("a.png", png_of(grey_pixels(2, 2, ramp16)), "[layers.a]\nfill = 0.5");
    folder.write("out/height.r16", "the last export");

    // There is room for the 8 bytes of heights, and not for a PNG.
    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
    const rlimit small{16, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const auto written = io::export_terrain(out, world, {.format = io::HeightFormat::r16});
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);

    ASSERT_FALSE(written);
    EXPECT_TRUE(says(written.error().message, {"layer-a.png", "cannot be written"}));
    EXPECT_EQ(folder.read("out/height.r16"), "the last export");
}

TEST_F(TerrainExports, NoFileIsWrittenIfOneWouldReplaceASource) {
    const io::World world = terrain("layer-a.png", png_of(image(ramp16)), "[layers.a]\nimage = \"layer-a.png\"");
    const std::vector<std::string> before = folder.names();
    EXPECT_TRUE(says(refusal_of(io::export_terrain(folder.path(), world)), {"layer-a.png", "not overwritten"}));
    EXPECT_EQ(folder.names(), before);
}

}  // namespace
}  // namespace sward::test::ramps
