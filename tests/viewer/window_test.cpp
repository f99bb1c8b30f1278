// The real window, under Xvfb, with keys and clicks from xdotool. Every wait is for something that `--report` says.
#include <chrono>
#include <csignal>
#include <nlohmann/json.hpp>

#include "viewer/process.hpp"
#include "viewer/viewer_test.hpp"

namespace sward::viewer {
namespace {

using Report = nlohmann::json;

class RealWindow : public testing::Test {
protected:
    /// Returns the first frame with all its grass.
    Report open(std::vector<std::string> arguments) {
        // With no window manager the window is in the screen's corner, and keys go to where the pointer is.
        point_at(160, 120);
        arguments.insert(arguments.begin(), {SWARD_PROGRAM, "view", "--report", "--size", "320x240"});
        viewer.emplace(Launch{std::move(arguments), folder.path(), display.name()});
        return wait_until_settled();
    }

    /// The first frame from now on for which it holds.
    Report wait_for(const std::string& what, const std::function<bool(const Report&)>& holds) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
        std::string last;
        while (std::chrono::steady_clock::now() < deadline) {
            const std::optional<std::string> line = viewer->read_line();
            if (!line) break;
            last = *line;
            if (Report report = Report::parse(last); holds(report)) return report;
        }
        throw std::runtime_error("never saw " + what + "\nlast report: " + last + "\nlog:\n" + viewer->log());
    }

    Report wait_for(const std::string& key, const Report& value) {
        return wait_for(key + " " + value.dump(), [&](const Report& report) { return report.at(key) == value; });
    }

    Report wait_until_settled() { return wait_for("settled", Report(true)); }

    /// Returns the first frame that has had all the input so far. A key that chooses a tool marks the place.
    Report catch_up(Tool tool) {
        key(std::to_string(static_cast<int>(tool)));
        return wait_for("tool", Report(static_cast<int>(tool)));
    }

    void key(const std::string& name) const { display.xdotool({"key", name}); }
    void point_at(int x, int y) const { display.xdotool({"mousemove", std::to_string(x), std::to_string(y)}); }

    /// Paints until the grass has changed. Returns a frame that shows all of the stroke.
    Report paint() {
        const Report before = catch_up(Tool::erase);
        display.xdotool({"mousedown", "1"});
        wait_for("less grass", [&](const Report& report) { return report.at("resident") < before.at("resident"); });
        display.xdotool({"mouseup", "1"});
        catch_up(Tool::look);
        return wait_until_settled();
    }

    void expect_a_clean_exit() {
        const Outcome outcome = viewer->finish();
        EXPECT_EQ(outcome.status, 0) << outcome.log;
    }

    Report scatter(const std::string& world) const {
        const Outcome outcome = run_sward(folder.path(), {"scatter", world, "--region", "-16,-16,16,16", "--digest"});
        EXPECT_EQ(outcome.status, 0) << outcome.log;
        return Report::parse(outcome.out);
    }

    static double camera(const Report& report, std::size_t index) { return report.at("camera").at(index); }

