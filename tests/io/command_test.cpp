// Runs `sward scatter`, `export-terrain`, `init` and `check` as a user does.
#include <sys/wait.h>

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdlib>

#include "io/world_test.hpp"

namespace sward::test {
namespace {

struct Outcome {
    int code = 0;
    std::string out;
    std::string log;

    std::uint64_t count(const std::string& key) const {
        return std::stoull(out.substr(out.find('"' + key + "\": ") + key.size() + 4));
    }
};

/// 80 x 40 m, so that it has two chunks.
const std::string hills_world = R"(seed = 7
[terrain]
heightmap = "hills.png"
height = [0, 20]
origin = [-40, -20]
[layers.meadow]
image = "splat.png"
channel = "g"
[[types]]
name = "meadow"
layer = "meadow"
[[types.varieties]]
name = "fescue"
density = [1, 2, 3, 4]
max_slope = 30
altitude = [5, 100]
[[types.varieties]]
name = "flower"
density = [0, 1, 1, 1]
mesh = "flower.glb"
[[exclusions]]
shape = "circle"
centre = [24, 0]
radius = 5
)";

const std::string everything = " --region -48,-32,48,32";

class Commands : public WorldTest {
protected:
    Commands() {
        folder.write("hills.png", png_of(grey_pixels(81, 41, [](double x, double y) {
                         return 32000 + 22000 * std::sin(x / 9) * std::cos(y / 11);
                     })));
        folder.write(
            "splat.png",
            png_of({32, 32, 4, [](auto x, auto, int c) { return c == 1   ? 255 - 6.0 * x
                                                                : c == 0 ? 6.0 * x
                                                                         : 0; }},
                   {.bits = 8}));
        folder.write("flower.glb", flower_glb());
        folder.write("hills.toml", hills_world);
    }

    Outcome run(const std::string& arguments, const std::string& redirections = "") const {
        const Folder output;
        const std::string into =
            " >'" + (output.path() / "out").string() + "' 2>'" + (output.path() / "log").string() + "' " + redirections;
        const int status =
            std::system(("cd '" + folder.path().string() + "' && '" SWARD_PROGRAM "' " + arguments + into).c_str());
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output.read("out"), output.read("log")};
    }

    Outcome succeed(const std::string& arguments) const {
        Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.code, 0) << arguments << ": " << outcome.log;
        return outcome;
    }
};

TEST_F(Commands, ScatterPrintsOneResultOnEveryPathAndThreadCount) {
    const std::string command = "scatter hills.toml --digest --region -45.5,-13.25,31,27";
    const std::string expected = succeed(command).out;
    for (const char* more :
         {" --path reference", " --path gl", " --threads 1", " --path simd --threads 7", " --out a.csv"}) {
        EXPECT_EQ(succeed(command + more).out, expected) << more;
    }
    char digest[17];
    const io::World world = must(io::open_world(folder.path() / "hills.toml"));
    std::snprintf(digest, sizeof digest, "%016" PRIx64, digest_of(world, {{-45.5, -13.25}, {31, 27}}, 50));
    EXPECT_TRUE(says(expected, {"\"digest\": \"" + std::string(digest) + "\"}\n"}));
}

TEST_F(Commands, ClosedStreamsNeverLeakIntoAnOutputFile) {
    for (const std::string name : {"a.csv", "a.glb"}) {
        // A bare heightmap gets notes, and a region that passes its edge a warning.
        const std::string command = "scatter hills.png --region 36,16,44,24 --out " + name;
        EXPECT_FALSE(succeed(command).log.empty());
        const std::string expected = folder.read(name);
        for (const auto& [closed, code] : {std::pair{"2>&-", 0}, {"<&- 2>&-", 0}, {">&-", 1}, {"<&- >&- 2>&-", 1}}) {
            std::filesystem::remove(folder.path() / name);
            EXPECT_EQ(run(command, closed).code, code) << closed;
            EXPECT_TRUE(folder.read(name) == expected) << name << ' ' << closed;
        }
    }
}

TEST_F(Commands, ExportTerrainSaysWhatItWroteAndHowToReadIt) {
    const std::string json = succeed("export-terrain hills.toml --out ground --format r16").out;
    EXPECT_TRUE(says(json, {R"("file":"ground/height.r16","size":[81,41],"origin":[-40.0,-20.0])", R"("height":[)",
                            R"("meadow":{"file":"ground/layer-meadow.png","size":[32,32])"}));
    EXPECT_EQ(folder.read("ground/height.r16").size(), 81 * 41 * 2);
    const Outcome endless = run("export-terrain --out ground");
    EXPECT_EQ(endless.code, 2);
    EXPECT_TRUE(says(endless.log, {"--region"}));
}

