#include <zlib.h>

#include <cmath>
#include <limits>

#include "io/ramps.hpp"

namespace sward::test::ramps {
namespace {

using Heightmaps = WorldTest;

TEST_F(Heightmaps, OneRampAsPngAndAsRawInBothByteOrdersGivesTheSameHeights) {
    const Pixels ramp = grey_pixels(33, 33, ramp16);
    const io::World png = terrain("a.png", png_of(ramp), quarters);
    EXPECT_TRUE(has_heights(png, ramp16_quarters, {33, 33}));
    for (const char* name : {"a.raw", "a.r16", "A.R16"}) {
        for (const bool big : {false, true}) {
            const io::World raw = terrain(name, raw_of(ramp, Number::u16, big), quarters);
            EXPECT_EQ(posts_of(raw).heights, posts_of(png).heights) << name << big;
            EXPECT_TRUE(mentions(raw.findings, big ? "big-endian" : "little-endian"));
        }
    }
}

TEST_F(Heightmaps, AWrongRawSizeNamesTheExpectedAndTheActualBytes) {
    const std::string bytes = raw_of(grey_pixels(33, 33, ramp16));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.raw", bytes, "size = [32, 33]")), {"a.raw", "2112", "2178"}));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.r16", bytes.substr(0, 2170))), {"a.r16", "2178", "2170", "truncated"}));
}

TEST_F(Heightmaps, RawKeysOverrideWhatWouldBeDetected) {
    EXPECT_TRUE(has_heights(terrain("a.raw", raw_of(image(ramp16)), quarters + "size = [37, 21]"), ramp16_quarters));
    EXPECT_TRUE(
        has_heights(terrain("a.bin", raw_of(image(ramp8), Number::u8), units + "size = [37, 21]\nbits = 8"), ramp8));
    const auto swapped = [](double x, double y) {
        const auto value = static_cast<int>(ramp16(x, y));
        return ((value & 255) << 8 | value >> 8) / 4.0;
    };
    EXPECT_TRUE(has_heights(terrain("a.raw", raw_of(image(ramp16)), quarters + "size = [37, 21]\nbyte_order = \"big\""),
                            swapped));
}

TEST_F(Heightmaps, FloatRawHoldsMetresInEitherByteOrder) {
    for (const bool big : {false, true}) {
        const std::string bytes = raw_of(grey_pixels(20, 20, metres), Number::f32, big);
        EXPECT_TRUE(has_heights(terrain("a.r32", bytes), metres, {20, 20})) << big;
    }
}

TEST_F(Heightmaps, ARawFileThatCouldBeReadTwoWaysIsNotGuessedInSilence) {
    const std::string floats = raw_of(grey_pixels(20, 20, metres), Number::f32);
    EXPECT_TRUE(says(refusal_of(try_terrain("a.raw", floats)), {"a.raw", "40", "20", "bits"}));
    const io::World flat = terrain("a.r16", raw_of(grey_pixels(8, 8, [](double, double) { return 258; })), quarters);
    EXPECT_TRUE(mentions(flat.notes, "byte_order"));
}

TEST_F(Heightmaps, EveryKindOfPngGivesItsStoredValues) {
    for (const bool interlaced : {false, true}) {
        for (const int channels : {1, 2, 3, 4}) {
            SCOPED_TRACE(testing::Message() << channels << " channels, interlaced " << interlaced);
            const PngStyle deep{.interlaced = interlaced, .gamma = 0.45455};
            const PngStyle shallow{.bits = 8, .interlaced = interlaced, .gamma = 0.45455};
            EXPECT_TRUE(
                has_heights(terrain("a.png", png_of(image(ramp16, channels), deep), quarters), ramp16_quarters));
            EXPECT_TRUE(has_heights(terrain("a.png", png_of(image(ramp8, channels), shallow), units), ramp8));
        }
        const PngStyle palette{.bits = 8, .interlaced = interlaced, .palette = true};
        EXPECT_TRUE(has_heights(terrain("a.png", png_of(image(ramp8), palette), units), ramp8));
    }
    const auto nibble = [](double x, double y) { return std::fmod(x + y, 16); };
    EXPECT_TRUE(has_heights(terrain("a.png", png_of(image(nibble), {.bits = 4}), "height = [0, 15]"), nibble));
}

TEST_F(Heightmaps, AnInterlacedPngWithEmptyPassesIsRead) {
    const std::string bytes = png_of(grey_pixels(2, 3, ramp16), {.interlaced = true});
    EXPECT_TRUE(has_heights(terrain("a.png", bytes, quarters), ramp16_quarters, {2, 3}));
}

