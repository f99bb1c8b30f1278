// The condition store on a device that is plain memory.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "condition/condition_store.hpp"

namespace sward::gpu {
namespace {

class RowsInMemory final : public ConditionDevice {
public:
    Status resize(std::size_t count) override {
        rows.assign(fails ? 0 : count, layout::uvec4(0xdeadU));
        return fails && count != 0 ? Status{Error{"no memory"}} : Status{};
    }
    Status write(std::uint32_t first, std::span<const layout::uvec4> given) override {
        if (fails) return Error{"no memory"};
        for (const layout::uvec4& row : given) rows.at(first++) = row;
        rows_written += given.size();
        return {};
    }

    /// As cull/wear.glsl finds it: the cut time of a tile's first state, or 0.
    [[nodiscard]] std::uint32_t mark_at(std::uint32_t mask, GroundId ground, Cell place) const {
        const layout::uvec3 key(place.x, place.z, static_cast<std::uint32_t>(ground));
        for (std::uint32_t slot = layout::condition_hash(key.x, key.y, key.z); !rows.empty(); ++slot) {
            const layout::uvec4 entry = rows.at(slot & mask);
            if (entry.w == 0) break;
            if (layout::uvec3(entry) == key) return rows.at(rows.at(entry.w).z).y;
        }
        return 0;
    }

    std::vector<layout::uvec4> rows;
    std::size_t rows_written = 0;
    bool fails = false;
};

std::shared_ptr<const ConditionTile> marked_tile(std::uint32_t mark, std::uint32_t states) {
    std::vector<std::uint32_t> words(1 + 6 * states + (states > 1 ? 256 : 0));
    words[0] = states;
    words[1] = mark;
    return std::make_shared<ConditionTile>(ConditionTile{{{TypeKey{}, std::move(words)}}});
}

class StoredCondition : public ::testing::Test {
protected:
    Status apply(GroundId ground, std::vector<ChangedTile> tiles, bool starts_afresh = false) {
        ConditionChanges changes;
        changes.add(
            ConditionUpdate{0, starts_afresh, std::move(tiles), std::make_shared<std::vector<VarietyRegrowth>>()});
        store.apply(ground, changes);
        return store.flush();
    }

    RowsInMemory device;
    ConditionStore store{device};
};

TEST_F(StoredCondition, FindsEveryTileThroughRandomEditsFreesAndFailures) {
    std::mt19937 random(1);
    const auto draw = [&](std::uint32_t count) { return static_cast<std::uint32_t>(random() % count); };
    std::map<std::pair<GroundId, Cell>, std::uint32_t> marks;
    for (std::uint32_t step = 1; step < 600; ++step) {
        const GroundId ground{draw(2)};
        const bool afresh = draw(150) == 0;
        for (auto& [key, mark] : marks) mark = afresh && key.first == ground ? 0 : mark;
        // It fills and empties by turns.
        const std::uint32_t freed_in_ten = step / 100 % 2 == 0 ? 2 : 9;
        std::vector<ChangedTile> tiles(draw(30));
        for (ChangedTile& changed : tiles) {
            changed = {static_cast<int>(draw(24)) - 12, static_cast<int>(draw(24)) - 12, nullptr};
            if (draw(10) >= freed_in_ten) changed.tile = marked_tile(step, 1 + draw(40));
            marks[{ground, {changed.x, changed.z}}] = changed.tile ? step : 0;
        }
        device.fails = draw(20) == 0;
        if (!apply(ground, tiles, afresh)) {
            ASSERT_TRUE(device.fails);
            ASSERT_EQ(store.field_of(ground), nullptr);
            continue;
        }
        for (const auto& [key, mark] : marks)
            ASSERT_EQ(device.mark_at(store.table_mask(), key.first, key.second), mark) << "step " << step;
    }
}

TEST_F(StoredCondition, WritesOnlyWhatChangedAndGivesItsMemoryBack) {
    std::vector<ChangedTile> tiles;
    tiles.reserve(25'000);
    for (int i = 0; i < 25'000; ++i) tiles.push_back({i % 160, i / 160, marked_tile(1, 2)});
    ASSERT_TRUE(apply(GroundId::first, tiles));
    const std::size_t full = device.rows.size();
    device.rows_written = 0;
    ASSERT_TRUE(apply(GroundId::first, {}));
    EXPECT_EQ(device.rows_written, 0U);
    ASSERT_TRUE(apply(GroundId::first, {{3, 4, marked_tile(2, 3)}}));
    EXPECT_LT(device.rows_written, 80U);

    for (ChangedTile& changed : tiles) changed.tile = nullptr;
    ASSERT_TRUE(apply(GroundId::first, {tiles.begin() + 1, tiles.end()}));
    EXPECT_LT(device.rows.size(), full / 100);
    ASSERT_TRUE(apply(GroundId::first, tiles));
    EXPECT_TRUE(device.rows.empty());
}

TEST(ConditionQueue, KeepsOnlyTheNewestOfATileThatNothingTakes) {
    const auto varieties = std::make_shared<std::vector<VarietyRegrowth>>();
    ConditionQueue queue;
    std::vector<std::weak_ptr<const ConditionTile>> posted;
    for (std::uint32_t tick = 10; tick < 110; ++tick) {
        const std::shared_ptr<const ConditionTile> tile = marked_tile(tick, 1);
        posted.push_back(tile);
        queue.post(tick, std::make_shared<ConditionUpdate>(ConditionUpdate{tick, false, {{0, 0, tile}}, varieties}),
                   tick - 8);
    }
    EXPECT_EQ(std::ranges::count_if(posted, [](const auto& tile) { return !tile.expired(); }), 10);
    EXPECT_EQ(queue.take(105).now, 105U);
    EXPECT_EQ(queue.take(200).tiles.at({0, 0})->layers[0].words[1], 109U);
}

}  // namespace
}  // namespace sward::gpu
