// The scheduler on real threads. ThreadSanitizer runs these too.
#include <atomic>
#include <chrono>
#include <future>
#include <latch>
#include <thread>

#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"
#include "support/terrain.hpp"
#include "sward/asio/host_executor.hpp"
#include "sward/asio/thread_pool.hpp"

#include <boost/asio/thread_pool.hpp>

namespace sward::testing {
namespace {

std::shared_ptr<asio::ThreadPool> pool_of(unsigned threads) { return must(asio::ThreadPool::create(threads)); }

/// Stops the first thread that passes after it is armed, until the test lets it go.
class Trap {
public:
    void arm() { armed_ = true; }
    void pass() {
        if (!armed_.exchange(false)) return;
        caught_.count_down();
        released_.wait();
    }
    void wait_for_catch() { caught_.wait(); }
    void release() { released_.count_down(); }

private:
    std::atomic<bool> armed_{false};
    std::latch caught_{1};
    std::latch released_{1};
};

/// Returns once a pool of one thread has run all that it had been given.
void flush(Executor& pool) {
    std::promise<void> done;
    const std::future<void> future = done.get_future();
    pool.run([shared = std::make_shared<std::promise<void>>(std::move(done))] { shared->set_value(); });
    future.wait();
}

TEST(ThreadPool, RunsTasksOnAsManyThreadsAsItWasAskedFor) {
    std::latch all_running(3 + 1);
    const auto pool = pool_of(3);
    EXPECT_EQ(pool->threads(), 3U);
    for (int i = 0; i < 3; ++i) pool->run([&] { all_running.arrive_and_wait(); });
    all_running.arrive_and_wait();

    EXPECT_GE(pool_of(0)->threads(), 1U);
    EXPECT_EQ(refusal_of(asio::ThreadPool::create(5000)), "threads: 5000 is above the limit of 1024");
}

TEST(Pool, GrowsTheSameGrassOnAnyNumberOfThreadsAndOnAHostsOwnExecutor) {
    const auto grass_on = [](std::shared_ptr<Executor> executor) {
        Host host({.types = {meadow(), flowers()}, .settings = {.max_tasks = 16}, .executor = std::move(executor)});
        host.land.raise(square({50, 50}, 20), 1.5);
        host.add_chunks(4, 4);
        while (host.renderer->shown.size() < 128) {
            host.tick();
            std::this_thread::yield();
        }
        return host.grass();
    };
    const Grass expected = grass_on(std::make_shared<InlineExecutor>());
    EXPECT_EQ(grass_on(pool_of(1)), expected);
    EXPECT_EQ(grass_on(pool_of(16)), expected);
    boost::asio::thread_pool hosts_pool(2);
    EXPECT_EQ(
        grass_on(std::make_shared<asio::HostExecutor<decltype(hosts_pool.get_executor())>>(hosts_pool.get_executor())),
        expected);
}

TEST(Pool, RunsMaxTasksStreamingTasksAtOnceAndNoMore) {
    std::latch three_at_once(3);
    std::atomic<int> started{0};
    std::atomic<int> running{0};
    Host host({.types = {meadow()}, .settings = {.max_tasks = 3}, .executor = pool_of(8)});
    host.renderer->on_prepare = [&](const PatchInfo&, const Patch&) {
        EXPECT_LE(++running, 3);
        if (started++ < 3) three_at_once.arrive_and_wait();
        std::this_thread::yield();
        --running;
        return Status{};
    };
    host.add_chunks(6, 6);
    EXPECT_EQ(host.settle(), SettleEnd::settled);
}

/// One chunk on a pool of one thread, whose worker can be held inside the surface or inside the renderer.
class HeldWorker : public ::testing::TestWithParam<bool> {
protected:
    HeldWorker() {
        if (in_renderer()) {
            host.renderer->on_prepare = [this](const PatchInfo&, const Patch&) {
                trap.pass();
                return Status{};
            };
        } else {
            host.wrap = [this](auto inner) {
                return std::make_shared<OpaqueSurface>(std::move(inner), [this] { trap.pass(); });
            };
        }
        host.add_chunks(1, 1);
    }

