// Failures, unreliable executors and teardown.
#include <memory_resource>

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

/// True at random, for as long as it is on.
struct FaultInjector {
    bool fires(double chance) {
        const bool fired = on && noise(++calls, 0, 11) < chance;
        count += fired ? 1 : 0;
        return fired;
    }

    bool on = true;
    int calls = 0;
    int count = 0;
};

/// Flies over the ground while editing, excluding and changing settings. The system may fail to take any of it.
void play_roughly(Host& host, const std::function<void()>& run_tasks) {
    for (int frame = 0; frame < 150; ++frame) {
        const Vec2d at{20 + frame * 0.6, 40};
        host.look_from({at.x, 2, at.z});
        if (frame % 3 == 0) host.sculpt(square(at, 5), 0.05);
        if (frame % 20 == 5) host.exclude(ExclusionId{1}, Exclusion{Circle{at, 6}});
        if (frame % 50 == 30) host.set("density_scale", std::to_string(1 - frame / 200.0));
        const Status ticked = host.system->tick();
        EXPECT_TRUE(ticked || ticked.error().kind == ErrorKind::out_of_memory);
        run_tasks();
    }
}

void expect_recovery(Host& host) {
    host.frames(70);
    EXPECT_EQ(host.stats().cells_failed, 0U);
    EXPECT_GT(host.renderer->shown.size(), 20U);
    EXPECT_EQ(host.grass(), host.fresh_grass());
    EXPECT_EQ(host.stats().handles, host.renderer->shown.size());
}

TEST(Failure, IsReportedAndRetriedWithABoundedBackOff) {
    Host host({.types = {meadow()}});
    std::vector<std::uint64_t> attempts;
    host.renderer->on_prepare = [&](const PatchInfo&, const Patch&) {
        attempts.push_back(host.stats().tick);
        return Status(Error{"no vertex buffer"});
    };
    host.add_chunk(ChunkId{3}, {{0, 0}, {16, 16}});
    host.frames(270);
    EXPECT_THAT(attempts, ElementsAre(1, 3, 6, 11, 20, 37, 70, 135, 200, 265));
    EXPECT_EQ(host.stats().failures, 10U);
    EXPECT_EQ(host.stats().cells_failed, 1U);
    EXPECT_THAT(host.log->lines.at(0),
                AllOf(HasSubstr("chunk 3"), HasSubstr("meadow/blades"), HasSubstr("no vertex buffer")));

    host.renderer->on_prepare = {};
    host.frames(65);
    EXPECT_EQ(host.renderer->shown.size(), 1U);
}

TEST(Failure, OfOnePartLeavesAllTheOldGrassOfARefreshStanding) {
    Host host({.types = {meadow(), flowers()}});
    host.add_chunks(2, 1);
    host.settle();
    const Grass before = host.grass();
    host.renderer->on_prepare = [](const PatchInfo&, const Patch& patch) {
        if (patch.frame.cell.x == 2 && patch.frame.variety == poppies) throw std::runtime_error("a poppy jam");
        return Status{};
    };
    host.sculpt(square({32, 8}, 3));
    host.frames(12);
    EXPECT_EQ(host.grass(), before);
    EXPECT_THAT(host.log->lines.at(0), HasSubstr("a poppy jam"));

    host.frames(40);
    EXPECT_EQ(host.grass().at({Host::chunk_at(0, 0), {1, 0}, blades}),
              host.fresh_grass().at({Host::chunk_at(0, 0), {1, 0}, blades}))
        << "a neighbour doesn't wait for ever";

    host.renderer->on_prepare = {};
    host.sculpt(square({56, 24}, 1));
    host.frames(66);
    EXPECT_EQ(host.grass(), host.fresh_grass()) << "the cells of the failed edit were still dirty";
}

