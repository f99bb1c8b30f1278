// What the C interface refuses, and who owns what. The hosts in tests/compat2 make each call succeed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "sward/sward.h"

namespace {

using testing::HasSubstr;

#define EXPECT_OK(call) EXPECT_EQ(call, SWARD_OK) << sward_error()
#define EXPECT_REFUSED(call, code, words) \
    EXPECT_EQ(call, code);                \
    EXPECT_THAT(sward_error(), HasSubstr(words))

class CInterface : public testing::Test {
protected:
    void SetUp() override {
        EXPECT_OK(sward_grass_create(1, &desc.grass));
        EXPECT_OK(sward_grass_add_preset(desc.grass, "lawn", nullptr, nullptr));
        EXPECT_OK(sward_set(desc.grass, "lawn.turf.grid_density", "0"));
        EXPECT_OK(sward_set(desc.grass, "lawn.turf.density", "4"));
    }

    void TearDown() override {
        for (const sward_handle handle : {system, ground, desc.grass}) sward_destroy(handle);
    }

    void plant() {
        const sward_view view{.size = sizeof view, .position = {8, 2, 8}};
        EXPECT_OK(sward_system_create(&desc, &system));
        EXPECT_OK(sward_heightfield_create(&field, &ground));
        EXPECT_OK(sward_add_chunk(system, 1, ground));
        EXPECT_OK(sward_set_view(system, &view));
    }

    void use_renderer(decltype(sward_system_desc::prepare) prepare) {
        desc.prepare = prepare;
        desc.show = [](void*, uint64_t) {};
        desc.release = [](void*, uint64_t, int32_t) {};
    }

    static double number(sward_handle object, const char* name) {
        double value = -1;
        EXPECT_OK(sward_get_number(object, name, &value));
        return value;
    }

