// Heightmaps and weight maps in the formats of surveys, web maps and terrain tools.
#include "io/ramps.hpp"
#include "sward/io/plants.hpp"

namespace sward::test::ramps {
namespace {

using namespace std::string_literals;

class Surveys : public WorldTest {
protected:
    Result<io::World> try_bare(const std::string& name, const std::string& bytes) {
        return io::open_world(folder.write(name, bytes));
    }

    /// The texels of a layer.
    std::vector<std::uint8_t> weights(const std::string& name, const std::string& bytes, const std::string& more = "") {
        folder.write(name, bytes);
        const io::World world =
            terrain("ground.png", png_of(image(ramp16)), "[layers.a]\nimage = \"" + name + "\"\n" + more);
        const Size2 size = *world.terrain.layout().layers[0].texels.size;
        return world.terrain.read_layer(LayerId{0}, {0, 0, 1, size.x, size.z}, {});
    }
};

TEST_F(Surveys, AnSrtmTileTakesItsSpacingFromItsName) {
    const auto polder = [](double x, double y) { return x == 5 && y == 5 ? -32768 : std::floor(x / 90) - 3; };
    const std::string bytes = raw_of(grey_pixels(1201, 1201, polder), Number::i16, true);
    // At 52.5 degrees, three seconds are 56.59 by 92.73 m.
    for (const char* name : {"N52E004.hgt", "s53w070.SRTMGL3.HGT"}) {
        const io::World world = must(try_bare(name, bytes));
        EXPECT_EQ(world.terrain.layout().heights, (Range{-3, 10}));
        EXPECT_TRUE(mentions(world.notes, "1 no-data"));
        EXPECT_NEAR(world.terrain.layout().posts.spacing.x, 56.59, 0.01);
        EXPECT_NEAR(world.terrain.layout().posts.spacing.z, 92.73, 0.01);
    }
    EXPECT_TRUE(mentions(must(try_bare("alps.hgt", bytes)).notes, "equator"));
    EXPECT_TRUE(says(refusal_of(try_bare("N52E004.hgt", bytes.substr(0, 70000))), {"2884802", "70000"}));
}

TEST_F(Surveys, AnAsciiGridIsReadHoweverItIsTyped) {
    const std::string plain = ascii_grid_of(image(metres));
    for (const std::string& bytes :
         {plain, "\xEF\xBB\xBF" + replaced(plain, "\n", "\r\n"), replaced(plain, "\n", " "), replaced(plain, " ", "\t"),
          replaced(plain, ".", ","), replaced(plain, "ncols", "\n NCOLS"), replaced(plain, "corner", "center"),
          replaced(plain, "0000 ", "e+00 ") + "\x1A"}) {
        for (const char* name : {"a.asc", "a.txt"}) {
            const io::World world = must(try_bare(name, bytes));
            EXPECT_TRUE(has_heights(world, metres)) << bytes.substr(0, 90);
            EXPECT_EQ(world.terrain.layout().posts.spacing, (Vec2d{10, 10}));
        }
    }
    const io::World voids = terrain("a.asc", "ncols 3 nrows 2 dx 2 dy 3 NODATA_value -1\n-1 nan *\n4 5 6");
    EXPECT_TRUE(mentions(voids.notes, "3 no-data"));
    EXPECT_EQ(voids.terrain.layout().posts.spacing, (Vec2d{2, 3}));
}

TEST_F(Surveys, AnAsciiGridsUnitsComeFromItsPrjOrFromHowItsNumbersLook) {
    const io::World degrees =
        terrain("a.asc", ascii_grid_of(image(metres), "xllcorner 9\nyllcorner 59.9895\ncellsize 0.001\n"));
    EXPECT_NEAR(degrees.terrain.layout().posts.spacing.x, 55.800, 0.001);
    EXPECT_TRUE(mentions(degrees.notes, "look like degrees"));

    const auto prj =
        folder.write("a.prj", R"(PROJCS["Site",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",
        6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],
        PROJECTION["Transverse_Mercator"],PARAMETER["Scale_Factor",1.0],UNIT["Foot",0.3048]],
        VERTCS["Site",VDATUM["Site"],PARAMETER["Vertical_Shift",0.0],PARAMETER["Direction",1.0],UNIT["Foot",0.3048]])");
    const io::World feet = terrain("a.asc", ascii_grid_of(image(metres)));
    EXPECT_EQ(feet.terrain.layout().posts.spacing, (Vec2d{3.048, 3.048}));
    EXPECT_TRUE(has_heights(feet, [](double x, double y) { return metres(x, y) * 0.3048; }));
    EXPECT_EQ(feet.files.back(), prj);
}