    static bool in_renderer() { return GetParam(); }

    void hold_streaming() {
        trap.arm();
        host.tick();
        trap.wait_for_catch();
    }

    void hold_a_refresh() {
        host.settle();
        flush(*pool);
        host.sculpt(square({16, 16}, 4));
        hold_streaming();
    }

    Trap trap;
    std::shared_ptr<asio::ThreadPool> pool = pool_of(1);
    Host host{{.types = {meadow()}, .executor = pool}};
};

TEST_P(HeldWorker, ItsChunkIsUnloadedAndLoadedAgainWithOtherGround) {
    hold_streaming();
    host.remove_chunk(Host::chunk_at(0, 0));
    host.tick();
    host.land.raise(square({0, 0}, 99), 5);
    const Revision revision = host.add_chunk(Host::chunk_at(0, 0), {{0, 0}, {32, 32}});
    host.renderer->on_commit = [revision](const Changes& changes) {
        for (const ShownPatch& patch : changes.shown) EXPECT_EQ(patch.info.revision, revision);
    };
    host.frames(3);
    trap.release();
    EXPECT_EQ(host.settle(), SettleEnd::settled);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST_P(HeldWorker, ItsCellIsEditedAndTheTickShowsTheEditWithoutIt) {
    hold_streaming();
    host.sculpt(square({16, 16}, 4));
    host.frames(2);
    const Grass edited = host.grass();
    EXPECT_EQ(edited, host.fresh_grass());
    trap.release();
    flush(*pool);
    host.frames(2);
    EXPECT_EQ(host.grass(), edited);
    EXPECT_EQ(host.stats().handles, 4U);
}

TEST_P(HeldWorker, ItsRefreshIsEditedAgainAndNoTickWaitsPastItsBudget) {
    hold_a_refresh();
    const Grass before = host.grass();
    for (int frame = 0; frame < 3; ++frame) {
        host.sculpt(square({16, 16}, 6));
        host.tick();
    }
    EXPECT_EQ(host.grass(), before);
    trap.release();
    EXPECT_EQ(host.settle(), SettleEnd::settled);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST_P(HeldWorker, SettlingTimesOutEvenOnAClockThatStandsStill) {
    hold_streaming();
    EXPECT_EQ(must(host.system->settle({.timeout_seconds = 0.02})), SettleEnd::timed_out);
    trap.release();
    flush(*pool);
}

TEST_P(HeldWorker, TheSystemIsDestroyedAndWaitsOnlyForPrepare) {
    hold_a_refresh();
    auto closing = std::async(std::launch::async, [this] { return host.close(); });
    if (in_renderer()) {
        EXPECT_EQ(closing.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
    } else {
        closing.wait();
    }
    trap.release();
    EXPECT_EQ(closing.get(), std::vector<std::string>{});
    flush(*pool);
    EXPECT_TRUE(host.renderer->handles().empty());
}

INSTANTIATE_TEST_SUITE_P(, HeldWorker, ::testing::Bool(),
                         [](const auto& held) { return held.param ? "InTheRenderer" : "InTheSurface"; });

TEST(Pool, EveryRevisionIsOnTimeWithAnInfiniteBudget) {
    Host host({.types = {meadow(), flowers()}, .settings = {.edit_budget_ms = infinity}, .executor = pool_of(4)});
    host.add_chunks(3, 3);
    host.settle();
    Grass due = host.grass();
    for (int frame = 0; frame < 60; ++frame) {
        host.sculpt(square({20.0 + frame, 20.0 + frame}, 8), 0.05);
        host.tick();
        ASSERT_EQ(host.grass(), due) << frame;
        due = host.fresh_grass();
    }
}

TEST(Pool, ATickThatIsItselfTheOnlyThreadsJobStillShowsEditsOnTime) {
    const auto pool = pool_of(1);
    Host host({.types = {meadow()}, .executor = pool});
    pool->run([&] {
        host.add_chunks(2, 2);
        EXPECT_EQ(host.settle(), SettleEnd::settled);
        host.sculpt(square({32, 32}, 8));
        host.frames(2);
        EXPECT_EQ(host.grass(), host.fresh_grass());
    });
    flush(*pool);
}

TEST(Pool, QueriesRunOnManyThreadsWhileWorkersBuild) {
    Host host({.types = {meadow()}, .executor = pool_of(2)});
    host.add_chunks(6, 6);
    host.tick();
    std::vector<std::future<std::size_t>> counts(4);
    for (auto& count : counts) {
        count = std::async(std::launch::async, [&system = std::as_const(*host.system)] {
            must(system.for_each_handle({}, [](PatchHandle) {}));
            must(system.cells());
            return must(system.plants_in(RotatedBox{{32, 32}, {32, 32}})).size();
        });
    }
    for (auto& count : counts) EXPECT_EQ(count.get(), 1024U);
}

TEST(Pool, ATickFromASecondThreadIsRefused) {
    Host host({});
    std::string refusal;
    host.renderer->on_commit = [&](const Changes&) {
        refusal = refusal_of(std::async(std::launch::async, [&] { return host.system->tick(); }).get());
    };
    host.tick();
    EXPECT_TRUE(refusal.ends_with("from two threads at once")) << refusal;
    EXPECT_EQ(host.stats().tick, 1U);
}

/// One frame of a host that does everything at once.
void churn(Host& host, int frame, std::uint64_t seed) {
    const auto draw = [&](int stream) { return noise(frame, stream, seed); };
    const Vec2d at{128 * draw(0), 128 * draw(1)};
    const ChunkId id = Host::chunk_at(static_cast<int>(at.x / 32), static_cast<int>(at.z / 32));
    if (draw(2) < 0.2) host.look_from({at.x, 2, at.z});
    if (draw(3) < 0.5) host.sculpt(square(at, 6), 0.1);
    if (draw(4) < 0.05) host.exclude(ExclusionId{1}, Exclusion{Circle{at, 9}});
    if (draw(5) < 0.05) host.set("density_scale", std::to_string(0.5 + draw(6) / 2));
    if (draw(7) < 0.03) host.set("memory_budget_mb", draw(6) < 0.5 ? "0.02" : "0");
    if (draw(8) < 0.05) host.replace_chunks({id}, {{id, host.surfaces.at(id)->bounds()}});
    if (draw(9) < 0.01) must(host.system->set_renderer(host.renderer));
    host.tick();
    (void)host.cells();
    if (draw(10) < 0.5) std::this_thread::yield();
}

TEST(Pool, AHostThatDoesEverythingAtOnceEndsWithAFreshScatter) {
    for (const std::uint32_t cells_per_task : {0U, 2U}) {
        std::atomic<int> calls{0};
        std::atomic<bool> faulty{true};
        Host host({.types = {meadow(50), flowers(30)},
                   .settings = {.edit_budget_ms = cells_per_task * 1.0},
                   .executor = pool_of(4),
                   .cells_per_task = cells_per_task});
        host.renderer->provisional = cells_per_task == 0;
        host.renderer->on_prepare = [&](const PatchInfo&, const Patch&) {
            return faulty && ++calls % 37 == 0 ? Status(Error{"busy"}) : Status{};
        };
        host.add_chunks(4, 4);
        for (int frame = 0; frame < 600; ++frame) churn(host, frame, cells_per_task);
        faulty = false;
        host.set("memory_budget_mb", "0");
        host.frames(3);
        EXPECT_EQ(host.settle(), SettleEnd::settled);
        EXPECT_EQ(host.grass(), host.fresh_grass());
    }
}

TEST(Pool, TheSystemCanBeDestroyedAtAnyMomentWithOrWithoutItsPool) {
    const auto lasting_pool = pool_of(3);
    for (int round = 0; round < 40; ++round) {
        Host host({.types = {meadow(50), flowers(30)}, .executor = round % 2 == 0 ? lasting_pool : pool_of(3)});
        host.add_chunks(4, 4);
        host.look_from({64, 2, 64});
        for (int frame = 0; frame <= round % 7; ++frame) churn(host, frame, static_cast<std::uint64_t>(round));
        EXPECT_EQ(host.close(), std::vector<std::string>{});
    }
}

}  // namespace
}  // namespace sward::testing