TEST_F(Heightmaps, AColourImageNeedsAChannelUnlessOnlyRedIsUsed) {
    const std::string colour =
        png_of({width, height, 3, [](auto x, auto y, int c) { return c == 1 ? ramp8(x, y) : 9; }}, {.bits = 8});
    EXPECT_TRUE(says(refusal_of(try_terrain("a.png", colour, units)), {"a.png", "channel"}));
    EXPECT_TRUE(has_heights(terrain("a.png", colour, units + "channel = \"g\""), ramp8));
    const std::string red =
        png_of({width, height, 3, [](auto x, auto y, int c) { return c == 0 ? ramp8(x, y) : 0; }}, {.bits = 8});
    EXPECT_TRUE(has_heights(terrain("a.png", red, units), ramp8));
}

TEST_F(Heightmaps, ADitheredGreyImageNeedsNoChannel) {
    const Pixels dithered{width, height, 3, [](auto x, auto y, int c) { return ramp8(x, y) + (x * c) % 3; }};
    EXPECT_TRUE(has_heights(terrain("a.png", png_of(dithered, {.bits = 8}), units), ramp8));
}

TEST_F(Heightmaps, EveryLayoutAndPackingOfTiffGivesTheSameHeights) {
    using enum TiffPacking;
    for (const TiffPacking packing : {none, lzw, deflate, deflate_with_predictor, packbits}) {
        for (const std::uint32_t tile : {0U, 16U}) {
            SCOPED_TRACE(testing::Message() << "packing " << static_cast<int>(packing) << ", tile " << tile);
            for (const char* mode : {"w", "wb", "w8"}) {
                const TiffStyle style{.packing = packing, .tile = tile, .mode = mode};
                EXPECT_TRUE(has_heights(terrain("a.tif", tiff_of(image(ramp16), style), quarters), ramp16_quarters));
            }
            const TiffStyle real{.number = Number::f32, .packing = packing, .tile = tile};
            EXPECT_TRUE(has_heights(terrain("a.tif", tiff_of(image(metres), real)), metres));
            for (const bool planar : {false, true}) {
                const TiffStyle rgb{.packing = packing, .tile = tile, .planar = planar};
                EXPECT_TRUE(has_heights(terrain("a.tif", tiff_of(image(ramp16, 3), rgb), quarters), ramp16_quarters));
            }
        }
    }
}

TEST_F(Heightmaps, SignedAndFloatTiffsHoldMetres) {
    using enum Number;
    for (const Number number : {i8, i16, i32, f16, f32, f64}) {
        const io::World world = terrain("a.TIFF", tiff_of(image(whole_metres), {.number = number}));
        EXPECT_TRUE(has_heights(world, whole_metres)) << static_cast<int>(number);
    }
    EXPECT_TRUE(has_heights(terrain("a.tif", tiff_of(image(ramp8), {.number = u32})), ramp8));
}

TEST_F(Heightmaps, ATiffsOrientationAndPolarityAreObeyed) {
    const auto flipped = [](double x, double y) { return ramp16_quarters(x, height - 1 - y); };
    EXPECT_TRUE(has_heights(terrain("a.tif", tiff_of(image(ramp16), {.bottom_up = true}), quarters), flipped));
    EXPECT_TRUE(has_heights(terrain("a.tif", tiff_of(image(ramp16)), quarters + "flip_rows = true"), flipped));
    const std::string negative = tiff_of(image(ramp8), {.number = Number::u8, .white_is_zero = true});
    EXPECT_TRUE(has_heights(terrain("a.tif", negative, units), [](double x, double y) { return 255 - ramp8(x, y); }));
}

TEST_F(Heightmaps, AnExrWhoseBlocksDwarfTheFileOrItsImageIsRefusedBeforeTheyAreAllocated) {
    // After the type's name come its end, the value's size, and the tiles' width and height.
    for (const std::size_t side : {13, 17}) {
        std::string file = exr_of(image(metres), {.tiled = true});
        file.at(file.find("tiledesc") + side + 2) = '\x7f';
        EXPECT_TRUE(says(refusal_of(try_terrain("a.exr", file)), {"a.exr", "far larger than the file"})) << side;
        file.append(std::size_t{1} << 21, '\0');
        EXPECT_TRUE(says(refusal_of(try_terrain("a.exr", file)), {"a.exr", "far larger than its image"})) << side;
    }
    // Tiles of 4,096 pixels a side are allowed around a small image, but not in any number of channels.
    const auto with_large_tiles = [&](const std::vector<std::string>& channels) {
        std::string file = exr_of({4, 4, static_cast<int>(channels.size()), [](auto, auto, int) { return 1; }},
                                  {.channels = channels, .tiled = true});
        return file.replace(file.find("tiledesc") + 13, 8, std::string("\0\x10\0\0\0\x10\0\0", 8));
    };
    EXPECT_TRUE(try_terrain("a.exr", with_large_tiles({"Y"})));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.exr", with_large_tiles({"A", "B", "G", "R", "Y"}))),
                     {"4096 x 4096", "5 channels"}));
}

