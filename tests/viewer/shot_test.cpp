// Cameras, the path through them, and the strokes that a shot makes.
#include <cmath>

#include "scene/pictures.hpp"
#include "viewer/viewer_test.hpp"
#include "world/open.hpp"
#include "world/timed_strokes.hpp"

namespace sward::viewer {
namespace {

class PathThroughCameras : public OpenWorldTest {
protected:
    static constexpr int steps = 400;

    void SetUp() override { open(write_world(folder)); }

    std::vector<Viewpoint> fly(const std::vector<Viewpoint>& stops) const {
        const CameraPath path(stops, world->ground());
        std::vector<Viewpoint> flight;
        for (int i = 0; i <= steps; ++i) flight.push_back(path.at(1.0 * i / steps, world->ground()));
        return flight;
    }

    /// The greatest change of velocity from one step to the next, as a share of the greatest speed.
    static double worst_jolt(const std::vector<Viewpoint>& flight) {
        double jolt = 0;
        double speed = 0;
        for (std::size_t i = 2; i < flight.size(); ++i) {
            const Vec3d& a = flight[i - 2].camera.position;
            const Vec3d& b = flight[i - 1].camera.position;
            const Vec3d& c = flight[i].camera.position;
            jolt = std::max(jolt, std::hypot(a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y, a.z - 2 * b.z + c.z));
            speed = std::max(speed, std::hypot(c.x - b.x, c.y - b.y, c.z - b.z));
        }
        return jolt / speed;
    }
};

TEST_F(PathThroughCameras, PassesEachWithItsLensAndWithoutAJolt) {
    const std::vector<Viewpoint> stops{{{{0, 1, 0}, 10, -5}, 55},
                                       {{{20, 0.2, 0}, 80, 20}, 30},
                                       {{{20, 30, 20}, 120, -90}, 70},
                                       {{{19, 30, 22}, 0, -80}, 70}};
    const CameraPath path(stops, world->ground());
    for (std::size_t i = 0; i < stops.size(); ++i) {
        const auto [camera, fov] = path.at(path.share_at(i), world->ground());
        const auto [x, y, z] = stops[i].camera.position;
        EXPECT_LT(std::hypot(camera.position.x - x, camera.position.y - y, camera.position.z - z), 1e-9);
        EXPECT_NEAR(camera.yaw, stops[i].camera.yaw, 1e-9);
        EXPECT_NEAR(camera.pitch, stops[i].camera.pitch, 1e-9);
        EXPECT_NEAR(fov, stops[i].fov, 1e-9);
    }
    const std::vector<Viewpoint> flight = fly(stops);
    EXPECT_LT(worst_jolt(flight), 0.05);
    for (const Viewpoint& view : flight) {
        EXPECT_GE(view.camera.position.y, 0.2 - 1e-9);
        EXPECT_GE(view.camera.pitch, -90 - 1e-9);
    }
}

TEST_F(PathThroughCameras, TurnsTheShortWayRound) {
    for (const auto& [from, to] : {std::pair{350.0, 10.0}, {-170.0, 170.0}, {10.0, -370.0}}) {
        const std::vector<Viewpoint> flight = fly({{{{0, 2, 0}, from}}, {{{0, 2, 0}, to}}});
        double turned = 0;
        for (std::size_t i = 1; i < flight.size(); ++i)
            turned += std::abs(std::remainder(flight[i].camera.yaw - flight[i - 1].camera.yaw, 360));
        EXPECT_NEAR(turned, 20, 1e-6);
    }
}

TEST_F(PathThroughCameras, RisesSmoothlyOverAHillBetweenThem) {
    stroke({.radius = 10, .strength = 1}, {3, 0}, 0.8);
    ASSERT_NEAR(world->height_at({3, 0}), 8, 0.01);
    const std::vector<Viewpoint> flight = fly({{{{-20, 1, 0}}}, {{{20, 1, 0}}}});
    for (const auto& [camera, fov] : flight)
        EXPECT_GT(camera.position.y, world->height_at(plan_of(camera.position)) + 0.59);
    EXPECT_NEAR(flight.front().camera.position.y, 1, 1e-9);
    EXPECT_NEAR(flight.back().camera.position.y, 1, 1e-9);
    EXPECT_LT(worst_jolt(flight), 0.1);
}

TEST_F(PathThroughCameras, RidesOnGroundThatRisesUnderIt) {
    const CameraPath path(std::vector<Viewpoint>{{{{0, 1, 0}}}}, world->ground());
    stroke({.radius = 10, .strength = 1}, {}, 0.5);
    EXPECT_NEAR(path.at(0.5, world->ground()).camera.position.y, 5.6, 0.01);
}

TEST_F(PathThroughCameras, RestsAtOneThatIsGivenTwice) {
    const std::vector<Viewpoint> stops{{{{0, 2, 0}}}, {{{9, 2, 0}}}, {{{9, 2, 0}}}, {{{9, 2, 9}}}};
    const CameraPath path(stops, world->ground());
    EXPECT_EQ(path.at(0.51 * path.share_at(1) + 0.49 * path.share_at(2), world->ground()).camera.position,
              (Vec3d{9, 2, 0}));
}

class TimedStrokes : public OpenWorldTest {
protected:
    void play(const std::string& table, int fps, double until) {
        open(write_world(folder, meadow_text + "[[strokes]]\n" + table));
        for (int frame = 0; frame <= until * fps; ++frame)
            must(play_strokes(*world, editor(), (frame - 1.0) / fps, 1.0 * frame / fps));
        settle();
    }
};

TEST_F(TimedStrokes, ACutReachesEachPlaceOnTimeAndTurnsItsCorners) {
    const std::string cut =
        "tool = 'cut'\npoints = [[0, 0], [6, 0], [6, 6]]\ntime = [1, 3]\nradius = 1\nheight = 0.05\n";
    const auto is_cut = [this](Vec2d point) { return world->canopy_height_at(point).value() < 0.06; };
    play(cut, 2, 0.5);
    EXPECT_FALSE(is_cut({0, 0}));
    play(cut, 2, 1.5);
    EXPECT_TRUE(is_cut({0, 0}) && is_cut({3, 0}));
    EXPECT_FALSE(is_cut({5, 0}));
    play(replaced(cut, "[1, 3]", "[0, 0]"), 2, 0);
    EXPECT_TRUE(is_cut({1, 0}) && is_cut({6, 0}) && is_cut({6, 6}));
    EXPECT_FALSE(is_cut({3, 3}));
}

TEST_F(TimedStrokes, SculptingIsTheSameAtAnyFrameRate) {
    for (const int fps : {1, 7, 60}) {
        play("tool = 'lower'\npoints = [[0, 0]]\ntime = [0.2, 1.7]\nradius = 4\nstrength = 0.25\n", fps, 2);
        EXPECT_NEAR(world->height_at({}), -0.25 * 4 * 1.5, 1e-4);
        // The brush's profile has a mean of a half, and takes 0.8 s to pass.
        play("tool = 'raise'\npoints = [[-10, 0], [10, 0]]\ntime = [0, 2]\nradius = 4\nstrength = 0.5\n", fps, 2);
        EXPECT_NEAR(world->height_at({1, 0}), 0.5 * 4 * 0.4, 0.01);
    }
}

TEST_F(TimedStrokes, OneThatIsLateNarrowedOrOffTheTerrainIsNamed) {
    const io::World small = must(open_world_or_default(write_world(folder, meadow_text)));
    const auto flaws = [&](const io::TimedStroke& stroke) { return flaws_of(stroke, small.terrain, 2, 0.5); };
    EXPECT_TRUE(flaws({.points = {{-900, 4}, {900, 4}}, .time = {0, 2.5}, .radius = 2}).empty());
    EXPECT_TRUE(contains(flaws({.points = {{4, 4}}, .time = {2.2, 2.3}, .radius = 2}).at(0), "after the shot's last"));
    EXPECT_TRUE(contains(flaws({.points = {{4, 4}}, .time = {0, 1}, .radius = 500}).at(0), "radius of 128 m"));
    EXPECT_TRUE(contains(flaws({.points = {{900, 4}}, .time = {0, 1}, .radius = 2}).at(0), "off the terrain"));
}

using NamedCameras = SessionTest;

TEST_F(NamedCameras, TheFirstStepGoesToTheFirstOrTheLast) {
    std::string text = meadow_text;
    for (const std::string x : {"1", "2", "3"})
        text.append("[[cameras]]\nname = '").append(x).append("'\nposition = [").append(x).append(", 2, 0]\n");
    start(text, {{0, 9, 9}});
    press(Action::next_camera);
    EXPECT_EQ(session->camera().position.x, 1);
    session->toolbox().camera.reset();
    press(Action::previous_camera);
    EXPECT_EQ(session->camera().position.x, 3);
}

TEST_F(NamedCameras, AreAddedVisitedSavedAndUndone) {
    const Camera low{{1, 0.1, 2}, 30, -10};
    start(meadow_text, low);
    press(Action::add_camera);
    ViewerSettings narrow = session->settings();
    narrow.view.fov = 20;
    session->set_settings(narrow);
    for (int i = 0; i < 12; ++i) step({.up = 1});
    const double high = session->camera().position.y;
    press(Action::add_camera);
    EXPECT_TRUE(session->document().editor().unsaved());

    press(Action::next_camera);
    EXPECT_EQ(session->camera().position, low.position) << "though it is lower than flight goes";
    EXPECT_EQ(session->settings().view.fov, 55);
    press(Action::save);
    const io::Shot saved = must(open_world_or_default(folder.path() / "meadow.toml")).description.shot;
    ASSERT_EQ(saved.cameras.size(), 2U);
    EXPECT_EQ(saved.cameras[0], (io::NamedCamera{"camera-1", low.position, true, 30, -10, 55}));
    EXPECT_NEAR(saved.cameras[1].position.y, high, 1e-3);
    EXPECT_FALSE(saved.cameras[1].above_ground);
    EXPECT_EQ(saved.cameras[1].fov, 20);

    const DrawSettings before = session->settings().draw;
    press(Action::undo);
    EXPECT_EQ(session->world().description().shot.cameras.size(), 1U);
    EXPECT_EQ(session->settings().draw, before) << "a save is no step, though it wrote this light";
}

TEST_F(NamedCameras, APreviewFliesToTheLastUnlessTheUserMoves) {
    start(
        meadow_text + "[[cameras]]\nname = 'a'\nposition = [0, 2, 0]\n[[cameras]]\nname = 'b'\nposition = [8, 2, 0]\n",
        {{0, 9, 9}});
    session->toolbox().preview_seconds = 1;
    session->toggle_preview();
    for (int i = 0; i < 5; ++i) step();
    EXPECT_NEAR(session->camera().position.x, 4, 1e-6);
    for (int i = 0; i < 6; ++i) step();
    EXPECT_EQ(session->camera().position, (Vec3d{8, 2, 0}));
    EXPECT_FALSE(session->previewing());
    session->toggle_preview();
    step({.turn = 1});
    EXPECT_FALSE(session->previewing());
}

TEST(CameraNames, MustBeFreeAndFitForTheFlag) {
    io::Shot shot{.cameras = {{.name = "gate"}, {.name = "hill"}}};
    for (const std::string& name : {std::string(), std::string("hill"), std::string("a,b"), std::string(256, 'a')})
        EXPECT_FALSE(rename_camera(shot, 0, name)) << name;
    must(rename_camera(shot, 0, "old gate"));
    EXPECT_EQ(must(find_camera(shot, "old gate")), shot.cameras[0]);
}

}  // namespace
}  // namespace sward::viewer
