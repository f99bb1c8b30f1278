#include <algorithm>
#include <chrono>
#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"
#include "support/terrain.hpp"

namespace sward::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Five by five chunks of two by two cells, with both types grown on all of them.
struct GrownField : Host {
    explicit GrownField(const Settings& settings = {}) : Host({.types = {meadow(), flowers()}, .settings = settings}) {
        add_chunks(5, 5);
        settle();
    }

    /// What the second tick shows. The first must show nothing.
    std::vector<Spot> shown_when_due() {
        frames(1);
        EXPECT_TRUE(is_quiet(renderer->last));
        return spots_shown(tick());
    }
};

std::set<ChunkId> chunks_in(const Changes& changes) {
    std::set<ChunkId> chunks;
    for (const ShownPatch& patch : changes.shown) chunks.insert(patch.info.chunk);
    return chunks;
}

const ChunkId corner_chunk = Host::chunk_at(0, 0);

TEST(Diff, FindsTheDirtyCellsWithOrWithoutANamedRectangle) {
    for (const bool named : {true, false}) {
        GrownField field;
        field.name_rectangles = named;
        field.sculpt(square({24, 8}, 1));
        EXPECT_THAT(field.shown_when_due(),
                    ElementsAre(Spot{corner_chunk, {1, 0}, blades}, Spot{corner_chunk, {1, 0}, poppies}));
        EXPECT_EQ(field.grass(), field.fresh_grass());
        EXPECT_EQ(field.stats().diffs, 1U) << "the varieties share it";
    }
}

TEST(Diff, PaintRebuildsOnlyTheVarietiesThatReadTheLayer) {
    GrownField field;
    field.paint(square({8, 8}, 3), flower_layer, 0);
    EXPECT_THAT(field.shown_when_due(), ElementsAre(Spot{corner_chunk, {0, 0}, poppies}));

    GrassType shy = meadow();
    shy.suppressed_by = {flower_layer};
    must(field.system->set_types({shy, flowers()}));
    field.settle();
    field.paint(square({8, 8}, 6), flower_layer, 0);
    EXPECT_EQ(field.shown_when_due().size(), 2U);
    EXPECT_EQ(field.grass(), field.fresh_grass());
}

TEST(Diff, AHostsOwnSurfaceIsDirtyInTheNamedRectangleOrElseEverywhere) {
    Host host({.types = {meadow()}});
    host.wrap = [](auto inner) { return std::make_shared<OpaqueSurface>(std::move(inner)); };
    host.add_chunks(1, 1);
    host.settle();
    for (const bool named : {true, false}) {
        host.name_rectangles = named;
        host.sculpt(square({8, 8}, 2));
        host.frames(2);
        EXPECT_EQ(host.renderer->last.shown.size(), named ? 1U : 4U);
        EXPECT_EQ(host.grass(), host.fresh_grass());
    }
}

TEST(Diff, TheRendererHearsNothingOfCleanCells) {
    GrownField field;
    const auto before = field.renderer->shown;
    const Revision revision = field.sculpt(square({8, 8}, 1), 500);
    field.frames(2);
    EXPECT_EQ(field.renderer->last.released.size(), 2U);
    for (const auto& [id, record] : before) {
        EXPECT_EQ(field.renderer->shown.contains(id), (record.spot.cell != Cell{0, 0}));
    }

    const Revision same_again = field.publish(square({16, 16}, 10));
    EXPECT_EQ(field.shown_revision(corner_chunk), revision);
    EXPECT_THAT(field.shown_when_due(), IsEmpty());
    EXPECT_EQ(field.shown_revision(corner_chunk), same_again);
}

TEST(Diff, AnEmptiedCellIsReleasedAndAPaintedOneAppears) {
    GrownField field;
    field.paint({{0, 0}, {16, 16}}, meadow_layer, 0);
    field.frames(2);
    EXPECT_EQ(field.cells(CellState::empty).size(), 1U);
    field.paint(square({8, 8}, 5), meadow_layer, 1);
    EXPECT_THAT(field.shown_when_due(), ElementsAre(Spot{corner_chunk, {0, 0}, blades}));
    EXPECT_THAT(field.renderer->last.released, IsEmpty());
}

