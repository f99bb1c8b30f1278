#include <locale>

#include "io/world_test.hpp"
#include "sward/io/limits.hpp"

namespace sward::test {
namespace {

std::string repeated(int count, const std::string& pattern) {
    std::string out;
    for (int n = 0; n < count; ++n) out += replaced(pattern, "@", std::to_string(n));
    return out;
}

const std::string typical = R"(format = 1
seed = 7
[terrain]
heightmap = "maps/terrain.png"   # from "Gaea"
spacing = 0.5
height = [0.0, 12.5]
[[types]]
name = "meadow"
[[types.varieties]]
name = "fescue"
density = 64.0
jitter = 0.8
)";

class WorldFiles : public WorldTest {
protected:
    WorldFiles() { folder.write("maps/terrain.png", ground); }

    std::uint64_t digest(const std::string& text) { return digest_of(open(text), {{0, 0}, {4, 4}}); }
    std::string refused(const std::string& text) { return refusal_of(try_open(text)); }

    const std::string ground = png_of(grey_pixels(9, 9, [](double x, double y) { return 700 * x + 300 * y; }));
};

TEST_F(WorldFiles, EveryKeyReachesItsField) {
    const io::WorldDescription world = must(io::parse_world(R"(
        seed = "0xFEDCBA9876543210"
        cell_size = 8
        grid_origin = [1.5, -2]
        wind = { direction = 10, strength = 1.5 }
        [terrain]
        heightmap = "a.raw"
        spacing = [1, 2.5]
        height = [-5, 50]
        origin = [3, 4]
        no_data = 0
        triangulation = "anti_diagonal"
        size = [30, 20]
        bits = 8
        byte_order = "big"
        flip_rows = true
        [layers.paint]
        image = "b.png"
        channel = "b"
        align = "texels"
        invert = true
        [layers.rock]
        slope = [40, 90]
        slope_blend = 5
        [[types]]
        name = "meadow"
        layer = "paint"
        suppressed_by = ["rock"]
        weight = [0.25, 0.5]
        density_scaling = false
        [[types.varieties]]
        name = "fescue"
        id = 99
        density = [1, 2, 3, 4]
        grid_density = 9
        jitter = 0.5
        scale = 2
        random_yaw = false
        align_to_normal = 0.75
        min_slope = 3
        max_slope = 33
        altitude = [-1, 40]
        cull = [[1, 2], [3, 4], [5, 6], [0, 0]]
        padding = 3
        card = "c.png"
        card_height = 2
        card_count = 4
        look = { height = 0.25, tip_colour = "#ff8000", root_colour = [0, 0.5, 1] }
        [[exclusions]]
        shape = "box"
        centre = [1, 2]
        size = [6, 8]
        yaw = 30
        types = "meadow")",
                                                            folder.path() / "world.toml"));

    EXPECT_EQ(world.grid, (Grid{0xFEDCBA9876543210, 8, {1.5, -2}}));
    EXPECT_EQ(world.wind.strength, 1.5F);
    const io::ImageOptions raw{{}, true, {{30, 20}}, io::ByteOrder::big, 8};
    EXPECT_TRUE(world.terrain == (io::TerrainDescription{folder.path() / "a.raw", raw, Vec2d{1, 2.5}, Range{-5, 50},
                                                         Vec2d{3, 4}, 0, Triangulation::anti_diagonal}));
    const std::vector<io::LayerDescription> layers{
        {"paint", io::ImageLayer{folder.path() / "b.png", {io::Channel::b}, io::ImageAlignment::texels, true}},
        {"rock", io::RuleLayer{.slope = io::Band{{40, 90}, 5}}}};
    EXPECT_TRUE(world.layers == layers);
    const Variety fescue{"fescue",
                         VarietyId{99},
                         {1, 2, 3, 4},
                         9,
                         0.5,
                         {2, 2},
                         false,
                         0.75,
                         {3, 33},
                         {-1, 40},
                         {{1, 2}, {3, 4}, {5, 6}, {0, 0}},
                         LookHandle{0},
                         3};
    EXPECT_TRUE(world.types.at(0) == (GrassType{"meadow", LayerId{0}, {LayerId{1}}, {0.25, 0.5}, false, {fescue}}));
    const auto& [plant, look] = world.appearances.at(0);
    EXPECT_TRUE(plant == io::PlantSource(io::CardPlant{folder.path() / "c.png", 2, 4}));
    EXPECT_EQ(look.height, 0.25F);
    EXPECT_EQ(look.root_colour, (Rgb{0, 0.5F, 1}));
    EXPECT_NEAR(look.tip_colour.g, 0.21586, 1e-5);
    EXPECT_TRUE(world.exclusions.at(0) == (Exclusion{RotatedBox{{1, 2}, {3, 4}, 30}, {"meadow"}}));
}