TEST_F(Heightmaps, EveryKindOfExrGivesItsStoredValues) {
    const std::vector<ExrStyle> styles{{},
                                       {.half = true},
                                       {.tiled = true},
                                       {.corner = -9},
                                       {.channels = {"height"}},
                                       {.channels = {"R", "G", "B", "A"}}};
    for (const ExrStyle& style : styles) {
        const Pixels tall = grey_pixels(9, 150, metres, static_cast<int>(style.channels.size()));
        EXPECT_TRUE(has_heights(terrain("a.exr", exr_of(tall, style)), metres, {9, 150})) << &style - styles.data();
    }
    const std::string passes = exr_of(image(metres, 2), {.channels = {"flow", "wear"}});
    EXPECT_TRUE(says(refusal_of(try_terrain("a.exr", passes)), {"a.exr", "flow, wear"}));
}

TEST_F(Heightmaps, TheContentDecidesTheFormatAndNotTheName) {
    EXPECT_TRUE(has_heights(terrain("a.tif", png_of(image(ramp16)), quarters), ramp16_quarters));
    EXPECT_TRUE(has_heights(terrain("a.raw", png_of(image(ramp16)), quarters), ramp16_quarters));
}

TEST_F(Heightmaps, NoDataValuesBecomeHolesAndLeaveTheRangeAlone) {
    struct Case {
        double value;
        std::string tag;
        std::string key;
    };
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    for (const auto& [value, tag, key] : std::vector<Case>{{-32768},
                                                           {-9999},
                                                           {nan},
                                                           {nan, "nan"},
                                                           {-500, "-500"},
                                                           {-3.4028234663852886e38, "-3.4028234663852886e+38"},
                                                           {77, "", "no_data = 77"}}) {
        SCOPED_TRACE(value);
        const auto ground = [none = value](double x, double y) { return x == 4 && y == 4 ? none : 10 + x / 8; };
        const io::World world =
            terrain("a.tif", tiff_of(grey_pixels(9, 9, ground), {.number = Number::f32, .gdal_no_data = tag}), key);
        EXPECT_EQ(world.terrain.layout().heights, (Range{10, 11}));
        EXPECT_TRUE(mentions(world.notes, "1 no-data"));
        EXPECT_TRUE(plants_in(world, {{3, 3}, {5, 5}}).empty());
        EXPECT_EQ(plants_in(world, {{0, 0}, {8, 8}}).size(), 16 * (64 - 4));
    }
}

TEST_F(Heightmaps, ABareHeightmapGetsGrassAndSaysWhatWasAssumed) {
    const auto hill = [](double x, double y) { return 30000 + 200 * x + 100 * y; };
    const io::World world = must(io::open_world(folder.write("hill.PNG", png_of(grey_pixels(65, 65, hill)))));
    EXPECT_EQ(world.terrain.bounds(), (Rect{{-32, -32}, {32, 32}}));
    EXPECT_TRUE(mentions(world.notes, "assumed spacing = 1 m"));
    EXPECT_TRUE(mentions(world.notes, "assumed height = [0, 8] m"));
    EXPECT_EQ(plants_in(world, {{0, 0}, {4, 4}}).size(), 64 * 16);
}

TEST_F(Heightmaps, AFloatFileFromZeroToOneIsNotTakenForMetresInSilence) {
    const std::string bytes = exr_of(grey_pixels(81, 81, [](double x, double) { return x / 80 * 1.005; }));
    const io::World bare = must(io::open_world(folder.write("a.exr", bytes)));
    EXPECT_NEAR(bare.terrain.layout().heights->max, 10.05, 1e-4);
    EXPECT_TRUE(mentions(bare.notes, "not in metres"));
    EXPECT_TRUE(mentions(terrain("a.exr", bytes).notes, "runs only to about 1"));
    EXPECT_NEAR(terrain("a.exr", bytes, "height = [100, 300]").terrain.layout().heights->max, 301, 1e-4);
}

