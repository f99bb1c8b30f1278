#include "sward/named_settings.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/must.hpp"
#include "support/refusal.hpp"

namespace sward {
namespace {

using test::must;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using testing::refusal_of;

enum class Season : unsigned char { spring, high_summer };
constexpr const char* seasons[] = {"spring", "high-summer"};

class NamedSettingsTest : public ::testing::Test {
protected:
    std::string refusal(std::string_view name, std::string_view text) const {
        return refusal_of(write_setting(list, name, text));
    }
    std::string after(std::string_view name, std::string_view text) const {
        must(write_setting(list, name, text));
        return must(read_setting(list, name));
    }

    bool flag = false;
    int count = 1;
    float share = 0.5F;
    float samples = 4;
    double reach = 1;
    Season season = Season::spring;
    NamedSettings list{{"a.flag", &flag},
                       {"a.count", &count, {0, 3}},
                       {"a.share", &share, {0.05F, 64e6F}},
                       {"b.count", &samples, {1, 16}, "", true},
                       {"b.reach", &reach, {0, HUGE_VAL}},
                       {"b.season", Choice(season, seasons)}};
};

TEST_F(NamedSettingsTest, EveryKindIgnoresCaseAndSpaces) {
    for (const auto& [on, off] : {std::pair{"TRUE", "False"}, {" On\t", "OFF\r\n"}, {"1", " 0"}}) {
        EXPECT_EQ(after("flag", on), "true");
        EXPECT_EQ(after("flag", off), "false");
    }
    EXPECT_EQ(after("a.count", " +2 "), "2");
    EXPECT_EQ(after("share", " +1E-1 "), "0.1");
    EXPECT_EQ(after("reach", "INF"), "inf");
    EXPECT_EQ(after("season", " High-Summer "), "high-summer");
    EXPECT_EQ(season, Season::high_summer);
}

TEST_F(NamedSettingsTest, TextReadsBackExactlyAndAFloatTakesItsOwnLimits) {
    EXPECT_EQ(after("share", "0.05"), "0.05");
    EXPECT_EQ(after("share", "64e6"), "64000000");
    const float awkward = share = std::nextafter(0.1F, 1.0F);
    const double worse = reach = 0.1 + 0.2;
    for (const char* name : {"share", "reach"}) must(write_setting(list, name, must(read_setting(list, name))));
    EXPECT_EQ(share, awkward);
    EXPECT_EQ(reach, worse);
}

TEST_F(NamedSettingsTest, AFloatTakesLimitsThatAreGivenAsDoubles) {
    share = 0.75F;
    list = {{"host.share", &share, {0.7, 0.8}}};
    for (const char* limit : {"0.7", "0.8"}) EXPECT_EQ(after("share", limit), limit);
    EXPECT_THAT(refusal("share", "0.8000001"), HasSubstr("above the greatest value, 0.8"));
}

TEST_F(NamedSettingsTest, AnIntWithNoLimitRefusesWhatAnIntCantHold) {
    list = {{"host.count", &count, {-HUGE_VAL, HUGE_VAL}}};
    EXPECT_THAT(refusal("count", "inf"), HasSubstr("above the greatest value, 2147483647"));
    EXPECT_THAT(refusal("count", "-3e9"), HasSubstr("below the least value, -2147483648"));
    EXPECT_EQ(count, 1);
}

TEST_F(NamedSettingsTest, ARefusalNamesTheCauseAndChangesNothing) {
    EXPECT_EQ(refusal("flag", "yes"), "a.flag: 'yes' is not true or false");
    EXPECT_EQ(refusal("a.count", "1.5"), "a.count: 1.5 is not a whole number");
    EXPECT_EQ(refusal("b.count", "2.5"), "b.count: 2.5 is not a whole number");
    EXPECT_EQ(refusal("share", "0.04"), "a.share: 0.04 is below the least value, 0.05");
    EXPECT_EQ(refusal("share", "1e300"), "a.share: inf is above the greatest value, 64000000");
    EXPECT_EQ(refusal("reach", "nan"), "b.reach: nan is not a number from 0 to inf");
    EXPECT_EQ(refusal("reach", "0,5"), "b.reach: '0,5' is not a number from 0 to inf");
    EXPECT_EQ(refusal("season", "1"), "b.season: '1' is not one of spring, high-summer");
    EXPECT_TRUE(!flag && count == 1 && share == 0.5F && samples == 4 && reach == 1 && season == Season::spring);
}

TEST_F(NamedSettingsTest, AnUnknownOrAmbiguousNameIsNeverGuessed) {
    EXPECT_EQ(refusal("count", "1"), "'count' could be a.count or b.count");
    EXPECT_THAT(refusal("saeson", "spring"), EndsWith("the nearest is 'b.season'"));
    EXPECT_THAT(refusal("b.Flag", "on"), EndsWith("the nearest is 'a.flag'"));
    EXPECT_EQ(must(nearest_setting(list, "a.zzzz")), "");
    list.clear();
    EXPECT_EQ(refusal("flag", "on"), "there is no setting named 'flag'");
    EXPECT_EQ(must(nearest_setting(list, "flag")), "");
}

TEST_F(NamedSettingsTest, ValuesThatWereSetDirectlyAreCheckedByTheSameRules) {
    must(check_settings(list));
    season = static_cast<Season>(2);
    EXPECT_EQ(refusal_of(check_settings(list)), "b.season: 2 is not one of spring, high-summer");
    EXPECT_FALSE(read_setting(list, "season"));
    samples = 1.5F;
    EXPECT_EQ(refusal_of(check_settings(list)), "b.count: 1.5 is not a whole number");
}

}  // namespace
}  // namespace sward
