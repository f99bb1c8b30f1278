// This program replaces the global allocator, to count the system's allocations and to make each one fail in turn.
#include <cstdlib>
#include <limits>
#include <new>

#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"
#include "sward/look.hpp"
#include "sward/mesh.hpp"
#include "sward/season.hpp"

namespace {

struct Allocator {
    bool watching = false;  // only the system's own allocations, and not the test's
    long count = 0;
    long first_failure = -1;
    long last_failure = -1;
} allocator;

void* allocate(std::size_t bytes, std::size_t alignment) noexcept {
    if (allocator.watching) {
        const long index = allocator.count++;
        if (index >= allocator.first_failure && index <= allocator.last_failure) return nullptr;
    }
    return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
}

void* or_throw(void* block) { return block ? block : throw std::bad_alloc(); }

}  // namespace

void* operator new(std::size_t bytes) { return or_throw(allocate(bytes, alignof(std::max_align_t))); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
    return allocate(bytes, alignof(std::max_align_t));
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return or_throw(allocate(bytes, static_cast<std::size_t>(alignment)));
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
void operator delete(void* block, std::align_val_t) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { operator delete(block); }

namespace sward::testing {
namespace {

class Watch {
public:
    explicit Watch(bool on) : before_(std::exchange(allocator.watching, on)) {}
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { allocator.watching = before_; }

private:
    bool before_;
};

/// Keeps the recording renderer's own allocations out of the count.
struct Unwatched final : Renderer {
    Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) override {
        const Watch watch(false);
        return inner.prepare(info, std::move(patch));
    }
    void commit(Changes&& changes) noexcept override {
        const Watch watch(false);
        inner.commit(std::move(changes));
    }

    RecordingRenderer inner;
};

/// Streams, edits, excludes, splits and changes a setting, repeating each call that runs out of memory.
class Scenario {
public:
    Scenario() {
        land_.raise(square({16, 8}, 2), 1);
        edited_ = land_.surface(left);
        halves_ = {{ChunkId{3}, land_.surface({{16, 0}, {24, 16}})}, {ChunkId{4}, land_.surface({{24, 0}, {32, 16}})}};
    }

    /// Returns the grass once the faults have stopped.
    Grass run() {
        const auto renderer = std::make_shared<Unwatched>();
        const auto executor = std::make_shared<SteppedExecutor>();
        std::optional<System> system = must(System::create({.types = {meadow(50), flowers(50)},
                                                            .settings = {.memory_budget_mb = 1},
                                                            .renderer = renderer,
                                                            .executor = executor,
                                                            .clock = std::make_shared<FakeClock>()}));
        const auto insist = [](const auto& call) {
            for (const Watch watch(true); !call();) continue;
        };
        const auto frame = [&] {
            const Watch watch(true);
            (void)system->tick();
            executor->drain();
        };
        insist([&] { return system->set_view({}); });
        insist([&] { return system->add_chunk(ChunkId{1}, first_); });
        insist([&] { return system->add_chunk(right_id, second_); });
        frame();
        frame();
        insist([&] { return system->set_surface(ChunkId{1}, edited_); });
        insist([&] { return system->set_exclusion(ExclusionId{1}, pond_); });
        frame();
        insist([&] { return system->replace_chunks({&right_id, 1}, halves_); });
        frame();
        insist([&] { return system->set_settings({.density_scale = 0.5}); });
        frame();
        insist([&] { return system->plants_in(pond_.shape); });
        frame();

        EXPECT_EQ(must(system->settle()), SettleEnd::settled);
        Grass grass = renderer->inner.grass();
        allocator.first_failure = 0;
        allocator.last_failure = std::numeric_limits<long>::max();
        {
            const Watch watch(true);
            system.reset();
        }
        EXPECT_TRUE(renderer->inner.handles().empty()) << "the last commit needs no memory";
        EXPECT_EQ(renderer->inner.take_complaints(), std::vector<std::string>{});
        return grass;
    }

private:
    static constexpr Rect left{{0, 0}, {16, 16}};
    static constexpr ChunkId right_id{2};

    Land land_;
    std::shared_ptr<const Surface> first_ = land_.surface(left);
    std::shared_ptr<const Surface> second_ = land_.surface({{16, 0}, {32, 16}});
    std::shared_ptr<const Surface> edited_;
    std::vector<NewChunk> halves_;
    Exclusion pond_{Circle{{16, 8}, 5}, {"meadow"}};
};

TEST(Allocation, WhicheverFailsTheGrassComesRightAndEveryHandleIsReleased) {
    Scenario scenario;
    allocator = {};
    const Grass expected = scenario.run();
    const long allocations = allocator.count;
    ASSERT_EQ(expected.size(), 6U);
    ASSERT_GT(allocations, 100);
    for (const long burst : {1, 6}) {
        for (long first = 0; first < allocations; ++first) {
            allocator = {.first_failure = first, .last_failure = first + burst - 1};
            ASSERT_EQ(scenario.run(), expected) << burst << " from allocation " << first;
        }
    }
}

TEST(Allocation, NoneThatIsForAMessageCostsAnyGrass) {
    struct CountingLog final : LogSink {
        void write(LogLevel, std::string_view) noexcept override { ++lines; }
        int lines = 0;
    };
    const auto renderer = std::make_shared<Unwatched>();
    const auto log = std::make_shared<CountingLog>();
    Host host({.types = {meadow()}, .renderer = renderer, .log = log});
    host.add_chunks(1, 1);
    host.settle();
    renderer->inner.on_prepare = [](const PatchInfo&, const Patch&) {
        return Status(Error{"a reason that is too long for a string to hold in itself"});
    };
    host.add_chunks(1, 1, 1, 0);
    host.frames(1);

    allocator = {.first_failure = 0, .last_failure = std::numeric_limits<long>::max()};
    const bool ticked = [&] {
        const Watch watch(true);
        return static_cast<bool>(host.system->tick());
    }();
    EXPECT_TRUE(ticked);
    EXPECT_GT(allocator.count, 0);
    EXPECT_EQ(log->lines, 1);
    EXPECT_EQ(renderer->inner.shown.size(), 4U);
}

TEST(Allocation, OneThatFailsInCheckingAValueIsAnErrorAndNotAnException) {
    const auto without_memory = [](const auto& invalid) {
        allocator = {.first_failure = 0, .last_failure = std::numeric_limits<long>::max()};
        const Watch watch(true);
        return validate(invalid);
    };
    const std::vector<GrassType> types{meadow(30)};
    for (const Status& status :
         {without_memory(Mesh{}), without_memory(Look{.height = -1}), without_memory(types),
          without_memory(Grid{.cell_size = -1}), without_memory(Wind{.strength = -1}), without_memory(Season{-1})}) {
        ASSERT_FALSE(status);
        EXPECT_EQ(status.error().kind, ErrorKind::out_of_memory);
    }
}

TEST(Allocation, ATickInWhichNothingChangesMakesNone) {
    Host host({.types = {meadow(30), flowers(20)}, .renderer = std::make_shared<Unwatched>()});
    host.add_chunks(6, 6);
    for (const double height : {2.0, 500.0}) {
        host.look_from({90, height, 90});
        host.settle();
        allocator = {};
        const Watch watch(true);
        for (int frame = 0; frame < 20; ++frame) {
            host.look_from({90, height + frame * 1e-4, 90});
            host.tick();
        }
        EXPECT_EQ(allocator.count, 0);
    }
}

}  // namespace
}  // namespace sward::testing