TEST(Refresh, IsShownOnTheTickThatTheTerrainIsAndNeverBefore) {
    for (const int delay : {0, 1, 2, 3, 7}) {
        GrownField field({.show_delay_ticks = delay});
        const Revision revision = field.sculpt(square({8, 8}, 2));
        field.frames(delay - 1);
        EXPECT_LT(field.shown_revision(corner_chunk), revision);
        EXPECT_FALSE(must(field.system->chunk_status(corner_chunk)).up_to_date);
        EXPECT_EQ(field.tick().shown.size(), 2U) << delay;
        EXPECT_EQ(field.shown_revision(corner_chunk), revision);
        EXPECT_TRUE(must(field.system->chunk_status(corner_chunk)).up_to_date);
        EXPECT_EQ(field.stats().edit_latency_ticks, static_cast<std::uint64_t>(std::max(delay, 1)));
    }
}

TEST(Refresh, EachOfANewRevisionEveryTickIsOnTimeEvenIfNoWorkerRuns) {
    for (const int delay : {1, 2, 4}) {
        GrownField field({.edit_budget_ms = infinity, .show_delay_ticks = delay});
        field.clock->step = std::chrono::seconds(1);
        std::vector<Grass> expected;
        for (int frame = 0; frame < 24; ++frame) {
            field.sculpt(square({20 + frame * 2.0, 20 + frame * 2.0}, 8));
            expected.push_back(field.fresh_grass());
            field.tick();
            if (frame + 1 < delay) continue;
            ASSERT_EQ(field.grass(), expected[static_cast<std::size_t>(frame + 1 - delay)]) << delay << " " << frame;
        }
        EXPECT_EQ(field.stats().edits_late, 0U);
        EXPECT_GT(field.stats().edits_on_time, 40U);
    }
}

TEST(Refresh, IsShownWholeHoweverItsTasksTrickleIn) {
    GrownField field({.edit_budget_ms = 0});
    const Grass before = field.grass();
    field.sculpt(square({16, 16}, 4));
    field.tick();
    for (int task = 0; task < 1 + 8; ++task) {
        EXPECT_TRUE(is_quiet(field.tick()));
        EXPECT_EQ(field.cells(CellState::refreshing).size(), task == 0 ? 0U : 8U);
        ASSERT_TRUE(field.executor->step());
    }
    EXPECT_EQ(field.grass(), before);
    EXPECT_EQ(field.tick().shown.size(), 8U);
    EXPECT_EQ(field.renderer->last.released.size(), 8U);
    EXPECT_EQ(field.stats().edits_late, 1U);
    EXPECT_EQ(field.stats().worst_edit_latency_ticks, 11U);
}

TEST(Refresh, OnePostWhereFourChunksMeetChangesThemInOneTickAndOnlyTheirCellsThere) {
    GrownField field({.edit_budget_ms = 0});
    const std::uint64_t builds = field.stats().builds;
    field.sculpt(square({32, 32}, 0), 1);
    for (int tick = 0; tick < 50 && is_quiet(field.tick()); ++tick) field.executor->step();
    EXPECT_EQ(chunks_in(field.renderer->last).size(), 4U);
    for (const Spot& spot : spots_shown(field.renderer->last)) {
        EXPECT_TRUE((CellRange{{1, 1}, {3, 3}}.contains(spot.cell)));
    }
    EXPECT_EQ(field.stats().builds - builds, 8U);
    EXPECT_EQ(field.grass(), field.fresh_grass());
}

TEST(Refresh, GoesAheadOfStreamingAndIsNotCountedInMaxTasks) {
    GrownField field({.max_tasks = 1});
    field.add_chunks(5, 1, 0, 5);
    field.tick();
    ASSERT_EQ(field.executor->pending(), 1U);
    field.sculpt(square({8, 8}, 2));
    field.tick();
    EXPECT_EQ(field.executor->pending(), 2U);

    const std::size_t earlier = field.renderer->prepared().size();
    for (int task = 0; task < 3; ++task) field.executor->step();
    const std::vector<Spot> prepared = field.renderer->prepared();
    ASSERT_EQ(prepared.size(), earlier + 2);
    EXPECT_EQ(prepared[earlier].chunk, corner_chunk);
    EXPECT_EQ(prepared[earlier + 1].chunk, corner_chunk);
}

