// The brushes that change the condition, and what a world's marks do in the viewer and its commands.
#include <nlohmann/json.hpp>

#include <sward/canopy.hpp>

#include "scene/pictures.hpp"
#include "viewer/process.hpp"
#include "viewer/viewer_test.hpp"

namespace sward::viewer {
namespace {

class MarkBrushes : public OpenWorldTest {
protected:
    void draw(io::MarkKind kind, const std::vector<Vec2d>& points) {
        tool.lift();
        for (const Vec2d point : points) must(tool.draw(*world, editor(), kind, point));
        editor().finish_step();
    }
    std::vector<std::byte> condition() const { return must(world->system().condition().save()); }
    double height_at(Vec2d point) const { return world->canopy_height_at(point).value(); }

    /// Long enough to take several marks.
    static std::vector<Vec2d> wave() {
        std::vector<Vec2d> points(100);
        for (int i = 0; i < 100; ++i) points[i] = {0.3 * i - 15, 2 * std::sin(0.2 * i)};
        return points;
    }

    MarkTool tool;
};

TEST_F(MarkBrushes, AStrokeCutsAllAlongItsWayAndIsOneStep) {
    open(write_world(folder));
    const double whole = height_at({10, 10});
    EXPECT_GT(whole, 0.2);
    tool.cut_height = 0.05;
    draw(io::MarkKind::cut, wave());
    for (const Vec2d point : wave()) EXPECT_NEAR(height_at(point), 0.05, 0.005) << point.x;
    EXPECT_EQ(height_at({10, 10}), whole);
    EXPECT_GT(world->description().condition.marks.size(), 1U);
    must(editor().undo());
    EXPECT_EQ(world->system().condition().stats().tiles, 0U);
    EXPECT_FALSE(editor().unsaved());
}

TEST_F(MarkBrushes, UndoRedoAndASaveGiveTheSameBytes) {
    const std::filesystem::path path =
        write_world(folder, meadow_text + "[[cuts]]\nshape = \"circle\"\ncentre = [0, 0]\nradius = 3\nheight = 0.3\n");
    open(path);
    std::vector<std::vector<std::byte>> steps{condition()};
    for (const io::MarkKind kind : {io::MarkKind::dryness, io::MarkKind::cut, io::MarkKind::tint, io::MarkKind::clear,
                                    io::MarkKind::burn, io::MarkKind::height_scale}) {
        tool.radius *= 0.9;
        draw(kind, wave());
        EXPECT_NE(condition(), steps.back());
        steps.push_back(condition());
    }
    for (std::size_t i = steps.size() - 1; i > 0; --i) {
        must(editor().undo());
        EXPECT_EQ(condition(), steps[i - 1]) << i;
    }
    while (editor().can_redo()) must(editor().redo());
    EXPECT_EQ(condition(), steps.back());
    must(document->save(path));
    open(path);
    EXPECT_EQ(condition(), steps.back());
}

TEST_F(MarkBrushes, UndoLeavesOlderCutsAsFarGrownAsTheyWere) {
    open(write_world(folder, meadow_text + "regrowth = 100\n"));
    draw(io::MarkKind::cut, {{0, 0}});
    must(world->pass_time(50));
    const double half_grown = height_at({});
    draw(io::MarkKind::burn, {{0, 0}});
    EXPECT_LT(height_at({}), half_grown / 2);
    must(editor().undo());
    EXPECT_EQ(height_at({}), half_grown);
}

TEST_F(MarkBrushes, ASaveReopensAsFarGrownAsItWas) {
    const std::filesystem::path path = write_world(folder, meadow_text + "regrowth = 100\n");
    open(path);
    const auto heights = [&] { return std::vector{height_at({0, 0}), height_at({5, 0}), height_at({10, 0})}; };
    must(world->pass_time(7));
    draw(io::MarkKind::cut, {{0, 0}});
    const double fresh = height_at({});
    must(world->pass_time(30));
    draw(io::MarkKind::burn, {{5, 0}});
    must(world->pass_time(10));
    draw(io::MarkKind::cut, {{10, 0}});
    for (int saves = 0; saves < 2; ++saves) {
        must(world->pass_time(12.5));
        const std::vector<double> before = heights();
        EXPECT_GT(before[0], fresh + 0.01);
        must(document->save(path));
        EXPECT_EQ(heights(), before);
        open(path);
        EXPECT_EQ(heights(), before);
    }
    EXPECT_EQ(world->description().condition.marks.at(0).age, 65.0);
}

TEST_F(MarkBrushes, TakingAwayAFilesLastMarkLeavesTheOthersAsOld) {
    const std::string cut = "[[cuts]]\nshape = \"circle\"\nradius = 3\nheight = 0\n";
    open(write_world(
        folder, meadow_text + "regrowth = 100\n" + cut + "centre = [0, 0]\nage = 20\n" + cut + "centre = [10, 0]\n"));
    must(world->pass_time(30));
    const double half_grown = height_at({});
    io::WorldDescription description = world->description();
    description.condition.marks.pop_back();
    must(editor().replant(description));
    EXPECT_EQ(height_at({}), half_grown);
    EXPECT_EQ(world->aged_condition().marks.at(0).age, 50.0);
}

TEST_F(MarkBrushes, AWorldTooLargeToSaveIsWarnedOf) {
    const std::filesystem::path path = write_world(folder);
    open(path);
    draw(io::MarkKind::cut, {{0, 0}});
    EXPECT_FALSE(world->size_warning());
    // Each point takes more than 40 bytes.
    std::vector<Vec2d> points(1000);
    for (int i = 0; i < 1000; ++i) points[i] = {-1e-4 * std::sqrt(i + 2.5), -1e-4 * std::cbrt(i + 2.5)};
    io::WorldDescription description = world->description();
    description.condition.marks.assign(60, {.shape = Polyline{points, 0.1}});
    must(editor().replant(description));
    EXPECT_NE(world->size_warning().value_or("").find("undone"), std::string::npos);
    EXPECT_FALSE(document->save(path));
}

TEST_F(MarkBrushes, CutsFollowTheFileOnDisk) {
    const auto with_cut = [](const std::string& centre) {
        return meadow_text + "[[cuts]]\nshape = \"circle\"\nradius = 3\nheight = 0\ncentre = " + centre + "\n";
    };
    const std::filesystem::path path = write_world(folder, with_cut("[0, 0]"));
    open(path);
    EXPECT_EQ(height_at({}), 0);
    rewrite(path, with_cut("[10, 0]"));
    EXPECT_EQ(follow_files(), Document::Reload::done);
    EXPECT_GT(height_at({}), 0.2);
    EXPECT_EQ(height_at({10, 0}), 0);
}

TEST_F(MarkBrushes, AReloadPaintsNoUnchangedImageAgain) {
    folder.write("dry.r8", std::string(16, 'x'));
    const std::string text = meadow_text + "[[dryness]]\nimage = \"dry.r8\"\nregion = [0, 0, 4, 4]\n";
    const std::filesystem::path path = write_world(folder, text);
    open(path);
    must(world->pass_time(50));
    rewrite(path, text + "# a remark\n");
    EXPECT_EQ(follow_files(), Document::Reload::done);
    EXPECT_EQ(world->system().condition().time(), 50);
}

TEST_F(MarkBrushes, MarksAndRegrowthFollowTheirTypeAndVariety) {
    open(write_world(folder, meadow_text + "regrowth = 100\n"));
    tool.types = {world->description().types[0].name};
    tool.cut_height = 0;
    draw(io::MarkKind::cut, {{0, 0}});
    io::WorldDescription description = world->description();
    must(rename_type(description, 0, "lea"));
    duplicate_variety(description, {});
    must(editor().replant(description));
    EXPECT_EQ(height_at({}), 0);
    EXPECT_EQ(description.condition.variety_regrowth.size(), 2U);

    add_type(description, std::nullopt);
    remove_variety(description, {});
    remove_variety(description, {});
    EXPECT_EQ(description.condition, io::WorldCondition{});
    must(editor().replant(description));
    EXPECT_GT(height_at({}), 0.2);
}

TEST_F(MarkBrushes, ARefusedMarkChangesNothing) {
    open(write_world(folder));
    draw(io::MarkKind::cut, {{0, 0}});
    const std::vector<std::byte> before = condition();
    io::WorldDescription description = world->description();
    description.condition.marks = {{.kind = io::MarkKind::burn, .shape = Circle{}}, {.shape = Circle{}, .amount = -1}};
    EXPECT_FALSE(editor().replant(description));
    EXPECT_EQ(condition(), before);
}

class MarkPictures : public SessionTest {};

TEST_F(MarkPictures, TheBurnBrushBlackensFarGroundUntilItIsUndone) {
    ViewerSettings settings = test_settings();
    settings.draw.grass = false;
    start(replaced(meadow_text, "density = 4", "density = 60"), {{0, 60, 0}, 0, -89}, settings);
    const auto still = [&] {
        return must(stage->renderer().capture(stage->frame({{0, 60, 0}, 0, -89}, picture_size, 0)));
    };
    const Picture green = still();
    session->toolbox().marks.radius = 10;
    step({.cursor = Cursor{}, .use = {.pressed_at = Cursor{}, .down = true, .released = true}, .tool = Tool::burn});
    step();
    // A disc of about 10 pixels' radius.
    EXPECT_NEAR(count_changes(green, still()), 330, 120);
    press(Action::undo);
    step();
    EXPECT_EQ(count_changes(green, still()), 0);
}

TEST(MarkCommands, AQuerySeesAWorldsCuts) {
    const test::Folder folder;
    write_world(folder, meadow_text + "[[cuts]]\nshape = \"box\"\ncentre = [0, 0]\nsize = [4, 4]\nheight = 0.06\n");
    const auto height_at = [&](const std::string& point) {
        return nlohmann::json::parse(run_sward(folder.path(), {"query", "meadow.toml", "--canopy", point}).out)
            .at("height")
            .get<double>();
    };
    EXPECT_NEAR(height_at("1,1"), 0.06, 0.005);
    EXPECT_GT(height_at("3,1"), 0.2);
}

TEST(MarkCommands, ACheckMakesTheMarksAndSaysWhatTheyCost) {
    const test::Folder folder;
    write_world(folder, meadow_text + "[[cuts]]\nshape = \"box\"\ncentre = [0, 0]\nsize = [100, 100]\nheight = 0\n");
    const Outcome checked = run_sward(folder.path(), {"check", "meadow.toml"});
    EXPECT_EQ(checked.status, 0) << checked.log;
    EXPECT_NE(checked.out.find("tables of cuts, burns and paint: 1\n"), std::string::npos) << checked.out;
    EXPECT_EQ(checked.out.find("0.0 MiB; tables"), std::string::npos) << checked.out;
}

}  // namespace
}  // namespace sward::viewer
