#include <cmath>

#include "canopy/byte_stream.hpp"
#include "core/canopy/field.hpp"

namespace sward::testing {
namespace {

using ::testing::HasSubstr;

std::size_t catch_up(Condition& client, const Condition& server) {
    const Bytes changes = must(server.changes_since(client.version()));
    must(client.apply_changes(changes));
    return changes.size();
}

System scarred_field(int edits) {
    System system = make_field();
    std::mt19937 random(3);
    must(system.condition().set_regrowth(hay, 500));
    for (int i = 0; i < edits; ++i) {
        must(system.condition().set_time(i * 0.1));
        edit_at_random(system.condition(), random);
    }
    return system;
}

TEST(Sending, AMapThatMissedAnEditAndItsUndoingStillBringsAnotherUpToDate) {
    System server = make_field();
    System relay = make_field();
    System client = make_field();
    must(server.condition().set_limits({.log_bytes = 0}));
    const Footprint spot{RotatedBox{{1, 1}, {2, 2}}};
    must(server.condition().set_dryness(spot, 1));
    catch_up(relay.condition(), server.condition());
    must(server.condition().set_dryness(spot, 0.5));
    catch_up(client.condition(), server.condition());
    must(server.condition().set_dryness(spot, 1));
    catch_up(relay.condition(), server.condition());

    catch_up(client.condition(), relay.condition());
    EXPECT_EQ(must(client.condition().at({1, 1}, hay)).dryness, 1);
    EXPECT_EQ(must(client.condition().save()), must(server.condition().save()));
}

TEST(Sending, AServerAndTwoClientsAgreeAfterTenThousandCutsThoughOneJoinsLate) {
    System server = make_field();
    System early = make_field({.settings = {.quality = 0}, .renderer = std::make_shared<UpdateRecorder>()});
    System late = make_field({.settings = {.quality = 3}, .renderer = std::make_shared<UpdateRecorder>()});
    Condition& truth = server.condition();
    must(truth.set_regrowth(20));
    std::mt19937 random(1);
    for (int i = 1; i <= 12'000; ++i) {
        must(truth.set_time(i / 30.0));
        edit_at_random(truth, random);
        if (i % 2500 == 0) must(truth.set_regrowth(turf, i == 5000 ? 3 : 45));
        // A client's clock runs on between packets, and so is ahead of the edits in the next one.
        must(early.condition().set_time(truth.time() + 0.5));
        if (i % 8 == 0) catch_up(early.condition(), truth);
        // It then misses more than the log holds.
        if (i >= 6000 && i % 100 == 0 && (i < 7000 || i > 9500)) catch_up(late.condition(), truth);
        if (i % 100 != 0) continue;
        must(early.tick());
        must(late.tick());
    }
    ASSERT_GT(truth.stats().tiles, 300U);
    for (System* each : {&server, &early, &late}) must(each->condition().set_time(401));
    for (System* client : {&early, &late}) {
        catch_up(client->condition(), truth);
        EXPECT_EQ(client->condition().version(), truth.version());
        EXPECT_TRUE(must(client->condition().save()) == must(truth.save()));
        EXPECT_EQ(client->condition().stats().memory_bytes, truth.stats().memory_bytes);
        for (double x = -20; x < 20; x += 0.25) {
            ASSERT_EQ(must(client->canopy().height_at({x, x / 2})), must(server.canopy().height_at({x, x / 2})));
        }
    }
}

TEST(Sending, ASwingIsSmallAndHasTheSameBytesOnEveryMachine) {
    System server = make_field();
    must(server.condition().set_time(2));
    must(server.condition().cut({Circle{{1, -1}, 0.5}}, 0.1));
    const Bytes sent = must(server.condition().changes_since({}));
    std::vector<int> edit;
    for (std::size_t i = 10; i + 4 < sent.size(); ++i) edit.push_back(static_cast<int>(sent[i]));
    EXPECT_THAT(edit, ::testing::ElementsAre(0, 1, 0, 32, 50, 0x80, 4, 0, 0, 1, 0x80, 0x10, 0xff, 0x0f));
    EXPECT_EQ(detail::checksum_of(std::as_bytes(std::span("123456789", 9))), 0xcbf43926);

    Polyline arc{.width = 0.6};
    for (int i = 0; i < 24; ++i) arc.points.push_back({9e5 + 2 * std::cos(i / 8.0), 2 * std::sin(i / 8.0)});
    const ConditionVersion before = server.condition().version();
    must(server.condition().cut({arc, 0.1, {"meadow"}}, 0.3));
    EXPECT_LT(must(server.condition().changes_since(before)).size(), 200U);
}

TEST(Sending, AVersionOlderThanTheLogGetsOnlyTheTilesThatChanged) {
    System server = scarred_field(500);
    System client = make_field();
    must(server.condition().set_limits({.log_bytes = 0}));
    const std::size_t whole = catch_up(client.condition(), server.condition());
    must(server.condition().cut({Circle{}}, 0));
    must(server.condition().erase({{10, 10}, {14, 14}}));
    EXPECT_LT(catch_up(client.condition(), server.condition()), whole / 10);
    EXPECT_TRUE(must(client.condition().save()) == must(server.condition().save()));
}

TEST(Sending, RepeatedAndLatePacketsDoNoHarmAndAGapIsRefused) {
    System server = make_field();
    System client = make_field();
    std::vector<Bytes> all;
    std::vector<Bytes> each;
    for (int i = 0; i < 3; ++i) {
        const ConditionVersion before = server.condition().version();
        must(server.condition().set_time(i));
        must(server.condition().set_dryness({Circle{}, 1}, 1));
        all.push_back(must(server.condition().changes_since({})));
        each.push_back(must(server.condition().changes_since(before)));
    }
    must(client.condition().apply_changes(each[0]));
    EXPECT_THAT(refusal_of(client.condition().apply_changes(each[2])), HasSubstr("follow edit 2"));
    for (const Bytes& packet : {all[2], all[1], all[2], each[1]}) must(client.condition().apply_changes(packet));
    EXPECT_EQ(must(client.condition().save()), must(server.condition().save()));
}

TEST(Sending, AClientThatEditsForItselfIsPutRight) {
    System server = scarred_field(20);
    System client = make_field();
    catch_up(client.condition(), server.condition());
    const ConditionVersion shared = server.condition().version();
    must(client.condition().burn({Circle{}}));
    must(server.condition().cut({Circle{{5, 5}}}, 0));
    EXPECT_THAT(refusal_of(client.condition().apply_changes(must(server.condition().changes_since(shared)))),
                HasSubstr("other edits"));
    catch_up(client.condition(), server.condition());
    EXPECT_EQ(must(client.condition().save()), must(server.condition().save()));
}

TEST(Sending, TheChangesSinceNothingReplaceAnotherServersMap) {
    System client = make_field();
    catch_up(client.condition(), scarred_field(20).condition());
    System server = make_field();
    must(server.condition().cut({Circle{}}, 0));
    must(client.condition().apply_changes(must(server.condition().changes_since({}))));
    EXPECT_EQ(must(client.condition().save()), must(server.condition().save()));
    EXPECT_EQ(client.condition().version(), server.condition().version());
}

TEST(Saving, AWholeMapComesBackWithItsTime) {
    System system = scarred_field(1000);
    const Bytes saved = must(system.condition().save());
    System other = scarred_field(30);
    must(other.condition().set_time(9000));
    must(other.condition().load(saved));
    EXPECT_TRUE(must(other.condition().save()) == saved);
    EXPECT_NEAR(other.condition().time(), system.condition().time(), 1.0 / 16);
    EXPECT_THAT(refusal_of(other.condition().apply_changes(saved)), HasSubstr("give them to load"));
    System small = make_field();
    must(small.condition().set_limits({.memory_bytes = 50'000}));
    EXPECT_THAT(refusal_of(small.condition().load(saved)), HasSubstr("memory limit"));
}

TEST(Saving, ChunksThatShareTilesUnloadAndReturnInAnyOrder) {
    System system = scarred_field(1000);
    Condition& condition = system.condition();
    const Bytes whole = must(condition.save());
    const Rect west{{-31.5, -31.5}, {0.7, 31.5}};
    const Rect east{{0.7, -31.5}, {31.5, 31.5}};
    const Bytes west_bytes = must(condition.save(west));
    must(condition.erase(west));
    const Bytes east_bytes = must(condition.save(east));
    must(condition.erase(east));
    EXPECT_EQ(condition.stats().tiles, 0U);
    must(condition.load(west_bytes));
    must(condition.load(east_bytes));
    EXPECT_TRUE(must(condition.save()) == whole);
    EXPECT_THAT(refusal_of(make_field().condition().load(west_bytes)), HasSubstr("time runs backwards"));
}

TEST(Saving, DamagedBytesAreRefusedAndChangeNothing) {
    System source = scarred_field(3);
    const Bytes kinds[] = {must(source.condition().save()), must(source.condition().save({{-30, -30}, {30, 30}})),
                           must(source.condition().changes_since({})), must(source.condition().changes_since({99, 1}))};
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.set_limits({.memory_bytes = 100'000}));
    must(condition.set_time(1));
    const Bytes before = must(condition.save());
    for (std::size_t kind = 0; kind < 4; ++kind) {
        const Bytes& good = kinds[kind];
        const auto read = [&](Condition& into, std::span<const std::byte> bytes) {
            return kind < 2 ? into.load(bytes) : into.apply_changes(bytes);
        };
        int refused_with_a_good_checksum = 0;
        for (std::size_t i = 0; i < good.size(); ++i) {
            Bytes bad = good;
            bad[i] ^= static_cast<std::byte>(1 << i % 8);
            ASSERT_FALSE(read(condition, bad));
            ASSERT_FALSE(read(condition, std::span(good).first(i)));

            detail::ByteWriter resealed;
            for (std::size_t k = 0; k + 4 < bad.size(); ++k) resealed.fixed(static_cast<std::uint64_t>(bad[k]), 1);
            System other = must(System::create({}));
            must(other.condition().set_time(1));
            if (read(other.condition(), std::move(resealed).seal())) continue;
            ++refused_with_a_good_checksum;
            ASSERT_EQ(must(other.condition().save()), before);
        }
        EXPECT_GT(refused_with_a_good_checksum, 5);
        EXPECT_EQ(must(condition.save()), before);
        EXPECT_EQ(condition.version(), ConditionVersion{});
    }
}

}  // namespace
}  // namespace sward::testing
