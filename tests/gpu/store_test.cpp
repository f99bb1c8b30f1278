// The patch store on a device that is plain memory.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <random>

#include "store/patch_store.hpp"
#include "store/transfer_plan.hpp"

namespace sward::gpu {
namespace {

constexpr std::uint64_t latest = std::numeric_limits<std::uint64_t>::max();
constexpr std::size_t megabyte = std::size_t{1} << 20;

/// A tile's first word says how many plants grow from it, and its second marks them. Counts take two updates.
class MemoryDevice final : public StoreDevice {
public:
    Status open_page(std::uint32_t page, std::uint32_t words) override {
        if (words > largest_page) return Error{"no memory for a page", ErrorKind::out_of_memory};
        EXPECT_TRUE(pages.try_emplace(page, words).second);
        ++pages_opened;
        return {};
    }
    void close_page(std::uint32_t page) noexcept override { pages.erase(page); }
    /// As transfer.glsl does it.
    Status transfer(const Transfers& transfers) override {
        if (transfers_fail) return Error{"no memory for a transfer", ErrorKind::out_of_memory};
        TransferPlan plan;
        plan.build(transfers, pages.rbegin()->first + 1);
        std::vector<layout::uvec4> transit = plan.words;
        transit.resize(plan.transit_bytes / word_bytes);
        for (const bool gather : {true, false}) {
            for (auto& [number, page] : pages) {
                const std::uint32_t first = gather ? transit[number].x : transit[number].y;
                const TransferPlan::Groups groups = plan.groups[number];
                for (const layout::uvec4 piece :
                     std::span(transit).subspan(first, gather ? groups.gather : groups.put)) {
                    for (std::uint32_t i = 0; i < piece.z; ++i) {
                        if (gather) transit.at(piece.y + i).w = page.at(piece.x + i);
                        if (!gather) page.at(piece.x + i) = transit.at(piece.y + i).w;
                    }
                }
            }
        }
        for (const Transfers::Move& move : transfers.moves) copied_bytes += move.to.words * word_bytes;
        return {};
    }
    Status scatter(std::span<const Reservation> tiles) override {
        auto& [due, counts] = counts_.emplace_back(updates + 2, std::vector<std::uint32_t>{});
        for (const auto& [tile, block] : tiles) {
            std::ranges::fill(marks(block), tile->words[1]);
            counts.push_back(tile->words[0]);
        }
        return {};
    }
    std::optional<std::span<const std::uint32_t>> take_counts() override {
        if (counts_.front().first > updates) return std::nullopt;
        taken_ = std::move(counts_.front().second);
        counts_.pop_front();
        return taken_;
    }
    void forget_counts() noexcept override { counts_.clear(); }

    std::span<std::uint32_t> marks(const Block& block) {
        EXPECT_GT(block.first, 0U);
        EXPECT_LE(block.first + block.words, pages.at(block.page).size());
        return std::span(pages.at(block.page)).subspan(block.first, block.words);
    }

    std::map<std::uint32_t, std::vector<std::uint32_t>> pages;  ///< The last quarter of each word.
    std::uint32_t largest_page = std::numeric_limits<std::uint32_t>::max();
    bool transfers_fail = false;
    int updates = 0;
    int pages_opened = 0;
    std::size_t copied_bytes = 0;

private:
    std::deque<std::pair<int, std::vector<std::uint32_t>>> counts_;
    std::vector<std::uint32_t> taken_;
};

/// Stands for a system.
class Feed {
public:
    ~Feed() {
        while (!held.empty()) release(0);
        commit();
    }

    /// A tile if it has a `capacity`. Its plants are marked with its id.
    Prepared show(std::uint32_t count, std::uint32_t capacity = 0) {
        const std::uint32_t id = ++last_id_;
        Patch patch{.frame = {.cell = {static_cast<int>(id % 50), static_cast<int>(id / 50)}}};
        if (capacity == 0) patch.instances.assign(count, {.traits = id});
        if (capacity != 0) patch.tile = GroundTile{{count, id}, 16, 1, capacity};
        const Prepared prepared = *intake->prepare({PatchId{id}}, std::move(patch));
        changes_.shown.push_back({{PatchId{id}}, prepared.handle});
        held.push_back({PatchId{id}, prepared.handle});
        return prepared;
    }
    void release(std::size_t index) {
        changes_.released.push_back(held[index]);
        held.erase(held.begin() + static_cast<std::ptrdiff_t>(index));
    }
    void commit() {
        changes_.tick = ++tick;
        intake->commit(std::exchange(changes_, {}));
    }

    std::shared_ptr<Intake> intake = std::make_shared<Intake>(std::make_shared<DetailRequests>());
    std::deque<ReleasedPatch> held;
    std::uint64_t tick = 0;

private:
    Changes changes_;
    std::uint32_t last_id_ = 0;
};

class PageStore : public ::testing::Test {
protected:
    PageStore() { store.add_ground(feed.intake); }

