// The real program, from the outside.
#include <nlohmann/json.hpp>
#include <sstream>

#include "io/fixtures/images.hpp"
#include "viewer/process.hpp"
#include "viewer/viewer_test.hpp"

namespace sward::viewer {
namespace {

class CommandLine : public testing::Test {
protected:
    /// The words of `line` are the arguments.
    Outcome sward(const std::string& line) const {
        std::istringstream words(line);
        return run_sward(folder.path(), {std::istream_iterator<std::string>(words), {}});
    }

    /// Exit status 2, no result, no new file, and one line that has all the parts.
    void expect_refusal(const std::string& line, const std::vector<std::string>& parts) const {
        SCOPED_TRACE("sward " + line);
        const std::vector<std::string> files = folder.names();
        const Outcome outcome = sward(line);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_EQ(outcome.out, "");
        EXPECT_EQ(std::count(outcome.log.begin(), outcome.log.end(), '\n'), 1) << outcome.log;
        for (const std::string& part : parts) EXPECT_TRUE(contains(outcome.log, part));
        EXPECT_EQ(folder.names(), files);
    }

    test::Folder folder;
    const std::filesystem::path meadow = write_world(folder);
    /// Keeps a picture quick on a software renderer.
    const std::string small =
        " --size 64x48 --set render.shadow_size=0 --set render.terrain_detail=0 --set "
        "render.sky_detail=0 --set render.msaa=1 --set render.glow=off";
};

TEST_F(CommandLine, QueryPrintsTheCanopyAndRefusesWhatItCannotRead) {
    const Outcome both = sward("query --canopy 0,0 --sight 0,5000,0,50,5000,0");
    EXPECT_EQ(both.status, 0);
    EXPECT_TRUE(contains(both.out, "{\"height\": 0."));
    EXPECT_FALSE(contains(both.out, "{\"height\": 0.0000"));
    EXPECT_TRUE(contains(both.out, "\"hidden\": 0.0000}"));
    expect_refusal("query", {"--canopy", "--sight"});
    expect_refusal("query --canopy nan,0", {"--canopy", "finite"});
    expect_refusal("query --sight 0,0,0,1", {"--sight", "six"});
}

TEST_F(CommandLine, EveryCommandHasHelpAndTakesSettings) {
    const Outcome overview = sward("--help");
    EXPECT_EQ(overview.status, 0);
    for (const std::string command :
         {"view", "render", "scatter", "export-terrain", "query", "init", "check", "bench", "settings"}) {
        EXPECT_TRUE(contains(overview.out, "  " + command + " "));
        const Outcome help = sward(command + " --help");
        EXPECT_EQ(help.status, 0);
        EXPECT_TRUE(contains(help.out, "--set"));
        EXPECT_EQ(help.log, "");
    }
    EXPECT_TRUE(sward("--version").out.starts_with("sward "));
}

TEST_F(CommandLine, AWrongCommandOrFlagIsNamed) {
    expect_refusal("", {"no command", "--help"});
    expect_refusal("veiw", {"unknown command 'veiw'"});
    expect_refusal("view --sise 640x480", {"unknown flag '--sise'", "sward view --help"});
    expect_refusal("render --output a.png", {"unknown flag '--output'"});
    expect_refusal("view meadow.toml other.toml", {"stray argument 'other.toml'"});
    expect_refusal("render", {"--out"});
    expect_refusal("scatter", {"--region"});
    expect_refusal("view --size", {"--size"});
    expect_refusal("bench nothing", {"nothing", "scatter"});
}

TEST_F(CommandLine, ABadValueIsRefusedWithItsFlagAndTheCause) {
    expect_refusal("view --size 640", {"--size", "WIDTHxHEIGHT"});
    expect_refusal("view --size 0x480", {"--size", "outside 1 to"});
    expect_refusal("view --camera 1,2,3", {"--camera", "five"});
    expect_refusal("view --camera nan,2,3,0,0", {"--camera", "finite"});
    expect_refusal("view --camera 2e6,2,3,0,0", {"--camera", "1,000 km"});
    expect_refusal("view --camera 0,2,3,0,91", {"--camera", "pitch"});
    expect_refusal("view --save-as flat.png", {"--save-as", ".toml"});
    expect_refusal("view --save-as nowhere/a.toml", {"--save-as", "folder"});
    expect_refusal("view meadow.toml --out flat.png", {"--out", "flat.png"});
    expect_refusal("render --out a.png --time=-1", {"--time"});
    expect_refusal("scatter --region 4,0,0,4", {"--region", "empty"});
    expect_refusal("scatter --region 0,0,4,4 --path gpu", {"--path", "reference, simd, gl and vulkan"});
    expect_refusal("scatter --region 0,0,4,4 --threads 0", {"--threads"});
}

TEST_F(CommandLine, ACameraTakesItsHeightFromTheGroundOrItsPlaceFromTheWorld) {
    folder.write("high.toml", replaced(meadow_text, "[0, 10]", "[20, 30]") +
                                  "[[cameras]]\nname = 'gate'\nposition = [1, 2, 3]\nabove_ground = true\nyaw = 40\n");
    const auto camera = [this](const std::string& flag) {
        return nlohmann::json::parse(sward("render high.toml --out a.png --camera " + flag + small).out).at("camera");
    };
    EXPECT_EQ(camera("4,ground+0.5,6,7,8"), nlohmann::json({4, 20.5, 6, 7, 8}));
    EXPECT_EQ(camera("gate"), nlohmann::json({1, 22, 3, 40, 0}));
    expect_refusal("render high.toml --out a.png --camera gaet", {"--camera", "'gaet'", "'gate'"});
    for (const std::string height : {"ground", "ground2", "ground+", "ground+-1", "ground+inf"})
        expect_refusal("render --out a.png --camera 0," + height + ",0,0,0", {"--camera", "ground+METRES"});
}

TEST_F(CommandLine, AShotWritesNumberedPicturesAndWarnsOfOnesThatAreLeftOver) {
    const std::string shot = "render meadow.toml --camera 0,2,0,0,0 --camera 3,2,0,20,0 --out 5%%-%03d.png" + small;
    const Outcome three = sward(shot + " --frames 3 --fps 12.5");
    ASSERT_EQ(three.status, 0) << three.log;
    EXPECT_EQ(folder.names(),
              (std::vector<std::string>{"5%-001.png", "5%-002.png", "5%-003.png", "flat.png", "meadow.toml"}));
    EXPECT_EQ(nlohmann::json::parse(three.out).at("camera"), nlohmann::json({3, 2, 0, 20, 0}));
    EXPECT_TRUE(contains(sward(shot + " --frames 2").log, "5%-003.png is left"));
}

TEST_F(CommandLine, ABadShotIsRefusedBeforeAnythingIsDrawn) {
    const std::string shot = "render meadow.toml --frames 3 --out ";
    expect_refusal(shot + "a.png", {"--out", "a.png", "shot-%04d.png"});
    expect_refusal(shot + "a%%d.png", {"--out", "needs a number"});
    expect_refusal(shot + "%d/a.png", {"--out", "needs a number"});
    expect_refusal(shot + "%d-%d.png", {"--out", "twice"});
    for (const std::string name : {"%s.png", "%d%n.png", "%4d.png", "%099d.png", "%d.png%"})
        expect_refusal(shot + name, {"--out", name, "%09d"});
    expect_refusal(shot + "%d.jpg", {"--out", ".png"});
    expect_refusal(shot + "nowhere/%d.png", {"--out", "folder"});
    expect_refusal(shot + "%d.png --fps 0", {"--fps"});
    expect_refusal(shot + "%d.png --camera 0,1,0,0,0 --camera 0,ground-1,0,0,0",
                   {"--camera number 2", "under the ground"});
    expect_refusal("render --out %d.png --frames 0", {"--frames"});
    expect_refusal("render --out a.png --fps 24", {"--fps", "--frames"});
    expect_refusal("render --out a.png --camera a --camera b", {"--camera", "--frames"});
    folder.write("map3.png", folder.read("flat.png"));
    expect_refusal("render map3.png --frames 3 --out map%d.png", {"map3.png", "won't be overwritten"});
}

TEST_F(CommandLine, ABadSettingIsRefusedByEveryCommand) {
    for (const std::string command :
         {"view", "render --out a.png", "scatter --region 0,0,1,1", "export-terrain --out a", "query --canopy 0,0",
          "settings", "init", "check meadow.toml", "bench scatter"}) {
        expect_refusal(command + " --set grass.qualty=1", {"grass.qualty", "grass.quality"});
    }
    expect_refusal("view --set grass.quality", {"--set", "name=value"});
    expect_refusal("view --set grass.quality=4", {"grass.quality"});
    expect_refusal("view --set grass.cull_scale=nan", {"grass.cull_scale"});
    expect_refusal("view --set grass.discard_band=1.1", {"discard_band", "guard_band"});
    expect_refusal("view --set view.fov=nan", {"view.fov", "10 to 120"});
    expect_refusal("view --set view.walk=maybe", {"view.walk", "true or false"});
    expect_refusal("view --set render.msaa=2.5", {"render.msaa", "whole"});
    expect_refusal("view --set render.look=dusk", {"render.look", "golden-hour"});
}

TEST_F(CommandLine, ABadWorldIsRefusedByEveryCommand) {
    folder.write("negative.toml", replaced(meadow_text, "density = 4", "density = -4"));
    folder.write("nan.toml", replaced(meadow_text, "density = 4", "density = nan"));
    folder.write("misspelt.toml", replaced(meadow_text, "density", "densty"));
    folder.write("lost.toml", replaced(meadow_text, "flat.png", "gone.png"));
    folder.write("cut.png", folder.read("flat.png").substr(0, 50));
    for (const std::string command : {"view ", "render --out a.png ", "scatter --region 0,0,1,1 ",
                                      "export-terrain --out a ", "query --canopy 0,0 ", "check "}) {
        expect_refusal(command + "missing.toml", {"missing.toml"});
        expect_refusal(command + "negative.toml", {"negative.toml", "density", "-4"});
        expect_refusal(command + "nan.toml", {"nan.toml", "density"});
        expect_refusal(command + "misspelt.toml", {"misspelt.toml:19", "densty", "density"});
        expect_refusal(command + "lost.toml", {"gone.png"});
        expect_refusal(command + "cut.png", {"cut.png"});
    }
}

TEST_F(CommandLine, WhatSettingsPrintsIsWhatSetTakes) {
    const Outcome listed = sward(
        "settings --set grass.discard_band=3 --set grass.guard_band=2 --set view.walk=On "
        "--set render.cull=TRUE --set render.haze=+2 --set render.look=Golden-Hour --set grass.edit_budget_ms=inf");
    ASSERT_EQ(listed.status, 0) << listed.log;
    for (const char* line : {"grass.guard_band=2 ", "view.walk=true", "render.look=golden-hour", "render.cull=true"}) {
        EXPECT_TRUE(contains(listed.out, line));
    }
    std::string all = "settings";
    std::istringstream lines(listed.out);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(' ')) all += " --set " + line.substr(0, line.find(' '));
    }
    EXPECT_EQ(sward(all).out, listed.out);
}

