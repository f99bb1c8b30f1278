#include "core/canopy/field.hpp"

namespace sward::testing {
namespace {

using ::testing::HasSubstr;
using Pixels = std::vector<std::uint8_t>;

TEST(ConditionImage, BlendsItsPixelsAndKeepsToItsRectangle) {
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.cut({Circle{{1, 1}, 3}}, 0.2));
    const Pixels ramp{0, 255, 255, 255};
    must(condition.paint_dryness({{{-1, -1}, {7, 7}}, {2, 2}, ramp}));
    must(condition.paint_height_scale({{{-1, -1}, {7, 7}}, {2, 2}, ramp, {"meadow"}}, {2, 0.5}));
    EXPECT_EQ(must(condition.at({0, 0}, hay)).dryness, 0);
    EXPECT_NEAR(must(condition.at({3, 0}, hay)).dryness, 0.5, 0.13);
    EXPECT_EQ(must(condition.at({6.98, 6}, hay)).dryness, 1);
    EXPECT_EQ(must(condition.at({7.02, 6}, hay)).dryness, 0);
    EXPECT_EQ(must(condition.at({0, 0}, hay)).height_scale, 2);
    EXPECT_EQ(must(condition.at({0, 6}, hay)).height_scale, 0.5);
    EXPECT_EQ(must(condition.at({0, 6}, turf)).height_scale, 1);
    EXPECT_EQ(must(condition.at({1, 1}, hay)).cut, 1);
}

TEST(ConditionImage, AClearPixelLendsNoColour) {
    System system = make_field();
    must(system.condition().paint_tint({{{}, {2, 1}}, {2, 1}, Pixels{255, 128, 0, 255, 0, 0, 255, 0}}, 0.8));
    EXPECT_NEAR(must(system.condition().at({0.1, 0.5}, hay)).tint_amount, 0.8, 0.01);
    const ConditionSample edge = must(system.condition().at({1, 0.5}, hay));
    EXPECT_NEAR(edge.tint_amount, 0.4, 0.11);
    EXPECT_NEAR(edge.tint.r, 1, 0.02);
    EXPECT_NEAR(edge.tint.g, 0.216, 0.02);
    EXPECT_EQ(edge.tint.b, 0);
}

TEST(ConditionImage, OnlyWhatIsPaintedTakesMemory) {
    System system = make_field();
    Condition& condition = system.condition();
    Pixels pixels(std::size_t{500} * 500);
    const ConditionImage image{{{}, {10'000, 10'000}}, {500, 500}, pixels};
    pixels[500 * 100 + 100] = 255;
    must(condition.paint_dryness(image));
    EXPECT_GT(must(condition.at({2010, 2010}, hay)).dryness, 0.9);
    EXPECT_LE(condition.stats().tiles, 400U);
    pixels[500 * 100 + 100] = 0;
    must(condition.paint_dryness(image));
    EXPECT_EQ(condition.stats().tiles, 0U);
}

TEST(ConditionImage, ReachesAClient) {
    System server = make_field();
    System client = make_field();
    for (const Pixels& pixels : {Pixels{0, 200}, Pixels{90, 10}}) {
        must(server.condition().paint_dryness({{{}, {9, 9}}, {2, 1}, pixels}));
        must(client.condition().apply_changes(must(server.condition().changes_since(client.condition().version()))));
        EXPECT_EQ(must(client.condition().save()), must(server.condition().save()));
    }
}

TEST(ConditionImage, ARefusalIsNamedAndChangesNothing) {
    System system = make_field();
    Condition& condition = system.condition();
    must(condition.set_limits({.memory_bytes = 100'000}));
    const Bytes before = must(condition.save());
    const Pixels white{255};
    const Rect rect{{}, {4, 4}};
    EXPECT_THAT(refusal_of(condition.paint_dryness({{{}, {5000, 5000}}, {1, 1}, white})), HasSubstr("memory limit"));
    EXPECT_THAT(refusal_of(condition.paint_tint({rect, {1, 1}, white})), HasSubstr("pixels holds 1 bytes"));
    EXPECT_THAT(refusal_of(condition.paint_dryness({rect, {0, 1}, {}})), HasSubstr("size"));
    EXPECT_THAT(refusal_of(condition.paint_dryness({{}, {1, 1}, white})), HasSubstr("rectangle"));
    EXPECT_THAT(refusal_of(condition.paint_dryness({rect, {1, 1}, white, {"moss"}})), HasSubstr("moss"));
    EXPECT_THAT(refusal_of(condition.paint_height_scale({rect, {1, 1}, white}, {0, 3})), HasSubstr("values"));
    EXPECT_EQ(must(condition.save()), before);
    EXPECT_EQ(condition.version(), ConditionVersion{});
}

}  // namespace
}  // namespace sward::testing