    std::vector<float> heights = std::vector<float>(17 * 17, 0.0F);
    sward_heightfield_desc field{.size = sizeof field, .heights = heights.data(), .posts_x = 17, .posts_z = 17};
    sward_system_desc desc{.size = sizeof desc};
    sward_system system = 0;
    sward_heightfield ground = 0;
};

TEST_F(CInterface, NamesWhatIsWrongWithAHandle) {
    plant();
    EXPECT_REFUSED(sward_tick(0), SWARD_BAD_HANDLE, "sward_tick: the system handle is null");
    EXPECT_REFUSED(sward_tick(ground), SWARD_BAD_HANDLE, "wrong kind: it is a heightfield handle");
    EXPECT_REFUSED(sward_tick(12345), SWARD_BAD_HANDLE, "12345 is not one that Sward gave out");
    EXPECT_REFUSED(sward_tick(system + 1000000), SWARD_BAD_HANDLE, "is not one that Sward gave out");
    EXPECT_REFUSED(sward_set(ground, "a", "1"), SWARD_BAD_HANDLE, "have names");
    EXPECT_REFUSED(sward_use_grass(ground, desc.grass), SWARD_BAD_HANDLE, "only a system or a backend");
    EXPECT_REFUSED(sward_finish(system, nullptr), SWARD_BAD_HANDLE, "the backend handle is of the wrong kind");
    EXPECT_OK(sward_tick(system));
}

TEST_F(CInterface, ADestroyedHandleStaysStaleWhateverIsMadeAfterIt) {
    EXPECT_OK(sward_system_create(&desc, &system));
    const sward_system old = system;
    EXPECT_OK(sward_destroy(old));
    EXPECT_OK(sward_system_create(&desc, &system));
    EXPECT_REFUSED(sward_tick(old), SWARD_BAD_HANDLE, "is stale: its system has been destroyed");
    EXPECT_REFUSED(sward_destroy(old), SWARD_BAD_HANDLE, "is stale");
    EXPECT_OK(sward_tick(system));
}

TEST_F(CInterface, AnOlderStructIsReadAndWrittenOnlyAsFarAsItsSize) {
    plant();
    sward_view view{.size = offsetof(sward_view, distance_scale), .distance_scale = -1};
    EXPECT_OK(sward_set_view(system, &view));
    view.size = sizeof view;
    EXPECT_REFUSED(sward_set_view(system, &view), SWARD_BAD_INPUT, "scale");

    uint64_t turf = 0;
    EXPECT_OK(sward_variety_id(desc.grass, "lawn", "turf", &turf));
    sward_condition condition{.size = offsetof(sward_condition, burn), .cut = 7, .burn = 7};
    EXPECT_OK(sward_condition_at(system, 1, 1, turf, &condition));
    EXPECT_EQ(condition.size, offsetof(sward_condition, burn));
    EXPECT_EQ(condition.cut, 0);
    EXPECT_EQ(condition.burn, 7);
}

TEST_F(CInterface, RefusesANewerStructAndOneWithNoSize) {
    desc.size += 8;
    EXPECT_REFUSED(sward_system_create(&desc, &system), SWARD_UNSUPPORTED, "from a newer sward.h");
    desc.size = 0;
    EXPECT_REFUSED(sward_system_create(&desc, &system), SWARD_BAD_INPUT, "desc->size is 0");
    desc.size = 13;
    EXPECT_REFUSED(sward_system_create(&desc, &system), SWARD_BAD_INPUT, "desc->size is 13");
    desc.size = sizeof(void*);
    EXPECT_REFUSED(sward_system_create(&desc, &system), SWARD_BAD_INPUT, "the struct's sizeof");
    EXPECT_EQ(system, 0U);
}

TEST_F(CInterface, NamesANullPointerAndAnUnknownChoice) {
    plant();
    EXPECT_REFUSED(sward_set_view(system, nullptr), SWARD_BAD_INPUT, "view is null");
    EXPECT_REFUSED(sward_grass_create(1, nullptr), SWARD_BAD_INPUT, "grass is null");
    EXPECT_REFUSED(sward_set(system, nullptr, "1"), SWARD_BAD_INPUT, "name is null");
    EXPECT_REFUSED(sward_set(system, "quality", nullptr), SWARD_BAD_INPUT, "value is null");
    sward_shape shape{.size = sizeof shape, .kind = SWARD_POLYGON, .point_count = 3};
    EXPECT_REFUSED(sward_set_exclusion(system, 1, &shape), SWARD_BAD_INPUT, "shape->points is null");
    shape.kind = 9;
    EXPECT_REFUSED(sward_set_exclusion(system, 1, &shape), SWARD_BAD_INPUT, "shape->kind must be 0 to 3, not 9");
    shape = {.size = sizeof shape, .radius = 1, .soft_edge = 1};
    const sward_plant* plants = nullptr;
    size_t count = 0;
    EXPECT_REFUSED(sward_plants_in(system, &shape, 3, &plants, &count), SWARD_BAD_INPUT, "soft_edge must be 0");
    EXPECT_REFUSED(sward_mark(system, &shape, -1, 1), SWARD_BAD_INPUT, "kind must be 0 to 3");
    field.heights = nullptr;
    EXPECT_REFUSED(sward_heightfield_create(&field, &ground), SWARD_BAD_INPUT, "desc->heights is null");
}

TEST_F(CInterface, ARefusedNameOrValueChangesNothing) {
    plant();
    EXPECT_REFUSED(sward_set(system, "grass.qualty", "1"), SWARD_BAD_INPUT, "grass.quality");
    EXPECT_REFUSED(sward_set(system, "stats.tick", "1"), SWARD_BAD_INPUT, "stats.tick");
    EXPECT_REFUSED(sward_set(desc.grass, "lawn.turf.density", "-1"), SWARD_BAD_INPUT, "density");
    EXPECT_REFUSED(sward_set(desc.grass, "lawn.turf.height", "tall"), SWARD_BAD_INPUT, "lawn.turf.height");
    EXPECT_REFUSED(sward_grass_add_preset(desc.grass, "medow", nullptr, nullptr), SWARD_BAD_INPUT, "meadow");
    EXPECT_REFUSED(sward_grass_add_preset(desc.grass, "wheat", "lawn", nullptr), SWARD_BAD_INPUT, "lawn");
    EXPECT_OK(sward_set(desc.grass, "season.phase", "2.5"));
    EXPECT_REFUSED(sward_set(desc.grass, "season.phase", "5"), SWARD_BAD_INPUT, "season.phase");
    EXPECT_EQ(number(desc.grass, "season.phase"), 2.5);
    uint64_t id = 0;
    EXPECT_REFUSED(sward_variety_id(desc.grass, "lawn", "tuft", &id), SWARD_BAD_INPUT, "lawn.turf");
    EXPECT_EQ(number(desc.grass, "lawn.turf.density.2"), 4);
    EXPECT_OK(sward_use_grass(system, desc.grass));
}

TEST_F(CInterface, SowsRowsAndFadesAroundASmoothPath) {
    plant();
    const auto cover = [this](double x, double z) {
        double plants = -1;
        EXPECT_OK(sward_cover_at(system, x, z, 3, &plants));
        return plants;
    };
    const sward_vec2 points[] = {{0, 0}, {8, 8}, {16, 0}};
    sward_shape shape{
        .size = sizeof shape, .kind = SWARD_POLYLINE, .smooth = 1, .radius = 0.2, .points = points, .point_count = 3};
    EXPECT_OK(sward_set_exclusion(system, 1, &shape));
    EXPECT_GT(cover(4, 4), 0);
    EXPECT_EQ(cover(4, 5), 0);
    const double whole = cover(8, 10);
    shape.soft_edge = 5;
    EXPECT_OK(sward_set_exclusion(system, 1, &shape));
    EXPECT_NEAR(cover(8, 10), whole / 2, whole / 4);
    shape.kind = SWARD_CIRCLE;
    EXPECT_REFUSED(sward_set_exclusion(system, 1, &shape), SWARD_BAD_INPUT, "shape->smooth");

    EXPECT_REFUSED(sward_set(desc.grass, "lawn.row_spacing", "0.01"), SWARD_BAD_INPUT, "row_spacing");
    EXPECT_OK(sward_set(desc.grass, "lawn.row_spacing", "4"));
    EXPECT_OK(sward_use_grass(system, desc.grass));
    EXPECT_GT(cover(4, 15), 3 * whole);
    EXPECT_EQ(cover(6, 15), 0);
}

TEST_F(CInterface, ASystemStartsInTheSeasonOfItsGrass) {
    EXPECT_OK(sward_set(desc.grass, "season.phase", "0"));
    plant();
    const auto height_in = [&](const char* phase) {
        if (phase != nullptr) {
            EXPECT_OK(sward_set(desc.grass, "season.phase", phase));
            EXPECT_OK(sward_use_grass(system, desc.grass));
        }
        double height = 0;
        EXPECT_OK(sward_grass_height(system, 8, 8, &height));
        return height;
    };
    const double at_first = height_in(nullptr);
    EXPECT_LT(at_first, height_in("1"));
    EXPECT_EQ(at_first, height_in("0"));
}

TEST_F(CInterface, RefusesHalfARendererAndTwoExecutors) {
    desc.show = [](void*, uint64_t) {};
    EXPECT_REFUSED(sward_system_create(&desc, &system), SWARD_BAD_INPUT, "desc->prepare is null");
    desc.show = nullptr;
    desc.run = [](void*, sward_task) {};
    desc.threads = 2;
    EXPECT_REFUSED(sward_system_create(&desc, &system), SWARD_BAD_INPUT, "not both");
}

TEST_F(CInterface, CopiesArraysUnlessItCanReleaseThem) {
    double height = -1;
    EXPECT_OK(sward_heightfield_create(&field, &ground));
    heights[0] = 3;
    EXPECT_OK(sward_ground_height(ground, 0, 0, &height));
    EXPECT_EQ(height, 0);
    EXPECT_OK(sward_destroy(ground));

    int releases = 0;
    field.release = [](void* user) { ++*static_cast<int*>(user); };
    field.user = &releases;
    field.spacing.x = -1;
    EXPECT_REFUSED(sward_heightfield_create(&field, &ground), SWARD_BAD_INPUT, "spacing");
    field.spacing.x = 1;
    plant();
    EXPECT_OK(sward_destroy(ground));
    EXPECT_EQ(releases, 0);
    EXPECT_OK(sward_destroy(system));
    EXPECT_EQ(releases, 1);
}

TEST_F(CInterface, ReadsSixteenBitHeightsHolesAndLayers) {
    const std::array<uint16_t, 6> values{10, 10, 10, 10, 10, 10};
    const std::array<uint8_t, 2> holes{0, 1};
    const std::array<uint8_t, 4> full{255, 255, 255, 255};
    const sward_layer layer{.id = 4, .texels_x = 2, .texels_z = 2, .weights = full.data()};
    field = {.size = sizeof field,
             .heights = values.data(),
             .posts_x = 3,
             .posts_z = 2,
             .spacing = {8, 8},
             .format = SWARD_UINT16,
             .holes = holes.data(),
             .layers = &layer,
             .layer_count = 1,
             .height_scale = 0.5,
             .height_offset = 1};
    const uint32_t unpainted = 5;
    EXPECT_OK(sward_grass_add_preset(desc.grass, "lawn", "painted", &layer.id));
    EXPECT_OK(sward_grass_add_preset(desc.grass, "lawn", "absent", &unpainted));
    EXPECT_OK(sward_set(desc.grass, "painted.turf.density", "16"));
    plant();
    double value = 0;
    EXPECT_OK(sward_ground_height(ground, 4, 4, &value));
    EXPECT_EQ(value, 6);
    EXPECT_OK(sward_ground_height(ground, 12, 4, &value));
    EXPECT_TRUE(std::isnan(value));
    EXPECT_OK(sward_cover_at(system, 4, 4, 3, &value));
    EXPECT_EQ(value, 4 + 16);
}

TEST_F(CInterface, LogsAFailedPrepare) {
    std::string log;
    use_renderer([](void*, const sward_patch*, uint64_t*) -> sward_result { return 42; });
    desc.user = &log;
    desc.log = [](void* user, int32_t, const char* message) { static_cast<std::string*>(user)->append(message); };
    plant();
    int32_t end = 0;
    EXPECT_OK(sward_settle(system, 60, &end));
    EXPECT_EQ(end, SWARD_BUILDS_FAILED);
    EXPECT_THAT(log, HasSubstr("the host's prepare returned 42"));
    EXPECT_OK(sward_destroy(system));  // before the log that it writes to
}

TEST_F(CInterface, ATaskRunsOnceAndMayOutliveItsSystem) {
    std::vector<sward_task> tasks;
    use_renderer([](void*, const sward_patch*, uint64_t*) -> sward_result { return SWARD_OK; });
    desc.user = &tasks;
    desc.run = [](void* user, sward_task task) { static_cast<std::vector<sward_task>*>(user)->push_back(task); };
    plant();
    for (int tick = 0; tick < 4; ++tick) EXPECT_OK(sward_tick(system));
    ASSERT_FALSE(tasks.empty());
    EXPECT_OK(sward_destroy(system));
    for (const sward_task task : tasks) EXPECT_OK(sward_run_task(task));
    EXPECT_REFUSED(sward_run_task(tasks[0]), SWARD_BAD_HANDLE, "stale");
}

TEST_F(CInterface, EachThreadHasItsOwnError) {
    EXPECT_EQ(sward_tick(0), SWARD_BAD_HANDLE);
    std::thread([] { EXPECT_REFUSED(sward_destroy(0), SWARD_BAD_HANDLE, "sward_destroy"); }).join();
    EXPECT_THAT(sward_error(), HasSubstr("sward_tick"));
}

TEST_F(CInterface, AMessageLastsUntilTheNextIsAskedFor) {
    EXPECT_EQ(sward_tick(0), SWARD_BAD_HANDLE);
    const char* const first = sward_error();
    EXPECT_EQ(sward_destroy(0), SWARD_BAD_HANDLE);
    EXPECT_STREQ(first, "sward_tick: the system handle is null");
    EXPECT_THAT(sward_error(), HasSubstr("sward_destroy"));
    EXPECT_THAT(sward_error(), HasSubstr("sward_destroy"));
}

TEST_F(CInterface, AHostMaySaveInAnExitHandler) {
    static sward_system saved = 0;
    const auto save = [] {
        const void* bytes = nullptr;
        size_t size = 0;
        if (sward_condition_save(saved, nullptr, &bytes, &size) != SWARD_OK ||
            sward_condition_load(saved, bytes, size) != SWARD_OK || sward_tick(0) != SWARD_BAD_HANDLE) {
            std::_Exit(1);
        }
    };
    plant();
    saved = system;
    EXPECT_EXIT(
        {
            save();
            std::exit(std::atexit(save));
        },
        testing::ExitedWithCode(0), "");
}

TEST_F(CInterface, ABackendSaysWhatItLacksOrThatItWasNotBuilt) {
    const auto expect = [](sward_result code, bool built, const char* if_built, const char* if_not) {
        EXPECT_REFUSED(code, built ? SWARD_BAD_INPUT : SWARD_UNSUPPORTED, built ? if_built : if_not);
    };
    sward_handle made = 0;
    const sward_vulkan_desc vulkan{.size = sizeof vulkan};
    expect(sward_gl_create(nullptr, &made), HAS_GL != 0, "get_proc_address is null", "built without sward::gl");
    expect(sward_vulkan_create(&vulkan, &made), HAS_VULKAN != 0, "proc_addr is null", "built without sward::vulkan");
    expect(sward_world_open(nullptr, &made), HAS_IO != 0, "path is null", "built without sward::io");
    expect(sward_world_chunk(desc.grass, 0, 0, 16, &made), HAS_IO != 0, "has no terrain", "built without sward::io");
    EXPECT_EQ(made, 0U);
}

TEST_F(CInterface, AHostsOwnRendererGetsEveryTileOfALargeCutAndHearsWhenTheyAreGone) {
    using Tiles = std::set<std::pair<int32_t, int32_t>>;
    Tiles tiles;
    use_renderer([](void*, const sward_patch*, uint64_t*) -> sward_result { return SWARD_OK; });
    desc.user = &tiles;
    desc.condition = [](void* user, const sward_condition_update* update) {
        Tiles& held = *static_cast<Tiles*>(user);
        EXPECT_EQ(update->variety_count, 1U);
        if (update->starts_afresh != 0) held.clear();
        for (const sward_tile_layer& layer : std::span(update->layers, update->layer_count)) {
            EXPECT_EQ(layer.words == nullptr, layer.word_count == 0);
            held.erase({layer.x, layer.z});
            if (layer.words != nullptr) held.insert({layer.x, layer.z});
        }
    };
    plant();
    const sward_shape square{.size = sizeof square, .kind = SWARD_BOX, .half_size = {19.5, 19.5}};
    EXPECT_OK(sward_cut(system, &square, 0.01, nullptr));
    EXPECT_OK(sward_tick(system));
    EXPECT_EQ(tiles.size(), 400U);
    EXPECT_OK(sward_mark(system, &square, SWARD_CLEAR, 1));
    EXPECT_OK(sward_tick(system));
    EXPECT_EQ(tiles.size(), 0U);
    EXPECT_OK(sward_destroy(system));
}

}  // namespace
