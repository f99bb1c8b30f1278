// A world file's keys: those that do nothing, their spellings, and the season.
#include "io/world_test.hpp"
#include "sward/io/host_grass.hpp"

namespace sward::test {
namespace {

class Keys : public WorldTest {
protected:
    const std::string grey = png_of(grey_pixels(9, 9, [](double x, double) { return 700 * x; }));
};

TEST_F(Keys, EachThatHasNoEffectGetsOneNoteWithItsLineAndItsCause) {
    const std::string on_layer = "[[types]]\nname = 'a'\nlayer = 'lush'\n[[types.varieties]]\nname = 'b'\n";
    const std::string on_x = "\n[[types]]\npreset = 'lawn'\nlayer = 'x'";
    const std::pair<std::string, std::string> cases[] = {
        {on_layer + "mesh = 'builtin:poppy'\nlook.lean = 40", ":7: lean has no effect on a mesh"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.height = 2",
         ":7: height has no effect on a mesh or a card; the variety's scale"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.tip_color = '#ff0000'", ":7: tip_color has no effect on a mesh"},
        {on_layer + "mesh = 'builtin:poppy'\nlook = { clump_colour = 0, clump_size = 3 }",
         ":7: clump_size has no effect"},
        {on_layer + "mesh = 'builtin:reed'\nlook.detail_distance = 4", "one level of detail"},
        {on_layer + "look = { sheen = 0, roughness = 0.5 }", ":6: roughness has no effect while sheen is 0"},
        {on_layer + "look = { thinning = 0, thin_distance = 5 }", ":6: thin_distance has no effect"},
        {on_layer + "look = { dryness = 0, dry_tips = 0, dry_colour = '#ffffff' }", ":6: dry_colour has no effect"},
        {on_layer + "look = { dryness = 1, tip_colour = '#ffffff' }", ":6: tip_colour has no effect"},
        {on_layer + "cull = [0, 0]\nlook.far_ground_blend = 0.5", ":7: far_ground_blend has no effect"},
        {on_layer + "look.tint = '#ff0000'", ":6: tint has no effect on blades"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.tip_colour = '#ff0000'", "tint colours it"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.wash_colour = '#ff0000'", ":7: wash_colour has no effect while wash"},
        {on_layer + "density = 0", ":4: variety \"b\" has no effect"},
        {some_grass + "look.edge_height = 0.5", ":5: edge_height has no effect in a type with no layer"},
        {"[[types]]\npreset = 'lawn'\nweight = [0.2, 0.5]", ":3: weight has no effect"},
        {"[[types]]\npreset = 'wheat'\nvarieties = [{ name = 'ears', look.curve = 9 }]", ":3: curve has no effect"},
        {"[[types]]\npreset = 'meadow'\nvarieties = [{ name = 'fescu' }]", "did you mean \"fescue\""},
        {"wind = { strength = 0, gustiness = 0 }", ":1: gustiness has no effect while strength is 0"},
        {"wind = { gustiness = 0, gust_size = 3 }", ":1: gust_size has no effect while gustiness is 0"},
        {"regrowth = 9\n" + some_grass + "regrowth = 5", ":1: regrowth has no effect"},
        {"clears = [{ shape = 'circle', centre = [0, 0], radius = 1 }]", ":1: [[clears]] has no effect"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.dry_colour = '#ffffff'", ":7: dry_colour has no effect on a mesh"},
        {"layers.x.fill = 1", ":1: layer \"x\" has no effect"},
        {"layers.x = { fill = 0, slope = [0, 9] }" + on_x, ":1: slope has no effect while fill is 0"},
        {"layers.x = { slope = [0, 90], slope_blend = 9 }" + on_x, ":1: slope_blend has no effect"},
    };
    for (const auto& [text, said] : cases) {
        const std::vector<std::string> notes = open(text).notes;
        EXPECT_TRUE(mentions(notes, said)) << text;
        EXPECT_EQ(notes.size(), 1U) << text;
    }
    EXPECT_TRUE(open(on_layer + "look = { lean = 40, edge_height = 0.5, roughness = 0.5, dry_colour = '#ffffff' }")
                    .notes.empty());
}

TEST_F(Keys, TheSeasonIsAWordOrANumberAndIsSaved) {
    const std::pair<std::string, float> seasons[] = {{"", 1}, {"season = 'frost'", 3}, {"season = 0.3", 0.3F}};
    for (const auto& [text, phase] : seasons) {
        io::World world = open((text + "\n").append(some_grass));
        EXPECT_EQ(world.description.season.phase, phase);
        const std::filesystem::path saved = folder.path() / "saved.toml";
        must(io::save_world(saved, world.description, world.edits));
        EXPECT_EQ(must(io::open_world(saved, host_options())).description.season.phase, phase);
        EXPECT_EQ(must(io::load_grass(saved)).season.phase, phase);
    }
    EXPECT_TRUE(says(refusal_of(try_open("season = 'autum'")), {"season", "autumn"}));
    EXPECT_TRUE(says(refusal_of(try_open("season = 4.5")), {"season", "4.5"}));
    EXPECT_TRUE(says(refusal_of(try_open("season = true")), {"season", "spring"}));
}

TEST_F(Keys, ColoursThatTheSeasonPutsToUseGetNoNote) {
    for (const std::string look : {"look = { dryness = 0, dry_tips = 0, dry_colour = '#ffffff' }",
                                   "look = { dryness = 1, tip_colour = '#ffffff' }"}) {
        EXPECT_TRUE(open(("season = 'autumn'\n" + some_grass).append(look)).notes.empty()) << look;
    }
}

TEST_F(Keys, TheCommentsOfNoiseSurviveTwoSaves) {
    io::World world = open("[layers.a]\n# wide\nnoise.size = 40\nnoise.coverage = 0.7  # most of it\n");
    for (int save = 0; save < 2; ++save) {
        must(io::save_world(folder.path() / "world.toml", world.description, {}));
        EXPECT_TRUE(says(folder.read("world.toml"), {"[layers.a]\n# most of it\n# wide\nnoise = { size = 40.0"}));
    }
}

TEST_F(Keys, AMeshsDryColourHasAnEffectWhereAMarkDriesIt) {
    const std::string dried = "\n[[dryness]]\nshape = 'circle'\ncentre = [0, 0]\nradius = 1\n";
    EXPECT_TRUE(open(some_grass + "mesh = 'builtin:poppy'\nlook.dry_colour = '#ffffff'" + dried).notes.empty());
}

TEST_F(Keys, ThoseOfAFileThatCannotUseThemGetANoteToo) {
    EXPECT_TRUE(mentions(terrain("a.png", grey, "channel = 'g'").notes, "channel has no effect"));
    EXPECT_TRUE(
        mentions(terrain("a.png", grey, "[layers.a]\nimage = 'a.png'\nchannel = 'b'").notes, "channel has no effect"));
    EXPECT_TRUE(mentions(terrain("a.raw", std::string(81, 'a'), "bits = 8\nbyte_order = 'big'").notes,
                         "byte_order has no effect"));
    EXPECT_TRUE(
        mentions(terrain("a.r8", std::string(81, 'a'), "byte_order = 'big'").notes, "byte_order has no effect"));
    EXPECT_TRUE(mentions(terrain("a.png", grey, "reading = 1").notes, "reading has no effect"));
    EXPECT_TRUE(
        mentions(terrain("a.png", grey, "[[dryness]]\nimage = 'a.png'\nchannel = 'g'").notes, "channel has no effect"));
}

TEST_F(Keys, ANoDataValueThatNoSampleCanHaveGetsANote) {
    for (const std::string value : {"-9999", "65536", "0.5"})
        EXPECT_TRUE(mentions(terrain("a.png", grey, "no_data = " + value).notes, "from 0 to 65535")) << value;
    EXPECT_FALSE(mentions(terrain("a.png", grey, "no_data = 65535").notes, "no effect"));
}

TEST_F(Keys, AShapeThatIsOffTheTerrainGetsANote) {
    for (const std::string table : {"[[exclusions]]", "[[burns]]"}) {
        const std::string circle = table + "\nshape = 'circle'\ncentre = [20, 4]\nradius = ";
        EXPECT_TRUE(
            mentions(terrain("a.png", grey, circle + "11").notes, table + " has no effect, since its shape is off"));
        EXPECT_FALSE(mentions(terrain("a.png", grey, circle + "13").notes, "off the terrain"));
    }
}

TEST_F(Keys, OneIsSuggestedOnlyIfItIsCloseAndOtherwiseAllAreListed) {
    EXPECT_TRUE(says(refusal_of(try_open("layers.a.opacity = 1")),
                     {R"("opacity" in layer "a"; the valid ones are "image", )"}));
    EXPECT_TRUE(says(refusal_of(try_open("exclusions = [{ feather = 1 }]")), {"the valid ones are", R"("radius", )"}));
    EXPECT_TRUE(
        says(refusal_of(try_open(some_grass + "mesh = 'builtin:oak'")), {"the valid ones are", "builtin:reed"}));
    EXPECT_TRUE(says(refusal_of(try_open(some_grass + "slope = 1")), {R"(did you mean "min_slope" or "max_slope"?)"}));
}

TEST_F(Keys, AmericanSpellingsAreTheSameKeysButLeaveNamesAlone) {
    const io::World world =
        open("layers.color.fill = 1\nlayers.colour.fill = 0\n" + some_grass + "look.color_variation = 0.75");
    EXPECT_EQ(world.description.appearances.at(0).look.colour_variation, 0.75F);
    EXPECT_EQ(world.description.layers.at(2).name, "color");
    EXPECT_TRUE(says(refusal_of(try_open(some_grass + "look.clump_color = 0\nlook.clump_colour = 1")),
                     {"world.toml:6:", "the same key"}));
}

}  // namespace
}  // namespace sward::test
