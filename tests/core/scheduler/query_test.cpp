// What grows in a shape or at a point, asked without a view or a renderer.
#include <algorithm>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

TEST(Queries, AServerFindsThePlantsThatItsClientsDrawHoweverTheGroundIsCut) {
    const Polygon shape{{{5, 5}, {60, 12}, {30, 30}, {41, 59}}};
    const Area area = must(Area::create(shape));
    const Exclusion pond{Circle{{20, 15}, 5}};
    Host client({.types = {meadow(), flowers()}});
    client.land.raise(square({30, 20}, 6), 2);
    client.exclude(ExclusionId{1}, pond);
    std::vector<Plant> drawn;
    client.renderer->on_prepare = [&](const PatchInfo&, const Patch& patch) {
        for (const Instance& instance : patch.instances) {
            const Plant plant = decode(patch.frame, instance);
            if (area.contains({plant.position.x, plant.position.z})) drawn.push_back(plant);
        }
        return Status{};
    };
    client.add_chunks(2, 2);
    client.settle();
    std::ranges::sort(drawn, {}, &Plant::id);

    System server = must(System::create({.types = {flowers(), meadow()}, .settings = {.density_scale = 0.1}}));
    must(server.add_chunk(ChunkId{1}, client.land.surface({{0, 0}, {23, 64}})));
    must(server.add_chunk(ChunkId{2}, client.land.surface({{23, 0}, {64, 64}})));
    must(server.set_exclusion(ExclusionId{8}, pond));
    EXPECT_GT(drawn.size(), 200U);
    EXPECT_TRUE(must(server.plants_in(shape)) == drawn);
}

TEST(Queries, CanAskForSomeTypesOrAThinnerSubsetAndSeeAnEditAtOnce) {
    Host host({.types = {meadow(), flowers()}});
    host.add_chunks(1, 1);
    const Circle everywhere{{16, 16}, 100};
    const auto ids_of = [&](const QueryOptions& options) {
        std::vector<InstanceId> ids;
        for (const Plant& plant : must(host.system->plants_in(everywhere, options))) ids.push_back(plant.id);
        return ids;
    };
    EXPECT_EQ(ids_of({}).size(), 256U + 64U);
    EXPECT_EQ(ids_of({.types = {"flowers"}}).size(), 64U);
    EXPECT_NEAR(static_cast<double>(ids_of({.density_scale = 0.5}).size()), 160, 30);
    EXPECT_TRUE(std::ranges::includes(ids_of({}), ids_of({.density_scale = 0.5})));

    host.paint(square({16, 16}, 16), meadow_layer, 0);
    EXPECT_EQ(ids_of({}).size(), 64U);

    EXPECT_REFUSED(host.system->plants_in(Circle{{0, 0}, -1}), "radius");
    EXPECT_REFUSED(host.system->plants_in(everywhere, {.types = {"moss"}}), "moss");
    EXPECT_REFUSED(host.system->plants_in(everywhere, {.quality = 4}), "quality");
    EXPECT_REFUSED(host.system->cover_at({}, {.density_scale = not_a_number}), "density_scale");
    EXPECT_REFUSED(host.system->cover_at({infinity, 0}), "point");
}

TEST(Queries, CoverSaysWhatGrowsAtAPointOrWhyNothingDoes) {
    Host host({.types = {meadow(), flowers()}});
    host.land.paint(square({24, 24}, 4), flower_layer, 0);
    host.add_chunks(1, 1);
    host.exclude(ExclusionId{1}, Exclusion{Circle{{8, 24}, 2}, {"meadow"}});
    const auto cover = [&](double x, double z) { return must(host.system->cover_at({x, z})); };
    EXPECT_NEAR(cover(8, 8).per_square_metre, 0.3125, 1e-6);
    EXPECT_NEAR(cover(24, 24).per_square_metre, 0.25, 1e-6);
    EXPECT_EQ(cover(24, 24).varieties.at(1).density.refusal, Refusal::density);
    EXPECT_EQ(cover(8, 24).varieties.at(0).density.refusal, Refusal::excluded);
    EXPECT_EQ(cover(32, 8).varieties.at(0).density.refusal, Refusal::no_surface);
    EXPECT_EQ(cover(1e300, 8).per_square_metre, 0);
}

}  // namespace
}  // namespace sward::testing
