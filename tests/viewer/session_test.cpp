// What the user does in the window, and the pictures that it makes.
#include <algorithm>
#include <cmath>

#include "scene/pictures.hpp"
#include "tools/overlays.hpp"
#include "viewer/viewer_test.hpp"
#include "world/open.hpp"

namespace sward::viewer {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();
const Camera from_above{{0, 6, 6}, 0, -45};
const Input click{.cursor = Cursor{}, .use = {.pressed_at = Cursor{}, .down = true, .released = true}};

/// Tall blades of a colour that nothing else has.
std::string marked_meadow(const std::string& density) {
    return replaced(meadow_text, "density = 4", "density = " + density) +
           "[types.varieties.look]\nwidth = 0.08\nroot_colour = [1, 0, 1]\ntip_colour = [1, 0, 1]\ndryness = 0\n";
}

class SculptPictures : public SessionTest {
protected:
    static constexpr int dabs = 5;

    /// A brush that crosses the corner of four chunks, a dab to a revision.
    void dab_at(Editor& editor, int index) { must(editor.apply({.radius = 5}, {index - 2.0, 0}, 0.25)); }

    Picture still() { return must(stage->renderer().capture(stage->frame(camera, picture_size, 0))); }

    /// Of each revision, with all the time that it needs. The sculpt is then undone.
    std::vector<Picture> settled_pictures(Editor& editor) {
        std::vector<Picture> pictures{still()};
        for (int i = 0; i < dabs; ++i) {
            dab_at(editor, i);
            settle();
            pictures.push_back(still());
        }
        must(editor.undo());
        settle();
        return pictures;
    }

    /// The revision that a picture shows, or -1 if it is a mixture.
    static int revision_in(const Picture& picture, const std::vector<Picture>& revisions) {
        for (std::size_t i = 0; i < revisions.size(); ++i) {
            if (count_changes(picture, revisions[i]) == 0) return static_cast<int>(i);
        }
        return -1;
    }

    /// The revision of each frame, with a dab before each of the first ones.
    std::vector<int> sculpt(const ViewerSettings& settings, int frames, const std::function<void(int)>& before_tick) {
        start(marked_meadow("4"), camera, settings);
        Editor editor(stage->world());
        revisions = settled_pictures(editor);
        std::vector<int> shown;
        for (int frame = 0; frame < frames; ++frame) {
            if (frame < dabs) dab_at(editor, frame);
            before_tick(frame);
            must(stage->tick());
            shown.push_back(revision_in(still(), revisions));
        }
        return shown;
    }

    const Camera camera{{0, 3, 10}, 0, -12};
    std::vector<Picture> revisions;
};

TEST_F(SculptPictures, EveryFrameShowsGroundAndGrassOfOneRevisionOnTime) {
    ViewerSettings settings = test_settings();
    settings.grass.edit_budget_ms = no_limit;
    settings.render.gpu_scatter = true;
    executor = must(make_thread_pool());
    EXPECT_EQ(sculpt(settings, dabs + 2, [](int) {}), (std::vector{0, 1, 2, 3, 4, 5, 5}));

    // The comparison has to see each half by itself: first the grass, and then ground that is one revision behind it.
    EXPECT_GT(count_pixels(revisions.back(), is_marker), 200);
    Ground behind = stage->world().ground();
    dab(behind, {.kind = BrushKind::lower, .radius = 5}, {dabs - 3.0, 0}, 0.25);
    const ShownGround late(std::make_shared<const Ground>(behind));
    stage->renderer().set_ground(&late);
    EXPECT_EQ(revision_in(still(), revisions), -1);
    stage->renderer().set_ground(nullptr);
}

TEST_F(SculptPictures, WhenWorkersFallBehindTheGroundWaitsWithTheGrass) {
    ViewerSettings settings = test_settings();
    settings.grass.edit_budget_ms = 0;
    const auto slow = std::make_shared<SteppedExecutor>();
    executor = slow;
    const std::vector<int> shown = sculpt(settings, 12, [&slow](int frame) {
        if (frame % 4 == 3) slow->drain();
    });
    EXPECT_EQ(std::count(shown.begin(), shown.end(), -1), 0) << testing::PrintToString(shown);
    EXPECT_TRUE(std::is_sorted(shown.begin(), shown.end())) << testing::PrintToString(shown);
    EXPECT_EQ(shown[2], 0) << "the grass was meant to be late";
    EXPECT_EQ(shown.back(), dabs);
}

class Trampling : public SessionTest {
protected:
    /// From straight over the origin, with none of the balls in it. Time moves on only with `step`.
    Picture overhead() {
        Frame frame = session->frame(picture_size);
        frame.camera = {{0, 5, 0}, 0, -89.9};
        frame.spheres = {};
        return must(stage->renderer().capture(frame));
    }

    /// At this moment, with grass that gives way to tramplers by this much.
    Picture overhead_with(float trample) {
        io::WorldDescription description = session->world().description();
        description.appearances[0].look.trample = trample;
        session->replant(description);
        session->tick();
        return overhead();
    }