    const std::vector<std::string> over_the_meadow{"meadow.toml", "--camera", "0,5,5,0,-45", "--set", "view.panels=0"};
    test::Folder folder;
    const std::filesystem::path meadow = write_world(folder);
    VirtualDisplay display;
    std::optional<Process> viewer;
};

TEST_F(RealWindow, KeysFlyTheCameraAndNewGrassArrives) {
    const Report start = open({"--set", "view.fly_speed=60"});
    EXPECT_TRUE(contains(viewer->log(), "is a software renderer"));
    EXPECT_GT(start.at("resident"), 1000);

    display.xdotool({"keydown", "w"});
    wait_for("200 m of flight", [&](const Report& report) {
        return std::hypot(camera(report, 0) - camera(start, 0), camera(report, 2) - camera(start, 2)) > 200;
    });
    display.xdotool({"keyup", "w", "key", "f"});
    catch_up(Tool::probe);
    const Report arrived = wait_until_settled();
    const double yaw = to_radians(camera(start, 3));
    const double ahead = (camera(arrived, 0) - camera(start, 0)) * std::sin(yaw) -
                         (camera(arrived, 2) - camera(start, 2)) * std::cos(yaw);
    EXPECT_GT(ahead, 199);
    // No grass reaches 200 m at this quality, so all that is here is new.
    EXPECT_GT(arrived.at("builds"), start.at("builds"));
    EXPECT_GT(arrived.at("resident"), 0);

    key("Home");
    wait_for("the start's grass drawn again", [&](const Report& report) {
        return camera(report, 0) == camera(start, 0) && report.at("settled") == true && report.at("drawn") > 100;
    });
    key("ctrl+q");
    expect_a_clean_exit();
}

TEST_F(RealWindow, TheMouseLooksAroundAndWalkingKeepsToTheGround) {
    open(over_the_meadow);
    display.xdotool({"mousedown", "3"});
    // The pointer is grabbed in the frame that sees the press, and motion counts from the next.
    catch_up(Tool::probe);
    display.xdotool({"mousemove_relative", "100", "0"});
    wait_for("a turn to the right", [](const Report& report) { return camera(report, 3) > 10; });
    display.xdotool({"mouseup", "3", "key", "f", "key", "b"});
    const Report walking = catch_up(Tool::look);
    EXPECT_NEAR(camera(walking, 1), eye_height, 1e-6);
    EXPECT_EQ(walking.at("balls"), 1);

    key("d");
    const Report stepped = catch_up(Tool::probe);
    EXPECT_GT(camera(stepped, 0), camera(walking, 0)) << "a tap that is shorter than a frame still counts";
}

TEST_F(RealWindow, OnColemakAKeyThatFliesUpDoesNotAlsoWalk) {
    // The first key from xdotool makes the server take that keyboard's layout, so it has to come first.
    key("Shift_L");
    ASSERT_EQ(
        Process({.command = {"setxkbmap", "us", "-variant", "colemak"}, .display = display.name()}).finish().status, 0);
    open(over_the_meadow);
    key("f");
    EXPECT_GT(camera(catch_up(Tool::probe), 1), 5);
    key("t");
    EXPECT_NEAR(camera(catch_up(Tool::look), 1), eye_height, 1e-6);
}

TEST_F(RealWindow, PaintIsSavedAndReopensToTheSameDigest) {
    const Report unpainted = scatter("meadow.toml");
    const Report start = open(over_the_meadow);
    const Report painted = paint();
    EXPECT_EQ(painted.at("unsaved"), true);
    EXPECT_NE(painted.at("digest"), start.at("digest"));
    key("ctrl+s");
    wait_for("unsaved", Report(false));
    key("ctrl+q");
    expect_a_clean_exit();

    const Report reopened = open(over_the_meadow);
    EXPECT_EQ(reopened.at("digest"), painted.at("digest"));
    EXPECT_EQ(reopened.at("resident"), painted.at("resident"));
    const Report saved = scatter("meadow.toml");
    EXPECT_EQ(saved.at("digest"), painted.at("digest"));
    EXPECT_EQ(unpainted.at("digest"), start.at("digest"));
}

TEST_F(RealWindow, ClosingWithUnsavedEditsAsksFirst) {
    open(over_the_meadow);
    paint();
    viewer->signal(SIGINT);
    wait_for("question", Report("close"));
    key("Escape");
    EXPECT_EQ(wait_for("question", Report("")).at("unsaved"), true);

    key("ctrl+q");
    wait_for("question", Report("close"));
    key("Delete");
    expect_a_clean_exit();
    EXPECT_EQ(folder.read("meadow.toml"), meadow_text);
}

TEST_F(RealWindow, AClickOnThePanelNeverReachesTheGround) {
    open({"meadow.toml", "--camera", "0,5,5,0,-45"});
    // On the first button of the first row of tools, Look. The brush would cut a hole there.
    point_at(95, 72);
    catch_up(Tool::cut_hole);
    display.xdotool({"click", "1"});
    EXPECT_EQ(wait_for("tool", Report(0)).at("unsaved"), false);
}

TEST_F(RealWindow, AFileThatChangesIsReloadedUnlessItIsBad) {
    const Report start = open(over_the_meadow);
    rewrite(meadow, replaced(meadow_text, "density = 4", "density = -4"));
    const Report refused = wait_for("the error", [](const Report& report) {
        return report.at("problem").get<std::string>().find("density") != std::string::npos;
    });
    EXPECT_EQ(refused.at("resident"), start.at("resident"));

    rewrite(meadow, replaced(meadow_text, "density = 4", "density = 16"));
    const Report mended = wait_for("four times the grass", [&](const Report& report) {
        return report.at("resident") > 3.9 * start.at("resident").get<double>();
    });
    EXPECT_EQ(mended.at("problem"), "");
}

TEST_F(RealWindow, BadInputIsRefusedWithOneMessageOnADisplayToo) {
    for (const char* argument : {"missing.toml", "--set=view.fov=0"}) {
        const Outcome outcome = run_sward(folder.path(), {"view", argument}, display.name());
        EXPECT_EQ(outcome.status, 2);
        EXPECT_EQ(std::count(outcome.log.begin(), outcome.log.end(), '\n'), 1) << outcome.log;
    }
}

}  // namespace
}  // namespace sward::viewer