TEST_F(CommandLine, ASeasonIsSetByName) {
    const auto height_with = [this](const std::string& flags) {
        return nlohmann::json::parse(sward("query --canopy 0,0" + flags).out).at("height").get<double>();
    };
    const double summer = height_with("");
    EXPECT_EQ(height_with(" --set season.phase=1"), summer);
    const double spring = height_with(" --set season.phase=0");
    EXPECT_GT(spring, 0);
    EXPECT_LT(spring, summer);
    expect_refusal("query --canopy 0,0 --set season.phase=9", {"season.phase", "greatest value, 4"});
}

TEST_F(CommandLine, WithNoDisplayViewWritesAPictureAndSaysWhere) {
    const Outcome outcome = sward("view meadow.toml" + small);
    ASSERT_EQ(outcome.status, 0) << outcome.log;
    EXPECT_TRUE(contains(outcome.log, "no display"));
    EXPECT_TRUE(contains(outcome.log, canonical(folder.path() / "sward.png").string()));
    EXPECT_TRUE(folder.read("sward.png").starts_with("\x89PNG"));
    const auto result = nlohmann::json::parse(outcome.out);
    EXPECT_GT(result.at("drawn"), 50) << "so few pixels get few plants";
    EXPECT_NEAR(result.at("camera").at(1).get<double>(), eye_height, 1e-6);
}

TEST_F(CommandLine, ABareHeightmapIsViewedWithDefaultGrassAndNotes) {
    folder.write("terrain.png",
                 test::png_of(test::grey_pixels(65, 65, [](double x, double y) { return 200 * (x + y); })));
    const Outcome outcome = sward("view terrain.png --out hills.png --set grass.quality=0" + small);
    ASSERT_EQ(outcome.status, 0) << outcome.log;
    EXPECT_TRUE(contains(outcome.log, "default grass"));
    EXPECT_GT(nlohmann::json::parse(outcome.out).at("drawn"), 100);
    EXPECT_FALSE(folder.read("hills.png").empty());
}

}  // namespace
}  // namespace sward::viewer