TEST(Failure, OfARebuildOrAReplacementLeavesTheOldGrassStanding) {
    Host host({.types = {meadow()}});
    host.add_chunks(2, 1);
    host.settle();
    const Grass before = host.grass();
    host.renderer->on_prepare = [](const PatchInfo&, const Patch&) { return Status(Error{"full"}); };
    host.set("density_scale", "0.5");
    host.replace_chunks({Host::chunk_at(0, 0)}, {{ChunkId{9}, {{0, 0}, {32, 32}}}});
    EXPECT_EQ(host.settle(), SettleEnd::failed);
    host.frames(20);
    EXPECT_EQ(host.grass(), before);
    while (host.executor->drain() == 0) host.tick();  // so that settling finds failures that no tick has seen

    host.renderer->on_prepare = {};
    EXPECT_EQ(host.settle(), SettleEnd::settled);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Failure, ACellThatHasNeverBeenBuiltHoldsNoEditBack) {
    Host host({.types = {meadow()}});
    host.renderer->on_prepare = [](const PatchInfo&, const Patch& patch) {
        return patch.frame.cell == Cell{0, 0} ? Status(Error{"failing"}) : Status{};
    };
    host.add_chunk(ChunkId{1}, {{0, 0}, {128, 128}});
    EXPECT_EQ(host.settle(), SettleEnd::failed);
    const Revision edit = host.sculpt(square({16, 16}, 4));
    host.frames(2);
    EXPECT_EQ(host.shown_revision(ChunkId{1}), edit);
    EXPECT_EQ(host.renderer->last.shown.size(), 3U);
}

TEST(Failure, IsReportedUnderTheNameThatItsVarietyHasNow) {
    GrassType type = meadow();
    Host host({.types = {type}});
    host.tick();
    type.varieties[0].name = "sedge";
    must(host.system->set_types({type}));
    host.renderer->on_prepare = [](const PatchInfo&, const Patch&) { return Status(Error{"full"}); };
    host.add_chunks(1, 1);
    host.frames(2);
    EXPECT_THAT(host.log->lines.at(0), HasSubstr("meadow/sedge"));
}

TEST(Faults, ASurfaceAndARendererThatFailAtRandomDoNoLastingHarm) {
    FaultInjector faults;
    Host host({.types = {meadow(40), flowers(25)}});
    host.wrap = [&](auto inner) {
        return std::make_shared<OpaqueSurface>(std::move(inner), [&] {
            if (faults.fires(0.001)) throw std::runtime_error("the page is gone");
            if (faults.fires(0.001)) throw 7;  // NOLINT(*-exception-baseclass): a host may throw anything
        });
    };
    host.renderer->on_prepare = [&](const PatchInfo&, const Patch&) {
        if (faults.fires(0.05)) throw std::bad_alloc();
        return faults.fires(0.05) ? Status(Error{"busy"}) : Status{};
    };
    host.add_chunks(4, 3);
    play_roughly(host, [&] { host.executor->drain(); });
    faults.on = false;
    EXPECT_GT(host.stats().failures, 20U);
    expect_recovery(host);
}

TEST(Faults, ASurfaceThatThrowsInsideACallIsAnError) {
    struct ThrowingSurface final : Surface {
        Rect bounds() const override { return {{0, 0}, {16, 16}}; }
        std::optional<GroundPoint> ground_at(Vec2d) const override { return GroundPoint{}; }
        float weight_at(LayerId, Vec2d) const override { return 1; }
        Range height_range(const Rect&) const override {
            if (throws) throw std::runtime_error("no heights today");
            return {0, 0};
        }
        bool throws = true;
    };
    Host host({.types = {meadow()}});
    const auto surface = std::make_shared<ThrowingSurface>();
    EXPECT_REFUSED(host.system->add_chunk(ChunkId{1}, surface), "no heights today");
    surface->throws = false;
    must(host.system->add_chunk(ChunkId{1}, surface));
    surface->throws = true;
    EXPECT_EQ(host.settle(), SettleEnd::failed);
    EXPECT_REFUSED(host.system->plants_in(Circle{{8, 8}, 4}), "no heights today");
    surface->throws = false;
    EXPECT_EQ(host.settle(), SettleEnd::settled);
    EXPECT_EQ(host.stats().instances, 64U);
}

