#include "sward/season.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

#include "sward/blade_texture.hpp"

namespace sward {
namespace {

/// Each number of a look, as a share of its range. The wash colour counts as far as it shows.
std::vector<float> numbers_in(Look look) {
    look.wash_colour = {look.wash_colour.r * look.wash, look.wash_colour.g * look.wash, look.wash_colour.b * look.wash};
    std::vector<float> numbers;
    for (const Field<Look>& field : look_fields()) {
        if (const auto* number = std::get_if<float Look::*>(&field.member))
            numbers.push_back(look.**number / (field.max - field.min));
        if (const auto* colour = std::get_if<Rgb Look::*>(&field.member))
            numbers.insert(numbers.end(), {(look.**colour).r, (look.**colour).g, (look.**colour).b});
    }
    return numbers;
}

/// With every field at one end of its range.
Look extreme_look(float Field<Look>::* end) {
    Look look;
    for (const Field<Look>& field : look_fields()) {
        if (const auto* number = std::get_if<float Look::*>(&field.member)) look.** number = field.*end;
        if (const auto* colour = std::get_if<Rgb Look::*>(&field.member))
            look.** colour = {field.*end, field.*end, field.*end};
    }
    look.seasonal = 1;
    return look;
}

TEST(Seasons, TheDefaultChangesNothingAndNoneChangesAnEvergreen) {
    EXPECT_EQ(numbers_in(in_season({}, {})), numbers_in({}));
    const Look evergreen{.seasonal = 0};
    EXPECT_EQ(numbers_in(in_season(evergreen, {2.7F})), numbers_in(evergreen));
}

TEST(Seasons, SpringIsShortAndGreenAutumnIsWarmAndFrostIsPale) {
    const Rgb summer = field_colour({});
    const Look spring = in_season({}, {Season::spring});
    EXPECT_LT(spring.height, 0.75 * Look{}.height);
    EXPECT_GT(field_colour(spring).g / field_colour(spring).r, 1.3 * summer.g / summer.r);
    const Rgb autumn = field_colour(in_season({}, {Season::autumn}));
    EXPECT_GT(autumn.r, 1.2 * autumn.g);
    const Rgb frost = field_colour(in_season({}, {Season::frost}));
    EXPECT_GT(frost.b, 0.3);
    EXPECT_NEAR(frost.b / frost.r, 1, 0.25);
}

TEST(Seasons, TipsAreFreshInSpringDieBackInAutumnAndAreHiddenByFrost) {
    EXPECT_LT(in_season({}, {Season::spring}).dry_tips, Look{}.dry_tips / 4);
    EXPECT_GT(in_season({}, {Season::autumn}).dry_tips, Look{}.dry_tips);
    EXPECT_EQ(in_season({}, {Season::frost}).dry_tips, 0);
    const Look plain = in_season({.ragged = 0, .dry_tips = 0}, {Season::autumn});
    EXPECT_EQ(plain.ragged + plain.dry_tips, 0);
}

TEST(Seasons, ALookTakesPartAsFarAsItSays) {
    const float whole = in_season({}, {Season::autumn}).tip_colour.r - Look{}.tip_colour.r;
    EXPECT_NEAR(in_season({.seasonal = 0.25F}, {Season::autumn}).tip_colour.r, Look{}.tip_colour.r + whole / 4, 1e-6);
}

TEST(Seasons, AYearHasNoJumpEndsAsItBeganAndKeepsLooksValid) {
    for (const Look& look :
         {Look{}, Look{.wash = 0.4F}, extreme_look(&Field<Look>::min), extreme_look(&Field<Look>::max)}) {
        std::vector<float> before = numbers_in(in_season(look, {Season::next_spring}));
        for (int step = 0; step <= 4000; ++step) {
            const Look now = in_season(look, {static_cast<float>(step) / 1000});
            ASSERT_TRUE(validate(now)) << step;
            const std::vector<float> numbers = numbers_in(now);
            for (std::size_t i = 0; i < numbers.size(); ++i) ASSERT_NEAR(numbers[i], before[i], 0.002) << step;
            before = numbers;
        }
    }
}

TEST(Seasons, ABladesTextureTurnsToo) {
    const Result<std::shared_ptr<const BladeTexture>> blue = BladeTexture::create({1, 1, {0, 0, 255, 255}});
    ASSERT_TRUE(blue);
    const Look look{.blade_texture = *blue};
    EXPECT_NEAR(blade_colours(in_season(look, {1.01F})).tip.b, 1, 0.01);
    EXPECT_LT(blade_colours(in_season(look, {Season::autumn})).tip.b, 0.3);
}

TEST(Seasons, ABadPhaseIsRefusedByName) {
    for (const float phase : {-0.1F, 4.1F, std::numeric_limits<float>::quiet_NaN()}) {
        const Status status = validate(Season{phase});
        ASSERT_FALSE(status);
        EXPECT_TRUE(status.error().message.starts_with("season.phase is")) << status.error().message;
    }
}

}  // namespace
}  // namespace sward