    /// How many pixels trampling changes in the middle third of the columns, and how many outside it.
    std::pair<int, int> trampled_pixels() {
        const Picture before = overhead_with(0);
        const Picture after = overhead_with(1);
        Picture middle_only = before;
        const int width = before.size.width;
        for (std::size_t i = 0; i < before.pixels.size(); ++i) {
            const int column = static_cast<int>(i / 3) % width;
            if (column >= width / 3 && column < 2 * width / 3) middle_only.pixels[i] = after.pixels[i];
        }
        return {count_changes(before, middle_only), count_changes(middle_only, after)};
    }

    /// Whatever `go` does has to pass over the origin along -z, and be out of sight after `frames`.
    void expect_a_trail_that_recovers(const Input& first, const Input& rest, int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            step(frame == 0 ? first : rest);
            const Frame drawn = session->frame(picture_size);
            must(stage->grass().update({drawn.time, drawn.camera.position, drawn.wind, drawn.tramplers}));
        }
        const auto [on_the_line, beside_it] = trampled_pixels();
        EXPECT_GT(on_the_line, 300);
        EXPECT_LT(beside_it, on_the_line / 10);

        session->handle({}, 2.0 * session->settings().render.trample_recovery);
        EXPECT_EQ(trampled_pixels().first, 0);
    }

    static std::string meadow() { return replaced(marked_meadow("30"), "[22, 24]", "[14, 15]"); }
};

TEST_F(Trampling, WalkingLeavesATrail) {
    start(meadow(), {{0, eye_height, 5}});
    expect_a_trail_that_recovers({.actions = {Action::toggle_walk}}, {.forward = 1, .fast = true}, 13);
}

TEST_F(Trampling, AThrownBallLeavesATrail) {
    start(meadow(), {{0, 1, 7}, 0, -15});
    expect_a_trail_that_recovers({.actions = {Action::throw_ball}}, {}, 25);
    EXPECT_LT(session->balls().at(0).position().z, -4);
}

TEST_F(SessionTest, TheScopeStreamsGroundAndGrassFurtherOnlyWhereItPoints) {
    const std::string far_reaching = replaced(landscape_text, "cull = [22, 24]", "cull = [70, 80]");
    start(replaced(far_reaching, "suppressed_by", "# suppressed_by"), {{0, 40, 0}, 90});
    const auto grass_at = [this](Vec2d point) {
        const std::vector<CellStatus> cells = must(session->world().system().cells());
        return std::ranges::any_of(
            cells, [&](const CellStatus& cell) { return cell.state == CellState::shown && cell.rect.contains(point); });
    };
    const std::uint64_t chunks = session->world().system().stats().chunks;
    EXPECT_FALSE(grass_at({290, 1}));

    press(Action::toggle_scope);
    settle();
    EXPECT_NEAR(session->frame(picture_size).camera.fov, 14.83, 0.01);
    EXPECT_TRUE(grass_at({290, 1}));
    EXPECT_FALSE(grass_at({-290, 1}));
    EXPECT_FALSE(grass_at({200, 200}));
    EXPECT_LT(session->world().system().stats().chunks, 3 * chunks);

    for (int i = 0; i < 52; ++i) step({.turn = 1});
    settle();
    EXPECT_TRUE(grass_at({1, 290}));
    EXPECT_FALSE(grass_at({290, 1}));

    press(Action::toggle_scope);
    settle();
    EXPECT_FALSE(grass_at({1, 290}));
    EXPECT_LT(session->world().system().stats().chunks, 2 * chunks);
}

TEST_F(SessionTest, EachNamedLookGivesAnotherPicture) {
    start(meadow_text, {{0, 2, 0}});
    const Daylight first = session->settings().draw.look;
    std::vector<Picture> pictures;
    for (const char* name : daylight_names()) {
        const Picture next = picture();
        for (const Picture& other : pictures) EXPECT_GT(count_changes(next, other), 1000) << name;
        pictures.push_back(next);
        press(Action::next_look);
    }
    EXPECT_EQ(session->settings().draw.look, first);
}

TEST_F(SessionTest, AChangeOfLightIsUndoneAndSavedWithTheWorld) {
    start(meadow_text, {{0, 2, 0}});
    ViewerSettings settings = session->settings();
    settings.draw.sun_elevation = 4;
    session->set_settings(settings);
    step();
    EXPECT_TRUE(session->document().editor().unsaved());
    press(Action::undo);
    EXPECT_FALSE(session->settings().draw.free_sun);
    press(Action::redo);
    EXPECT_EQ(session->settings().draw.sun_elevation, 4);
    press(Action::save);
    const io::Light saved = must(open_world_or_default(session->document().source())).description.light;
    EXPECT_EQ(saved.sun_elevation, 4);
    EXPECT_EQ(saved.haze, settings.draw.haze);
}