    void update(std::uint64_t tick = latest) {
        ++device.updates;
        device.copied_bytes = 0;
        ASSERT_TRUE(store.update(tick));
    }
    void step(int frames = 1) {
        for (int frame = 0; frame < frames; ++frame) {
            feed.commit();
            update();
        }
    }

    /// Checks that every patch still holds its own plants.
    std::vector<PatchId> stored_ids() {
        std::vector<PatchId> ids;
        for (const Ground& ground : store.grounds()) {
            for (const auto& [key, region] : ground.regions()) {
                for (const StoredPatch& patch : region.patches) {
                    if (!patch.source) continue;
                    const PatchId id = ids.emplace_back(patch.source->id);
                    EXPECT_EQ(std::ranges::count(device.marks(patch.block).subspan(patch.clusters),
                                                 static_cast<std::uint32_t>(id)),
                              patch.count);
                }
            }
        }
        return ids;
    }

    /// Most are small, as far ones are, and the tiles among them grow anything from nothing to their capacity.
    void show_any() {
        const auto capacity = static_cast<std::uint32_t>(std::exp2(std::uniform_real_distribution(4.0, 15.5)(random)));
        if (capacity < 250) return void(feed.show(capacity));
        feed.show(std::uniform_int_distribution(1U, capacity)(random), capacity);
    }

    std::size_t resident_bytes() const { return store.stats().resident * word_bytes; }