// Saved worlds name presets, so these digests are never edited.
TEST_F(Commands, PresetsAndTheDefaultWorldGrowWhatTheyAlwaysHave) {
    std::string world =
        "layers.patches.noise = { size = 3, blend = 1 }\n[terrain]\nheightmap = 'hills.png'\nheight = [0, 30]\n";
    for (const char* name : {"meadow", "lawn", "wheat", "steppe", "reeds", "stylised", "poppies", "daisies"})
        world += "[[types]]\nlayer = 'patches'\npreset = '" + std::string(name) + "'\n";
    folder.write("presets.toml", world);
    const char* digests[] = {"26a462fe52b39be2", "03719b0d57a3d07a", "2d4bd2b52609b7af", "07b64c9ad060ca11"};
    for (int quality = 0; quality < quality_levels; ++quality) {
        const std::string command = "scatter presets.toml --digest --region 0,0,32,16 --set grass.quality=";
        EXPECT_TRUE(says(succeed(command + std::to_string(quality)).out, {digests[quality]}));
    }
    EXPECT_TRUE(says(succeed("scatter --digest --region=-400,-368,400,-352").out, {"13f6eaa3bceedf16"}));
}

TEST_F(Commands, ScatterAccountsForEveryCandidate) {
    const Outcome outcome = succeed("scatter hills.toml" + everything);
    EXPECT_EQ(outcome.count("candidates"), 5 * 96 * 64);
    EXPECT_EQ(outcome.count("no_surface"), 5 * (96 * 64 - 80 * 40));
    EXPECT_NEAR(static_cast<double>(outcome.count("excluded")), 5 * 78.54, 15);
    std::uint64_t sum = 0;
    for (const char* key : {"placed", "no_surface", "excluded", "altitude", "slope", "density"}) {
        EXPECT_GT(outcome.count(key), 0) << key;
        sum += outcome.count(key);
    }
    EXPECT_EQ(sum, outcome.count("candidates"));
    EXPECT_FALSE(says(outcome.out, {"digest"}));
    EXPECT_EQ(outcome.log, "");
}

TEST_F(Commands, ScatterObeysTheSettings) {
    const auto placed = [&](const std::string& more) {
        return static_cast<double>(succeed("scatter hills.toml" + everything + more).count("placed"));
    };
    EXPECT_NEAR(placed(" --set grass.density_scale=0.5") / placed(""), 0.5, 0.03);
    EXPECT_LT(placed(" --set grass.quality=0") / placed(""), 0.25);
    EXPECT_EQ(placed(" --set grass.cull_scale=0.01"), placed(""));
}

TEST_F(Commands, ScatterExportsTheSameFileOnEveryPathAndThreadCount) {
    for (const std::string extension : {".csv", ".glb"}) {
        const std::string command = "scatter hills.toml" + everything + " --out ";
        const std::string first = "first" + extension;
        const std::string again = "again" + extension;
        const auto placed = static_cast<std::ptrdiff_t>(succeed(command + first + " --threads 1").count("placed"));
        const std::string bytes = folder.read(first);
        EXPECT_TRUE(extension == ".csv" ? std::count(bytes.begin(), bytes.end(), '\n') == placed + 1
                                        : bytes.starts_with("glTF"));
        for (const char* more : {" --threads 5", " --path reference"}) {
            succeed(command + again + more);
            EXPECT_TRUE(folder.read(again) == bytes) << extension << more;
        }
    }
}

TEST_F(Commands, ScatterTakesTheProceduralWorldOrABareHeightmap) {
    EXPECT_GT(succeed("scatter --region 0,0,8,8").count("placed"), 0);
    const Outcome bare = succeed("scatter hills.png --region 0,0,8,8");
    EXPECT_EQ(bare.count("placed"), 64 * 64);
    EXPECT_TRUE(says(bare.log, {"assumed spacing", "assumed height"}));
}

TEST_F(Commands, ScatterSaysWhenTheRegionIsOffTheTerrain) {
    const Outcome outcome = succeed("scatter hills.toml --region 500,500,510,510");
    EXPECT_EQ(outcome.count("no_surface"), 500);
    EXPECT_TRUE(says(outcome.log, {"off the terrain", "-40,-20,40,20"}));
}

TEST_F(Commands, ScatterSaysThatAnExportLeavesOutCuts) {
    folder.write("mown.toml", R"(
        [terrain]
        heightmap = "hills.png"
        height = [0, 1]
        [[types]]
        name = "lawn"
        [[types.varieties]]
        name = "grass"
        [[cuts]]
        shape = "polyline"
        points = [[0, 0], [4, 4]]
        width = 1.5
        height = 0.06
    )");
    EXPECT_TRUE(says(succeed("scatter mown.toml --region 0,0,2,2 --out mown.csv").log, {"leaves out", "cuts"}));
    EXPECT_FALSE(says(succeed("scatter mown.toml --region 0,0,2,2").log, {"leaves out"}));
}

