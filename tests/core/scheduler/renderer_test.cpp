// The handles that a renderer is given, what it can ask for and report, and putting in another.
#include <algorithm>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Handles, AreListedFromPrepareUntilTheCommitThatReleasesThem) {
    Host host({.types = {meadow(30)}});
    const auto patches = [&] {
        std::vector<PatchHandle> handles;
        must(host.system->for_each_handle({}, [&](PatchHandle handle) { handles.push_back(handle); }));
        std::sort(handles.begin(), handles.end());
        EXPECT_EQ(handles, host.renderer->handles());
        return handles.size();
    };
    host.add_chunks(1, 1);
    host.look_from({16, 2, 16});
    host.frames(1);
    EXPECT_EQ(patches(), 4U) << "waiting to be shown";
    host.sculpt(square({8, 8}, 1));
    host.frames(1);
    EXPECT_EQ(patches(), 5U) << "with a replacement";
    host.remove_chunk(Host::chunk_at(0, 0));
    EXPECT_EQ(patches(), 5U);
    host.tick();
    EXPECT_EQ(patches(), 0U);
}

TEST(Handles, ALookIsListedUntilTheRendererHasBeenToldOfItsSuccessor) {
    GrassType type = meadow();
    type.varieties[0].look = LookHandle{41};
    Host host({.types = {type}});
    const auto looks = [&] {
        std::vector<LookHandle> handles;
        must(host.system->for_each_handle([&](LookHandle handle) { handles.push_back(handle); }, {}));
        return handles;
    };
    host.tick();
    type.varieties[0].look = LookHandle{42};
    must(host.system->set_types({type}));
    EXPECT_THAT(looks(), ElementsAre(LookHandle{41}, LookHandle{42}));
    host.tick();
    EXPECT_THAT(looks(), ElementsAre(LookHandle{42}));
}

TEST(Renderers, ANewOneIsFilledAfterTheOldHasReleasedEverything) {
    Host host({.types = {meadow()}});
    host.add_chunks(2, 2);
    host.settle();
    const Grass grass = host.grass();
    host.add_chunks(1, 1, 2, 0);
    host.frames(1);

    const auto successor = std::make_shared<RecordingRenderer>();
    must(host.system->set_renderer(successor));
    EXPECT_THAT(host.renderer->handles(), IsEmpty());
    host.remove_chunk(Host::chunk_at(2, 0));
    host.settle();
    EXPECT_EQ(successor->grass(), grass);

    must(host.system->set_renderer(nullptr));
    host.frames(2);
    EXPECT_THAT(successor->handles(), IsEmpty());
    EXPECT_THAT(successor->take_complaints(), IsEmpty());
    EXPECT_EQ(host.stats().cells_wanted, 0U);
}

TEST(Renderers, GetTheContentThatTheyAskFor) {
    Host host({.types = {meadow()}});
    host.add_chunks(1, 1);
    for (const PatchContent content : {PatchContent::instances, PatchContent::transforms, PatchContent::tiles}) {
        int patches = 0;
        host.renderer->wanted_content = content;
        host.renderer->on_prepare = [&](const PatchInfo&, const Patch& patch) {
            ++patches;
            EXPECT_EQ(patch.tile.has_value(), content == PatchContent::tiles);
            EXPECT_EQ(patch.clusters.empty(), content == PatchContent::tiles);
            EXPECT_EQ(patch.transforms.size(), content == PatchContent::transforms ? 64U : 0U);
            return Status{};
        };
        host.settle();
        EXPECT_EQ(patches, 4);
    }
}

TEST(Renderers, CanReportAPatchsCountItsEmptinessOrItsLoss) {
    Host host({.types = {meadow()}});
    host.add_chunk(ChunkId{1}, {{0, 0}, {48, 16}});
    host.settle();
    std::vector<PatchId> ids;
    for (const auto& [id, record] : host.renderer->shown) ids.push_back(id);
    host.renderer->reports = {{ids[0], 10, 200}, {ids[1], 0, 0}, {.id = ids[2], .lost = true}, {PatchId{12345}, 1, 1}};
    EXPECT_EQ(host.tick().released.size(), 2U);
    EXPECT_EQ(host.stats().instances, 10U);
    EXPECT_EQ(host.stats().bytes, 200U);

    host.renderer->reports = {{.id = ids[1], .lost = true}};
    host.frames(10);
    EXPECT_EQ(host.cells(CellState::empty).size(), 1U);
    EXPECT_EQ(host.stats().instances, 74U);
    EXPECT_EQ(host.stats().builds, 4U);
}

TEST(Renderers, OneThatLosesEveryPatchEndsSettlingAsFailed) {
    Host host({.types = {meadow()}});
    host.renderer->on_commit = [&](const Changes& changes) {
        for (const ShownPatch& patch : changes.shown)
            host.renderer->reports.push_back({.id = patch.info.id, .lost = true});
    };
    host.add_chunks(1, 1);
    EXPECT_EQ(host.settle(), SettleEnd::failed);
    EXPECT_LE(host.stats().builds, 20U);
}

}  // namespace
}  // namespace sward::testing