    MemoryDevice device;
    Feed feed;
    PatchStore store{device, 128 * megabyte};
    std::mt19937 random{1};
};

TEST_F(PageStore, SmallPatchesShareAPage) {
    for (int i = 0; i < 400; ++i) feed.show(30);
    step();
    EXPECT_EQ(device.pages.size(), 1U);
    EXPECT_EQ(stored_ids().size(), 400U);
}

TEST_F(PageStore, StreamingCopiesLittleAndKeepsSpareRoomInBounds) {
    while (resident_bytes() < 60 * megabyte) {
        for (int i = 0; i < 10; ++i) show_any();
        step();
    }
    step(100);
    const int opened = device.pages_opened;
    for (int frame = 0; frame < 1000; ++frame) {
        for (int i = 0; i < 4; ++i) feed.release(random() % feed.held.size());
        for (int i = 0; i < 4; ++i) show_any();
        step();
        ASSERT_LT(device.copied_bytes, 6 * megabyte) << frame;
        // An eighth is tolerated for a while, and on top come holes, a page that has just been opened and the
        // reservations.
        ASSERT_LT(store.stats().page_bytes, resident_bytes() + resident_bytes() / 8 + 12 * megabyte) << frame;
    }
    EXPECT_LT(device.pages_opened - opened, 20);
    EXPECT_EQ(stored_ids().size(), feed.held.size());
}

TEST_F(PageStore, ASmallStoreStreamsWithSpareRoomInProportion) {
    const auto show_one = [&] {
        feed.show(static_cast<std::uint32_t>(std::exp2(std::uniform_real_distribution(4.0, 13.0)(random))));
    };
    for (const std::size_t size : {5 * megabyte, 9 * megabyte, 14 * megabyte}) {
        double sum = 0;
        double worst = 0;
        int opened = 0;
        for (int frame = -200; frame < 500; ++frame) {
            for (int i = 0; i < 4 && resident_bytes() > size; ++i) feed.release(random() % feed.held.size());
            for (int i = 0; i < 8 && resident_bytes() <= size; ++i) show_one();
            step();
            if (frame < 0) {
                opened = device.pages_opened;
                continue;
            }
            const double ratio = static_cast<double>(store.stats().page_bytes) / static_cast<double>(resident_bytes());
            sum += ratio;
            worst = std::max(worst, ratio);
        }
        EXPECT_LT(sum / 500, 1.2) << size;
        EXPECT_LT(worst, 1.4) << size;
        EXPECT_LT(device.pages_opened - opened, 20) << size;
    }
    EXPECT_EQ(stored_ids().size(), feed.held.size());
}

TEST_F(PageStore, APageThatCannotBeEmptiedIsTriedALittleAtATimeAndThenLeftAlone) {
    // Every other patch is small, and leaves a hole that fits none of the others.
    for (int i = 0; i < 60'000; ++i) feed.show(i % 2 == 0 ? 8 : 12);
    step(200);
    for (std::size_t i = feed.held.size() / 2; i-- > 0;) {
        std::swap(feed.held[2 * i], feed.held.back());
        feed.release(feed.held.size() - 1);
    }
    for (int frame = 0; frame < 3000; ++frame) {
        const std::uint64_t tried = store.stats().moves_tried;
        step();
        ASSERT_LE(store.stats().moves_tried - tried, frame < 2500 ? 256U : 0U) << frame;
    }
    EXPECT_GT(store.stats().moves_tried, 1000U);
    EXPECT_EQ(stored_ids().size(), 30'000U);
}

TEST_F(PageStore, ShortOfMemoryAPageOfOnePatchIsNotCopiedOverAndOver) {
    for (int i = 0; i < 100; ++i) feed.show(10'000);
    step(200);
    device.largest_page = 20'000;
    for (int i = 0; i < 40; ++i) feed.show(10'000);
    step();
    const int opened = device.pages_opened;
    step(200);
    EXPECT_EQ(device.pages_opened, opened);
    EXPECT_EQ(stored_ids().size(), 140U);
}

TEST_F(PageStore, PollReturnsTheCauseOfWhatItLoses) {
    feed.show(20, 5000);
    step();
    device.updates += 2;
    device.transfers_fail = true;
    const Status polled = store.poll();
    ASSERT_FALSE(polled);
    EXPECT_EQ(polled.error().message, "no memory for a transfer");
    EXPECT_EQ(store.stats().lost_patches, 1U);
    device.transfers_fail = false;
    step();
}

TEST_F(PageStore, GivesMemoryBackAfterABurstWhicheverPatchesStay) {
    for (int i = 0; i < 3000; ++i) show_any();
    step(4);
    ASSERT_GT(store.stats().page_bytes, 120 * megabyte);
    while (feed.held.size() > 300) feed.release(random() % feed.held.size());
    step(300);
    EXPECT_LT(store.stats().page_bytes, resident_bytes() + 6 * megabyte);
    EXPECT_EQ(stored_ids().size(), 300U);

    const int opened = device.pages_opened;
    step(500);
    EXPECT_EQ(device.pages_opened, opened);
    while (!feed.held.empty()) feed.release(0);
    step(70);
    EXPECT_TRUE(device.pages.empty());
}

TEST_F(PageStore, AReservationLastsOnlyUntilItsCountComes) {
    for (int frame = 0; frame < 300; ++frame) {
        feed.show(20, 50'000);
        step();
        ASSERT_LT(store.stats().page_bytes, 6 * megabyte) << frame;
    }
    EXPECT_EQ(stored_ids().size(), 300U);
}

TEST_F(PageStore, APatchIsChargedForSpareRoomAndForItsUpload) {
    const Prepared small = feed.show(80);
    const Prepared large = feed.show(80'000);
    EXPECT_EQ(large.bytes, 80'000U * 18);
    EXPECT_GT(small.upload_ms, 0);
    EXPECT_GT(large.upload_ms, 10 * small.upload_ms);
    step();
}

TEST_F(PageStore, PatchesThatAreReplacedUnseenDoNotPileUp) {
    feed.show(1000);
    step();
    for (int tick = 0; tick < 500; ++tick) {
        feed.release(0);
        feed.show(1000);
        feed.commit();
        ASSERT_LE(store.stats().staged_bytes, 11 * 1000 * word_bytes);
    }
    update();
    EXPECT_EQ(stored_ids(), std::vector{feed.held[0].id});
    EXPECT_EQ(store.stats().staged_bytes, 0U);
}

TEST_F(PageStore, ARenderThreadSeesEveryCommitWholeHoweverFarBehindItIs) {
    for (const std::uint64_t behind : {100, 1000}) {
        update(feed.tick);
        std::map<std::uint64_t, PatchId> shown_on;
        for (std::uint64_t i = 0; i < behind; ++i) {
            if (!feed.held.empty()) feed.release(0);
            feed.show(10);
            feed.commit();
            shown_on[feed.tick] = feed.held[0].id;
        }
        EXPECT_LT(store.stats().staged_bytes, 610 * 10 * word_bytes);
        for (const auto& [tick, id] : shown_on) {
            update(tick);
            const std::vector<PatchId> stored = stored_ids();
            ASSERT_EQ(stored.size(), 1U) << tick;
            // Only what is ten seconds stale has been merged into a later commit.
            ASSERT_TRUE(feed.tick - tick < 600 ? stored[0] == id : stored[0] >= id) << tick;
        }
    }
}

TEST_F(PageStore, TwoGroundsSharePagesAndKeepTheirOwnPatches) {
    Feed other;
    store.add_ground(other.intake);
    feed.show(100);
    other.show(200);
    other.commit();
    step();
    EXPECT_EQ(store.stats().resident, 300U);
    EXPECT_EQ(device.pages.size(), 1U);
    feed.release(0);
    step();
    EXPECT_EQ(store.stats().resident, 200U);
    EXPECT_EQ(stored_ids().size(), 1U);
}

}  // namespace
}  // namespace sward::gpu
