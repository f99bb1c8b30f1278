#include "commands/render.hpp"

#include <gtest/gtest.h>
#include <png.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/values.hpp"
#include "io/fixtures/files.hpp"
#include "io/fixtures/images.hpp"
#include "scene/pictures.hpp"
#include "support/must.hpp"

namespace sward::viewer {
namespace {

/// Level ground at a height of 0, 32 m a side, whose blades have the marker's colour.
constexpr const char* marked_lawn = R"(
format = 1
[terrain]
heightmap = "level.png"
height = [0, 10]
origin = [-16, -16]
[[types]]
name = "lawn"
[[types.varieties]]
name = "blades"
density = 16
cull = [50, 60]
[types.varieties.look]
root_colour = [1, 0, 1]
tip_colour = [1, 0, 1]
dryness = 0
)";

class Render : public testing::Test {
protected:
    Render() {
        folder.write("level.png", test::png_of(test::grey_pixels(33, 33, [](double, double) { return 0.0; })));
    }

    Status run() {
        printed.str({});
        std::streambuf* const console = std::cout.rdbuf(printed.rdbuf());
        Status status = run_render(options);
        std::cout.rdbuf(console);
        return status;
    }

    nlohmann::json report() {
        test::must(run());
        return nlohmann::json::parse(printed.str());
    }

    Picture picture() {
        test::must(run());
        return read_picture(options.out);
    }

    /// Returns the frames of a shot, and leaves the options as they were.
    std::vector<Picture> shoot(std::uint32_t frames, double fps) {
        const RenderOptions still = options;
        options.out = folder.path() / "frame-%d.png";
        options.frames = frames;
        options.fps = fps;
        test::must(run());
        options = still;
        std::vector<Picture> pictures;
        for (std::uint32_t number = 1; number <= frames; ++number)
            pictures.push_back(read_picture(folder.path() / ("frame-" + std::to_string(number) + ".png")));
        return pictures;
    }

    void add_to_world(const std::string& tables) { folder.write("lawn.toml", marked_lawn + tables); }

    static Picture read_picture(const std::filesystem::path& file) {
        png_image image{.opaque = nullptr, .version = PNG_IMAGE_VERSION};
        if (png_image_begin_read_from_file(&image, file.c_str()) == 0) throw std::runtime_error(image.message);
        image.format = PNG_FORMAT_RGB;
        Picture read{{static_cast<int>(image.width), static_cast<int>(image.height)},
                     std::vector<std::uint8_t>(std::size_t{3} * image.width * image.height)};
        EXPECT_NE(png_image_finish_read(&image, nullptr, read.pixels.data(), 0, nullptr), 0);
        return read;
    }

    void expect_refusal(const std::string& cause) {
        const std::vector<std::string> files = folder.names();
        const Status status = run();
        ASSERT_FALSE(status) << cause;
        EXPECT_EQ(status.error().kind, ErrorKind::bad_input) << cause;
        EXPECT_NE(status.error().message.find(cause), std::string::npos) << status.error().message;
        EXPECT_EQ(printed.str(), "");
        EXPECT_EQ(folder.names(), files);
    }