TEST_F(SessionTest, EachToolWorksOnTheGroundUnderTheCursor) {
    start(meadow_text, from_above);
    const auto use = [this](Tool tool) {
        step({.tool = tool});
        for (int i = 0; i < 5; ++i) step(click);
        return probe(session->world().description(), session->world().ground(), {}).at(0).refusal;
    };
    EXPECT_EQ(use(Tool::look), std::nullopt);
    EXPECT_EQ(use(Tool::probe), std::nullopt);
    EXPECT_NEAR(session->probe_target().at(0).per_square_metre, 4, 0.1);
    EXPECT_FALSE(session->document().editor().unsaved());

    EXPECT_EQ(use(Tool::erase), Refusal::density);
    EXPECT_EQ(use(Tool::paint), std::nullopt);
    EXPECT_EQ(use(Tool::cut_hole), Refusal::no_surface);
    EXPECT_EQ(use(Tool::fill_hole), std::nullopt);
    EXPECT_EQ(use(Tool::exclude), Refusal::excluded);
    press(Action::remove);
    EXPECT_EQ(use(Tool::lower), std::nullopt);
    const double lowered = session->world().ground().height_at({0, -0.5});
    EXPECT_LT(lowered, -0.5);
    use(Tool::smooth);
    const double smoothed = session->world().ground().height_at({0, -0.5});
    EXPECT_GT(smoothed, lowered);
    use(Tool::raise);
    EXPECT_GT(session->world().ground().height_at({0, -0.5}), smoothed + 0.5);
}

TEST_F(SessionTest, ADragWithinOneSlowFrameStartsWhereTheButtonWentDown) {
    start(meadow_text, from_above);
    step({.cursor = Cursor{0.5, 0}, .use = click.use, .tool = Tool::exclude});
    const auto circle = std::get<Circle>(session->world().description().exclusions.at(0).shape);
    EXPECT_NEAR(circle.centre.x, 0, 0.01);
    EXPECT_NEAR(circle.radius, 0.5 * std::tan(to_radians(55) / 2) * std::hypot(6, 6), 0.01);
}

TEST_F(SessionTest, OverlaysOutlineEveryWantedCellAndRingEachView) {
    start(meadow_text, {{0, 0.25, 0}});
    EXPECT_TRUE(session->frame(picture_size).lines.empty());
    press(Action::toggle_cells);
    const std::size_t cells = watched_cells(*session).size();
    EXPECT_EQ(cells, session->world().system().stats().cells_wanted);
    EXPECT_GE(session->frame(picture_size).lines.size(), 4 * cells);

    session->place_second_view({-48, 48});
    settle();
    EXPECT_GT(watched_cells(*session).size(), cells);
    const std::vector<Band> bands = bands_of(*session);
    ASSERT_EQ(bands.size(), 6U);
    EXPECT_NEAR(bands[1].circle.radius, 24 * 1.15, 0.01);
    EXPECT_NEAR(bands[2].circle.radius, 24 * 1.3, 0.01);
    EXPECT_EQ(bands[3].circle.centre, (Vec2d{-48, 48}));

    press(Action::swap_views);
    EXPECT_EQ(plan_of(session->camera().position), (Vec2d{-48, 48}));
    press(Action::toggle_second_view);
    EXPECT_EQ(session->world().views().size(), 1U);
}

TEST_F(SessionTest, ARefusedSettingIsShownAndTheOldOnesStay) {
    start(meadow_text, from_above);
    ViewerSettings settings = session->settings();
    settings.grass.discard_band = 1.01;
    settings.view.fov = 90;
    session->set_settings(settings);
    EXPECT_TRUE(contains(session->notices().at(0).text, "discard_band"));
    EXPECT_EQ(session->settings().view.fov, ViewSettings{}.fov);
    EXPECT_EQ(session->world().system().settings(), Settings{});
}

TEST_F(SessionTest, ClosingSavesFirstAndStaysOpenIfItCannot) {
    start(meadow_text, from_above);
    step({.tool = Tool::raise});
    step(click);
    session->toolbox().save_path = (folder.path() / "flat.png" / "inside.toml").string();
    press(Action::quit);
    EXPECT_EQ(session->question(), Question::close);
    press(Action::confirm);
    EXPECT_FALSE(session->finished());
    EXPECT_TRUE(contains(session->notices().at(0).text, "inside.toml"));

    session->toolbox().save_path = folder.write("other.toml", "# someone else's\n").string();
    press(Action::quit);
    press(Action::confirm);
    EXPECT_EQ(session->question(), Question::replace);
    EXPECT_EQ(folder.read("other.toml"), "# someone else's\n");
    press(Action::confirm);
    EXPECT_TRUE(session->finished());
    EXPECT_NE(digest_on_disk(folder.path() / "other.toml"), digest_on_disk(folder.path() / "meadow.toml"));
}

TEST_F(SessionTest, NothingIsEditedWhileAQuestionIsOpen) {
    start(meadow_text, from_above);
    step({.tool = Tool::raise});
    step(click);
    const io::TerrainEdits edits = session->world().ground().edits;
    press(Action::revert);
    ASSERT_EQ(session->question(), Question::revert);
    step(click);
    press(Action::undo);
    EXPECT_TRUE(session->world().ground().edits == edits);
    press(Action::confirm);
    EXPECT_TRUE(session->world().ground().edits.heights.empty());
    settle();
    picture();
    EXPECT_GT(stage->renderer().stats().grass.drawn, 0U);
}

}  // namespace
}  // namespace sward::viewer
