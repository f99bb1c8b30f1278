// A system on a pool, and a render thread that takes its commits into the stores. ThreadSanitizer runs these too.
#include <atomic>
#include <deque>
#include <semaphore>
#include <set>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "condition/condition_store.hpp"
#include "core/scheduler/host/host.hpp"
#include "store/patch_store.hpp"
#include "support/terrain.hpp"
#include "sward/asio/thread_pool.hpp"
#include "sward/condition.hpp"

namespace sward::testing {
namespace {

/// Keeps nothing. A tile grows as many plants as it has room for.
class IdleDevice final : public gpu::StoreDevice, public gpu::ConditionDevice {
public:
    Status open_page(std::uint32_t, std::uint32_t) override { return {}; }
    void close_page(std::uint32_t) noexcept override {}
    Status transfer(const gpu::Transfers&) override { return {}; }
    Status scatter(std::span<const gpu::Reservation> tiles) override {
        std::vector<std::uint32_t>& counts = counts_.emplace_back();
        for (const gpu::Reservation& reserved : tiles) counts.push_back(reserved.tile->capacity);
        return {};
    }
    std::optional<std::span<const std::uint32_t>> take_counts() override {
        taken_ = std::move(counts_.front());
        counts_.pop_front();
        return taken_;
    }
    void forget_counts() noexcept override { counts_.clear(); }

    Status resize(std::size_t) override { return {}; }
    Status write(std::uint32_t, std::span<const gpu::layout::uvec4>) override { return {}; }

private:
    std::deque<std::vector<std::uint32_t>> counts_;
    std::vector<std::uint32_t> taken_;
};

/// What there is to draw after a tick.
struct Drawable {
    std::set<PatchId> patches;
    std::size_t condition_tiles = 0;
    bool operator==(const Drawable&) const = default;
};

/// Passes everything on to the intake, and notes which patches are shown.
class Relay final : public Renderer {
public:
    explicit Relay(std::shared_ptr<Renderer> to) : to_(std::move(to)) {}

    PatchContent content() const noexcept override { return to_->content(); }
    Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) override {
        return to_->prepare(info, std::move(patch));
    }
    void commit(Changes&& changes) noexcept override {
        for (const ShownPatch& patch : changes.shown) shown.insert(patch.info.id);
        for (const ReleasedPatch& patch : changes.released) shown.erase(patch.id);
        to_->commit(std::move(changes));
    }
    void take_reports(std::vector<PatchReport>& reports) override { to_->take_reports(reports); }
    void describe_detail(std::span<const VarietyInfo> varieties, Detail& detail) override {
        to_->describe_detail(varieties, detail);
    }

    std::set<PatchId> shown;

private:
    std::shared_ptr<Renderer> to_;
};

/// What a backend does on its own thread, less the graphics API.
class RenderSide {
public:
    RenderSide() { store_.add_ground(intake); }

    Drawable update(std::uint64_t tick) {
        ++frames_;
        intake->set_content(frames_ / 40 % 2 == 0 ? PatchContent::tiles : PatchContent::instances);
        requests->set_look({}, {.thin_distance = frames_ / 25 % 2 == 0 ? 10.0F : 30.0F});
        requests->advance(1.0 / 60);
        requests->note_cull(camera_, {.pose = {.position = {frames_ % 96 * 1.0, 2, 48}}});
        EXPECT_TRUE(store_.update(tick));

        gpu::Ground& ground = store_.grounds().front();
        gpu::ConditionChanges& changes = ground.condition_changes();
        if (changes.starts_afresh) tiles_.clear();
        for (const auto& [place, tile] : changes.tiles) tile ? void(tiles_.insert(place)) : void(tiles_.erase(place));
        condition_.apply(ground.id(), changes);
        EXPECT_TRUE(condition_.flush());
        EXPECT_TRUE(intake->take_fault());

        Drawable drawable{.condition_tiles = tiles_.size()};
        for (const auto& [key, region] : ground.regions()) {
            for (const gpu::StoredPatch& patch : region.patches) {
                if (patch.source) drawable.patches.insert(patch.source->id);
            }
        }
        return drawable;
    }