TEST_F(Commands, CheckPrintsWhatWasUnderstood) {
    EXPECT_TRUE(
        says(succeed("check hills.toml").out,
             {"seed 7", "81 x 41 16-bit PNG", "x -40 to 40, z -20 to 20", "layer \"meadow\" has a mean weight of 0.64",
              "meadow/fescue: 4 a square metre on meadow, slopes 0 to 30", "3 triangles", "exclusions  1", "MiB"}));
}

TEST_F(Commands, CheckCountsTheTexturesOfBladesAndOfTheGround) {
    folder.write("big.png", png_of(grey_pixels(512, 512, [](double, double) { return 99; }), {.bits = 8}));
    folder.write("textured.toml", "season = 'autumn'\nground.texture = 'big.png'\nlayers.bare.texture = 'big.png'\n" +
                                      some_grass + "texture = 'big.png'");
    EXPECT_TRUE(says(succeed("check textured.toml").out, {"phase 2", "plants 0.5 MiB", "textures: 1.0 MiB"}));
}

TEST_F(Commands, CheckNamesEachLayerAndBandThatATypeGrowsOn) {
    folder.write("biomes.toml", R"(
        [terrain]
        heightmap = "hills.png"
        height = [0, 1]
        [layers.lawn]
        fill = 0.5
        [layers.ids]
        fill = 0
        [[types]]
        name = "t"
        layer = ["lawn", { name = "ids", band = [3, 4] }]
        [[types.varieties]]
        name = "v"
    )");
    EXPECT_TRUE(says(succeed("check biomes.toml").out, {"on lawn and ids [3, 4], slopes"}));
}

TEST_F(Commands, CheckExpectsAboutAsManyInstancesAsGrow) {
    const std::string out = succeed("check hills.toml").out;
    const auto placed = static_cast<double>(succeed("scatter hills.toml" + everything).count("placed"));
    const std::string before = "around one view: about ";
    EXPECT_NEAR(std::stod(out.substr(out.find(before) + before.size())), placed, 0.05 * placed);
}

TEST_F(Commands, CheckWarnsOfAVarietyThatGrowsNowhereAndOfTheBudget) {
    folder.write(
        "odd.toml",
        some_grass + "altitude = [3000, 4000]\n[[types.varieties]]\nname = \"b\"\ndensity = 900\ncull = [0, 900]");
    EXPECT_TRUE(says(succeed("check odd.toml").out, {"mostly refused for: altitude", "over grass.memory_budget_mb"}));
}

TEST_F(Commands, InitWritesAWorldThatGrows) {
    EXPECT_TRUE(says(succeed("init").out, {"world.toml"}));
    EXPECT_GT(succeed("scatter world.toml --region 0,0,8,8").count("placed"), 0);
    EXPECT_TRUE(folder.read("world.toml").starts_with("# "));
}

TEST_F(Commands, InitMakesLayersAndVarietiesOfTheUsersFiles) {
    folder.write("my plants/flower.PNG", png_of({4, 4, 4, [](auto x, auto, int) { return 80.0 * x; }}, {.bits = 8}));
    succeed(
        "init 'my plants/new.toml' --heightmap hills.png --splat splat.png --plant flower.glb --plant 'my "
        "plants/flower.PNG'");
    const std::string text = folder.read("my plants/new.toml");
    EXPECT_TRUE(says(text, {"heightmap = \"../hills.png\"", "[layers.red]", "layer = \"green\"",
                            "mesh = \"../flower.glb\"", "name = \"flower-2\"\ncard = \"flower.PNG\""}));
    EXPECT_FALSE(says(text, {"[layers.blue]"}) || says(text, {"[layers.alpha]"}));
    EXPECT_GT(succeed("scatter 'my plants/new.toml' --region 0,0,8,8").count("placed"), 0);

    succeed("init --heightmap hills.png --splat hills.png");
    EXPECT_TRUE(says(succeed("check world.toml").out, {"grey: from an image"}));
}

