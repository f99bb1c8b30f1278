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
TEST(Simulation, RulesHoldWhileChunksSplitAndMerge) { EXPECT_TRUE(rules_hold(Focus::handovers)); }
TEST(Simulation, RulesHoldWhileCellsChangeTiers) { EXPECT_TRUE(rules_hold(Focus::tiers)); }

TEST(Simulation, AnOldPatchStaysWhenOneSuccessorIsDeniedAndAnotherAdmittedInTheSameTick) {
    constexpr std::uint64_t script[] = {4153870493384995685U,  6079509095423359034U, 5086086487471547968U,
                                        11617260162809474693U, 722108729865179385U,  9957161214309835071U,
                                        11259106654009450331U, 5632950854179568365U};
    EXPECT_EQ(simulate(Focus::budget, 5733966133940213969U, script), std::nullopt);
}

TEST(Simulation, NeighboursStayTogetherWhenTheShowDelayGrowsUnderALateEdit) {
    constexpr std::uint64_t script[] = {2767847169392813159U, 6618016249705097832U,  12931572708920787129U,
                                        2286538738942129219U, 10252316451340691010U, 9794340064350199447U,
                                        3664268748259921462U};
    EXPECT_EQ(simulate(Focus::edits, 2792814957266657033U, script), std::nullopt);
}

}  // namespace
}  // namespace sward::testing