TEST(Faults, AHeightRangeThatThrowsIsReportedAndAskedAgainWithABackOff) {
    struct PagedSurface final : Surface {
        Rect bounds() const override { return {{0, 0}, {160, 160}}; }
        std::optional<GroundPoint> ground_at(Vec2d) const override { return GroundPoint{}; }
        float weight_at(LayerId, Vec2d) const override { return 0; }
        Range height_range(const Rect& rect) const override {
            if (rect == bounds()) return {0, 900};
            if (!in_tick || !throws) return {0, 0};
            ++refusals;
            throw std::runtime_error("the page is on disk");
        }
        bool in_tick = false;
        bool throws = true;
        mutable int refusals = 0;
    };
    Host host({.types = {meadow()}});
    const auto surface = std::make_shared<PagedSurface>();
    must(host.system->add_chunk(ChunkId{7}, surface));
    const auto frames = [&](int count) {
        for (int frame = 0; frame < count; ++frame) {
            surface->in_tick = true;
            host.tick();
            surface->in_tick = false;
            host.executor->drain();
        }
    };
    frames(200);
    EXPECT_EQ(surface->refusals, 9);
    EXPECT_EQ(host.stats().failures, 9U);
    EXPECT_THAT(host.log->lines.at(0), AllOf(HasSubstr("chunk 7"), HasSubstr("the page is on disk")));
    EXPECT_EQ(host.stats().cells_built, 100U) << "meanwhile its cells have the chunk's heights";

    surface->throws = false;
    frames(65);
    for (const CellStatus& cell : host.cells()) EXPECT_EQ(cell.heights, (Range{0, 0}));
}

TEST(Faults, AMemoryResourceThatRunsOutAtRandomLeaksNothing) {
    struct FailingMemory final : std::pmr::memory_resource {
        void* do_allocate(std::size_t bytes, std::size_t alignment) override {
            if (faults.fires(0.02)) throw std::bad_alloc();
            held += bytes;
            return std::pmr::new_delete_resource()->allocate(bytes, alignment);
        }
        void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
            held -= bytes;
            std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
        }
        bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

        FaultInjector faults{.on = false};
        std::size_t held = 0;
    } memory;
    {
        Host host({.types = {meadow(40), flowers(25)}, .memory = &memory});
        host.add_chunks(4, 3);
        memory.faults.on = true;
        play_roughly(host, [&] { host.executor->drain(); });
        memory.faults.on = false;
        EXPECT_GT(memory.faults.count, 50);
        expect_recovery(host);
    }
    EXPECT_EQ(memory.held, 0U);
}

TEST(Faults, AnExecutorMayDelayReorderRunInlineDropOrThrow) {
    struct UnreliableExecutor final : Executor {
        void run(Task task) override {
            if (faults.fires(0.1)) return;
            if (faults.fires(0.1)) throw std::runtime_error("the pool is full");
            if (faults.fires(0.2) || !faults.on) return task();
            later.run(std::move(task));
        }
        FaultInjector faults;
        SteppedExecutor later;
    };
    for (const std::uint32_t cells_per_task : {0U, 1U}) {
        const auto executor = std::make_shared<UnreliableExecutor>();
        Host host({.types = {meadow(40), flowers(25)},
                   .settings = {.edit_budget_ms = 0},
                   .executor = executor,
                   .cells_per_task = cells_per_task});
        host.add_chunks(4, 3);
        play_roughly(host, [&] {
            if (executor->faults.fires(0.05)) executor->later.drop_all();
            while (executor->faults.fires(0.6)) executor->later.step(executor->later.pending() - 1);
        });
        executor->faults.on = false;
        executor->later.drain();
        expect_recovery(host);
    }
}

TEST(Faults, AnExecutorThatNeverRunsAnythingStillLetsTheSystemSettle) {
    Host host({.types = {meadow()}});
    host.add_chunks(2, 2);
    EXPECT_EQ(must(host.system->settle()), SettleEnd::settled);
    EXPECT_EQ(host.renderer->shown.size(), 16U);
}

TEST(Teardown, IsSafeWithWorkAtEveryStageWhetherTheTasksRunLaterOrNever) {
    for (int tasks_run = 0; tasks_run < 14; ++tasks_run) {
        Host host({.types = {meadow()}, .settings = {.edit_budget_ms = 0}});
        host.add_chunks(2, 1);
        host.settle();
        host.add_chunks(1, 1, 0, 1);
        host.replace_chunks({Host::chunk_at(1, 0)}, {{ChunkId{9}, {{32, 0}, {64, 32}}}});
        host.sculpt(square({16, 16}, 2));
        host.tick();
        for (int i = 0; i < tasks_run; ++i) host.executor->step();
        const std::weak_ptr surface = host.surfaces.at(Host::chunk_at(0, 0));
        host.surfaces.clear();

        EXPECT_THAT(host.close(), IsEmpty());
        EXPECT_TRUE(surface.expired());
        const std::size_t prepared = host.renderer->prepared().size();
        if (tasks_run % 2 == 0) host.executor->drain();
        EXPECT_EQ(host.renderer->prepared().size(), prepared);
    }
}

}  // namespace
}  // namespace sward::testing
