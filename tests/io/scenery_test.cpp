// The ground's colours and the light in a world file.
#include <algorithm>

#include "io/world_test.hpp"

namespace sward::test {
namespace {

class Scenery : public WorldTest {
protected:
    Scenery() {
        folder.write("level.png", png_of(grey_pixels(9, 9, [](double, double) { return 0; })));
        const Pixels rows{2, 2, 3,
                          [](std::uint32_t, std::uint32_t y, int channel) { return 10.0 + 100 * y + channel; }};
        folder.write("map.png", png_of(rows, {.bits = 8}));
        folder.write("dirt.png", png_of(grey_pixels(4, 2, [](double, double) { return 0x8080; })));
    }

    static std::vector<std::uint8_t> first_pixel(const io::GroundImage& image) {
        return {image.pixels->pixels.begin(), image.pixels->pixels.begin() + 4};
    }

    const std::string level = "[terrain]\nheightmap = 'level.png'\nheight = [0, 1]\n";
    const std::string coloured = level + R"(
[ground]
colour_map = "map.png"
flip_rows = true
region = [0, 0, 4, 4]
texture = "dirt.png"
[layers.path]
fill = 0
color = "#ff0000"
texture = "dirt.png"
texture_size = 0.5
shuffle = false
[light]
look = "golden-hour"
sun_elevation = 3
mist = 2.5
)";
};

TEST_F(Scenery, IsReadWithItsImagesWhichAreWatched) {
    const io::World world = open(coloured);
    const io::GroundColours& ground = world.description.ground;
    EXPECT_EQ(first_pixel(ground.map->image), (std::vector<std::uint8_t>{110, 111, 112, 255}));
    EXPECT_EQ(first_pixel(*ground.base->texture), (std::vector<std::uint8_t>{128, 128, 128, 255}));
    const io::GroundMaterial& path = ground.layers.at("path");
    EXPECT_EQ(path.texture->pixels, ground.base->texture->pixels);
    EXPECT_EQ(path.colour, (Rgb{1, 0, 0}));
    EXPECT_EQ(path.texture_size, 0.5);
    EXPECT_FALSE(path.shuffle);
    EXPECT_EQ(world.description.light,
              (io::Light{.look = io::Daylight::golden_hour, .sun_elevation = 3, .mist = 2.5F}));
    for (const char* name : {"map.png", "dirt.png"})
        EXPECT_EQ(std::ranges::count(world.files, folder.path() / name), 1);
    EXPECT_FALSE(mentions(world.notes, "no type names it"));
    EXPECT_TRUE(mentions(world.notes, "no look has a ground_blend"));
}

TEST_F(Scenery, ComesBackFromASave) {
    const io::WorldDescription before = must(io::parse_world(coloured + some_grass, folder.path() / "world.toml"));
    io::WorldDescription saved = before;
    must(io::save_world(folder.path() / "saved.toml", saved, {}));
    const io::WorldDescription after = must(io::parse_world(folder.read("saved.toml"), folder.path() / "saved.toml"));
    EXPECT_EQ(after.ground, before.ground);
    EXPECT_EQ(after.light, before.light);

    saved.ground.layers["gone"].colour = Rgb{};
    EXPECT_TRUE(says(refusal_of(io::save_world(folder.path() / "saved.toml", saved, {})), {"gone", "not a layer"}));
}

TEST_F(Scenery, AProceduralLayerTakesAColourAndKeepsItsWeights) {
    io::World world = open("[layers.bare]\ncolour = [0.1, 0.2, 0.3]\n");
    must(io::save_world(folder.path() / "saved.toml", world.description, {}));
    const io::World again = must(io::open_world(folder.path() / "saved.toml", host_options()));
    EXPECT_TRUE(std::holds_alternative<io::SuppliedLayer>(again.description.layers.at(1).source));
    EXPECT_EQ(again.description.ground.layers.at("bare").colour, (Rgb{0.1F, 0.2F, 0.3F}));
}

TEST_F(Scenery, FloatsAreLinearLightAndAMapMayBeLargerThanAPlantsTexture) {
    folder.write("wide.exr", exr_of(grey_pixels(9000, 2, [](double, double) { return 0.2159; })));
    const io::World world = open(level + "[ground]\ncolour_map = 'wide.exr'\n");
    EXPECT_EQ(first_pixel(world.description.ground.map->image), (std::vector<std::uint8_t>{128, 128, 128, 255}));
    EXPECT_TRUE(mentions(world.notes, "is stretched"));
}

TEST_F(Scenery, EveryPathMayHaveBackslashes) {
    folder.write("art/new.png", folder.read("map.png"));
    for (const std::string key : {"colour_map", "color_map", "texture"})
        EXPECT_EQ(open(level + "[ground]\n" + key + R"( = "art\new.png")").files.back(), folder.path() / "art/new.png");
}

TEST_F(Scenery, ChannelsBeyondTheFourthAreLeftOutOfAnyTexture) {
    const Pixels bands{2, 2, 6, [](auto, auto, int channel) { return 200.0 + channel; }};
    for (const bool planar : {false, true}) {
        folder.write("bands.tif", tiff_of(bands, {.number = Number::u8, .planar = planar}));
        const io::WorldDescription world =
            open("[ground]\ntexture = 'bands.tif'\n" + some_grass + "card = 'bands.tif'").description;
        std::vector<std::uint8_t> expected;
        for (int pixel = 0; pixel < 4; ++pixel) expected.insert(expected.end(), {200, 201, 202, 203});
        EXPECT_EQ(world.ground.base->texture->pixels->pixels, expected) << planar;
        EXPECT_EQ(world.appearances.at(0).look.mesh->textures.at(0).pixels, expected) << planar;
    }
}

TEST_F(Scenery, FloatsAreLinearLightInACardAndATintToo) {
    folder.write("grey.exr", exr_of(grey_pixels(1, 1, [](double, double) { return 0.2159; })));
    const io::WorldDescription world =
        open(level + some_grass + "card = 'grey.exr'\n[[tints]]\nimage = 'grey.exr'").description;
    const std::vector<std::uint8_t> grey{128, 128, 128, 255};
    EXPECT_EQ(world.appearances.at(0).look.mesh->textures.at(0).pixels, grey);
    EXPECT_EQ(world.condition.marks.at(0).image->pixels->bytes, grey);
}

TEST_F(Scenery, AColourMapGetsOnlyTheNotesThatConcernIt) {
    const Pixels grey = grey_pixels(8, 8, [](double, double) { return 90; }, 3);
    const auto notes_on = [&](const std::string& name, const std::string& bytes) {
        folder.write(name, bytes);
        return open(level + "[ground]\ncolour_map = '" + name + "'\n" + some_grass + "look.ground_blend = 1").notes;
    };
    const TiffStyle in_feet{.number = Number::u8, .pixel_scale = {1, 1, 0}, .geo_keys = {{1024, 1}, {3076, 9002}}};
    EXPECT_EQ(notes_on("photo.jpg", jpeg_of(grey)), std::vector<std::string>{});
    EXPECT_EQ(notes_on("photo.tif", tiff_of(grey, in_feet)), std::vector<std::string>{});
    EXPECT_TRUE(mentions(must(io::open_world(folder.path() / "photo.tif")).notes, "in feet"));
    EXPECT_TRUE(mentions(notes_on("clear.tga", tga_of(grey_pixels(
                                                   8, 8, [](double, double) { return 0; }, 4))),
                         "transparent everywhere"));
}

TEST_F(Scenery, MistakesAreRefusedByName) {
    const std::pair<std::string, std::string> cases[] = {
        {"[ground]\ncolour_map = 'map.png'\n", "needs region"},
        {"[ground]\nregion = [0, 0, 1, 1]\n", "but no colour_map"},
        {"[ground]\ncolour = '#102030'\ntexture_size = 2\n", "texture_size needs a texture"},
        {"[ground]\ntexture = 'dirt.png'\ntexture_size = 0\n", "texture_size must be from 0.01"},
        {"[ground]\ntexture = 'lost.png'\n", "lost.png"},
        {"[layers.new]\ncolour = '#102030'\n", "needs an image, a rule or a fill"},
        {"[light]\nlook = 'dusk'\n", "golden-hour"},
        {"[light]\nsun_elevation = 91\n", "sun_elevation must be from -6 to 90"},
        {"[light]\nmits = 1\n", "mist"}};
    for (const auto& [text, part] : cases) EXPECT_TRUE(says(refusal_of(try_open(text)), {part})) << text;
}

}  // namespace
}  // namespace sward::test