TEST(Refresh, TakesTheOldestEditsFirstAndAtMostEditChunksAtOnce) {
    GrownField field({.edit_chunks = 2, .edit_budget_ms = 0});
    const std::vector order{Host::chunk_at(4, 4), Host::chunk_at(0, 2), Host::chunk_at(2, 0), Host::chunk_at(4, 2),
                            corner_chunk};
    for (const ChunkId id : order) {
        const Vec2d corner = field.surfaces.at(id)->bounds().min;
        field.sculpt(square({corner.x + 8, corner.z + 8}, 2));
        field.tick();
    }
    EXPECT_EQ(field.stats().chunks_refreshing, 2U);
    EXPECT_EQ(field.stats().chunks_edited, 5U);
    for (const ChunkId id : order) {
        field.executor->drain();
        EXPECT_THAT(chunks_in(field.tick()), ElementsAre(id)) << "with no budget a tick still shows one";
        EXPECT_LE(field.stats().chunks_refreshing, 2U);
    }
}

TEST(Refresh, ATickShowsAsManyAsItsEditBudgetAllows) {
    GrownField field;
    for (const double x : {8.0, 72.0, 136.0}) {
        for (const double z : {8.0, 72.0}) field.sculpt(square({x, z}, 2));
    }
    field.frames(1);
    field.clock->step = std::chrono::microseconds(700);
    EXPECT_EQ(chunks_in(field.tick()).size(), 3U);
    EXPECT_EQ(chunks_in(field.tick()).size(), 3U);
    EXPECT_EQ(field.stats().edits_on_time, 3U);
    EXPECT_EQ(field.stats().edits_late, 3U);
}

TEST(Refresh, TheDueTickSpendsItsBudgetOnFinishingAndNoMore) {
    GrownField field;
    field.renderer->on_prepare = [&](const PatchInfo&, const Patch&) {
        field.clock->time += std::chrono::microseconds(500);
        return Status{};
    };
    field.sculpt(square({16, 16}, 4));
    field.tick();
    EXPECT_EQ(field.stats().tick_ms, 0) << "it isn't due yet";
    EXPECT_TRUE(is_quiet(field.tick()));
    EXPECT_EQ(field.stats().tick_ms, 2);
    EXPECT_EQ(field.tick().shown.size(), 8U);
}

TEST(Refresh, MoreTouchingChunksThanEditChunksGoAsTheyFit) {
    GrownField field({.edit_chunks = 9});
    field.sculpt(square({80, 80}, 100));
    field.frames(1);
    for (const std::size_t chunks : {9U, 9U, 7U}) {
        field.frames(1);
        EXPECT_EQ(chunks_in(field.renderer->last).size(), chunks);
    }
    EXPECT_EQ(field.grass(), field.fresh_grass());
}

TEST(Refresh, ALateOneIsNeverCancelledAndTheRevisionsBehindItMerge) {
    GrownField field({.edit_budget_ms = 0});
    const Revision first = field.sculpt(square({8, 8}, 2));
    const Grass first_grass = field.fresh_grass();
    Revision newest{};
    for (const Vec2d at : {Vec2d{24, 8}, Vec2d{8, 24}, Vec2d{24, 24}}) {
        field.tick();
        newest = field.sculpt(square(at, 2));
    }
    field.tick();
    field.executor->drain();
    field.frames(1);
    EXPECT_EQ(field.shown_revision(corner_chunk), first);
    EXPECT_EQ(field.grass(), first_grass);

    field.frames(1);
    EXPECT_EQ(field.shown_revision(corner_chunk), newest);
    EXPECT_EQ(field.grass(), field.fresh_grass());
    EXPECT_EQ(field.stats().diffs, 2U);
    EXPECT_EQ(field.stats().edits_late, 4U);
}

TEST(Refresh, AChunkWithNoGrassTakesItsNewSurfaceWithoutWork) {
    Host host({.types = {meadow(10)}});
    host.add_chunks(1, 1);
    host.frames(2);
    const Revision revision = host.sculpt(square({8, 8}, 2));
    host.frames(2);
    EXPECT_EQ(host.shown_revision(corner_chunk), revision);
    EXPECT_EQ(host.stats().diffs, 0U);
}