TEST_F(Heightmaps, AFileCutShortAnywhereIsRefusedByName) {
    const Pixels rough = image([](double x, double y) { return std::fmod(x * x * 7 + y * 31, 251); });
    const std::vector<std::pair<std::string, std::string>> files{
        {"a.png", png_of(rough)},
        {"a.tif", tiff_of(rough, {.packing = TiffPacking::deflate, .strip_rows = height})},
        {"a.exr", exr_of(rough)},
        {"a.jpg", jpeg_of(rough)}};
    for (const auto& [name, bytes] : files) {
        EXPECT_TRUE(try_terrain(name, bytes)) << name;
        for (std::size_t size = 0; size + 12 < bytes.size(); size += 29) {
            EXPECT_TRUE(says(refusal_of(try_terrain(name, bytes.substr(0, size))), {name + ": "})) << size;
        }
    }
}

TEST_F(Heightmaps, DamageInsideAFileIsRefused) {
    std::string png = png_of(image(ramp16));
    png[png.size() - 30] ^= 1;
    EXPECT_TRUE(says(refusal_of(try_terrain("a.png", png)), {"a.png", "checksum"}));
    std::string tiff = tiff_of(image(ramp16), {.packing = TiffPacking::deflate});
    tiff.replace(8, 8, 8, '\xFF');
    EXPECT_TRUE(says(refusal_of(try_terrain("a.tif", tiff)), {"a.tif", "corrupt"}));
}

/// A small PNG whose header claims another size.
std::string png_claiming(std::uint32_t side) {
    const auto word = [](double value) {
        return raw_of(grey_pixels(1, 1, [=](double, double) { return value; }), Number::u32, true);
    };
    std::string png = png_of(image(ramp16)).replace(16, 8, word(side) + word(side));
    return png.replace(29, 4, word(static_cast<double>(crc32(0, reinterpret_cast<const Bytef*>(&png[12]), 17))));
}

TEST_F(Heightmaps, SizesAreCheckedBeforeAnythingIsAllocated) {
    EXPECT_TRUE(says(refusal_of(try_terrain("a.png", png_claiming(2'000'000'000))), {"a.png", "2000000000", "16385"}));
    EXPECT_TRUE(says(refusal_of(try_terrain("a.png", png_claiming(16'385))), {"a.png", "cannot hold"}));
    const auto strip = [](std::uint32_t length) {
        return grey_pixels(length, 2, [](double x, double) { return x / 16; });
    };
    EXPECT_TRUE(try_terrain("a.png", png_of(strip(16'385))));
    for (const std::string& bytes : {png_of(strip(16'386)), tiff_of(strip(16'386)), exr_of(strip(16'386))}) {
        EXPECT_TRUE(says(refusal_of(try_terrain("wide.png", bytes)), {"wide.png", "16386", "16385"}));
    }
}

TEST_F(Heightmaps, WhatCannotBeGroundIsRefusedWithItsCause) {
    const auto refused = [&](const std::string& bytes, const std::string& more = "") {
        return refusal_of(try_terrain("a.tif", bytes, more));
    };
    const auto all = [](double value) {
        return tiff_of(image([=](double, double) { return value; }), {.number = Number::f32});
    };
    EXPECT_TRUE(says(refused(""), {"a.tif", "empty"}));
    EXPECT_TRUE(says(refused("404"), {"a.tif", "not a PNG"}));
    EXPECT_TRUE(says(refused("version https://git-lfs.github.com/spec/v1\n"), {"git lfs pull"}));
    EXPECT_TRUE(says(refused(png_of(grey_pixels(1, 9, ramp16))), {"2 x 2"}));
    EXPECT_TRUE(says(refused(all(-9999)), {"every pixel"}));
    EXPECT_TRUE(says(refused(all(40'000)), {"40000", "32000"}));
    EXPECT_TRUE(says(refused(all(1), "origin = [999990, 0]"), {"1000026", "origin"}));
    EXPECT_TRUE(says(refused(all(1), "size = 4"), {"for RAW files"}));
    EXPECT_TRUE(says(refusal_of(try_open("[terrain]\nheightmap = \"gone.png\"")), {"gone.png", "no such file"}));
    EXPECT_TRUE(says(refusal_of(try_open("[terrain]\nheightmap = \".\"")), {"folder"}));
}

}  // namespace
}  // namespace sward::test::ramps