TEST_F(WorldFiles, TextAsEditorsSaveItMeansTheSame) {
    std::string little = "\xFF\xFE";
    std::string big = "\xFE\xFF";
    for (const char letter : typical) {
        little += {letter, '\0'};
        big += {'\0', letter};
    }
    const std::uint64_t expected = digest(typical);
    for (const std::string& text :
         {"\xEF\xBB\xBF" + typical, replaced(typical, "\n", "\r\n"), replaced(typical, "\n", "\r"), little, big,
          replaced(typical, " = ", "\t=\t"), replaced(typical, "64.0", "64"), replaced(typical, "64.0", "6.4e1"),
          replaced(typical, "seed = 7", "seed = 7.0"), replaced(typical, "format = 1\n", ""),
          replaced(typical, "spacing = 0.5", "spacing = [0.5, 0.5]"), typical.substr(0, typical.size() - 1)}) {
        EXPECT_EQ(digest_of(must(io::open_world(folder.write("W.TOML", text))), {{0, 0}, {4, 4}}), expected) << text;
    }
}

TEST_F(WorldFiles, PathsAsPeopleTypeThemAreFound) {
    folder.write("Mes cartes/Überblick 地形.PNG", ground);
    folder.write("users/new.png", ground);
    folder.write("pre\u0301 A\u030A c\u0327 n\u0303 u\u0308.png", ground);
    const std::uint64_t expected = digest(typical);
    for (const std::string& path : std::vector<std::string>{
             R"("maps\terrain.png")", R"("maps\\terrain.png")", R"('maps\terrain.png')", R"(".\users\new.png")",
             R"("Maps/Terrain.PNG")", R"("pré å Ç ñ ü.png")", R"("Mes cartes\Überblick 地形.PNG")",
             R"("Mes cartes/\u00DCberblick 地形.png")", '"' + (folder.path() / "maps/terrain.png").string() + '"'}) {
        EXPECT_EQ(digest(replaced(typical, R"("maps/terrain.png")", path)), expected) << path;
    }
}

TEST_F(WorldFiles, ALayersNameMayBeInAnyScript) {
    for (const std::string name : {"pâture", "луг", "草地", "ﬁeld"}) {
        EXPECT_EQ(open(replaced(typical + "[layers.'@']\nfill = 1", "@", name)).description.layers.at(0).name, name);
    }
}

TEST_F(WorldFiles, ACaseThatFitsTwoFilesIsNotGuessed) {
    folder.write("maps/TERRAIN.png", ground);
    EXPECT_TRUE(says(refused(replaced(typical, "terrain.png", "Terrain.png")), {"Terrain.png", "no such file"}));
}

TEST_F(WorldFiles, TheHostsLocaleChangesNeitherReadingNorWriting) {
    struct Continental : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\1"; }
    };
    const auto resaved = [&] {
        io::World world = open(typical);
        must(io::save_world(folder.path() / "saved.toml", world.description, {}));
        return folder.read("saved.toml");
    };
    const std::string expected = resaved();
    const std::locale before = std::locale::global(std::locale(std::locale(), new Continental));
    EXPECT_EQ(resaved(), expected);
    std::locale::global(before);
    EXPECT_TRUE(says(expected, {"jitter = 0.8", "height = [0.0, 12.5]"}));
}

