// Random hosts against the model. RC_PARAMS="seed=N max_success=M" in the environment tries other or more runs.
#include <cstdlib>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "core/scheduler/simulation/simulation.hpp"

namespace sward::testing {
namespace {

#ifdef SWARD_SANITIZED
constexpr const char* default_runs = "seed=1 max_success=100";
#else
constexpr const char* default_runs = "seed=1 max_success=750";
#endif

bool rules_hold(Focus focus) {
    setenv("RC_PARAMS", default_runs, 0);
    return rc::check([focus] {
        // A failing script shrinks by losing steps; a smaller seed would only be another step.
        const auto seed = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
        const std::uint64_t world = *seed;
        const auto script = *rc::gen::container<std::vector<std::uint64_t>>(seed);
        if (const auto fault = simulate(focus, world, script)) RC_FAIL(*fault);
    });
}

TEST(Simulation, RulesHoldWhateverAHostDoes) { EXPECT_TRUE(rules_hold(Focus::anything)); }
TEST(Simulation, RulesHoldUnderConstantEditing) { EXPECT_TRUE(rules_hold(Focus::edits)); }
TEST(Simulation, RulesHoldUnderATightMemoryBudget) { EXPECT_TRUE(rules_hold(Focus::budget)); }
TEST(Simulation, RulesHoldWhileChunksSplitAndMerge) { EXPECT_TRUE(rules_hold(Focus::detail)); }
TEST(Simulation, RulesHoldWhileCellsChangeTiers) { EXPECT_TRUE(rules_hold(Focus::tiers)); }

}  // namespace
}  // namespace sward::testing