TEST_F(Surveys, AnAsciiGridMayBeAFineScanOrHaveArcInfosOlderPrj) {
    const auto spacing = [&](const char* keys) {
        return terrain("a.asc", ascii_grid_of(image(metres), keys)).terrain.layout().posts.spacing.x;
    };
    EXPECT_EQ(spacing("xllcorner 0\nyllcorner 0\ncellsize 0.04\n"), 0.04);

    folder.write("a.prj", "Projection GEOGRAPHIC\nDatum WGS84\nZunits NO\nUnits DS\nParameters\n");
    EXPECT_NEAR(spacing("xllcorner 32400\nyllcorner 215962.2\ncellsize 3.6\n"), 55.800, 0.001);

    folder.write("a.prj", "Projection    STATEPLANE\r\nFipszone 3104\r\nZunits 100.0\r\nUnits FEET\r\nParameters\r\n");
    const io::World feet = terrain("a.asc", ascii_grid_of(image(metres)));
    EXPECT_EQ(feet.terrain.layout().posts.spacing, (Vec2d{3.048, 3.048}));
    EXPECT_TRUE(has_heights(feet, [](double x, double y) { return metres(x, y) / 100; }));
}

TEST_F(Surveys, AFaultInAnAsciiGridIsNamedWithItsLine) {
    const auto refused = [&](const std::string& bytes) { return refusal_of(try_terrain("a.asc", bytes)); };
    const std::string head = "ncols 2\nnrows 2\ncellsize 1\n";
    EXPECT_TRUE(says(refused(head + "1 2\n3 4m"), {"a.asc", "line 5", "\"4m\""}));
    EXPECT_TRUE(says(refused(head + "1 2\n3"), {"truncated"}));
    EXPECT_TRUE(says(refused(head + "1 2\n3 4\n5 6"), {"line 6", "2 x 2"}));
    EXPECT_TRUE(says(refused("ncols 2\nnrows 2\n1 2 3 4"), {"cellsize"}));
    EXPECT_TRUE(says(refused("ncols 2.5\nnrows 2\n"), {"ncols"}));
    EXPECT_TRUE(says(refused("ncols 99999\nnrows 2\n"), {"99999", "16385"}));
    EXPECT_TRUE(says(refused("ncols 16000\nnrows 16000\ncellsize 1\n1"), {"cannot hold"}));
}

TEST_F(Surveys, EveryKindOfTgaGivesItsStoredValues) {
    const auto steps = [](double x, double y) { return x > 20 || x < 4 ? 7 : ramp8(x, y); };
    for (int bits = 0; bits < 8; ++bits) {
        TgaStyle style{.packed = (bits & 1) != 0, .top_down = (bits & 2) != 0, .right_to_left = (bits & 4) != 0};
        for (const int channels : {1, 2, 3, 4})
            EXPECT_TRUE(has_heights(terrain("a.tga", tga_of(image(steps, channels), style), units), steps)) << bits;
        style.palette = true;
        EXPECT_TRUE(has_heights(terrain("a.TGA", tga_of(image(steps), style), units), steps)) << bits;
    }
    const std::string splat = tga_of({1, 2, 4, [](auto, auto y, int c) { return 10.0 * c + y; }});
    for (std::uint8_t first = 0; const std::string channel : {"r", "g", "b", "a"}) {
        EXPECT_EQ(weights("a.tga", splat, "channel = \"" + channel + '"'),
                  (std::vector<std::uint8_t>{first, static_cast<std::uint8_t>(first + 1)}));
        first += 10;
    }
}

TEST_F(Surveys, ATgaThatIsShortOrClaimsTooMuchIsRefused) {
    for (const bool packed : {false, true}) {
        std::string bytes = tga_of(image(ramp8), {.packed = packed});
        EXPECT_TRUE(says(refusal_of(try_terrain("a.tga", bytes.substr(0, bytes.size() - 1))), {"truncated"}));
        EXPECT_TRUE(says(refusal_of(try_terrain("a.tga", bytes.replace(12, 4, "\0\x40\0\x40"s))), {"cannot hold"}));
        EXPECT_TRUE(says(refusal_of(try_terrain("a.tga", bytes.replace(12, 2, "\xFF\xFF"))), {"65535", "16385"}));
    }
}

