// What `memory_budget_mb` keeps, and what it leaves out.
#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

using ::testing::HasSubstr;

constexpr double budget_bytes = 32 * 1024;

/// 256 cells of 1 KiB, and room for an eighth of them.
struct CrowdedField : Host {
    explicit CrowdedField(int max_tasks = 4)
        : Host({.types = {meadow(1000)},
                .settings = {.max_tasks = max_tasks, .memory_budget_mb = budget_bytes / (1 << 20)}}) {
        add_chunks(8, 8);
        look_from({100, 2, 110});
    }

    void expect_the_nearest_have_grass() const {
        double farthest_shown = 0;
        for (const CellStatus& cell : cells(CellState::shown)) farthest_shown = std::max(farthest_shown, cell.distance);
        for (const CellStatus& cell : cells(CellState::over_budget)) EXPECT_GE(cell.distance, farthest_shown);
        EXPECT_GT(static_cast<double>(stats().bytes), budget_bytes * 0.8);
        EXPECT_LE(static_cast<double>(stats().bytes), budget_bytes);
    }
};

TEST(Budget, TheFarthestGrassIsLeftOutAndTheShortfallIsReported) {
    CrowdedField field;
    EXPECT_EQ(field.settle(), SettleEnd::over_budget);
    field.expect_the_nearest_have_grass();
    EXPECT_EQ(field.stats().cells_over_budget, 256 - field.renderer->shown.size());
    EXPECT_NEAR(field.stats().nearest_over_budget, 40, 8);
    ASSERT_EQ(field.log->lines.size(), 1U);
    EXPECT_THAT(field.log->lines[0], HasSubstr("grass.memory_budget_mb"));
    EXPECT_LT(field.stats().builds, 40U) << "what can't be kept is hardly built";
}

TEST(Budget, TheOutcomeIsTheSameWhateverCameBefore) {
    CrowdedField direct;
    direct.settle();

    CrowdedField from_afar(16);
    from_afar.renderer->provisional = true;
    from_afar.look_from({250, 2, 0});
    from_afar.frames(5);
    from_afar.look_from({100, 2, 110});
    from_afar.settle();
    EXPECT_EQ(from_afar.grass(), direct.grass());

    CrowdedField squeezed;
    const Settings tight = squeezed.system->settings();
    squeezed.set("memory_budget_mb", "0");
    EXPECT_EQ(squeezed.settle(), SettleEnd::settled);
    EXPECT_EQ(squeezed.renderer->shown.size(), 256U);
    must(squeezed.system->set_settings(tight));
    squeezed.tick();
    EXPECT_LE(static_cast<double>(squeezed.stats().bytes), budget_bytes) << "in the very tick";
    squeezed.settle();
    EXPECT_EQ(squeezed.grass(), direct.grass());
}

TEST(Budget, NothingThrashesUnderATremblingView) {
    CrowdedField field;
    field.settle();
    const std::uint64_t builds = field.stats().builds;
    for (int frame = 0; frame < 200; ++frame) {
        field.look_from({100.0 + frame % 2 * 3, 2, 110.0 - frame % 3});
        field.frames(1);
        ASSERT_TRUE(is_quiet(field.renderer->last));
    }
    EXPECT_EQ(field.stats().builds, builds);
}

TEST(Budget, HoldsThroughFlightEditsAndRebuilds) {
    CrowdedField field;
    for (int frame = 0; frame < 120; ++frame) {
        const Vec2d at{30 + frame * 1.5, 110};
        field.look_from({at.x, 2, at.z});
        if (frame % 40 < 20) field.sculpt(square(at, 12), 0.01);
        if (frame % 40 == 30) field.set("density_scale", std::to_string(1 - frame / 400.0));
        field.frames(1);
        ASSERT_LE(static_cast<double>(field.stats().bytes), budget_bytes) << frame;
    }
    field.look_from({100, 2, 110});
    EXPECT_EQ(field.settle(), SettleEnd::over_budget);
    field.expect_the_nearest_have_grass();
    const Grass fresh = field.fresh_grass();
    for (const auto& [spot, digest] : field.grass()) EXPECT_EQ(digest, fresh.at(spot));
}

TEST(Budget, CountsResultsThatWaitAndReplacements) {
    Host host({.types = {meadow()}, .settings = {.edit_budget_ms = 0, .show_delay_ticks = 4}});
    host.add_chunks(1, 1);
    host.frames(2);
    EXPECT_EQ(host.stats().patches, 0U);
    EXPECT_EQ(host.stats().bytes, 4096U);
    host.settle();
    host.sculpt(square({8, 8}, 1));
    host.frames(2);
    EXPECT_EQ(host.stats().bytes, 5120U);
    host.frames(2);
    EXPECT_EQ(host.stats().bytes, 4096U);
}

TEST(Budget, AVarietyWhoseOneCellCouldPassItIsLeftOutAlone) {
    GrassType dense = meadow();
    dense.varieties[0].density = 100.0;
    Host host({.types = {dense, flowers()}, .settings = {.memory_budget_mb = 0.1}});
    host.add_chunks(1, 1);
    EXPECT_EQ(host.settle(), SettleEnd::over_budget);
    EXPECT_EQ(host.plants_of(blades), 0U);
    EXPECT_EQ(host.plants_of(poppies), 64U);
}

TEST(Budget, ATurningScopeEndsWithTheGrassOfOneThatNeverTurned) {
    const auto grass_after = [](int turns) {
        Host host(
            {.types = {flowers(100)}, .settings = {.guard_band = 1, .discard_band = 1, .memory_budget_mb = 0.04}});
        host.spacing = 500;
        host.add_chunk(ChunkId{1}, square({0, 0}, 1000));
        host.look_from({3, 2, 5});
        for (int turn = turns; turn >= 0; --turn) {
            const Cone cone{{std::cos(turn * 0.05), 0, std::sin(turn * 0.05)}, 35};
            must(host.system->set_view({.id = ViewId{1}, .position = {3, 2, 5}, .distance_scale = 4, .cone = cone}));
            host.frames(1);
        }
        EXPECT_EQ(host.settle(), SettleEnd::over_budget);
        return host.grass();
    };
    EXPECT_EQ(grass_after(40), grass_after(0));
}

}  // namespace
}  // namespace sward::testing