TEST_F(WorldFiles, AMistakeIsGivenWithItsFileItsLineAndItsCause) {
    struct Case {
        std::string from;
        std::string to;
        std::vector<std::string> said;
    };
    const std::vector<Case> cases{
        {"density", "densty", {"world.toml:11:", "\"densty\"", "did you mean \"density\""}},
        {"density", "Density", {"world.toml:11:", "did you mean \"density\""}},
        {"jitter", "slope", {"world.toml:12:", "_slope\"?"}},
        {"jitter", "height", {"world.toml:12:", "look.height"}},
        {"jitter", "look.hieght", {"world.toml:12:", "did you mean \"height\""}},
        {"[terrain]", "[terain]", {"world.toml:3:", "did you mean \"terrain\""}},
        {"spacing", "spaceing", {"world.toml:5:", "did you mean \"spacing\""}},
        {"[[types]]\n",
         "[layers.lawn]\nfill = 1\n[[types]]\nlayer = \"lwan\"\n",
         {"world.toml:10:", "did you mean \"lawn\""}},
        {"[[types]]\n", "[[types]]\nlayer = \"lawn\"\n", {"world.toml:8:", "\"lawn\"", "there are none"}},
        {"jitter = 0.8", "mesh = \"builtin:read\"", {"world.toml:12:", "did you mean \"builtin:reed\""}},
        {"64.0", "-1", {"world.toml:11:", "density", "0 to 1000", "-1"}},
        {"64.0", "1000.5", {"world.toml:11:", "density", "1000.5"}},
        {"64.0", "nan", {"world.toml:11:", "density", "nan"}},
        {"64.0", "inf", {"world.toml:11:", "density", "inf"}},
        {"64.0", "\"64\"", {"world.toml:11:", "density must be a number"}},
        {"64.0", "[6, 4]", {"world.toml:11:", "4 quality levels"}},
        {"0.8", "0,8", {"world.toml:12:", "decimals with a point"}},
        {"\"fescue\"", "“fescue”", {"world.toml:10:", "straight quotes"}},
        {"jitter =", "jitter\u00A0=", {"world.toml:12:", "no-break space"}},
        {"jitter", "höhe", {"world.toml:12:", "not valid TOML"}},
        {"[terrain]", "[.terrain]", {"world.toml:3:", "not valid TOML"}},
        {"0.8", "[}", {"world.toml:12:", "not valid TOML"}},
        {"fescue", "f\xE9tuque", {"world.toml:", "UTF-8"}},
        {"jitter", "density", {"world.toml:12:", "density"}},
        {"jitter = 0.8", "cull = [80, 60]", {"world.toml:12:", "80 is beyond 60"}},
        {"jitter = 0.8", "scale = [2, 1]", {"world.toml:12:", "2 is above 1"}},
        {"jitter = 0.8", "grid_density = 9", {"world.toml:9:", "grid_density"}},
        {"jitter = 0.8", "min_slope = 50\nmax_slope = 40", {"world.toml:9:", "slope"}},
        {"jitter = 0.8", "look.tip_colour = \"green\"", {"world.toml:12:", "#rrggbb"}},
        {"jitter = 0.8", "card_height = 1", {"world.toml:12:", "needs card"}},
        {"jitter = 0.8", "mesh = \"a.glb\"\ncard = \"a.png\"", {"world.toml:13:", "not both"}},
        {"jitter = 0.8", "[[types.varieties]]\nname = \"fescue\"", {"world.toml:12:", "same name"}},
        {"name = \"fescue\"", "", {"world.toml:9:", "needs the key \"name\""}},
        {"[[types.varieties]]", "[types.varieties]", {"world.toml:9:", "two brackets"}},
        {"spacing = 0.5", "spacing = 0", {"world.toml:5:", "0.01 to 1000"}},
        {"spacing = 0.5", "channel = \"y\"", {"world.toml:5:", "one of \"r\""}},
        {"seed = 7", "seed = -7", {"world.toml:2:", "0 or more"}},
        {"seed = 7", "seed = 7.5", {"world.toml:2:", "whole number"}},
        {"seed = 7", "cell_size = 65", {"world.toml:2:", "1 to 64"}},
        {"seed = 7", "layers.a = { image = \"a.png\", fill = 1 }", {"world.toml:2:", "both an image and the rule"}},
        {"seed = 7", "layers.a.slope_blend = 1", {"world.toml:2:", "needs slope"}},
        {"seed = 7", "exclusions = [{ shape = \"circle\", centre = [0, 0] }]", {"world.toml:2:", "\"radius\""}},
        {"seed = 7", "exclusions = [{ shape = \"polygon\", points = [[0, 0]] }]", {"world.toml:2:", "points"}},
    };
    for (const auto& [from, to, said] : cases) {
        const std::string message = refused(replaced(typical, from, to));
        EXPECT_TRUE(says(message, said)) << to;
        EXPECT_EQ(message.find('\n'), std::string::npos) << message;
    }
}

