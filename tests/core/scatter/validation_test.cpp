// Input outside the range is refused by name.
#include <gtest/gtest.h>

#include <cmath>

#include "support/terrain.hpp"

namespace sward::testing {
namespace {

template <class Outcome>
void expect_refusal(const Outcome& outcome, const std::string& words) {
    ASSERT_FALSE(outcome) << words;
    EXPECT_NE(outcome.error().message.find(words), std::string::npos) << outcome.error().message;
    EXPECT_EQ(outcome.error().kind, ErrorKind::bad_input);
}

Status validate_one(const GrassType& type) { return validate({&type, 1}); }

TEST(Validation, ABadFieldOfAVarietyIsNamedWithItsVarietyAndType) {
    const std::pair<Variety, const char*> cases[] = {
        {{.density = -1.0}, "density must be between 0 and 1000, not -1"},
        {{.density = {1.0, 1.0, 1000.5, 1.0}}, "density must be between 0 and 1000, not 1000.5"},
        {{.density = double{NAN}}, "density must be between 0 and 1000, not nan"},
        {{.grid_density = 3}, "grid_density (3) is below density (16)"},
        {{.jitter = 1.1}, "jitter"},
        {{.scale = {2, 1}}, "scale must go from low to high"},
        {{.scale = {0, 0}}, "scale must be above 0"},
        {{.align_to_normal = -0.1}, "align_to_normal"},
        {{.slope = {0, 91}}, "slope"},
        {{.altitude = {-32'001, 0}}, "altitude"},
        {{.cull = Cull{90, 80}}, "cull must go from low to high"},
        {{.cull = Cull{0, HUGE_VAL}}, "cull"},
        {{.padding = NAN}, "padding"},
    };
    for (auto [variety, cause] : cases) {
        variety.name = "fescue";
        const GrassType type{.name = "meadow", .varieties = {variety}};
        const std::string words = std::string("type 'meadow', variety 'fescue': ") + cause;
        expect_refusal(validate_one(type), words);
        expect_refusal(make_placement({}, type, variety), words);
    }
}

TEST(Validation, TypesMustBeDistinctAndWithinTheLimit) {
    expect_refusal(validate_one({.weight = {0.6, 0.2}}), "weight must go from low to high");
    expect_refusal(validate_one({.layer = LayerId{1}, .suppressed_by = {LayerId{1}}}), "suppressed_by");
    expect_refusal(validate_one({.varieties = {{.name = "a"}, {.name = "a"}}}), "the same name or id");
    expect_refusal(validate_one({.varieties = {{.name = "a"}, {.name = "b", .id = variety_id("", "a")}}}),
                   "the same name or id");
    expect_refusal(validate(std::vector<GrassType>(2)), "another type has the same name");
    GrassType crowded;
    for (int i = 0; i < 256; ++i) crowded.varieties.push_back({.name = std::to_string(i)});
    EXPECT_TRUE(validate_one(crowded));
    crowded.varieties.emplace_back();
    expect_refusal(validate_one(crowded), "257 varieties, and the limit is 256");
}

TEST(Validation, TheGridAndTheQualityHaveRanges) {
    expect_refusal(validate(Grid{.cell_size = 0.9}), "cell_size must be between 1 and 64");
    expect_refusal(make_placement({.cell_size = 65}, {}, {}), "cell_size");
    expect_refusal(validate(Grid{.origin = {0, NAN}}), "origin");
    expect_refusal(make_placement({}, {}, {}, 4), "quality must be between 0 and 3");
    const std::uint32_t side = placement_of({.density = 1000.0}, {}, {.cell_size = 64}).slots_per_side;
    EXPECT_LE(side * side, 1U << 22);
}

TEST(Validation, ABadHeightfieldIsRefusedByName) {
    const Terrain terrain{.hole = [](int, int) { return false; }, .paints = {{LayerId{3}, [](int, int) { return 9; }}}};
    using Change = void (*)(HeightfieldDesc&);
    const std::pair<Change, const char*> cases[] = {
        {[](auto& d) { d.posts.x = 1; }, "posts"},
        {[](auto& d) { d.posts.z = 18; }, "heights hold 289 values, but 17 x 18 samples need 306"},
        {[](auto& d) { d.spacing.x = 0.009; }, "spacing must be between 0.01 and 1000"},
        {[](auto& d) { d.spacing.z = 1001; }, "spacing"},
        {[](auto& d) { d.origin.x = NAN; }, "origin"},
        {[](auto& d) { d.origin.z = 999'990; }, "the far corner"},
        {[](auto& d) { d.height_scale = HUGE_VAL; }, "height_scale"},
        {[](auto& d) { d.height_offset = 32'001; }, "heights must be between -32000 and 32000"},
        {[](auto& d) { d.holes.stride = 0; }, "holes have a stride of 0"},
        {[](auto& d) { d.holes.row_stride = SIZE_MAX / 3; }, "holes hold 256 values"},
        {[](auto& d) { d.layers[0].size.x = 18; }, "layer 3's weights hold 289 values"},
        {[](auto& d) { d.layers[0].size.x = 0; }, "layer 3's size"},
        {[](auto& d) { d.layers[0].alignment = LayerAlignment{7}; },
         "heightfield: layer 3's alignment is not one of the known kinds"},
        {[](auto& d) { d.layers.push_back(d.layers[0]); }, "layer 3 is given twice"},
    };
    for (const auto& [change, cause] : cases) {
        HeightfieldDesc desc = terrain.describe(0, 0, terrain.quads);
        change(desc);
        expect_refusal(Heightfield::create(desc), cause);
        if (desc.height_offset == 0) expect_refusal(terrain.whole()->edited(desc, {}), cause);
    }
    expect_refusal(terrain.whole()->edited(terrain.describe(0, 0, terrain.quads), {{NAN, 0}, {1, 1}}), "rectangle");
}

TEST(Validation, ABadShapeIsRefusedByName) {
    expect_refusal(Area::create(RotatedBox{.half_size = {0, 1}}), "box: half_size");
    expect_refusal(Area::create(RotatedBox{.yaw = NAN}), "box: yaw");
    expect_refusal(Area::create(Circle{.radius = -1}), "circle: radius");
    expect_refusal(Area::create(Circle{.centre = {2e6, 0}}), "circle: centre");
    expect_refusal(Area::create(Polyline{{{0, 0}}}), "polyline: points must number at least 2");
    expect_refusal(Area::create(Polygon{{{0, 0}, {1, 0}, {NAN, 1}}}), "polygon: points");
}

}  // namespace
}  // namespace sward::testing
