// The condition and the canopy, read from many threads between a host's edits.
#include <future>
#include <latch>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"
#include "sward/asio/thread_pool.hpp"
#include "sward/canopy.hpp"
#include "sward/condition.hpp"

namespace sward::testing {
namespace {

struct Answers {
    std::vector<double> numbers;
    std::vector<std::byte> saved;
    std::vector<std::byte> changes;
    bool operator==(const Answers&) const = default;
};

/// Makes every const call of both.
Answers ask_around(const System& system, Vec2d at, ConditionVersion since) {
    const Condition& condition = system.condition();
    const Canopy& canopy = system.canopy();
    const Vec3d from{at.x - 6, 0.3, at.z};
    const Vec3d to{at.x + 6, 0.2, at.z + 1};
    const std::optional<CanopyHit> hit = must(canopy.raycast(from, to));
    Answers answers{{must(condition.at(at, blades)).cut, must(canopy.height_at(at)), must(canopy.hidden(from, to)),
                     hit ? hit->distance : -1, canopy.grass_distance(), static_cast<double>(condition.stats().tiles),
                     static_cast<double>(must(canopy.stale_since({})).grass.size())},
                    must(condition.save()),
                    must(condition.changes_since(since))};
    const FarMap map = must(canopy.bake_far_map({.rect = square(at, 8), .size = {4, 4}}));
    answers.numbers.insert(answers.numbers.end(), map.heights.begin(), map.heights.end());
    return answers;
}

TEST(Readers, GetTheSameAnswersOnManyThreadsWhileWorkersBuild) {
    Host host({.types = {meadow(), flowers()}, .executor = must(asio::ThreadPool::create(2))});
    host.add_chunks(3, 3);
    Condition& condition = host.system->condition();
    must(condition.set_regrowth(8));
    std::mt19937 random(1);
    std::uniform_real_distribution<double> anywhere(10, 86);
    for (int frame = 0; frame < 20; ++frame) {
        const Vec2d at{anywhere(random), anywhere(random)};
        const ConditionVersion before = condition.version();
        must(condition.set_time(frame));
        must(condition.cut({Circle{at, 1.5}, 0.3}, 0.05));
        must(host.system->canopy().set_look({}, {.height = 0.5F + 0.02F * static_cast<float>(frame)}));
        host.sculpt(square(at, 3), 0.05);
        host.tick();

        // They are the first to ask since the edits, so anything that is worked out on demand is raced for.
        std::vector<std::future<Answers>> readers(3);
        std::latch together(std::ssize(readers));
        for (std::future<Answers>& reader : readers) {
            reader = std::async(std::launch::async, [&] {
                together.arrive_and_wait();
                return ask_around(*host.system, at, before);
            });
        }
        for (const std::future<Answers>& reader : readers) reader.wait();
        const Answers expected = ask_around(*host.system, at, before);
        EXPECT_EQ(expected.numbers.front(), 1) << "just cut, in frame " << frame;
        for (std::future<Answers>& reader : readers) EXPECT_TRUE(reader.get() == expected) << "frame " << frame;
    }
}

}  // namespace
}  // namespace sward::testing
