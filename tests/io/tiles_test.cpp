#include "io/ramps.hpp"

namespace sward::test::ramps {
namespace {

class TiledSets : public WorldTest {
protected:
    /// A part of one large ramp.
    static Pixels part(std::uint32_t left, std::uint32_t top, std::uint32_t columns, std::uint32_t rows) {
        return grey_pixels(columns, rows, [=](double x, double y) { return ramp16(left + x, top + y); });
    }
    Result<io::World> try_set(const std::string& name, const std::string& more = "") {
        return try_open("[terrain]\nheightmap = \"" + name + "\"\ntiles = true\n" + quarters + more + '\n');
    }
};

TEST_F(TiledSets, OneTileOpensAloneWithANoteAndAKeyJoinsThemAtTheirSharedEdge) {
    const auto first = folder.write("h_x0_y0.png", png_of(part(0, 0, 32, 32)));
    const auto second = folder.write("h_x1_y0.png", png_of(part(31, 0, 32, 32)));
    folder.write("splat_x2_y0.png", "another set");
    EXPECT_TRUE(mentions(must(io::open_world(first)).notes, "tiles = true"));
    const io::World world = must(try_set("h_x1_y0.png"));
    EXPECT_TRUE(has_heights(world, ramp16_quarters, {63, 32}));
    EXPECT_EQ(world.files, (std::vector{world.description.path, second, first}));
    EXPECT_EQ(must(try_set("h_x0_y0.png", "tile_overlap = 0")).terrain.layout().posts.size, (Size2{64, 32}));
}

TEST_F(TiledSets, EqualEdgesAreSharedUnlessTheGroundThereIsFlat) {
    const auto columns = [&](double rise) {
        for (const int tile : {0, 1}) {
            folder.write("h_x" + std::to_string(tile) + "_y0.png",
                         png_of(grey_pixels(64, 64, [=](double x, double) { return rise * (63 * tile + x); })));
        }
        return must(try_set("h_x0_y0.png")).terrain.layout().posts.size->x;
    };
    EXPECT_EQ(columns(500), 127);
    EXPECT_EQ(columns(0), 128);
}

TEST_F(TiledSets, TilesMayAbutCountUpwardsAndBeSmallerAtTheEdges) {
    for (const bool upwards : {false, true}) {
        for (const std::uint32_t x : {0U, 1U, 2U}) {
            for (const std::uint32_t y : {0U, 1U}) {
                folder.write("T_Y0" + std::to_string(upwards ? 2 - y : 1 + y) + "_X0" + std::to_string(x) + ".tif",
                             tiff_of(part(16 * x, 16 * y, x < 2 ? 16 : 5, y < 1 ? 16 : 5)));
            }
        }
        EXPECT_TRUE(has_heights(must(try_set("T_Y01_X00.tif")), ramp16_quarters)) << upwards;
    }
}

TEST_F(TiledSets, AFlatRawTileTakesTheByteOrderOfTheOthers) {
    folder.write("a_x0_y0.r16", raw_of(grey_pixels(16, 16, [](double, double) { return 400; }), Number::u16, true));
    folder.write("a_x1_y0.r16", raw_of(part(0, 0, 16, 16), Number::u16, true));
    EXPECT_EQ(posts_of(must(try_set("a_x0_y0.r16"))).heights[0], 100);
}

TEST_F(TiledSets, AMissingTileIsAHoleAndInALayerHasNoWeight) {
    for (const char* name : {"a_x0_y0.png", "a_x1_y1.png"}) folder.write(name, png_of(part(9, 9, 8, 8)));
    const io::World world = must(try_set("a_x0_y0.png", "[layers.a]\nimage = \"a_x0_y0.png\"\ntiles = true"));
    EXPECT_TRUE(mentions(world.notes, "2 of its tiles are missing"));
    EXPECT_TRUE(mentions(world.notes, "128 no-data"));
    EXPECT_EQ(posts_of(world).layers[0][0], 29);
    EXPECT_EQ(posts_of(world).layers[0][15], 0);
}

TEST_F(TiledSets, KeysThatTheSetCannotUseGetANote) {
    const std::string keys = "tile_overlap = 0\nflip_tiles = false";
    folder.write("a_x0_y0.png", png_of(part(0, 0, 8, 8)));
    EXPECT_FALSE(mentions(must(try_set("a_x0_y0.png")).notes, "no effect"));
    EXPECT_TRUE(mentions(must(try_set("a_x0_y0.png", keys)).notes, "tile_overlap has no effect"));
    EXPECT_TRUE(mentions(must(try_set("a_x0_y0.png", keys)).notes, "flip_tiles has no effect"));
    folder.write("a_x0_y1.png", png_of(part(0, 8, 8, 8)));
    EXPECT_FALSE(mentions(must(try_set("a_x0_y0.png", keys)).notes, "no effect"));
}

TEST_F(TiledSets, TilesMustAgreeInSpacingAndEachOnesNotesAreKept) {
    const std::string kelvin = R"(<Item name="X" sample="0" role="unittype">K</Item>)";
    folder.write("a_x0_y0.tif", tiff_of(part(0, 0, 8, 8), {.pixel_scale = {2, 2, 0}, .gdal_metadata = kelvin}));
    folder.write("a_x1_y0.tif", tiff_of(part(8, 0, 8, 8), {.pixel_scale = {2, 2, 0}}));
    EXPECT_TRUE(mentions(must(try_set("a_x1_y0.tif")).notes, "a_x0_y0.tif: its unit, \"K\""));
    folder.write("a_x1_y0.tif", tiff_of(part(8, 0, 8, 8), {.pixel_scale = {2, 3, 0}}));
    EXPECT_TRUE(says(refusal_of(try_set("a_x0_y0.tif")), {"a_x1_y0.tif", "spacing differs"}));
}

TEST_F(TiledSets, ASetInDegreesHasTheSpacingOfItsCentre) {
    // Its north edge is at 64 degrees, and a tile is one degree square.
    const auto in_degrees = [](double west, double north) {
        return TiffStyle{.pixel_scale = {0.005, 0.005, 0},
                         .tie_points = {0, 0, 0, west, north, 0},
                         .geo_keys = {{model_type, 2}, {2048, 4326}}};
    };
    const auto level = [](std::uint32_t columns, std::uint32_t rows) {
        return grey_pixels(200 * columns, 200 * rows, [](double, double) { return 7; });
    };
    for (std::uint32_t rows = 1; rows <= 4; ++rows) {
        for (const int x : {0, 1}) {
            folder.write("a_x" + std::to_string(x) + "_y" + std::to_string(rows) + ".tif",
                         tiff_of(level(1, 1), in_degrees(x, 65.0 - rows)));
        }
        const Vec2d joined = must(try_set("a_x0_y1.tif")).terrain.layout().posts.spacing;
        const Vec2d whole =
            terrain("whole.tif", tiff_of(level(2, rows), in_degrees(0, 64))).terrain.layout().posts.spacing;
        EXPECT_NEAR(joined.x, whole.x, 1e-4 * whole.x) << rows;
        EXPECT_NEAR(joined.z, whole.z, 1e-4 * whole.z) << rows;
    }
}

TEST_F(TiledSets, TilesThatDoNotFitTogetherOrWithinTheLimitsAreRefused) {
    const auto beside = [&](const std::string& name, const std::string& bytes, const Pixels& first = part(0, 0, 8, 8)) {
        folder.write("a_x0_y0.png", png_of(first));
        const auto other = folder.write(name, bytes);
        const std::string message = refusal_of(try_set("a_x0_y0.png"));
        std::filesystem::remove(other);
        return message;
    };
    EXPECT_TRUE(says(beside("a_x1_y0.png", png_of(part(0, 0, 8, 9))), {"a_x1_y0.png", "9 pixels high"}));
    EXPECT_TRUE(says(beside("a_x1_y0.png", png_of(grey_pixels(8, 8, ramp8), {.bits = 8})), {"a_x1_y0.png", "differ"}));
    EXPECT_TRUE(says(beside("a_x2000000000_y9.png", png_of(part(0, 0, 8, 8))), {"4096"}));
    const Pixels wide = grey_pixels(9000, 2, [](double x, double) { return x; });
    EXPECT_TRUE(says(beside("a_x1_y0.png", png_of(wide), wide), {"17999", "16385"}));
    folder.write("b.png", png_of(part(0, 0, 8, 8)));
    EXPECT_TRUE(says(refusal_of(try_set("b.png")), {"NAME_x0_y0.png"}));
}

}  // namespace
}  // namespace sward::test::ramps
