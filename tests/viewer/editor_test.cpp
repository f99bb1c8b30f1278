// Brushes, exclusions, changes to varieties, and the history.
#include <cmath>
#include <random>

#include "viewer/viewer_test.hpp"

namespace sward::viewer {
namespace {

class ViewerEditor : public OpenWorldTest {
protected:
    void SetUp() override {
        open(write_world(folder));
        original = digest();
    }

    std::size_t count_in(const Shape& shape) {
        settle();
        return shown_plants(shape).size();
    }

    void replant(const std::function<void(io::WorldDescription&)>& change) {
        io::WorldDescription description = world->description();
        change(description);
        must(editor().replant(description));
        editor().finish_step();
    }

    void drag_shape(Vec2d from, Vec2d to) {
        shapes.press(*world, from);
        must(shapes.move(*world, editor(), to));
        must(shapes.release(*world, editor()));
        editor().finish_step();
    }

    double height(Vec2d point) const { return world->ground().height_at(point); }

    std::uint64_t original = 0;
    ExclusionTool shapes;
};

TEST_F(ViewerEditor, RaiseAndLowerFadeToNothingAtTheRim) {
    stroke({.kind = BrushKind::raise, .radius = 6}, {});
    EXPECT_GT(height({}), height({3, 0}));
    EXPECT_GT(height({3, 0}), 0);
    EXPECT_EQ(height({6, 0}), 0);
    stroke({.kind = BrushKind::lower, .radius = 6}, {});
    EXPECT_NEAR(height({}), 0, 1e-6);
}

TEST_F(ViewerEditor, SmoothingFlattensASpikeAndLeavesFlatGroundAlone) {
    stroke({.kind = BrushKind::smooth}, {});
    EXPECT_FALSE(editor().can_undo());

    stroke({.radius = 1.1, .strength = 1}, {}, 4);
    const double spike = height({});
    stroke({.kind = BrushKind::smooth}, {});
    EXPECT_LT(height({}), spike / 2);
    EXPECT_GT(height({2, 0}), 0);
}

TEST_F(ViewerEditor, PaintAndEraseWorkOnTheChosenLayerAlone) {
    const Circle middle{{}, 2};
    stroke({.kind = BrushKind::paint, .radius = 6, .layer = LayerId{1}}, {}, 5);
    EXPECT_EQ(count_in(middle), 0U);
    EXPECT_FALSE(world->ground().edits.paint.contains("meadow"));
    stroke({.kind = BrushKind::erase, .radius = 12, .layer = LayerId{1}}, {}, 5);
    EXPECT_EQ(digest(), original);
    stroke({.kind = BrushKind::erase, .radius = 6}, {}, 5);
    EXPECT_EQ(count_in(middle), 0U);
}

TEST_F(ViewerEditor, AFilledHoleGetsItsGrassBack) {
    stroke({.kind = BrushKind::cut_hole}, {});
    EXPECT_EQ(count_in(Circle{{}, 3}), 0U);
    stroke({.kind = BrushKind::fill_hole}, {});
    EXPECT_EQ(digest(), original);
}

TEST_F(ViewerEditor, AQuickDragLeavesNoGaps) {
    must(editor().drag({.kind = BrushKind::cut_hole, .radius = 2}, {-12, 0}, {12, 0}, 0.01));
    EXPECT_EQ(count_in(RotatedBox{{}, {11, 0.9}}), 0U);
}

TEST_F(ViewerEditor, ABrushOffTheTerrainOrWithNoSenseChangesNothing) {
    stroke({}, {500, 0});
    stroke({.strength = std::nan("")}, {});
    stroke({}, {std::nan(""), 0});
    stroke({.kind = BrushKind::paint, .layer = LayerId{9}}, {});
    EXPECT_FALSE(editor().unsaved());

    stroke({}, {64, -64});
    EXPECT_GT(height({64, -64}), 0) << "the very corner can be sculpted";
}

TEST_F(ViewerEditor, AWholeDragIsOneStep) {
    for (int i = 0; i < 10; ++i) must(editor().apply({}, {1.0 * i, 0}, 0.1));
    editor().finish_step();
    const std::uint64_t sculpted = digest();
    EXPECT_NE(sculpted, original);

    must(editor().undo());
    EXPECT_EQ(digest(), original);
    EXPECT_FALSE(editor().can_undo());
    must(editor().redo());
    EXPECT_EQ(digest(), sculpted);
}

TEST_F(ViewerEditor, UndoAndRedoPassThroughEveryStateOfRandomWork) {
    std::mt19937 random(5);
    const auto between = [&random](double min, double max) { return std::uniform_real_distribution(min, max)(random); };
    std::vector<std::uint64_t> states{original};
    for (int step = 0; step < 36; ++step) {
        const Vec2d at{between(-10, 10), between(-10, 10)};
        const io::TerrainEdits before = world->ground().edits;
        if (step % 9 == 7) {
            replant([&](auto& next) { next.exclusions.push_back({Circle{at, 2}}); });
        } else if (step % 9 == 8) {
            replant([&](auto& next) { next.types[0].varieties[0].jitter = between(0, 1); });
        } else {
            stroke({.kind = static_cast<BrushKind>(step % 9), .radius = between(2, 9)}, at);
            if (world->ground().edits == before) continue;
        }
        states.push_back(digest());
    }
    ASSERT_GT(states.size(), 28U);
    must(document->save(folder.path() / "worked.toml"));
    EXPECT_EQ(digest_on_disk(folder.path() / "worked.toml"), states.back());

    for (std::size_t i = states.size() - 1; i-- > 0;) {
        must(editor().undo());
        ASSERT_EQ(digest(), states[i]) << "undoing to step " << i;
    }
    EXPECT_FALSE(editor().can_undo());
    for (std::size_t i = 1; i < states.size(); ++i) {
        must(editor().redo());
        ASSERT_EQ(digest(), states[i]) << "redoing step " << i;
    }
}

TEST_F(ViewerEditor, TheWorldIsUnsavedInEveryStateButTheSavedOne) {
    stroke({}, {});
    must(document->save(document->default_save_path()));
    must(editor().undo());
    EXPECT_TRUE(editor().unsaved());
    must(editor().redo());
    EXPECT_FALSE(editor().unsaved());

    must(editor().undo());
    stroke({}, {5, 5});
    EXPECT_TRUE(editor().unsaved());
    EXPECT_FALSE(editor().can_redo());
}

TEST_F(ViewerEditor, TheHistoryForgetsItsOldestSteps) {
    for (std::size_t i = 0; i < Editor::max_steps + 3; ++i) stroke({.radius = 2}, {40, 40}, 0.01);
    std::size_t undone = 0;
    for (; editor().can_undo(); ++undone) must(editor().undo());
    EXPECT_EQ(undone, Editor::max_steps);
    EXPECT_NEAR(height({40, 40}), 0.03, 1e-5);
}

TEST_F(ViewerEditor, ARefusedChangeIsNamedAndLeavesNoTrace) {
    const std::pair<const char*, void (*)(io::WorldDescription&)> faults[] = {
        {"density", [](io::WorldDescription& next) { next.types[0].varieties[0].density = -1; }},
        {"height", [](io::WorldDescription& next) { next.appearances[0].look.height = std::nanf(""); }},
        {"strength", [](io::WorldDescription& next) { next.wind.strength = 9; }},
        {"radius", [](io::WorldDescription& next) { next.exclusions.push_back({Circle{{}, -1}}); }}};
    for (const auto& [field, spoil] : faults) {
        io::WorldDescription description = world->description();
        description.types[0].varieties[0].jitter = 0;
        spoil(description);
        const Status status = editor().replant(description);
        ASSERT_FALSE(status) << field;
        EXPECT_TRUE(contains(status.error().message, field));
    }
    EXPECT_FALSE(editor().can_undo());
    EXPECT_EQ(digest(), original);
}

TEST_F(ViewerEditor, ACircleIsDraggedOutMovedAndRemoved) {
    drag_shape({-5, 0}, {-5, 3});
    EXPECT_EQ(world->description().exclusions.at(0).shape, Shape(Circle{{-5, 0}, 3}));
    EXPECT_EQ(count_in(Circle{{-5, 0}, 2.9}), 0U);

    drag_shape({-4, 0}, {6, 1});
    ASSERT_EQ(world->description().exclusions.size(), 1U);
    EXPECT_GT(count_in(Circle{{-5, 0}, 2.9}), 0U);
    EXPECT_EQ(count_in(Circle{{5, 1}, 2.9}), 0U);

    must(shapes.remove_selected(*world, editor()));
    EXPECT_EQ(digest(), original);
}

TEST_F(ViewerEditor, ABoxLiesAlongItsDragAndInsideItsOutline) {
    shapes.kind = ShapeKind::box;
    shapes.width = 3;
    drag_shape({-6, -6}, {6, 6});
    EXPECT_EQ(count_in(Polyline{{{-4, -4}, {4, 4}}, 2.8}), 0U);
    EXPECT_GT(count_in(Circle{{4, -4}, 1.4}), 0U);

    const Shape box = world->description().exclusions.at(0).shape;
    must(editor().undo());
    EXPECT_EQ(count_in(Polygon{outline_of(box).at(0)}), count_in(box));
}

TEST_F(ViewerEditor, APolygonWaitsForItsThirdCorner) {
    shapes.kind = ShapeKind::polygon;
    drag_shape({-8, -8}, {-8, -8});
    drag_shape({8, -8}, {8, -8});
    EXPECT_FALSE(shapes.finish(*world, editor()));
    drag_shape({0, 8}, {0, 8});
    must(shapes.finish(*world, editor()));
    EXPECT_EQ(count_in(Circle{{0, -2}, 3}), 0U);
    EXPECT_FALSE(shapes.draft());
}

TEST_F(ViewerEditor, APathIsClickedPointByPointOrCancelled) {
    shapes.kind = ShapeKind::path;
    drag_shape({9, 9}, {9, 9});
    shapes.cancel();
    for (const Vec2d point : {Vec2d{-8, 0}, {0, 0}, {0, 8}}) drag_shape(point, point);
    must(shapes.finish(*world, editor()));
    EXPECT_EQ(world->description().exclusions.at(0).shape, Shape(Polyline{{{-8, 0}, {0, 0}, {0, 8}}, shapes.width}));
}

TEST_F(ViewerEditor, ABadFalloffIsRefusedBeforeAnythingChanges) {
    io::WorldDescription description = world->description();
    description.types[0].varieties[0].density = 1;
    description.exclusions = {{.shape = Circle{{}, 5}}, {.shape = Circle{{}, 1}, .falloff = -1}};
    EXPECT_FALSE(editor().replant(description));
    EXPECT_EQ(digest(), original);
}

TEST_F(ViewerEditor, AChangeOfLookOrNameMovesNoPlant) {
    const std::uint64_t builds = world->system().stats().builds;
    replant([](auto& next) { next.appearances[0].look.height = 2; });
    replant([](auto& next) { must(rename_variety(next, {}, "fescue")); });
    EXPECT_EQ(digest(), original);
    EXPECT_EQ(world->system().stats().builds, builds);
    replant([](auto& next) { must(rename_type(next, 0, "lawn")); });
    EXPECT_EQ(digest(), original);
}

TEST_F(ViewerEditor, ADuplicateHasAPatternAndALookOfItsOwn) {
    const std::size_t single = count_in(Circle{{}, 12});
    // The new variety then takes a name whose identity the renamed one has kept.
    replant([](auto& next) {
        duplicate_variety(next, {});
        must(rename_variety(next, {0, 1}, "fescue"));
        EXPECT_FALSE(rename_variety(next, {0, 1}, "grass"));
        EXPECT_EQ(duplicate_variety(next, {}), (VarietyPlace{0, 2}));
    });
    EXPECT_NEAR(static_cast<double>(count_in(Circle{{}, 12})) / static_cast<double>(single), 3, 0.1);
    EXPECT_EQ(world->description().appearances.size(), 3U);
}

TEST_F(ViewerEditor, ExclusionsFollowATypeThatIsRenamedOrRemoved) {
    replant([](auto& next) {
        EXPECT_EQ(add_type(next, LayerId{1}), (VarietyPlace{1, 0}));
        next.exclusions = {{Circle{{}, 5}, {"path"}}, {Circle{{30, 30}, 1}, {"path", "meadow"}}};
        must(rename_type(next, 1, "weeds"));
        EXPECT_EQ(next.exclusions[0].types, std::vector<std::string>{"weeds"});
        remove_variety(next, {1, 0});
    });
    ASSERT_EQ(world->description().exclusions.size(), 1U);
    EXPECT_EQ(world->description().exclusions[0].types, std::vector<std::string>{"meadow"});
    EXPECT_EQ(digest(), original);
}

}  // namespace
}  // namespace sward::viewer