TEST(Refresh, AChunkThatComesIntoRangeInTheMiddleOfADragIsOnTime) {
    Host host({.types = {meadow(10)}});
    host.add_chunks(1, 1);
    host.frames(2);
    const Revision first = host.sculpt(square({8, 8}, 2));
    host.frames(1);
    host.sculpt(square({8, 8}, 2));
    host.look_from({8, 2, 8});
    host.tick();
    EXPECT_EQ(host.shown_revision(corner_chunk), first);
}

TEST(Refresh, UnderALongDelayAChunkDoesNotRunAheadOfALateNeighbour) {
    GrownField field({.edit_budget_ms = 0, .show_delay_ticks = 4});
    for (int i = 0; i < 2; ++i) {
        field.sculpt(square({48, 8}, 2));
        field.tick();
    }
    const Revision before = field.shown_revision(corner_chunk);
    const Revision shared = field.sculpt(square({32, 8}, 2));
    for (int frame = 0; frame < 20; ++frame) {
        field.tick();
        if (frame > 4) field.executor->drain();
        EXPECT_EQ(field.shown_revision(corner_chunk) > before, field.shown_revision(Host::chunk_at(1, 0)) == shared);
    }
    EXPECT_EQ(field.grass(), field.fresh_grass());
}

TEST(Refresh, AHundredRandomSculptsAndPaintsSettleToAFreshScatter) {
    GrownField field;
    const Grass before = field.grass();
    for (int i = 0; i < 100; ++i) {
        const Rect rect = square({160 * noise(i, 0, 5), 160 * noise(i, 1, 5)}, 1 + 12 * noise(i, 2, 5));
        field.name_rectangles = i % 3 != 0;
        if (i % 2 == 0) {
            field.sculpt(rect, noise(i, 3, 5) * 4 - 2);
        } else {
            field.paint(rect, i % 4 == 1 ? meadow_layer : flower_layer, noise(i, 3, 5));
        }
        if (noise(i, 4, 5) < 0.6) field.tick();
        if (noise(i, 5, 5) < 0.5) field.executor->step();
    }
    EXPECT_EQ(field.settle(), SettleEnd::settled);
    EXPECT_EQ(field.grass(), field.fresh_grass());
    EXPECT_NE(field.grass(), before);
}

TEST(Stroke, HoldsNothingBackByDefault) {
    GrownField field;
    must(field.system->begin_stroke());
    field.sculpt(square({8, 8}, 2));
    EXPECT_EQ(field.shown_when_due().size(), 2U);
}

TEST(Stroke, HoldsRefreshesBackAndNewCellsMatchTheRestOfTheirChunk) {
    Host host({.types = {meadow(20)}, .settings = {.during_stroke = false}});
    const Revision first = host.add_chunk(ChunkId{1}, {{0, 0}, {96, 16}});
    host.look_from({8, 2, 8});
    host.settle();
    const std::size_t at_first = host.renderer->shown.size();

    must(host.system->begin_stroke());
    must(host.system->begin_stroke());
    host.sculpt(square({0, 0}, 200));
    host.frames(3);
    host.look_from({40, 2, 8});
    must(host.system->end_stroke());
    EXPECT_EQ(host.settle(), SettleEnd::held_by_stroke);
    EXPECT_GT(host.renderer->shown.size(), at_first);
    for (const auto& [id, record] : host.renderer->shown) EXPECT_EQ(record.revision, first);

    must(host.system->end_stroke());
    host.tick();
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Exclusions, ARotatedBuildingLeavesNoRootInsideAndRemovingItBringsTheSameGrassBack) {
    GrownField field;
    const Grass before = field.grass();
    const RotatedBox building{{64, 64}, {20, 7}, 35};
    const Area area = must(Area::create(building));
    int roots_inside = 0;
    field.renderer->on_prepare = [&](const PatchInfo&, const Patch& patch) {
        for (const Instance& instance : patch.instances) {
            const Vec3d root = decode(patch.frame, instance).position;
            roots_inside += area.contains({root.x, root.z}) ? 1 : 0;
        }
        return Status{};
    };
    field.exclude(ExclusionId{1}, Exclusion{building});
    EXPECT_FALSE(field.shown_when_due().empty());
    EXPECT_EQ(field.grass(), field.fresh_grass());
    EXPECT_EQ(roots_inside, 0);

    field.exclude(ExclusionId{1}, std::nullopt);
    field.shown_when_due();
    EXPECT_EQ(field.grass(), before);
    EXPECT_GT(roots_inside, 100);
}