TEST_F(Surveys, HeightsInRgbAreRecognisedAndReadOnceTheEncodingIsNamed) {
    const auto slope = [](double x, double y) { return 100 + 7.5 * x + 2.5 * y; };
    for (const auto& [name, scale, offset] :
         {std::tuple{"mapbox", 0.1, -10000.0}, {"terrarium", 1.0 / 256, -32768.0}}) {
        const Pixels colours{
            width, height, 3, [&, step = scale, zero = offset](auto x, auto y, int c) {
                return static_cast<double>(std::lround((slope(x, y) - zero) / step) >> (16 - 8 * c) & 255);
            }};
        const std::string png = png_of(colours, {.bits = 8});
        const std::string key = "encoding = \""s + name + '"';
        EXPECT_TRUE(says(refusal_of(try_bare("a.png", png)), {key, "100 to 420 m"}));
        EXPECT_TRUE(mentions(terrain("a.png", png, "channel = \"g\"").notes, key));
        EXPECT_TRUE(has_heights(terrain("a.png", png, key), slope));
        EXPECT_TRUE(
            has_heights(terrain("a.tif", tiff_of(colours, {.number = Number::u8, .planar = true}), key), slope));
        EXPECT_TRUE(says(refusal_of(try_terrain("a.png", png, units + key)), {"leave out height"}));
        EXPECT_TRUE(says(refusal_of(try_terrain("a.png", png_of(image(ramp8)), key)), {"8-bit red"}));
    }
}

TEST_F(Surveys, ADescriptionMadeInCodeIsHeldToTheRulesOfAnEncoding) {
    const Pixels colours{width, height, 3, [](auto x, auto, int c) { return c == 0 ? 128.0 : c == 1 ? x : 0.0; }};
    const io::WorldDescription sound = terrain("a.png", png_of(colours, {.bits = 8}),
                                               "encoding = 'terrarium'\n[layers.a]\nimage = 'a.png'\nchannel = 'g'")
                                           .description;
    EXPECT_TRUE(io::load_world(sound));
    std::vector<io::WorldDescription> wrong(3, sound);
    wrong[0].terrain->no_data = 5;  // It would take the place of black.
    wrong[1].terrain->height = Range{0, 1e-3};
    wrong[2].terrain->image.channel = io::Channel::g;
    for (const io::WorldDescription& one : wrong)
        EXPECT_TRUE(says(refusal_of(io::load_world(one)), {"a.png", "encoding", "leave out"}));
    io::WorldDescription in_layer = sound;
    std::get<io::ImageLayer>(in_layer.layers.at(0).source).image.encoding = io::HeightEncoding::mapbox;
    EXPECT_TRUE(says(refusal_of(io::load_world(in_layer)), {"a.png", "encoding is for a heightmap"}));
}

TEST_F(Surveys, ARawFileWithChannelsOrAHeaderIsOfferedTheKeysThatReadIt) {
    const std::string rgb = raw_of(grey_pixels(16, 16, ramp8, 3), Number::u8);
    EXPECT_TRUE(says(refusal_of(try_bare("a.raw", rgb)), {"16 x 16 with three channels", "channels = 3"}));
    EXPECT_TRUE(has_heights(terrain("a.raw", rgb, units + "channels = 3"), ramp8, {16, 16}));
    const Pixels pairs{width, height, 2, [](auto x, auto y, int c) { return c == 1 ? ramp16(x, y) : 9; }};
    EXPECT_TRUE(has_heights(
        terrain("a.raw", raw_of(pairs, Number::u16, true), quarters + "size = [37, 21]\nchannels = 2\nchannel = \"a\""),
        ramp16_quarters));

    const std::string headed = "eleven byte" + raw_of(grey_pixels(33, 33, ramp16), Number::u16, true);
    EXPECT_TRUE(says(refusal_of(try_terrain("a.r16", headed)), {"header = 11"}));
    EXPECT_TRUE(has_heights(terrain("a.r16", headed, quarters + "header = 11"), ramp16_quarters, {33, 33}));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.r16", headed, "header = 9999")), {"9999", "2189"}));
}

TEST_F(Surveys, AnExrsChannelsMayDifferByRoundingOrHaveNames) {
    const Pixels nearly{width, height, 3, [](auto x, auto y, int c) { return metres(x, y) + (c == 1 ? 1e-5 : 0); }};
    EXPECT_TRUE(has_heights(terrain("a.exr", exr_of(nearly, {.channels = {"R", "G", "B"}})), metres));

    const Pixels passes{width, height, 3, [](auto x, auto y, int c) { return c == 0 ? metres(x, y) : 0.2 * c; }};
    const std::string bytes = exr_of(passes, {.channels = {"height", "mask", "green"}});
    EXPECT_TRUE(says(refusal_of(try_terrain("a.exr", bytes)), {"channel = ", "height, mask"}));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.exr", bytes, "channel = \"hight\"")), {"\"hight\"", "height, mask"}));
    EXPECT_TRUE(has_heights(terrain("a.exr", bytes, "channel = \"height\""), metres));
    const io::Posts posts = posts_of(terrain("a.exr", bytes, R"(channel = "height"
        [layers]
        a = { image = "a.exr", channel = "mask" }
        b = { image = "a.exr", channel = "green" })"));
    EXPECT_EQ(posts.layers[0][0], 51);
    EXPECT_EQ(posts.layers[1][0], 102);
}