    const std::shared_ptr<gpu::DetailRequests> requests = std::make_shared<gpu::DetailRequests>();
    const std::shared_ptr<gpu::Intake> intake = std::make_shared<gpu::Intake>(requests);

private:
    std::shared_ptr<int> camera_ = std::make_shared<int>();
    IdleDevice device_;
    gpu::PatchStore store_{device_, std::size_t{1} << 24};
    gpu::ConditionStore condition_{device_};
    std::set<Cell> tiles_;
    int frames_ = 0;
};

class TwoThreads : public ::testing::Test {
protected:
    TwoThreads() {
        host.add_chunks(3, 3);
        must(host.system->condition().set_regrowth(2));
    }

    /// Moves, sculpts, mows and replaces chunks, and ticks.
    Drawable play(int frame) {
        const auto draw = [&](int stream) { return noise(frame, stream, 1); };
        const Vec2d at{96 * draw(0), 96 * draw(1)};
        const ChunkId id = Host::chunk_at(static_cast<int>(at.x / 32), static_cast<int>(at.z / 32));
        if (draw(2) < 0.2) host.look_from({at.x, 2, at.z});
        if (draw(3) < 0.3) host.sculpt(square(at, 4), 0.05);
        if (draw(4) < 0.05) host.replace_chunks({id}, {{id, host.surfaces.at(id)->bounds()}});
        Condition& condition = host.system->condition();
        must(condition.set_time(frame / 10.0));
        // Each cut meets the last, so tiles are edited while the render thread holds them.
        must(condition.cut({Circle{{0.4 * (frame % 200), 40}, 0.5}}, 0.1));
        must(host.system->tick());
        return drawable();
    }

    Drawable drawable() const { return {relay->shown, host.system->condition().stats().tiles}; }

    RenderSide render;
    std::shared_ptr<Relay> relay = std::make_shared<Relay>(render.intake);
    Host host{{.types = {meadow(70), flowers(40)}, .renderer = relay, .executor = must(asio::ThreadPool::create(3))}};
};

TEST_F(TwoThreads, ARenderThreadThatRunsBehindHoldsJustWhatEachTickShowed) {
    constexpr int frames = 200;
    constexpr int most_behind = 3;
    host.look_from({48, 2, 48});
    host.settle();
    const std::uint64_t first_tick = host.stats().tick + 1;
    std::vector<Drawable> drawn;
    std::counting_semaphore<> ticked(0);
    std::counting_semaphore<> room(most_behind);
    std::thread render_thread([&] {
        for (int frame = 0; frame < frames; ++frame) {
            ticked.acquire();
            drawn.push_back(render.update(first_tick + frame));
            room.release();
        }
    });
    std::vector<Drawable> shown;
    for (int frame = 0; frame < frames; ++frame) {
        room.acquire();
        shown.push_back(play(frame));
        if (frame > 0) ticked.release();
    }
    ticked.release();
    render_thread.join();

    for (int frame = 0; frame < frames; ++frame) {
        ASSERT_EQ(drawn[frame].patches, shown[frame].patches) << "frame " << frame;
        ASSERT_EQ(drawn[frame].condition_tiles, shown[frame].condition_tiles) << "frame " << frame;
    }
    EXPECT_NE(shown.front(), shown.back());
}

TEST_F(TwoThreads, ARenderThreadThatKeepsNoStepCatchesUp) {
    constexpr std::uint64_t newest = std::numeric_limits<std::uint64_t>::max();
    // Relaxed, so that nothing but the intake orders the two threads.
    std::atomic<int> played{0};
    constexpr int frames = 300;
    std::thread render_thread([&] {
        for (int seen = 0; seen < frames; seen = played.load(std::memory_order_relaxed)) {
            const bool stalls = seen % 100 >= 60;
            if (!stalls) render.update(newest);
            std::this_thread::yield();
        }
    });
    for (int frame = 0; frame < frames; ++frame) {
        play(frame);
        played.fetch_add(1, std::memory_order_relaxed);
        std::this_thread::yield();
    }
    render_thread.join();

    EXPECT_EQ(host.settle(), SettleEnd::settled);
    EXPECT_FALSE(drawable().patches.empty());
    EXPECT_EQ(render.update(newest), drawable());
}

}  // namespace
}  // namespace sward::testing