TEST(Exclusions, EveryShapeCanBeMovedAndLimitedToNamedTypes) {
    GrownField field;
    const Shape shapes[] = {Circle{{30, 30}, 9}, Polyline{{{5, 70}, {40, 60}, {70, 90}}, 6},
                            Polygon{{{100, 100}, {140, 100}, {120, 110}, {120, 140}}},
                            RotatedBox{{90, 20}, {9, 9}, 45}};
    for (const Shape& shape : shapes) {
        const Grass before = field.grass();
        field.exclude(ExclusionId{1}, Exclusion{shape, {"flowers"}});
        field.frames(4);
        EXPECT_NE(field.grass(), before);
        EXPECT_EQ(field.grass(), field.fresh_grass());
    }
    const std::vector<Spot> prepared = field.renderer->prepared();
    EXPECT_EQ(std::ranges::count(prepared, blades, &Spot::variety), 100) << "the meadow is never rebuilt";
}

TEST(Exclusions, AFalloffRefreshesCellsAndChunksThatItsShapeDoesNotTouch) {
    GrownField field;
    const Grass untouched = field.grass();
    for (const double falloff : {0.0, 20.0, 9.0}) {
        const Grass before = field.grass();
        field.exclude(ExclusionId{1}, Exclusion{.shape = Circle{{56, 56}, 4}, .falloff = falloff});
        field.frames(4);
        EXPECT_NE(field.grass(), before);
        EXPECT_EQ(field.grass(), field.fresh_grass());
    }
    field.exclude(ExclusionId{1}, std::nullopt);
    field.frames(4);
    EXPECT_EQ(field.grass(), untouched);
}

TEST(Exclusions, ApplyToChunksThatArriveLaterAndCostNothingWhenSetUnchanged) {
    Host host({.types = {meadow()}});
    const Exclusion pond{Circle{{16, 16}, 10}};
    host.exclude(ExclusionId{1}, pond);
    host.add_chunks(1, 1);
    host.frames(2);
    EXPECT_EQ(host.grass(), host.fresh_grass());
    EXPECT_LT(host.stats().instances, 200U);
    host.exclude(ExclusionId{1}, pond);
    host.frames(3);
    EXPECT_EQ(host.stats().builds, 4U);
}

TEST(Exclusions, AreListedInTheOrderOfTheirIds) {
    System system = must(System::create({.types = {meadow()}}));
    const ListedExclusion road{ExclusionId{9}, {Polyline{{{0, 0}, {5, 5}}, 2}, {"meadow"}}};
    const ListedExclusion well{ExclusionId{2}, {Circle{}, {}}};
    for (const ListedExclusion& each : {road, well}) must(system.set_exclusion(each.id, each.exclusion));
    EXPECT_EQ(must(system.exclusions()), (std::vector{well, road}));
    must(system.remove_exclusion(well.id));
    EXPECT_EQ(must(system.exclusions()), std::vector{road});
}

TEST(Exclusions, ThatNameATypeWhichIsRenamedOrRemovedAreWarnedOfOnce) {
    Host host({.types = {meadow(), flowers()}});
    host.exclude(ExclusionId{4}, Exclusion{Circle{}, {"meadow"}});
    host.exclude(ExclusionId{5}, Exclusion{Circle{}, {"flowers", "meadow"}});
    host.exclude(ExclusionId{6}, Exclusion{Circle{}});
    GrassType lawn = meadow();
    lawn.name = "lawn";
    must(host.system->set_types({lawn, flowers()}));
    host.frames(3);
    ASSERT_EQ(host.log->lines.size(), 1U);
    EXPECT_THAT(host.log->lines[0], AllOf(HasSubstr("exclusion 4 (and 1 more)"), HasSubstr("'meadow'")));

    must(host.system->set_types({lawn}));
    host.exclude(ExclusionId{5}, Exclusion{Circle{}, {"lawn"}});
    host.frames(3);
    EXPECT_EQ(host.log->lines.size(), 1U) << "it was mended before the tick";
}

}  // namespace
}  // namespace sward::testing