TEST_F(Surveys, AnExrsPixelsKeepTheirPlaceInItsDisplayWindow) {
    const std::string crop =
        exr_of(grey_pixels(2, 1, [](double, double) { return 1; }), {.corner = 1, .display = {{0, 0, 3, 1}}});
    EXPECT_EQ(weights("a.exr", crop), (std::vector<std::uint8_t>{0, 0, 0, 0, 0, 255, 255, 0}));
    EXPECT_EQ(weights("a.exr", crop, "reading = 1"), (std::vector<std::uint8_t>{255, 255}));
    EXPECT_TRUE(mentions(terrain("a.exr", crop).notes, "6 no-data"));

    const std::string overscan = exr_of(image(metres), {.corner = -2, .display = {{0, 0, 29, 9}}});
    EXPECT_TRUE(
        has_heights(terrain("a.exr", overscan), [](double x, double y) { return metres(x + 2, y + 2); }, {30, 10}));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.exr", exr_of(image(metres), {.display = {{0, 0, 99999, 9}}}))),
                     {"100000", "16385"}));
}

TEST_F(Surveys, AJpegThatLibjpegWarnsOfButDecodesExactlyIsRead) {
    const std::string clean = jpeg_of(image(ramp8, 3));
    const std::size_t scan = clean.find("\xFF\xDA");
    const auto pixels = [&](const std::string& bytes) {
        return must(io::load_plant(io::CardPlant{folder.write("a.jpg", bytes)})).mesh.textures.at(0).pixels;
    };
    EXPECT_EQ(pixels(std::string(clean).insert(scan, "xy")), pixels(clean));
    EXPECT_EQ(pixels(clean.substr(0, clean.size() - 2)), pixels(clean));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.jpg", clean.substr(0, clean.size() - 6))), {"corrupt"}));
    EXPECT_EQ(pixels(std::string(clean).replace(scan + 12, 1, 1, '\0')), pixels(clean));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.jpg", std::string(clean).insert(scan + 40, "\xFF\xD9"))), {"corrupt"}));
}

TEST_F(Surveys, AFileThatCannotBeReadIsNamedForWhatItIs) {
    for (const auto& [name, bytes, what] : {std::tuple{"N52E004.hgt.zip", "PK\3\4..."s, "ZIP archive"},
                                            {"N52E004.hgt", "PK\3\4..."s, "ZIP archive"},
                                            {"a.laz", "LASF" + std::string(3'000'000, 'x'), "point cloud"},
                                            {"a.img", "EHFA_HEADER_TAG"s, "gdal_translate"},
                                            {"a.ter", "TERRAGENTERRAIN "s, "Terragen"},
                                            {"a.tif", "<html>Sign in"s, "web page"},
                                            {"a.png", "BM\0\0"s, "BMP"},
                                            {"a.xyz", "1 2 3\n"s, "list of points"},
                                            {"a.obj", "# Blender\nv 1 2 3\n"s, "OBJ"},
                                            {"a.bin", "\1\2\0\3"s, ".r16"}}) {
        for (const std::string& message : {refusal_of(try_bare(name, bytes)), refusal_of(try_terrain(name, bytes))}) {
            EXPECT_TRUE(says(message, {name, what}));
            EXPECT_FALSE(says(message, {"TOML"}));
        }
    }
    EXPECT_TRUE(try_bare("download", png_of(image(ramp16))));
    EXPECT_TRUE(try_bare("a.dem", some_grass + "[terrain]\nheightmap = \"download\""));
    EXPECT_TRUE(says(refusal_of(try_bare("a.txt", "seed = = 1")), {"a.txt:1", "TOML"}));
    EXPECT_TRUE(says(refusal_of(try_bare("a.toml", "cellsize = 16")), {"a.toml:1", "cellsize"}));
}

TEST_F(Surveys, EveryKeyOfAnImageSurvivesASave) {
    io::WorldDescription world = must(io::parse_world(R"(types = []
        terrain = { heightmap = "a_x0_y0.raw", encoding = "terrarium", channels = 3, header = 8, tiles = true, reading = 1 }
        layers.a = { image = "a.exr", channel = "Flow.X", tiles = true, tile_overlap = 0, flip_tiles = true })",
                                                      folder.path() / "world.toml"));
    must(io::save_world(world.path, world, {}));
    const io::WorldDescription again = must(io::parse_world(folder.read("world.toml"), world.path));
    EXPECT_TRUE(again.terrain->image == world.terrain->image);
    EXPECT_TRUE(std::get<io::ImageLayer>(again.layers[0].source).image ==
                std::get<io::ImageLayer>(world.layers[0].source).image);
    EXPECT_TRUE(
        says(folder.read("world.toml"), {"encoding", "channels = 3", "header = 8", "Flow.X", "tile_overlap = 0"}));
}

}  // namespace
}  // namespace sward::test::ramps