TEST_F(WorldFiles, AWorldInWhichNothingIsDeclaredToGrowIsRefused) {
    EXPECT_TRUE(says(refusal_of(io::open_world(folder.write("empty.toml", ""))), {"empty.toml", "no [[types]]"}));
    EXPECT_TRUE(says(refused("[[types]]\nname = \"meadow\""), {"world.toml:1:", "no [[types.varieties]]"}));
    EXPECT_TRUE(says(refusal_of(io::open_world(folder.path() / "gone.toml")), {"gone.toml", "no such file"}));
}

TEST_F(WorldFiles, ADescriptionMadeInCodeIsCheckedToo) {
    io::WorldDescription world = open(typical).description;
    world.layers.push_back({"patches", io::RuleLayer{.noise = io::NoisePatches{.size = 0}}});
    EXPECT_TRUE(says(refusal_of(io::load_world(world)), {"patches", "noise.size"}));
    world.terrain->spacing = {1, 0};
    EXPECT_TRUE(says(refusal_of(io::load_world(world)), {"spacing", "not 0"}));
}

TEST_F(WorldFiles, ANewerFormatIsRefusedAsSuchWhateverElseItHolds) {
    EXPECT_TRUE(says(refused("rivers = 3\nformat = 2"), {"world.toml:2:", "format 2 is newer", "reads format 1"}));
}

TEST_F(WorldFiles, EachLimitLetsItsValueInAndNoMore) {
    const auto varieties = [](int count) {
        return "[[types]]\nname = \"a\"\n" + repeated(count, "[[types.varieties]]\nname = \"v@\"\n");
    };
    EXPECT_TRUE(try_open(varieties(256)));
    EXPECT_TRUE(says(refused(varieties(257)), {"world.toml:515:", "256 varieties"}));
    EXPECT_TRUE(try_open(typical + repeated(64, "[layers.l@]\nfill = 1\n")));
    EXPECT_TRUE(says(refused(typical + repeated(65, "[layers.l@]\nfill = 1\n")), {"64 layers"}));
    EXPECT_TRUE(try_open(replaced(typical, "64.0", "1000")));
    EXPECT_TRUE(try_open(replaced(typical, "fescue", std::string(255, 'x'))));
    EXPECT_TRUE(says(refused(replaced(typical, "fescue", std::string(256, 'x'))), {"world.toml:10:", "255 bytes"}));

    const std::string full = typical + std::string(limits::max_world_file_bytes - typical.size(), '#');
    EXPECT_TRUE(try_open(full));
    EXPECT_TRUE(says(refused(full + '#'), {"world.toml", "2097153", "2097152"}));
}

TEST_F(WorldFiles, DeepNestingIsRefusedAndDoesNotOverflowTheStack) {
    for (const std::string& text : {"a = " + std::string(100'000, '['), repeated(50'000, "a.") + "a = 1",
                                    '[' + repeated(50'000, "a.") + "a]", "a = " + repeated(20'000, "{a=")}) {
        EXPECT_TRUE(says(refused(text), {"world.toml:1:"}));
    }
}

TEST_F(WorldFiles, AMessageQuotesOnlyThePrintableStartOfWhatWasTyped) {
    const std::string message = refused(some_grass + "[wind]\n\"a\\nb\\u001b" + std::string(9000, 'c') + "\" = 1");
    EXPECT_TRUE(says(message, {R"("a\u000ab\u001bccc)", "..."}));
    EXPECT_LT(message.size(), folder.path().string().size() + 283);
}

TEST_F(WorldFiles, EveryFileThatWasReadIsListedForWatching) {
    folder.write("flower.glb", flower_glb());
    const io::World world = open(typical + "mesh = \"flower.glb\"\n[layers.a]\nimage = \"maps/terrain.png\"");
    const std::vector<std::filesystem::path> expected{folder.path() / "world.toml", folder.path() / "maps/terrain.png",
                                                      folder.path() / "flower.glb"};
    EXPECT_TRUE(world.files == expected);
}

}  // namespace
}  // namespace sward::test
