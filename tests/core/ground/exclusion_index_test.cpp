// The index of exclusions, against a plain list.
#include "ground/exclusion_index.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include <gtest/gtest.h>

#include "support/must.hpp"
#include "support/terrain.hpp"

namespace sward::testing {
namespace {

using detail::ExclusionIndex;
using detail::ExclusionPtr;
using ExclusionSet = std::set<ExclusionPtr>;

ExclusionSet touching(ExclusionSet all, const Rect& rect) {
    std::erase_if(all, [&rect](const ExclusionPtr& exclusion) { return !exclusion->area.touches(rect); });
    return all;
}

TEST(ExclusionIndex, FindsWhatTouchesAndWhatDiffersInEveryRevision) {
    std::vector<std::pair<ExclusionIndex, ExclusionSet>> revisions(1);
    ExclusionIndex in_place;  // never copied
    for (int step = 0; step < 600; ++step) {
        auto [index, all] = revisions.back();
        if (!all.empty() && noise(step, 0, 3) < 0.35) {
            const auto going =
                std::next(all.begin(), static_cast<int>(noise(step, 1, 3) * static_cast<double>(all.size())));
            index.apply(index.prepare(going->get(), nullptr));
            in_place.apply(in_place.prepare(going->get(), nullptr));
            all.erase(going);
        } else {
            // Some share a place, and some are far larger than the rest.
            const Vec2d at =
                step % 7 == 0 ? Vec2d{} : Vec2d{noise(step, 2, 3) * 400 - 200, noise(step, 3, 3) * 400 - 200};
            const auto coming = std::make_shared<const detail::CheckedExclusion>(
                detail::CheckedExclusion{test::must(Area::create(Circle{at, step % 11 == 0 ? 90.0 : 3.0})),
                                         {},
                                         static_cast<std::uint64_t>(step)});
            index.apply(index.prepare(nullptr, coming));
            in_place.apply(in_place.prepare(nullptr, coming));
            all.insert(coming);
        }
        revisions.emplace_back(index, all);
    }

    std::size_t differences = 0;
    for (int probe = 0; probe < 400; ++probe) {
        const auto& [a, in_a] = revisions[static_cast<std::size_t>(noise(probe, 4, 3) * 601)];
        const auto& [b, in_b] = revisions[static_cast<std::size_t>(noise(probe, 5, 3) * 601)];
        const Vec2d corner{noise(probe, 6, 3) * 400 - 250, noise(probe, 7, 3) * 400 - 250};
        const Rect rect{corner, {corner.x + 90, corner.z + 60}};
        ExclusionSet found;
        const auto note = [&found](const ExclusionPtr& exclusion) { return !found.insert(exclusion).second; };
        EXPECT_FALSE(a.any_touching(rect, note)) << "none is visited twice";
        ASSERT_EQ(std::exchange(found, {}), touching(in_a, rect));

        in_place.any_touching(rect, note);
        ASSERT_EQ(std::exchange(found, {}), touching(revisions.back().second, rect));

        ExclusionSet in_one;
        std::ranges::set_symmetric_difference(in_a, in_b, std::inserter(in_one, in_one.end()));
        EXPECT_FALSE(a.any_different(b, rect, note));
        ASSERT_EQ(found, touching(in_one, rect));
        differences += found.size();
    }
    EXPECT_GT(differences, 1000U);
}

}  // namespace
}  // namespace sward::testing