    test::Folder folder;
    std::ostringstream printed;
    RenderOptions options{.world = folder.write("lawn.toml", marked_lawn),
                          .settings = {{"render.shadow_size", "0"},
                                       {"render.terrain_detail", "0"},
                                       {"render.msaa", "1"},
                                       // About the detail of a picture at 1080p.
                                       {"render.detail_scale", "18"}},
                          .out = folder.path() / "picture.png",
                          .size = {80, 60}};
};

TEST_F(Render, StartsAtEyeHeightAndCountsWhatIsResidentAndDrawn) {
    const nlohmann::json counts = report();
    EXPECT_NEAR(counts["camera"][1].get<double>(), eye_height, 1e-3);
    EXPECT_NEAR(counts["resident"].get<double>(), 32 * 32 * 16, 300);
    EXPECT_GT(counts["drawn"].get<int>(), 1000);
    EXPECT_LT(counts["drawn"].get<int>(), counts["resident"].get<int>() / 2);
    EXPECT_EQ(folder.names(), (std::vector<std::string>{"lawn.toml", "level.png", "picture.png"}));
}

TEST_F(Render, YawZeroLooksAlongMinusZAndTheSkyIsAtTheTop) {
    options.cameras = {io::NamedCamera{.position = {0, 1.5, 18}}};
    Picture ahead = picture();
    EXPECT_EQ(ahead.size, (FrameSize{80, 60}));
    EXPECT_GT(count_pixels(ahead, is_marker), 800);
    ahead.pixels.resize(ahead.pixels.size() / 2);
    EXPECT_EQ(count_pixels(ahead, is_marker), 0);

    options.cameras = {io::NamedCamera{.position = {0, 1.5, 18}, .yaw = 180}};
    const nlohmann::json behind = report();
    EXPECT_EQ(behind["drawn"].get<int>(), 0);
    EXPECT_GT(behind["resident"].get<int>(), 0);
}

TEST_F(Render, RepeatsItselfOnBothScatterPathsButTimeAndTrailsMoveTheGrass) {
    options.cameras = {io::NamedCamera{.position = {0, 2, 4}, .pitch = -35}};
    const Picture first = picture();
    options.settings.push_back({"render.gpu_scatter", "false"});
    EXPECT_LT(count_changes(first, picture()), 5);
    options.trail = {{-2, 1}, {9, 1}};
    EXPECT_GT(count_changes(first, picture()), 500);
    options.trail = {};
    options.time = 1.5;
    EXPECT_GT(count_changes(first, picture()), 500);
}

TEST_F(Render, EachFrameOfAShotHasAllItsGrassAndTheWindOfItsTime) {
    // The first is too far away for any grass to be resident.
    add_to_world(
        "[[cameras]]\nname = 'far'\nposition = [0, 2, 400]\n"
        "[[cameras]]\nname = 'near'\nposition = [0, 2, 4]\npitch = -35\nfov = 40\n");
    options.time = 1;
    const std::vector<Picture> frames = shoot(2, 2);
    EXPECT_EQ(count_pixels(frames[0], is_marker), 0);
    options.cameras = {"near"};
    EXPECT_GT(count_changes(frames[1], picture()), 500);
    options.time = 1.5;
    EXPECT_LT(count_changes(frames[1], picture()), 5);
    options.settings.push_back({"view.fov", "55"});
    EXPECT_GT(count_changes(frames[1], picture()), 500) << "--set comes before the camera's own lens";
}

TEST_F(Render, AShotCarriesTheTemporalHistoryOn) {
    options.cameras = {io::NamedCamera{.position = {0, 2, 4}, .pitch = -35}};
    add_to_world("[wind]\nstrength = 0\nflutter = 0\n");
    options.settings.push_back({"render.taa", "true"});
    const std::vector<Picture> frames = shoot(3, 1000);
    EXPECT_EQ(count_changes(frames[0], picture()), 0);
    EXPECT_NE(frames[1].pixels, frames[2].pixels) << "the jitter has moved on";
    EXPECT_LT(count_changes(frames[1], frames[2]), 80 * 60 / 4);
}

TEST_F(Render, AShotMakesTheWorldsStrokesAndAStillDoesNot) {
    options.cameras = {io::NamedCamera{.position = {0, 3, 0}, .pitch = -90}};
    add_to_world(
        "[[strokes]]\ntool = 'cut'\npoints = [[0, 0]]\nradius = 9\nheight = 0\ntime = [1, 1]\n"
        "[[strokes]]\ntool = 'raise'\npoints = [[0, 0]]\nradius = 8\nstrength = 1\ntime = [1, 2]\n");
    const std::vector<Picture> frames = shoot(3, 1);
    EXPECT_GT(count_changes(frames[0], frames[1]), 1000);
    EXPECT_NEAR(nlohmann::json::parse(printed.str())["camera"][1].get<double>(), 8 + 0.6 * eye_height, 0.01);
    options.time = 5;
    EXPECT_EQ(report()["camera"][1], 3);
}

TEST_F(Render, RefusesAnOutputThatCannotOrMustNotBeWritten) {
    const std::string heights = folder.read("level.png");
    folder.write("album.png/inside", "");
    for (const auto& [name, cause] : {std::pair{"picture.jpg", "must end in .png"},
                                      {"album.png", "is a folder"},
                                      {"missing/picture.png", "folder doesn't exist"},
                                      {"level.png", "won't be overwritten"}}) {
        options.out = folder.path() / name;
        expect_refusal(cause);
    }
    EXPECT_EQ(folder.read("level.png"), heights);
}

TEST_F(Render, BadInputLeavesAnEarlierPictureAlone) {
    folder.write("picture.png", "earlier");
    options.settings.push_back({"render.look", "dusk"});
    expect_refusal("golden-hour");
    options.settings.pop_back();
    options.world = folder.path() / "absent.toml";
    expect_refusal("absent.toml");
    EXPECT_EQ(folder.read("picture.png"), "earlier");
}

TEST(TrailFlag, TakesPairsOfNumbersAndNothingElse) {
    const std::vector<Vec2d> points = test::must(parse_trail("1,-2,3.5,4"));
    ASSERT_EQ(points.size(), 2U);
    EXPECT_EQ(points[0].z, -2);
    EXPECT_EQ(points[1].x, 3.5);
    for (const char* bad : {"", "1", "1,2,", "1,2,3", "1,nan", "1,,2", "0,2e6"}) EXPECT_FALSE(parse_trail(bad)) << bad;
}

}  // namespace
}  // namespace sward::viewer