TEST_F(Commands, InitWritesTheKeysThatAHeightmapNeeds) {
    // In Terrarium's encoding, a slope from 0 to 15 m.
    const Pixels colours{16, 16, 3, [](auto x, auto, int c) { return c == 0 ? 128.0 : c == 1 ? 1.0 * x : 0.0; }};
    folder.write("rgb.png", png_of(colours, {.bits = 8}));
    EXPECT_TRUE(says(run("init --heightmap rgb.png").log, {"encoding = ", "--heightmap-key"}));
    succeed("init --heightmap rgb.png --heightmap-key encoding=terrarium");
    EXPECT_TRUE(says(folder.read("world.toml"), {"encoding = \"terrarium\"", "spacing = 4 "}));
    EXPECT_TRUE(says(succeed("check world.toml").out, {"heights 0 to 15 m"}));

    folder.write("rgb.raw", raw_of(colours, Number::u8));
    succeed("init raw.toml --heightmap rgb.raw --heightmap-key channels=3 --heightmap-key 'channel = \"g\"'");
    EXPECT_TRUE(says(succeed("check raw.toml").out, {"values 0 to 15,"}));

    folder.write("named.exr", exr_of(colours, {.channels = {"flow", "height", "wear"}}));
    succeed("init exr.toml --heightmap named.exr --heightmap-key channel=height");
    EXPECT_TRUE(says(succeed("check exr.toml").out, {"heights 0 to 15 m"}));
}

TEST_F(Commands, InitReplacesAFileOnlyWhenForced) {
    EXPECT_TRUE(says(run("init hills.toml").log, {"hills.toml", "--force"}));
    EXPECT_EQ(folder.read("hills.toml"), hills_world);
    succeed("init hills.toml --force");
    EXPECT_NE(folder.read("hills.toml"), hills_world);
}

TEST_F(Commands, BadInputGivesOneMessageExitCodeTwoAndNoFile) {
    folder.write("negative.toml", some_grass + "density = -1");
    folder.write("nan.toml", some_grass + "jitter = nan");
    folder.write("typo.toml", some_grass + "densty = 1");
    folder.write("short.png", folder.read("hills.png").substr(0, 200));
    const std::vector<std::string> names = folder.names();
    const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
        {"scatter gone.toml --out a.csv" + everything, {"gone.toml", "no such file"}},
        {"scatter negative.toml" + everything, {"negative.toml:5", "density"}},
        {"scatter short.png" + everything, {"short.png", "truncated"}},
        {"scatter hills.toml --regoin 0,0,1,1", {"--regoin"}},
        {"scatter hills.toml --region 0,0,nan,1", {"--region", "finite"}},
        {"scatter hills.png --out a.txt" + everything, {"--out", ".csv or .glb"}},
        {"scatter hills.toml --out flower.glb" + everything, {"--out", "not overwritten"}},
        {"scatter hills.toml --set grass.qualty=1" + everything, {"--set", "grass.qualty"}},
        {"check nan.toml", {"nan.toml:5", "jitter"}},
        {"check typo.toml", {"typo.toml:5", "did you mean \"density\""}},
        {"check flower.glb", {"flower.glb", "not a world"}},
        {"init hills.png", {"--heightmap"}},
        {"init hills.png --force", {"hills.png", ".toml"}},
        {"init gone/world.toml", {"gone/world.toml", "folder"}},
        {"init --heightmap short.png", {"short.png", "truncated"}},
        {"init --heightmap hills.toml", {"hills.toml", "heightmap"}},
        {"init --heightmap hills.png --heightmap-key encodng=mapbox", {"did you mean \"encoding\""}},
        {"init --heightmap hills.png --heightmap-key bits", {"KEY=VALUE"}},
        {"init --heightmap hills.png --heightmap-key bits=9", {"8, 16 or 32"}},
        {"init --heightmap hills.png --heightmap-key channel=r --heightmap-key channel=g", {"channel", "twice"}},
        {"init --plant ''", {"--plant", "empty"}},
        {"init --heightmap-key bits=8", {"need a heightmap"}},
        {"init --splat splat.png", {"splat.png", "heightmap"}},
        {"init --preset weat", {"--preset", "\"weat\"", "did you mean \"wheat\""}},
        {"render hills.png --out a.png --preset jungle", {"--preset", "\"jungle\"", "\"steppe\""}},
        {"render hills.toml --out a.png --preset lawn", {"hills.toml", "bare heightmap"}},
        {"init --plant gone.glb", {"gone.glb", "no such file"}},
        {"init --set grass.qualty=1", {"--set", "grass.qualty"}},
    };
    for (const auto& [arguments, said] : cases) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.code, 2) << arguments;
        EXPECT_EQ(outcome.out, "") << arguments;
        EXPECT_TRUE(says(outcome.log, said)) << arguments;
        EXPECT_EQ(std::count(outcome.log.begin(), outcome.log.end(), '\n'), 1) << outcome.log;
    }
    EXPECT_EQ(folder.names(), names);
}

}  // namespace
}  // namespace sward::test
